"""A record's main line as the decisions to grade."""

from typing import NamedTuple

from solver._games.game import Played
from solver._games.registry import explainer_for
from solver._model.position import Move, Position, event_of, leaders, position_of, unpacked
from solver._model.record import Record
from solver._model.seats import declared_result
from solver._session.session import ROUND_LIMIT


class Decision(NamedTuple):
    position: Position  # before the move, with the secrets that came out later put back
    move: Move
    seat: int
    draws: tuple[Move, ...]
    line: int


def decisions_of(record: Record) -> tuple[tuple[Move, ...], list[Decision]]:
    """The draws before the first move, and each move with the draws up to the next."""
    known = _with_hindsight(record)
    opening: tuple[Move, ...] = ()
    found: list[Decision] = []
    for node in record.mainline():
        if node.move and node.seat:
            found.append(Decision(known[node.ply - 1], node.move, node.seat, node.draws, node.line))
        elif found:
            found[-1] = found[-1]._replace(draws=found[-1].draws + node.draws)
        else:
            opening += node.draws
    return opening, found


def moves_text(record: Record) -> str:
    """The main line alone, as a record: no tags, comments or variations."""
    return "\n".join(map(str, [record.start, *record.mainline()]))


def winners_of(record: Record) -> tuple[int, ...] | None:
    """By the rules, or by its `result` tag. None if neither tells."""
    declared = declared_result(record.tags, record.start.players)
    if declared and (declared.resigned or record.position.winners is None):
        return declared.winners
    if record.tags.get("result") == ROUND_LIMIT:
        return leaders(record.position)
    return record.position.winners


def _with_hindsight(record: Record) -> list[Position]:
    """Each position, with the hidden cards that were shown later.

    Luck must not be measured on these: only the cards that proved useful are ever shown.
    """
    known = [record.position]
    for node in reversed(record.mainline()):
        assert node.parent
        game, before = unpacked(node.parent.position)
        events = tuple(map(event_of, node.moves))
        played = Played(unpacked(node.position)[1], events) if events else None
        state = explainer_for(game).with_later_secrets(before, played, unpacked(known[-1])[1])
        known.append(position_of(game, state))
    return known[::-1]
