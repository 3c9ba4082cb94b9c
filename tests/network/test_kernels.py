import os
import platform
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

import solver
from solver._core.eval.network import KERNELS
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.networks import shipped_weights

HERE = Path(__file__).parent
INCLUDE = f"-I{HERE.parents[1] / 'src/core'}"
CC = ["cc", "-Wa,-muse-unaligned-vector-move"] if os.name == "nt" else ["cc"]  # as in setup.py
ARM, X86 = "aarch64-linux-gnu-gcc", "x86_64-linux-gnu-gcc"
# A preloaded sanitizer is for the interpreter, not for compilers and emulators.
PLAIN = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}


def require(*programs):
    for program in programs:
        if not shutil.which(program):
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{program} is not installed")


def build(path, *compiler):
    subprocess.run(
        [*compiler, "-O3", INCLUDE, HERE / "vectors.c", "-o", path], check=True, env=PLAIN
    )
    return path


def digests(*command):
    output = subprocess.run(command, check=True, capture_output=True, text=True, env=PLAIN).stdout
    return dict(line.split() for line in output.splitlines())


@pytest.fixture(scope="module")
def native(tmp_path_factory):
    require("cc")
    return build(tmp_path_factory.mktemp("kernels") / "native", *CC)


@pytest.mark.slow
def test_every_kernel_of_this_processor_equals_plain_c(native):
    found = digests(native)
    assert tuple(found) == KERNELS
    assert set(found.values()) == {found["plain"]}


@pytest.fixture(scope="module")
def arm(tmp_path_factory):
    require(ARM, "qemu-aarch64")
    return build(tmp_path_factory.mktemp("kernels") / "arm", ARM, "-static")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("cpu", "kernels"),
    [("cortex-a53", ["plain", "neon"]), ("max", ["plain", "neon", "neon-dotprod"])],
)
def test_neon_equals_plain_c_under_emulation(native, arm, cpu, kernels):
    expected = digests(native)["plain"]
    assert digests("qemu-aarch64", "-cpu", cpu, arm) == dict.fromkeys(kernels, expected)


@pytest.mark.slow
def test_a_build_for_processors_that_all_have_the_dot_product_uses_it(native, tmp_path):
    require(ARM, "qemu-aarch64")
    apple = build(tmp_path / "apple", ARM, "-static", "-march=armv8.4-a", "-U__linux__")
    assert digests("qemu-aarch64", apple)["neon-dotprod"] == digests(native)["plain"]


@pytest.mark.slow
def test_the_lanes_equal_those_of_plain_c(native, tmp_path):
    assert digests(build(tmp_path / "loops", *CC, "-DPLAIN_LANES")) == digests(native)


# It stands in for printf, whose arguments are a kernel's name and a 64-bit digest.
RUN_WASM = """
const printf = (format, at) => {
    const memory = Buffer.from(exports.memory.buffer), name = memory.readUInt32LE(at);
    const digest = memory.readBigUInt64LE(at + 8).toString(16);
    console.log(memory.toString("ascii", name, memory.indexOf(0, name)), digest);
};
const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));
const { exports } = new WebAssembly.Instance(module, { env: { printf } });
exports.main();
"""


@pytest.mark.slow
@pytest.mark.site
def test_webassembly_equals_plain_c(native, tmp_path):
    if "SOLVER_SITE" not in PLAIN:  # without it, the next line might install 2 GB of tools
        (pytest.fail if os.environ.get("CI") else pytest.skip)("SOLVER_SITE is not set")
    found = subprocess.check_output([HERE.parents[1] / ".ci/site", "--tools"], text=True, env=PLAIN)
    tools = Path(found.strip(), "bin")
    # It is linked without the C library, which Emscripten would take half a minute to compile.
    emcc = tools / "python", tools / "emcc", "-c", "-msimd128", "-fno-builtin-printf"
    compiled, linked = build(tmp_path / "vectors.o", *emcc), tmp_path / "vectors.wasm"
    options = "--no-entry", "--export=main", "--allow-undefined"
    subprocess.run([tools / "wasm-ld", *options, compiled, "-o", linked], check=True, env=PLAIN)
    expected = dict.fromkeys(["plain", "wasm-simd"], digests(native)["plain"])
    assert digests(tools / "node", "-e", RUN_WASM, linked) == expected


def instructions(compiler):
    """In each function of expressions.c, which has no loop left."""
    line = [compiler, "-O3", INCLUDE, "-S", "-o", "-", HERE / "expressions.c"]
    listing = subprocess.check_output(line, text=True, env=PLAIN)
    functions = re.findall(r"^(\w+):\n(.*?)^\tret$", listing, re.MULTILINE | re.DOTALL)
    return {name: len(re.findall(r"^\t\w", body, re.MULTILINE)) for name, body in functions}


def test_lanes_take_at_most_twice_as_many_instructions_on_arm():
    require(ARM, X86)
    on_arm, on_x86 = instructions(ARM), instructions(X86)
    assert len(on_arm) == len(on_x86) == 6
    assert {name: count for name, count in on_arm.items() if count > 2 * on_x86[name]} == {}


@pytest.mark.slow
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
        tallies.append(tree.root_stats())
    assert all(tally == tallies[0] for tally in tallies)
