"""Runs a match: in this process, in several, or on a cluster."""

import os
import pickle
import random
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import islice
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event
from typing import Literal, TypeAlias, TypeVar

from solver import _defaults
from solver._arena.config import MatchConfig, Starts, Timeouts, read_starts
from solver._arena.executors import executor, jobs_for
from solver._arena.folder import MatchFolder
from solver._arena.origins import Origin, check_same_players, mixed_engines_note
from solver._arena.players import Player, PlayerLike, read_player
from solver._arena.programs import POLL_SECONDS, stop_idle_programs
from solver._arena.ratings import Sprt
from solver._arena.referee import TRIAL, PlayedGame, play_game, try_program
from solver._arena.results import MatchResult, Outcome
from solver._errors import InputError
from solver._model.position import new
from solver._model.sets import Components

IN_FLIGHT = 512  # games handed to the executor at once

Jobs: TypeAlias = int | Literal["auto"] | None
Progress: TypeAlias = Callable[[MatchResult, Outcome], object]
T = TypeVar("T")


def match(
    a: PlayerLike,
    b: PlayerLike,
    *,
    game: str | None = None,
    players: int | None = None,
    rules: str | None = None,
    components: Components = None,
    start: Starts | None = None,
    games: int | None = None,
    time: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
    seed: int | None = None,
    sprt: tuple[float, float] | None = None,
    startup: float = _defaults.STARTUP_SECONDS,
    grace: float | None = None,
    out: str | os.PathLike[str] | None = None,
    jobs: Jobs = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> MatchResult:
    """Rates A against B, with each deal played from every seat.

    A player is a name as the command takes it, an Engine, or a function that is given the mover's
    view and returns a Move or its text. Games run in this process unless `jobs` or `scheduler` is
    given.
    `start` is positions, or their file, for the deals to start from. They then say what is played,
    which is otherwise Splendor for two.
    `clock` gives each seat so many seconds for a whole game, in place of `time` and `nodes`.
    `progress` is called after every game. Once `cancel` is set the whole deals so far are returned.
    """
    sides = read_player(a, time, nodes, clock), read_player(b, time, nodes, clock)
    for player in sides:
        check_picklable(player, jobs, scheduler)
    folder = None if out is None else MatchFolder(Path(out))
    config, notes = configure(
        sides,
        game=game,
        players=players,
        rules=rules,
        components=components,
        start=start,
        games=games,
        seed=seed_for(seed, [folder] if folder else []),
        sprt=sprt,
        timeouts=Timeouts(startup, grace),
    )
    return play_match(config, jobs, scheduler, folder, progress, cancel, notes)


def seed_for(given: int | None, folders: Iterable[MatchFolder]) -> int:
    """The seed that was given, or else the one that a folder was begun with, or a random one."""
    if given is not None:
        return given
    saved = (folder.seed for folder in folders)
    return next((seed for seed in saved if seed is not None), random.randrange(2**32))


def configure(
    sides: tuple[Player, Player],
    *,
    game: str | None,
    players: int | None,
    rules: str | None,
    components: Components,
    start: Starts | None,
    games: int | None,
    seed: int,
    sprt: tuple[float, float] | None,
    timeouts: Timeouts,
) -> tuple[MatchConfig, list[str]]:
    """Checks the options of `match`. Also returns the warnings from reading `start`."""
    if sprt is not None and not (isinstance(sprt, Sequence) and len(sprt) == 2):
        raise InputError("sprt", f"give two Elo differences such as (0, 10), not {sprt!r:.60}")
    starts, notes = (
        ([], []) if start is None else read_starts(start, components, game, players, rules)
    )
    game, players = _defaults.GAME if game is None else game, 2 if players is None else players
    opening = (
        starts[0] if starts else new(game, players, 0, rules=rules or "", components=components)
    )
    used = components if isinstance(components, str | os.PathLike) else opening.components
    file = Path(used).absolute() if used else None
    test = sprt and Sprt(*sprt)
    return MatchConfig.of(sides, opening, file, games, seed, test, timeouts, starts), notes


def play_match(
    config: MatchConfig,
    jobs: Jobs,
    scheduler: str | None,
    folder: MatchFolder | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
    notes: Sequence[str] = (),
) -> MatchResult:
    """Runs the match on workers of its own, and stops them and its programs afterwards."""
    if jobs is None and scheduler is None:
        try:
            return run_match(config, None, folder, progress, cancel, notes)
        finally:
            stop_idle_programs(config.token)
    if jobs == "auto":
        threads = max(player.threads for player in config.sides)
        jobs = None if scheduler else jobs_for(threads)
    with executor(jobs, scheduler) as workers:
        return run_match(config, workers, folder, progress, cancel, notes)


def check_picklable(player: Player, jobs: Jobs, scheduler: str | None) -> None:
    """A local worker must be able to import a player's function or evaluator. Dask can send any."""
    import __main__

    function = player.function or player.evaluator
    if not callable(function) or jobs is None or scheduler:
        return
    with suppress(pickle.PicklingError, AttributeError, TypeError):
        pickle.dumps(function)
        if function.__module__ != "__main__" or hasattr(__main__, "__file__"):
            return
    raise InputError(
        "jobs", f"other processes cannot import {player}; define it in a module, or leave out jobs"
    )


def run_match(
    config: MatchConfig,
    workers: Executor | None,
    folder: MatchFolder | None = None,
    progress: Progress | None = None,
    cancel: Event | None = None,
    notes: Sequence[str] = (),
) -> MatchResult:
    """Plays whatever the folder does not hold yet.

    Deals are counted in order, so neither the result nor the point at which a sequential test
    stops depends on which games happen to finish first.
    """
    result = MatchResult(config)
    result.notes += notes
    waiting: dict[int, Outcome] = {}
    with closing(_outcomes(result, workers, folder, cancel or Event())) as outcomes:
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
    result.notes += filter(None, [mixed_engines_note(result.origins)])
    return result


def _outcomes(
    result: MatchResult, workers: Executor | None, folder: MatchFolder | None, cancel: Event
) -> Generator[Outcome, None, None]:
    """The games on disk, then the others as they finish. Adds their origins to the result."""
    config, kept, forfeits = result.config, set(), 0
    with ExitStack() as stack:
        if folder:
            result.origins, outcomes = stack.enter_context(folder.resumed(config))
            for outcome in outcomes:
                kept.add(outcome.number)
                result.resumed += 1
                forfeits += outcome.forfeit is not None
                yield outcome
        # A folder without origins may hold only the forfeits of a program that never starts. It
        # must still resume, so its programs get no trial.
        if not (Origin() in result.origins and forfeits == len(kept) > 0):
            programs = (side for side, player in enumerate(config.sides) if player.command)
            trials = (partial(try_program, config.for_game(TRIAL), side) for side in programs)
            list(_run_tasks(trials, workers, cancel))
        unplayed = (number for number in range(config.games) if number not in kept)
        tasks = (partial(play_game, config.for_game(n), n, folder is not None) for n in unplayed)
        for game in stack.enter_context(closing(_run_tasks(tasks, workers, cancel))):
            _record_game(game, result, folder)
            yield game.outcome


def _record_game(game: PlayedGame, result: MatchResult, folder: MatchFolder | None) -> None:
    if game.origin not in result.origins:
        check_same_players(result.config, game.origin, result.origins)
        result.origins.append(game.origin)
        if folder:
            folder.save_settings(result.config, result.origins)
    if folder:
        folder.save_game(game.outcome.number, game.record)


def _run_tasks(
    tasks: Iterator[partial[T]], workers: Executor | None, cancel: Event
) -> Generator[T, None, None]:
    """Yields the tasks' results in the order in which they finish."""
    if workers is None:
        while not cancel.is_set() and (task := next(tasks, None)):
            yield task()
        return
    running: set[Future[T]] = set()
    done: SimpleQueue[Future[T]] = SimpleQueue()
    try:
        while not cancel.is_set():
            for task in islice(tasks, IN_FLIGHT - len(running)):
                future = workers.submit(task.func, *task.args)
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
