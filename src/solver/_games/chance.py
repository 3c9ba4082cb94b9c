"""The sources of draws and rolls for a game that is being played. Search has its own."""

import random
from collections.abc import Sequence
from typing import Protocol


class Chance(Protocol):
    def top(self, deck: str, cards: Sequence[int]) -> int:
        """Which of the cards left in the named deck lies on top."""

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        """The index of the next outcome in the named series of rolls or bag draws."""


class RandomChance:
    """Every outcome comes straight from one generator."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng

    def top(self, deck: str, cards: Sequence[int]) -> int:
        return self._rng.choice(cards)

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        return self._rng.choices(range(len(weights)), weights)[0]


class Deal:
    """A seed fixes each deck's order and each series of rolls, whatever the players do.

    Two games with one seed therefore meet the same luck, and an undone move draws the same card.
    """

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._shuffles: dict[str, tuple[random.Random, list[float]]] = {}
        self._streams: dict[str, RandomChance] = {}

    def top(self, deck: str, cards: Sequence[int]) -> int:
        if deck not in self._shuffles:
            self._shuffles[deck] = random.Random(f"{self._seed} deck {deck}"), []
        # Each card gets a random depth, in the order of the cards' numbers. The least is on top.
        rng, depths = self._shuffles[deck]
        depths.extend(rng.random() for _ in range(len(depths), max(cards) + 1))
        return min(cards, key=depths.__getitem__)

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        if stream not in self._streams:
            self._streams[stream] = RandomChance(random.Random(f"{self._seed} roll {stream}"))
        return self._streams[stream].roll(stream, weights)
