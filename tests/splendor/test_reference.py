"""The packed rules agree with the plain reference, move for move."""

import random

import pytest
from splendor.reference import Reference

import solver


@pytest.mark.parametrize("players", [2, 3, 4])
@pytest.mark.parametrize(
    ("rules", "target"), [("", 15), ("", 21), ("fewer", 15), ("cap", 15), ("fewer,cap", 15)]
)
@pytest.mark.slow
def test_random_games_agree(players, rules, target):
    for seed in range(3):
        rng = random.Random(f"{players} {rules} {target} {seed}")
        reference = Reference(players, rng, rules, target)
        position = solver.parse(str(reference))
        while reference.winners is None:
            moves = reference.moves()
            assert sorted(map(str, position.moves())) == sorted(moves), position
            # Choosing the verb first keeps the many ways to return tokens from crowding out buys.
            verb = rng.choice(sorted({move.split()[0] for move in moves}))
            move = rng.choice([move for move in moves if move.startswith(verb)])
            line = reference.play(move, moves[move])
            # Spaced commas take the referee's path, and not the look-up of a clean spelling.
            assert position.play(line.replace(" ", " , ", 1)) == position.play(line)
            position = position.play(line)
            assert str(position) == str(reference)
            assert position.winners == reference.winners
