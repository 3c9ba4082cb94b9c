"""The routes that search one position: analysis, and weighing one move against another.

Findings reach the page in the library's words. The keys that hold them end in `_words`.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypedDict, cast

from msgspec import Meta

import solver
from solver import (
    Analysis,
    Comparison,
    Engine,
    InputError,
    Move,
    Outlook,
    Position,
    RankedMove,
    Session,
    _defaults,
)
from solver._text import percent, quote
from solver._web.requests import SearchControl, SearchRequest
from solver._web.views import EstimateView, MoveView, points, view_of_estimate, view_of_move

MOVES_WITH_REPLIES = 10  # the best moves, whose lines the page draws
REPLIES = 3  # of each such line
EXPLAIN_GROWTH = 8  # a running search is explained again once it has this many times the nodes
MAX_ROLLOUTS = 10_000


class AnalyseRequest(SearchRequest):
    position: str


class CompletionsRequest(AnalyseRequest):
    move: str  # an action, and what it drew


class CompareRequest(AnalyseRequest):
    move: str
    best: str | None = None  # without it, a search finds the best other move


class RetryRequest(AnalyseRequest):
    move: str
    best: str


class RolloutsRequest(RetryRequest):
    games: Annotated[int, Meta(ge=1, le=MAX_ROLLOUTS)]


class SpanView(TypedDict):
    """Part of a sentence: plain text, or the name of a seat, a card or the like."""

    text: str
    seat: NotRequired[int]
    prize: NotRequired[Any]


class SentenceView(TypedDict):
    heading: str
    spans: list[SpanView]


class Reply(MoveView[Any]):
    seat: int | None


class RankedMoveView(TypedDict):
    move: str
    win: float
    proven: str | None
    win_words: str
    margin_words: str
    replies: list[Reply]


class ThreatView(TypedDict):
    seat: int
    move: MoveView[Any] | None
    aim: Any
    sentence: SentenceView
    effect_words: str  # the rival's win chance now, and if the threat is ignored


class Insight(TypedDict):
    """Why the best move beats the runner-up, and what follows from it."""

    move: str
    runner_up: MoveView[Any] | None
    too_close: bool
    reasons: list[SentenceView]
    outlook: list[SentenceView]


class Explanation(TypedDict, total=False):
    threat: ThreatView | None
    insight: Insight


class Report(Explanation):
    """An analysis. The keys of Explanation are absent if it was not explained."""

    best: str | None
    win: list[float]
    win_words: list[str]
    nodes: int
    seconds: float
    moves: list[RankedMoveView]
    notes: list[str]


class ComparedMove(RankedMoveView, MoveView[Any]):
    plan: list[SentenceView]


class ComparisonView(TypedDict):
    moves: list[ComparedMove]  # the first is the one that was asked about
    gap: EstimateView
    gap_words: str
    threat: ThreatView | None
    insight: Insight


class RolloutView(TypedDict):
    gap: EstimateView  # its count is the number of games
    rollout_words: str


class Verdict(TypedDict):
    loss: float
    sound: bool
    uncertain: bool
    verdict_words: str


class AnalysisRoutes:
    def __init__(self, components: Sequence[Path], engine: Engine) -> None:
        self._components, self._engine = components, engine

    def stop(self, request: SearchRequest, control: SearchControl) -> None:
        """Does nothing, but like any search it cancels the page's last one."""

    def analyse(self, request: AnalyseRequest, control: SearchControl) -> Report:
        """The threat comes with the first progress, since a player at a table cannot wait."""
        reporter = ProgressReporter()
        analysis = self._engine.analyse(
            self._position(request),
            request.time,
            progress=lambda so_far: control.progress(reporter.report(so_far)),
            cancel=control.cancel,
        )
        return report(analysis) if control.cancel.is_set() else explained_report(analysis)

    def completions(self, request: CompletionsRequest, control: SearchControl) -> Report:
        """Ranks the choices that follow a draw at a real table."""
        pending = Session(self._position(request), dealt=False).begin(request.move)
        return report(self._engine.analyse_pending(pending, request.time, cancel=control.cancel))

    def compare(self, request: CompareRequest, control: SearchControl) -> ComparisonView:
        position = self._position(request)
        move = legal_move(position, "move", request.move)
        if request.best is None or request.best == request.move:
            analysis = self._engine.analyse(position, request.time, cancel=control.cancel)
            other = _best_other_move(analysis, move)
        else:
            other = legal_move(position, "best", request.best)
        comparison = solver.compare(
            position,
            [move, other],
            request.time,
            threads=_defaults.all_cores(),
            cancel=control.cancel,
        )
        moves = [
            _ranked_move(ranked)
            | ranked.move.to_dict()
            | {"plan": [part.to_dict() for part in (plan.gains(), plan.length()) if part]}
            for ranked, plan in zip(comparison.moves, comparison.plans, strict=True)
        ]
        gap, margin = comparison.gap, comparison.margin
        view = {
            "moves": moves,
            "gap": view_of_estimate(gap, gap - margin, gap + margin, comparison.nodes, signed=True),
            "gap_words": _without_notation(comparison.gap_words, comparison),
        }
        return cast(ComparisonView, view | _explanation(comparison.outlook, comparison.best))

    def rollouts(self, request: RolloutsRequest, control: SearchControl) -> RolloutView | None:
        """None if it was cancelled before any game ended."""
        position, move, best = self._two_moves(request)

        def progress(done: int, steps: int) -> None:
            search_steps = steps - request.games  # they come first, and are not games
            control.progress((max(done - search_steps, 0), request.games))

        comparison = solver.compare(
            position,
            [move, best],
            nodes=2,  # one for each move: the page has the result of the search already
            rollouts=request.games,
            threads=_defaults.all_cores(),
            progress=progress,
            cancel=control.cancel,
        )
        if not (rollout := comparison.rollout) or not (words := comparison.rollout_words):
            return None
        gap = view_of_estimate(rollout.gap, rollout.low, rollout.high, rollout.games, signed=True)
        return {"gap": gap, "rollout_words": _without_notation(words, comparison)}

    def retry(self, request: RetryRequest, control: SearchControl) -> Verdict:
        """Grades a second try at a mistake against the review's best move."""
        position, move, best = self._two_moves(request)
        threads = _defaults.all_cores()
        grade = solver.grade(
            position, move, request.time, best=best, threads=threads, cancel=control.cancel
        )
        return cast(Verdict, {key: getattr(grade, key) for key in Verdict.__annotations__})

    def _position(self, request: AnalyseRequest) -> Position:
        return solver.parse(request.position, components=self._components)

    def _two_moves(self, request: RetryRequest) -> tuple[Position, Move, Move]:
        position = self._position(request)
        move = legal_move(position, "move", request.move)
        return position, move, legal_move(position, "best", request.best)


def legal_move(position: Position, field: str, text: str) -> Move:
    """The player's move that is spelled exactly so. `field` names the request's faulty field."""
    move = next((move for move in position.moves() if str(move) == text), None)
    if move is None or position.turn is None:
        raise InputError(field, f"{quote(text)} is not a legal move here")
    return move


def _best_other_move(analysis: Analysis, move: Move) -> Move:
    """Another way to pay for the same purchase counts only if there is no other move."""
    for ranked in (*(payments[0] for payments in analysis.choices), *analysis.moves):
        if ranked.move != move:
            return ranked.move
    raise InputError("move", "that is the only legal move, so there is none to compare it with")


def _without_notation(sentence: str, comparison: Comparison) -> str:
    """The library names the two moves in notation, which the page never shows."""
    chosen, other = (str(ranked.move) for ranked in comparison.moves)
    names = {other: "the alternative", chosen: "the chosen move"}
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<= )({longest_first})(?=[ .])", lambda move: names[move[0]], sentence)


def report(analysis: Analysis, top: int | None = None) -> Report:
    moves = [
        _ranked_move(ranked, REPLIES if rank < MOVES_WITH_REPLIES else 0)
        for rank, ranked in enumerate(analysis.moves[:top])
    ]
    win_words = list(map(percent, analysis.win))
    return cast(Report, analysis.to_dict(0) | {"moves": moves, "win_words": win_words})


def explained_report(analysis: Analysis, top: int | None = None) -> Report:
    """The report, with the threat, and the best move's reason and plan."""
    if analysis.best is None:
        return {**report(analysis, top), "threat": None}
    return {**report(analysis, top), **_explanation(solver.outlook(analysis), analysis.best)}


class ProgressReporter:
    """Reports on a running search. Explaining takes time from it, so most reports go without."""

    def __init__(self) -> None:
        self._explained_nodes = 0

    def report(self, so_far: Analysis) -> Report:
        if so_far.nodes < EXPLAIN_GROWTH * self._explained_nodes:
            return report(so_far)
        self._explained_nodes = so_far.nodes
        return explained_report(so_far)


def _ranked_move(ranked: RankedMove, replies: int = 0) -> dict[str, Any]:
    return ranked.to_dict() | {
        "win_words": ranked.win_words,
        "margin_words": f"+/- {points(ranked.margin)}",
        "replies": [move.to_dict() | {"seat": move.seat} for move in ranked.line[1 : 1 + replies]],
    }


def _explanation(outlook: Outlook, best: Move) -> Explanation:
    threat, runner_up = outlook.threat, outlook.runner_up
    threat_view = None
    if threat:
        effect = f"{percent(threat.before)} → {percent(threat.win)} +/- {points(threat.margin)}"
        extras = {"sentence": threat.sentence.to_dict(), "effect_words": effect}
        threat_view = cast(ThreatView, threat.to_dict() | extras)
    plans = [line for line in outlook.sentences() if not threat or line != threat.sentence]
    return {
        "threat": threat_view,
        "insight": {
            "move": str(best),
            "runner_up": view_of_move(runner_up.move) if runner_up else None,
            "too_close": outlook.too_close,
            "reasons": [cast(SentenceView, fact.sentence.to_dict()) for fact in outlook.facts],
            "outlook": [cast(SentenceView, plan.to_dict()) for plan in plans],
        },
    }
