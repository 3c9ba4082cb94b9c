"""Shows each sample with its colours turned at random, so that one game teaches as several."""

from collections.abc import Sequence
from math import prod

import numpy as np
from numpy.typing import NDArray

from solver._games.contract import Game, Rotation
from solver._train.samples import Batch


class Symmetry:
    def __init__(self, game: Game) -> None:
        rotation = game.rotation()
        turn = _renumbering(game.rules.feature_blocks, rotation)
        step_turn = _renumbering(game.rules.step_blocks, rotation)
        features, steps = [np.sort(turn)], [np.sort(step_turn)]
        while not np.array_equal(turn[features[-1]], features[0]):
            features.append(turn[features[-1]])
            steps.append(step_turn[steps[-1]])
        self._features, self._steps = np.stack(features), np.stack(steps)

    def turned(self, batch: Batch, rng: np.random.Generator) -> Batch:
        turns = rng.integers(len(self._features), size=len(batch.values), dtype=np.int32)
        shifts = np.repeat(turns * self._features.shape[1], np.diff(batch.starts))
        step_shifts = np.repeat(turns[batch.owners] * self._steps.shape[1], 3)
        return batch._replace(
            features=self._features.take(batch.features + shifts),
            step_features=self._steps.take(batch.step_features + step_shifts),
        )


def _renumbering(
    blocks: Sequence[tuple[str, tuple[int, ...]]], rotation: Rotation
) -> NDArray[np.int32]:
    parts, start = [], 0
    for name, shape in blocks:
        numbers = start + np.arange(prod(shape), dtype=np.int32).reshape(shape)
        for axis, order in rotation.get(name, {}).items():
            numbers = numbers.take(order, axis)
        parts.append(numbers.ravel())
        start += prod(shape)
    return np.concatenate(parts)
