"""Luck: the win shares after the real draw, less their average over the possible draws.

One evaluation, with one seed, values every outcome. So luck averages exactly zero, however good
or bad that evaluation is.
"""

from collections.abc import Iterable, Iterator

from solver._coach.report import Shares
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._games.contract import Game
from solver._model.position import Move, event_of, position_of

# Enough to see what the next player does with the draw.
LUCK_NODES = 200


def luck_of(draws: Iterable[Move], nodes: int | None) -> Iterator[Shares]:
    """What each draw gave each seat. One from a deck that had run out was no gamble."""
    brief = Settings(nodes=min(nodes or LUCK_NODES, LUCK_NODES), thorough=False, seed=0)
    workspace = Workspace()

    def value(game: Game, state: bytes, owner: int | None) -> Shares:
        if owner is None:
            return search(position_of(game, state), brief, workspace).win
        # A search would take the next player's view, in which every secret looks the same.
        return tuple(workspace.evaluator(game, None).shares(game.rules.seen_by(state, owner - 1)))

    for draw in draws:
        game, state, real = event_of(draw)
        outcomes = game.outcomes(state, real)
        if real not in [outcome.steps for outcome in outcomes]:
            continue
        values = {one.steps: value(game, one.state, draw.secret_of) for one in outcomes}
        whole = sum(outcome.weight for outcome in outcomes)
        yield tuple(
            share - sum(one.weight * values[one.steps][seat] for one in outcomes) / whole
            for seat, share in enumerate(values[real])
        )
