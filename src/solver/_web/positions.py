"""The routes that describe games and positions. They neither search nor save anything."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from io import BytesIO
from pathlib import Path
from typing import Annotated, Any, TypedDict, cast

from msgspec import Meta

import solver
from solver import GAMES, InputError, Move, Position, Record, _defaults, defaults, game_info
from solver._web.requests import Request, UploadRequest
from solver._web.saved import notes_with_names
from solver._web.views import Json, LogEntry, OptionView, View, log_entry, view_of

MAX_LINE_MOVES = 200


class CatalogueRequest(Request):
    position: str  # any position of the game and the component set
    players: int
    rules: str = ""


class DealRequest(Request):
    game: str = _defaults.GAME
    players: int = 2
    rules: str = ""
    set: str = ""  # the name of one of the user's sets

    def components(self, otherwise: Sequence[Path]) -> Path | Sequence[Path]:
        """The set to deal from."""
        return Path(solver.SetStore().open(self.set)) if self.set else otherwise


class PositionRequest(Request):
    position: str
    seat: int | None = None


class ReviewedPositionRequest(PositionRequest, kw_only=True):
    record: str  # the game in which the position arose
    step: Annotated[int, Meta(ge=0)]  # how many of its moves were played before the position


class LineRequest(Request):
    position: str
    lines: Annotated[list[str], Meta(max_length=MAX_LINE_MOVES)]  # each a move with its draws


class ApplyRequest(Request):
    position: str
    move: str


class GameSetup(TypedDict):
    name: str
    title: str
    players: list[int]  # the possible numbers
    offered: list[OptionView]
    takes_sets: bool
    set_file: str | None  # the name of the custom component file


class Setup(TypedDict):
    games: list[GameSetup]
    levels: list[int]
    level: int  # the default


class Catalogue(TypedDict):
    opening: View[Any, Any]  # shows how a table for these players and rules is laid out
    pieces: Json


class RulesSection(TypedDict):
    heading: str
    paragraphs: tuple[str, ...]


class Rules(TypedDict):
    title: str
    sections: tuple[RulesSection, ...]


class Problem(TypedDict):
    fields: tuple[str, ...]
    cause: str


class PlayedStep(LogEntry):
    view: View[Any, Any]  # after the move and its draws


class DecodedRecord(TypedDict):
    record: str
    notes: list[str]


class PositionRoutes:
    def __init__(self, components: Sequence[Path]) -> None:
        """Refuses a bad component file at start-up, and a second one for the same game."""
        self._components, self._file_by_game = components, dict[str, Path]()
        for path in components:
            for game in GAMES:
                is_for_game = solver.new(game, components=[path]).components
                if is_for_game and (first := self._file_by_game.setdefault(game, path)) != path:
                    both = f"{first} and {path} are both for {game_info(game).title}"
                    raise InputError("components", f"{both}; give one set for each game")

    def setup(self, request: Request) -> Setup:
        games: list[GameSetup] = [
            {
                "name": game.name,
                "title": game.title,
                "players": list(game.players),
                "offered": [cast(OptionView, asdict(option)) for option in game.offered],
                "takes_sets": game.takes_sets,
                "set_file": path.name if (path := self._file_by_game.get(game.name)) else None,
            }
            for game in map(game_info, GAMES)
        ]
        return {"games": games, "levels": list(defaults.LEVELS), "level": defaults.LEVEL}

    def catalogue(self, request: CatalogueRequest) -> Catalogue:
        sample = self._parse(request.position)
        opening = solver.new(
            sample.game, request.players, 0, rules=request.rules, components=sample.components
        )
        return {"opening": view_of(opening, with_moves=False), "pieces": opening.catalogue()}

    def rules(self, request: PositionRequest) -> Rules:
        return cast(Rules, self._parse(request.position).rulebook.to_dict())

    def deal(self, request: DealRequest) -> View[Any, Any]:
        game, components = request.game, request.components(self._components)
        return view_of(
            solver.new(game, request.players, rules=request.rules, components=components)
        )

    def position(self, request: PositionRequest) -> View[Any, Any]:
        """A position, or the last one of a record; with `seat`, as that seat sees it."""
        if "\n" in request.position.strip():
            position = solver.loads(request.position, components=self._components).position
        else:
            position = self._parse(request.position)
        return view_of(position if request.seat is None else position.view(request.seat))

    def reviewed_position(self, request: ReviewedPositionRequest) -> View[Any, Any]:
        """With what only the earlier moves tell, such as the parts of each score."""
        position = self._parse(request.position)
        record = solver.loads(request.record, components=self._components)
        before_moves = [node.parent for node in record.mainline() if node.move and node.seat]
        node = before_moves[request.step] if request.step < len(before_moves) else record.end
        return view_of(position if request.seat is None else position.view(request.seat), node)

    def line_steps(self, request: LineRequest) -> list[PlayedStep]:
        """Plays a continuation's lines, so that the page can step through them on a board."""
        record = Record(self._parse(request.position))
        return [
            {**log_entry(*node.moves), "view": view_of(node.position, node, with_moves=False)}
            for node in map(record.play, request.lines)
        ]

    def apply(self, request: ApplyRequest) -> View[Any, Any]:
        position = self._parse(request.position)
        return view_of(position.play(move_or_random_outcome(position, request.move)))

    def refusal(self, request: ApplyRequest) -> Problem | None:
        """What is wrong with a position, or with a move in it if one is given."""
        try:
            position = self._parse(request.position)
            if request.move:
                position.play(request.move)
        except InputError as error:
            return {"fields": error.fields, "cause": error.cause}
        return None

    def decode(self, request: UploadRequest) -> DecodedRecord:
        """An uploaded file as a record in our notation, and the notes from reading it."""
        record = solver.load(BytesIO(request.data), components=self._components)
        notes = [note for note in record.notes if note not in record.position.notes]
        return {"record": str(record), "notes": notes_with_names(notes, record)}

    def moves_before_error(self, request: UploadRequest) -> int:
        """How many moves an uploaded record has above a faulty line; 0 if it has no such line."""
        try:
            solver.load(BytesIO(request.data), components=self._components)
        except InputError:
            with suppress(InputError):
                file = BytesIO(request.data)
                record = solver.load(file, components=self._components, until_error=True)
                return sum(node.move is not None for node in record.mainline())
        return 0

    def _parse(self, text: str) -> Position:
        return solver.parse(text, components=self._components)


def move_or_random_outcome(position: Position, move: str) -> Move | str:
    """Where chance is to act, the page sends an empty move to have the outcome picked at random."""
    if not move and (chances := position.chances()):
        outcomes, probabilities = zip(*chances, strict=True)
        return cast(Move, random.choices(outcomes, probabilities)[0])
    return move
