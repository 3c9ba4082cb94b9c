"""How a training run stands."""

from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True, slots=True)
class Trial:
    """A match of the latest network against the best so far."""

    games: int
    seconds: float
    score: float
    elo: float  # above the run's first player, summed over the trials that were won
    kept: bool


@dataclass(frozen=True, slots=True)
class Training:
    best: Path  # the strongest network so far
    games: int
    planned: int
    losses: tuple[float, float] | None  # of the value and the policy, at the last fitting
    trials: tuple[Trial, ...]
