"""Eight strengths of play. All but the top one are the same on every machine."""

import random
import threading
from collections import defaultdict
from math import log
from typing import NamedTuple

from solver._analysis.evaluators import choose_evaluator
from solver._analysis.run import search
from solver._analysis.settings import Settings, check_whole
from solver._errors import InputError
from solver._games.contract import Steps
from solver._position import Move, Position


class Handicap(NamedTuple):
    evaluator: str | None  # None is the best that the game has
    nodes: int = 0  # with none, a move is judged by the position right after it
    # Then each move's log-odds of winning is overrated by up to this much. So only a move that
    # is near the best can be chosen, however far ahead or behind the player is.
    blur: float = 0.0


LADDER = {
    1: Handicap("heuristic", blur=0.3),
    2: Handicap("heuristic", 100),
    3: Handicap(None, blur=1.0),
    4: Handicap(None, blur=0.4),
    5: Handicap(None, 10),
    6: Handicap(None, 200),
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
    seed = rng.getrandbits(63)
    if level == FULL_STRENGTH:
        settings = Settings(time=time, nodes=nodes, threads=threads, seed=seed, thorough=False)
    elif (handicap := LADDER[level]).nodes:
        evaluator = handicap.evaluator
        settings = Settings(nodes=handicap.nodes, evaluator=evaluator, seed=seed, thorough=False)
    else:
        return _at_a_glance(position.view(position.turn), handicap, rng)
    return search(position, settings, cancel=cancel).moves[0].move


def _at_a_glance(view: Position, handicap: Handicap, rng: random.Random) -> Move:
    game, state = view._game, view._state
    evaluator, _ = choose_evaluator(game, state, handicap.evaluator)
    seat = game.rules.to_act(state)
    # The error belongs to a move's first step, so that an action with many ways to return tokens
    # or to pay gets no more chances than another, and is finished sensibly.
    errors: dict[int, float] = defaultdict(lambda: rng.uniform(0, handicap.blur))

    def appeal(steps: Steps) -> float:
        win = evaluator.shares(game.rules.after(state, steps))[seat]
        return log((win + 1e-12) / (1 - win + 1e-12)) + errors[steps[0]]

    return Move._of(game, state, max(game.rules.moves(state), key=appeal))
