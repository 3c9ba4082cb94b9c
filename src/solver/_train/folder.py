"""A training run on disk. run.json is written last, so a kill at any moment loses one round."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from solver._errors import InputError
from solver._files import read_text, write_atomically
from solver._train.plan import Plan

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Trial:
    """A match of the latest network against the best so far."""

    games: int
    seconds: float
    score: float
    elo: float  # above the run's first player, summed over the trials that were won
    kept: bool


@dataclass(slots=True)
class Run:
    plan: Plan
    inherited: int = 0  # games behind the network that it started from
    rounds: int = 0
    games: int = 0
    seconds: float = 0.0
    losses: tuple[float, float] | None = None
    trials: list[Trial] = field(default_factory=list)

    @property
    def elo(self) -> float:
        return next((trial.elo for trial in reversed(self.trials) if trial.kept), 0.0)


class Folder:
    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self.latest, self.best = self.path / "latest.npz", self.path / "best.npz"
        self.plot = self.path / "strength.png"
        self._run, self._samples = self.path / "run.json", self.path / "samples"

    def load(self) -> Run | None:
        """None if no run has begun here."""
        if not self._run.exists():
            if self.path.exists() and any(not p.name.startswith(".") for p in self.path.iterdir()):
                raise InputError(f"{self.path}: it holds other files; choose an empty folder")
            return None
        text = read_text(self._run)
        try:
            fields = json.loads(text)
            if (version := fields.pop("format")) != FORMAT:
                raise ValueError(f"its format is version {version!r}; this release reads {FORMAT}")
            plan, trials = fields.pop("plan"), fields.pop("trials")
            run = Run(Plan(**{**plan, "players": tuple(plan["players"])}), **fields)
            run.trials = [Trial(**trial) for trial in trials]
            if not all(type(count) is int for count in (run.inherited, run.rounds, run.games)):
                raise ValueError("a count is not a whole number")
            run.seconds = float(run.seconds)
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise InputError(f"{self._run}: not a training run that can go on: {error}") from None
        return run

    def save(self, run: Run) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        write_atomically(self._run, json.dumps({"format": FORMAT, **asdict(run)}, indent=1) + "\n")
        self._samples.mkdir(exist_ok=True)

    def round_file(self, number: int) -> Path:
        return self._samples / f"{number:06}.npz"
