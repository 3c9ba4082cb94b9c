"""The routes for positions, searches and reviews. They keep nothing: the page sends it all."""

import random
from itertools import chain, repeat
from typing import Any

import solver
from solver import Engine, InputError, Move, Position, defaults, text
from solver._web import requests
from solver._web.advice import advice, report
from solver._web.saved import SavedGames
from solver._web.searches import Hooks
from solver._web.seats import seat_names
from solver._web.views import view_of

REVIEW_SECONDS = 300.0  # for all the searches of a review


class Desk:
    def __init__(self, saved: SavedGames, engine: Engine) -> None:
        self._saved, self._engine, self._sets = saved, engine, saved.components

    def deal(self, request: requests.DealRequest) -> dict[str, Any]:
        game, players = request.game, request.players
        return view_of(solver.new(game, players, rules=request.rules, components=self._sets))

    def position(self, request: requests.PositionRequest) -> dict[str, Any]:
        """A position, or the last one of a record; with `seat`, as that seat sees it."""
        if "\n" in request.position.strip():
            position = solver.loads(request.position, components=self._sets).position
        else:
            position = solver.parse(request.position, components=self._sets)
        return view_of(position if request.seat is None else position.view(request.seat))

    def apply(self, request: requests.ApplyRequest) -> dict[str, Any]:
        """Chance is left open, unless it is to act and the move is empty."""
        position = solver.parse(request.position, components=self._sets)
        if not request.move and (chances := position.chances()):
            outcomes, odds = zip(*chances, strict=True)
            return view_of(position.play(random.choices(outcomes, odds)[0]))
        return view_of(position.play(request.move))

    def analyse(self, request: requests.AnalyseRequest, hooks: Hooks) -> dict[str, Any]:
        """The threat comes with the first progress, as a player at a table cannot wait."""
        reports = chain([advice], repeat(report))
        analysis = self._engine.analyse(
            solver.parse(request.position, components=self._sets),
            request.time,
            progress=lambda so_far: hooks.progress(next(reports)(so_far)),
            cancel=hooks.cancel,
        )
        return report(analysis) if hooks.cancel.is_set() else advice(analysis)

    def retry(self, request: requests.RetryRequest, hooks: Hooks) -> dict[str, Any]:
        """Weighs a second try at a mistake against the review's best move."""
        position = solver.parse(request.position, components=self._sets)
        tried, best = _legal(position, "move", request.move), _legal(position, "best", request.best)
        grade = solver.grade(
            position,
            tried,
            request.time,
            best=best,
            threads=defaults.all_cores(),
            cancel=hooks.cancel,
        )
        return {"loss": grade.loss, "margin": grade.margin, "sound": grade.sound}

    def review(self, request: requests.ReviewRequest, hooks: Hooks) -> dict[str, Any]:
        if request.name is not None:
            record = self._saved.finished(request.name)
        else:
            record = solver.loads(request.record or "", components=self._sets)
        searches = 2 * sum(len(node.moves) for node in record.mainline())  # at most
        if not searches:
            raise InputError("record", "it holds a position but no moves; open it in Study")
        time = min(request.time or defaults.SECONDS, REVIEW_SECONDS / searches)
        review = solver.review(
            record,
            time,
            threads=defaults.all_cores(),
            progress=lambda *done: hooks.progress(done),
            cancel=hooks.cancel,
        )
        found = review.to_dict() | {"names": seat_names(record), "record": str(record)}
        for turn, row in zip(review.turns, found["turns"], strict=True):
            row |= {
                "parts": turn.move.to_dict()["parts"],
                "best_parts": turn.best.to_dict()["parts"],
            }
        return found


def _legal(position: Position, field: str, given: str) -> Move:
    move = next((move for move in position.moves() if str(move) == given), None)
    if move is None or position.turn is None:
        raise InputError(field, f"{text.quote(given)} is not a legal move here")
    return move


def decode(request: requests.DecodeRequest) -> str:
    """The text of an uploaded file, whatever its encoding."""
    return text.decode(request.data)


def stop(request: requests.SearchRequest, hooks: Hooks) -> None:
    """Like any search, it cancels the page's last one."""
