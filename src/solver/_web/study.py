"""The routes behind Analyse and Review. They keep nothing: the page sends the position."""

import base64
import io
import random
from typing import Any

from solver._coach import review
from solver._coach.grade import LEAST_MISTAKE
from solver._engine.report import Analysis
from solver._engine.run import search
from solver._errors import InputError
from solver._files import read_stream
from solver._formats.records import Record
from solver._model.position import Move, Position
from solver._web.question import Question
from solver._web.seats import seat_names
from solver._web.sets import Sets
from solver._web.shelf import Shelf
from solver._web.views import view_of
from solver.text import quote

REVIEW_SEARCH_SECONDS = 1.0
REVIEW_SECONDS = 300.0  # for all the searches of a review


class Study:
    def __init__(self, sets: Sets, shelf: Shelf) -> None:
        self._sets, self._shelf = sets, shelf

    def deal(self, question: Question) -> dict[str, Any]:
        return view_of(self._sets.deal(question))

    def position(self, question: Question) -> dict[str, Any]:
        """A position, or the last one of a record; with `seat`, as that seat sees it."""
        text = question.text("position")
        several_lines = "\n" in text.strip()
        position = self._sets.record(text).position if several_lines else self._sets.position(text)
        if question.has("seat"):
            position = position.view(question.whole("seat", 1, position.players))
        return view_of(position)

    def apply(self, question: Question) -> dict[str, Any]:
        """Chance is left open, unless it is to act and the move is empty."""
        position, move = self._read(question), question.text("move")
        if not move and (chances := position.chances()):
            outcomes, odds = zip(*chances, strict=True)
            move = random.choices(outcomes, odds)[0]
        return view_of(position.play(move))

    def analyse(self, question: Question) -> dict[str, Any]:
        position, settings = self._read(question), question.settings()

        def progress(analysis: Analysis) -> None:
            question.report(analysis.to_dict())

        with question.searching() as cancel:
            return search(position, settings, progress=progress, cancel=cancel).to_dict()

    def retry(self, question: Question) -> dict[str, Any]:
        """Weighs a second try at a mistake against the review's best move."""
        position, settings = self._read(question), question.settings()
        tried, best = (_legal(position, question, field) for field in ("move", "best"))
        with question.searching() as cancel:
            duel = search(position, settings, only=[tried, best], cancel=cancel)
        wins = {ranked.move: ranked.win for ranked in duel.moves}
        loss = max(wins[best] - wins[tried], 0.0)
        return {"loss": loss, "sound": loss <= LEAST_MISTAKE}

    def review(self, question: Question) -> dict[str, Any]:
        record = self._record(question)
        if not any(entry.played for entry in record.entries):
            raise InputError("record", "it holds a position but no moves; open it in Analyse")
        # A move takes two searches at most.
        events = sum(len(entry.played.events) for entry in record.entries if entry.played)
        settings = question.settings(REVIEW_SEARCH_SECONDS, cut_to=REVIEW_SECONDS / (2 * events))
        with question.searching() as cancel:
            graded = review(record, settings, lambda *done: question.report(done), cancel)
        return graded.to_dict() | {"names": seat_names(record)}

    def _record(self, question: Question) -> Record:
        if not question.has("name"):
            return self._sets.record(question.text("record"))
        return self._shelf.finished(question.text("name"))

    def _read(self, question: Question) -> Position:
        return self._sets.position(question.text("position"))


def _legal(position: Position, question: Question, field: str) -> Move:
    text = question.text(field)
    move = next((move for move in position.moves() if str(move) == text), None)
    if move is None or position.turn is None:
        raise InputError(field, f"{quote(text)} is not a legal move here")
    return move


def decode(question: Question) -> str:
    """The text of an uploaded file, whatever its encoding."""
    encoded = question.text("data")
    try:
        data = base64.b64decode(encoded, validate=True)
    except ValueError:
        raise InputError("data", "give the file in base 64") from None
    return read_stream(io.BytesIO(data), "file")


def stop(question: Question) -> None:
    with question.searching():
        pass
