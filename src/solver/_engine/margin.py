"""How far a search 30 times as long may land from a win chance, nine times in ten.

`error` is the noise of a rerun. A longer search also sees what the evaluator misses, and that is
most where the game is open and sharp. `bench/honesty.py margins` fits and checks the constants.
"""

from collections.abc import Sequence
from math import hypot, sqrt
from typing import NamedTuple

from solver._core.eval.evaluator import Evaluator
from solver._games.contract import Steps


class Fit(NamedTuple):
    noise: float  # times the error, at one node
    growth: float  # the power of the nodes by which that rises: noise fades, and surprises stay
    doubt: float  # the evaluator's, at even chances and one node, if all moves look alike
    sharp: float  # what the position's sharpness adds to that
    fading: float  # the power of the nodes by which the doubt falls


FITS = {
    "splendor": {
        "mcts": Fit(0.3, 0.2, 0.12, 1.5, 0.15),
        "expectimax": Fit(0.3, 0.2, 0.12, 2.4, 0.2),
    },
    "lydia": {
        "mcts": Fit(0.8, 0.2, 0.175, 0.875, 0.1),
        "expectimax": Fit(0.3, 0.2, 0.17, 1.7, 0.2),
    },
    "glass": {
        "mcts": Fit(0.8, 0.1, 0.17, 0.85, 0.3),
        "expectimax": Fit(0.3, 0.2, 0.155, 1.55, 0.3),
    },
}
# The searchers have one formula each for `error`. `bench/honesty.py reruns` gives its scale.
ERROR_SCALES = {
    "splendor": {"mcts": 1.15, "expectimax": 1.0},
    "lydia": {"mcts": 0.57, "expectimax": 0.55},
    "glass": {"mcts": 1.4, "expectimax": 0.7},
}
FLOOR = 0.03  # what stays of the doubt at a win chance of 0 or 1, as a variance
SAMPLED_MOVES = 16  # at most, for the sharpness


def sharpness_of(evaluator: Evaluator, state: bytes, legal: Sequence[Steps]) -> float:
    """How much the choice of move matters to the evaluator. No search is needed to tell."""
    rules, stride = evaluator.rules, -(-len(legal) // SAMPLED_MOVES)
    seat = rules.to_act(state)
    wins = [evaluator.shares(rules.after(state, steps))[seat] for steps in legal[::stride]]
    mean = sum(wins) / len(wins)
    return sqrt(sum((win - mean) ** 2 for win in wins) / len(wins)) / _openness(mean)


def margin_of(fit: Fit, win: float, error: float | None, nodes: int, sharpness: float) -> float:
    nodes = max(nodes, 1)
    noise = fit.noise * (error or 0) * nodes**fit.growth
    doubt = (fit.doubt + fit.sharp * sharpness) * _openness(win) * nodes**-fit.fading
    return min(hypot(noise, doubt), max(win, 1 - win))


def _openness(win: float) -> float:
    return sqrt(max(win * (1 - win), 0) + FLOOR)
