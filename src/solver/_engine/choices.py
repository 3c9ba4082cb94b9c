"""Which moves are one choice to a player."""

from collections.abc import Hashable, Sequence

from solver._games.registry import explainer_for
from solver._model.position import Move, event_of


def grouped(moves: Sequence[Move]) -> list[list[int]]:
    """The moves' places, in order.

    The ways to pay or to give tokens back go together, as do moves that lead to the same position.
    """
    if not moves:
        return []
    choice_of = explainer_for(event_of(moves[0]).game).choice_key
    found: list[list[int]] = []
    rows: dict[Hashable, list[int]] = {}
    for place, (game, state, steps) in enumerate(map(event_of, moves)):
        choice, result = choice_of(steps), game.rules.after(state, steps)
        row = rows.get(choice) or rows.get(result) or []
        if not row:
            found.append(row)
            rows[choice] = row
        rows.setdefault(result, row)
        row.append(place)
    return found
