"""`solver train`."""

from contextlib import closing
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from solver._cli.options import components_option, game_argument, seed_option
from solver._cli.stopping import advised
from solver._errors import InputError

if TYPE_CHECKING:
    from solver._train.folder import Folder, Run

FIXED = ("game", "players", "components", "quick", "width", "seed")  # for the life of a run


@click.command()
@game_argument
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: train-GAME]")
@click.option("--players", metavar="LIST", help="Seat counts, such as 3,4.  [default: 2]")
@click.option("--games", type=int, metavar="N", help="Games of self-play.  [default: 100000]")
@click.option("--from", "start", metavar="FILE", help="Go on from a network file, or `shipped`.")
@click.option("--nodes", type=int, metavar="N", help="Nodes for each decision.  [default: 150]")
@click.option("--quick", type=int, metavar="N", help="Fewer nodes, for seven decisions in eight.")
@click.option("--round", type=int, metavar="N", help="Games between fittings.  [default: 1000]")
@click.option("--width", type=int, metavar="N", help="Of a new network.  [default: 256]")
@click.option("--rate", type=float, metavar="R", help="The first learning rate.  [default: 0.001]")
@seed_option
@components_option
@click.option("--jobs", type=int, metavar="N", help="Workers.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
def train(
    out: Path | None, start: str | None, jobs: int | None, scheduler: str | None, **asked: Any
) -> None:
    """Learn a network by self-play. Run it again to resume.

    The strongest network so far is DIR/best.npz, for --eval.
    """
    if not (all(map(find_spec, ("filelock", "matplotlib", "torch")))):
        raise InputError('train: it needs the optional libraries; run pip install ".[train]"')
    from solver._arena.executors import executor
    from solver._train.folder import Folder

    folder = Folder(out or Path(f"train-{asked['game']}"))
    with (
        advised("run the same command to resume"),
        closing(folder),
        executor(jobs, scheduler) as workers,
    ):
        _show(folder, _open_run(folder, _read_plan(asked), start), workers)
    click.echo(folder.best)


def _read_plan(asked: dict[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in asked.items() if value is not None}
    if "components" in given:
        given["components"] = str(given["components"].absolute())
    if "players" in given:
        counts = given["players"].replace(",", " ").split()
        if not counts or not all(count.isdecimal() and len(count) < 4 for count in counts):
            raise InputError("players", f"give seat counts such as 3,4, not {given['players']!r}")
        given["players"] = tuple(sorted(set(map(int, counts))))
    return given


def _open_run(folder: "Folder", given: dict[str, Any], start: str | None) -> "Run":
    from solver._engine.networks.store import load_weights, shipped_weights
    from solver._files import write_atomically
    from solver._train.folder import Run
    from solver._train.plan import Plan

    run = folder.load() or Run(Plan(**given))
    for key in FIXED:
        if key in given and given[key] != getattr(run.plan, key):
            raise InputError(
                key,
                f"the run in {folder.path} has {getattr(run.plan, key)}; "
                "leave it as it is, or choose another --out",
            )
    run.plan = replace(run.plan, **given)
    game = run.plan.variants()[0]
    if start is not None and not (run.rounds or run.inherited):
        if start != "shipped" and not Path(start).is_file():
            raise InputError("from", f"{start} is neither a file nor `shipped`")
        weights = shipped_weights(game) if start == "shipped" else load_weights(Path(start))
        if weights is None:
            raise InputError("from", "no shipped network fits this game")
        weights.evaluator(game)
        width = weights.layers["rows"].shape[1]
        if given.get("width", width) != width:
            raise InputError("width", f"{weights.name} is {width} wide, and that cannot change")
        folder.save(run)
        for path in folder.latest, folder.best:
            write_atomically(path, weights.to_bytes())
        run.plan, run.inherited = replace(run.plan, width=width), max(weights.about.games, 1)
    folder.save(run)
    return run


def _show(folder: "Folder", run: "Run", workers: Any) -> None:
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from solver._train.plot import plot_strength
    from solver._train.trainer import Trainer

    console, told = Console(stderr=True, highlight=False), len(run.trials)
    with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
        task = bar.add_task("self-play", total=run.plan.games, completed=run.games)

        def report(run: "Run") -> None:
            nonlocal told
            value, policy = run.losses or (0, 0)
            bar.update(task, completed=run.games, description=f"losses {value:.3f} {policy:.3f}")
            for trial in run.trials[told:]:
                console.print(
                    f"{trial.games:,} games, {trial.seconds / 60:.1f} min: {trial.score:.1%} "
                    f"against the best, {trial.elo:+.0f} Elo in all{', kept' * trial.kept}"
                )
                plot_strength(run, folder.plot)
            told = len(run.trials)

        Trainer(folder, run, workers).train(report)
