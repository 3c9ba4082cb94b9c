import os
import platform
import random
import shutil
import subprocess
from pathlib import Path

import pytest

import solver
from solver._core.eval.network import KERNELS
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.networks.store import shipped_weights

HERE = Path(__file__).parent
# A preloaded sanitizer is for the interpreter, not for compilers and emulators.
PLAIN = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def build(path, *compiler):
    include = f"-I{HERE.parents[1] / 'src/core'}"
    subprocess.run(
        [*compiler, "-O3", include, HERE / "vectors.c", "-o", path], check=True, env=PLAIN
    )
    return path


def digests(*command):
    output = subprocess.run(command, check=True, capture_output=True, text=True, env=PLAIN).stdout
    return dict(line.split() for line in output.splitlines())


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    require("cc")
    return build(tmp_path_factory.mktemp("kernels") / "native", "cc")


def test_every_kernel_of_this_processor_equals_plain_c(native):
    found = digests(native)
    assert tuple(found) == KERNELS
    assert set(found.values()) == {found["plain"]}


def test_neon_equals_plain_c_under_emulation(native, tmp_path):
    require("aarch64-linux-gnu-gcc", "qemu-aarch64")
    arm = build(tmp_path / "arm", "aarch64-linux-gnu-gcc", "-static")
    expected = digests(native)["plain"]
    assert digests("qemu-aarch64", arm) == {"plain": expected, "neon": expected}


@pytest.mark.skipif(platform.machine() != "x86_64", reason="it runs the native program")
@pytest.mark.parametrize(
    ("cpu", "kernels"), [("Nehalem", ["plain"]), ("Haswell", ["plain", "avx2"])]
)
def test_an_older_processor_gets_only_what_it_can_run(native, cpu, kernels):
    require("qemu-x86_64")
    expected = digests(native)["plain"]
    assert digests("qemu-x86_64", "-cpu", cpu, native) == dict.fromkeys(kernels, expected)


def test_a_search_is_the_same_with_every_kernel():
    position, rng = solver.new(seed=3), random.Random(3)
    for _ in range(20):
        position = position.play(rng.choice(position.moves()), rng=rng)
    game, state = position._game, position.view(position.turn)._state
    tallies = []
    for kernel in KERNELS:
        tree = Tree(shipped_weights(game).evaluator(game, kernel=kernel), 1 << 20)
        tree.set_root(state, game.rules.moves(state), 1, True)
        assert tree.run(Budget(1e9), 2000) == 2000
        tallies.append(tree.tally())
    assert all(tally == tallies[0] for tally in tallies)
