"""The move played against the best of the others."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from math import hypot
from typing import NamedTuple

from solver._coach.outlook import outlook
from solver._coach.reasons import facts
from solver._coach.report import DIGITS, Grade, Shares, effect_of
from solver._coach.searches import Limit, Searches
from solver._engine.report import Analysis, RankedMove
from solver._model.position import Move


class Duel(NamedTuple):
    played: RankedMove
    rival: RankedMove | None  # None if there was no choice
    shares: Shares  # after the move played, and before its draws
    revision: float = 0.0  # what later positions added to the played move's win chance

    @property
    def gap(self) -> float:
        return round(self.rival.win - self.played.win, DIGITS) if self.rival else 0.0

    @property
    def leader(self) -> RankedMove:
        return self.rival if self.rival and self.gap > 0 else self.played

    @property
    def margin(self) -> float:
        """How far the loss may be off."""
        if self.rival is None:
            return 0.0
        moves = self.played, self.rival
        if any(one.error is None for one in moves):
            return 1.0
        # What later positions held against the move played may hold against its rival too.
        shared = 0.0 if self.rival.proven else min(self.revision, 0.0)
        spread = hypot(shared, *(one.margin for one in moves))
        return round(min(max(spread + min(self.gap, 0.0), 0.0), 1.0), DIGITS)

    @property
    def grade(self) -> Grade:
        """Without its sentences, which take time."""
        return Grade(self.played.move, self.leader.move, max(0.0, self.gap), self.margin)

    def explained(self) -> Grade:
        if not self.grade.mistake:
            return self.grade
        best = self.leader
        analysis = Analysis(best.move.position, self.win, (best,), max(best.nodes, 1), 0.0)
        reasons = tuple(fact.sentence for fact in facts(best, self.played))
        return replace(self.grade, reasons=reasons, outlook=tuple(outlook(analysis).sentences()))

    @property
    def win(self) -> Shares:
        """Before the move, with best play."""
        assert self.played.move.seat
        effect = effect_of(max(0.0, self.gap), self.played.move.seat, self.shares)
        return tuple(share - part for share, part in zip(self.shares, effect, strict=True))

    def revised(self, shares: Shares) -> "Duel":
        """With the played move's value as the next position shows it."""
        assert self.played.move.seat
        win = shares[self.played.move.seat - 1]
        return Duel(replace(self.played, win=win), self.rival, shares, win - self.played.win)


def duel(
    scan: Analysis, move: Move, searches: Searches, each: Limit, known: Move | None = None
) -> Duel:
    """A scan of all moves finds the rival. Unless the move leads, each then has a search alone.

    The scan's own gap will not do: it looks little at a weak move, and its favourite is partly
    the one whose noise happened to be kind. `known` is a rival that an earlier duel found.
    """
    first = scan.moves[0]
    if move not in [ranked.move for ranked in scan.moves]:  # it rests on what was never shown
        return Duel(replace(first, move=move), None, scan.win)
    # Another way to pay would share any fault that later positions find in the move.
    others = [ways[0] for ways in scan.choices[1:]] or scan.moves[1:]
    rival = next(iter(others), None) if first.move == move else first
    if rival is None or (first.move == move and known is None):
        return Duel(first, rival, scan.win)
    search = partial(searches.analyse, scan.position, each)
    return weigh(move, filter(None, [rival.move, known]), search)


def weigh(move: Move, rivals: Iterable[Move], search: Callable[[Move], Analysis]) -> Duel:
    """The searches must share a seed, so that all the moves meet the same draws."""
    own = search(move)
    rated = [search(rival).moves[0] for rival in dict.fromkeys(rivals)]
    return Duel(own.moves[0], max(rated, key=lambda ranked: ranked.win), own.win)
