"""The expectimax searcher. Each thread samples its own draws, and their values are averaged."""

from collections.abc import Sequence
from math import pow, sqrt

from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.expectimax import Deepening
from solver._engine.searcher import Finding
from solver._engine.workspace import Workspace
from solver._games.contract import Steps

# A thread knows only that its other moves are no better than its choice, so it counts them this
# much worse.
VOTE = 0.005


class Expectimax:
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
        self._evaluator = evaluator
        self._state, self._moves = state, moves
        self._seat = evaluator.rules.to_act(state)
        self._thorough = thorough
        self._searches = [
            Deepening(
                evaluator, state, moves, (seed + (thread << 40)) % 2**64, memory / threads, thorough
            )
            for thread in range(threads)
        ]

    def run(self, thread: int, budget: Budget, nodes: int) -> None:
        self._searches[thread].run(budget, nodes)

    def close(self) -> None:
        """Its tables belong to one seed's draws, so nothing is kept."""

    @property
    def nodes(self) -> int:
        return sum(search.nodes for search in self._searches)

    def findings(self) -> list[Finding]:
        begun = [search for search in self._searches if search.nodes] or self._searches[:1]
        opinions = [self._opinion(search) for search in begun]
        if len(opinions) == 1:
            return opinions[0]
        return [_merged(findings) for findings in zip(*opinions, strict=True)]

    def choice(self) -> int:
        merits = [finding.merit for finding in self.findings()]
        return merits.index(max(merits))

    def _opinion(self, search: Deepening) -> list[Finding]:
        """What one thread has found."""
        seat = self._seat
        best, results = search.results()
        leading = results[best][0] or self._static(best)
        findings, whole = [], search.nodes
        for place, (shares, unrest, nodes, line) in enumerate(results):
            if shares is None and self._thorough:
                shares, unrest = self._static(place), None
                merit = min(shares[seat], leading[seat] - 1e-9 * (place != best))
            elif shares is None or (shares[seat] > leading[seat] and not self._thorough):
                merit = leading[seat] - (shares is None and place != best)
                shares, unrest = leading, None
            else:
                merit = shares[seat]
            if place != best and not self._thorough:
                merit -= VOTE
            error = None if unrest is None else _error(shares[seat], unrest, nodes, whole)
            findings.append(Finding(merit, shares, error, nodes, line))
        return findings

    def _static(self, place: int) -> list[float]:
        """The evaluator's own view of a move that the search has not reached."""
        return self._evaluator.shares(self._evaluator.rules.after(self._state, self._moves[place]))


def _error(share: float, unrest: float, nodes: int, whole: int) -> float:
    """Fitted to reruns, from the move's own nodes and those of the whole search."""
    noise = 2.1 * sqrt(max(share * (1 - share), 0)) * pow(max(nodes * whole, 1), -0.2)
    return min(0.002 + noise + unrest / 2, 1)


def _merged(findings: Sequence[Finding]) -> Finding:
    count = len(findings)
    errors = [finding.error for finding in findings if finding.error is not None]
    return Finding(
        sum(finding.merit for finding in findings) / count,
        [sum(shares) / count for shares in zip(*(f.shares for f in findings), strict=True)],
        sqrt(sum(error**2 for error in errors)) / count if len(errors) == count else None,
        sum(finding.nodes for finding in findings),
        max(findings, key=lambda finding: finding.nodes).line,
    )
