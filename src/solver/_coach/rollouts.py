"""Rollouts: moves played out to the end on the same decks, with the luck of the draws taken off."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from math import sqrt
from statistics import fmean
from threading import Event
from typing import Any, NamedTuple

from solver._coach.playouts import Futures, game_seed
from solver._core.search.playout import Playout
from solver._games.game import Steps

NODES = 16  # for each decision
BATCH = 4  # deals for each thread, between looks at the progress
NINETEEN_IN_TWENTY = 1.96  # standard errors
# Added to the sum of squares, as if two deals had gone the other way. Without it, a few deals that
# happen to agree would give an interval of no width.
DOUBT = 2.0


class Result(NamedTuple):
    """The mover's share of one game, and how much of it the draws gave."""

    share: float
    luck: float


@dataclass(frozen=True, slots=True)
class Rollout:
    games: int  # for each move
    wins: tuple[float, ...]  # the mover's share after each move, without the luck
    gap: float  # the first less the second
    low: float  # the gap's 95% interval
    high: float

    def to_dict(self) -> dict[str, Any]:
        figures = {key: round(getattr(self, key), 4) for key in ("gap", "low", "high")}
        return {"games": self.games, "wins": [round(win, 4) for win in self.wins], **figures}


def play_out(
    futures: Futures,
    moves: Sequence[Steps],
    deals: int,
    threads: int = 1,
    progress: Callable[[int], object] | None = None,
    cancel: Event | None = None,
) -> list[list[Result]]:
    """For each deal, a result for each move. The threads change none of them."""
    players = [futures.playout(NODES) for _ in range(min(threads, deals))]
    found: dict[int, list[Result]] = {}

    def play(player: Playout, numbers: range) -> None:
        for number in numbers:
            # Not the plans' games: those had a part in choosing what is said of the moves.
            seed = game_seed(futures.seed, ~number)
            scores = {steps: player.score(futures.view, steps, seed) for steps in set(moves)}
            found[number] = [Result(*(row[futures.seat] for row in scores[m])) for m in moves]

    while len(found) < deals and not (cancel and cancel.is_set()):
        batch = range(len(found), min(len(found) + BATCH * threads, deals))
        tasks = [partial(play, player, batch[n::threads]) for n, player in enumerate(players)]
        for run in [futures.workspace.start(task) for task in tasks]:
            run.result()
        if progress:
            progress(len(found))
    return [found[number] for number in range(len(found))]


def rollout_of(deals: Sequence[Sequence[Result]]) -> Rollout:
    skills = [[share - luck for share, luck in deal] for deal in deals]
    gaps = [first - second for first, second, *_ in skills]
    count, gap = len(gaps), fmean(gaps)
    squares = DOUBT + sum((one - gap) ** 2 for one in gaps)
    half = NINETEEN_IN_TWENTY * sqrt(squares / max(count - 1, 1) / count)
    # Taking luck off can carry a mean a little beyond what is possible.
    wins = tuple(min(max(fmean(column), 0.0), 1.0) for column in zip(*skills, strict=True))
    gap, low, high = (min(max(gap + side * half, -1.0), 1.0) for side in (0, -1, 1))
    return Rollout(count, wins, gap, low, high)
