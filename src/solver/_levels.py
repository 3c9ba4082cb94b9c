"""Eight strengths of play. All but the top one are the same on every machine."""

import random
import threading
from math import log
from typing import NamedTuple

from solver._analysis.report import RankedMove
from solver._analysis.run import search
from solver._analysis.settings import Settings, check_whole
from solver._errors import InputError
from solver._position import Move, Position


class Handicap(NamedTuple):
    evaluator: str | None  # None is the best that the game has
    nodes: int
    # Each move's log-odds of winning is misjudged by up to this much, so only a move that is
    # near the best can be chosen, however far ahead or behind the player is.
    blur: float = 0.0


LADDER = {
    1: Handicap("heuristic", 64, blur=0.6),
    2: Handicap("heuristic", 64, blur=0.2),
    3: Handicap("heuristic", 400),
    4: Handicap(None, 64, blur=0.6),
    5: Handicap(None, 30),
    6: Handicap(None, 300),
    7: Handicap(None, 5_000),
}
FULL_STRENGTH = len(LADDER) + 1
LEVELS = range(1, FULL_STRENGTH + 1)
DEFAULT_LEVEL = 4


def level_move(
    position: Position,
    level: int,
    rng: random.Random,
    *,
    time: float | None = None,
    nodes: int | None = None,
    threads: int = 1,
    cancel: threading.Event | None = None,
) -> Move:
    """The move that a level plays. The limits bear on full strength only."""
    check_whole("level", level, LEVELS[0], LEVELS[-1])
    if position.turn is None:
        raise InputError("position: no seat is to move")
    seed, blur = rng.getrandbits(63), 0.0
    if level == FULL_STRENGTH:
        settings = Settings(time=time, nodes=nodes, threads=threads, seed=seed, thorough=False)
    else:
        evaluator, nodes, blur = LADDER[level]
        settings = Settings(nodes=nodes, evaluator=evaluator, seed=seed, thorough=blur > 0)
    moves = search(position, settings, cancel=cancel).moves
    if not blur:
        return moves[0].move
    return max(moves, key=lambda ranked: _log_odds(ranked) + rng.uniform(0, blur)).move


def _log_odds(ranked: RankedMove) -> float:
    win = min(max(ranked.win, 1e-6), 1 - 1e-6)
    return log(win / (1 - win))
