"""Which root moves win or lose by force. Both searchers rely on it.

The hardest three-move win in tests/search/forced_wins.jsonl takes 44,000 nodes.
"""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from solver._core.rules import Rules
from solver._core.search.budget import Budget
from solver._core.search.proof import Prover
from solver._games.contract import Steps


class Proof(NamedTuple):
    """An end that neither draws, hidden cards nor the losing side's replies can avert."""

    outcome: Literal["win", "loss"]  # the mover wins alone, or gets no share
    moves: int  # the most that it takes, counting every seat's and the root move itself
    slack: float  # for a loss, the share of the rival's replies that would let the win slip
    line: Steps  # the steps expected after the move, up to the first chance event


def prove(
    rules: Rules, state: bytes, moves: Sequence[Steps], budget: Budget, nodes: int
) -> list[Proof | None]:
    """One entry for each move, from the mover's view. Of the wins, only the quickest are found."""
    proofs: list[Proof | None] = [None] * len(moves)
    for place, won, distance, slack, line in Prover(rules, state, moves).run(budget, nodes):
        proofs[place] = Proof("win" if won else "loss", distance, slack, line)
    return proofs
