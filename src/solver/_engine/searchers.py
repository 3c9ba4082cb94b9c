"""The two searchers, MCTS and expectimax, behind one interface.

The algorithms are in the core. These classes set them up for a number of threads, and turn their
statistics into a score for each root move and two measures of how far its win chance may be off.
`error` is the noise of a rerun. `margin` is the distance to a search 30 times as long, which also
sees what the evaluator misses. `bench/honesty.py` fits and checks the constants of both.
"""

from collections.abc import Sequence
from itertools import compress
from math import ceil, hypot, pow, sqrt
from threading import Lock
from typing import NamedTuple, Protocol

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.expectimax import RootSearch
from solver._core.search.mcts import Tree
from solver._engine.clock import Contender
from solver._engine.resources import SearchResources, TreeAllocation, grow_tree
from solver._games.game import Steps
from solver._games.tuning import MarginFit

# Upper bounds, used to size the tree so that a short search allocates little memory.
BYTES_PER_SIMULATION = 1024
SIMULATIONS_PER_SECOND = 2_000_000
MIN_BYTES_PER_THREAD = 1 << 19
LCB_SCALE = 0.3  # a move's lower confidence bound is its value less this over sqrt(visits)
MIN_ERROR = 0.001  # only a proof is exact
MIN_VISITS_FOR_ERROR = 20  # with fewer, no error is given
MIN_VARIANCE = 0.03  # so that a win chance of 0 or 1 still has a margin
SHARPNESS_MOVES = 16  # at most this many moves are evaluated to measure a position's sharpness

# In play, a thread knows only that its other moves are no better than its best one. It scores them
# this much lower, so that the threads' scores add up to a vote.
VOTE_PENALTY = 0.005


class MoveResult(NamedTuple):
    """What a search knows about one root move."""

    score: float  # the searcher would play the move with the highest score
    shares: Sequence[float]
    error: float | None  # the sampling error; None if the move was barely searched
    nodes: int
    line: Steps  # the steps expected after the move, up to the first chance event


class Searcher(Protocol):
    """One search of the given root moves, in the mover's view of a position."""

    def __init__(
        self,
        evaluator: Evaluator,
        state: bytes,
        moves: Sequence[Steps],
        *,
        threads: int,
        seed: int,
        memory: int,  # bytes
        thorough: bool,
        resources: SearchResources,
        reuse: bool = False,  # it may continue from the previous search
    ) -> None: ...

    async def run(self, thread: int, budget: Budget, nodes: int) -> None:
        """One thread's work, without the GIL, until the budget or its nodes are spent."""

    def results(self) -> list[MoveResult]:
        """One for each root move, in order. Safe to call while threads run, or before."""

    def best_index(self) -> int:
        """The index of the first move with the highest score."""

    def contenders(self) -> Sequence[Contender] | None:
        """For the clock, while no thread runs. None if the search cannot be run in short rounds."""

    def close(self) -> None:
        """Returns reusable memory to the engine's resources. No thread may still be running."""

    @property
    def nodes(self) -> int: ...


class RootStats(NamedTuple):
    """One root move's row of Tree.root_stats()."""

    visits: int
    solved: bool
    shares: Sequence[float]
    variance: float
    line: Steps


class Mcts:
    """All threads grow one tree, which is borrowed from the engine's resources."""

    def __init__(
        self,
        evaluator: Evaluator,
        state: bytes,
        moves: Sequence[Steps],
        *,
        threads: int,
        seed: int,
        memory: int,
        thorough: bool,
        resources: SearchResources,
        reuse: bool = False,
    ) -> None:
        self._evaluator, self._state, self._moves = evaluator, state, moves
        self._threads, self._seed, self._memory, self._thorough = threads, seed, memory, thorough
        self._resources, self._reuse = resources, reuse
        self._allocation: TreeAllocation | None = None
        self._setup_lock = Lock()

    async def run(self, thread: int, budget: Budget, nodes: int) -> None:
        simulations = int(min(nodes, budget.seconds_left * SIMULATIONS_PER_SECOND))
        await grow_tree(self._tree(simulations), budget, nodes, thread)

    def close(self) -> None:
        if self._allocation:
            self._resources.keep_tree(self._allocation)

    @property
    def nodes(self) -> int:
        return self._allocation.tree.simulations if self._allocation else 0

    def results(self) -> list[MoveResult]:
        rows = self._rows()
        return [
            MoveResult(score, row.shares, mcts_error(row), row.visits, row.line)
            for score, row in zip(self._scores(rows), rows, strict=True)
        ]

    def best_index(self) -> int:
        scores = self._scores(self._rows())
        return scores.index(max(scores))

    def contenders(self) -> Sequence[Contender]:
        return self._tree(SIMULATIONS_PER_SECOND).branch_stats()

    def _rows(self) -> list[RootStats]:
        return list(map(RootStats._make, self._tree(SIMULATIONS_PER_SECOND).root_stats()))

    def _scores(self, rows: Sequence[RootStats]) -> list[float]:
        seat = self._evaluator.rules.to_act(self._state)
        return (_scores_for_analysis if self._thorough else _scores_for_play)(rows, seat)

    def _tree(self, simulations: int) -> Tree:
        """The first thread to call this sets up the tree, sized for `simulations` a thread."""
        with self._setup_lock:
            if self._allocation is None:
                memory = min(tree_bytes(simulations * self._threads, self._threads), self._memory)
                allocation = self._resources.take_tree(self._evaluator, memory, self._threads)
                # Two analyses of a position are independent, unless the caller pondered before.
                reuse = self._reuse and (allocation.tree.pondering or not self._thorough)
                seed = self._seed % 2**64
                allocation.tree.set_root(self._state, self._moves, seed, self._thorough, reuse)
                self._allocation = allocation
        return self._allocation.tree


def tree_bytes(simulations: int, threads: int) -> int:
    """Enough memory for an MCTS tree of so many simulations in all."""
    return max(simulations * BYTES_PER_SIMULATION, threads * MIN_BYTES_PER_THREAD)


def _scores_for_play(rows: Sequence[RootStats], seat: int) -> list[float]:
    """Scores for play: a lower confidence bound on the win chance. Sure losses rank by visits."""
    return [
        (2 if row.shares[seat] else -9) + 1e-10 * row.visits
        if row.solved
        else row.shares[seat] - LCB_SCALE / sqrt(row.visits + 0.01)
        for row in rows
    ]


def _scores_for_analysis(rows: Sequence[RootStats], seat: int) -> list[float]:
    """Scores for analysis: the win chance, except that a move with few visits cannot be first."""
    most = max((row.visits for row in rows if not row.solved), default=0)
    trusted = [row.solved or row.visits * 4 >= most for row in rows]
    best = max(row.shares[seat] for row in compress(rows, trusted))
    return [
        row.shares[seat] + 1e-15 * row.visits if is_trusted else min(row.shares[seat], best - 1e-9)
        for row, is_trusted in zip(rows, trusted, strict=True)
    ]


def mcts_error(row: RootStats) -> float | None:
    """The sampling error, by a formula fitted to reruns.

    Visits share their draws, so it falls more slowly than 1 / sqrt(visits). A move with no line is
    followed at once by a draw, so its visits cover the most outcomes and it has its own fit.
    """
    if row.solved:
        return MIN_ERROR
    if row.visits < MIN_VISITS_FOR_ERROR:
        return None
    scale = min(3.0 * row.visits**-0.33, 0.65) if row.line else 3.4 * row.visits**-0.41
    return MIN_ERROR + float(scale * sqrt(row.variance))


class Expectimax:
    """Each thread runs its own search on its own sample of draws, and the values are averaged."""

    def __init__(
        self,
        evaluator: Evaluator,
        state: bytes,
        moves: Sequence[Steps],
        *,
        threads: int,
        seed: int,
        memory: int,
        thorough: bool,
        resources: SearchResources,
        reuse: bool = False,
    ) -> None:
        self._evaluator = evaluator
        self._state, self._moves = state, moves
        self._seat = evaluator.rules.to_act(state)
        self._thorough = thorough
        self._searches = [
            RootSearch(
                evaluator, state, moves, (seed + (thread << 40)) % 2**64, memory / threads, thorough
            )
            for thread in range(threads)
        ]

    async def run(self, thread: int, budget: Budget, nodes: int) -> None:
        """It never pauses, since an iteration cannot be resumed."""
        self._searches[thread].run(budget, nodes)

    def close(self) -> None:
        """Nothing is kept, because its tables are valid only for one seed's draws."""

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in self._searches)

    @property
    def depth(self) -> float:
        """The depth that the threads completed, on average."""
        return sum(search.completed_depth for search in self._searches) / len(self._searches)

    def results(self) -> list[MoveResult]:
        begun = [search for search in self._searches if search.nodes] or self._searches[:1]
        by_thread = [self._thread_results(search) for search in begun]
        if len(by_thread) == 1:
            return by_thread[0]
        return [_averaged(results) for results in zip(*by_thread, strict=True)]

    def best_index(self) -> int:
        scores = [result.score for result in self.results()]
        return scores.index(max(scores))

    def contenders(self) -> None:
        """Every round would begin its last iteration again."""

    def _thread_results(self, search: RootSearch) -> list[MoveResult]:
        """One thread's results. In play, most values are only bounds, capped at the best move's."""
        seat = self._seat
        best, rows = search.results()
        leading = rows[best][0] or self._static_shares(best)
        results, total_nodes = [], search.nodes
        for index, (shares, instability, nodes, line) in enumerate(rows):
            if shares is None and self._thorough:
                shares, instability = self._static_shares(index), None
                score = min(shares[seat], leading[seat] - 1e-9 * (index != best))
            elif shares is None or (shares[seat] > leading[seat] and not self._thorough):
                score = leading[seat] - (shares is None and index != best)
                shares, instability = leading, None
            else:
                score = shares[seat]
            if index != best and not self._thorough:
                score -= VOTE_PENALTY
            error = (
                None
                if instability is None
                else _expectimax_error(shares[seat], instability, nodes, total_nodes)
            )
            results.append(MoveResult(score, shares, error, nodes, line))
        return results

    def _static_shares(self, index: int) -> list[float]:
        """The static evaluation of a move that the search has not reached."""
        return self._evaluator.shares(self._evaluator.rules.after(self._state, self._moves[index]))


def _expectimax_error(share: float, instability: float, nodes: int, total_nodes: int) -> float:
    """The sampling error, by a formula fitted to reruns."""
    noise = 2.1 * sqrt(max(share * (1 - share), 0)) * pow(max(nodes * total_nodes, 1), -0.2)
    return min(0.002 + noise + instability / 2, 1)


def _averaged(results: Sequence[MoveResult]) -> MoveResult:
    count = len(results)
    errors = [result.error for result in results if result.error is not None]
    return MoveResult(
        sum(result.score for result in results) / count,
        [sum(shares) / count for shares in zip(*(r.shares for r in results), strict=True)],
        sqrt(sum(error**2 for error in errors)) / count if len(errors) == count else None,
        sum(result.nodes for result in results),
        max(results, key=lambda result: result.nodes).line,
    )


SEARCHERS: dict[str, type[Searcher]] = {"mcts": Mcts, "expectimax": Expectimax}


def margin_of(
    fit: MarginFit, win: float, error: float | None, nodes: int, sharpness: float
) -> float:
    """How far a search 30 times as long may land from a win chance, nine times in ten.

    The evaluator's bias is largest where the game is even and the position is sharp.
    """
    nodes = max(nodes, 1)
    noise = fit.noise * (error or 0) * nodes**fit.noise_growth
    bias = (fit.bias + fit.sharpness_bias * sharpness) * _result_stdev(win) * nodes**-fit.bias_decay
    return min(hypot(noise, bias), max(win, 1 - win))


def sharpness_of(evaluator: Evaluator, state: bytes, legal: Sequence[Steps]) -> float:
    """How much the choice of move matters: the spread of the evaluator's values after each."""
    rules, stride = evaluator.rules, ceil(len(legal) / SHARPNESS_MOVES)
    seat = rules.to_act(state)
    wins = [evaluator.shares(rules.after(state, steps))[seat] for steps in legal[::stride]]
    mean = sum(wins) / len(wins)
    return sqrt(sum((win - mean) ** 2 for win in wins) / len(wins)) / _result_stdev(mean)


def _result_stdev(win: float) -> float:
    """The standard deviation of the result of a game with this win chance."""
    return sqrt(max(win * (1 - win), 0) + MIN_VARIANCE)
