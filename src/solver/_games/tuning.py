"""The constants that are fitted to a game's network: its levels, errors, margins and clock."""

from collections.abc import Mapping
from typing import NamedTuple


class Handicap(NamedTuple):
    """How a level below full strength plays."""

    nodes: int = 1  # for each search
    greedy_share: float = 0.0  # of its moves, those that it leaves to the greedy player
    greedy_tolerance: float = 0.0  # that player picks among moves this close in log-odds


class MarginFit(NamedTuple):
    """The constants of `error` and `margin` for one searcher. See _engine/searchers.py."""

    error_scale: float  # multiplies the searcher's own formula for `error`
    noise: float  # multiplies `error`, at one node
    noise_growth: float  # the power of the nodes by which that factor rises
    bias: float  # the evaluator's, at even chances and one node, if all moves look alike
    sharpness_bias: float  # what each unit of the position's sharpness adds to that
    bias_decay: float  # the power of the nodes by which the bias falls


DEFAULT_LEVELS = {
    1: Handicap(greedy_share=1, greedy_tolerance=0.2),
    2: Handicap(8, greedy_share=0.86),
    3: Handicap(8, greedy_share=0.56),
    4: Handicap(8, greedy_share=0.26),
    5: Handicap(8),
    6: Handicap(100),
    7: Handicap(10_000),
}
# For a game that has no fit of its own. Each is on the wide side of the three fitted games'.
DEFAULT_MARGINS = {
    "mcts": MarginFit(1.4, 0.8, 0.2, 0.175, 1.5, 0.1),
    "expectimax": MarginFit(1.0, 0.5, 0.2, 0.26, 1.3, 0.1),
}


class Tuning(NamedTuple):
    """A level stays as strong in every release, so a better network needs heavier handicaps."""

    margins: Mapping[str, MarginFit] = DEFAULT_MARGINS  # by searcher
    levels: Mapping[int, Mapping[int, Handicap]] = {}  # by seat count, where not the default
    # On a clock, the sharpest move takes this many times its share. A game with many plain moves
    # needs more, or its clock goes unused. See _engine/clock.py.
    clock_pace: float = 8.0
    clock_late_emphasis: float = 1.0  # an early move's weight falls as this power of the moves left

    def handicap(self, seats: int, level: int) -> Handicap:
        return self.levels.get(seats, {}).get(level, DEFAULT_LEVELS[level])
