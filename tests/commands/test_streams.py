"""Standard streams that are closed or full."""

import os
import subprocess
import sys

import pytest

import solver
from solver._cli.main import COMMANDS

pytestmark = pytest.mark.slow  # each test starts Python

OPENING = str(solver.new(seed=1))
SOLVER = (sys.executable, "-m", "solver")
BRIEF = ("--nodes", "5", "--threads", "1")
# How to make each command print. One that is not here is asked for its help.
PRINTING = {
    "--version": [],
    "--help": [],
    "analyse": [OPENING, *BRIEF],
    "apply": [OPENING, "take rr"],
    "bench": ["lydia", "--json"],
    "engine": [],
    "match": ["random", "random", "--games", "2", "--jobs", "1"],
    "moves": [OPENING],
    "new": [],
    "perft": [OPENING, "1"],
    "play": BRIEF,
    "review": [f"{OPENING}\ntake rr", *BRIEF],
    "serve": ["--port", "0", "--no-browser"],
    "show": [OPENING],
    "table": [OPENING, *BRIEF],
}


def run(*arguments, **streams):
    return subprocess.run(arguments, **{"stderr": subprocess.PIPE, **streams}, timeout=300)


def without(descriptor, *arguments):
    """As Python starts when the descriptor is closed. Windows has no `<&-` to do that."""
    start = (
        f"import os, sys; os.close({descriptor}); "
        f"sys.{('stdin', 'stdout', 'stderr')[descriptor]} = None; "
        "from solver._cli.main import main; main()"
    )
    return run(sys.executable, "-c", start, *arguments, stdout=subprocess.PIPE, text=True)


@pytest.fixture
def closed_pipe():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


@pytest.mark.parametrize("name", sorted({*COMMANDS, *PRINTING}))
def test_a_closed_pipe_ends_a_command_quietly_with_141(closed_pipe, name):
    done = run(*SOLVER, name, *PRINTING.get(name, ["--help"]), stdout=closed_pipe, input=b"{}\n")
    assert (done.returncode, done.stderr) == (141, b"")


def test_so_does_a_closed_pipe_for_errors(closed_pipe):
    assert run(*SOLVER, "new", "chess", stderr=closed_pipe).returncode == 141


@pytest.mark.parametrize("arguments", [["show", "-"], ["engine"], ["play", *BRIEF], ["table"]])
def test_closed_input_is_named(arguments):
    done = without(0, *arguments)
    assert (done.returncode, done.stderr) == (2, "Error: standard input: it is closed\n")


@pytest.mark.parametrize("descriptor", [0, 2])
def test_a_closed_stream_that_is_not_needed_does_no_harm(descriptor):
    done = without(descriptor, "match", *PRINTING["match"])
    assert (done.returncode, "Elo" in done.stdout) == (0, True)


@pytest.mark.parametrize("arguments", [["--help"], ["show", OPENING]])
def test_closed_output_is_named(arguments):
    done = without(1, *arguments)
    assert (done.returncode, done.stderr) == (2, "Error: standard output: it is closed\n")
