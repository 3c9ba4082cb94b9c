"""The MCTS searcher. Each thread grows its own tree on its own draws, and the roots are merged."""

from collections.abc import Sequence
from math import hypot, sqrt
from threading import Lock
from typing import NamedTuple

from solver._analysis.searcher import Finding
from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._games.contract import Steps

SLICE = 4_000  # simulations between chances to look at a tree
# Upper bounds, by which a short search asks for little memory.
BYTES_A_SIMULATION = 1024
SIMULATIONS_A_SECOND = 2_000_000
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
    ) -> None:
        self._evaluator, self._state, self._moves = evaluator, state, moves
        self._seed, self._memory, self._thorough = seed, memory // threads, thorough
        self._trees: dict[int, tuple[Tree, Lock]] = {}
        self._visits = [0] * threads
        self._turnstile = Lock()  # locks are unfair, and a reader would otherwise starve

    def run(self, thread: int, budget: Budget, nodes: int) -> None:
        most = min(nodes, budget.seconds_left * SIMULATIONS_A_SECOND)
        tree, lock = self._plant(thread, int(most) * BYTES_A_SIMULATION), Lock()
        self._trees[thread] = tree, lock
        while left := nodes - self._visits[thread]:
            with self._turnstile:
                pass
            with lock:
                self._visits[thread] = tree.grow(budget, min(left, SLICE))
            if not budget.seconds_left:
                break

    @property
    def nodes(self) -> int:
        return sum(self._visits)

    def findings(self) -> list[Finding]:
        tallies = self._tallies()
        rows = _merge(tallies)
        return [
            Finding(merit, row.shares, _error(same), row.visits, row.line)
            for merit, row, *same in zip(self._merits(rows), rows, *tallies, strict=True)
        ]

    def choice(self) -> int:
        merits = self._merits(_merge(self._tallies()))
        return merits.index(max(merits))

    def _tallies(self) -> list[list[Row]]:
        tallies = []
        with self._turnstile:
            for _, (tree, lock) in sorted(self._trees.copy().items()):
                with lock:
                    tallies.append(tree.tally())
        return [list(map(Row._make, tally)) for tally in tallies or [self._plant(0, 0).tally()]]

    def _merits(self, rows: Sequence[Row]) -> list[float]:
        seat = self._evaluator.rules.to_act(self._state)
        return (_by_value if self._thorough else _by_caution)(rows, seat)

    def _plant(self, thread: int, memory: int) -> Tree:
        tree = Tree(self._evaluator, min(memory, self._memory))
        tree.plant(self._state, self._moves, (self._seed + (thread << 40)) % 2**64, self._thorough)
        return tree


def _merge(tallies: Sequence[list[Row]]) -> list[Row]:
    return tallies[0] if len(tallies) == 1 else list(map(_merged, zip(*tallies, strict=True)))


def _merged(rows: Sequence[Row]) -> Row:
    visits = sum(row.visits for row in rows)
    lead = max(rows, key=lambda row: (row.solved, row.visits))
    if lead.solved or not visits:
        return lead._replace(visits=visits)
    shares = [
        sum(row.visits * row.shares[seat] for row in rows) / visits
        for seat in range(len(lead.shares))
    ]
    return lead._replace(visits=visits, shares=shares)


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


def _error(rows: Sequence[Row]) -> float | None:
    """Of one move over all trees, whose noise is independent."""
    if any(row.solved for row in rows):
        return LEAST_ERROR
    visits = sum(row.visits for row in rows)
    if visits < FEWEST_VISITS:
        return None
    return LEAST_ERROR + hypot(*(row.visits * _noise(row) for row in rows if row.visits)) / visits


def _noise(row: Row) -> float:
    """Fitted to reruns. Visits share their draws, so it falls slower than 1 / sqrt(visits).

    A move that chance follows at once has no line, and its visits spread over the most draws.
    """
    scale = min(3.0 * row.visits**-0.33, 0.65) if row.line else 3.4 * row.visits**-0.41
    return float(scale * sqrt(row.variance))
