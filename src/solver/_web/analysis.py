"""The routes that search one position: analysis, and weighing one move against another.

Findings reach the page in the library's words. The keys that hold them end in `_words`.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, cast

from msgspec import Meta

import solver
from solver import (
    Analysis,
    Engine,
    InputError,
    Move,
    Outlook,
    Position,
    RankedMove,
    Session,
    _defaults,
)
from solver._jobs import resumable, supervise
from solver._text import percent, quote
from solver._web.grades import (
    ContinuationView,
    GradeView,
    SentenceView,
    SentGrades,
    SpotView,
    named_sentences,
)
from solver._web.requests import Request, SearchControl, SearchRequest
from solver._web.views import EstimateView, MoveView, view_of_estimate, view_of_move

MOVES_WITH_REPLIES = 10  # the best moves, whose lines the page draws
REPLIES = 3  # of each such line
EXPLAIN_GROWTH = 8  # a running search is explained again once it has this many times the nodes
MAX_ROLLOUTS = 10_000


class AnalyseRequest(SearchRequest, kw_only=True):
    position: str
    names: tuple[str, ...] = ()  # what the sentences call each seat


class CompletionsRequest(AnalyseRequest):
    move: str  # an action, and what it drew


class CompareRequest(AnalyseRequest):
    move: str
    best: str | None = None  # without it, a search finds the best other move
    grade: str | None = None  # the id of a grade in this position, whose findings are kept


class RetryRequest(AnalyseRequest):
    move: str
    best: str
    grade: str | None = None  # the id of the grade that is tried again


class RolloutsRequest(RetryRequest, kw_only=True):
    games: Annotated[int, Meta(ge=1, le=MAX_ROLLOUTS)]
    # What the comparison on show found for the two moves.
    gap: Annotated[float, Meta(ge=-1, le=1)]
    margin: Annotated[float, Meta(ge=0, le=1)]


class ContinuationRequest(Request):
    """The position, and one ranked move of its report."""

    position: str
    line: Annotated[list[str], Meta(min_length=1)]
    nodes: Annotated[int, Meta(ge=0)]
    proven: Literal["win", "loss"] | None


class Reply(MoveView[Any]):
    seat: int | None


class RankedMoveView(TypedDict):
    move: str
    win: float
    margin: float
    proven: Literal["win", "loss"] | None
    line: list[str]
    nodes: int
    win_words: str
    replies: list[Reply]


class Insight(TypedDict):
    """Why the best move beats the runner-up, and what follows from it."""

    move: str
    runner_up: MoveView[Any] | None
    too_close: bool
    hint: SentenceView
    reasons: list[SentenceView]
    spots: list[SpotView]
    details: list[SentenceView]
    outlook: list[SentenceView]


class Explanation(TypedDict, total=False):
    threat: SentenceView | None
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
    margin: float  # of the gap
    threat: SentenceView | None
    insight: Insight


class RolloutView(TypedDict):
    gap: EstimateView  # its count is the number of games
    disagreement: str | None  # which to trust, if the search is at odds with them


class AnalysisRoutes:
    def __init__(self, components: Sequence[Path], engine: Engine, grades: SentGrades) -> None:
        self._components, self._engine, self._grades = components, engine, grades

    def stop(self, request: SearchRequest, control: SearchControl) -> None:
        """Does nothing, but like any search it cancels the page's last one."""

    async def analyse(self, request: AnalyseRequest, control: SearchControl) -> Report:
        """The threat comes with the first progress, since a player at a table cannot wait."""
        reporter, unsent = ProgressReporter(request.names), list[Analysis]()

        async def send_progress() -> None:
            """Explaining takes slices of its own, and the search's callback cannot pause."""
            while unsent:
                control.progress(await reporter.report(unsent.pop(0)))

        search = resumable(self._engine.analyse)(
            self._position(request), request.time, progress=unsent.append, cancel=control.cancel
        )
        analysis = await supervise(search, send_progress)
        if control.cancel.is_set():
            return report(analysis)
        return await explained_report(analysis, request.names)

    async def continuation(self, request: ContinuationRequest) -> ContinuationView:
        """A ranked move's line, through draws. Reports leave it out, since it takes searches."""
        position = solver.parse(request.position, components=self._components)
        line = [legal_move(position.view(position.turn or 1), "line", request.line[0])]
        for text in request.line[1:]:
            line.append(line[-1].position.play(line[-1]).parse_move(text))
        ranked = RankedMove(line[0], 0, None, request.proven, tuple(line), request.nodes)
        continuation = await resumable(ranked.find_continuation)()
        return cast(ContinuationView, continuation.to_dict())

    async def completions(self, request: CompletionsRequest, control: SearchControl) -> Report:
        """Ranks the choices that follow a draw at a real table."""
        pending = Session(self._position(request), dealt=False).begin(request.move)
        analyse = resumable(self._engine.analyse_pending)
        return report(await analyse(pending, request.time, cancel=control.cancel))

    async def compare(self, request: CompareRequest, control: SearchControl) -> ComparisonView:
        position = self._position(request)
        move = legal_move(position, "move", request.move)
        if request.best is None or request.best == request.move:
            analyse = resumable(self._engine.analyse)
            analysis = await analyse(position, request.time, cancel=control.cancel)
            other = _best_other_move(analysis, move)
        else:
            other = legal_move(position, "best", request.best)
        comparison = await resumable(solver.compare)(
            position,
            [move, other],
            request.time,
            review=self._grades.get(request.grade) if request.grade else None,
            threads=_defaults.all_cores(),
            cancel=control.cancel,
        )
        moves = [
            _ranked_move(ranked)
            | ranked.move.to_dict()
            | {"plan": named_sentences(filter(None, (plan.gains(), plan.length())), request.names)}
            for ranked, plan in zip(comparison.moves, comparison.plans, strict=True)
        ]
        gap, margin = comparison.gap, comparison.margin
        view = {
            "moves": moves,
            "gap": view_of_estimate(gap, gap - margin, gap + margin, comparison.nodes, signed=True),
            "margin": margin,
        }
        explanation = _explanation(comparison.outlook, comparison.best, request.names)
        return cast(ComparisonView, view | explanation)

    async def rollouts(
        self, request: RolloutsRequest, control: SearchControl
    ) -> RolloutView | None:
        """None if it was cancelled before any game ended."""
        position, move, best = self._two_moves(request)

        def progress(done: int, steps: int) -> None:
            search_steps = steps - request.games  # they come first, and are not games
            control.progress((max(done - search_steps, 0), request.games))

        comparison = await resumable(solver.compare)(
            position,
            [move, best],
            nodes=2,  # one for each move: the page has the result of the search already
            rollouts=request.games,
            threads=_defaults.all_cores(),
            progress=progress,
            cancel=control.cancel,
        )
        if not (rollout := comparison.rollout):
            return None
        gap = view_of_estimate(rollout.gap, rollout.low, rollout.high, rollout.games, signed=True)
        return {"gap": gap, "disagreement": rollout.disagreement(request.gap, request.margin)}

    async def retry(self, request: RetryRequest, control: SearchControl) -> GradeView:
        """Grades and explains a second try at a mistake, against the review's best move."""
        position, move, best = self._two_moves(request)
        threads = _defaults.all_cores()
        review = self._grades.get(request.grade) if request.grade else None
        grade = await resumable(solver.grade)(
            position,
            move,
            request.time,
            best=None if review else best,
            review=review,
            threads=threads,
            cancel=control.cancel,
        )
        return cast(GradeView, self._grades.view(grade.with_names(request.names)))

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


def report(analysis: Analysis, top: int | None = None) -> Report:
    moves = [
        _ranked_move(ranked, REPLIES if rank < MOVES_WITH_REPLIES else 0)
        for rank, ranked in enumerate(analysis.moves[:top])
    ]
    win_words = list(map(percent, analysis.win))
    return cast(Report, analysis.to_dict(0) | {"moves": moves, "win_words": win_words})


async def explained_report(
    analysis: Analysis, names: Sequence[str], top: int | None = None
) -> Report:
    """The report, with the threat, and the best move's reason and plan."""
    if analysis.best is None:
        return {**report(analysis, top), "threat": None}
    outlook = await resumable(solver.outlook)(analysis)
    return {**report(analysis, top), **_explanation(outlook, analysis.best, names)}


class ProgressReporter:
    """Reports on a running search. Explaining takes time from it, so most reports go without."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names, self._explained_nodes = names, 0

    async def report(self, so_far: Analysis) -> Report:
        if so_far.nodes < EXPLAIN_GROWTH * self._explained_nodes:
            return report(so_far)
        self._explained_nodes = so_far.nodes
        return await explained_report(so_far, self._names)


def _ranked_move(ranked: RankedMove, replies: int = 0) -> dict[str, Any]:
    return ranked.to_dict() | {
        "win_words": ranked.win_words,
        "replies": [move.to_dict() | {"seat": move.seat} for move in ranked.line[1 : 1 + replies]],
    }


def _explanation(outlook: Outlook, best: Move, names: Sequence[str]) -> Explanation:
    threat, runner_up, facts = outlook.threat, outlook.runner_up, outlook.facts
    plans = [line for line in outlook.sentences() if not threat or line != threat.sentence]
    return {
        "threat": named_sentences([threat.sentence], names)[0] if threat else None,
        "insight": {
            "move": str(best),
            "runner_up": view_of_move(runner_up.move) if runner_up else None,
            "too_close": outlook.too_close,
            "hint": named_sentences([outlook.hint], names)[0],
            "reasons": named_sentences((fact.sentence for fact in facts[:1]), names),
            "spots": facts[0].to_dict()["spots"] if facts else [],
            "details": named_sentences((fact.sentence for fact in facts[1:]), names),
            "outlook": named_sentences(plans, names),
        },
    }
