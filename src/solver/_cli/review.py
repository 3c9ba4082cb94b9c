"""`solver review`."""

import json
import os
from pathlib import Path

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

import solver
from solver._cli import options, render, review_text
from solver._cli.interactive.flags import Limits, limits, search_options


@click.command()
@click.argument("source", metavar="RECORD")
@search_options
@options.components_option
@options.json_option
def review(
    *,
    source: str,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    components: Path | None,
    as_json: bool,
) -> None:
    """Grade the moves of a recorded game, and tell skill from luck.

    RECORD is a file, or - for standard input. A limit bears on each search, and a move takes
    one or two. Without a limit, the whole game takes under a minute.
    """
    asked = limits(time, nodes, threads, seed)
    inline = source == "-" or ("=" in source and not os.path.exists(source))
    record = (
        options.read_source(source, components)
        if inline
        else solver.load(options.saved_game(source), components=components)
    )
    if as_json:
        click.echo(json.dumps(_with_progress(record, asked).to_dict()))
    else:
        show_review(record, asked)


def show_review(record: solver.Record, asked: Limits) -> None:
    review_text.show(_with_progress(record, asked), render.console())


def _with_progress(record: solver.Record, asked: Limits) -> solver.Review:
    console = render.console(stderr=True)
    columns = "Reviewing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        return solver.review(
            record,
            **asked._asdict(),
            progress=lambda done, all_: bar.update(task, completed=done, total=all_),
        )
