"""Weighs one move against the best."""

from threading import Event

from solver._coach.duel import Duel
from solver._coach.report import Grade
from solver._engine.engine import Engine
from solver._errors import InputError
from solver._model.position import Move, Position, check_position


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
    """Grades a move against `best`, or else against what a first search finds."""
    check_position("position", position)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    played = position.parse_move(move)
    with Engine(threads=threads, seed=seed or 0) as engine:
        if best is None:
            best = engine.analyse(position, time, nodes, cancel=cancel).moves[0].move
        rival = position.parse_move(best)
        if rival == played:
            return Grade(played, played, 0.0, 0.0, "")
        fresh = ((seed or 0) + 1) % 2**63
        both = engine.analyse(
            position, time, nodes, moves=[rival, played], seed=fresh, cancel=cancel
        )
    found = {ranked.move: ranked for ranked in both.moves}
    return Duel(found[played], found[rival], both.win).explained()
