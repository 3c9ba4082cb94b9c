"""Where each seat's points came from. A position forgets who won a noble, and a record does not."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from solver._errors import InputError
from solver._games.registry import presentation_for
from solver._model.nodes import Node
from solver._model.position import Position, leaders, unpack_position
from solver._model.record import Record
from solver._text import listing, plural

ROUND_LIMIT = "round limit"  # the `result` tag of a game that was stopped and scored as it stood
EARLIER = "before the record"  # the points that the record starts with
CORRECTED = "corrections"  # the points that a position set by hand added or took away


class Score(NamedTuple):
    points: int
    parts: dict[str, int]  # those that are not 0; they add up to the points
    nobles: tuple[str, ...]  # won in the record's moves


class TieBreak(NamedTuple):
    rule: str  # such as "the fewest cards"
    counts: dict[int, int]  # for each seat that was still tied


@dataclass(frozen=True, slots=True)
class ScoreSheet:
    scores: tuple[Score, ...]  # by seat
    tie_breaks: tuple[TieBreak, ...]  # those that the leaders need, in the order applied
    leaders: tuple[int, ...]  # who wins, if the game is scored now
    over: bool = False  # by the rules, or by the record's result
    scored: bool = False  # whether the scores decided that result, as a resignation's do not

    def lines(self, names: Sequence[str] = ()) -> list[str]:
        """In words, the nobles won so far. At the end, the parts of each score and any tie-break.

        `names` has one for each seat. They are p1, p2 and so on by default.
        """
        names = names or [f"p{seat}" for seat in range(1, len(self.scores) + 1)]
        if self.over:
            return list(self._final_lines(names))
        won = [
            f"{name} has won {_nobles(score)}"
            for name, score in zip(names, self.scores, strict=True)
            if score.nobles
        ]
        return ["; ".join(won) + "."] if won else []

    def _final_lines(self, names: Sequence[str]) -> Iterator[str]:
        for name, score in zip(names, self.scores, strict=True):
            total = f"{name}: {plural(score.points, 'point')}"
            parts = ", ".join(
                f"{points} from {_nobles(score) if source == 'nobles' else source}"
                for source, points in score.parts.items()
            )
            yield f"{total}: {parts}." if score.parts.keys() - {EARLIER} else f"{total}."
        for rule, counts in self.tie_breaks if self.scored else ():
            tied = ", ".join(f"{names[seat - 1]} {count}" for seat, count in counts.items())
            yield f"Tie-break, {rule}: {tied}."

    def to_dict(self) -> dict[str, Any]:
        return {
            "scores": [score._asdict() | {"nobles": list(score.nobles)} for score in self.scores],
            "tie_breaks": [
                {"rule": rule, "seats": list(counts), "counts": list(counts.values())}
                for rule, counts in self.tie_breaks
            ],
            "leaders": list(self.leaders),
        }


def score_sheet(record: Record | Node) -> ScoreSheet:
    """The scores at the end of the main line, or after any node."""
    if not isinstance(record, Record | Node):
        raise InputError("record", f"give a Record, as from load(), not {record!r:.60}")
    line = [record.end if isinstance(record, Record) else record]
    while parent := line[-1].parent:
        line.append(parent)
    end = line[0].position
    scores = tuple(_score(line[::-1], seat) for seat in range(1, end.players + 1))
    result = record.tags.get("result") if isinstance(record, Record) else None
    scored = end.winners is not None or result == ROUND_LIMIT
    return ScoreSheet(scores, _tie_breaks(end), leaders(end), scored or result is not None, scored)


def _nobles(score: Score) -> str:
    return f"{'noble' if len(score.nobles) == 1 else 'nobles'} {listing(score.nobles)}"


def _score(line: list[Node], seat: int) -> Score:
    end = line[-1].position
    presentation = presentation_for(unpack_position(end)[0])
    points, nobles = end.scores[seat - 1], list[str]()
    parts = Counter(presentation.score_parts(end.board, seat))
    if not parts:  # the board does not show them, so they are added up from the moves
        for node in line:
            if node.move and node.seat == seat:
                parts.update(presentation.points_won(node.move.parts))
                nobles += presentation.pieces_won(node.move.parts)
        parts[EARLIER] = line[0].position.scores[seat - 1]
        parts[CORRECTED] = points - parts.total()
    return Score(points, {name: value for name, value in parts.items() if value}, tuple(nobles))


def _tie_breaks(position: Position) -> tuple[TieBreak, ...]:
    presentation = presentation_for(unpack_position(position)[0])
    scores, tie_breaks = position.scores, []
    tied = [seat for seat, points in enumerate(scores, 1) if points == max(scores)]
    for rule, counts in presentation.tie_breaks(position.board).items():
        if len(tied) > 1:
            tie_breaks.append(TieBreak(rule, {seat: counts[seat - 1] for seat in tied}))
            # The core has decided who leads; this only finds who stayed tied with them.
            tied = [seat for seat in tied if counts[seat - 1] == counts[leaders(position)[0] - 1]]
    return tuple(tie_breaks)
