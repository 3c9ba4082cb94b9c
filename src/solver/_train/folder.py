"""A training run on disk. run.json is written last, so a kill at any moment loses one round."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from solver._errors import InputError, check_whole
from solver._files import read_text, write_atomically
from solver._train.plan import MAX_GAMES, Plan

FORMAT = 2
LARGEST = 10**12  # of any figure in run.json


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
        self._lock = FileLock(self.path / ".lock", timeout=0)

    def close(self) -> None:
        self._lock.release(force=True)

    def load(self) -> Run | None:
        """None if no run has begun here."""
        if not self._run.exists():
            if self.path.exists() and any(not p.name.startswith(".") for p in self.path.iterdir()):
                raise InputError(f"{self.path}: it holds other files; choose an empty folder")
            return None
        text = read_text(self._run)
        try:
            return _read_run(json.loads(text))
        except KeyError as error:
            cause = f"{error} is missing"
        except (ValueError, TypeError, AttributeError, RecursionError) as error:
            cause = str(error)
        raise InputError(f"{self._run}: not a training run that can go on: {cause}")

    def save(self, run: Run) -> None:
        """Also claims the folder until close(), as two runs would spoil each other's rounds."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                f"{self.path}: another run is training here; stop it, or choose another --out"
            ) from None
        write_atomically(self._run, json.dumps({"format": FORMAT, **asdict(run)}, indent=1) + "\n")
        self._samples.mkdir(exist_ok=True)

    def round_file(self, number: int) -> Path:
        return self._samples / f"{number:06}.npz"

    def saved_rounds(self) -> list[int]:
        names = (path.stem for path in self._samples.glob("*.npz"))
        numbers = {int(name) for name in names if name.isdecimal()}
        return sorted(number for number in numbers if self.round_file(number).exists())


def _read_run(fields: dict[str, Any]) -> Run:
    if (version := fields.pop("format")) not in (1, FORMAT):
        raise ValueError(f"its format is version {version!r}; this release reads 1 to {FORMAT}")
    if version == 1:
        fields["plan"] = {**fields["plan"], "quick": 0}
    # A default in place of a lost field would change the run, or restart it over its own files.
    plan = {key: fields["plan"][key] for key in Plan.__slots__}
    run = Run(**{key: fields[key] for key in Run.__slots__})
    run.plan = Plan(**{**plan, "players": tuple(plan["players"])})
    run.trials = [Trial(**trial) for trial in fields["trials"]]
    check_whole("inherited", run.inherited, 0, LARGEST)
    check_whole("games", run.games, 0, MAX_GAMES)
    check_whole("rounds", run.rounds, min(run.games, 1), run.games)
    figures = [("seconds", run.seconds)]
    if run.losses is not None:
        value, policy = run.losses
        figures += [("losses", value), ("losses", policy)]
    for trial in run.trials:
        if type(trial.kept) is not bool:
            raise ValueError(f"kept: give true or false, not {trial.kept!r}")
        figures += [(key, getattr(trial, key)) for key in ("games", "seconds", "score", "elo")]
    for name, figure in figures:
        if type(figure) not in (int, float) or not abs(figure) <= LARGEST:
            raise ValueError(f"{name}: give a number, not {figure!r}")
    return run
