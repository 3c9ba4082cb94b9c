"""Reads reviews and grades back from their JSON, and keeps them in the user's cache folder.

A saved review is what `Review.save` wrote or `solver review --json` printed. Its moves and
positions are rebuilt from the record that it holds. The cache may lose any file at any time.
"""

import gzip
import hashlib
import json
import os
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, is_dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import msgspec

from solver._coach.grades import Grade, Turn, grade_fields
from solver._coach.reasons import Fact
from solver._coach.records import decisions_of, printable, printable_line, winners_of
from solver._coach.report import FORMAT, Review
from solver._engine.continuation import NODES as CONTINUATION_NODES
from solver._engine.continuation import Continuation, Proven, Step
from solver._engine.report import RankedMove
from solver._errors import InputError
from solver._files import read_bytes, write_atomically
from solver._formats.loading import loads
from solver._model.explaining import Prize, Sentence, Span, Spot, prizes_in_sight
from solver._model.position import Move, Position, play_line
from solver._model.record import Record
from solver._model.sets import Components, File
from solver._text import unfenced
from solver.defaults import LEVELS

MAX_BYTES = 200_000_000  # thousands of games
HEAD_BYTES = 4096  # enough to tell a saved review from another file
_RESULT_NOTE = re.compile(r"The record gives the result as: (.*)\.")

_Share = Annotated[float, msgspec.Meta(ge=0, le=1)]
_Luck = Annotated[float, msgspec.Meta(ge=-100, le=100)]


class _SavedPrize(msgspec.Struct):
    kind: str
    name: str
    words: str
    face: dict[str, Any]


class _Prizes:
    """Finds the pieces that saved sentences name, in some positions."""

    def __init__(self, positions: Sequence[Position]) -> None:
        self._in_sight = [prize for each in positions for prize in prizes_in_sight(each).values()]
        self._positions = positions

    def find(self, saved: _SavedPrize | None) -> Prize | None:
        """A piece that somebody owns is no prize in sight, but a sentence may name it too."""
        if saved is None:
            return None
        named = [p for p in self._in_sight if (p.kind, p.face.name) == (saved.kind, saved.name)]
        pieces = (piece for each in self._positions for piece in _pieces(each.board, saved.name))
        candidates = chain(named, (Prize(saved.kind, piece, "") for piece in pieces))
        same_face = (prize for prize in candidates if prize.to_dict()["face"] == saved.face)
        prize = next(chain(same_face, named), None)
        return prize and replace(prize, words=printable(saved.words))


def _pieces(part: Any, name: str) -> Iterator[Any]:
    """The pieces of that name anywhere in a board."""
    if isinstance(part, tuple):
        for item in part:
            yield from _pieces(item, name)
    elif is_dataclass(part) and getattr(part, "name", None) == name:
        yield part
    elif is_dataclass(part):
        yield from _pieces(tuple(getattr(part, field.name) for field in fields(part)), name)


class _SavedSpan(msgspec.Struct):
    text: str
    seat: int | None = None
    prize: _SavedPrize | None = None


class _SavedSentence(msgspec.Struct):
    heading: str
    spans: list[_SavedSpan]

    def to_sentence(self, prizes: _Prizes) -> Sentence:
        spans = (Span(printable(s.text), s.seat, prizes.find(s.prize)) for s in self.spans)
        return Sentence(printable(self.heading), tuple(spans))


class _SavedMove(msgspec.Struct):
    move: str


class _SavedSpot(msgspec.Struct):
    kind: str
    name: str
    seat: int | None


class _SavedFact(msgspec.Struct):
    kind: str
    sentence: _SavedSentence
    seat: int | None
    prize: _SavedPrize | None
    move: _SavedMove | None
    values: tuple[int | float, int | float] | None
    margin: float
    colour: str | None
    spots: list[_SavedSpot]

    def to_fact(self, prizes: _Prizes, played_line: Sequence[Move]) -> Fact:
        """A fact's move is a reply in the line of the move played."""
        reply = (move for move in played_line[1:] if self.move and str(move) == self.move.move)
        return Fact(
            printable(self.kind),
            self.sentence.to_sentence(prizes),
            self.seat,
            prizes.find(self.prize),
            next(reply, None),
            self.values,
            self.margin,
            self.colour,
            tuple(Spot(spot.kind, spot.name, spot.seat) for spot in self.spots),
        )


class _SavedRankedMove(msgspec.Struct):
    move: str
    win: _Share
    error: float | None
    proven: Proven
    line: list[str]
    nodes: int
    margin: _Share

    def to_ranked_move(self, view: Position) -> RankedMove:
        line, position = [], view
        for text in self.line:
            line.append(position.parse_move(text))
            position = position.play(line[-1])
        move = view.parse_move(self.move)
        return RankedMove(
            move, self.win, self.error, self.proven, tuple(line), self.nodes, self.margin
        )


class _SavedStep(_SavedMove):
    draws: list[_SavedMove]
    example: bool


class _SavedLine(msgspec.Struct):
    steps: Annotated[list[_SavedStep], msgspec.Meta(min_length=1)]

    def to_continuation(self, view: Position, proven: Proven) -> Continuation:
        steps, position = [], view
        for saved in self.steps:
            move, line = position.parse_move(saved.move), (saved, *saved.draws)
            position, (_, *draws) = play_line(position, " ".join(part.move for part in line))
            steps.append(Step(move, tuple(draws), position, saved.example))
        given = steps[0].move, *(() if steps[0].example else steps[0].draws)
        return Continuation(view, tuple(steps), (given, CONTINUATION_NODES, proven))


class _SavedGrade(msgspec.Struct, kw_only=True):
    move: str
    best: str
    loss: _Share
    margin: _Share
    reasons: list[_SavedSentence]
    outlook: list[_SavedSentence]
    # Format 1 lacks the rest.
    facts: list[_SavedFact] = []
    searched: tuple[_SavedRankedMove, _SavedRankedMove] | None = None
    better_line: _SavedLine | None = None
    played_line: _SavedLine | None = None
    hard_find: bool = False

    def to_grade(self, position: Position, move: Move) -> Grade:
        """The position gives back the cards and nobles that the sentences name."""
        best = move if self.best == self.move else position.parse_move(self.best)
        grade = Grade(move, best, self.loss, self.margin, hard_find=self.hard_find)
        if not (self.reasons and position.turn):
            return grade
        view = position.view(position.turn)
        searched = tuple(ranked.to_ranked_move(view) for ranked in self.searched or ())
        better_line, played_line = (
            line.to_continuation(view, searched[index].proven) if line and searched else None
            for index, line in enumerate([self.better_line, self.played_line])
        )
        # A reason may name a card that a move drew, or one as that move leaves it.
        lines = filter(None, [better_line, played_line])
        prizes = _Prizes([view, *(line.steps[0].position for line in lines)])
        replies = searched[1].line if searched else ()
        return replace(
            grade,
            reasons=tuple(sentence.to_sentence(prizes) for sentence in self.reasons),
            outlook=tuple(sentence.to_sentence(prizes) for sentence in self.outlook),
            facts=tuple(fact.to_fact(prizes, replies) for fact in self.facts),
            searched=searched,
            better_line=better_line,
            played_line=played_line,
        )


class _SavedTurn(_SavedGrade, kw_only=True):
    line: int
    win: tuple[_Share, ...]
    lucks: tuple[_Luck, ...]
    first_loss: _Share
    level_losses: Annotated[tuple[_Share, ...], msgspec.Meta(max_length=len(LEVELS))]


class _SavedLedger(msgspec.Struct):
    start: tuple[_Share, ...]
    result: tuple[_Share, ...]


class _SavedReview(msgspec.Struct):
    record: str
    names: tuple[str, ...]
    turns: list[_SavedTurn]
    ledger: _SavedLedger
    opening_luck: tuple[_Luck, ...]
    complete: bool
    notes: tuple[str, ...]
    source: str | None = None
    line: int | None = None
    date: str | None = None
    date_tag: str | None = None
    resigned: int | None = None
    won_by: tuple[int, ...] | None = None
    depth: int | None = None
    time: float | None = None
    nodes: int | None = None


def load_review(path: File, *, components: Components = None) -> Review:
    """A saved review of one game, without a search."""
    if not isinstance(path, str | os.PathLike):
        raise InputError("path", f"give a file's path, not {type(path).__name__}")
    reviews = load_reviews(path, components)
    if len(reviews) != 1:
        raise InputError(f"it holds {len(reviews)} games, which review_many opens", source=path)
    return reviews[0]


def is_saved_review(path: File) -> bool:
    """Judged by its first bytes, since other sites' files may be JSON too."""
    if not os.path.isfile(path):  # a pipe can be read only once
        return False
    text = _json_text(read_bytes(path, HEAD_BYTES), "ignore")
    keys = '"turns"', '"ledger"', '"loss_per_move"'
    return text.lstrip().startswith("{") and any(key in text for key in keys)


def load_reviews(path: File, components: Components) -> list[Review]:
    """The file holds one review, or several under "games"."""
    content = read_bytes(path, MAX_BYTES)
    if len(content) > MAX_BYTES:
        raise InputError(f"larger than the limit of {MAX_BYTES:,} bytes", source=path)
    return _decode_reviews(content, path, components)


def _decode_reviews(content: bytes, path: File, components: Components) -> list[Review]:
    try:
        data = json.loads(_json_text(content, "strict"))
    except (ValueError, RecursionError) as error:
        cause = f"a saved review is JSON, and this is not ({error})"
        raise InputError(cause, source=path) from None
    many = isinstance(data, dict) and isinstance(data.get("games"), list)
    try:
        return [_to_review(game, components) for game in (data["games"] if many else [data])]
    except msgspec.ValidationError as error:
        raise InputError(f"not a saved review: {error}", source=path) from None
    except InputError as error:
        raise error.at(path) from None
    except UnicodeError:  # JSON can spell half of a surrogate pair, which is no character
        raise InputError("not a saved review: it holds invalid Unicode", source=path) from None


def _json_text(content: bytes, errors: str) -> str:
    return unfenced(content.decode(json.detect_encoding(content), errors))


def _to_review(data: Any, components: Components) -> Review:
    if isinstance(data, dict) and data.get("format") not in range(1, FORMAT + 1):
        cause = f"this version opens reviews of format 1 to {FORMAT}; review the record again"
        raise InputError("format", cause)
    saved = msgspec.convert(data, _SavedReview)
    record = loads(saved.record, components=components)
    decisions, seats = decisions_of(record)[1], record.start.players
    graded, ungraded = decisions[: len(saved.turns)], decisions[len(saved.turns) :]
    rows = [saved.names, saved.ledger.start, saved.ledger.result, saved.opening_luck]
    rows += [row for turn in saved.turns for row in (turn.win, turn.lucks)]
    if any(len(row) != seats for row in rows):
        raise InputError("its figures are not one for each seat")
    if [turn.move for turn in saved.turns] != [str(decision.move) for decision in graded]:
        raise InputError("its turns are not the moves of its record")
    if not {saved.resigned, *(saved.won_by or ())} <= {None, *range(1, seats + 1)}:
        raise InputError("its result names a seat that the game does not have")
    resigned, winners = saved.resigned, saved.won_by
    if "won_by" not in data:
        resigned, winners = _result_from_notes(saved, record)
    turns = tuple(
        Turn(
            **grade_fields(turn.to_grade(decision.position, decision.move)),
            **decision._replace(line=turn.line).turn_fields(),
            number=number,
            win=turn.win,
            lucks=turn.lucks,
            first_loss=turn.first_loss,
            level_losses=turn.level_losses,
        )
        for number, (turn, decision) in enumerate(zip(saved.turns, graded, strict=True), 1)
    )
    return Review(
        turns=turns,
        start=saved.ledger.start,
        opening_luck=saved.opening_luck,
        final=ungraded[0].position if ungraded else record.position,
        result=saved.ledger.result,
        complete=saved.complete,
        notes=tuple(map(printable_line, saved.notes)),
        names=tuple(map(printable_line, saved.names)),
        main_line=saved.record,
        source=saved.source,
        line=saved.line,
        date=saved.date,
        date_tag=saved.date_tag,
        resigned=resigned,
        winners=winners,
        depth=saved.depth,
        time=saved.time,
        nodes=saved.nodes,
    )


def _result_from_notes(
    saved: _SavedReview, record: Record
) -> tuple[int | None, tuple[int, ...] | None]:
    """Who resigned and who won, for a review without `won_by`. A note quotes its `result` tag."""
    record.tags |= {f"p{seat}": name for seat, name in enumerate(saved.names, 1)}
    for note in saved.notes:
        if quoted := _RESULT_NOTE.fullmatch(note):
            record.tags["result"] = quoted[1]
    return record.resigned, winners_of(record)


def cache_file(folder: str, position: Position, *key: object) -> Path:
    """Its name changes with the key, and with the component set, network, engine and coach."""
    from platformdirs import user_cache_path

    from solver._engine.fingerprint import code_digest, engine_fingerprint, evaluator_digest

    build = (
        engine_fingerprint(),
        evaluator_digest(position),
        code_digest("_coach", "_model"),
    )
    digest = hashlib.sha256(repr((build, key)).encode()).hexdigest()
    return user_cache_path("solver", False) / folder / f"{digest[:32]}.json.gz"


def write_cache(path: Path, text: str) -> None:
    """Needs no lock: all who write a file of one name write the same text.

    It is compressed, since a browser holds the whole cache in memory.
    """
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, gzip.compress(text.encode(), compresslevel=6))


def _read_cache(path: Path) -> bytes:
    """Empty if the file is missing or damaged."""
    with suppress(OSError, EOFError, zlib.error):
        return gzip.decompress(path.read_bytes())
    return b""


def cached_review(path: Path, components: Components) -> Review | None:
    with suppress(InputError):
        return next(iter(_decode_reviews(_read_cache(path), path, components)), None)
    return None


def cached_grade(path: Path, position: Position, move: Move) -> Grade | None:
    with suppress(InputError, msgspec.DecodeError):
        return msgspec.json.decode(_read_cache(path), type=_SavedGrade).to_grade(position, move)
    return None
