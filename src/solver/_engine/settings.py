"""The options of a search, validated when they are given. Pickles name this module."""

import os
import random
from collections.abc import Callable
from dataclasses import dataclass
from math import inf, isfinite
from numbers import Real
from typing import Any, TypeAlias

from solver import _defaults
from solver._errors import InputError, check_whole
from solver.defaults import MEMORY, SEARCHERS, SECONDS

MAX_NODES = 4_000_000_000  # visits are counted in 32 bits
MAX_THREADS = 256
THREADS_PER_MEGABYTE = 2  # each thread needs a minimum of memory, so a small limit caps the threads

# It takes observations and masks, as in `solver.env`, and returns values and priors.
EvaluatorFunction: TypeAlias = Callable[[Any, Any], tuple[Any, Any]]
EvaluatorArgument: TypeAlias = str | os.PathLike[str] | EvaluatorFunction | None

_SEED_SOURCE = random.SystemRandom()  # does not disturb the caller's global generator


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    """A search ends at the first of its limits, or after the default time if it has neither."""

    time: float | None = None
    nodes: int | None = None
    searcher: str = "mcts"
    threads: int = 1
    seed: int | None = None
    memory: int = MEMORY  # megabytes, for all threads together
    # One of the evaluators' names, a network file or a function. None takes the shipped network.
    evaluator: str | EvaluatorFunction | None = None
    # True for analysis, which gives every move a value. False for play, which needs only the best.
    thorough: bool = True
    clock: float | None = None  # the mover's seconds for the rest of the game; only for play
    stop_early: bool = False  # a plain move may be played before the time limit
    deep_proofs: bool = True  # a short analysis may take far longer to look for a forced win

    def __post_init__(self) -> None:
        for name, seconds in ("time", self.time), ("clock", self.clock):
            if seconds is not None and not _is_duration(seconds):
                raise InputError(name, f"give a number of seconds above 0, not {seconds!r}")
        if self.nodes is not None:
            check_whole("nodes", self.nodes, 1, MAX_NODES)
        if self.seed is not None:
            check_whole("seed", self.seed, -(2**63), 2**64 - 1)
        check_whole("threads", self.threads, 1, MAX_THREADS)
        check_whole("memory", self.memory, 1, 2**20)
        if self.searcher not in SEARCHERS:
            raise InputError("searcher", f"choose {' or '.join(SEARCHERS)}, not {self.searcher!r}")

    @property
    def seconds(self) -> float:
        """The time limit in force. It is infinite if only the nodes or the clock are limited."""
        return float(self.time or (inf if self.nodes or self.clock else SECONDS))

    @property
    def memory_bytes(self) -> int:
        memory = min(self.memory, _defaults.BROWSER_MEMORY) if _defaults.IN_BROWSER else self.memory
        return int(memory) << 20

    @property
    def usable_threads(self) -> int:
        # An evaluator function needs the GIL, and may not be thread-safe.
        if callable(self.evaluator) or not _defaults.HAS_THREADS:
            return 1
        return min(int(self.threads), THREADS_PER_MEGABYTE * int(self.memory))


def check_options(**options: Any) -> None:
    """Raises the InputError that a search with these options would, before any work is done."""
    Settings(**options)


def evaluator_setting(evaluator: EvaluatorArgument) -> str | EvaluatorFunction | None:
    """A user's `evaluator` argument as `Settings` holds it."""
    if isinstance(evaluator, str | os.PathLike):
        return os.fspath(evaluator)
    if evaluator is not None and not callable(evaluator):
        cause = f"give a name, a file's path or a function, not {evaluator!r:.60}"
        raise InputError("evaluator", cause)
    return evaluator


def search_seed(seed: int | None) -> int:
    """The seed as the core takes it, in 64 bits. None gives a random one."""
    return _SEED_SOURCE.getrandbits(64) if seed is None else int(seed) % 2**64


def _is_duration(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, Real):
        return False
    try:
        return isfinite(value) and float(value) > 0
    except OverflowError:
        return False
