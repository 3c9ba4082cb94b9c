"""Sentences that keep the seats and prizes they name, so that a front end can draw those."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from solver._model.explaining import Prize


@dataclass(frozen=True, slots=True)
class Span:
    """A part of a sentence: plain text, a seat's name or a prize's."""

    text: str
    seat: int | None = None
    prize: Prize | None = None

    @property
    def words(self) -> str:
        """Without notation."""
        return self.prize.words if self.prize else self.text

    def to_dict(self) -> dict[str, Any]:
        seat = {"seat": self.seat} if self.seat else {}
        return {"text": self.text} | seat | ({"prize": self.prize.to_dict()} if self.prize else {})


Piece: TypeAlias = "str | Span | Prize | Iterable[Piece]"


@dataclass(frozen=True, slots=True)
class Sentence:
    """`str()` names cards as the terminal's board does, and `words` spells them out."""

    heading: str  # such as Threat; it may be empty
    spans: tuple[Span, ...]

    def __str__(self) -> str:
        return "".join(span.text for span in self.spans)

    @property
    def words(self) -> str:
        return "".join(span.words for span in self.spans)

    @property
    def line(self) -> str:
        return f"{self.heading}: {self}" if self.heading else str(self)

    def to_dict(self) -> dict[str, Any]:
        spans = [span.to_dict() for span in self.spans]
        return {"heading": self.heading, "text": str(self), "words": self.words, "spans": spans}


def say(template: str, *pieces: Piece, heading: str = "") -> Sentence:
    return Sentence(heading, tuple(phrase(template, *pieces)))


def phrase(template: str, *pieces: Piece) -> list[Span]:
    """Fills each {} with the next piece. A prize is named in full, with its colour and points."""
    return list(_spans(zip(template.split("{}"), [*pieces, ""], strict=True)))


def joined(pieces: Iterable[Piece], between: str = ", ", last: str = " and ") -> list[Span]:
    """The pieces as a list in a sentence: "a, b and c"."""
    *head, tail = pieces
    gaps = [between] * (len(head) - 1) + [last] * bool(head)
    return list(_spans([zip(head, gaps, strict=True), tail]))


def seat_name(seat: int) -> Span:
    """`seat` counts from 1."""
    return Span(f"p{seat}", seat=seat)


def prize_label(prize: Prize) -> Span:
    """A prize by its label alone."""
    return Span(prize.label, prize=prize)


def give_or_take(margin: float) -> str:
    """The margin of a chance in percentage points, such as "+/- 6"."""
    return f"+/- {max(100 * margin, 1):.0f}"


def _spans(piece: Piece) -> Iterator[Span]:
    if isinstance(piece, Span):
        yield piece
    elif isinstance(piece, Prize):
        yield Span(str(piece), prize=piece)
    elif isinstance(piece, str):
        yield from [Span(piece)] * bool(piece)
    else:
        for part in piece:
            yield from _spans(part)
