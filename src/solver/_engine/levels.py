"""Eight strengths of play. All but the top one are the same on every machine."""

import random
import threading
from dataclasses import replace
from math import log

from solver._core.eval.evaluator import Evaluator
from solver._engine.pending import search_pending
from solver._engine.run import choose
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._errors import InputError, check_whole
from solver._games.game import Steps
from solver._games.registry import tuning_for
from solver._games.tuning import Handicap
from solver._model.pending import PendingMove
from solver._model.position import Move, Position, move_of, unpacked
from solver.defaults import LEVELS

FULL_STRENGTH = LEVELS[-1]


def handicap_of(position: Position, level: int) -> Handicap:
    return tuning_for(unpacked(position)[0]).handicap(position.players, level)


def level_move(
    position: Position,
    level: int,
    rng: random.Random,
    settings: Settings,
    workspace: Workspace,
    cancel: threading.Event | None = None,
) -> Move:
    """The move that a level plays. The settings bear on full strength only."""
    own = _level_settings(position, level, rng, settings)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    if own is None:
        return _at_a_glance(
            position.view(position.turn), handicap_of(position, level).greedy_tolerance, rng
        )
    return choose(position, own, workspace, cancel)[0]


def level_completion(
    pending: PendingMove,
    level: int,
    rng: random.Random,
    settings: Settings,
    workspace: Workspace,
    cancel: threading.Event | None = None,
) -> Move:
    """How a level completes a move, now that it has seen the draw."""
    own = _level_settings(pending.position, level, rng, settings)
    if own is None:
        formula, seat = Evaluator(unpacked(pending.position)[0].rules), pending.seat - 1
        return max(pending.moves, key=lambda m: formula.shares(unpacked(pending.after(m))[1])[seat])
    if level != FULL_STRENGTH and own.nodes:  # so few nodes cannot be shared out
        own = replace(own, nodes=own.nodes * len(pending.moves))
    return search_pending(pending, own, workspace, cancel).moves[0].move


def _level_settings(
    position: Position, level: int, rng: random.Random, settings: Settings
) -> Settings | None:
    """For the level's next search; None if it leaves this decision to the greedy player."""
    check_whole("level", level, LEVELS[0], LEVELS[-1])
    seed = rng.getrandbits(63)
    if level == FULL_STRENGTH:
        return replace(settings, seed=seed, thorough=False)
    handicap = handicap_of(position, level)
    if rng.random() < handicap.greedy_share:
        return None
    return Settings(nodes=handicap.nodes, seed=seed, thorough=False)


def _at_a_glance(view: Position, blur: float, rng: random.Random) -> Move:
    """Greedy's move, or one of the same kind that scores as much and looks nearly as good.

    So a weak player buys when it should, and errs only in which card or which gems.
    """
    game, state = unpacked(view)
    formula, seat = Evaluator(game.rules), game.rules.to_act(state)
    greedy = game.rules.greedy_move(state, rng.getrandbits(63))

    if not blur:
        return move_of(game, state, greedy)

    def log_odds(steps: Steps) -> float:
        win = formula.shares(game.rules.after(state, steps))[seat]
        return log((win + 1e-12) / (1 - win + 1e-12))

    def kind(steps: Steps) -> tuple[str, int]:
        points = game.scores(game.rules.after(state, steps))[seat]
        return game.parts(state, steps).action, points

    # One move for each first step: the many ways to return tokens or to pay are not slips.
    actions = {steps[0]: steps for steps in sorted(game.rules.moves(state), key=log_odds)}
    value, wanted = log_odds(greedy), kind(greedy)
    near = [s for s in actions.values() if abs(log_odds(s) - value) < blur and kind(s) == wanted]
    return move_of(game, state, rng.choice(near or [greedy]))
