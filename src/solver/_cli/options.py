"""Options that several commands share, and the reading of POSITION."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

import solver
from solver import GAMES, InputError, defaults
from solver.text import MAX_FILE, decode, quote, suggestion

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
    help="network, heuristic, rollout, or a network file.  [default: network, if one fits]",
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
    default=defaults.GAME,
    metavar="[GAME]",
)
POSITION_HELP = "POSITION is the text, the path of a record, or - for standard input."
# A position pasted without quotes arrives as several words.
position_argument = click.argument("words", nargs=-1, required=True, metavar="POSITION")


def saved_game(name: str | Path) -> Path:
    """A file, or else the saved game of that name."""
    if not os.path.exists(name):
        with suppress(InputError):
            return solver.GameStore().path(str(name).removesuffix(".txt"))
    return Path(name)


def read_position(words: str | Sequence[str], components: Path | None = None) -> "solver.Position":
    """POSITION: the text, a record's path (its last position), or - for standard input."""
    return read_source(words, components).position


def read_source(words: str | Sequence[str], components: Path | None = None) -> "solver.Record":
    """The record that POSITION stands for. A position alone is one without moves."""
    text = words if isinstance(words, str) else " ".join(words)
    if text == "-":
        return solver.loads(
            decode(sys.stdin.buffer.read(MAX_FILE + 1), "standard input"), components=components
        )
    if os.path.exists(text) or (text and "=" not in text and os.path.exists(saved_game(text))):
        return solver.load(saved_game(text), components=components)
    if "=" not in text and text.strip():
        raise InputError(
            "position",
            f"{quote(text)} is not a file, and has no name=value fields"
            + (suggestion(text, os.listdir()) or "; `solver new` prints a position to start from"),
        )
    if "\n" in text.strip():
        return solver.loads(text, components=components)
    return solver.Record(solver.parse(text.partition("#")[0], components=components))
