"""Variants of every game, and ways to play them in an environment."""

import os
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import solver
from solver.env import VectorEnv

ROOT = Path(__file__).parents[2]
SAMPLES = ROOT / "tests" / "samples"

PLAIN = [(game, n, "", None) for game in solver.GAMES for n in solver.game_info(game).players]
VARIANTS = [
    *PLAIN,
    ("splendor", 2, "fewer,cap,target=8", None),
    ("lydia", 3, "croesus,courtyards,guild,pairs-first", None),
    ("lydia", 2, "guild", SAMPLES / "lydia-set-1.toml"),
    ("glass", 1, "spend,easy", None),
    ("glass", 2, "", SAMPLES / "glass-set-1.toml"),
]
every_variant = pytest.mark.parametrize(
    "variant", VARIANTS, ids=lambda v: f"{v[0]}-{v[1]}-{v[2]}{'-set' * bool(v[3])}"
)
every_game = pytest.mark.parametrize("game", solver.GAMES)


def need(module, extra):
    """Imports what an extra installs. Without it the test is skipped, or fails in CI."""
    if os.environ.get("CI"):
        return import_module(module)
    return pytest.importorskip(module, reason=f'it needs pip install -e ".[test,{extra}]"')


def env_of(variant, games, seed=1, **more):
    game, players, rules, components = variant
    return VectorEnv(game, games, players, seed, rules=rules, components=components, **more)


def holding(position, games=1):
    """An environment with the position in every row."""
    env = env_of((position.game, position.players, position.rules, position.components), games)
    for index in range(games):
        env.set_position(index, position)
    return env


def play(env, steps, seed=1):
    """Random actions, and every Step that they give."""
    rng = np.random.default_rng(seed)
    return [env.step(env.random_actions(rng)) for _ in range(steps)]


def same(steps, others):
    return all(
        np.array_equal(array, other)
        for step, twin in zip(steps, others, strict=True)
        for array, other in zip(step, twin, strict=True)
    )


def named(env, *names):
    return [env.encoding.actions.index(name) for name in names]


@cache
def positions(variant):
    """From early and late in random games."""
    env, found = env_of(variant, 2), []
    for seed in range(30):
        found += [env.position(0), env.position(1)]
        play(env, 1 + seed, seed)
    return found
