"""Time management: how long to think about a move, on a game's clock or within a time limit.

A plan is made before the search, from the clock and the moves that are left. The search then runs
in rounds, and `urgency` says after each how much of the plan the choice deserves. The constants
were fitted to how much win chance longer searches gained in self-play; see docs/search.md.
"""

from collections import deque
from collections.abc import Sequence
from math import inf
from typing import NamedTuple, TypeAlias

from solver._core.search.proof import moves_left
from solver._games.game import Game
from solver._games.registry import tuning_for
from solver._model.position import Position, unpack_position

Contender: TypeAlias = tuple[int, float, bool]  # a root move's visits, win chance, and if solved

STALL_SECONDS = 0.08  # kept in reserve, in case a busy machine holds the process up
DELAYS_KEPT, FIRST_DELAY = 16, 0.001  # the seconds that are assumed until delays are measured
MAX_DELAY = 0.2  # a larger drop in the clock is taken for another game's clock
SPARE_MOVES = 2  # a game may last longer than the estimate
MAX_CLOCK_PART = 1 / 3  # of the clock less the reserve, for any one move
# Search gains most near the end. With more moves left than this, a move gets less of the clock.
LATE_MOVES = 9
LEAST_OF_SHARE = 0.05  # on a clock, the plainest move takes this part of its share
# Under a time limit, a move gets all the time unless its urgency is below PLAIN_URGENCY.
PLAIN_URGENCY, LEAST_OF_LIMIT = 0.1, 0.02
MIN_VISITS = 100  # fewer say too little about how plain a move is
ROUND_GROWTH = 0.6  # a round lasts at most this part of the time spent so far


class Delays:
    """The seconds that recent moves cost beyond their thinking time: messages, setup and load."""

    def __init__(self) -> None:
        self._recent = deque([FIRST_DELAY] * DELAYS_KEPT, DELAYS_KEPT)
        self._expected: dict[int, float] = {}  # by seat, its next clock if there is no delay

    def expect(self, seat: int, clock: float) -> None:
        self._expected[seat] = clock

    def observe(self, seat: int, clock: float) -> None:
        delay = self._expected.pop(seat, -inf) - clock
        if 0 <= delay <= MAX_DELAY:
            self._recent.append(delay)

    def spendable(self, clock: float, moves: float) -> float:
        """The clock less the delays of half as many moves again, and a few of the longest."""
        delays = 1.5 * moves * sum(self._recent) / DELAYS_KEPT + 3 * max(self._recent)
        left = max(clock - delays, clock / 50)
        return left * left / (left + STALL_SECONDS)  # a short clock is never all kept in reserve


class TimePlan(NamedTuple):
    """Seconds for one move."""

    least: float
    fixed: float  # for a search that cannot judge its urgency
    full: float  # at an urgency of 1
    most: float

    def capped(self, seconds: float) -> "TimePlan":
        least, fixed, most = (min(each, seconds) for each in (self.least, self.fixed, self.most))
        return TimePlan(least, fixed, self.full, most)

    def next_round(self, contenders: Sequence[Contender], nodes: int, spent: float) -> float:
        """The seconds for the next round, or 0 to move now. `nodes` took `spent` seconds."""
        visits = sum(visits for visits, _, _ in contenders)
        if visits < MIN_VISITS:
            return ROUND_GROWTH * spent
        # Visits that were kept from an earlier search count as time spent.
        owed = self.full * urgency(contenders) * nodes / visits - spent
        return min(owed, ROUND_GROWTH * spent) if owed > 0.1 * spent else 0.0


def urgency(contenders: Sequence[Contender]) -> float:
    """From 0 to about 1: what more search may gain, compared with the sharpest position.

    It is high if the game is open and the search is divided among several moves.
    """
    if any(solved and win for _, win, solved in contenders):
        return 0.0
    leader_visits, win, _ = max(contenders)
    doubt = 1 - leader_visits / sum(visits for visits, _, _ in contenders)
    # A move that looks better than the most visited one may be about to overtake it.
    if any(other > win and 20 * visits > leader_visits for visits, other, _ in contenders):
        doubt = max(doubt, 0.5)
    openness = min(4 * win * (1 - win) + 0.004, 1)
    return float(openness**0.8 * doubt**0.5)


def clock_plan(game: Game, view: bytes, clock: float, delays: Delays) -> TimePlan:
    """Shares the clock among the mover's remaining moves, by their weights."""
    moves = moves_left(game.rules, view)  # none to spare, as the last moves are seldom urgent
    spendable = delays.spendable(clock, moves + SPARE_MOVES)
    tuning = tuning_for(game)
    weights = [
        min(LATE_MOVES / left, 1) ** tuning.clock_late_emphasis
        for left in range(1, max(round(moves), 1) + 1)
    ]
    share = spendable * weights[-1] / sum(weights)
    full = tuning.clock_pace * share
    return TimePlan(LEAST_OF_SHARE * share, share, full, MAX_CLOCK_PART * spendable)


def limit_plan(seconds: float) -> TimePlan:
    """Time that is saved is not kept for later, so only a very plain move is played early."""
    return TimePlan(LEAST_OF_LIMIT * seconds, seconds, seconds / PLAIN_URGENCY, seconds)


def even_share(view: Position, clock: float, delays: Delays) -> float:
    """The time limit for a program that knows no clocks: as long for each move that is left."""
    game, state = unpack_position(view)
    moves = moves_left(game.rules, state) + SPARE_MOVES
    return delays.spendable(clock, moves) / moves
