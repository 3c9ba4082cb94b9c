"""The choices that the library offers and its defaults, for a front end to show."""

import os

__all__ = [
    "EVALUATORS",
    "GAME",
    "GRACE_SECONDS",
    "LEVEL",
    "LEVELS",
    "MATCH_GAMES",
    "MATCH_SECONDS",
    "MEMORY",
    "PONDER_SECONDS",
    "SEARCHERS",
    "SECONDS",
    "SPRT_GAMES",
    "STARTUP_SECONDS",
    "UNTIMED_GRACE_SECONDS",
    "all_cores",
]

GAME = "splendor"
SEARCHERS = ("mcts", "expectimax")
EVALUATORS = ("network", "heuristic", "rollout")
SECONDS = 1.0  # for a search that is given no limit
PONDER_SECONDS = 60.0  # at most, so that a game left open does not keep the cores busy
MEMORY = 512  # megabytes
LEVELS = range(1, 9)
LEVEL = 4
MATCH_GAMES = 200
SPRT_GAMES = 100_000  # at most
MATCH_SECONDS = 0.1  # a move
STARTUP_SECONDS = 30.0  # for a program's first answer in a match
GRACE_SECONDS = 1.0  # for its other answers, beyond its time limit
UNTIMED_GRACE_SECONDS = 30.0  # if it has none


def all_cores() -> int:
    """Those that this process may use, up to as many as a search can."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 256)
