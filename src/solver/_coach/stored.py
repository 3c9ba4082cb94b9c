"""A grade's JSON, read back."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from solver._coach.report import Grade
from solver._coach.sentences import Sentence, Span
from solver._games.explainer import Prize
from solver._games.registry import explainer_for
from solver._model.position import Move, Position, unpacked

Share = Annotated[float, msgspec.Meta(ge=0, le=1)]


class _Prize(msgspec.Struct):
    kind: str
    name: str


class _Span(msgspec.Struct):
    text: str
    seat: int | None = None
    prize: _Prize | None = None


class _Sentence(msgspec.Struct):
    heading: str
    spans: list[_Span]


class StoredGrade(msgspec.Struct):
    move: str
    best: str
    loss: Share
    margin: Share
    reasons: list[_Sentence]
    outlook: list[_Sentence]

    def restored(self, position: Position, move: Move) -> Grade:
        """The position gives back the cards and nobles that the sentences name."""
        game, state = unpacked(position)
        in_sight = explainer_for(game).prizes(state).values() if self.reasons else ()
        prizes = {(prize.kind, prize.face.name): prize for prize in in_sight}
        best = move if self.best == self.move else position.parse_move(self.best)
        reasons, outlook = (_sentences(one, prizes) for one in (self.reasons, self.outlook))
        return Grade(move, best, self.loss, self.margin, reasons, outlook)


def _sentences(
    stored: Sequence[_Sentence], prizes: dict[tuple[str, str], Prize]
) -> tuple[Sentence, ...]:
    def span(one: _Span) -> Span:
        prize = prizes.get((one.prize.kind, one.prize.name)) if one.prize else None
        return Span(_plain(one.text), one.seat, prize)

    return tuple(Sentence(_plain(one.heading), tuple(map(span, one.spans))) for one in stored)


def _plain(text: str) -> str:
    """A file may hold anything, and this goes to a terminal."""
    return "".join(filter(str.isprintable, text))
