"""Training data: self-play samples, the replay buffer, and batches with their augmentation."""

import io
from collections.abc import Sequence
from math import prod
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from solver._core.rules import Rules
from solver._core.search.selfplay import encode
from solver._engine.networks import READ_ERRORS
from solver._errors import InputError
from solver._files import write_atomically
from solver._games.game import Game
from solver._games.registry import training_for
from solver._games.training import ColourRotation


class Samples(NamedTuple):
    """Stores states rather than features: they are a tenth of the size, and quick to encode."""

    kinds: NDArray[np.uint8]  # the index of each sample's variant
    states: NDArray[np.uint8]
    values: NDArray[np.float32]  # win shares by seat, starting from the mover's
    counts: NDArray[np.uint8]  # the number of policy targets; 0 at chance or after a quick search
    visits: NDArray[np.uint16]  # the policy targets of all the samples, concatenated

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        # Variants may differ in the size of their states.
        size = max(part.states.shape[1] for part in parts)
        even = [
            part._replace(states=np.pad(part.states, ((0, 0), (0, lack)))) if lack else part
            for part in parts
            for lack in [size - part.states.shape[1]]
        ]
        return cls(*map(np.concatenate, zip(*even, strict=True)))

    @classmethod
    def load(cls, path: Path, origin: str, variants: Sequence[Rules]) -> Self:
        """Refuses another run's samples, because the core does not validate the states."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                if (found := str(arrays.get("origin", origin))) != origin:
                    raise ValueError(f"it holds games of {found}, not of {origin}")
                samples = cls(*(arrays[key] for key in cls._fields))
            if not samples._matches(variants):
                raise ValueError("its arrays do not fit this run")
            return samples
        except READ_ERRORS as error:
            raise InputError(
                f"damaged ({error}); delete it to go on without", source=path
            ) from None

    def save(self, path: Path, origin: str) -> None:
        archive = io.BytesIO()
        np.savez(archive, origin=origin, **self._asdict())
        write_atomically(path, archive.getvalue())

    def _matches(self, variants: Sequence[Rules]) -> bool:
        rows, played = len(self.kinds), np.unique(self.kinds).tolist()
        return (
            [array.dtype for array in self] == [np.uint8, np.uint8, np.float32, np.uint8, np.uint16]
            and [array.ndim for array in self] == [1, 2, 2, 1, 1]
            and 0 < rows == len(self.states) == len(self.values) == len(self.counts)
            and len(self.visits) == self.counts.sum()
            and max(played) < len(variants)
            and self.states.shape[1] == max(variants[kind].size for kind in played)
        )


class Batch(NamedTuple):
    """Samples encoded as the network's inputs and targets."""

    features: NDArray[np.int32]
    starts: NDArray[np.int32]  # the offset of each sample's features, and then their end
    outputs: NDArray[np.int64]  # how many of each sample's values are in use
    values: NDArray[np.float32]
    step_features: NDArray[np.int32]
    owners: NDArray[np.int64]  # the index of the sample that each step belongs to
    visits: NDArray[np.float32]


class _Round:
    """One round's samples, which are drawn without replacement until all have been used."""

    def __init__(self, samples: Samples) -> None:
        self.samples, self._starts = samples, _starts(samples)
        self._unused = np.empty(0, np.int64)

    def draw(self, size: int, rng: np.random.Generator) -> Samples:
        while len(self._unused) < size:
            self._unused = np.append(self._unused, rng.permutation(len(self._starts)))
        rows, self._unused = np.split(self._unused, [size])
        return _select(self.samples, self._starts, np.sort(rows))


class ReplayBuffer:
    """The recent rounds of self-play, from which training batches are drawn."""

    def __init__(self, variants: Sequence[Rules]) -> None:
        self._variants = list(variants)
        self._outputs = np.array([max(rules.seats, 2) for rules in variants])
        self.rounds: dict[int, _Round] = {}

    def add(self, number: int, samples: Samples) -> None:
        self.rounds[number] = _Round(samples)

    def __len__(self) -> int:
        return sum(len(played.samples.kinds) for played in self.rounds.values())

    def draw(self, size: int, rng: np.random.Generator) -> Samples:
        """About equally many samples from each round."""
        share = -(-size // len(self.rounds))
        return Samples.join([played.draw(share, rng) for played in self.rounds.values()])

    def batches(self, samples: Samples, size: int, rng: np.random.Generator) -> list[Samples]:
        starts = _starts(samples)
        order = rng.permutation(len(samples.kinds))
        cuts = np.array_split(order, max(len(order) // size, 1))
        return [_select(samples, starts, rows) for rows in cuts]

    def encode(self, samples: Samples) -> Batch:
        features, starts, of_steps = encode(
            self._variants, samples.kinds, samples.states, samples.counts
        )
        owners = np.repeat(np.arange(len(samples.kinds)), samples.counts)
        visits = np.divide(samples.visits, 65535, dtype=np.float32)
        outputs = self._outputs[samples.kinds]
        return Batch(features, starts, outputs, samples.values, of_steps, owners, visits)


def _starts(samples: Samples) -> NDArray[np.int64]:
    """The offset of each sample's policy targets."""
    return np.cumsum(samples.counts, dtype=np.int64) - samples.counts


def _select(samples: Samples, starts: NDArray[np.int64], rows: NDArray[np.int64]) -> Samples:
    counts = samples.counts[rows]
    ends = np.cumsum(counts, dtype=np.int64)
    steps = np.arange(ends[-1]) + np.repeat(starts[rows] - ends + counts, counts)
    return Samples(
        samples.kinds[rows],
        samples.states.take(rows, axis=0),
        samples.values.take(rows, axis=0),
        counts,
        samples.visits[steps],
    )


class Symmetry:
    """Data augmentation: rotates each sample's colours by a random amount."""

    def __init__(self, game: Game) -> None:
        rotation = training_for(game).colour_rotation()
        turn = _renumbering(game.rules.feature_blocks, rotation)
        step_turn = _renumbering(game.rules.step_blocks, rotation)
        features, steps = [np.sort(turn)], [np.sort(step_turn)]
        while not np.array_equal(turn[features[-1]], features[0]):
            features.append(turn[features[-1]])
            steps.append(step_turn[steps[-1]])
        self._features, self._steps = np.stack(features), np.stack(steps)

    def rotated(self, batch: Batch, rng: np.random.Generator) -> Batch:
        turns = rng.integers(len(self._features), size=len(batch.values), dtype=np.int32)
        shifts = np.repeat(turns * self._features.shape[1], np.diff(batch.starts))
        step_shifts = np.repeat(turns[batch.owners] * self._steps.shape[1], 3)
        return batch._replace(
            features=self._features.take(batch.features + shifts),
            step_features=self._steps.take(batch.step_features + step_shifts),
        )


def _renumbering(
    blocks: Sequence[tuple[str, tuple[int, ...]]], rotation: ColourRotation
) -> NDArray[np.int32]:
    """The feature that each feature becomes after one rotation."""
    parts, start = [], 0
    for name, shape in blocks:
        numbers = start + np.arange(prod(shape), dtype=np.int32).reshape(shape)
        for axis, order in rotation.get(name, {}).items():
            numbers = numbers.take(order, axis)
        parts.append(numbers.ravel())
        start += prod(shape)
    return np.concatenate(parts)
