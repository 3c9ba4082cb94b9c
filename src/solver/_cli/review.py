"""`solver review`."""

import json
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from io import BytesIO
from pathlib import Path

import click
from click.core import ParameterSource
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

import solver
from solver import InputError, _defaults
from solver._cli import options, render, review_text, summary_text
from solver._cli.interactive.flags import Limits, limits, search_options
from solver._cli.stopping import advised
from solver._text import command_line, plural

MAX_INPUT = 64 << 20  # bytes; more than the library accepts, so that it reports the limit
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
@click.option(
    "--until-error", is_flag=True, help="Review one record's moves before its first faulty line."
)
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
    until_error: bool,
    as_json: bool,
) -> None:
    """Grade the moves of recorded games, and tell skill from luck.

    RECORD is a file, a folder, a review that --json printed, or - for standard input. Several
    games give a summary for one player. A limit bears on each search. Without one, a
    game takes under a minute on two cores.
    """
    asked = side_by_side(time, nodes, threads, seed)
    several = len(sources) > 1 or os.path.isdir(sources[0])
    if until_error and several:
        raise InputError("until-error", "give one record, not several or a folder")
    games: Sequence[solver.Record | Path | str | BytesIO]
    if until_error:
        games = [options.read_quietly(sources[0], components, until_error)]
    else:
        games = read_sources(sources, components)
    with advised(KEPT) if several else nullcontext(), progress_bar("Reviewing") as progress:
        found = solver.review_many(
            games,
            me=me,
            components=components,
            cache=not fresh,
            progress=progress,
            **asked._asdict(),
        )
    piped = next((game for game in games if isinstance(game, BytesIO)), None)
    for error in found.skipped:
        if error.line:
            _offer_earlier_moves(error, piped, components)
    # The folder that a browser saves with a page is read as one file.
    if len(games) == 1 and [game.source for game in found.games] == [str(games[0])]:
        several = False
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


def _offer_earlier_moves(error: InputError, piped: BytesIO | None, components: Path | None) -> None:
    """Says how to review the moves before a record's faulty line, after all other output."""
    file = error.source if error.source and os.path.isfile(error.source) else None
    if not (source := file or (None if error.source else piped)):
        return
    if not (count := _moves_before(error, source, components)):
        return
    context = click.get_current_context()
    advice = f"To review the {plural(count, 'move')} before the faulty line"
    ending = ", add --until-error."
    if file:
        path = os.path.join(os.curdir, file) if file.startswith("-") else file
        words = ["solver", "review", path, "--until-error", *_options_given(context)]
        # A control code must not reach the terminal, and would not paste if it were escaped.
        if (command := command_line(words)).isprintable():
            ending = f": {command}"
    context.find_root().call_on_close(lambda: click.echo(advice + ending, err=True))


def _moves_before(error: InputError, source: str | BytesIO, components: Path | None) -> int:
    """The number of moves that --until-error would review; 0 if it would not stop at this error."""

    def load(until_error: bool) -> solver.Record:
        file = source if isinstance(source, str) else BytesIO(source.getvalue())
        return solver.load(file, components=components, until_error=until_error)

    try:
        load(until_error=False)
    except InputError as again:
        if again.line == error.line:
            with suppress(InputError):
                return sum(node.move is not None for node in load(until_error=True).mainline())
    return 0


def _options_given(context: click.Context) -> Iterator[str]:
    """The words for the options that this command was given."""
    for option in context.command.params:
        name = option.name or ""
        given = context.get_parameter_source(name) is ParameterSource.COMMANDLINE
        if given and isinstance(option, click.Option):
            yield option.opts[0]
            if not option.is_flag:
                yield str(context.params[name])


def show_review(record: solver.Record, asked: Limits) -> None:
    """At the end of a game."""
    with progress_bar("Reviewing") as progress:
        found = solver.review_many([record], cache=True, progress=progress, **asked._asdict())
    review_text.show(found.games[0], render.console(), found.games[0].seat_of(found.me))


def side_by_side(
    time: float | None, nodes: int | None, threads: int | None, seed: int | None
) -> Limits:
    """All cores even with a node limit, since here they change no result."""
    return limits(time, nodes, _defaults.all_cores() if threads is None else threads, seed)


def read_sources(
    sources: Sequence[str], components: Path | None
) -> list[solver.Record | Path | str | BytesIO]:
    """Files and standard input are left to the library, which goes on past a bad game."""
    # A Path would drop a slash from a link.
    paths = [source if "//" in source else options.saved_game(source) for source in sources]
    return [
        BytesIO(sys.stdin.buffer.read(MAX_INPUT))
        if source == "-"
        else options.read_quietly(source, components)
        if len(sources) == 1 and not os.path.exists(path)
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
