"""Opens what Review.save wrote, or `solver review --json` printed."""

import json
import os
import re
from typing import Annotated, Any

import msgspec

from solver._coach.mainline import Decision, decisions_of, winners_of
from solver._coach.players import printable
from solver._coach.report import FORMAT, Review, Turn, parts_of
from solver._coach.stored import Share, StoredGrade
from solver._errors import InputError
from solver._formats.loading import loads
from solver._model.record import Record
from solver._model.sets import Components, File
from solver._text import unfenced
from solver.defaults import LEVELS

MAX_BYTES = 200_000_000  # thousands of games
HEAD_BYTES = 4096
_RESULT_NOTE = re.compile(r"The record gives the result as: (.*)\.")

_Change = Annotated[float, msgspec.Meta(ge=-100, le=100)]


class _Turn(StoredGrade):
    line: int
    win: tuple[Share, ...]
    lucks: tuple[_Change, ...]
    first_loss: Share
    level_losses: Annotated[tuple[Share, ...], msgspec.Meta(max_length=len(LEVELS))]


class _Ledger(msgspec.Struct):
    start: tuple[Share, ...]
    result: tuple[Share, ...]


class _Review(msgspec.Struct):
    record: str
    names: tuple[str, ...]
    turns: list[_Turn]
    ledger: _Ledger
    opening_luck: tuple[_Change, ...]
    complete: bool
    notes: tuple[str, ...]
    source: str | None = None
    line: int | None = None
    date: str | None = None
    date_tag: str | None = None
    resigned: int | None = None
    won_by: tuple[int, ...] | None = None


def load_review(path: File, *, components: Components = None) -> Review:
    """A saved review of one game, without a search."""
    if not isinstance(path, str | os.PathLike):
        raise InputError("path", f"give a file's path, not {type(path).__name__}")
    found = load_reviews(path, components)
    if len(found) != 1:
        raise InputError(f"it holds {len(found)} games, which review_many opens", source=path)
    return found[0]


def is_saved_review(path: File) -> bool:
    """By its first bytes, since other sites' files may be JSON too."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    text = _text(_read(path, HEAD_BYTES), "ignore")
    marks = '"turns"', '"ledger"', '"loss_per_move"'
    return text.lstrip().startswith("{") and any(mark in text for mark in marks)


def load_reviews(path: File, components: Components) -> list[Review]:
    content = _read(path, MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES:,} bytes", source=path)
    try:
        data = json.loads(_text(content, "strict"))
    except (ValueError, RecursionError) as error:
        raise InputError(
            f"a saved review is JSON, and this is not ({error})", source=path
        ) from None
    games = data.get("games") if isinstance(data, dict) else None
    try:
        return [
            _restored(one, components) for one in (games if isinstance(games, list) else [data])
        ]
    except msgspec.ValidationError as error:
        raise InputError(f"not a saved review: {error}", source=path) from None
    except InputError as error:
        raise error.at(path) from None
    except UnicodeError:  # JSON can spell half of a surrogate pair, which is no character
        raise InputError("not a saved review: it holds invalid Unicode", source=path) from None


def _text(content: bytes, errors: str) -> str:
    return unfenced(content.decode(json.detect_encoding(content), errors))


def _read(path: File, most: int) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read(min(most, os.path.getsize(path) or most))
    except OSError as error:
        raise InputError(error.strerror or str(error), source=path) from None


def _restored(data: Any, components: Components) -> Review:
    if isinstance(data, dict) and data.get("format") != FORMAT:
        cause = f"this version opens reviews of format {FORMAT}; review the game's record again"
        raise InputError("format", cause)
    saved = msgspec.convert(data, _Review)
    record = loads(saved.record, components=components)
    decisions, graded = decisions_of(record)[1], len(saved.turns)
    rows = [saved.names, saved.ledger.start, saved.ledger.result, saved.opening_luck]
    rows += [row for turn in saved.turns for row in (turn.win, turn.lucks)]
    if any(len(row) != record.start.players for row in rows):
        raise InputError("its figures are not one for each seat")
    if [turn.move for turn in saved.turns] != [str(one.move) for one in decisions[:graded]]:
        raise InputError("its turns are not the moves of its record")
    seats = range(1, record.start.players + 1)
    if not {saved.resigned, *(saved.won_by or ())} <= {None, *seats}:
        raise InputError("its result names a seat that the game does not have")
    resigned, winners = saved.resigned, saved.won_by
    if "won_by" not in data:
        resigned, winners = _result_from_notes(saved, record)
    return Review(
        turns=tuple(map(_turn, range(1, graded + 1), saved.turns, decisions)),
        start=saved.ledger.start,
        opening_luck=saved.opening_luck,
        final=decisions[graded].position if decisions[graded:] else record.position,
        result=saved.ledger.result,
        complete=saved.complete,
        notes=tuple(map(printable, saved.notes)),
        names=tuple(map(printable, saved.names)),
        main_line=saved.record,
        source=saved.source,
        line=saved.line,
        date=saved.date,
        date_tag=saved.date_tag,
        resigned=resigned,
        winners=winners,
    )


def _result_from_notes(saved: _Review, record: Record) -> tuple[int | None, tuple[int, ...] | None]:
    """Who resigned and who won, for a review without `won_by`. A note quotes its `result` tag."""
    record.tags |= {f"p{seat}": name for seat, name in enumerate(saved.names, 1)}
    for note in saved.notes:
        if quoted := _RESULT_NOTE.fullmatch(note):
            record.tags["result"] = quoted[1]
    return record.resigned, winners_of(record)


def _turn(number: int, saved: _Turn, decision: Decision) -> Turn:
    return Turn(
        **parts_of(saved.restored(decision.position, decision.move)),
        number=number,
        line=saved.line,
        position=decision.position,
        seat=decision.seat,
        draws=decision.draws,
        win=saved.win,
        lucks=saved.lucks,
        first_loss=saved.first_loss,
        level_losses=saved.level_losses,
    )
