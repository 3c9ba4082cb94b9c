"""`solver train`."""

from pathlib import Path
from typing import Any

import click

import solver
from solver._cli.options import components_option, game_argument, seed_option
from solver._cli.stopping import advised


@click.command()
@game_argument
@click.option("--out", type=click.Path(path_type=Path), metavar="DIR", help="[default: train-GAME]")
@click.option("--players", metavar="LIST", help="Seat counts, such as 3,4.  [default: 2]")
@click.option("--games", type=int, metavar="N", help="Games of self-play.  [default: 100000]")
@click.option("--from", "start", metavar="FILE", help="Go on from a network file, or `shipped`.")
@click.option("--nodes", type=int, metavar="N", help="Nodes for each decision.  [default: 150]")
@click.option("--quick", type=int, metavar="N", help="Fewer nodes, for seven decisions in eight.")
@click.option("--round", type=int, metavar="N", help="Games between fittings.  [default: 1000]")
@click.option("--width", type=int, metavar="N", help="First-layer width.  [default: 256]")
@click.option("--rate", type=float, metavar="R", help="The first learning rate.  [default: 0.001]")
@seed_option
@components_option
@click.option("--sets", type=int, metavar="N", help="Learn any set, from N random ones (to 256).")
@click.option("--jobs", type=int, metavar="N", help="Workers.  [default: one for each core]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
def train(players: str | None, **given: Any) -> None:
    """Learn a network by self-play. Run it again to resume.

    The strongest network so far is DIR/best.npz, for --eval.
    """
    from rich.progress import MofNCompleteColumn, Progress

    from solver._cli import render

    console = render.console(stderr=True)
    printed: int | None = None  # how many trials have been printed; None until the run has begun
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console)
    task = bar.add_task("self-play")

    def report(run: solver.Training) -> None:
        nonlocal printed
        bar.start()
        losses = "losses {:.3f} {:.3f}".format(*run.losses) if run.losses else None
        bar.update(task, total=run.planned, completed=run.games, description=losses)
        for trial in run.trials[len(run.trials) if printed is None else printed :]:
            console.print(
                f"{trial.games:,} games, {trial.seconds / 60:.1f} min: {trial.score:.1%} "
                f"against the best, {trial.elo:+.0f} Elo in all{', kept' * trial.kept}"
            )
        printed = len(run.trials)

    with advised("run the same command to resume"):
        try:
            run = solver.train(players=_read_counts(players), progress=report, **given)
        finally:
            if printed is not None:
                bar.stop()
    click.echo(run.best)


def _read_counts(text: str | None) -> list[int] | None:
    if text is None:
        return None
    counts = text.replace(",", " ").split()
    if not counts or not all(count.isdecimal() and len(count) < 4 for count in counts):
        raise solver.InputError("players", f"give seat counts such as 3,4, not {text!r}")
    return list(map(int, counts))
