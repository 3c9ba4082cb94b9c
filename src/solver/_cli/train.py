"""`solver train`.

No option has a default here, because a resumed run keeps the settings that it began with.
"""

from typing import Any

import click

import solver
from solver._cli import options
from solver._cli.progress import ProgressBar, advice_if_stopped


@click.command(
    cls=options.Command,
    examples=[
        "solver train --out run --games 2000",
        "solver match mcts:eval=run/best.npz mcts --time 0.01",
    ],
)
@options.game_argument
@click.option(
    "--out", type=options.PATH, metavar="DIR", help="The run's folder.  [default: train-GAME]"
)
@click.option(
    "--players",
    metavar="LIST",
    help="The numbers of players that one network is to learn, such as 3,4.  [default: 2]",
)
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="Games of self-play in all. Raise it to extend a finished run.  [default: 100000]",
)
@click.option(
    "--from",
    "start",
    metavar="FILE",
    help="Start from this network file, or from the word `shipped` for the shipped network.  "
    "[default: from nothing; shipped, if you give --components and no --width]",
)
@options.nodes_option(help="Nodes to search for each decision of self-play.  [default: 150]")
@click.option(
    "--quick",
    type=int,
    metavar="N",
    help="Search seven decisions in eight with only N nodes, to play more games.  [default: off]",
)
@click.option(
    "--round", type=int, metavar="N", help="Games between updates of the network.  [default: 1000]"
)
@click.option(
    "--width",
    type=int,
    metavar="N",
    help="Units in the network's first layer: a multiple of 128, up to 2048. It can widen the "
    "network of --from.  [default: 256, or that network's width]",
)
@click.option(
    "--rate",
    type=float,
    metavar="RATE",
    help="The initial learning rate, which falls to a tenth by the last game.  [default: 0.001]",
)
@options.seed_option(
    help="The same number repeats an uninterrupted run exactly, on one machine.  [default: 0]"
)
@options.components_option
@click.option(
    "--sets",
    type=int,
    metavar="N",
    help="Train on N random component sets, up to 256, for a network that plays any set.  "
    "[default: off]",
)
@click.option("--jobs", type=int, metavar="N", help="Self-play workers.  [default: one a core]")
@click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Play on a Dask cluster, whose workers must see DIR at the same path.  "
    "[default: on this machine]",
)
def train(players: str | None, **settings: Any) -> None:
    """Train a network for GAME by self-play. This needs the `train` extra, which has PyTorch.

    The strongest network so far is DIR/best.npz, which other commands take as --eval. Stop the run
    whenever you like, and the same command resumes it. GAME, --players, --components, --sets,
    --quick, --width and --seed cannot change once a run has begun.
    """
    bar = ProgressBar("Training")
    trials_seen: int | None = None

    def report(run: solver.Training) -> None:
        nonlocal trials_seen
        losses = ", losses {:.3f} {:.3f}".format(*run.losses) if run.losses else ""
        bar.update(run.games, run.planned, f"{run.games:,} games{losses}")
        # The first report holds the trials from before a resume, which were printed then.
        for trial in () if trials_seen is None else run.trials[trials_seen:]:
            bar.print(
                f"{trial.games:,} games, {trial.seconds / 60:.1f} min: {trial.score:.1%} "
                f"against the best, {trial.elo:+.0f} Elo in all{', kept' if trial.kept else ''}"
            )
        trials_seen = len(run.trials)

    with advice_if_stopped("run the same command to resume"), bar:
        run = solver.train(players=_read_seat_counts(players), progress=report, **settings)
    click.echo(run.best)


def _read_seat_counts(text: str | None) -> list[int] | None:
    if text is None:
        return None
    counts = text.replace(",", " ").split()
    if not counts or not all(count.isdecimal() and len(count) < 4 for count in counts):
        raise solver.InputError("players", f"give seat counts such as 3,4, not {text!r}")
    return list(map(int, counts))
