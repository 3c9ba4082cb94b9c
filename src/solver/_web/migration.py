"""The routes that convert what earlier releases stored in the browser. See static/migration.js."""

from typing import Annotated, cast

import msgspec
from msgspec import Meta

import solver
from solver import Grade, InputError, Ledger, Position, Record
from solver._web.grades import SentGrades
from solver._web.requests import Request
from solver._web.reviews import LEDGER_DIGITS, ReviewView
from solver._web.saved import SavedGames
from solver._web.studies import as_study
from solver._web.views import Json

MAX_TRAIL = 1000


class TrailRequest(Request):
    positions: Annotated[list[str], Meta(max_length=MAX_TRAIL)]


class OldReviewRequest(Request):
    review: Json


class _OldTurn(msgspec.Struct):
    position: str
    move: str
    best: str
    loss: float
    luck: float
    mistake: bool
    reason: str | None
    margin: float | None = None  # the first release had none


class _OldLedger(msgspec.Struct):
    start: tuple[float, ...]
    errors: tuple[tuple[float, ...], ...]
    luck: tuple[float, ...]
    result: tuple[float, ...]


class _OldReview(msgspec.Struct):
    turns: list[_OldTurn]
    ledger: _OldLedger


class MigrationRoutes:
    def __init__(self, saved: SavedGames, grades: SentGrades) -> None:
        self._saved, self._grades = saved, grades

    def migrate_trail(self, request: TrailRequest) -> list[str]:
        """Saves the first release's list of visited positions as studies, and gives their names."""
        records: list[Record] = []
        for position in map(self._parse, request.positions):
            if not (records and _extend(records[-1], position)):
                records.append(Record(position))
        return [self._saved.add_once(as_study(record)) for record in records]

    def migrate_review(self, request: OldReviewRequest) -> ReviewView:
        """Adds what the page now needs to the last review. Its verdicts stay as they were."""
        try:
            old = msgspec.convert(request.review, _OldReview)
        except msgspec.ValidationError as error:
            raise InputError("review", str(error)) from None
        turns = [
            self._missing_keys(turn) | stored
            for turn, stored in zip(old.turns, request.review["turns"], strict=True)
        ]
        ledger = Ledger(*msgspec.structs.astuple(old.ledger)).to_digits(LEDGER_DIGITS)
        missing = {"title": "The last review", "story": None, "record": None, "comment": ""}
        converted = {"turns": turns, "ledger": ledger.to_dict()}
        return cast(ReviewView, missing | request.review | converted)

    def _missing_keys(self, turn: _OldTurn) -> Json:
        position = self._parse(turn.position)
        move, best = position.parse_move(turn.move), position.parse_move(turn.best)
        if turn.margin is not None:
            return self._grades.view(Grade(move, best, turn.loss, turn.margin))
        reasons = [{"heading": "", "spans": [{"text": turn.reason}]}] if turn.reason else []
        # Without a margin, only a loss that was then called a mistake counts towards the grade.
        view = self._grades.view(Grade(move, best, turn.loss if turn.mistake else 0.0, 0.0))
        return view | {"verdict_words": "", "reasons": reasons}

    def _parse(self, text: str) -> Position:
        return solver.parse(text, components=self._saved.components)


def _extend(record: Record, position: Position) -> bool:
    """Adds the move that leads to a position, or else the position. False for another game's."""
    last = record.position
    if (position.game, position.players) != (last.game, last.players):
        return False
    if move := next((move for move in last.moves() if last.play(move) == position), None):
        record.play(move)
    elif position != last:
        record.set_position(position)
    return True
