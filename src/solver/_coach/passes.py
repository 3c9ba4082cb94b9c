"""Spends a review's searches: a first pass over every move, then rechecks of the doubtful ones.

A move is doubtful if it seems to lose something, if it seems a hard find, or if the win chances
jump after it by more than its loss and its draws explain. The longest searches go to the largest
losses, and to those that compete for a place among their player's costliest.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from statistics import fmean
from typing import NamedTuple

from solver._coach.grades import DIGITS, MIN_MISTAKE, rounded, totals
from solver._coach.grading import Matchup, matchup_with_draws
from solver._coach.records import Decision
from solver._coach.report import COSTLIEST_MISTAKES
from solver._coach.searches import Limit, SearchPool
from solver._engine.engine import Shares
from solver._engine.levels import handicap_of
from solver._engine.report import Analysis
from solver._jobs import Job, resumable
from solver._model.explaining import after_move
from solver._model.position import Move, Position
from solver.defaults import LEVELS

LONGEST_NODES = 80_000  # of one search, at depth 1
DEPTH_FACTOR, MAX_DEPTH = 4, 4  # each further depth makes every search this many times as long
MAX_FULL_PASS_MOVES = 144  # a longer game has a lighter first pass
MAX_RECHECK_COST, RECHECK_COST_PER_MOVE = 36, 2  # by default, in longest searches
MIN_DOUBT = 0.025  # a smaller loss or jump is not rechecked
URGENCY_DECAY = 2.5  # each recheck makes a doubt this many times less urgent
CONTENDER_URGENCY = 3  # a loss that may be among the costliest is this many times as urgent
LUCK_URGENCY = 3  # a recheck of luck costs about a third as much as one of a move
SHORTLIST = 5  # moves; the scan spends too little on each to tell which of them is best
BATCH = 8  # rechecks before the doubts are ranked again; a constant, so threads change nothing
LATER_SEARCH_WORTH = 8  # a later search that finds a refutation is worth this many times its nodes

MAX_GAMBLE_WIN = 0.2  # a mover with a better chance than this needs no gamble
GAMBLE_LENGTH = 0.08  # of the search of each possible gamble, as a part of the scan
NODES_PER_SECOND = 100_000  # what a time limit is taken to be worth, to compare it with a level
CHEAP_LEVEL_NODES, CHEAP_LEVEL_TRIES = 100, 3  # so cheap a level is asked for several moves


class Stage(NamedTuple):
    """The lengths of one decision's searches, as parts of the longest search."""

    scan: float  # of all moves
    per_move: float  # of the move played, and again of its alternative
    luck: float  # of all the outcomes of its draws together
    shortlist: float = 0  # of each of the few moves that are tried out as the alternative

    @property
    def move_cost(self) -> float:
        return self.scan + SHORTLIST * self.shortlist + 2 * self.per_move


class ReviewBudget(NamedTuple):
    longest: Limit
    stages: tuple[Stage, ...]  # of the first pass, then of each recheck
    rechecks: float  # what they may cost in all, in longest searches

    @property
    def recheck_steps(self) -> int:
        """How long the rechecks take, counted in moves of the first pass."""
        return round(self.rechecks / (self.stages[0].move_cost + self.stages[0].luck))


def budget_for(
    moves: int, time: float | None, nodes: int | None, threads: int, depth: int = 1
) -> ReviewBudget:
    if time is None and nodes is None:
        first = 0.125 * min(1, MAX_FULL_PASS_MOVES / max(moves, 1))
        stages = (
            Stage(first, first / 4, first / 4),
            Stage(0.125, 0.2, 0.15),
            Stage(0.125, 1, 0.6, shortlist=0.1),
        )
        rechecks = min(MAX_RECHECK_COST, RECHECK_COST_PER_MOVE * max(moves, 2))
        longest = Limit(None, LONGEST_NODES * DEPTH_FACTOR ** (depth - 1))
        return ReviewBudget(longest, stages, rechecks)
    # The first pass takes about one search a move, and the rechecks another on each thread.
    return ReviewBudget(
        Limit(time, nodes),
        (Stage(0.5, 0.25, 0.25), Stage(1, 1, 1)),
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
    stage: int = 0  # of the matchup, as an index of the budget's stages
    luck_stage: int = 0

    def is_hard_find(self, matchup: Matchup) -> bool:
        """Whether `matchup` has the move as the only good one, where the bots often go wrong."""
        return fmean(self.level_losses or [0]) > MIN_MISTAKE and matchup.is_only_good_move


class Assessment(NamedTuple):
    matchup: Matchup  # as the searches of later positions have corrected it
    jump: float  # from the move's own search to the next position, beyond what luck explains


class Recheck(NamedTuple):
    urgency: float
    cost: float  # in longest searches
    task: Callable[[], Job[None]]


class ReviewPasses:
    """The searches of one game. `result` is always the win shares where the game ends."""

    def __init__(self, budget: ReviewBudget, pool: SearchPool) -> None:
        self.budget, self.pool = budget, pool
        self.searched: list[SearchedDecision] = []

    async def first_pass(
        self, decisions: Sequence[Decision], progress: Callable[[int], object]
    ) -> None:
        """`progress` is given the number of moves done."""

        def keep(searched: SearchedDecision) -> None:
            self.searched.append(searched)
            progress(len(self.searched))

        await self.pool.run((partial(self._search, decision) for decision in decisions), keep)

    async def recheck(self, result: Shares, progress: Callable[[float], object]) -> None:
        """Takes the most urgent doubts first. `progress` is given the part of the budget spent."""
        left = self.budget.rechecks
        batch: list[Recheck] = []  # those that have not ended

        def report_progress(_: None) -> None:
            del batch[0]
            progress(1 - (left + sum(recheck.cost for recheck in batch)) / self.budget.rechecks)

        while True:
            for recheck in sorted(self._rechecks(result), key=lambda recheck: -recheck.urgency):
                if len(batch) < BATCH and recheck.cost <= left:
                    batch.append(recheck)
                    left -= recheck.cost
            if not batch:
                return
            batch.sort(key=lambda recheck: -recheck.cost)  # so the threads end at about one time
            await self.pool.run([recheck.task for recheck in batch], report_progress)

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
            length = self.budget.stages[searched.stage].per_move
            # A shorter search of the next position only adds noise, unless it found something new.
            worth = LATER_SEARCH_WORTH if jump > matchup.played.margin else 1
            if (
                next_decision
                and _nothing_revealed(searched.decision, next_decision)
                and worth * next_length >= length
            ):
                length = max(length, next_length)
                if not matchup.played.proven:
                    matchup = matchup.corrected(assessments[-1].matchup)
            assessments.append(Assessment(matchup, jump))
            next_decision, next_shares = searched.decision, matchup.shares_before
            next_length = 1 if matchup.best.proven else length
        return assessments[::-1]

    async def luck(
        self, draws: Sequence[Move], seats: int, stage: int = 0, move: Move | None = None
    ) -> Shares:
        """What some draws gave each seat in all. `move` is the one that drew them, if any did."""
        limit = self.budget.longest.scaled(self.budget.stages[stage].luck / max(len(draws), 1))

        async def search_value(position: Position, part: float) -> Shares:
            return (await self.pool.analyse(position, limit.scaled(part), thorough=False)).win

        luck_of = resumable(self.pool.engine.luck)
        return totals([await luck_of(draw, move, search_value) for draw in draws], seats)

    async def value(self, position: Position) -> Shares:
        return (await self.pool.analyse(position, self._limits(0)[0])).win

    def _limits(self, stage: int) -> tuple[Limit, Limit]:
        """For the scan, and for each move's own search."""
        longest, lengths = self.budget.longest, self.budget.stages[stage]
        return longest.scaled(lengths.scan), longest.scaled(lengths.per_move)

    async def _search(self, decision: Decision) -> SearchedDecision:
        luck = await self.luck(decision.draws, decision.position.players, move=decision.move)
        scan_limit, move_limit = self._limits(0)
        scan = await self.pool.analyse(decision.position, scan_limit)
        losses = await _losses_by_scan(scan, decision.move, scan_limit, self.pool)
        gamble = await _overlooked_gamble(scan, self.pool, scan_limit.scaled(GAMBLE_LENGTH))
        matchup = await matchup_with_draws(
            scan, decision.move, decision.draws, self.pool, move_limit, gamble
        )
        return SearchedDecision(decision, matchup, luck, *losses)

    def _rechecks(self, result: Shares) -> Iterator[Recheck]:
        stages, previous_jump = self.budget.stages, 0.0
        assessments = self.assessments(result)
        cutoffs = _costliest_cutoffs([matchup for matchup, _ in assessments])
        for searched, (matchup, jump) in zip(self.searched, assessments, strict=True):
            grade = matchup.grade
            # The scan spends little on the second move, so a lead in it proves no hard find.
            unconfirmed_find = searched.stage == 0 and searched.is_hard_find(matchup)
            # A loss that only the first scan saw may need a better alternative to show.
            loss = max(grade.loss, (grade.loss + searched.first_loss) / 2)
            # A jump may be the fault of the position on either side of it.
            doubt = max(loss, jump, previous_jump, -matchup.gap * unconfirmed_find)
            exact = matchup.played.proven and matchup.best.proven and not matchup.later_choice
            if doubt > MIN_DOUBT and searched.stage + 1 < len(stages) and not exact:
                urgency = doubt / URGENCY_DECAY**searched.stage
                if loss + grade.margin / 2 > cutoffs[matchup.seat]:
                    urgency *= CONTENDER_URGENCY
                # Every suspected mistake is rechecked once before any is rechecked twice.
                if searched.stage == 0 and (not grade.sound or unconfirmed_find):
                    urgency += 1
                cost = stages[searched.stage + 1].move_cost
                yield Recheck(urgency, cost, partial(self._recheck_move, searched))
            # Only the luck of a draw that all can see is searched, so only that can improve.
            public_draw = any(draw.secret_of is None for draw in searched.decision.draws)
            if jump > MIN_DOUBT and searched.luck_stage + 1 < len(stages) and public_draw:
                urgency = LUCK_URGENCY * jump / URGENCY_DECAY**searched.luck_stage
                cost = stages[searched.luck_stage + 1].luck
                yield Recheck(urgency, cost, partial(self._recheck_luck, searched))
            previous_jump = 0.0 if matchup.correction else jump

    async def _recheck_move(self, searched: SearchedDecision) -> None:
        decision, alternative = searched.decision, searched.matchup.alternative
        scan_limit, move_limit = self._limits(searched.stage + 1)
        scan = await self.pool.analyse(decision.position, scan_limit, rerun=searched.stage + 1)
        candidate = alternative.move if alternative else None
        if candidate and (length := self.budget.stages[searched.stage + 1].shortlist):
            limit = self.budget.longest.scaled(length)
            scan, candidate = await _with_shortlist(
                scan, decision.move, candidate, self.pool, limit
            )
        searched.matchup = await matchup_with_draws(
            scan, decision.move, decision.draws, self.pool, move_limit, candidate
        )
        searched.stage += 1

    async def _recheck_luck(self, searched: SearchedDecision) -> None:
        decision, stage = searched.decision, searched.luck_stage + 1
        seats = decision.position.players
        searched.luck = await self.luck(decision.draws, seats, stage, decision.move)
        searched.luck_stage = stage


async def _with_shortlist(
    scan: Analysis, move: Move, candidate: Move, pool: SearchPool, limit: Limit
) -> tuple[Analysis, Move]:
    """Searches the likeliest alternatives alone. Gives the scan led by the best, and that move."""
    others = (group[0].move for group in scan.choices if move not in [r.move for r in group])
    shortlist = list(dict.fromkeys([candidate, *others]))[:SHORTLIST]
    searched = [(await pool.analyse(scan.position, limit, other)).moves[0] for other in shortlist]
    best = max(searched, key=lambda ranked: ranked.win)
    rest = (ranked for ranked in scan.moves if ranked.move != best.move)
    return replace(scan, moves=(best, *rest)), best.move


async def _overlooked_gamble(scan: Analysis, pool: SearchPool, limit: Limit) -> Move | None:
    """A move that beats the scan's leader when searched alone, for a mover who is about to lose.

    A move that wins with one draw in ten looks lost after its first few, so the scan may drop it.
    """
    leader = scan.moves[0]
    if leader.win > MAX_GAMBLE_WIN or not any(ranked.proven for ranked in scan.moves):
        return None
    others = [group[0].move for group in scan.choices[1:] if not group[0].proven]
    searched = [(await pool.analyse(scan.position, limit, move)).moves[0] for move in others]
    best = max([leader, *searched], key=lambda ranked: ranked.win)
    return None if best is leader else best.move


def _costliest_cutoffs(matchups: Sequence[Matchup]) -> dict[int, float]:
    """For each seat, the loss that parts its costliest mistakes from its other moves."""
    cutoffs = {}
    for seat in {matchup.seat for matchup in matchups}:
        losses = sorted((m.grade.loss for m in matchups if m.seat == seat), reverse=True)
        either_side = losses[COSTLIEST_MISTAKES - 1 : COSTLIEST_MISTAKES + 1]
        cutoffs[seat] = max(sum(either_side) / 2, MIN_MISTAKE)
    return cutoffs


def _nothing_revealed(decision: Decision, following: Decision) -> bool:
    """Whether the following position was searched knowing just what this mover knew."""
    if decision.draws or decision.move.before_draw:
        return False
    view = decision.position.view(decision.seat)
    return after_move(view, decision.move) == following.position.view(following.seat)


async def _losses_by_scan(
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
    choose, level_losses = resumable(pool.engine.choose), []
    for level in LEVELS[:-1]:
        nodes = handicap_of(position, level).nodes
        if nodes > scan_nodes:
            break
        tries = CHEAP_LEVEL_TRIES if nodes <= CHEAP_LEVEL_NODES else 1
        moves = [await choose(position, level=level, rng=rng) for _ in range(tries)]
        level_losses.append(fmean(max(best - wins[chosen], 0) for chosen in moves))
    return round(max(best - wins[move], 0.0), DIGITS), rounded(level_losses)
