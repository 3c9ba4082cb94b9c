"""`solver review`, and the arguments that `solver puzzles` shares with it."""

import json
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import Any

import click

import solver
from solver import InputError, Record
from solver._cli import options, review_text
from solver._cli.progress import ProgressBar, advice_if_stopped
from solver._text import command_line, plural

MAX_PIPED_BYTES = 64 << 20  # more than the library accepts, so that it reports its own limit
RESUME_ADVICE = "the games graded so far are kept, and the same command goes on from there"
EXAMPLE_GAMES = "solver match level2 level4 --games 2 --out games   # makes two records"

Source = Record | Path | str | BytesIO

records_argument = click.argument("records", nargs=-1, required=True, metavar="RECORD...")
time_option = options.time_option(
    help="Time for each search; a review makes about two a move.  "
    "[default: no limit, but a fixed number of nodes for the whole game]"
)
nodes_option = options.nodes_option(help="Nodes for each search.  [default: as the game needs]")
seed_option = options.seed_option(
    help="Another number gives a second opinion.  [default: the same on every run]"
)


@click.command(
    cls=options.Command,
    examples=[EXAMPLE_GAMES, "solver review games/game-000001.txt", "solver review games --me 1"],
)
@records_argument
@click.option(
    "--me",
    metavar="NAME_OR_SEAT",
    help="The player to report on, such as Ann or 2.  "
    "[default: the person named in most games, or else seat 1]",
)
@click.option(
    "--all", "every_move", is_flag=True, help="List every move, and explain every mistake."
)
@click.option(
    "--details",
    is_flag=True,
    help="Also show margins, the statistics behind each reason, and the ledger of skill and luck.",
)
@click.option(
    "--annotate",
    is_flag=True,
    help="Print the game as a record, with comments and the better lines, in place of the report.",
)
@click.option(
    "--depth",
    type=int,
    metavar="N",
    help="Each step up searches four times as much. It cannot be given with --time or --nodes.  "
    "[default: 1]",
)
@time_option
@nodes_option
@options.threads_option
@seed_option
@options.components_option
@click.option("--fresh", is_flag=True, help="Neither read nor write the cache of graded games.")
@click.option(
    "--until-error",
    is_flag=True,
    help="If one record has a line that cannot be played, review the moves before it.",
)
@options.json_option(help="Print the review as JSON, which this command can open again.")
def review(
    *,
    records: Sequence[str],
    components: Path | None,
    every_move: bool,
    details: bool,
    annotate: bool,
    fresh: bool,
    until_error: bool,
    as_json: bool,
    **settings: Any,
) -> None:
    """Grade the moves of recorded games, and say what caused each mistake.

    One game gives its story, a graph, and the costliest mistakes, with your own last. Several games
    give a summary of one player's habits. A game takes some seconds, and need not be over.

    RECORD is a record's file, another site's file (see `solver import`), the name of a saved game,
    a review saved with --json, a folder of these, or - to read standard input.
    """
    several = len(records) > 1 or os.path.isdir(records[0])
    if until_error and several:
        raise InputError("until-error", "give one record, not several or a folder")
    if every_move and several:
        raise InputError("all", "give one game, not several or a folder")
    if annotate:
        options.refuse_with("--annotate", "as_json", "every_move", "details")
    sources: Sequence[Source]
    if until_error:
        sources = [options.read_record(records[0], components, until_error)]
    else:
        sources = read_sources(records, components)
    original = _only_record(sources, components) if annotate else None
    stopping = advice_if_stopped(RESUME_ADVICE) if several else nullcontext()
    with stopping, ProgressBar("Reviewing") as bar:
        reviews = solver.review_many(
            sources, components=components, cache=not fresh, progress=bar.update, **settings
        )
    piped = next((source for source in sources if isinstance(source, BytesIO)), None)
    for error in reviews.skipped:
        if error.line:
            _suggest_until_error(error, piped, components)
    # The folder that a browser saves with a page holds one game, whose source is the folder itself.
    if len(sources) == 1 and [game.source for game in reviews.games] == [str(sources[0])]:
        several = False
    if annotate:
        click.echo(_only_review(reviews).annotated(original))
    elif several or len(reviews.games) + len(reviews.skipped) != 1:
        _report_many(reviews, as_json, details)
    elif as_json:
        game = _only_review(reviews)
        click.echo(json.dumps(game.to_dict() | {"me": game.seat_of(reviews.me)}))
    else:
        _print_one(reviews, every_move, details)


def review_finished_game(record: Record, search: options.SearchOptions, details: bool) -> None:
    """The review that `play` and `table` offer at the end of a game."""
    with ProgressBar("Reviewing") as bar:
        reviews = solver.review_many([record], cache=True, progress=bar.update, **search._asdict())
    _print_one(reviews, every_move=False, details=details)


def _only_record(sources: Sequence[Source], components: Path | None) -> Record | None:
    """The record to annotate, with its own comments. A saved review has none."""
    found = solver.find_games(deepcopy(sources), components=components)  # reading uses up a stream
    if len(found.games) + len(found.skipped) != 1:
        raise InputError("annotate", "give one game")
    return next((each.game for each in found.games if isinstance(each.game, Record)), None)


def _only_review(reviews: solver.Reviews) -> solver.Review:
    if reviews.skipped:
        raise options.with_safari_advice(reviews.skipped[0])
    return reviews.games[0]


def _print_one(reviews: solver.Reviews, every_move: bool, details: bool) -> None:
    game = _only_review(reviews)
    review_text.print_review(game, game.seat_of(reviews.me), every_move=every_move, details=details)


def _report_many(reviews: solver.Reviews, as_json: bool, details: bool) -> None:
    print_skipped(reviews.skipped)
    if not reviews.summary.games:
        raise InputError("no game with a move to review was found")
    if as_json:
        click.echo(json.dumps(reviews.to_dict()))
    else:
        review_text.print_summary(reviews, details)


def read_sources(arguments: Sequence[str], components: Path | None) -> list[Source]:
    """Leaves files and standard input for the library to read, since it goes on past a bad game."""
    sources: list[Source] = []
    for argument in arguments:
        # A link stays a string, because Path would turn its // into /.
        path = argument if "//" in argument else options.resolve_path(argument)
        if argument == "-":
            sources.append(BytesIO(sys.stdin.buffer.read(MAX_PIPED_BYTES)))
        elif len(arguments) == 1 and not os.path.exists(path):  # it may be a record's text
            sources.append(options.read_record(argument, components))
        else:
            sources.append(path)
    return sources


def print_skipped(errors: Sequence[InputError]) -> None:
    for error in errors:
        click.echo(f"Left out: {options.with_safari_advice(error)}", err=True)


def _suggest_until_error(error: InputError, piped: BytesIO | None, components: Path | None) -> None:
    """Says how to review the moves before a record's faulty line, after all other output."""
    file = error.source if error.source and os.path.isfile(error.source) else None
    source = file if error.source else piped
    if not source or not (count := _moves_before(error, source, components)):
        return
    advice = f"To review the {plural(count, 'move')} before the faulty line"
    ending = ", add --until-error."
    if file:
        path = os.path.join(os.curdir, file) if file.startswith("-") else file
        command = command_line(["solver", "review", path, "--until-error", *_given_options()])
        # A control code would be printed escaped, and the command would then not work as pasted.
        if command.isprintable():
            ending = f": {command}"
    root = click.get_current_context().find_root()
    root.call_on_close(lambda: click.echo(advice + ending, err=True))


def _moves_before(error: InputError, source: str | BytesIO, components: Path | None) -> int:
    """The number of moves that --until-error would review; 0 if it would not stop at this error."""

    def load(until_error: bool) -> Record:
        file = source if isinstance(source, str) else BytesIO(source.getvalue())
        return solver.load(file, components=components, until_error=until_error)

    try:
        load(until_error=False)
    except InputError as first_error:
        if first_error.line == error.line:
            with suppress(InputError):
                return sum(node.move is not None for node in load(until_error=True).mainline())
    return 0


def _given_options() -> Iterator[str]:
    """The options that the user gave to this command, as words for a command line."""
    context = click.get_current_context()
    for option in context.command.params:
        if isinstance(option, click.Option) and option.name and options.was_given(option.name):
            yield option.opts[0]
            if not option.is_flag:
                yield str(context.params[option.name])
