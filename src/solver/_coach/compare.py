"""Compares named moves: by equal searches on the same draws, and on request by rollouts."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import hypot
from statistics import fmean
from threading import Event
from typing import Any

from solver._coach.outlook import Outlook, outlook_of, reason_for_best
from solver._coach.plans import Plan, plan_of
from solver._coach.reasons import DECISIONS, TEST_NODES
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayedOut, RolloutResult
from solver._engine.report import RankedMove
from solver._engine.settings import check_options, search_seed
from solver._errors import InputError, check_whole
from solver._model.position import Move, Position, check_position
from solver._stats import Z_95, standard_error
from solver._text import listing, percent, plural

MAX_ROLLOUTS = 1_000_000
SEARCH_STEPS = 100  # what the search counts for in the progress, where a deal counts for one


@dataclass(frozen=True, slots=True)
class Rollout:
    """The moves played out to the end on the same decks, with the luck of the draws taken off."""

    games: int  # for each move
    wins: tuple[float, ...]  # the mover's share after each move, without the luck
    gap: float  # the first less the second
    low: float  # the gap's 95% interval
    high: float

    def to_dict(self) -> dict[str, Any]:
        figures = {key: round(getattr(self, key), 4) for key in ("gap", "low", "high")}
        return {"games": self.games, "wins": [round(win, 4) for win in self.wins], **figures}


@dataclass(frozen=True, slots=True)
class Comparison:
    """Moves of one position that were searched equally."""

    position: Position
    moves: tuple[RankedMove, ...]  # in the order that they were named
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
        return _gap_margin(*self.moves[:2])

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
    named = _read_moves(position, moves)
    check_whole("rollouts", rollouts, 0, MAX_ROLLOUTS)
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    seed, distinct = search_seed(seed), list(dict.fromkeys(named))

    def report_progress(search_done: float, deals_done: int = 0) -> None:
        if progress:
            progress(int(SEARCH_STEPS * search_done) + deals_done, SEARCH_STEPS + rollouts)

    with InternalEngine(threads=threads, seed=seed, evaluator=evaluator) as engine:
        analyses = engine.analyse_equally(position, distinct, time, nodes, report_progress, cancel)
    ranked = {move: analysis.moves[0] for move, analysis in zip(distinct, analyses, strict=True)}
    analyses.sort(key=lambda analysis: _rank(analysis.moves[0]), reverse=True)
    leaders = replace(
        analyses[0],
        moves=tuple(analysis.moves[0] for analysis in analyses[:2]),
        nodes=sum(analysis.nodes for analysis in analyses),
    )
    best = leaders.moves[0].move
    # An engine with one thread, so that the threat does not depend on `threads`.
    with InternalEngine(seed=seed, evaluator=evaluator) as engine:
        playouts = engine.playouts(best.position, leaders.nodes)
        played_out = {m: PlayedOut(r, playouts.play(r, DECISIONS)) for m, r in ranked.items()}
        first_two = [played_out[leader.move] for leader in leaders.moves]
        too_close = _too_close(leaders.moves)
        reason = reason_for_best(playouts, first_two, too_close, TEST_NODES)
        outlook = outlook_of(engine, playouts, first_two, leaders.win, too_close, reason)
        deals = playouts.rollouts(named, rollouts, threads, partial(report_progress, 1), cancel)
    return Comparison(
        position=position,
        moves=tuple(ranked[move] for move in named),
        plans=tuple(plan_of(playouts, played_out[move]) for move in named),
        best=best,
        outlook=outlook,
        rollout=rollout_of(deals) if deals else None,
        nodes=leaders.nodes,
        notes=leaders.notes,
    )


def _read_moves(position: Position, moves: Iterable[Move | str]) -> list[Move]:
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


def _rank(ranked: RankedMove) -> tuple[float, int]:
    return ranked.win, {"win": 1, None: 0, "loss": -1}[ranked.proven]


def _gap_margin(first: RankedMove, second: RankedMove) -> float:
    return 0.0 if first.move == second.move else min(hypot(first.margin, second.margin), 1.0)


def _too_close(leaders: Sequence[RankedMove]) -> bool:
    if len(leaders) < 2 or any(ranked.proven for ranked in leaders):
        return False
    return leaders[0].win - leaders[1].win <= _gap_margin(*leaders)


def rollout_of(deals: Sequence[Sequence[RolloutResult]]) -> Rollout:
    """`deals` has a result for each move in each deal."""
    adjusted = [[share - luck for share, luck in deal] for deal in deals]
    gaps = [first - second for first, second, *_ in adjusted]
    # The prior is as if two deals had gone the other way.
    half_width = Z_95 * standard_error(gaps, prior_squares=2, ddof=1)
    # Taking luck off can carry a mean a little beyond what is possible.
    wins = tuple(min(max(fmean(column), 0.0), 1.0) for column in zip(*adjusted, strict=True))
    gap, low, high = (min(max(fmean(gaps) + side * half_width, -1.0), 1.0) for side in (0, -1, 1))
    return Rollout(len(deals), wins, gap, low, high)
