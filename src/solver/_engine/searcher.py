"""What the analysis asks of a searcher."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._engine.workspace import Workspace
from solver._games.contract import Steps


class Finding(NamedTuple):
    """What a search knows about one root move."""

    merit: float  # the searcher would play the move that has the most
    shares: Sequence[float]
    error: float | None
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
        workspace: Workspace,
        reuse: bool = False,  # it may go on from the last search
    ) -> None: ...

    def run(self, thread: int, budget: Budget, nodes: int) -> None:
        """One thread's work, without the GIL, until the budget or its nodes are spent."""

    def findings(self) -> list[Finding]:
        """One for each root move, in order. Safe to call while threads run, or before."""

    def choice(self) -> int:
        """The place of the first move with the most merit."""

    def close(self) -> None:
        """Gives back what the next search can use. No thread may be running."""

    @property
    def nodes(self) -> int: ...
