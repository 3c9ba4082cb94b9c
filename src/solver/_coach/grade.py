"""Weighs one move against the best."""

from threading import Event

from solver._coach.duel import Duel, weigh
from solver._coach.report import Grade
from solver._coach.searches import Limit, check_limits
from solver._engine.engine import Engine
from solver._engine.report import Analysis
from solver._errors import InputError
from solver._games.registry import notation_for
from solver._model.pending import PendingMove, pending_move
from solver._model.position import Move, Position, advance, check_position, spelled, unpacked
from solver._text import tidy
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

    Each of the two moves then gets `nodes`, and half of `time`. The move's draws may follow it, as
    in a record. A choice that the rules leave until after them is then judged with them known.
    """
    check_position("position", position)
    check_limits(time, nodes, threads, seed)
    if position.turn is None:
        raise InputError("position", "no seat is to move")
    played, draws = _with_draws(position, move)
    pending = pending_move(position, played, draws)
    seconds = time or (None if nodes else SECONDS)
    each = Limit(seconds and seconds / 2, nodes)
    with Engine(threads=threads, seed=seed or 0) as engine:

        def search(only: Move) -> Analysis:
            """An action is worth what its best completion is before the draws."""
            moves = pending.moves if pending and only == played else [only]
            fresh = ((seed or 0) + 1) % 2**63
            return engine.analyse(position, *each, moves=moves, seed=fresh, cancel=cancel)

        if best is None:
            best = engine.analyse(position, time, nodes, cancel=cancel).moves[0].move
        rival = position.parse_move(best)
        if pending is None:
            if rival == played:
                return Grade(played, played, 0.0, 0.0)
            return weigh(played, [rival], search).explained()
        if rival in pending.moves:
            own = search(played)
            action = Duel(own.moves[0], None, own.win)
        else:
            action = weigh(played, [rival], search)

        def search_after_draw(one: PendingMove, share: float) -> Analysis:
            return engine.analyse_pending(one, *each.times(share), cancel=cancel)

        return action.completed(played, pending, search_after_draw).explained()


def _with_draws(position: Position, move: Move | str) -> tuple[Move, list[str]]:
    if (
        isinstance(move, Move)
        or len(notation_for(unpacked(position)[0]).split(tidy(move) or "-")) == 1
    ):
        return position.parse_move(move), []
    first, *draws = advance(position, move, None)[1].events
    if any(event.seat for event in draws):
        raise InputError("move", "give one move, and only its draws after it")
    return position.parse_move(spelled(first)), [spelled(event) for event in draws]
