from collections.abc import Callable
from typing import Any, Self, TypeAlias, final

import numpy as np
from numpy.typing import NDArray

from solver._core.env.encoder import Encoder
from solver._core.env.pool import Pool

# To be filled: observation, mask, seat (from 1), reward, terminated and truncated.
_Arrays: TypeAlias = tuple[NDArray[Any], ...]
# Given the encoder, the mover's view and a seed, it returns the steps of a move.
_Search: TypeAlias = Callable[[Encoder, bytes, int], tuple[int, ...]]

@final
class Batch:
    def __new__(
        cls,
        encoder: Encoder,
        games: int,
        seed: int,
        forfeit: bool = False,
        style: dict[str, float] | None = None,
        learner: int = -1,
    ) -> Self: ...
    def copy(self) -> Self: ...
    def seed(self, seed: int) -> None: ...
    def deal(self) -> None: ...
    def observe(self, arrays: _Arrays, pool: Pool, search: _Search | None) -> None: ...
    def step(
        self,
        actions: NDArray[np.int64],
        skipped: NDArray[np.bool_] | None,
        arrays: _Arrays,
        pool: Pool,
        search: _Search | None,
    ) -> int | None: ...
    def random_actions(self, seed: int) -> NDArray[np.int64]: ...
    def get(self, index: int) -> tuple[Encoder, bytes, tuple[int, ...]]: ...
    def put(
        self, index: int, encoder: Encoder, packed: bytes, steps: tuple[int, ...] = ()
    ) -> None: ...
    def get_last(self, index: int) -> tuple[Encoder, bytes] | None: ...
    def put_last(self, index: int, encoder: Encoder, packed: bytes) -> None: ...
    def get_counters(self, index: int) -> tuple[int, int]: ...
    def put_counters(self, index: int, rng: int, turns: int) -> None: ...
