"""Options that several commands share, and the reading of POSITION."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

import click

import solver
from solver import GAMES, InputError, _defaults, defaults
from solver._text import quote, suggestion

# Values are checked where they are used, so that the command and the library say the same.
time_option = click.option("--time", type=float, metavar="S", help="Seconds to think.")
nodes_option = click.option("--nodes", type=int, metavar="N", help="Nodes to search.")
seed_option = click.option("--seed", type=int, metavar="N", help="Makes the run repeatable.")
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
threads_option = click.option(
    "--threads", type=int, metavar="N", help="Threads to search with.  [default: all cores]"
)
searcher_option = click.option(
    "--searcher",
    type=click.Choice(defaults.SEARCHERS, case_sensitive=False),
    default=defaults.SEARCHERS[0],
    show_default=True,
    help="How to search.",
)
memory_option = click.option(
    "--memory",
    type=int,
    default=defaults.MEMORY,
    show_default=True,
    metavar="MB",
    help="The most memory that a search may use.",
)
eval_option = click.option(
    "--eval",
    "evaluator",
    metavar="NAME",
    help="network, heuristic, rollout, or a network file.  [default: network]",
)
players_option = click.option(
    "--players", type=int, default=2, show_default=True, metavar="N", help="Seats at the table."
)
rules_option = click.option(
    "--rules", default="", metavar="LIST", help="House rules, modules or options, with commas."
)
components_option = click.option(
    "--components",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A custom component set.",
)
game_argument = click.argument(
    "game",
    type=click.Choice(GAMES, case_sensitive=False),
    default=_defaults.GAME,
    metavar="[GAME]",
)
POSITION_HELP = "POSITION is the text, the path of a record, or - for standard input."
# A position pasted without quotes arrives as several words.
position_argument = click.argument("words", nargs=-1, required=True, metavar="POSITION")

# A link, a page or JSON given as an argument: `solver.loads` reads it, or says what it is.
_FOREIGN = re.compile(
    r"\s*(?:[<{]|(?:view-source:)?https?://|(?:\w+\.)?boardgamearena\.com/)", re.I
)
_SAFARI = {".webloc": "a link, and solver never contacts a site", ".webarchive": "a web archive"}


def saved_game(name: str | Path) -> Path:
    """A file, or else the saved game of that name."""
    if not os.path.exists(name):
        with suppress(InputError):
            return solver.GameStore().path(str(name))
    return Path(name)


def read_position(words: str | Sequence[str], components: Path | None = None) -> "solver.Position":
    """POSITION: the text, a record's path (its last position), or - for standard input."""
    return read_source(words, components).position


def read_source(words: str | Sequence[str], components: Path | None = None) -> "solver.Record":
    """The record that POSITION stands for. A position alone is one without moves."""
    return _noted(_source(words if isinstance(words, str) else " ".join(words), components))


def _source(text: str, components: Path | None, until_error: bool = False) -> "solver.Record":
    if text == "-":
        record = solver.load(sys.stdin.buffer, components=components, until_error=until_error)
    elif text and os.path.exists(saved_game(text)):
        record = _load(saved_game(text), components, until_error)
    elif _FOREIGN.match(text) or ("=" in text and "\n" in text.strip()):
        record = solver.loads(text, components=components, until_error=until_error)
    elif "=" in text or not text.strip():
        record = solver.Record(solver.parse(text.partition("#")[0], components=components))
    else:
        raise InputError(
            "position",
            f"{quote(text)} is not a file, and has no name=value fields"
            + (suggestion(text, os.listdir()) or "; `solver new` prints a position to start from"),
        )
    return record


def read_record(source: str | Path, components: Path | None = None) -> "solver.Record":
    """RECORD: as POSITION, but a plain word that names no file is a missing file."""
    return _noted(read_quietly(str(source), components))


def read_quietly(text: str, components: Path | None, until_error: bool = False) -> "solver.Record":
    """RECORD, for a command whose result holds the record's notes."""
    if text == "-" or "=" in text or _FOREIGN.match(text):
        return _source(text, components, until_error)
    return _load(saved_game(text), components, until_error)


def _noted(record: "solver.Record") -> "solver.Record":
    print_notes(record.notes)
    return record


def print_notes(notes: Iterable[str]) -> None:
    for note in dict.fromkeys(notes):
        click.echo(f"Note: {note}", err=True)


def _load(path: Path, components: Path | None, until_error: bool) -> "solver.Record":
    try:
        return solver.load(path, components=components, until_error=until_error)
    except InputError as error:
        raise plainer(error) from None


def plainer(error: InputError) -> InputError:
    """Safari's files are seldom text, so the library cannot tell what they are."""
    path = Path(error.source or "")
    if os.path.isfile(path) and (kind := _SAFARI.get(path.suffix.lower())):
        advice = "save the finished game's replay with the format Page Source, and give that"
        return InputError("file", f"this is {kind}; {advice}", source=path)
    return error
