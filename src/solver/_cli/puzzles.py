"""`solver puzzles`."""

import json
from collections.abc import Sequence
from pathlib import Path

import click

import solver
from solver import InputError
from solver._cli import options, render
from solver._cli.interactive.flags import search_options
from solver._cli.interactive.quiz import Quiz
from solver._cli.interactive.terminal import Terminal
from solver._cli.review import (
    KEPT,
    me_option,
    name_skipped,
    progress_bar,
    read_sources,
    side_by_side,
    sources_argument,
)
from solver._cli.stopping import advised


@click.command()
@sources_argument
@me_option
@search_options
@options.components_option
@click.option("--all", "every", is_flag=True, help="Also ask those that are not due yet.")
@options.json_option
def puzzles(
    *,
    sources: Sequence[str],
    me: str | None,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    components: Path | None,
    every: bool,
    as_json: bool,
) -> None:
    """Try again the positions where a player went clearly wrong.

    RECORD and the limits are as for `solver review`. A puzzle that you miss comes back, in this
    run and on later days. --json lists them all, and asks nothing.
    """
    asked = side_by_side(time, nodes, threads, seed)
    with advised(KEPT), progress_bar("Finding puzzles") as progress:
        found = solver.puzzles(
            read_sources(sources, components),
            me=me,
            components=components,
            cache=True,
            progress=progress,
            **asked._asdict(),
        )
    if len(found.skipped) == 1 and not found.games:
        raise options.plainer(found.skipped[0])
    name_skipped(found.skipped)
    if not found.games:
        raise InputError("no game is left to look through")
    if me is None:
        whose = f"{found.me}, {found.chosen}" if found.chosen else "every player"
        click.echo(f"These are the mistakes of {whose}. --me chooses a player.", err=True)
    if as_json:
        click.echo(json.dumps([puzzle.to_dict() for puzzle in found]))
    else:
        Quiz(Terminal(render.console()), asked).run(found.found, every)
