"""What changes between games played out after two moves, on the same decks. Seats count from 0."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from math import sqrt
from statistics import fmean
from typing import NamedTuple

from solver._coach.plans import NINE_IN_TEN
from solver._coach.playouts import Future
from solver._games.explainer import Prize

CLEAR = 2.5  # standard errors
CLEAREST = 3.0  # for a prize, since the best of many differences is picked
LEAST_CHANCE, LEAST_TURNS = 0.15, 0.6
TURN_WORTH = 0.2  # of a prize, for having it a turn sooner


class Shift(NamedTuple):
    """A figure's mean after the better move and after the other, and the difference's error."""

    ours: float
    theirs: float
    error: float

    @classmethod
    def of(cls, pairs: Iterable[tuple[float, float]]) -> "Shift":
        ours, theirs = zip(*pairs, strict=True)
        gap = fmean(ours) - fmean(theirs)
        # One more unit of spread, since a few games may agree by chance.
        squares = 1 + sum((a - b - gap) ** 2 for a, b in zip(ours, theirs, strict=True))
        return cls(fmean(ours), fmean(theirs), sqrt(squares) / len(ours))

    @property
    def gap(self) -> float:
        return self.ours - self.theirs

    @property
    def margin(self) -> float:
        return NINE_IN_TEN * self.error

    def exceeds(self, least: float, errors: float = CLEAR) -> bool:
        return abs(self.gap) >= max(least, errors * self.error)


class Swing(NamedTuple):
    """A prize that the better move wins, denies or speeds. The weightier compares greater."""

    weight: float  # negative if the other move does better by it
    prize: int
    seat: int
    shift: Shift  # in the chance that the seat gets it, or else in the turn
    timing: bool = False


class Pairs:
    def __init__(self, ours: Sequence[Future], theirs: Sequence[Future], seat: int) -> None:
        self.games, self.seat = list(zip(ours, theirs, strict=False)), seat
        self.wins = self.shift(lambda game: game.shares[seat])

    def shift(self, figure: Callable[[Future], float]) -> Shift:
        return Shift.of((figure(ours), figure(theirs)) for ours, theirs in self.games)

    def lead(self, game: Future) -> int:
        rivals = (score for seat, score in enumerate(game.scores) if seat != self.seat)
        return game.scores[self.seat] - max(rivals, default=0)

    def turns(self, prize: int, seat: int) -> list[tuple[int, int]]:
        """When the seat got the prize in each pair of games; 0 if it never did."""
        key = prize, seat
        return [(ours.claims.get(key, 0), theirs.claims.get(key, 0)) for ours, theirs in self.games]

    def swings(self, prizes: dict[int, Prize]) -> Iterator[Swing]:
        rivals = len(self.games[0][0].shares) - 1
        for prize, seat in {key for pair in self.games for game in pair for key in game.claims}:
            turns = self.turns(prize, seat)
            worth = prizes[prize].worth * (1 if seat == self.seat else -1 / rivals)
            chance = Shift.of((a > 0, b > 0) for a, b in turns)
            if chance.exceeds(LEAST_CHANCE, CLEAREST):
                yield Swing(worth * chance.gap, prize, seat, chance)
            elif 2 * len(both := [pair for pair in turns if all(pair)]) >= len(turns):
                when = Shift.of(both)
                if when.exceeds(LEAST_TURNS, CLEAREST):
                    weight = -worth * TURN_WORTH * max(-2, min(when.gap, 2))
                    yield Swing(weight, prize, seat, when, timing=True)
