"""`solver match`"""

import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

import solver
from solver import GAMES, InputError, MatchResult, Outcome, _defaults
from solver._cli import options
from solver._cli.stopping import advised
from solver._text import quote

FORFEITS_SHOWN = 10
BARE_SPRT = "0,20"


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Click would take the -10,0 of an optional value for another option."""
        words = [
            f"--sprt={BARE_SPRT}" if word == "--sprt" and re.match(r"-[^\d.]", following) else word
            for word, following in zip(args, [*args[1:], "--"], strict=False)
        ]
        return super().parse_args(ctx, words)


def _read_sprt(
    ctx: click.Context, _: click.Parameter, text: str | None
) -> tuple[float, float] | None:
    if text is None:
        return None
    try:
        elo0, elo1 = map(float, text.split(","))
    except ValueError:
        raise InputError(
            "sprt",
            f"give two Elo differences such as 0,10, not {quote(text)}; "
            "a bare --sprt goes after the players",
        ) from None
    return elo0, elo1


@click.command(cls=_Command)
@click.argument("a")
@click.argument("b")
@click.option(
    "--game",
    type=click.Choice(GAMES, case_sensitive=False),
    default=_defaults.GAME,
    show_default=True,
)
@options.players_option
@options.rules_option
@options.components_option
@click.option(
    "--from",
    "start",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Start the deals from these positions, one a line.",
)
@click.option(
    "--games",
    type=int,
    metavar="N",
    help="Games, rounded up to whole rotations of the seats.  "
    f"[default: {_defaults.MATCH_GAMES}; with --sprt, up to {_defaults.SPRT_GAMES:,}]",
)
@click.option(
    "--time",
    type=float,
    metavar="S",
    help=f"Seconds a move.  [default: {_defaults.MATCH_SECONDS}, unless --nodes is given]",
)
@click.option("--nodes", type=int, metavar="N", help="Nodes a move.")
@options.seed_option
@click.option(
    "--sprt",
    callback=_read_sprt,
    metavar="[ELO0,ELO1]",
    help=f"Stop once it is clear which of two leads A has.  [if bare: {BARE_SPRT}]",
)
@click.option(
    "--startup",
    type=float,
    default=_defaults.STARTUP_SECONDS,
    show_default=True,
    metavar="S",
    help="Extra seconds for a program's first answer.",
)
@click.option(
    "--grace",
    type=float,
    metavar="S",
    help="Extra seconds for its other answers, before it forfeits.  "
    f"[default: {_defaults.GRACE_SECONDS:g}; "
    f"{_defaults.UNTIMED_GRACE_SECONDS:g} if it has no time limit]",
)
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar="DIR",
    help="Keep every game here, and resume from those already there.",
)
@click.option("--jobs", type=int, metavar="N", help="Games at once.  [default: fill the cores]")
@click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster.")
@options.json_option
def match(jobs: int | None, as_json: bool, **given: Any) -> None:
    """Play a rated match: A against B, with each deal played from every seat.

    \b
    A player is one of:
      random, greedy, level1 to level8
      mcts, expectimax    with options: mcts:nodes=1000,eval=rollout
                          (time, nodes, threads, memory, eval)
      cmd:COMMAND         a program that speaks the protocol of `solver engine`;
                          with its own limit: "cmd:time=0.5:python bot.py"
    """
    for key in "game", "players", "rules":  # given positions say these themselves
        if click.get_current_context().get_parameter_source(key) == ParameterSource.DEFAULT:
            del given[key]
    advice = "run the same command to resume" if given["out"] else "--out makes a match resumable"
    with advised(advice), _progress() as progress:
        result = solver.match(jobs="auto" if jobs is None else jobs, progress=progress, **given)
    options.print_notes(result.notes)
    click.echo(json.dumps(result.to_dict()) if as_json else result)


@contextmanager
def _progress() -> Iterator[Callable[[MatchResult, Outcome], None]]:
    """A bar if standard error is a terminal, and the first few forfeits in any case."""
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    from solver._cli import render

    console = render.console(stderr=True)
    console.soft_wrap = True
    columns = BarColumn(20), MofNCompleteColumn(), TimeRemainingColumn(), "{task.description}"
    bar = Progress(
        *columns,
        console=console,
        transient=True,
        refresh_per_second=2,
        disable=not console.is_terminal,
    )
    task, forfeits = bar.add_task("", total=None), 0

    def update(result: MatchResult, outcome: Outcome) -> None:
        nonlocal forfeits
        bar.update(task, advance=1, total=result.planned, description=_standing(result))
        if outcome.forfeit and (forfeits := forfeits + 1) <= FORFEITS_SHOWN:
            side, reason = outcome.forfeit
            console.print(f"Game {outcome.number + 1}: {'AB'[side]} forfeits: it {reason}")

    with bar:
        yield update


def _standing(result: MatchResult) -> str:
    if not result.deals:
        return ""
    if result.llr is not None:
        return f"{result.score.value:.1%} LLR {result.llr:+.2f}"
    return "{:.1%} (95%: {:.1%} to {:.1%})".format(*result.score)
