"""The MCTS searcher. Its threads grow one tree."""

from collections.abc import Sequence
from math import sqrt
from threading import Lock
from typing import NamedTuple

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.searcher import Finding
from solver._engine.workspace import Allocation, Workspace
from solver._games.contract import Steps

# Upper bounds, by which a short search asks for little memory.
BYTES_A_SIMULATION = 1024
SIMULATIONS_A_SECOND = 2_000_000
BYTES_A_THREAD = 1 << 19  # the least
CAUTION = 0.3
LEAST_ERROR = 0.001  # only a proof is exact
FEWEST_VISITS = 20  # to state an error


class Row(NamedTuple):
    visits: int
    solved: bool
    shares: Sequence[float]
    variance: float
    line: Steps


class Mcts:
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
        workspace: Workspace,
        reuse: bool = False,
    ) -> None:
        self._evaluator, self._state, self._moves = evaluator, state, moves
        self._threads, self._seed, self._memory, self._thorough = threads, seed, memory, thorough
        self._workspace, self._reuse = workspace, reuse
        self._held: Allocation | None = None
        self._rooting = Lock()

    def run(self, thread: int, budget: Budget, nodes: int) -> None:
        most = int(min(nodes, budget.seconds_left * SIMULATIONS_A_SECOND))
        self._tree(most).run(budget, nodes, thread)

    def close(self) -> None:
        if self._held:
            self._workspace.keep_tree(self._held)

    @property
    def nodes(self) -> int:
        return self._held.tree.simulations if self._held else 0

    def findings(self) -> list[Finding]:
        rows = self._rows()
        return [
            Finding(merit, row.shares, _error(row), row.visits, row.line)
            for merit, row in zip(self._merits(rows), rows, strict=True)
        ]

    def choice(self) -> int:
        merits = self._merits(self._rows())
        return merits.index(max(merits))

    def _rows(self) -> list[Row]:
        return list(map(Row._make, self._tree(SIMULATIONS_A_SECOND).tally()))

    def _merits(self, rows: Sequence[Row]) -> list[float]:
        seat = self._evaluator.rules.to_act(self._state)
        return (_by_value if self._thorough else _by_caution)(rows, seat)

    def _tree(self, simulations: int) -> Tree:
        """Whichever thread comes first sets it up, with room for so many on each."""
        with self._rooting:
            if self._held is None:
                each = max(simulations * BYTES_A_SIMULATION, BYTES_A_THREAD)
                memory = min(each * self._threads, self._memory)
                held = self._workspace.take_tree(self._evaluator, memory, self._threads)
                # Two analyses of a position stay independent, unless the caller chose to ponder.
                reuse = self._reuse and (held.tree.pondering or not self._thorough)
                seed = self._seed % 2**64
                held.tree.set_root(self._state, self._moves, seed, self._thorough, reuse)
                self._held = held
        return self._held.tree


def _by_caution(rows: Sequence[Row], seat: int) -> list[float]:
    """By win chance less a margin that shrinks with visits. Among sure losses, by visits."""
    return [
        (2 if row.shares[seat] else -9) + 1e-10 * row.visits
        if row.solved
        else row.shares[seat] - CAUTION / sqrt(row.visits + 0.01)
        for row in rows
    ]


def _by_value(rows: Sequence[Row], seat: int) -> list[float]:
    """By win chance, though a move that is too little searched cannot come first."""
    most = max((row.visits for row in rows if not row.solved), default=0)
    trusted = [row.solved or row.visits * 4 >= most for row in rows]
    best = max(row.shares[seat] for row, sure in zip(rows, trusted, strict=True) if sure)
    return [
        row.shares[seat] + 1e-15 * row.visits if sure else min(row.shares[seat], best - 1e-9)
        for row, sure in zip(rows, trusted, strict=True)
    ]


def _error(row: Row) -> float | None:
    """Fitted to reruns. Visits share their draws, so it falls slower than 1 / sqrt(visits).

    A move that chance follows at once has no line, and its visits spread over the most draws.
    """
    if row.solved:
        return LEAST_ERROR
    if row.visits < FEWEST_VISITS:
        return None
    scale = min(3.0 * row.visits**-0.33, 0.65) if row.line else 3.4 * row.visits**-0.41
    return LEAST_ERROR + float(scale * sqrt(row.variance))
