"""How far a search 30 times as long may land from a win chance, nine times in ten.

`error` is the noise of a rerun. A longer search also sees what the evaluator misses, and that is
most where the game is open and sharp. `bench/honesty.py margins` fits and checks the constants.
"""

from math import hypot, sqrt
from typing import NamedTuple


class Fit(NamedTuple):
    noise: float  # times the error, at one node
    growth: float  # the power of the nodes by which that rises: noise fades, and surprises stay
    doubt: float  # the evaluator's, at even chances and one node
    fading: float  # the power of the nodes by which that falls


FITS = {
    "splendor": {"mcts": Fit(0.5, 0.2, 0.11, 0.1), "expectimax": Fit(0.3, 0.1, 0.4, 0.4)},
    "lydia": {"mcts": Fit(0.8, 0.2, 0.14, 0.2), "expectimax": Fit(0.3, 0, 0.21, 0.2)},
    "glass": {"mcts": Fit(0.5, 0.2, 0.17, 0.4), "expectimax": Fit(0.3, 0, 0.08, 0.1)},
}
FLOOR = 0.03  # what stays of the doubt at a win chance of 0 or 1, as a variance


def margin_of(fit: Fit, win: float, error: float | None, nodes: int) -> float:
    nodes = max(nodes, 1)
    noise = fit.noise * (error or 0) * nodes**fit.growth
    doubt = fit.doubt * sqrt(max(win * (1 - win), 0) + FLOOR) * nodes**-fit.fading
    return min(hypot(noise, doubt), max(win, 1 - win))
