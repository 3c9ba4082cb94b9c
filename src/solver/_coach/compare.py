"""Compares named moves: by equal searches on the same draws, and on request by rollouts."""

import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import hypot, sqrt
from statistics import fmean
from threading import Event
from typing import Any

from solver._coach.grades import Grade, Turn, effect_of
from solver._coach.grading import ChoiceAfterDraw, Matchup, check_review
from solver._coach.outlook import Outlook, outlook_of, reason_for_best
from solver._coach.plans import Plan, plan_of
from solver._coach.reasons import DECISIONS, TEST_NODES, Reason
from solver._engine.engine import InternalEngine
from solver._engine.playouts import PlayedOut, RolloutResult
from solver._engine.report import Analysis, RankedMove
from solver._engine.settings import check_options, search_seed
from solver._errors import InputError, check_whole
from solver._jobs import blocking, resumable
from solver._model.pending import PendingMove, pending_move
from solver._model.position import Move, Position, check_position, position_svg
from solver._stats import Z_95, standard_error
from solver._text import listing, percent, plural

MAX_ROLLOUTS = 1_000_000
REVIEW_NOTE = "These figures start from the review's, which also knows the positions that followed."
DRAW_NOTE = "The search knows the card drawn, as the player did. Plans and rollouts do not."
SEARCH_STEPS = 100  # what the search counts for in the progress, where a deal counts for one


@dataclass(frozen=True, slots=True)
class Rollout:
    """The moves played out to the end on the same decks, with the luck of the draws taken off."""

    games: int  # for each move
    wins: tuple[float, ...]  # the mover's share after each move, without the luck
    gap: float  # the first less the second
    low: float  # the gap's 95% interval
    high: float

    def disagreement(self, gap: float, margin: float) -> str | None:
        """Which to trust, if a search's gap and its margin are at odds with the rollouts."""
        opposite = (self.high < 0 < gap) or (gap < 0 < self.low)
        if opposite and abs(gap) <= margin:
            return (
                "The rollouts reverse the search's order: trust them, as it was too close to call."
            )
        if opposite or abs(gap - self.gap) > hypot(margin, (self.high - self.low) / 2):
            subject = "the better move" if opposite else "the size of the gap"
            return (
                f"The rollouts and the search disagree on {subject}: trust the search, "
                "as the players in a rollout look only a little way ahead."
            )
        return None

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
        gap = f"{self.gap:+.1%} +/- {100 * self.margin:.1f}"
        return f"{gap} of win chance for {self.moves[0].move} over {self.moves[1].move}."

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
        words = (
            f"{100 * rollout.gap:+.1f} ({interval}), which {result}. "
            f"The moves won {wins} of {games} each, luck taken off."
        )
        return f"{words} {self.disagreement}" if self.disagreement else words

    @property
    def disagreement(self) -> str | None:
        """One sentence on which to trust, where the rollouts and the search disagree."""
        searched = all(ranked.error is not None for ranked in self.moves[:2])
        return (
            self.rollout.disagreement(self.gap, self.margin) if self.rollout and searched else None
        )

    def _repr_svg_(self) -> str:
        verdict = filter(None, [self.gap_words, self.outlook.reason, self.rollout_words])
        caption = [*map(str, self.moves), *verdict, *self.notes]
        return position_svg(self.position, self.best, caption)

    def to_dict(self) -> dict[str, Any]:
        pairs = zip(self.moves, self.plans, strict=True)
        return {
            "position": str(self.position),
            "best": str(self.best),
            "gap": round(self.gap, 4),
            "margin": round(self.margin, 4),
            "moves": [
                ranked.to_dict(continuation_from=self.position)
                | ranked.move.to_dict()
                | {"plan": plan.to_dict()}
                for ranked, plan in pairs
            ],
            "rollout": self.rollout and self.rollout.to_dict(),
            "gap_words": self.gap_words,
            "rollout_words": self.rollout_words,
            "disagreement": self.disagreement,
            **self.outlook.to_dict(),
            "nodes": self.nodes,
            "notes": list(self.notes),
        }


@blocking
async def compare(
    position: Position,
    moves: Iterable[Move | str],
    time: float | None = None,
    nodes: int | None = None,
    *,
    review: Grade | None = None,
    rollouts: int = 0,
    threads: int = 1,
    seed: int | None = None,
    evaluator: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
    cancel: Event | None = None,
) -> Comparison:
    """Searches two or more moves equally, on the same draws, and plays each out `rollouts` times.

    The moves share `time` and `nodes`. `progress` is given the steps done and in all.
    `review` is a reviewed move of this position. Its loss, its lines and its reason are kept, since
    a review also knows the positions that followed.
    """
    named = _read_moves(position, moves)
    check_whole("rollouts", rollouts, 0, MAX_ROLLOUTS)
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    check_review(review, named[0].position)
    # The advice has the seed of a review's, unless one is given, so that the two say the same.
    advice_seed, seed = 0 if review else seed or 0, search_seed(seed)
    distinct = list(dict.fromkeys([*named, review.best] if review else named))

    def report_progress(search_done: float, deals_done: int = 0) -> None:
        if progress:
            progress(int(SEARCH_STEPS * search_done) + deals_done, SEARCH_STEPS + rollouts)

    pending = _choice_after_draw(review, named)
    with InternalEngine(threads=threads, seed=seed, evaluator=evaluator) as engine:
        if pending:
            choices = await resumable(engine.analyse_pending)(pending, time, nodes, cancel=cancel)
            analyses = [_of_one_move(choices, move) for move in distinct]
        else:
            analyses = await engine.analyse_equally(
                position, distinct, time, nodes, report_progress, cancel
            )
    if review:
        analyses = _with_review(analyses, review)
    if pending:  # so that each move's continuation has the real draws
        analyses = [_with_draws(analysis, pending.draws) for analysis in analyses]
    ranked = {move: analysis.moves[0] for move, analysis in zip(distinct, analyses, strict=True)}
    nodes_searched = sum(analysis.nodes for analysis in analyses)
    analyses = [analysis for analysis in analyses if analysis.best in named]
    analyses.sort(key=lambda analysis: _rank(analysis.moves[0]), reverse=True)
    leaders = [analysis.moves[0] for analysis in analyses[:2]]
    view, too_close = named[0].position, _too_close(leaders)
    # An engine with one thread, so that the threat does not depend on `threads`.
    with InternalEngine(seed=advice_seed, evaluator=evaluator) as engine:
        playouts = engine.playouts(view, max(nodes_searched, leaders[0].nodes))
        played_out = {
            m: PlayedOut(ranked[m], await playouts.play(ranked[m], DECISIONS)) for m in named
        }
        first_two = [played_out[leader.move] for leader in leaders]
        if review and review.facts and [r.move for r in leaders] == [review.best, review.move]:
            reason = Reason(review.facts)
        elif pending and not too_close and len(leaders) > 1:
            matchup = Matchup(leaders[1], leaders[0], analyses[1].win)
            reason = Reason(ChoiceAfterDraw(pending, matchup).facts())
        else:
            reason = await reason_for_best(playouts, first_two, too_close, TEST_NODES)
        outlook = await outlook_of(engine, playouts, first_two, analyses[0].win, too_close, reason)
    with InternalEngine(seed=seed, evaluator=evaluator) as engine:
        on_progress = partial(report_progress, 1)
        play_out = resumable(engine.playouts(view, 0).rollouts)
        deals = await play_out(named, rollouts, threads, on_progress, cancel)
    return Comparison(
        position=position,
        moves=tuple(ranked[move] for move in named),
        plans=tuple(plan_of(playouts, played_out[move]) for move in named),
        best=leaders[0].move,
        outlook=outlook,
        rollout=rollout_of(deals) if deals else None,
        nodes=nodes_searched,
        notes=analyses[0].notes + (REVIEW_NOTE,) * bool(review) + (DRAW_NOTE,) * bool(pending),
    )


def _choice_after_draw(review: Grade | None, moves: Sequence[Move]) -> PendingMove | None:
    """The reviewed move's choice after its draws, if all the moves differ only in that choice."""
    if not review or any(move.before_draw != review.move.before_draw for move in moves):
        return None
    return pending_move(moves[0].position, moves[0], review.seen_draws)


def _of_one_move(analysis: Analysis, move: Move) -> Analysis:
    ranked = next(each for each in analysis.moves if each.move == move)
    shares = _shares_with(analysis, ranked.win)
    return replace(analysis, win=shares, moves=(ranked,), nodes=ranked.nodes)


def _shares_with(analysis: Analysis, win: float) -> tuple[float, ...]:
    """Each seat's share, if the mover's were `win`."""
    seat = analysis.moves[0].move.seat or 1
    change = effect_of(analysis.win[seat - 1] - win, seat, analysis.win)
    return tuple(share + part for share, part in zip(analysis.win, change, strict=True))


def _with_draws(analysis: Analysis, draws: Sequence[Move]) -> Analysis:
    (ranked,) = analysis.moves
    return replace(analysis, moves=(replace(ranked, line=(ranked.move, *draws)),))


def _with_review(analyses: Sequence[Analysis], review: Grade) -> list[Analysis]:
    """The analyses of single moves, moved to agree with a review. Only a proof overrules it.

    The review's two moves get its figures. Any other move keeps its distance from the best one.
    """
    known = {ranked.move: ranked for ranked in review.searched}
    seat = (review.best.seat or 1) - 1
    searched_best = next(each.moves[0] for each in analyses if each.best == review.best)
    best_win = known.get(review.best, searched_best).win
    if isinstance(review, Turn) and not known:
        best_win = review.win[seat]

    def adjusted(analysis: Analysis) -> Analysis:
        ranked = analysis.moves[0]
        reviewed = known.get(ranked.move)
        if ranked.proven and not (reviewed and reviewed.proven):
            return analysis
        win = ranked.win + best_win - searched_best.win
        if ranked.move in (review.best, review.move) and review.best != review.move:
            win = best_win - (review.loss if ranked.move == review.move else 0)
            ranked = replace(reviewed or ranked, margin=review.margin / sqrt(2))
        win = min(max(win, 0.0), 1.0)
        return replace(analysis, win=_shares_with(analysis, win), moves=(replace(ranked, win=win),))

    return list(map(adjusted, analyses))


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
