"""The routes that review: one game, a player's progress over many games, and their puzzles."""

from collections.abc import Sequence
from dataclasses import astuple, replace
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, Literal, NotRequired, TypedDict, cast

from msgspec import Meta

import solver
from solver import Average, InputError, Puzzle, PuzzleSchedule, Record, Review, Summary, _defaults
from solver._jobs import pause, resumable
from solver._web.analysis import legal_move
from solver._web.collection import check_has_moves
from solver._web.grades import GradeView, SentenceView, SentGrades
from solver._web.requests import Request, SearchControl, SearchRequest, error_sentence
from solver._web.saved import (
    MAX_TITLE,
    TITLE_TAG,
    GameResult,
    SavedGames,
    notes_with_names,
    result_at,
    seat_names,
)
from solver._web.views import EstimateView, Json, view_of_estimate

MAX_GAMES = 1000
MAX_COMMENT = 1000  # characters

LEDGER_DIGITS = 3  # as the page shows its shares, so that the figures add up there

Depth = Literal["quick", "normal", "deep", "deepest"]
# Unlike seconds, these limits give the same review each time, so it can be cached.
LIMITS: dict[Depth, dict[str, int]] = {
    "quick": {"nodes": 8_000},
    "normal": {"depth": 1},
    "deep": {"depth": 2},
    "deepest": {"depth": 3},
}


class ReviewRequest(SearchRequest, kw_only=True):
    name: str  # of a saved game
    depth: Depth = "normal"


class PlayerRequest(SearchRequest):
    names: Annotated[list[str], Meta(min_length=1, max_length=MAX_GAMES)]  # of games, oldest first
    me: str | int  # the player's name or seat
    depth: Depth


class PuzzleResultRequest(Request):
    position: str
    move: str
    best: str
    solved: bool


class GameGradeView(GradeView):
    """The grade of a move that was played in a game."""

    position: str
    number: int
    seat: int


class TurnView(GameGradeView):
    win: list[float]
    luck: float


class LedgerView(TypedDict):
    start: list[float]
    errors: list[list[float]]
    luck: list[float]
    residue: list[float]
    result: list[float]


class StoryView(TypedDict):
    result: SentenceView
    accuracy: SentenceView
    turning_move: int | None
    turning_point: SentenceView
    practice: list[SentenceView]  # by seat


class ReviewView(TypedDict):
    title: str
    story: StoryView | None  # None in a review that an earlier release left in the browser
    turns: list[TurnView]
    costliest: list[list[int]]
    ledger: LedgerView
    final: str
    complete: bool
    names: list[str]
    notes: list[str]
    record: str | None  # None in a review from the first release
    comment: str
    ending: NotRequired[GameResult]  # not in a review that an earlier release left in the browser


class SkippedGame(TypedDict):
    name: str
    problem: str


class FindingView(TypedDict):
    title: str
    value: str
    detail: str


class CauseView(TypedDict):
    title: str
    practice: str
    loss: float
    cost_words: str


class GameLineView(TypedDict):
    name: str
    half: int | None
    loss: float
    luck: float
    accuracy: float | None
    result_words: str
    costliest: int | None


class SummaryView(TypedDict):
    title: str  # of the game
    count_words: str
    findings: list[FindingView]
    loss: EstimateView
    luck: EstimateView
    halves: list[EstimateView] | None
    phases: dict[str, EstimateView]
    kinds: dict[str, EstimateView]
    causes: list[CauseView]
    by_game: list[GameLineView]
    notes: list[str]


class ProgressView(TypedDict):
    summaries: list[SummaryView]  # one for each game, such as Splendor; the most played first
    skipped: list[SkippedGame]
    complete: bool


class PuzzleView(GameGradeView):
    name: str  # of its game
    due: bool


class PuzzlesView(TypedDict):
    puzzles: list[PuzzleView]  # those that are due come first, in the order to ask them
    skipped: list[SkippedGame]
    complete: bool
    problem: str | None  # why the schedule cannot be read


class ReviewRoutes:
    def __init__(self, saved: SavedGames, grades: SentGrades) -> None:
        self._saved, self._components, self._grades = saved, saved.components, grades

    async def review(self, request: ReviewRequest, control: SearchControl) -> ReviewView:
        record, review = await self._review(request, control)
        # The board itself shows the position's notes, without their notation.
        notes = [note for note in review.notes if note not in record.start.notes]
        extras = {
            "title": record.tags.get(TITLE_TAG) or review.title,
            "turns": list(map(self._grades.view, review.turns)),
            "ledger": review.ledger.to_digits(LEDGER_DIGITS).to_dict(),
            "notes": notes_with_names(notes, record),
            "record": str(record),
            "comment": record.root.comment[:MAX_COMMENT],  # such as what an import left out
            "ending": result_at(record, record.end),
        }
        return cast(ReviewView, review.to_dict() | extras)

    async def annotated_record(self, request: ReviewRequest, control: SearchControl) -> str:
        """The game with the review's comments and better lines."""
        record, review = await self._review(request, control)
        annotated = review.annotated(record)
        title = record.tags.get(TITLE_TAG) or solver.game_info(record.start.game).title
        annotated.tags[TITLE_TAG] = f"Annotated: {title.removeprefix('Annotated: ')}"[:MAX_TITLE]
        return str(annotated)

    async def progress(self, request: PlayerRequest, control: SearchControl) -> ProgressView:
        names, skipped = await self._names_by_path(request.names)
        options = self._player_options(request, control)
        reviews = await resumable(solver.review_many)(list(names), **options)
        summaries = sorted(reviews.summaries.values(), key=lambda summary: -summary.games)
        return {
            "summaries": [_summary(summary, names) for summary in summaries or [reviews.summary]],
            "skipped": skipped + _skipped_games(reviews.skipped, names),
            "complete": reviews.complete,
        }

    async def puzzles(self, request: PlayerRequest, control: SearchControl) -> PuzzlesView:
        names, skipped = await self._names_by_path(request.names)
        options = self._player_options(request, control)
        puzzles = await resumable(solver.puzzles)(list(names), **options)
        try:
            due, problem = PuzzleSchedule().due(puzzles), None
        except InputError as error:
            due, problem = list(puzzles), error_sentence(error)
        views = []
        for puzzle in chain(due, (puzzle for puzzle in puzzles if puzzle not in due)):
            place = {"source": None, "name": names[puzzle.source or ""], "due": puzzle in due}
            views.append(self._grades.view(puzzle) | place)
            await pause()
        return {
            "puzzles": cast(list[PuzzleView], views),
            "skipped": skipped + _skipped_games(puzzles.skipped, names),
            "complete": puzzles.complete,
            "problem": problem,
        }

    def puzzle_mark(self, request: PuzzleResultRequest) -> str:
        """Records the result of a first try, and gives the day on which the puzzle is next due."""
        position = solver.parse(request.position, components=self._components)
        move = legal_move(position, "move", request.move)
        best = legal_move(position, "best", request.best)
        # The schedule knows a puzzle by its position alone.
        puzzle = Puzzle(move, best, 0, 0, position=position, number=0, source=None)
        schedule = PuzzleSchedule()
        try:
            return schedule.mark(puzzle, request.solved).isoformat()
        except OSError as error:
            cause = f"{schedule.path} cannot be written: {error.strerror or error}"
            raise InputError("save", cause) from None

    async def _review(
        self, request: ReviewRequest, control: SearchControl
    ) -> tuple[Record, Review]:
        """The review calls the players what the page calls them."""
        record = self._saved.open_record(request.name)
        check_has_moves(record)
        review = await resumable(solver.review)(record, **_search_options(request.depth, control))
        return record, replace(review, names=tuple(seat_names(record)))

    async def _names_by_path(
        self, names: Sequence[str]
    ) -> tuple[dict[str, str], list[SkippedGame]]:
        """A game that is still being played is skipped, since a review shows hidden cards."""
        by_path, skipped = {}, list[SkippedGame]()
        for name in names:
            try:
                self._saved.open_record(name)
                by_path[str(self._saved.store.path(name))] = name
            except InputError as error:
                skipped.append({"name": name, "problem": error_sentence(error)})
            await pause()
        return by_path, skipped

    def _player_options(self, request: PlayerRequest, control: SearchControl) -> dict[str, Any]:
        player = {"me": request.me, "components": self._components}
        return player | _search_options(request.depth, control)


def _summary(summary: Summary, names_by_path: dict[str, str]) -> SummaryView:
    view: Json = summary.to_dict() | {
        "loss": _average(summary.loss),
        "luck": _average(summary.luck, signed=True),
        "halves": summary.halves and list(map(_average, summary.halves)),
        "phases": {name: _average(loss) for name, loss in summary.phases.items()},
        "kinds": {name: _average(loss) for name, loss in summary.kinds.items()},
    }
    for game in view["by_game"]:
        game["name"] = names_by_path[game.pop("source")]
    for path, name in names_by_path.items():
        view["notes"] = [note.replace(path, name) for note in view["notes"]]
    return cast(SummaryView, view)


def _average(average: Average, *, signed: bool = False) -> EstimateView:
    return view_of_estimate(*astuple(average), signed=signed)


def _search_options(depth: Depth, control: SearchControl) -> dict[str, Any]:
    return {
        **LIMITS[depth],
        "cache": True,
        "threads": _defaults.all_cores(),
        "progress": lambda *done_and_total: control.progress(done_and_total),
        "cancel": control.cancel,
    }


def _skipped_games(errors: Sequence[InputError], names: dict[str, str]) -> list[SkippedGame]:
    return [
        {
            "name": names.get(path := error.source or "", Path(path).name),
            "problem": error_sentence(InputError(error.cause)),
        }
        for error in errors
    ]
