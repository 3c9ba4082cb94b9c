"""Weighs one move against the best."""

from collections.abc import Callable
from functools import partial
from math import hypot, inf
from threading import Event
from typing import TypeAlias

from solver._coach.reasons import reason
from solver._coach.report import DIGITS, Grade
from solver._engine.engine import Engine
from solver._engine.report import Analysis, RankedMove
from solver._errors import InputError
from solver._model.position import Move, Position, check_position

# A search's own error leaves out what its evaluator misjudges on every run alike.
LEAST_MISTAKE = 0.04

Search: TypeAlias = Callable[..., Analysis]  # Engine.analyse, with its limits filled in


def grade(
    position: Position,
    move: Move | str,
    time: float | None = None,
    nodes: int | None = None,
    *,
    best: Move | str | None = None,
    threads: int = 1,
    seed: int | None = None,
    cancel: Event | None = None,
) -> Grade:
    """Grades a move as a review does: against `best`, or else against what a search finds."""
    check_position("position", position)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    played = position.parse_move(move)
    with Engine(threads=threads, seed=seed or 0) as engine:
        search = partial(engine.analyse, position, time, nodes, cancel=cancel)
        rival = search().moves[0].move if best is None else position.parse_move(best)
        return weigh(played, rival, search, seed or 0)


def weigh(played: Move, best: Move, search: Search, seed: int) -> Grade:
    """By a fresh search of just those two.

    The search that found `best` is not used for the gap: it looks little at a weak move, and its
    favourite is partly the one whose noise happened to be kind.
    """
    if played != best:
        duel = search(moves=[best, played], seed=(seed + 1) % 2**63)
        found = {ranked.move: ranked for ranked in duel.moves}
        better, chosen = found[best], found[played]
        if better.win > chosen.win:
            loss = round(better.win - chosen.win, DIGITS)
            return Grade(played, better.move, loss, _noise(better, chosen), reason(better, chosen))
    return Grade(played, played, 0.0, inf, "")


def _noise(*moves: RankedMove) -> float:
    errors = (0.0 if one.proven else inf if one.error is None else one.error for one in moves)
    return hypot(LEAST_MISTAKE, *errors)
