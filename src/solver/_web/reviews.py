"""The routes that review: one game, a player's many games, and the puzzles in them."""

from collections.abc import Sequence
from io import BytesIO, StringIO
from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

import solver
from solver import InputError, Puzzle, PuzzleSchedule, _defaults, defaults
from solver._web.comparing import legal, pictures
from solver._web.messages import sentence
from solver._web.requests import Request, SearchRequest
from solver._web.saved import SavedGames
from solver._web.searches import Hooks
from solver._web.seats import seat_names, with_names
from solver._web.views import Json

REVIEW_SECONDS = 300.0  # for all the searches of a review that is limited by time
MAX_REVIEW_SECONDS = 1  # for each of them
MAX_GAMES = 1000
LONGEST_COMMENT = 1000

Depth = Literal["quick", "normal", "deep"]
# Nodes a search. Unlike seconds, they give the same review each time, so the cache can hold it.
NODES: dict[Depth, int | None] = {"quick": 8_000, "normal": 30_000, "deep": None}


class ReviewRequest(SearchRequest, kw_only=True):
    """The game is a saved one by `name`, an uploaded file's `data`, or the text of a `record`."""

    name: str | None = None
    data: bytes | None = None  # in base 64
    record: str | None = None
    until_error: bool = False  # review the moves above a faulty line
    depth: Depth | None = None
    time: Annotated[float, Meta(gt=0, le=MAX_REVIEW_SECONDS)] | None = None  # without a depth


class PlayerRequest(SearchRequest):
    names: Annotated[list[str], Meta(min_length=1, max_length=MAX_GAMES)]  # the earliest first
    me: str | int
    depth: Depth


class MarkRequest(Request):
    position: str
    move: str
    best: str
    solved: bool


class Reviewing:
    def __init__(self, saved: SavedGames) -> None:
        self._saved, self._sets = saved, saved.components

    def review(self, request: ReviewRequest, hooks: Hooks) -> Json:
        if request.name is not None:
            record = self._saved.finished(request.name)
        else:
            file = StringIO(request.record) if request.data is None else BytesIO(request.data)
            record = solver.load(file, components=self._sets, until_error=request.until_error)
        searches = 2 * sum(len(node.moves) for node in record.mainline())  # at most
        if not searches:
            raise InputError("record", "it holds a position but no moves; open it in Study")
        if request.depth:
            review = solver.review(record, nodes=NODES[request.depth], cache=True, **_run(hooks))
        else:
            time = min(request.time or defaults.SECONDS, REVIEW_SECONDS / searches)
            review = solver.review(record, time, **_run(hooks))
        names = seat_names(record)
        found: Json = review.to_dict() | {"names": names, "record": str(record)}
        found["comment"] = record.root.comment[:LONGEST_COMMENT]  # such as what an import left out
        on_board = record.start.notes  # which shows them itself, without their notation
        found["notes"] = [with_names(note, names) for note in review.notes if note not in on_board]
        for turn, row in zip(review.turns, found["turns"], strict=True):
            row |= pictures(turn)
        return found

    def progress(self, request: PlayerRequest, hooks: Hooks) -> Json:
        names, skipped = self._files(request.names)
        found = solver.review_many(list(names), **self._asked(request, hooks))
        summary = found.summary.to_dict()
        for line in summary["by_game"]:
            line["name"] = names[line.pop("source")]
        for path, name in names.items():
            summary["notes"] = [note.replace(path, name) for note in summary["notes"]]
        skipped += _skipped(found.skipped, names)
        return {"summary": summary, "skipped": skipped, "complete": found.complete}

    def puzzles(self, request: PlayerRequest, hooks: Hooks) -> Json:
        """Those that are due come first, in the order to ask them."""
        names, skipped = self._files(request.names)
        found = solver.puzzles(list(names), **self._asked(request, hooks))
        try:
            due, problem = PuzzleSchedule().due(found), None
        except InputError as error:
            due, problem = list(found), sentence(error)
        rows = [
            puzzle.to_dict()
            | pictures(puzzle)
            | {"source": None, "name": names[puzzle.source or ""], "due": puzzle in due}
            for puzzle in (*due, *(one for one in found if one not in due))
        ]
        skipped += _skipped(found.skipped, names)
        return {"puzzles": rows, "skipped": skipped, "complete": found.complete, "problem": problem}

    def puzzle_mark(self, request: MarkRequest) -> str:
        """Notes a first try, and gives the day from which the puzzle is due again."""
        position = solver.parse(request.position, components=self._sets)
        move, best = legal(position, "move", request.move), legal(position, "best", request.best)
        # The schedule knows a puzzle by its position alone.
        puzzle = Puzzle(move, best, 0, 0, position=position, number=0, source=None)
        schedule = PuzzleSchedule()
        try:
            return schedule.mark(puzzle, request.solved).isoformat()
        except OSError as error:
            cause = f"{schedule.path} cannot be written: {error.strerror or error}"
            raise InputError("save", cause) from None

    def _files(self, names: Sequence[str]) -> tuple[dict[str, str], list[Json]]:
        """The names by their files, without any game whose secrets may not be told yet."""
        files, skipped = {}, []
        for name in names:
            try:
                self._saved.finished(name)
                files[str(self._saved.store.path(name))] = name
            except InputError as error:
                skipped.append({"name": name, "problem": sentence(error)})
        return files, skipped

    def _asked(self, request: PlayerRequest, hooks: Hooks) -> dict[str, Any]:
        nodes = NODES[request.depth]
        return _run(hooks, nodes=nodes, me=request.me, components=self._sets, cache=True)


def _run(hooks: Hooks, **more: object) -> dict[str, Any]:
    def tell(*done: float) -> None:
        hooks.progress(done)

    return {"threads": _defaults.all_cores(), "progress": tell, "cancel": hooks.cancel, **more}


def _skipped(errors: Sequence[InputError], names: dict[str, str]) -> list[Json]:
    return [
        {"name": names.get(source := error.source or "", Path(source).name)}
        | {"problem": sentence(InputError(error.cause))}
        for error in errors
    ]
