"""Weighs one move against the best."""

from threading import Event

from solver._coach.duel import weigh
from solver._coach.report import Grade
from solver._coach.searches import check_limits
from solver._engine.engine import Engine
from solver._engine.report import Analysis
from solver._errors import InputError
from solver._model.position import Move, Position, check_position
from solver.defaults import SECONDS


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
    """Grades a move against `best`, or else against what a first search finds.

    Each of the two moves then gets `nodes`, and half of `time`.
    """
    check_position("position", position)
    check_limits(time, nodes, threads, seed)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    played = position.parse_move(move)
    seconds = time or (None if nodes else SECONDS)
    each = seconds and seconds / 2, nodes
    with Engine(threads=threads, seed=seed or 0) as engine:

        def search(only: Move) -> Analysis:
            fresh = ((seed or 0) + 1) % 2**63
            return engine.analyse(position, *each, moves=[only], seed=fresh, cancel=cancel)

        if best is None:
            best = engine.analyse(position, time, nodes, cancel=cancel).moves[0].move
        rival = position.parse_move(best)
        if rival == played:
            return Grade(played, played, 0.0, 0.0)
        return weigh(played, [rival], search).explained()
