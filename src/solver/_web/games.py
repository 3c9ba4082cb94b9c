"""What the page is told of each game."""

from typing import Any

from solver import GAMES, defaults, game_info
from solver._web.requests import GameRequest, Request


def setup(request: Request) -> dict[str, Any]:
    games = [
        {"name": game.name, "title": game.title, "players": list(game.players)}
        | {"summary": game.summary, "options": game.options}
        for game in map(game_info, GAMES)
    ]
    return {"games": games, "levels": list(defaults.LEVELS), "level": defaults.LEVEL}


def catalogue(request: GameRequest) -> dict[str, Any]:
    return game_info(request.game).catalogue()
