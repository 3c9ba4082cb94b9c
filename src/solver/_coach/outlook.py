"""What a player at a table should know besides the best move."""

from typing import NamedTuple

from solver._engine.report import Analysis
from solver._errors import InputError
from solver._games.explainer import explainer_for
from solver._model.position import Move, event_of


class Outlook(NamedTuple):
    threats: dict[int, str]  # by rival, in turn order: the most that it could do as things stand
    reply: Move | None  # a rival's first move in the line expected
    clock: str  # whether this is the last round


def outlook(analysis: Analysis) -> Outlook:
    if not analysis.moves:
        raise InputError("analysis", "no seat is to move in its position")
    best, seats = analysis.moves[0], analysis.position.players
    game, view, steps = event_of(best.move)
    explainer, mover = explainer_for(game), game.rules.to_act(view)
    rivals = [(mover + step) % seats for step in range(1, seats)]
    threats = {seat + 1: text for seat in rivals if (text := explainer.threat(view, seat))}
    reply = next((move for move in best.line if move.seat != mover + 1), None)
    return Outlook(threats, reply, explainer.clock(view, steps))
