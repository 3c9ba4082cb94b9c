"""What the commands share in their arguments: options, help, and reading POSITION and RECORD.

The library checks most values, so that a command and a Python call give the same error.
`solver new` imports this module, so it must import nothing slow.
"""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import Any, NamedTuple

import click
from click.core import ParameterSource

import solver
from solver import InputError, _defaults
from solver._text import plural, quote, suggestion

MAX_MOVE_WORDS = 16  # the most arguments that a move typed without quotes is split into
PATH = click.Path(path_type=Path)

POSITION_HELP = (
    "POSITION is a position's text, as `solver new` prints it; a file with a game, which stands "
    "for its last position; the name of a saved game; or - to read standard input."
)

# An argument that is itself HTML, JSON or a link. `solver.loads` reads it, or says why it cannot.
_WEB_CONTENT = re.compile(
    r"\s*(?:[<{]|(?:view-source:)?https?://|(?:\w+\.)?boardgamearena\.com/)", re.I
)
_SAFARI_FILES = {
    ".webloc": "a link, and solver never contacts a site",
    ".webarchive": "a web archive",
}


class GameName(click.ParamType):  # type: ignore[type-arg]  # older Clicks take no argument
    """Any registered game. Unlike click.Choice, it does not fix the list at import time."""

    name = "game"

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> str:
        return solver.game_info(value).name


class Command(click.Command):
    """A command whose help ends with the games, if it takes one, and with examples."""

    def __init__(self, *args: Any, examples: Sequence[str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.examples = examples

    def format_help_text(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        super().format_help_text(ctx, formatter)
        if any("POSITION" in (parameter.metavar or "") for parameter in self.params):
            formatter.write_paragraph()
            with formatter.indentation():
                formatter.write_text(POSITION_HELP)

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        names = {parameter.name for parameter in self.params}
        if names & {"game", "game_names", "rules"}:
            with formatter.section("Games, and their --rules" if "rules" in names else "Games"):
                formatter.write_dl(_game_rows(with_rules="rules" in names))
        with formatter.section("Examples"):
            for example in self.examples:  # not wrapped, so that it can be pasted
                formatter.write(f"  {example}\n")


def _game_rows(with_rules: bool) -> list[tuple[str, str]]:
    rows = []
    for game in map(solver.game_info, solver.GAMES):
        default = " (the default)" if game.name == _defaults.GAME else ""
        rows.append((game.name, f"{game.title}, for {_player_range(game.players)}{default}"))
        for rule in game.offered if with_rules else ():
            only = f" Only for {_player_range(rule.players)}." if rule.players else ""
            rows.append((f"  {rule.name}", rule.words + only))
    return rows


def _player_range(counts: Sequence[int]) -> str:
    most = plural(counts[-1], "player")
    return f"{counts[0]} to {most}" if len(counts) > 1 else most


# These mean something different to each command, which passes `help`.
time_option = partial(click.option, "--time", type=float, metavar="SECONDS")
nodes_option = partial(click.option, "--nodes", type=int, metavar="N")
seed_option = partial(click.option, "--seed", type=int, metavar="N")
json_option = partial(click.option, "--json", "as_json", is_flag=True)

details_option = click.option(
    "--details", is_flag=True, help="Also show the margins, and the statistics behind each reason."
)
threads_option = click.option(
    "--threads",
    type=int,
    default=_defaults.all_cores,
    metavar="N",
    help="Threads to search with.  [default: one for each core]",
)
players_option = click.option(
    "--players", default=2, show_default=True, metavar="N", help="The number of players."
)
rules_option = click.option(
    "--rules",
    default="",
    metavar="LIST",
    help="Optional rules from the list below, separated by commas.  [default: none]",
)
components_option = click.option(
    "--components",
    type=PATH,
    callback=lambda context, parameter, name: name and resolve_set(name),
    metavar="SET",
    help="Your own cards and pieces, for a game that takes them: a TOML file, or a name from "
    "`solver components`.  [default: a game's own set, or the built-in one for a new game]",
)
game_argument = click.argument("game", type=GameName(), default=_defaults.GAME, metavar="[GAME]")
# A position pasted without quotes arrives as several words.
position_argument = click.argument("words", nargs=-1, required=True, metavar="POSITION")


class SearchOptions(NamedTuple):
    """The values of --time, --nodes, --threads and --seed."""

    time: float | None
    nodes: int | None
    threads: int
    seed: int | None


def was_given(name: str) -> bool:
    """Whether the user gave this parameter of the running command."""
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def refuse_with(choice: str, *names: str) -> None:
    """Raises if the user gave any of the named parameters, which `choice` would override."""
    for parameter in click.get_current_context().command.params:
        if parameter.name in names and was_given(parameter.name):
            raise InputError(parameter.opts[0], f"it cannot be given together with {choice}")


def print_notes(notes: Iterable[str]) -> None:
    """Prints each distinct note on standard error."""
    for note in dict.fromkeys(notes):
        click.echo(f"Note: {note}", err=True)


def print_file(text: str) -> None:
    """A file's text is UTF-8, whatever encoding the system gives to redirected output."""
    click.echo(text if sys.stdout.isatty() else text.encode(), nl=False)


def resolve_set(name: str | Path) -> Path:
    """The file of that name if there is one, or else that of the kept set of that name."""
    if os.path.exists(name):
        return Path(name)
    store = solver.SetStore()
    if not store.matching(str(name)):
        raise InputError("there is no such file, and no set of yours is called that", source=name)
    return Path(store.open(str(name)))


def resolve_path(name: str | Path) -> Path:
    """The file of that name if there is one, or else the saved game of that name."""
    if not os.path.exists(name):
        with suppress(InputError):
            return solver.GameStore().path(str(name))
    return Path(name)


def read_record(argument: str, components: Path | None, until_error: bool = False) -> solver.Record:
    """Reads RECORD: standard input, a file, a saved game, or the text of a record or position."""
    if argument == "-":
        return solver.load(sys.stdin.buffer, components=components, until_error=until_error)
    if _names_a_file(argument) or not _is_content(argument):
        path = resolve_path(argument)
        try:
            return solver.load(path, components=components, until_error=until_error)
        except InputError as error:
            raise with_safari_advice(error) from None
    if _WEB_CONTENT.match(argument) or "\n" in argument.strip():
        return solver.loads(argument, components=components, until_error=until_error)
    return solver.Record(solver.parse(argument.partition("#")[0], components=components))


def read_position_argument(words: Sequence[str], components: Path | None) -> solver.Record:
    """Reads POSITION as a record that ends there, and prints the notes on reading it."""
    argument = " ".join(words)
    if not (argument == "-" or _is_content(argument) or _names_a_file(argument)):
        hint = suggestion(argument, os.listdir()) or "; `solver new` prints one to start from"
        raise InputError("position", f"{quote(argument)} is not a file or a position{hint}")
    record = read_record(argument, components)
    print_notes(record.notes)
    return record


def read_positions_argument(words: Sequence[str], components: Path | None) -> list[solver.Position]:
    """Reads POSITION for all the positions that it holds."""
    argument = " ".join(words)
    if argument == "-":
        return solver.load_positions(sys.stdin.buffer, components=components)
    if _names_a_file(argument):
        return solver.load_positions(resolve_path(argument), components=components)
    if "\n" in argument.strip():
        return solver.load_positions(io.BytesIO(os.fsencode(argument)), components=components)
    return read_position_argument(words, components).positions()


def split_position(words: Sequence[str]) -> tuple[Sequence[str], Sequence[str]]:
    """Separates POSITION from the moves after it. Unquoted, it ends at its last name=value."""
    first = words[0]
    unquoted = " " not in first and (first.lower() in solver.GAMES or "=" in first)
    fields = list(takewhile(lambda word: "=" in word, words[1:])) if unquoted else []
    return words[: 1 + len(fields)], words[1 + len(fields) :]


def next_move_words(words: Sequence[str]) -> list[str]:
    """The leading arguments that may belong to one move. One with a space is a move by itself."""
    return list(takewhile(lambda word: " " not in word, words[:MAX_MOVE_WORDS])) or [words[0]]


def with_safari_advice(error: InputError) -> InputError:
    """Recognises Safari's files by their suffix. The library cannot, as they are seldom text."""
    path = Path(error.source or "")
    if os.path.isfile(path) and (kind := _SAFARI_FILES.get(path.suffix.lower())):
        advice = "save the finished game's replay with the format Page Source, and give that"
        return InputError("file", f"this is {kind}; {advice}", source=path)
    return error


def _names_a_file(argument: str) -> bool:
    return bool(argument) and os.path.exists(resolve_path(argument))


def _is_content(argument: str) -> bool:
    """Whether it looks like a position or a record itself. A blank one is an empty position."""
    return "=" in argument or not argument.strip() or bool(_WEB_CONTENT.match(argument))
