"""The routes that review: one game, a player's progress over many games, and their puzzles."""

from collections.abc import Sequence
from dataclasses import astuple
from io import BytesIO, StringIO
from pathlib import Path
from typing import Annotated, Any, Literal, TypedDict, cast

from msgspec import Meta

import solver
from solver import Average, Grade, InputError, Ledger, Puzzle, PuzzleSchedule, _defaults
from solver._web.analysis import SentenceView, legal_move
from solver._web.requests import Request, SearchControl, SearchRequest, error_sentence
from solver._web.saved import SavedGames, notes_with_names, seat_names
from solver._web.views import EstimateView, Json, MoveView, points, view_of_estimate

MAX_GAMES = 1000
MAX_COMMENT = 1000  # characters

Depth = Literal["quick", "normal", "deep"]
# Nodes for each search. Unlike seconds, they give the same review each time, so it can be cached.
NODES: dict[Depth, int | None] = {"quick": 8_000, "normal": 30_000, "deep": None}


class ReviewRequest(SearchRequest, kw_only=True):
    """The game is a saved one by `name`, an uploaded file's `data`, or the text of a `record`."""

    name: str | None = None
    data: bytes | None = None  # in base 64
    record: str | None = None
    until_error: bool = False  # review the moves above a faulty line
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


class GradeView(MoveView[Any]):
    position: str
    number: int
    seat: int
    best: str
    best_words: str
    best_parts: Any
    mistake: bool
    uncertain: bool
    loss_words: str
    verdict_words: str
    reasons: list[SentenceView]
    outlook: list[SentenceView]


class TurnView(GradeView):
    win: list[float]
    luck: float
    luck_words: str


class LedgerWords(TypedDict):
    start: list[str]
    errors: list[list[str]]
    luck: list[str]
    residue: list[str]
    result: list[str]


class ReviewView(TypedDict):
    turns: list[TurnView]
    costliest: list[list[int]]
    ledger: Json
    ledger_words: LedgerWords
    final: str
    complete: bool
    names: list[str]
    notes: list[str]
    record: str | None  # None in a review from the first release
    comment: str


class SkippedGame(TypedDict):
    name: str
    problem: str


class FindingView(TypedDict):
    title: str
    value: str
    detail: str


class GameLineView(TypedDict):
    name: str
    half: int | None
    loss: float
    luck: float
    loss_words: str
    luck_words: str
    result_words: str
    costliest: int | None


class SummaryView(TypedDict):
    games: int
    count_words: str
    findings: list[FindingView]
    loss: EstimateView
    luck: EstimateView
    halves: list[EstimateView] | None
    phases: dict[str, EstimateView]
    kinds: dict[str, EstimateView]
    by_game: list[GameLineView]
    notes: list[str]


class ProgressView(TypedDict):
    summary: SummaryView
    skipped: list[SkippedGame]
    complete: bool


class PuzzleView(GradeView):
    name: str  # of its game
    due: bool


class PuzzlesView(TypedDict):
    puzzles: list[PuzzleView]  # those that are due come first, in the order to ask them
    skipped: list[SkippedGame]
    complete: bool
    problem: str | None  # why the schedule cannot be read


class ReviewRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._saved, self._components = saved, saved.components

    def review(self, request: ReviewRequest, control: SearchControl) -> ReviewView:
        if request.name is not None:
            record = self._saved.open_record(request.name)
        else:
            file = StringIO(request.record) if request.data is None else BytesIO(request.data)
            record = solver.load(file, components=self._components, until_error=request.until_error)
        if not any(node.moves for node in record.mainline()):
            raise InputError("record", "it holds a position but no moves; open it in Study")
        review = solver.review(record, **_search_options(request.depth, control))
        # The board itself shows the position's notes, without their notation.
        notes = [note for note in review.notes if note not in record.start.notes]
        extras = {
            "turns": list(map(view_of_grade, review.turns)),
            "names": seat_names(record),
            "notes": notes_with_names(notes, record),
            "record": str(record),
            "comment": record.root.comment[:MAX_COMMENT],  # such as what an import left out
        }
        return view_of_review(review.to_dict() | extras)

    def progress(self, request: PlayerRequest, control: SearchControl) -> ProgressView:
        names, skipped = self._names_by_path(request.names)
        reviews = solver.review_many(list(names), **self._player_options(request, control))
        summary = reviews.summary
        view: Json = summary.to_dict()
        view |= {
            "loss": _average(summary.loss),
            "luck": _average(summary.luck, signed=True),
            "halves": summary.halves and list(map(_average, summary.halves)),
            "phases": {name: _average(loss) for name, loss in summary.phases.items()},
            "kinds": {name: _average(loss) for name, loss in summary.kinds.items()},
        }
        for game in view["by_game"]:
            game["name"] = names[game.pop("source")]
            game["loss_words"] = points(game["loss"])
            game["luck_words"] = points(game["luck"], signed=True)
        for path, name in names.items():
            view["notes"] = [note.replace(path, name) for note in view["notes"]]
        return {
            "summary": cast(SummaryView, view),
            "skipped": skipped + _skipped_games(reviews.skipped, names),
            "complete": reviews.complete,
        }

    def puzzles(self, request: PlayerRequest, control: SearchControl) -> PuzzlesView:
        names, skipped = self._names_by_path(request.names)
        puzzles = solver.puzzles(list(names), **self._player_options(request, control))
        try:
            due, problem = PuzzleSchedule().due(puzzles), None
        except InputError as error:
            due, problem = list(puzzles), error_sentence(error)
        views = [
            view_of_grade(puzzle)
            | {"source": None, "name": names[puzzle.source or ""], "due": puzzle in due}
            for puzzle in (*due, *(puzzle for puzzle in puzzles if puzzle not in due))
        ]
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

    def _names_by_path(self, names: Sequence[str]) -> tuple[dict[str, str], list[SkippedGame]]:
        """A game that is still being played is skipped, since a review shows hidden cards."""
        by_path, skipped = {}, list[SkippedGame]()
        for name in names:
            try:
                self._saved.open_record(name)
                by_path[str(self._saved.store.path(name))] = name
            except InputError as error:
                skipped.append({"name": name, "problem": error_sentence(error)})
        return by_path, skipped

    def _player_options(self, request: PlayerRequest, control: SearchControl) -> dict[str, Any]:
        player = {"me": request.me, "components": self._components}
        return player | _search_options(request.depth, control)


def view_of_grade(grade: Grade) -> Json:
    """With the parts of its two moves, from which the page draws them."""
    parts, best_parts = (move.to_dict()["parts"] for move in (grade.move, grade.best))
    return grade.to_dict() | {"parts": parts, "best_parts": best_parts}


def view_of_review(review: Json) -> ReviewView:
    """Adds the luck and the ledger in words to a review's JSON."""
    for turn in review["turns"]:
        turn["luck_words"] = points(turn["luck"], signed=True)
    rows = (review["ledger"][key] for key in ("start", "errors", "luck", "result"))
    ledger = Ledger(*rows).to_digits(3)  # so that the figures add up as they are shown

    def changes(shares: Sequence[float]) -> list[str]:
        return [points(share, signed=True) for share in shares]

    review["ledger_words"] = LedgerWords(
        start=list(map(points, ledger.start)),
        errors=list(map(changes, ledger.errors)),
        luck=changes(ledger.luck),
        residue=changes(ledger.residue),
        result=list(map(points, ledger.result)),
    )
    return cast(ReviewView, review)


def _average(average: Average, *, signed: bool = False) -> EstimateView:
    return view_of_estimate(*astuple(average), signed=signed)


def _search_options(depth: Depth, control: SearchControl) -> dict[str, Any]:
    return {
        "nodes": NODES[depth],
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
