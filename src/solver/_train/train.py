"""Starts or resumes a training run."""

import os
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from threading import Event
from typing import Any

import numpy as np

from solver import _defaults
from solver._arena.executors import executor
from solver._engine.networks import Weights, load_weights, shipped_weights
from solver._errors import InputError
from solver._files import write_atomically
from solver._train.plan import Plan
from solver._train.progress import Folder, Run, Training, plot_strength

# The settings that cannot change when a run is resumed.
FIXED = ("game", "players", "components", "sets", "quick", "width", "seed")

NEW_WEIGHT_NOISE = 10  # the standard deviation of the new weights, where 1,024 stands for 1.0
NEW_BIAS = 300  # the new columns' bias, well inside the range that passes a gradient


def train(
    game: str = _defaults.GAME,
    out: str | os.PathLike[str] | None = None,
    *,
    players: Sequence[int] | None = None,
    games: int | None = None,
    start: str | os.PathLike[str] | None = None,
    nodes: int | None = None,
    quick: int | None = None,
    round: int | None = None,
    width: int | None = None,
    rate: float | None = None,
    seed: int | None = None,
    components: str | os.PathLike[str] | None = None,
    sets: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[Training], object] | None = None,
    cancel: Event | None = None,
) -> Training:
    """Learns a network by self-play, in the folder `out`. A run resumes with its own settings.

    `start` is a network file, or "shipped", which is where a run on `components` starts unless it
    is given a `width`. With `sets`, it learns any set from that many random ones. `progress` is
    called at the start and after each round, and `cancel` stops the run after the round under way.
    """
    if not all(map(find_spec, ("matplotlib", "torch"))):
        raise InputError("train", 'it needs the optional libraries; run pip install ".[train]"')
    asked: dict[str, Any] = {
        "game": game,
        "players": None if players is None else tuple(sorted(set(players))),
        "components": components and str(Path(components).absolute()),
        **{"games": games, "nodes": nodes, "quick": quick, "round": round},
        **{"width": width, "rate": rate, "seed": seed, "sets": sets},
    }
    folder = Folder(Path(out or f"train-{game}"))
    with closing(folder), executor(jobs, scheduler) as workers:
        run = _open_run(folder, {k: v for k, v in asked.items() if v is not None}, start)

        def snapshot() -> Training:
            return Training(folder.best, run.games, run.plan.games, run.losses, tuple(run.trials))

        if progress:
            progress(snapshot())
        from solver._train.trainer import Trainer  # PyTorch is slow to import

        plotted = len(run.trials)
        for _ in Trainer(folder, run, workers).rounds():
            if len(run.trials) > plotted:
                with suppress(PermissionError):  # a viewer has it open; the next round tries again
                    plot_strength(run, folder.plot)
                    plotted = len(run.trials)
            if progress:
                progress(snapshot())
            if cancel and cancel.is_set():
                break
        if len(run.trials) > plotted:
            plot_strength(run, folder.plot)
    return snapshot()


def _open_run(folder: Folder, given: dict[str, Any], start: str | os.PathLike[str] | None) -> Run:
    begun = folder.load()
    run = begun or Run(Plan(**given))
    for key in FIXED:
        if key in given and given[key] != getattr(run.plan, key):
            raise InputError(
                key,
                f"the run in {folder.path} has {getattr(run.plan, key)}; "
                "leave it as it is, or choose another --out",
            )
    run.plan = replace(run.plan, **given)
    game = run.plan.variants()[0]
    if not (begun or start or "width" in given) and run.plan.components:
        start = "shipped"
    if start is not None and not (run.rounds or run.inherited):
        if start != "shipped" and not Path(start).is_file():
            raise InputError("from", f"{start} is neither a file nor `shipped`")
        weights = shipped_weights(game) if start == "shipped" else load_weights(Path(start))
        if weights is None:
            raise InputError("from", f"{game.title} ships no network")
        weights.evaluator(game)
        least = len(weights.layers["gains"])
        width: int = given.get("width") or least
        if width < least:
            raise InputError("width", f"{weights.name} is {least} wide, and can only be widened")
        weights = widened(weights, width, run.plan.seed)
        folder.save(run)
        for path in folder.latest, folder.best:
            write_atomically(path, weights.to_bytes())
        run.plan, run.inherited = replace(run.plan, width=width), max(weights.metadata.games, 1)
    folder.save(run)
    return run


def widened(weights: Weights, width: int, seed: int) -> Weights:
    """A wider network that plays the same: the new columns have no weight in the second layer."""
    layers = {key: np.asarray(layer) for key, layer in weights.layers.items()}
    features, added = len(layers["rows"]), width - layers["rows"].shape[1]
    noise = np.random.default_rng(seed).normal(0, NEW_WEIGHT_NOISE, (features, added))
    zero_weights = np.zeros((added // 8, *layers["weights"].shape[1:]), np.int8)
    grown = {
        "rows": np.hstack([layers["rows"], noise.round().astype(np.int8)]),
        "gains": np.append(layers["gains"], np.ones(added, np.int16)),
        "offsets": np.append(layers["offsets"], np.full(added, NEW_BIAS, np.int16)),
        "weights": np.concatenate([layers["weights"], zero_weights]),
    }
    return Weights(weights.metadata, layers | grown, weights.name)
