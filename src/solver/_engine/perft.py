"""Counts the move sequences of a given length, with every draw fixed."""

from collections.abc import Sequence

from solver._core.search.perft import MAX_DEPTH as MAX_DEPTH
from solver._core.search.perft import count_sequences
from solver._errors import check_whole
from solver._model.position import Position


class FirstChance:
    """Chance always gives its first outcome."""

    def top(self, deck: str, cards: Sequence[int]) -> int:
        return min(cards)

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        return next(index for index, weight in enumerate(weights) if weight)


def perft(position: Position, depth: int) -> int:
    check_whole("depth", depth, 0, MAX_DEPTH)
    game, chance = position._game, FirstChance()
    return count_sequences(
        game.rules,
        position._state,
        depth,
        lambda state, step: game.draw_secrets(state, step, chance),
    )
