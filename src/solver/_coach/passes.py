"""Spends a review's searches: a first pass over every move, then rechecks of the doubtful ones.

A move is doubtful if it seems to lose something, or if the win chances jump after it by more than
its loss and its draws explain.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import inf
from statistics import fmean
from typing import NamedTuple

from solver._coach.grading import Matchup, matchup_with_draws
from solver._coach.records import Decision
from solver._coach.report import DIGITS, rounded, totals
from solver._coach.searches import Limit, SearchPool
from solver._engine.engine import Shares
from solver._engine.levels import handicap_of
from solver._engine.report import Analysis
from solver._model.explaining import after_move
from solver._model.position import Move, Position
from solver.defaults import LEVELS

LONGEST_NODES = 300_000  # of one search, by default
USUAL_MOVES = 60  # a longer game has a lighter first pass
MAX_RECHECK_COST, RECHECK_COST_PER_MOVE = 32, 2  # by default, in longest searches
MIN_DOUBT = 0.025  # a smaller loss or jump is not rechecked
URGENCY_DECAY = 2.5  # each recheck makes a doubt this many times less urgent
BATCH = 8  # rechecks before the doubts are ranked again; a constant, so threads change nothing
LATER_SEARCH_WORTH = 8  # a search one move later is worth this many times its nodes

NODES_PER_SECOND = 100_000  # what a time limit is taken to be worth, to compare it with a level
CHEAP_LEVEL_NODES, CHEAP_LEVEL_TRIES = 100, 3  # so cheap a level is asked for several moves


class Depth(NamedTuple):
    """The lengths of one decision's searches, as parts of the longest search."""

    scan: float  # of all moves
    per_move: float  # of the move played, and again of its alternative
    luck: float  # of all the outcomes of its draws together

    @property
    def move_cost(self) -> float:
        return self.scan + 2 * self.per_move


class ReviewBudget(NamedTuple):
    longest: Limit
    depths: tuple[Depth, ...]  # of the first pass, then of each recheck
    rechecks: float  # what they may cost in all, in longest searches

    @property
    def recheck_steps(self) -> int:
        """How long the rechecks take, counted in moves of the first pass."""
        return round(self.rechecks / (self.depths[0].move_cost + self.depths[0].luck))


def budget_for(moves: int, time: float | None, nodes: int | None, threads: int) -> ReviewBudget:
    if time is None and nodes is None:
        first = 0.08 * min(1, USUAL_MOVES / max(moves, 1))
        depths = Depth(first, first / 2, first / 4), Depth(0.2, 0.2, 0.2), Depth(0.5, 1, 1)
        rechecks = min(MAX_RECHECK_COST, RECHECK_COST_PER_MOVE * moves)
        return ReviewBudget(Limit(None, LONGEST_NODES), depths, rechecks)
    # The first pass takes about one search a move, and the rechecks another on each thread.
    return ReviewBudget(
        Limit(time, nodes),
        (Depth(0.5, 0.25, 0.25), Depth(1, 1, 1)),
        max(moves, 12) if time is None else 0.9 * moves * threads,
    )


@dataclass(slots=True)
class SearchedDecision:
    """What the searches so far say of one decision."""

    decision: Decision
    matchup: Matchup
    luck: Shares
    first_loss: float  # this and the next are as in `Turn`
    level_losses: tuple[float, ...]
    depth: int = 0  # of the matchup, as an index of the budget's depths
    luck_depth: int = 0


class Assessment(NamedTuple):
    matchup: Matchup  # as the searches of later positions have corrected it
    jump: float  # from the move's own search to the next position, beyond what luck explains


class Recheck(NamedTuple):
    urgency: float
    cost: float  # in longest searches
    task: Callable[[], None]


class ReviewPasses:
    """The searches of one game. `result` is always the win shares where the game ends."""

    def __init__(self, budget: ReviewBudget, pool: SearchPool) -> None:
        self.budget, self.pool = budget, pool
        self.searched: list[SearchedDecision] = []

    def first_pass(self, decisions: Sequence[Decision]) -> Iterator[int]:
        """Yields the number of moves done."""
        for searched in self.pool.run(partial(self._search, decision) for decision in decisions):
            self.searched.append(searched)
            yield len(self.searched)

    def recheck(self, result: Shares) -> Iterator[float]:
        """Rechecks the most urgent doubts first. Yields the part of their budget that is spent."""
        left = self.budget.rechecks
        while True:
            batch: list[Recheck] = []
            for recheck in sorted(self._rechecks(result), key=lambda recheck: -recheck.urgency):
                if len(batch) < BATCH and recheck.cost <= left:
                    batch.append(recheck)
                    left -= recheck.cost
            if not batch:
                return
            batch.sort(key=lambda recheck: -recheck.cost)  # so the threads end at about one time
            for done, _ in enumerate(self.pool.run(recheck.task for recheck in batch), 1):
                unspent = left + sum(recheck.cost for recheck in batch[done:])
                yield 1 - unspent / self.budget.rechecks

    def assessments(self, result: Shares) -> list[Assessment]:
        """Replaces a move's value by the next position's, where that was searched well enough.

        It works from the last move back, so that a refutation which is found late passes through
        several moves, and is charged to the one that allowed it.
        """
        assessments: list[Assessment] = []
        next_decision: Decision | None = None
        next_shares, next_length = result, 0.0  # and the length of the search behind those shares
        for searched in reversed(self.searched):
            matchup = searched.matchup
            choice_effects = [matchup.later_choice.effect] if matchup.later_choice else []
            parts = matchup.shares_after, searched.luck, *choice_effects
            expected = map(sum, zip(*parts, strict=True))
            jump = max(abs(a - b) for a, b in zip(next_shares, expected, strict=True))
            length = self.budget.depths[searched.depth].per_move
            if (
                next_decision
                and _nothing_revealed(searched.decision, next_decision)
                and LATER_SEARCH_WORTH * next_length >= length
            ):
                length = max(length, next_length)
                if not matchup.played.proven:
                    matchup = matchup.corrected(next_shares)
            assessments.append(Assessment(matchup, jump))
            next_decision, next_shares = searched.decision, matchup.shares_before
            next_length = 1 if matchup.best.proven else length
        return assessments[::-1]

    def luck(
        self, draws: Sequence[Move], seats: int, depth: int = 0, move: Move | None = None
    ) -> Shares:
        """What some draws gave each seat in all. `move` is the one that drew them, if any did."""
        limit = self.budget.longest.scaled(self.budget.depths[depth].luck / max(len(draws), 1))

        def search_value(position: Position, part: float) -> Shares:
            return self.pool.analyse(position, limit.scaled(part), thorough=False).win

        return totals([self.pool.engine.luck(draw, move, search_value) for draw in draws], seats)

    def value(self, position: Position) -> Shares:
        return self.pool.analyse(position, self._limits(0)[0]).win

    def _limits(self, depth: int) -> tuple[Limit, Limit]:
        """For the scan, and for each move's own search."""
        longest, (scan, per_move, _) = self.budget.longest, self.budget.depths[depth]
        return longest.scaled(scan), longest.scaled(per_move)

    def _search(self, decision: Decision) -> SearchedDecision:
        luck = self.luck(decision.draws, decision.position.players, move=decision.move)
        scan_limit, move_limit = self._limits(0)
        scan = self.pool.analyse(decision.position, scan_limit)
        losses = _losses_by_scan(scan, decision.move, scan_limit, self.pool)
        matchup = matchup_with_draws(scan, decision.move, decision.draws, self.pool, move_limit)
        return SearchedDecision(decision, matchup, luck, *losses)

    def _rechecks(self, result: Shares) -> Iterator[Recheck]:
        depths, previous_jump = self.budget.depths, 0.0
        for searched, (matchup, jump) in zip(self.searched, self.assessments(result), strict=True):
            # A jump may be the fault of the position on either side of it.
            doubt = max(matchup.grade.loss, jump, previous_jump)
            exact = matchup.played.proven and matchup.best.proven and not matchup.later_choice
            if doubt > MIN_DOUBT and searched.depth + 1 < len(depths) and not exact:
                urgency = doubt / URGENCY_DECAY**searched.depth
                # Every suspected mistake is rechecked once before any is rechecked twice.
                if searched.depth == 0 and not matchup.grade.sound:
                    urgency += 1
                cost = depths[searched.depth + 1].move_cost
                yield Recheck(urgency, cost, partial(self._recheck_move, searched))
            # Only the luck of a draw that all can see is searched, so only that can improve.
            public_draw = any(draw.secret_of is None for draw in searched.decision.draws)
            if jump > MIN_DOUBT and searched.luck_depth + 1 < len(depths) and public_draw:
                urgency = jump / URGENCY_DECAY**searched.luck_depth
                cost = depths[searched.luck_depth + 1].luck
                yield Recheck(urgency, cost, partial(self._recheck_luck, searched))
            previous_jump = 0.0 if matchup.correction else jump

    def _recheck_move(self, searched: SearchedDecision) -> None:
        decision, alternative = searched.decision, searched.matchup.alternative
        scan_limit, move_limit = self._limits(searched.depth + 1)
        scan = self.pool.analyse(decision.position, scan_limit)
        candidate = alternative.move if alternative else None
        searched.matchup = matchup_with_draws(
            scan, decision.move, decision.draws, self.pool, move_limit, candidate
        )
        searched.depth += 1

    def _recheck_luck(self, searched: SearchedDecision) -> None:
        decision, depth = searched.decision, searched.luck_depth + 1
        searched.luck = self.luck(decision.draws, decision.position.players, depth, decision.move)
        searched.luck_depth = depth


def _nothing_revealed(decision: Decision, following: Decision) -> bool:
    """Whether the following position was searched knowing just what this mover knew."""
    if decision.draws or decision.move.before_draw:
        return False
    view = decision.position.view(decision.seat)
    return after_move(view, decision.move) == following.position.view(following.seat)


def _losses_by_scan(
    scan: Analysis, move: Move, limit: Limit, pool: SearchPool
) -> tuple[float, tuple[float, ...]]:
    """What the move loses by this one search, and what the moves of levels 1, 2, ... would.

    A summary estimates the player's level from these. A search cannot judge a level that searches
    longer than it does, so those levels are left out.
    """
    # A choice after the draw cannot be judged without the draw, so a move counts as its action.
    action_wins: dict[Move | str, float] = {}
    wins = {
        ranked.move: action_wins.setdefault(ranked.move.before_draw or ranked.move, ranked.win)
        for ranked in scan.moves
    }
    if move not in wins or len(wins) == 1:
        return 0.0, ()
    best, position = scan.moves[0].win, scan.position
    scan_nodes = min(limit.nodes or inf, (limit.time or inf) * NODES_PER_SECOND)
    rng = random.Random(f"{pool.seed} {position.view(move.seat or 1)}")
    level_losses = []
    for level in LEVELS[:-1]:
        nodes = handicap_of(position, level).nodes
        if nodes > scan_nodes:
            break
        tries = CHEAP_LEVEL_TRIES if nodes <= CHEAP_LEVEL_NODES else 1
        moves = [pool.engine.choose(position, level=level, rng=rng) for _ in range(tries)]
        level_losses.append(fmean(max(best - wins[chosen], 0) for chosen in moves))
    return round(max(best - wins[move], 0.0), DIGITS), rounded(level_losses)
