"""A training run's progress: what callers are told, the folder that stores it, and its plot.

Pickles of Training and Trial name this module.
"""

import io
import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from filelock import FileLock, Timeout

from solver._errors import InputError, check_whole
from solver._files import read_json, write_atomically
from solver._train.plan import MAX_GAMES, Plan

FORMAT = 3
MAX_INHERITED_GAMES = 10**12  # of the games that a network may claim


@dataclass(frozen=True, slots=True)
class Trial:
    """A match of the latest network against the best so far."""

    games: int
    seconds: float
    score: float
    elo: float  # above the run's first opponent, summed over the trials that were won
    kept: bool


@dataclass(frozen=True, slots=True)
class Training:
    """A run's progress, as reported to the caller."""

    best: Path  # the strongest network so far
    games: int
    planned: int
    losses: tuple[float, float] | None  # of the value and the policy, at the last fitting
    trials: tuple[Trial, ...]


@dataclass(slots=True)
class Run:
    plan: Plan
    """The contents of run.json."""
    inherited: int = 0  # games of self-play behind the network that the run started from
    rounds: int = 0
    games: int = 0
    seconds: float = 0.0
    losses: tuple[float, float] | None = None
    trials: list[Trial] = field(default_factory=list)

    @property
    def elo(self) -> float:
        return next((trial.elo for trial in reversed(self.trials) if trial.kept), 0.0)


class Folder:
    """A run on disk. run.json is written last, so a kill loses only the rounds in progress."""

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
                raise InputError("it holds other files; choose an empty folder", source=self.path)
            return None
        fault = "not a training run that can go on"
        fields = read_json(self._run, dict[str, Any], fault)
        try:
            return _read_run(fields)
        except (ValueError, TypeError) as error:
            raise InputError(f"{fault}: {error}", source=self._run) from None

    def save(self, run: Run) -> None:
        """Also locks the folder until close(), or two runs could overwrite each other's rounds."""
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            self._lock.acquire()
        except Timeout:
            raise InputError(
                "another run is training here; stop it, or choose another --out",
                source=self.path,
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
    if (version := fields.get("format")) not in (1, 2, FORMAT):
        raise ValueError(f"its format is version {version!r}; this release reads 1 to {FORMAT}")
    if version == 1:
        fields["plan"] = {**fields.get("plan", {}), "quick": 0}
    if version < 3:
        fields["plan"] = {**fields.get("plan", {}), "sets": 0}
    run = msgspec.convert(fields, Run)
    # A default in place of a missing field would change the run, or restart it over its own files.
    for key in sorted({*Run.__slots__} - {*fields} | {*Plan.__slots__} - {*fields["plan"]}):
        raise ValueError(f"{key!r} is missing")
    check_whole("inherited", run.inherited, 0, MAX_INHERITED_GAMES)
    check_whole("games", run.games, 0, MAX_GAMES)
    check_whole("rounds", run.rounds, min(run.games, 1), run.games)
    return run


def plot_strength(run: Run, path: Path) -> None:
    """Plots Elo against time."""
    from matplotlib.figure import Figure  # optional, and slow to import

    figure = Figure(figsize=(7, 4), layout="constrained")
    axes = figure.subplots()
    kept = [(0.0, 0.0), *((t.seconds / 60, t.elo) for t in run.trials if t.kept)]
    axes.plot(*zip(*kept, strict=True), marker="o", label="best so far")
    if dropped := [(t.seconds / 60, t.elo) for t in run.trials if not t.kept]:
        axes.plot(*zip(*dropped, strict=True), "x", label="lost to the best")
    axes.set(title=run.plan.game, xlabel="minutes", ylabel="Elo gained, summed over matches")
    axes.grid(alpha=0.3)
    axes.legend()
    image = io.BytesIO()
    figure.savefig(image, format="png", dpi=110)
    write_atomically(path, image.getvalue())
