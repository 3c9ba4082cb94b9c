"""Counts the move sequences of a given length, with every draw fixed."""

from collections.abc import Sequence

from solver._core.search.perft import MAX_DEPTH, count_sequences
from solver._errors import check_whole
from solver._model.position import Position, check_position, unpack_position


class FirstChance:
    """Chance always gives its first outcome."""

    def top(self, deck: str, cards: Sequence[int]) -> int:
        return min(cards)

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        return next(index for index, weight in enumerate(weights) if weight)


def perft(position: Position, depth: int) -> int:
    """The number of sequences of so many moves, where chance always gives its first outcome."""
    check_position("position", position)
    check_whole("depth", depth, 0, MAX_DEPTH)
    (game, root), chance = unpack_position(position), FirstChance()
    return count_sequences(
        game.rules,
        root,
        depth,
        lambda state, step: game.draw_secrets(state, step, chance),
    )
