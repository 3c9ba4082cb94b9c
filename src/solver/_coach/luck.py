"""Luck: the win shares after the real draw, less their average over the possible draws.

One evaluation, with one seed, values every outcome. So luck averages exactly zero, however good
or bad that evaluation is.
"""

from collections.abc import Iterable, Iterator

from solver._coach.report import Shares
from solver._coach.searches import Limit, Searches
from solver._games.game import Game, Steps
from solver._model.pending import completions
from solver._model.position import Move, event_of, position_of


def luck_of(
    draws: Iterable[Move], limit: Limit, searches: Searches, move: Move | None = None
) -> Iterator[Shares]:
    """What each draw gave each seat. The outcomes of one share the limit.

    If the `move` that drew has a choice after its draw, each outcome counts with the best choice
    for it. A poor choice is then a loss, and not bad luck as well.
    """
    ways = [event_of(way) for way in completions(move)] if move else []
    chooser = (ways[0].seat or 1) - 1 if ways else 0

    def value(game: Game, state: bytes, owner: int | None, each: Limit) -> Shares:
        if owner is None:
            return searches.analyse(position_of(game, state), each, thorough=False).win
        # A search would take the next player's view, in which every secret looks the same.
        evaluator = searches.workspace.evaluator(game, None)
        return tuple(evaluator.shares(game.rules.seen_by(state, owner - 1)))

    for draw in draws:
        game, state, real = event_of(draw)
        outcomes = game.outcomes(state, real)
        if real not in [outcome.steps for outcome in outcomes]:
            continue  # a deck that had run out was no gamble
        states = [game.rules.after(way.state, way.steps) for way in ways] or [state]
        each = limit.times(1 / len(outcomes) / len(states))
        values: dict[Steps, Shares] = {}
        for one in (one for before in states for one in game.outcomes(before, real)):
            shares = value(game, one.state, draw.secret_of, each)
            if one.steps not in values or shares[chooser] > values[one.steps][chooser]:
                values[one.steps] = shares
        whole = sum(outcome.weight for outcome in outcomes)
        yield tuple(
            share - sum(one.weight * values[one.steps][seat] for one in outcomes) / whole
            for seat, share in enumerate(values[real])
        )
