"""Measures searchers: their node rates, and the win chance that they lose on a suite.

The results are plain dictionaries, exactly as `solver bench --json` prints them under each game.
"""

import hashlib
import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from itertools import product
from math import exp, inf, log
from pathlib import Path
from statistics import fmean
from time import perf_counter, thread_time
from typing import Any

import numpy as np

import solver
from solver import _defaults, defaults
from solver._arena.config import Starts, read_starts
from solver._arena.origins import machine_name, shipped_network
from solver._bench.references import Suite, read_suite, shipped_suite_file
from solver._bench.searchers import Answer, Limit, Searcher, open_searcher, read_searcher
from solver._engine import bench as core
from solver._engine.settings import check_options
from solver._env.vector import VectorEnv
from solver._errors import InputError, check_whole
from solver._games.registry import game_info
from solver._model.position import Position
from solver._model.sets import Components
from solver._stats import clustered_mean
from solver._text import quote

MAX_REPEATS = 10_000
ENV_GAMES = 4096
ENV_STEPS = 200  # for each game; enough for most of them to finish once
WARM_UP_NODES = 100
PROBE_SECONDS = 0.05  # several time slices of any scheduler
PROBE_INTERVAL = 0.5  # seconds of measuring between two probes
QUIET_SHARE = 0.85  # a machine is busy if the probes got less of the processor than this


def bench(
    game: str | None = None,
    *,
    full: bool = False,
    searchers: Iterable[str] | str = defaults.SEARCHERS,
    nodes: Iterable[int] | int | None = None,
    threads: Iterable[int] | int = 1,
    positions: Starts | None = None,
    components: Components = None,
    repeat: int = _defaults.BENCH_REPEATS,
    suite: bool | str | os.PathLike[str] = False,
    times: Iterable[float] | float | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> dict[str, Any]:
    """One game's speeds and signature, and a run for each searcher, node count and thread count.

    `positions` replaces the three that the runs search, and decides the game. `full` adds move
    listing, perft and a second thread. `suite` is True for the shipped suite, or a file from
    `make_suite`. It is searched for each of `times`, or for each of `nodes` if only they are
    given. `progress` is given the searches done, and their total.
    """
    players = {name: read_searcher(name) for name in _listed("searchers", searchers)}
    thread_counts = [int(count) for count in _limits("threads", threads)]
    node_counts = [
        int(n) for n in _limits("nodes", _defaults.BENCH_NODES if nodes is None else nodes)
    ]
    check_whole("repeat", repeat, 1, MAX_REPEATS)
    if times is not None and not suite:
        raise InputError("time", "only the suite is searched by time; ask for the suite too")
    samples, notes = _positions(game, positions, components)
    game = samples[0].game

    run_limits = [Limit(None, *pair) for pair in product(node_counts, thread_counts)]
    suite_limits, rated = run_limits if suite else [], list(players)
    if suite and (times is not None or nodes is None):
        seconds = _limits("time", _defaults.SUITE_SECONDS if times is None else times)
        suite_limits = [Limit(float(time), None, n) for time, n in product(seconds, thread_counts)]
        if nodes is None:  # a program may understand only time limits
            rated = [name for name in rated if not players[name].command]
    total, references = len(rated) * repeat * len(run_limits) * len(samples), None
    if suite:
        references = read_suite(shipped_suite_file(game) if suite is True else Path(suite), game)
        total += len(players) * len(suite_limits) * len(references.positions)

    monitor = _Monitor(total, max(thread_counts), progress)
    with ExitStack() as stack:
        opened = {name: stack.enter_context(open_searcher(name, p)) for name, p in players.items()}
        runners = {name: opened[name] for name in rated}
        measured: dict[str, Any] = {}
        measured["runs"] = _runs(runners, run_limits, samples, repeat, monitor, notes)
        if references:
            measured["suite"] = _suite_results(opened, suite_limits, references, monitor)
    monitor.probe()
    if monitor.is_busy:
        notes.append(
            "The machine was too busy to trust these timings: the benchmark got only "
            f"{monitor.processor_share:.0%} of the processor time that it asked for."
        )
    if max(thread_counts) > (cores := _defaults.all_cores()):
        notes.append(f"Runs with more threads than the cores here ({cores}) cannot show scaling.")
    network = shipped_network(samples[0])
    return (
        core.core_figures(game, full)
        | _env_figures(game, full)
        | {
            "game": game,
            "machine": machine_name(),
            "version": solver.__version__,
            "network": str(network) if network else None,
            "positions": len(samples),
            "positions_digest": _digest(samples),
            "repeat": int(repeat),
            "processor_share": round(monitor.processor_share, 3),
            "busy": monitor.is_busy,
            **measured,
            "notes": list(dict.fromkeys(notes)),
        }
    )


def _listed(field: str, given: object) -> list[Any]:
    """One value stands for a list of it. A value that is given twice is measured once."""
    values: list[Any] = [given]
    if isinstance(given, Iterable) and not isinstance(given, str):
        values = list(given)
    if not values:
        raise InputError(field, "the list is empty")
    return [value for index, value in enumerate(values) if value not in values[:index]]


def _limits(option: str, given: Iterable[float] | float) -> list[float]:
    values = _listed(option, given)
    for value in values:
        if value is None:
            raise InputError(option, "give numbers, not None")
        check_options(**{option: value})
    return sorted(values)


def _positions(
    game: str | None, given: Starts | None, components: Components
) -> tuple[list[Position], list[str]]:
    """The positions of the runs, and the warnings from reading them."""
    if given is None:
        if components is not None:
            raise InputError("components", "a set is only for reading positions; give those too")
        return core.positions(game_info(_defaults.GAME if game is None else game).name), []
    positions, notes = read_starts(given, components, game, None, None)
    for number, position in enumerate(positions, 1):
        if position.turn is None:
            raise InputError(f"position {number}", "it waits for a draw, so no seat is to move")
    return positions, notes


def _digest(items: Iterable[object]) -> str:
    return hashlib.sha256("\n".join(map(str, items)).encode()).hexdigest()[:8]


class _Monitor:
    """Reports progress, and between searches probes how much of the processor is free.

    The searches' own processor time would not tell. A program's is unknown, and a search on
    several threads leaves some of them idle at its start and end.
    """

    def __init__(
        self, total: int, threads: int, progress: Callable[[int, int], object] | None
    ) -> None:
        self._done, self._total, self._progress = 0, total, progress
        self._threads = min(threads, _defaults.all_cores())
        self._shares: list[float] = []
        self._last_probe = -inf

    def advance(self, searches: int = 1) -> None:
        self._done += searches
        if self._progress:
            self._progress(self._done, self._total)
        if perf_counter() - self._last_probe > PROBE_INTERVAL:
            self.probe()

    def probe(self) -> None:
        with ThreadPoolExecutor(self._threads) as pool:
            probes = [pool.submit(_processor_share) for _ in range(self._threads)]
        self._shares += [probe.result() for probe in probes]
        self._last_probe = perf_counter()

    @property
    def processor_share(self) -> float:
        return min(fmean(self._shares), 1)

    @property
    def is_busy(self) -> bool:
        return self.processor_share < QUIET_SHARE


def _processor_share() -> float:
    """Keeps this thread at work for a moment, and gives the share of that time in which it ran."""
    block, began, used = bytes(1 << 22), perf_counter(), thread_time()
    while (elapsed := perf_counter() - began) < PROBE_SECONDS:
        hashlib.sha256(block)  # releases the GIL, so that several probes run at once
    return (thread_time() - used) / elapsed


def _runs(
    searchers: dict[str, Searcher],
    limits: Sequence[Limit],
    positions: Sequence[Position],
    repeat: int,
    monitor: _Monitor,
    notes: list[str],
) -> list[dict[str, Any]]:
    """The node rate of each searcher at each limit. Warnings are added to `notes`."""
    rates: dict[tuple[str, Limit], list[float]] = {}
    for name, search in searchers.items():
        # This search also loads the network or starts the program, which must not be timed.
        if search(positions[0], Limit(None, WARM_UP_NODES, 1)).nodes is None:
            notes.append(f"{quote(name)} does not report its nodes, so it has no node rate.")
            monitor.advance(repeat * len(limits) * len(positions))
        else:
            rates |= {(name, limit): [] for limit in limits}
    # The runs take turns within each repeat, so that a change in the machine's speed affects all.
    for _, (name, limit) in product(range(repeat), rates):
        nodes, seconds = 0, 0.0
        for position in positions:
            answer = searchers[name](position, limit)
            nodes, seconds = nodes + (answer.nodes or 0), seconds + answer.seconds
            monitor.advance()
        if not nodes:
            raise InputError(f"{quote(name)} searched no nodes; give positions that are undecided")
        if nodes < 0.5 * (limit.nodes or 0) * len(positions):
            notes.append(
                f"{quote(name)} stopped after under half of its nodes, which skews its rate."
            )
        rates[name, limit].append(nodes / seconds)
    return [
        {"searcher": name, "nodes": limit.nodes, "threads": limit.threads, **_rate_estimate(each)}
        for (name, limit), each in rates.items()
    ]


def _rate_estimate(rates: Sequence[float]) -> dict[str, float | None]:
    """The geometric mean, with its 95% interval. A single repeat gives no interval."""
    value, low, high = (round(exp(x), 1) for x in clustered_mean([[log(r)] for r in rates]))
    bounded = len(rates) > 1
    return {
        "nodes_per_s": value,
        "low": low if bounded else None,
        "high": high if bounded else None,
    }


def _suite_results(
    searchers: dict[str, Searcher], limits: Sequence[Limit], suite: Suite, monitor: _Monitor
) -> dict[str, Any]:
    rows = []
    for (name, search), limit in product(searchers.items(), limits):
        # Untimed, as it may load a network and allocate memory. It is of the last position, since
        # a search by time would go on from a tree of the same position.
        search(suite.positions[-1].view, limit)
        answers = []
        for reference in suite.positions:
            answers.append(search(reference.view, limit))
            monitor.advance()
        rows.append({"searcher": name, **limit._asdict(), **_quality(suite, answers)})
    return {
        "positions": len(suite.positions),
        "digest": _digest((reference.position, reference.wins) for reference in suite.positions),
        "reference_nodes": suite.nodes,
        "disagreement": round(fmean(reference.disagreement for reference in suite.positions), 5),
        "results": rows,
    }


def _quality(suite: Suite, answers: Sequence[Answer]) -> dict[str, Any]:
    losses = [
        round(reference.loss(str(answer.move)), 5)
        for reference, answer in zip(suite.positions, answers, strict=True)
    ]
    loss = clustered_mean([[each] for each in losses])  # each position is from a game of its own
    depths = [answer.depth for answer in answers if answer.depth is not None]
    return {
        "seconds": round(fmean(answer.seconds for answer in answers), 7),
        "loss": round(loss.value, 5),
        "low": round(max(loss.low, 0), 5),
        "high": round(min(loss.high, 1), 5),
        "best_moves": round(losses.count(0) / len(losses), 4),
        "depth": round(fmean(depths), 2) if depths else None,
        "losses": losses,
    }


def _env_figures(game: str, full: bool) -> dict[str, float]:
    """The environment's speed on one thread. `full` adds the gain from a second."""
    rates = _env_rates(game, (1, 2) if full else (1,))
    speed_up = {"env_two_thread_speed_up": rates[1] / rates[0]} if full else {}
    return {"env_steps_per_s": rates[0], **speed_up}


def _env_rates(game: str, threads: Sequence[int]) -> list[int]:
    """Steps a second with each number of threads, which take turns through the same games.

    Only `step()` is timed, with its new observations and masks. Choosing the actions is not.
    """
    envs = [VectorEnv(game, ENV_GAMES, seed=1, threads=count) for count in threads]
    steps = [env.reset() for env in envs]  # kept until the next, as a caller would
    seconds, rng = [0.0] * len(envs), np.random.default_rng(1)
    for _ in range(ENV_STEPS):
        actions = envs[0].random_actions(rng)
        for turn, env in enumerate(envs):
            start = perf_counter()
            steps[turn] = env.step(actions)
            seconds[turn] += perf_counter() - start
    return [round(ENV_GAMES * ENV_STEPS / spent) for spent in seconds]
