"""The features that tell the policy what a step does to each seat's plans."""

import random
from math import prod

import numpy as np
import pytest

import solver
from solver._core.games.splendor.rules import use_instructions

KEY, NEVER = 4, 7
# p2 has 11 points, and lacks one black token for the 4-point card. The bank has one left.
RACE = "L3=7k,7w3u,-,- L2=6r,-,-,- L1=3k,3w,-,- nobles=4w4u p1=3k/-/0/- p2=1y/5k/11/- turn=1"


def details(position, move):
    """The indices of each of a move's three details, by the name of its block."""
    rules = position._game.rules
    first_steps = list(dict.fromkeys(steps[0] for steps in rules.moves(position._state)))
    features = rules.inputs(position._state)[1][3 * len(first_steps) :]
    place = first_steps.index(
        next(m for m in position.moves() if str(m).startswith(move))._steps[0]
    )
    found, start = {}, 0
    for name, shape in rules.step_blocks + rules.detail_blocks:
        for feature in features[3 * place : 3 * place + 3]:
            if 0 <= feature - start < prod(shape):
                found[name] = tuple(map(int, np.unravel_index(feature - start, shape)))
        start += prod(shape)
    return found


def test_a_reserve_says_whether_the_rival_needs_that_card_to_win():
    position = solver.parse(RACE)
    assert details(position, "reserve 7k")["block"] == (KEY, 1, 2, NEVER)
    assert details(position, "reserve 7w3u")["block"] == (0, 3, 2, NEVER)


def test_a_take_says_whether_it_empties_the_pile_that_the_rival_needs():
    position = solver.parse(RACE)
    assert details(position, "take wuk")["denial"] == (KEY, 1, 2, NEVER)
    assert details(position, "take wug")["denial"] == (0, 0, 2, NEVER)


def test_a_purchase_says_whether_it_pays_a_token_that_the_rival_waits_for():
    position = solver.parse(RACE.replace("p1=3k", "p1=3w4k"))
    assert details(position, "buy 3k")["follow"][-1] == KEY
    assert details(position, "buy 3w")["follow"][-1] < KEY


@pytest.mark.parametrize("players", [2, 4])
def test_every_instruction_set_gives_the_same_steps_and_features(players):
    rng, position, states = random.Random(players), solver.new(players=players, seed=1), []
    rules = position._game.rules
    while position.turn and len(states) < 150:
        states.append(position._state)
        position = position.play(rng.choice(position.moves()), rng=rng)
    by_version = []
    for version in 0, 1, 2:  # the last is also the default
        use_instructions(version)
        by_version.append([(rules.moves(state), rules.inputs(state)) for state in states])
    assert by_version[0] == by_version[1] == by_version[2]
