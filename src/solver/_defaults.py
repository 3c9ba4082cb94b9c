"""Defaults that the library and its own front ends share, but other programs do not rely on."""

import os
import sys
from pathlib import Path

IN_BROWSER = sys.platform == "emscripten"  # under Pyodide
HAS_THREADS = not IN_BROWSER
BROWSER_MEMORY = 24  # megabytes at most for an engine there; a tab never gives memory back

GAME = "splendor"
HUMAN = "human"  # a record's name for a person who gave none
ADVICE_TAG = "advice for"  # names the advised seat, and marks a record that `table` may add to
PONDER_SECONDS = 60.0  # at most, so that a game left open does not keep the cores busy
MATCH_GAMES = 200
SPRT_GAMES = 100_000  # at most
MATCH_SECONDS = 0.1  # a move
STARTUP_SECONDS = 30.0  # for a program's first answer in a match
GRACE_SECONDS = 1.0  # for its other answers, beyond its time limit
UNTIMED_GRACE_SECONDS = 30.0  # the same, if it has no time limit
BENCH_NODES = 20_000
BENCH_REPEATS = 5
SUITE_SECONDS = 0.001, 0.003, 0.01, 0.03


def all_cores() -> int:
    """The cores that this process may use, up to the most threads that a search can have."""
    if not HAS_THREADS:
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 256)


def data_folder() -> Path:
    """Where the user's games, sets, puzzle schedule and server key are kept."""
    from platformdirs import user_data_path  # only the commands that store something need it

    return user_data_path("solver", False)
