"""Runs searches: of a position, of a pending move, of several moves equally, and pondering.

A search first tries to prove wins and losses. A searcher from searchers.py then values the moves
that are left, on the threads of a `SearchResources`. Seats count from 0 here.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from math import inf
from threading import Event
from time import perf_counter
from typing import Literal, NamedTuple

from solver._core.frozen import fast_constructor
from solver._core.rules import Rules
from solver._core.search.budget import Budget
from solver._core.search.proof import Prover
from solver._engine.clock import TimePlan, clock_plan, limit_plan
from solver._engine.report import Analysis, RankedMove
from solver._engine.resources import SearchResources, Task, grow_tree, run_prover, watch_search
from solver._engine.searchers import (
    SEARCHERS,
    MoveResult,
    RootStats,
    Searcher,
    margin_of,
    mcts_error,
    sharpness_of,
    tree_bytes,
)
from solver._engine.settings import MAX_NODES, Settings, search_seed
from solver._games.game import Steps
from solver._games.registry import tuning_for
from solver._games.tuning import MarginFit
from solver._jobs import pause, supervise
from solver._model.pending import PendingMove
from solver._model.position import (
    Move,
    Position,
    make_move,
    make_position,
    unpack_move,
    unpack_position,
)

# The prover's share of the time, keyed by Settings.thorough.
PROOF_TIME = {False: 0.1, True: 0.3}
PROOF_NODES_PER_NODE = 5
# An analysis gives the prover more nodes, within these limits. The lower finds the simplest wins.
# The upper finds any three-move win: the hardest in tests/search/forced_wins.jsonl takes 44,000.
ANALYSIS_PROOF_NODES_PER_NODE = 100
ANALYSIS_PROOF_NODES = 3_000, 300_000
MAX_PROOF_SECONDS = 0.5  # the prover reports no progress, and only its slices can be cancelled
MAX_PROOF_NODES = 10_000_000

PROGRESS_SECONDS = 0.2
# The calling thread cannot see Ctrl-C while it is in the core, so it works only on short searches.
SHORT_SECONDS, SHORT_NODES = 0.25, 20_000
# Reserved from a time limit for each root move, to build a full report or just to pick the best.
REPORT_SECONDS, CHOICE_SECONDS = 12e-6, 3e-6
# When moves are searched equally, each gets this many nodes a thread before the next has its turn.
MIN_ROUND_NODES, MAX_ROUND_NODES = 32, 2048

_new_ranked_move = fast_constructor(RankedMove)


class Proof(NamedTuple):
    """A result that no draw, hidden card or reply of the losing side can change."""

    outcome: Literal["win", "loss"]  # the mover wins alone, or gets no share
    moves: int  # the most moves until the end, counting every seat's, including the root move
    slack: float  # for a loss, the share of the rival's replies that would spoil its win
    line: Steps  # the steps expected after the move, up to the first chance event

    @property
    def rank(self) -> tuple[float, ...]:
        """A sort key. An unproven move's starts with 0, so it falls between wins and losses."""
        return (1, -self.moves) if self.outcome == "win" else (-1, self.slack, self.moves)


async def prove(
    rules: Rules, state: bytes, moves: Sequence[Steps], budget: Budget, nodes: int
) -> list[Proof | None]:
    """A proof or None for each move, from the mover's view. Only the quickest wins are proven."""
    proofs: list[Proof | None] = [None] * len(moves)
    found = await run_prover(Prover(rules, state, moves), budget, nodes)
    for index, won, distance, slack, line in found:
        proofs[index] = Proof("win" if won else "loss", distance, slack, line)
    return proofs


class PositionSearch:
    """One search of one position. Call run(), read report() or best_move(), and then close().

    `only` restricts the root moves. `seconds_per_move` is reserved from the time limit for each
    root move, for the work that follows the search.
    """

    def __init__(
        self,
        position: Position,
        settings: Settings,
        resources: SearchResources,
        only: Iterable[Move] | None,
        seconds_per_move: float,
    ) -> None:
        asked = perf_counter()
        self.position, self.settings, self.resources = position, settings, resources
        self.game, state = unpack_position(position)
        rules = self.game.rules
        self.seat = rules.to_decide(state)
        self.state = rules.seen_by(state, self.seat)
        self.evaluator = resources.evaluator(self.game, settings.evaluator)
        self.began = perf_counter()  # loading the network does not count as search time
        self.seed = search_seed(settings.seed)
        self.moves = self.legal = rules.moves(self.state)
        if only is not None and self.moves:
            allowed = {unpack_move(move).steps for move in only}
            self.moves = [steps for steps in self.moves if steps in allowed]
        self.plan = self._time_plan(self.began - asked) if self.moves else None
        self.threads = settings.usable_threads
        self.seconds = self.plan.most if self.plan else settings.seconds
        self.nodes = int(settings.nodes or MAX_NODES * self.threads)
        reserved = min(seconds_per_move * len(self.moves), self.seconds * 0.8)
        self.budget = Budget(self.seconds - reserved - (perf_counter() - self.began))
        self.proofs: dict[Steps, Proof] = {}
        self.unproven: list[Steps] = []
        self.searcher: Searcher | None = None

    def _time_plan(self, loading_seconds: float) -> TimePlan | None:
        """None for a search that runs to its limits, whatever it finds."""
        settings = self.settings
        if settings.clock:
            delays, clock = self.resources.delays, max(float(settings.clock) - loading_seconds, 0)
            delays.observe(self.seat, float(settings.clock))
            return clock_plan(self.game, self.state, clock, delays).capped(settings.seconds)
        return limit_plan(settings.seconds) if settings.stop_early and not settings.nodes else None

    async def prepare(self, cancel: Event | None) -> Searcher | None:
        """Proves what it can, and returns the searcher for the other moves, if any are left."""
        settings, thorough = self.settings, self.settings.thorough
        usual = self.plan.fixed if self.plan else self.seconds
        seconds = min(usual * PROOF_TIME[thorough], MAX_PROOF_SECONDS)
        low, high = ANALYSIS_PROOF_NODES
        wanted = ANALYSIS_PROOF_NODES_PER_NODE * self.nodes if settings.deep_proofs else 0
        least = min(max(wanted, low), high) if thorough else 0
        nodes = min(max(PROOF_NODES_PER_NODE * self.nodes, least), MAX_PROOF_NODES)
        if self.plan and len(self.moves) == 1:
            nodes = 0
        budget = Budget(inf if self.seconds == inf else seconds)
        proving = prove(self.game.rules, self.state, self.moves, budget, nodes)
        if cancel:
            proving = supervise(proving, partial(watch_search, budget, cancel))
        proofs = await proving
        self.proofs = {steps: p for steps, p in zip(self.moves, proofs, strict=True) if p}
        self.unproven = [steps for steps in self.moves if steps not in self.proofs]
        won = any(proof.outcome == "win" for proof in self.proofs.values())
        candidates = self.unproven if self.plan else self.moves
        if not thorough and (won or len(candidates) == 1):  # the choice is already made
            self.nodes = min(self.nodes, 2 * len(self.moves))
        self.threads = min(self.threads, self.nodes)
        if self.unproven:
            self.searcher = SEARCHERS[settings.searcher](
                self.evaluator,
                self.state,
                self.unproven,
                threads=self.threads,
                seed=self.seed,
                memory=settings.memory_bytes,
                thorough=thorough,
                resources=self.resources,
                reuse=settings.nodes is None,  # a search with a node limit must be reproducible
            )
        return self.searcher

    async def run(
        self, progress: Callable[[Analysis], object] | None, cancel: Event | None
    ) -> None:
        """Searches until a limit is reached, or `cancel` is set."""
        searcher = await self.prepare(cancel) if self.moves else None
        if searcher is None:
            return
        if self.plan and not self.settings.nodes:
            await self._run_as_needed(searcher, self.plan, cancel)
            return
        reported = perf_counter()

        def report_progress() -> None:
            nonlocal reported
            due = perf_counter() - reported >= PROGRESS_SECONDS
            if progress and due and self.budget.seconds_left > PROGRESS_SECONDS / 2:
                reported = perf_counter()
                progress(self.report())

        await self.resources.run(
            _thread_tasks(searcher, self.budget, self.nodes, self.threads),
            self.budget,
            cancel,
            while_waiting=report_progress,
            use_this_thread=is_short(self.seconds, self.nodes) and not (progress or cancel),
        )

    async def _run_as_needed(
        self, searcher: Searcher, plan: TimePlan, cancel: Event | None
    ) -> None:
        """Searches in rounds. After each, the plan says whether the choice deserves another."""
        began, contenders = perf_counter(), searcher.contenders()
        seconds, planned = plan.fixed if contenders is None else plan.least, 0.0
        while True:
            seconds = min(seconds, self.budget.seconds_left)
            budget, planned = Budget(seconds), planned + seconds
            tasks = _thread_tasks(searcher, budget, self.nodes - searcher.nodes, self.threads)
            short = seconds <= SHORT_SECONDS and cancel is None
            await self.resources.run(tasks, budget, cancel, use_this_thread=short)
            contenders = searcher.contenders()
            at_limit = searcher.nodes >= self.nodes or not self.budget.seconds_left
            if contenders is None or at_limit or (cancel and cancel.is_set()):
                break
            seconds = plan.next_round(contenders, searcher.nodes, perf_counter() - began)
            if not seconds:
                break
        if self.settings.clock:
            self.resources.delays.expect(self.seat, float(self.settings.clock) - planned)

    def close(self) -> None:
        if self.searcher:
            self.searcher.close()
        self.resources.check_evaluator()

    @property
    def nodes_searched(self) -> int:
        return self.searcher.nodes if self.searcher else 0

    def best_move(self) -> Move:
        """The move that report() would rank first, without the cost of a report."""
        ranks = {steps: proof.rank for steps, proof in self.proofs.items()}
        if self.searcher:
            ranks[self.unproven[self.searcher.best_index()]] = (0,)
        return make_move(self.game, self.state, max(ranks, key=ranks.__getitem__))

    def report(self, top: int | None = None) -> Analysis:
        if not self.moves:
            return self._report_without_moves()
        results = self.searcher.results() if self.searcher else []
        entries: list[tuple[tuple[float, ...], Steps, MoveResult]] = [
            ((0, result.score), steps, result)
            for steps, result in zip(self.unproven, results, strict=True)
        ]
        for steps, proof in self.proofs.items():
            result = MoveResult(0, self._proven_shares(steps, proof), 0.0, 0, proof.line)
            entries.append((proof.rank, steps, result))
        entries.sort(key=lambda entry: entry[0], reverse=True)
        moves = tuple(self._ranked_move(steps, result) for _, steps, result in entries[:top])
        return self._analysis(entries[0][2].shares, moves, self.nodes_searched)

    def _report_without_moves(self) -> Analysis:
        """The analysis of a finished game, or of a chance event, whose outcomes are averaged."""
        rules = self.game.rules
        outcomes = rules.chances(self.state)
        if not outcomes:
            return self._analysis(rules.standing(self.state), (), 0)
        total_weight, shares = sum(weight for _, weight in outcomes), [0.0] * rules.seats
        for step, weight in outcomes:
            after = self.evaluator.shares(rules.after(self.state, (step,)), self.seed + step >> 1)
            for seat, share in enumerate(after):
                shares[seat] += share * weight / total_weight
        return self._analysis(shares, (), len(outcomes))

    def _analysis(
        self, shares: Sequence[float], moves: tuple[RankedMove, ...], nodes: int
    ) -> Analysis:
        warnings = self.resources.warnings(self.game, self.settings.evaluator)
        if self.settings.thorough and moves and moves[0].error is None:
            warnings.append("The search was too short to judge even its best move.")
        notes = (*make_position(self.game, self.state).notes, *warnings)
        seconds = perf_counter() - self.began
        return Analysis(self.position, tuple(shares), moves, nodes, seconds, notes)

    def _proven_shares(self, steps: Steps, proof: Proof) -> list[float]:
        """After a proven loss, the evaluator divides the win among the rivals."""
        if proof.outcome == "win":
            return [float(seat == self.seat) for seat in range(self.game.rules.seats)]
        shares = self.evaluator.shares(self.game.rules.after(self.state, steps), self.seed)
        shares = [0.0 if seat == self.seat else share + 1e-12 for seat, share in enumerate(shares)]
        return [share and share / sum(shares) for share in shares]

    @cached_property
    def _sharpness(self) -> float:
        return sharpness_of(self.evaluator, self.state, self.legal)

    @cached_property
    def _margin_fit(self) -> MarginFit:
        return tuning_for(self.game).margins[self.settings.searcher]

    def _ranked_move(self, steps: Steps, result: MoveResult) -> RankedMove:
        pieces = [(self.state, steps)]
        if result.line:
            pieces = self.game.rules.cut(self.state, steps + result.line)
        line = tuple([make_move(self.game, *piece) for piece in pieces])
        win = result.shares[self.seat]
        if proof := self.proofs.get(steps):
            return RankedMove(line[0], win, 0.0, proof.outcome, line, result.nodes, 0.0)
        error = result.error and result.error * self._margin_fit.error_scale
        margin = margin_of(self._margin_fit, win, error, result.nodes, self._sharpness)
        return _new_ranked_move(line[0], win, error, None, line, result.nodes, margin)


async def search(
    position: Position,
    settings: Settings,
    resources: SearchResources,
    *,
    only: Iterable[Move] | None = None,
    top: int | None = None,
    progress: Callable[[Analysis], object] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """Chooses among `only`, and lists the `top` moves. `cancel` returns the best so far."""
    with closing(PositionSearch(position, settings, resources, only, REPORT_SECONDS)) as current:
        await current.run(progress, cancel)
        return current.report(top)


async def best_move(
    position: Position, settings: Settings, resources: SearchResources, cancel: Event | None = None
) -> tuple[Move, int]:
    """The move that search() would rank first, and the nodes searched."""
    with closing(PositionSearch(position, settings, resources, None, CHOICE_SECONDS)) as current:
        await current.run(None, cancel)
        return current.best_move(), current.nodes_searched


async def search_equally(
    position: Position,
    moves: Sequence[Move],
    settings: Settings,
    resources: SearchResources,
    progress: Callable[[float], object],
    cancel: Event | None,
) -> list[Analysis]:
    """An analysis of each move alone. `progress` is given the part of the limit that is spent.

    Each move has its own tree. The trees take turns to grow, so they are equal whenever it stops.
    """
    per_move = replace(
        settings,
        time=None if settings.seconds == inf else settings.seconds / len(moves),
        nodes=settings.nodes and max(settings.nodes // len(moves), 1),
        memory=max((settings.memory_bytes >> 20) // len(moves), 1),
    )
    with ExitStack() as stack:
        searches = [
            stack.enter_context(closing(PositionSearch(position, per_move, resources, [move], 0)))
            for move in moves
        ]
        began = perf_counter()
        searchers = [searcher for each in searches if (searcher := await each.prepare(cancel))]
        for searcher in searchers:
            searcher.results()  # allocates its tree, which would else be sized for the first round
        done, limit, threads = 0, searches[0].nodes, searches[0].threads
        while searchers and done < limit:
            nodes = max(MIN_ROUND_NODES * threads, done // 8)
            nodes = min(nodes, MAX_ROUND_NODES * threads, limit - done)
            for searcher in searchers:
                budget = Budget(inf)
                tasks = _thread_tasks(searcher, budget, nodes, threads)
                await resources.run(tasks, budget, use_this_thread=True)
            done += nodes
            spent = max(done / limit, (perf_counter() - began) / settings.seconds)
            if spent >= 1 or (cancel and cancel.is_set()):
                break
            progress(spent)
            await pause()
        progress(1)
        return [each.report() for each in searches]


async def search_pending(
    pending: PendingMove,
    settings: Settings,
    resources: SearchResources,
    cancel: Event | None = None,
) -> Analysis:
    """Ranks the ways to complete a move whose draws are known. They share the limits equally.

    The tree makes every choice of a move before it draws, so no root can hold this choice. Instead
    the position after each completion is searched for the mover, which only MCTS can do for a seat
    that is not to move. All use one seed, so that they meet the same later draws.
    """
    game, view = unpack_position(pending.position)
    evaluator, seat = resources.evaluator(game, settings.evaluator), pending.seat - 1
    began, seed, count = perf_counter(), search_seed(settings.seed), len(pending.moves)
    nodes = max(int(settings.nodes) // count, 1) if settings.nodes else MAX_NODES
    threads = min(settings.usable_threads, nodes)
    memory = min(tree_bytes(nodes, threads), settings.memory_bytes)
    allocation = resources.take_tree(evaluator, memory, threads)
    steps = [unpack_move(move).steps for move in pending.moves]
    fit, sharpness = tuning_for(game).margins["mcts"], sharpness_of(evaluator, view, steps)

    async def search_after(move: Move) -> RootStats:
        tree, budget = allocation.tree, Budget(settings.seconds / count)
        tree.set_root(view, steps[:1], seed, False)  # or `ponder` would go on from the last tree
        tree.ponder(unpack_position(pending.after(move))[1], seat, seed)
        shares = [(nodes + n) // threads for n in range(threads)]
        tasks = [partial(grow_tree, tree, budget, share, n) for n, share in enumerate(shares)]
        await resources.run(tasks, budget, cancel)
        return RootStats._make(tree.root_stats()[0])

    def ranked_move(move: Move, stats: RootStats) -> RankedMove:
        win, error = stats.shares[seat], mcts_error(stats)
        if stats.solved:
            return RankedMove(move, win, 0.0, "win" if win else "loss", (move,), stats.visits, 0.0)
        error = error and error * fit.error_scale
        margin = margin_of(fit, win, error, stats.visits, sharpness)
        return RankedMove(move, win, error, None, (move,), stats.visits, margin)

    results = [(move, await search_after(move)) for move in pending.moves]
    resources.keep_tree(allocation)
    resources.check_evaluator()
    results.sort(key=lambda result: -result[1].shares[seat])
    return Analysis(
        pending.position,
        tuple(results[0][1].shares),
        tuple(ranked_move(move, stats) for move, stats in results),
        sum(stats.visits for _, stats in results),
        perf_counter() - began,
        (*pending.position.notes, *resources.warnings(game, settings.evaluator)),
    )


async def ponder(
    position: Position,
    seat: int,
    settings: Settings,
    resources: SearchResources,
    budget: Budget,
    cancel: Event | None,
) -> int:
    """Searches for a seat, in its own view, while a rival decides. Returns the nodes searched.

    That seat's next search with a time limit continues from this tree.
    """
    game, state = unpack_position(position)
    threads, evaluator = settings.usable_threads, resources.evaluator(game, settings.evaluator)
    allocation = resources.take_tree(evaluator, settings.memory_bytes, threads)
    view = game.rules.seen_by(state, seat)
    allocation.tree.ponder(view, seat, search_seed(settings.seed), defer_secrets=True)
    tasks = [partial(grow_tree, allocation.tree, budget, MAX_NODES, n) for n in range(threads)]
    await resources.run(tasks, budget, cancel)
    nodes = allocation.tree.simulations
    resources.keep_tree(allocation)
    return nodes


def is_short(seconds: float, nodes: int | None) -> bool:
    """Whether a search with these limits ends too soon for Ctrl-C to matter."""
    return seconds <= SHORT_SECONDS or (nodes or MAX_NODES) <= SHORT_NODES


def _thread_tasks(searcher: Searcher, budget: Budget, nodes: int, threads: int) -> list[Task]:
    """A task for each thread. Their shares of the nodes add up to `nodes` exactly."""
    return [partial(searcher.run, n, budget, (nodes + n) // threads) for n in range(threads)]
