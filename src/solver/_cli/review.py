"""`solver review`."""

import json
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path

import click
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

import solver
from solver import InputError, defaults
from solver._cli import options, render, review_text, summary_text
from solver._cli.interactive.flags import Limits, limits, search_options
from solver._cli.stopping import advised

KEPT = "the games graded so far are kept, and the same command goes on from there"

sources_argument = click.argument("sources", nargs=-1, required=True, metavar="RECORD...")
me_option = click.option(
    "--me", metavar="NAME_OR_SEAT", help="The player, by name or by seat, such as 2."
)


@click.command()
@sources_argument
@me_option
@search_options
@options.components_option
@click.option("--fresh", is_flag=True, help="Neither read nor keep graded games in the cache.")
@options.json_option
def review(
    *,
    sources: Sequence[str],
    me: str | None,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    components: Path | None,
    fresh: bool,
    as_json: bool,
) -> None:
    """Grade the moves of recorded games, and tell skill from luck.

    RECORD is a file, a folder, a review that --json printed, or - for standard input. Several
    games give a summary for one player. A limit bears on each search. Without one, a
    game takes under a minute on two cores.
    """
    asked = side_by_side(time, nodes, threads, seed)
    several = len(sources) > 1 or os.path.isdir(sources[0])
    with advised(KEPT) if several else nullcontext(), progress_bar("Reviewing") as progress:
        found = solver.review_many(
            read_sources(sources, components),
            me=me,
            components=components,
            cache=not fresh,
            progress=progress,
            **asked._asdict(),
        )
    if not several and len(found.games) + len(found.skipped) == 1:
        if found.skipped:
            raise options.plainer(found.skipped[0])
        game = found.games[0]
        seat = game.seat_of(found.me)
        if as_json:
            click.echo(json.dumps(game.to_dict() | {"me": seat}))
        else:
            review_text.show(game, render.console(), seat)
        return
    name_skipped(found.skipped)
    if not found.summary.games:
        raise InputError("no game is left that has a move to review")
    if as_json:
        click.echo(json.dumps(found.to_dict()))
    else:
        summary_text.show(found, render.console())


def show_review(record: solver.Record, asked: Limits) -> None:
    """At the end of a game."""
    with progress_bar("Reviewing") as progress:
        found = solver.review_many([record], cache=True, progress=progress, **asked._asdict())
    review_text.show(found.games[0], render.console(), found.games[0].seat_of(found.me))


def side_by_side(
    time: float | None, nodes: int | None, threads: int | None, seed: int | None
) -> Limits:
    """All cores even with a node limit, since here they change no result."""
    return limits(time, nodes, defaults.all_cores() if threads is None else threads, seed)


def read_sources(
    sources: Sequence[str], components: Path | None
) -> list[solver.Record | Path | str]:
    """Files are left to the library, which goes on past a bad one."""
    # A Path would drop a slash from a link.
    paths = [source if "//" in source else options.saved_game(source) for source in sources]
    return [
        options.read_quietly(source, components)
        if source == "-" or (len(sources) == 1 and not os.path.exists(path))
        else path
        for source, path in zip(sources, paths, strict=True)
    ]


def name_skipped(errors: Sequence[InputError]) -> None:
    for error in errors:
        render.console(stderr=True).print(f"Left out: {options.plainer(error)}", soft_wrap=True)


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[[float, int], None]]:
    console = render.console(stderr=True)
    columns = title, BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
