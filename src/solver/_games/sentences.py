"""Sentences that keep the seats and prizes they name, so that a front end can draw those.

A sentence is written in the third person, with seats as p1, p2 and so on:

    say("Take the last green. {} is one token short of {}.", seat_name(2), card)

`Sentence.with_names` later puts in people's names, or "you". So that the verb can then agree, it
must be in `VERBS`, and follow the seat at once, after ", who" or after one of `ADVERBS`. A second
verb of the same seat must be one that never changes, such as "can".
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from solver._games.board import Piece, as_json

ADVERBS = "already", "also", "now", "only", "still", "then"
_REGULAR_VERBS = """add afford befriend bribe buy collect complete develop draw earn end gain get
give hold keep lack lead leave lose make move need pay place reserve roll score spend stay take
trail use wait want waste win"""
# The form that follows a name, and the form that follows "you".
VERBS = {f"{verb}s": verb for verb in _REGULAR_VERBS.split()} | {
    "is": "are",
    "was": "were",
    "has": "have",
    "does": "do",
    "goes": "go",
    "reaches": "reach",
    "finishes": "finish",
    "qualifies": "qualify",
}
_AFTER_NAME = re.compile(rf"'s\b|((?:, who)? (?:(?:{'|'.join(ADVERBS)}) )?)({'|'.join(VERBS)})\b")


@dataclass(frozen=True, slots=True)
class Prize:
    """A card or another piece that is now in sight, and that a seat may come to own."""

    kind: str  # card, noble, contract or development
    face: Piece  # as the board has it
    # As players name it, in a few words and without notation: "the 5-point white card". It says
    # more only where that is needed to tell it from another piece in sight.
    words: str
    # The rest helps to choose and word advice, and is no part of which prize it is.
    worth: float = field(default=0, compare=False)  # roughly in points, to tell which comes first
    unit: str = field(default="", compare=False)  # what `Explainer.shortfall` counts, as "token"
    points: int = field(default=0, compare=False)  # its score, if `Board.target` is a score

    def __str__(self) -> str:
        return self.words

    def to_dict(self) -> dict[str, Any]:
        named = {"kind": self.kind, "name": self.face.name, "words": self.words}
        return named | {"face": as_json(self.face)}


@dataclass(frozen=True, slots=True)
class Span:
    """A part of a sentence: plain text, a seat's name or a prize's."""

    text: str
    seat: int | None = None
    prize: Prize | None = None

    @property
    def words(self) -> str:
        """Without notation, which the text of a prize has in a review saved by an older release."""
        if self.prize and self.text.lower() != self.prize.words.lower():
            return self.prize.words
        return self.text

    def to_dict(self) -> dict[str, Any]:
        seat = {"seat": self.seat} if self.seat else {}
        return {"text": self.text} | seat | ({"prize": self.prize.to_dict()} if self.prize else {})


Wording: TypeAlias = "str | Span | Prize | Iterable[Wording]"


@dataclass(frozen=True, slots=True)
class Sentence:
    """One or two sentences of advice."""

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

    def with_names(self, names: Sequence[str]) -> "Sentence":
        """With a name for each seat, in order. The name "you" changes the verbs that follow it."""
        spans = list(self.spans)
        for index, span in enumerate(self.spans):
            if not span.seat or span.seat > len(names):
                continue
            name = names[span.seat - 1] or span.text
            if name.lower() == "you" and span.text.lower() in ("you", "your"):
                continue  # it has been named already
            if name.lower() == "you":
                name = "You" if _starts_sentence(spans[:index]) else "you"
                following = spans[index + 1] if index + 1 < len(spans) else None
                if following and (match := _AFTER_NAME.match(following.text)):
                    gap, verb = match.groups()
                    name += "" if verb else "r"
                    text = (gap + VERBS[verb] if verb else "") + following.text[match.end() :]
                    spans[index + 1] = replace(following, text=text)
            spans[index] = replace(span, text=name)
        return replace(self, spans=tuple(spans))

    def to_dict(self) -> dict[str, Any]:
        spans = [span.to_dict() for span in self.spans]
        return {"heading": self.heading, "text": str(self), "words": self.words, "spans": spans}


def say(template: str, *parts: Wording, heading: str = "") -> Sentence:
    """Fills each {} with the next part. A prize that starts a sentence gets a capital letter."""
    spans: list[Span] = []
    for span in phrase(template, *parts):
        if span.prize and _starts_sentence(spans):
            spans.append(replace(span, text=span.text[0].upper() + span.text[1:]))
        elif spans and not (span.seat or span.prize or spans[-1].seat or spans[-1].prize):
            spans[-1] = Span(spans[-1].text + span.text)
        else:
            spans.append(span)
    return Sentence(heading, tuple(spans))


def phrase(template: str, *parts: Wording) -> list[Span]:
    """As `say`, for a part of a sentence."""
    return list(_spans(zip(template.split("{}"), [*parts, ""], strict=True)))


def joined(parts: Iterable[Wording], between: str = ", ", last: str = " and ") -> list[Span]:
    """The parts as a list in a sentence: "a, b and c"."""
    *head, tail = parts
    gaps = [between] * (len(head) - 1) + [last] * bool(head)
    return list(_spans([zip(head, gaps, strict=True), tail]))


def seat_name(seat: int) -> Span:
    """`seat` counts from 1."""
    return Span(f"p{seat}", seat=seat)


def _starts_sentence(earlier: Sequence[Span]) -> bool:
    return not earlier or earlier[-1].text.endswith(". ")


def _spans(part: Wording) -> Iterator[Span]:
    if isinstance(part, Span):
        yield part
    elif isinstance(part, Prize):
        yield Span(part.words, prize=part)
    elif isinstance(part, str):
        yield from [Span(part)] * bool(part)
    else:
        for each in part:
            yield from _spans(each)
