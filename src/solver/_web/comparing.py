"""The routes that weigh one move against another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

from msgspec import Meta

import solver
from solver import Engine, Grade, InputError, Move, Position, _defaults, _text
from solver._web.advice import explained
from solver._web.requests import AnalyseRequest, RetryRequest
from solver._web.searches import Hooks
from solver._web.views import Json

MAX_ROLLOUTS = 10_000


class CompareRequest(AnalyseRequest):
    move: str
    best: str | None = None  # without it, a search finds the best other move


class RolloutRequest(RetryRequest):
    games: Annotated[int, Meta(ge=1, le=MAX_ROLLOUTS)]


class Comparing:
    def __init__(self, components: Sequence[Path], engine: Engine) -> None:
        self._sets, self._engine = components, engine

    def compare(self, request: CompareRequest, hooks: Hooks) -> Json:
        """The first of the moves is the one that was asked about."""
        position = solver.parse(request.position, components=self._sets)
        move = legal(position, "move", request.move)
        if request.best in (None, request.move):
            rival = self._best_other(position, move, request.time, hooks)
        else:
            rival = legal(position, "best", request.best or "")
        found = solver.compare(
            position,
            [move, rival],
            request.time,
            threads=_defaults.all_cores(),
            cancel=hooks.cancel,
        )
        rows = [
            ranked.to_dict()
            | ranked.move.to_dict()
            | {"plan": [one.to_dict() for one in (plan.gains(), plan.length()) if one]}
            for ranked, plan in zip(found.moves, found.plans, strict=True)
        ]
        weighed = {"moves": rows, "gap": found.gap, "margin": found.margin}
        return weighed | explained(found.outlook, found.best)

    def rollouts(self, request: RolloutRequest, hooks: Hooks) -> Json | None:
        position = solver.parse(request.position, components=self._sets)
        moves = [legal(position, "move", request.move), legal(position, "best", request.best)]
        found = solver.compare(
            position,
            moves,
            nodes=len(moves),  # the page has the search already
            rollouts=request.games,
            threads=_defaults.all_cores(),
            # The search's steps come first, and are none of the games.
            progress=lambda done, steps: hooks.progress(
                (max(done - steps + request.games, 0), request.games)
            ),
            cancel=hooks.cancel,
        )
        return found.rollout.to_dict() if found.rollout else None

    def retry(self, request: RetryRequest, hooks: Hooks) -> Json:
        """Weighs a second try at a mistake against the review's best move."""
        position = solver.parse(request.position, components=self._sets)
        tried, best = legal(position, "move", request.move), legal(position, "best", request.best)
        grade = solver.grade(
            position,
            tried,
            request.time,
            best=best,
            threads=_defaults.all_cores(),
            cancel=hooks.cancel,
        )
        return {key: getattr(grade, key) for key in ("loss", "margin", "sound", "uncertain")}

    def _best_other(self, position: Position, move: Move, time: float | None, hooks: Hooks) -> Move:
        """Another way to pay for the best move is no rival to it, unless there is nothing else."""
        analysis = self._engine.analyse(position, time, cancel=hooks.cancel)
        leaders = (*(ways[0] for ways in analysis.choices), *analysis.moves)
        if rival := next((one.move for one in leaders if one.move != move), None):
            return rival
        raise InputError("move", "that is the only legal move, so there is none to compare it with")


def legal(position: Position, field: str, given: str) -> Move:
    move = next((move for move in position.moves() if str(move) == given), None)
    if move is None or position.turn is None:
        raise InputError(field, f"{_text.quote(given)} is not a legal move here")
    return move


def pictures(grade: Grade) -> Json:
    """What the page needs to draw a grade's two moves."""
    return {"parts": grade.move.to_dict()["parts"], "best_parts": grade.best.to_dict()["parts"]}
