"""The core's versions for SSE2, AVX2 and AVX-512."""

import random

import pytest

import solver
from solver._core.games.splendor.rules import use_instructions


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
