"""The routes for positions and searches. They keep nothing: the page sends it all."""

import random
from contextlib import suppress
from io import BytesIO
from typing import Any

import solver
from solver import Engine, InputError
from solver._web import requests
from solver._web.advice import Commentary, advice, report
from solver._web.saved import SavedGames
from solver._web.searches import Hooks
from solver._web.seats import seat_names, with_names
from solver._web.views import View, view_of


class Desk:
    def __init__(self, saved: SavedGames, engine: Engine) -> None:
        self._engine, self._sets = engine, saved.components

    def deal(self, request: requests.DealRequest) -> View[Any, Any]:
        game, players = request.game, request.players
        return view_of(solver.new(game, players, rules=request.rules, components=self._sets))

    def position(self, request: requests.PositionRequest) -> View[Any, Any]:
        """A position, or the last one of a record; with `seat`, as that seat sees it."""
        if "\n" in request.position.strip():
            position = solver.loads(request.position, components=self._sets).position
        else:
            position = solver.parse(request.position, components=self._sets)
        return view_of(position if request.seat is None else position.view(request.seat))

    def decode(self, request: requests.DecodeRequest) -> dict[str, Any]:
        """An uploaded file as a record in our notation, and the notes from reading it."""
        record = solver.load(BytesIO(request.data), components=self._sets)
        names, on_board = seat_names(record), record.position.notes
        notes = [with_names(note, names) for note in record.notes if note not in on_board]
        return {"record": str(record), "notes": notes}

    def moves_before_error(self, request: requests.DecodeRequest) -> int:
        """How many moves an uploaded record has above a faulty line; 0 if it has no such line."""
        try:
            solver.load(BytesIO(request.data), components=self._sets)
        except InputError:
            with suppress(InputError):
                record = solver.load(BytesIO(request.data), components=self._sets, until_error=True)
                return sum(node.move is not None for node in record.mainline())
        return 0

    def apply(self, request: requests.ApplyRequest) -> View[Any, Any]:
        """Chance is left open, unless it is to act and the move is empty."""
        position = solver.parse(request.position, components=self._sets)
        if not request.move and (chances := position.chances()):
            outcomes, odds = zip(*chances, strict=True)
            return view_of(position.play(random.choices(outcomes, odds)[0]))
        return view_of(position.play(request.move))

    def analyse(self, request: requests.AnalyseRequest, hooks: Hooks) -> dict[str, Any]:
        """The threat comes with the first progress, as a player at a table cannot wait."""
        commentary = Commentary()
        analysis = self._engine.analyse(
            solver.parse(request.position, components=self._sets),
            request.time,
            progress=lambda so_far: hooks.progress(commentary(so_far)),
            cancel=hooks.cancel,
        )
        return report(analysis) if hooks.cancel.is_set() else advice(analysis)


def stop(request: requests.SearchRequest, hooks: Hooks) -> None:
    """Like any search, it cancels the page's last one."""
