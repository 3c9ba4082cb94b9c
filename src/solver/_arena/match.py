"""Runs a match on any executor."""

import random
from collections.abc import Callable, Generator
from concurrent.futures import Executor, Future
from contextlib import closing
from itertools import islice
from queue import SimpleQueue

from solver._arena.folder import Folder
from solver._arena.referee import Refereed, play_game
from solver._arena.results import MatchResult, Outcome
from solver._arena.terms import MatchSettings, Terms

IN_FLIGHT = 512  # games handed to the executor at once


def run_match(
    settings: MatchSettings,
    executor: Executor,
    progress: Callable[[MatchResult, Outcome], None] | None = None,
) -> MatchResult:
    """Plays whatever `settings.out` does not hold yet. `progress` hears of every game.

    Deals are counted in order, so neither the result nor the point at which a sequential test
    stops depends on which games happen to finish first.
    """
    folder = None if settings.out is None else Folder(settings.out)
    seed = settings.seed
    if seed is None:
        seed = folder.seed if folder and folder.seed is not None else random.randrange(2**32)
    terms = Terms.of(settings, seed)
    result = MatchResult(terms)
    waiting: dict[int, Outcome] = {}
    with closing(_outcomes(terms, executor, folder)) as outcomes:
        for outcome in outcomes:
            waiting[outcome.number] = outcome
            while not result.finished:
                numbers = range(result.games, result.games + terms.rotation)
                if not all(number in waiting for number in numbers):
                    break
                result.add_deal([waiting.pop(number) for number in numbers])
            if progress:
                progress(result, outcome)
            if result.finished:
                break
    return result


def _outcomes(
    terms: Terms, executor: Executor, folder: Folder | None
) -> Generator[Outcome, None, None]:
    """The games on disk, then the others as they finish."""
    kept = set()
    for outcome in folder.resume(terms) if folder else ():
        kept.add(outcome.number)
        yield outcome
    unplayed = (number for number in range(terms.games) if number not in kept)
    running: set[Future[Refereed]] = set()
    done: SimpleQueue[Future[Refereed]] = SimpleQueue()
    try:
        while True:
            for number in islice(unplayed, IN_FLIGHT - len(running)):
                future = executor.submit(play_game, terms, number, folder is not None)
                running.add(future)
                future.add_done_callback(done.put)
            if not running:
                return
            future = done.get()
            running.remove(future)
            outcome, record = future.result()
            if folder:
                folder.keep(outcome.number, record)
            yield outcome
    finally:
        for future in running:
            future.cancel()
