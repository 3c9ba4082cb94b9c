"""Checks, for any game, that the core alone decides which moves are legal."""

import random
from copy import copy
from dataclasses import is_dataclass, replace

import pytest

import solver
from solver._games.notation import UNEXPLAINED_REFUSAL
from solver._games.registry import notation_for
from solver._model.position import unpack_position


class Amended:
    """Rules that list one move more, or one fewer, than the real ones."""

    def __init__(self, rules, steps):
        self.real, self.steps = rules, steps

    def __getattr__(self, name):
        return getattr(self.real, name)

    def moves(self, state):
        moves = self.real.moves(state)
        return moves and sorted(set(moves) ^ {self.steps})

    def chances(self, state):
        steps = {step for step, _ in self.real.chances(state)}
        return [(step, 1) for step in steps and sorted(steps ^ set(self.steps))]


def amended(game, steps):
    game = copy(game)
    game.rules = Amended(game.rules, steps)
    if is_dataclass(getattr(game, "variant", None)):
        game.variant = replace(game.variant, rules=game.rules)
    return game


def listed(game, state):
    return set(game.rules.moves(state)) | {(step,) for step, _ in game.rules.chances(state)}


def states(name, players, rules, count):
    """Some states from three games between players who are greedy half the time."""
    rng, found = random.Random(players), []
    for seed in range(3):
        game, state = unpack_position(solver.new(name, players, seed, rules=rules))
        for _ in range(400):
            if not (moves := sorted(listed(game, state))):
                break
            found.append((game, state))
            greedy = game.rules.to_act(state) >= 0 and rng.random() < 0.5
            steps = game.rules.greedy_move(state, seed) if greedy else rng.choice(moves)
            state = game.rules.after(state, steps)
    return rng.sample(found, min(count, len(found)))


def check(game, state, candidates):
    """A candidate is a text and the steps that it stands for, or None if there can be none."""
    legal = listed(game, state)
    assert legal <= {steps for _, steps in candidates}
    for text, steps in candidates:
        if steps in legal:
            assert notation_for(game).read(state, text) == steps, text
            continue
        with pytest.raises(solver.IllegalMoveError) as caught:
            notation_for(game).read(state, text)
        assert caught.value.field and UNEXPLAINED_REFUSAL not in str(caught.value), text

    # Python must follow the core even where the core departs from the rulebook.
    rng = random.Random(state)
    known = [(text, steps) for text, steps in candidates if steps]
    allowed = [pair for pair in known if pair[1] in legal]
    for text, steps in rng.choices(allowed, k=5) if len(legal) > 1 else []:
        with pytest.raises(solver.IllegalMoveError, match=UNEXPLAINED_REFUSAL):
            notation_for(amended(game, steps)).read(state, text)
    for text, steps in rng.choices(known, k=20):
        if steps not in legal:
            assert notation_for(amended(game, steps)).read(state, text) == steps, text
