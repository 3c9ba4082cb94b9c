"""States from seeded games, for every game and several seat counts."""

import random

import solver
from solver import GAMES
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR

VARIANTS = [(game, seats) for game in GAMES for seats in solver.game_info(game).players[:3]]


def random_game(game, players, seed, greedy=False):
    """The rules, and the mover's view before each move."""
    position = solver.new(game, players, seed)
    rules, state, rng, states = position._game.rules, position._state, random.Random(seed), []
    while (actor := rules.to_act(state)) != NO_ACTOR and len(states) < 3_000:
        if actor == CHANCE_ACTOR:
            steps = rng.choices(*zip(*rules.chances(state), strict=True))
        else:
            states.append(rules.seen_by(state, actor))
            steps = (
                rules.greedy_move(state, rng.getrandbits(32))
                if greedy
                else rng.choice(rules.moves(state))
            )
        state = rules.after(state, steps)
    return rules, states
