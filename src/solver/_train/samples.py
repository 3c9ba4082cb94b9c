"""Self-play positions with their targets, and batches of them."""

import io
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from solver._core.rules import Rules
from solver._core.search.selfplay import encode
from solver._engine.networks.weights import DAMAGE
from solver._errors import InputError
from solver._files import write_atomically


class Samples(NamedTuple):
    """States, not features, are kept: they are a tenth of the size, and quick to encode."""

    kinds: NDArray[np.uint8]  # which variant each was played under
    states: NDArray[np.uint8]
    values: NDArray[np.float32]  # win shares, from the mover on
    counts: NDArray[np.uint8]  # candidate steps; none at chance or after a quick search
    visits: NDArray[np.uint16]  # of each candidate step, sample after sample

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
        """The core trusts the states that it encodes, so those of another run are refused."""
        try:
            with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
                if (found := str(arrays.get("origin", origin))) != origin:
                    raise ValueError(f"it holds games of {found}, not of {origin}")
                samples = cls(*(arrays[key] for key in cls._fields))
            if not samples._fit(variants):
                raise ValueError("its arrays do not fit this run")
            return samples
        except DAMAGE as error:
            raise InputError(
                f"damaged ({error}); delete it to go on without", source=path
            ) from None

    def save(self, path: Path, origin: str) -> None:
        buffer = io.BytesIO()
        np.savez(buffer, origin=origin, **self._asdict())
        write_atomically(path, buffer.getvalue())

    def _fit(self, variants: Sequence[Rules]) -> bool:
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
    features: NDArray[np.int32]
    starts: NDArray[np.int32]  # of each sample's features, and their end
    outputs: NDArray[np.int64]  # how many of each sample's values are in use
    values: NDArray[np.float32]
    step_features: NDArray[np.int32]
    owners: NDArray[np.int64]  # the sample of each step
    visits: NDArray[np.float32]


class _Round:
    def __init__(self, samples: Samples) -> None:
        self.samples, self._starts = samples, _starts(samples)
        self._waiting = np.empty(0, np.int64)

    def draw(self, size: int, rng: np.random.Generator) -> Samples:
        while len(self._waiting) < size:
            self._waiting = np.append(self._waiting, rng.permutation(len(self._starts)))
        rows, self._waiting = np.split(self._waiting, [size])
        return _select(self.samples, self._starts, np.sort(rows))


class Pool:
    """The rounds of self-play that fitting draws from."""

    def __init__(self, variants: Sequence[Rules]) -> None:
        self._variants = list(variants)
        self._outputs = np.array([max(rules.seats, 2) for rules in variants])
        self.rounds: dict[int, _Round] = {}

    def add(self, number: int, samples: Samples) -> None:
        self.rounds[number] = _Round(samples)

    def __len__(self) -> int:
        return sum(len(played.samples.kinds) for played in self.rounds.values())

    def draw(self, size: int, rng: np.random.Generator) -> Samples:
        """About equally many from each round, and none again until all of its round have been."""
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
    """Of each sample's visits."""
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
