"""Runs a match: in this process, in several, or on a cluster."""

import os
import pickle
import random
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing, suppress
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Literal, TypeAlias

from solver import defaults
from solver._arena.bots import dismiss_bots
from solver._arena.config import Allowance, MatchConfig
from solver._arena.executors import executor
from solver._arena.folder import Folder
from solver._arena.players import Function, Player, read_player
from solver._arena.ratings import Sprt
from solver._arena.referee import Refereed, play_game
from solver._arena.results import MatchResult, Outcome
from solver._errors import InputError
from solver._model.position import new
from solver._model.sets import Components

IN_FLIGHT = 512  # games handed to the executor at once
POLL_SECONDS = 0.1

Progress: TypeAlias = Callable[[MatchResult, Outcome], object]


def match(
    a: str | Function,
    b: str | Function,
    *,
    game: str = defaults.GAME,
    players: int = 2,
    rules: str = "",
    components: Components = None,
    games: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    seed: int | None = None,
    sprt: tuple[float, float] | None = None,
    startup: float = defaults.STARTUP_SECONDS,
    grace: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: int | Literal["auto"] | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> MatchResult:
    """Rates A against B, with each deal played from every seat.

    A player is a name as the command takes it, or a function that is given the mover's view and
    returns a Move or its text. Games run in this process unless `jobs` or `scheduler` is given.
    `progress` hears of every game, and once `cancel` is set the whole deals so far are returned.
    """
    sides = read_player(a, time, nodes), read_player(b, time, nodes)
    if sprt is not None and not (isinstance(sprt, Sequence) and len(sprt) == 2):
        raise InputError("sprt", f"give two Elo differences such as (0, 10), not {sprt!r:.60}")
    opening = new(game, players, 0, rules=rules, components=components)
    folder = None if out is None else Folder(Path(out))
    if seed is None:
        seed = folder.seed if folder and folder.seed is not None else random.randrange(2**32)
    used = components if isinstance(components, str | os.PathLike) else opening.components
    file = Path(used).absolute() if used else None
    test, allowance = sprt and Sprt(*sprt), Allowance(startup, grace)
    config = MatchConfig.of(sides, opening, file, games, seed, test, allowance)
    if jobs is None and scheduler is None:
        try:
            return run_match(config, None, folder, progress, cancel)
        finally:
            dismiss_bots(config.token)
    for player in sides:
        _check_it_can_travel(player, scheduler)
    if jobs == "auto":
        threads = max(player.settings.threads for player in sides)
        jobs = None if scheduler else max(1, defaults.all_cores() // threads)
    with executor(jobs, scheduler) as workers:
        return run_match(config, workers, folder, progress, cancel)


def _check_it_can_travel(player: Player, scheduler: str | None) -> None:
    """Dask sends any function. A local worker has to import it."""
    import __main__

    if player.function is None or scheduler:
        return
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        pickle.dumps(player.function)
        if player.function.__module__ != "__main__" or hasattr(__main__, "__file__"):
            return
    raise InputError(
        "jobs", f"other processes cannot import {player}; define it in a module, or leave out jobs"
    )


def run_match(
    config: MatchConfig,
    workers: Executor | None,
    folder: Folder | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> MatchResult:
    """Plays whatever the folder does not hold yet.

    Deals are counted in order, so neither the result nor the point at which a sequential test
    stops depends on which games happen to finish first.
    """
    result = MatchResult(config)
    waiting: dict[int, Outcome] = {}
    with closing(_outcomes(config, workers, folder, cancel or Event())) as outcomes:
        for outcome in outcomes:
            waiting[outcome.number] = outcome
            while not result.finished:
                numbers = range(result.games, result.games + config.rotation)
                if not all(number in waiting for number in numbers):
                    break
                result.add_deal([waiting.pop(number) for number in numbers])
            if progress:
                progress(result, outcome)
            if result.finished:
                break
    return result


def _outcomes(
    config: MatchConfig, workers: Executor | None, folder: Folder | None, cancel: Event
) -> Generator[Outcome, None, None]:
    """The games on disk, then the others as they finish."""
    with ExitStack() as stack:
        kept = set()
        for outcome in stack.enter_context(folder.resumed(config)) if folder else ():
            kept.add(outcome.number)
            yield outcome
        unplayed = (number for number in range(config.games) if number not in kept)
        games = _played(config, unplayed, folder is not None, workers, cancel)
        for outcome, record in stack.enter_context(closing(games)):
            if folder:
                folder.keep(outcome.number, record)
            yield outcome


def _played(
    config: MatchConfig,
    numbers: Iterator[int],
    recorded: bool,
    workers: Executor | None,
    cancel: Event,
) -> Generator[Refereed, None, None]:
    if workers is None:
        while not cancel.is_set() and (number := next(numbers, None)) is not None:
            yield play_game(config, number, recorded)
        return
    running: set[Future[Refereed]] = set()
    done: SimpleQueue[Future[Refereed]] = SimpleQueue()
    try:
        while not cancel.is_set():
            for number in islice(numbers, IN_FLIGHT - len(running)):
                future = workers.submit(play_game, config, number, recorded)
                running.add(future)
                future.add_done_callback(done.put)
            if not running:
                return
            try:
                future = done.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            running.remove(future)
            yield future.result()
    finally:
        for future in running:
            future.cancel()
