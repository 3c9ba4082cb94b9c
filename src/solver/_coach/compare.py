"""Weighs named moves against each other."""

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, replace
from functools import partial
from math import inf
from threading import Event
from time import perf_counter
from typing import Any

from solver import defaults
from solver._coach.outlook import (
    DECISIONS,
    Outlook,
    evaluator_name,
    margin_between,
    outlook_of,
    within_margin,
)
from solver._coach.plans import Plan, plan_of
from solver._coach.playouts import Futures, effort_for
from solver._coach.rollouts import Rollout, play_out, rollout_of
from solver._core.search.budget import Budget
from solver._engine.job import Job, seed_of
from solver._engine.report import Analysis, RankedMove
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._errors import InputError, check_whole
from solver._model.position import Move, Position, check_position, event_of
from solver._text import listing, percent, plural

MOST_ROLLOUTS = 1_000_000
FIRST_ROUND, LONGEST_ROUND = 32, 2048  # nodes for each move and thread
SEARCH_STEPS = 100  # that the search counts for in the progress, where a deal counts for one


@dataclass(frozen=True, slots=True)
class Comparison:
    position: Position
    moves: tuple[RankedMove, ...]  # as they were named
    plans: tuple[Plan, ...]  # after each
    best: Move
    outlook: Outlook  # of the best, against the next best
    rollout: Rollout | None
    nodes: int
    notes: tuple[str, ...]

    @property
    def gap(self) -> float:
        """The first move's win chance less the second's."""
        return self.moves[0].win - self.moves[1].win

    @property
    def margin(self) -> float:
        """A far deeper search lands this close to the gap, nine times in ten."""
        return margin_between(*self.moves[:2])

    @property
    def gap_words(self) -> str:
        gap = f"{100 * self.gap:+.1f} +/- {100 * self.margin:.1f}"
        return f"{gap} points of win chance for {self.moves[0].move} over {self.moves[1].move}."

    @property
    def rollout_words(self) -> str | None:
        """What the rollouts say of the first two moves. None if there were none."""
        if (rollout := self.rollout) is None:
            return None
        result = f"favours {self.moves[0 if rollout.gap > 0 else 1].move}"
        if rollout.low <= 0 <= rollout.high:
            result = "does not tell them apart"
        interval = f"95%: {100 * rollout.low:+.1f} to {100 * rollout.high:+.1f}"
        wins, games = listing(map(percent, rollout.wins)), plural(rollout.games, "game")
        return (
            f"{100 * rollout.gap:+.1f} ({interval}), which {result}. "
            f"The moves won {wins} of {games} each, luck taken off."
        )

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(self.moves, self.plans, strict=True)
        return {
            "position": str(self.position),
            "best": str(self.best),
            "gap": round(self.gap, 4),
            "margin": round(self.margin, 4),
            "moves": [
                ranked.to_dict() | ranked.move.to_dict() | {"plan": plan.to_dict()}
                for ranked, plan in pairs
            ],
            "rollout": self.rollout and self.rollout.to_dict(),
            "gap_words": self.gap_words,
            "rollout_words": self.rollout_words,
            **self.outlook.to_dict(),
            "nodes": self.nodes,
            "notes": list(self.notes),
        }


def compare(
    position: Position,
    moves: Iterable[Move | str],
    time: float | None = None,
    nodes: int | None = None,
    *,
    rollouts: int = 0,
    threads: int = 1,
    seed: int | None = None,
    evaluator: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    cancel: Event | None = None,
) -> Comparison:
    """Searches two or more moves equally, on the same draws, and plays each out `rollouts` times.

    The moves share `time` and `nodes`. `progress` is given the steps done and in all.
    """
    named = _read(position, moves)
    check_whole("rollouts", rollouts, 0, MOST_ROLLOUTS)
    guide = evaluator_name(evaluator)
    settings = Settings(time=time, nodes=nodes, threads=threads, seed=seed, evaluator=guide)
    settings = replace(settings, seed=seed_of(settings))
    distinct = list(dict.fromkeys(named))

    def tell(done: int) -> None:
        if progress:
            progress(done, SEARCH_STEPS + rollouts)

    with closing(Workspace()) as workspace:
        searches = _search_equally(position, distinct, settings, workspace, tell, cancel)
    ranked = {move: found.moves[0] for move, found in zip(distinct, searches, strict=True)}
    searches.sort(key=lambda found: _merit(found.moves[0]), reverse=True)
    leaders = tuple(found.moves[0] for found in searches[:2])
    duel = replace(searches[0], moves=leaders, nodes=sum(found.nodes for found in searches))
    game, view, _ = event_of(leaders[0].move)
    with closing(Futures(game, view, seed_of(settings), effort_for(duel.nodes), guide)) as futures:
        games = {move: futures.after(ranked[move], 2 * DECISIONS) for move in distinct}
        close = within_margin(leaders)
        outlook = outlook_of(duel, futures, [games[one.move] for one in leaders], close)
        steps = [event_of(move).steps for move in named]
        deals = play_out(
            futures, steps, rollouts, threads, lambda done: tell(SEARCH_STEPS + done), cancel
        )
    return Comparison(
        position=position,
        moves=tuple(ranked[move] for move in named),
        plans=tuple(plan_of(games[move], futures.prizes, futures.seat) for move in named),
        best=leaders[0].move,
        outlook=outlook,
        rollout=rollout_of(deals) if deals else None,
        nodes=duel.nodes,
        notes=duel.notes,
    )


def _merit(ranked: RankedMove) -> tuple[float, int]:
    return ranked.win, {"win": 1, None: 0, "loss": -1}[ranked.proven]


def _read(position: Position, moves: Iterable[Move | str]) -> list[Move]:
    check_position("position", position)
    if position.turn is None:
        cause = "chance acts next" if position.winners is None else "the game is over"
        raise InputError("position", f"{cause}, so there are no moves to compare")
    given = list(moves) if isinstance(moves, Iterable) and not isinstance(moves, str) else []
    if len(given) < 2:
        raise InputError("moves", "give two or more moves to compare")
    try:
        return [position.view(position.turn).parse_move(move) for move in given]
    except InputError as error:
        raise error.within("moves") from None


def _search_equally(
    position: Position,
    moves: Sequence[Move],
    settings: Settings,
    workspace: Workspace,
    tell: Callable[[int], None],
    cancel: Event | None,
) -> list[Analysis]:
    """Each move has a tree of its own. They grow by turns, so any stop leaves them equal."""
    seconds = settings.time or (None if settings.nodes else defaults.SECONDS)
    share = replace(
        settings,
        time=seconds and seconds / len(moves),
        nodes=settings.nodes and max(settings.nodes // len(moves), 1),
        memory=max(settings.memory // len(moves), 1),
    )
    with ExitStack() as stack:
        jobs = [
            stack.enter_context(closing(Job(position, share, workspace, [move], 0)))
            for move in moves
        ]
        began, unlimited = perf_counter(), Budget(inf)
        searchers = [searcher for job in jobs if (searcher := job.start())]
        for searcher in searchers:
            searcher.findings()  # or its memory would be sized for the first round alone
        done, most, threads = 0, jobs[0].nodes, jobs[0].threads
        while searchers and done < most:
            size = min(max(FIRST_ROUND * threads, done // 8), LONGEST_ROUND * threads, most - done)
            for searcher in searchers:
                quotas = enumerate((size + thread) // threads for thread in range(threads))
                tasks = [partial(searcher.run, n, unlimited, quota) for n, quota in quotas]
                runs = [workspace.start(task) for task in tasks[1:]]
                tasks[0]()
                for run in runs:
                    run.result()
            done += size
            spent = max(done / most, (perf_counter() - began) / (seconds or inf))
            if spent >= 1 or (cancel and cancel.is_set()):
                break
            tell(int(SEARCH_STEPS * spent))
        tell(SEARCH_STEPS)
        return [job.report() for job in jobs]
