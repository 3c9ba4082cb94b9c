"""`solver review`."""

import json
import os
from pathlib import Path

import click
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from solver._cli import options, render, review_text
from solver._cli.interactive.flags import limits, search_options
from solver._coach import Review
from solver._coach import review as graded
from solver._engine.settings import Settings
from solver._formats.records import Record, load_record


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
    settings = limits(time, nodes, threads, seed)
    inline = source == "-" or ("=" in source and not os.path.exists(source))
    record = options.read_source(source, components) if inline else load_record(source, components)
    if as_json:
        click.echo(json.dumps(_with_progress(record, settings).to_dict()))
    else:
        show_review(record, settings)


def show_review(record: Record, settings: Settings) -> None:
    review_text.show(_with_progress(record, settings), render.console())


def _with_progress(record: Record, settings: Settings) -> Review:
    console = render.console(stderr=True)
    columns = "Reviewing", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        return graded(
            record, settings, lambda done, all_: bar.update(task, completed=done, total=all_)
        )
