"""The built-in players: eight levels of strength, and the greedy and the random player.

Each level below the top one has a `Handicap`, which counts nodes and not time. So it plays the
same on every machine.
"""

import random
from dataclasses import replace
from math import log
from threading import Event

from solver._core.eval.evaluator import Evaluator
from solver._engine.resources import SearchResources
from solver._engine.search import best_move, search_pending
from solver._engine.settings import Settings
from solver._errors import InputError, check_whole
from solver._games.game import Steps
from solver._games.registry import tuning_for
from solver._games.tuning import Handicap
from solver._model.pending import PendingMove
from solver._model.position import Move, Position, make_move, unpack_position
from solver.defaults import LEVELS

FULL_STRENGTH = LEVELS[-1]


def handicap_of(position: Position, level: int) -> Handicap:
    return tuning_for(unpack_position(position)[0]).handicap(position.players, level)


async def level_move(
    position: Position,
    level: int,
    rng: random.Random,
    settings: Settings,
    resources: SearchResources,
    cancel: Event | None,
) -> Move:
    """The move that a level plays. Only full strength uses the settings."""
    level_settings = _level_settings(position, level, rng, settings)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    if level_settings is None:
        tolerance = handicap_of(position, level).greedy_tolerance
        return _nearly_greedy_move(position.view(position.turn), tolerance, rng)
    return (await best_move(position, level_settings, resources, cancel))[0]


async def level_completion(
    pending: PendingMove,
    level: int,
    rng: random.Random,
    settings: Settings,
    resources: SearchResources,
    cancel: Event | None,
) -> Move:
    """How a level completes a move, now that it has seen the draw."""
    level_settings = _level_settings(pending.position, level, rng, settings)
    if level_settings is None:
        formula, seat = Evaluator(unpack_position(pending.position)[0].rules), pending.seat - 1
        return max(
            pending.moves, key=lambda m: formula.shares(unpack_position(pending.after(m))[1])[seat]
        )
    if level != FULL_STRENGTH and level_settings.nodes:
        # A level has too few nodes to share among the completions, so each gets them all.
        level_settings = replace(level_settings, nodes=level_settings.nodes * len(pending.moves))
    return (await search_pending(pending, level_settings, resources, cancel)).moves[0].move


def random_move(view: Position, rng: random.Random) -> Move:
    game, state = unpack_position(view)
    return make_move(game, state, rng.choice(game.rules.moves(state)))


def greedy_move(view: Position, seed: int) -> Move:
    """The move that the game's hand-written policy picks, without a search."""
    game, state = unpack_position(view)
    return make_move(game, state, game.rules.greedy_move(state, seed))


def _level_settings(
    position: Position, level: int, rng: random.Random, settings: Settings
) -> Settings | None:
    """For the level's next search; None if it leaves this decision to the greedy player."""
    check_whole("level", level, LEVELS[0], LEVELS[-1])
    seed = rng.getrandbits(63)
    if level == FULL_STRENGTH:
        return replace(settings, seed=seed, thorough=False, stop_early=True)
    handicap = handicap_of(position, level)
    if rng.random() < handicap.greedy_share:
        return None
    return Settings(nodes=handicap.nodes, seed=seed, thorough=False)


def _nearly_greedy_move(view: Position, tolerance: float, rng: random.Random) -> Move:
    """A random move with the greedy move's action and points, and within `tolerance` of its value.

    So a weak player buys when it should, and errs only in which card or which gems it takes.
    Values are the hand-written formula's, in log-odds.
    """
    if not tolerance:
        return greedy_move(view, rng.getrandbits(63))
    game, state = unpack_position(view)
    formula, seat = Evaluator(game.rules), game.rules.to_act(state)
    greedy = game.rules.greedy_move(state, rng.getrandbits(63))

    def log_odds(steps: Steps) -> float:
        win = formula.shares(game.rules.after(state, steps))[seat]
        return log((win + 1e-12) / (1 - win + 1e-12))

    def action_and_points(steps: Steps) -> tuple[str, int]:
        return game.parts(state, steps).action, game.scores(game.rules.after(state, steps))[seat]

    # Only the best move for each first step, or the many ways to pay would crowd out the others.
    by_first_step = {steps[0]: steps for steps in sorted(game.rules.moves(state), key=log_odds)}
    value, wanted = log_odds(greedy), action_and_points(greedy)
    candidates = [
        steps
        for steps in by_first_step.values()
        if abs(log_odds(steps) - value) < tolerance and action_and_points(steps) == wanted
    ]
    return make_move(game, state, rng.choice(candidates or [greedy]))
