"""The move played against the best of the others."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from math import hypot
from typing import NamedTuple, TypeAlias

from solver._coach.outlook import outlook
from solver._coach.reasons import facts
from solver._coach.report import DIGITS, Grade, Shares, effect_of, rounded
from solver._coach.searches import Limit, Searches
from solver._coach.sentences import Sentence, say
from solver._engine.report import Analysis, RankedMove
from solver._model.pending import PendingMove, completions, pending_move
from solver._model.position import Move
from solver._text import listing, percent

# Ranks a pending move's completions, with that share of a search's limit.
PendingSearch: TypeAlias = Callable[[PendingMove, float], Analysis]


class Completion(NamedTuple):
    """The choice that a move made after its draw, against the best other. Both know the draw."""

    pending: PendingMove
    duel: "Duel"

    @property
    def effect(self) -> Shares:
        """What its loss did to each seat."""
        return effect_of(self.duel.grade.loss, self.pending.seat, self.duel.shares)

    @property
    def reason(self) -> Sentence:
        drawn = listing(draw.words for draw in self.pending.draws)
        best, played = (percent(one.win) for one in (self.duel.leader, self.duel.played))
        words = "After the {}, the better choice has {} to win, and the one made has {}."
        return say(words, drawn, best, played)


class Duel(NamedTuple):
    """Where a choice follows the draw, `played` has the value of the action alone."""

    played: RankedMove
    rival: RankedMove | None  # None if there was no choice
    shares: Shares  # after the move played, and before its draws
    revision: float = 0.0  # what later positions added to the played move's win chance
    completion: Completion | None = None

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
        action = Grade(self.played.move, self.leader.move, max(0.0, self.gap), self.margin)
        if self.completion is None:
            return action
        parts = action, self.completion.duel.grade
        worse = max(parts, key=lambda part: part.loss)
        # A part that lost nothing must not hide a clear loss in the other behind its margin.
        margin = hypot(*(part.margin for part in parts if part.loss or part is worse))
        loss, margin = rounded([min(sum(part.loss for part in parts), 1.0), min(margin, 1.0)])
        return Grade(action.move, worse.best, loss, margin)

    def explained(self) -> Grade:
        if not self.grade.mistake:
            return self.grade
        if self.completion and self.grade.best in self.completion.pending.moves:
            return replace(self.grade, reasons=(self.completion.reason,))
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

    def completed(self, move: Move, pending: PendingMove | None, search: PendingSearch) -> "Duel":
        """From the duel of an action, that of the whole move which was played."""
        played = replace(self.played, move=move)
        if pending is None:
            return self._replace(played=played)
        # The tree chooses before it draws, so it undervalues an action whose choice can follow
        # the card. That must not make the action a mistake.
        credit = min(self.gap, _value_of_seeing(pending, search)) if self.gap > 0 else 0.0
        effect = effect_of(credit, pending.seat, self.shares)
        shares = tuple(share - part for share, part in zip(self.shares, effect, strict=True))
        ways = search(pending, 1)
        own = next(ranked for ranked in ways.moves if ranked.move == move)
        other = next(ranked for ranked in ways.moves if ranked.move != move)
        return self._replace(
            played=replace(played, win=played.win + credit),
            shares=shares,
            completion=Completion(pending, Duel(own, other, ways.win)),
        )


def _value_of_seeing(pending: PendingMove, search: PendingSearch) -> float:
    """The best choice for each draw, averaged, less the one choice that is best on average."""
    informed, blind = 0.0, dict.fromkeys(pending.moves, 0.0)
    for other, chance in pending.alternatives():
        ways = search(other, chance).moves
        informed += chance * ways[0].win
        for way in ways:
            blind[way.move] += chance * way.win
    return max(informed - max(blind.values()), 0.0)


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


def duel_with_draws(
    scan: Analysis,
    move: Move,
    draws: Sequence[Move],
    searches: Searches,
    each: Limit,
    known: Move | None = None,
) -> Duel:
    """As `duel`, but a choice that followed the draws is weighed apart, with them known.

    The action is worth what its best completion is before the draws. If the record does not say
    what the mover drew, only the action can be judged.
    """
    ways = completions(move)
    if not ways:
        return duel(scan, move, searches, each, known)
    best_way = next(ranked.move for ranked in scan.moves if ranked.move in ways)
    actions = tuple(one for one in scan.moves if one.move == best_way or one.move not in ways)
    action = duel(replace(scan, moves=actions), best_way, searches, each, known)
    pending = pending_move(scan.position, move, draws)
    return action.completed(
        move, pending, lambda one, share: searches.analyse_pending(one, each.times(2 * share))
    )


def weigh(move: Move, rivals: Iterable[Move], search: Callable[[Move], Analysis]) -> Duel:
    """The searches must share a seed, so that all the moves meet the same draws."""
    own = search(move)
    rated = [search(rival).moves[0] for rival in dict.fromkeys(rivals)]
    return Duel(own.moves[0], max(rated, key=lambda ranked: ranked.win), own.win)
