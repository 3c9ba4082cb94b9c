"""The move played against the best of the others."""

from collections.abc import Iterable
from dataclasses import replace
from math import hypot
from typing import NamedTuple

from solver._coach.outlook import outlook
from solver._coach.reasons import reason
from solver._coach.report import DIGITS, Grade, Shares, effect_of
from solver._coach.searches import Limit, Searches
from solver._engine.report import Analysis, RankedMove
from solver._model.position import Move, Position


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
        """With the bare figures for a reason, since a better one takes time."""
        why = f"Search gives it {self.leader.win:.0%} against {self.played.win:.0%}."
        return Grade(self.played.move, self.leader.move, max(0.0, self.gap), self.margin, why)

    def explained(self) -> Grade:
        grade = self.grade
        return replace(grade, why=reason(self.leader, self.played)) if grade.mistake else grade

    @property
    def win(self) -> Shares:
        """Before the move, with best play."""
        assert self.played.move.seat
        effect = effect_of(max(0.0, self.gap), self.played.move.seat, self.shares)
        return tuple(share - part for share, part in zip(self.shares, effect, strict=True))

    def outlook(self) -> tuple[str, ...]:
        """The threat, and the plan if the better move is played."""
        best = self.leader
        analysis = Analysis(best.move.position, self.win, (best,), max(best.nodes, 1), 0.0)
        return tuple(outlook(analysis).lines())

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
    first, *others = scan.moves
    if move not in [ranked.move for ranked in scan.moves]:  # it rests on what was never shown
        return Duel(replace(first, move=move), None, scan.win)
    if first.move == move and known is None:
        return Duel(first, next(iter(others), None), scan.win)
    rivals = [others[0].move if first.move == move else first.move, known]
    return weigh(scan.position, move, filter(None, rivals), searches, each)


def weigh(
    position: Position, move: Move, rivals: Iterable[Move], searches: Searches, each: Limit
) -> Duel:
    """The searches share a seed, so all the moves meet the same draws."""
    own = searches.analyse(position, each, move)
    rated = [searches.analyse(position, each, rival).moves[0] for rival in dict.fromkeys(rivals)]
    return Duel(own.moves[0], max(rated, key=lambda ranked: ranked.win), own.win)
