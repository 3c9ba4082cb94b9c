"""What the wrappers share: their hint on a missing library, and the learner's side of a game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solver._errors import InputError
from solver._model.position import Position
from solver.env import Step, VectorEnv
from solver.env._render import Frame, render


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Adds to the error of a failed import which extra installs the library."""
    try:
        yield
    except ModuleNotFoundError as error:
        advice = f'the wrappers need the `{extra}` extra; run pip install ".[{extra}]"'
        raise ModuleNotFoundError(f"{error}: {advice}", name=error.name) from None


class Learner:
    """A `VectorEnv` with an opponent, as one agent meets it: with one reward for each row.

    Trainers' own checks ignore masks, so an action that the mask forbids forfeits the game.
    """

    def __init__(self, *arguments: Any, opponent: str, **options: Any) -> None:
        if opponent is None:
            raise InputError("opponent", "name one; only VectorEnv itself plays without")
        self.env = VectorEnv(*arguments, opponent=opponent, forfeit=True, **options)
        self.latest: Step = self.env.observe()
        self._acted = self.latest.seat  # the seats that made the latest actions

    def reset(self, seed: int | None) -> None:
        self.latest = self.env.reset(seed)

    def step(self, actions: ArrayLike, skip: NDArray[np.bool_] | None = None) -> None:
        self._acted, self.latest = self.latest.seat, self.env.step(actions, skip=skip)

    @property
    def rewards(self) -> NDArray[np.float32]:
        return self.latest.reward[np.arange(len(self.env)), self._acted - 1]

    @property
    def ended(self) -> NDArray[np.bool_]:
        return self.latest.terminated | self.latest.truncated

    @property
    def seats(self) -> NDArray[np.int64]:
        """The learner's seat in each game, or in the one that has just ended."""
        return np.where(self.ended, self._acted, self.latest.seat)

    def final_observations(self) -> Iterator[tuple[int, NDArray[np.uint8]]]:
        """Each row whose game has just ended, with the learner's view of the end."""
        for row in np.flatnonzero(self.ended).tolist():
            yield row, self.env.encoding.observation(self._position(row), seat=self._acted[row])

    def frames(self, mode: str | None) -> list[Frame | None]:
        """The learner's view of each game, or of its end if it has just ended."""
        views = (self._position(row).view(seat) for row, seat in enumerate(self.seats.tolist()))
        return [render(view, mode) for view in views]

    def _position(self, row: int) -> Position:
        return self.env.final_position(row) or self.env.position(row)
