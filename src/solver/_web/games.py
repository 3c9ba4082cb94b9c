"""What the page is told of each game."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, TypedDict, cast

import solver
from solver import GAMES, InputError, defaults, game_info
from solver._web.requests import ApplyRequest, GameRequest, PositionRequest, Request
from solver._web.views import OptionView


class GameSetup(TypedDict):
    name: str
    title: str
    players: list[int]
    summary: str
    options: tuple[str, ...]
    offered: list[OptionView]
    set_file: str | None


class Setup(TypedDict):
    games: list[GameSetup]
    levels: list[int]
    level: int


class Problem(TypedDict):
    fields: tuple[str, ...]
    cause: str


class Games:
    def __init__(self, components: Sequence[Path]) -> None:
        """Refuses a bad set now, and a second one for the same game."""
        self._sets, self._files = components, dict[str, Path]()
        for path in components:
            for game in GAMES:
                dealt = solver.new(game, components=[path]).components
                if dealt and self._files.setdefault(game, path) != path:
                    both = f"{self._files[game]} and {path} are both for {game_info(game).title}"
                    raise InputError("components", f"{both}; give one set for each game")

    def setup(self, request: Request) -> Setup:
        games = [
            {"name": game.name, "title": game.title, "players": list(game.players)}
            | {"summary": game.summary, "options": game.options}
            | {"offered": [asdict(option) for option in game.offered]}
            | {"set_file": self._files[game.name].name if game.name in self._files else None}
            for game in map(game_info, GAMES)
        ]
        return {
            "games": cast(list[GameSetup], games),
            "levels": list(defaults.LEVELS),
            "level": defaults.LEVEL,
        }

    def catalogue(self, request: GameRequest) -> dict[str, Any]:
        return game_info(request.game).catalogue()

    def rules(self, request: PositionRequest) -> dict[str, Any]:
        return solver.parse(request.position, components=self._sets).rulebook.to_dict()

    def refusal(self, request: ApplyRequest) -> Problem | None:
        """What is wrong with a position, or with a move in it, for the page to word as its own."""
        try:
            position = solver.parse(request.position, components=self._sets)
            if request.move:
                position.play(request.move)
        except InputError as error:
            return {"fields": error.fields, "cause": error.cause}
        return None
