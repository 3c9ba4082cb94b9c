"""The entry point: finds the subcommand, and turns its failures into messages and exit statuses."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from keyword import iskeyword
from typing import Any, NoReturn

import click

import solver
from solver import InputError
from solver._cli import BAD_INPUT, INTERRUPTED
from solver._cli.streams import prepare_streams
from solver._text import quote, suggestion

# Each command's module and summary. The summaries are here so that --help imports no command.
COMMANDS = {
    "analyse": ("analyse", "Rank the moves of a position."),
    "compare": ("analyse", "Compare moves, and say why one is better."),
    "play": ("play", "Play a game against bots."),
    "table": ("table", "Get advice during a game on a real table."),
    "review": ("review", "Grade the moves of recorded games."),
    "puzzles": ("puzzles", "Practise the positions where you went wrong."),
    "import": ("positions", "Print another site's game as a record."),
    "serve": ("serve", "Open the board in a browser."),
    "components": ("components", "Print, list or keep a set of your own cards."),
    "new": ("positions", "Print an opening position."),
    "show": ("positions", "Draw a position."),
    "moves": ("positions", "Print the legal moves, one a line."),
    "apply": ("positions", "Print the position after some moves."),
    "perft": ("positions", "Count the move sequences of a given length."),
    "engine": ("analyse", "Answer JSON requests on standard input and output."),
    "match": ("match", "Play a rated match between two players."),
    "bench": ("bench", "Measure the speed and the quality of search."),
    "train": ("train", "Train a network by self-play."),
}
ALIASES = {"analyze": "analyse"}
FIRST_STEPS = """\b
Examples:
  solver play                     # play against a bot
  solver new | solver analyse -   # deal a game, and rank the first moves
  solver analyse --help           # any command's options and examples
"""


class LazyGroup(click.Group):
    """Imports a command's module only when that command runs."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = ALIASES.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            if ctx.resilient_parsing:  # shell completion
                return None
            ctx.fail(f"no command is called {quote(name)}{suggestion(name, COMMANDS)}")
        module = import_module(f"solver._cli.{COMMANDS[name][0]}")
        command: click.Command = getattr(module, f"{name}_" if iskeyword(name) else name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _errors_reported():  # --help and --version print from here, and printing can fail
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _errors_reported():
            return super().invoke(ctx)


@contextmanager
def _errors_reported() -> Iterator[None]:
    try:
        yield
        sys.stdout.flush()
    except InputError as error:
        _fail(str(error))
    except OSError as error:
        place = "" if error.filename is None else f"{error.filename}: "
        _fail(f"{place}{error.strerror or error}")
    except MemoryError:
        _fail("memory: the machine has too little free; ask for less with --memory")
    except KeyboardInterrupt:
        click.echo(err=True)
        sys.exit(INTERRUPTED)


def _fail(message: str) -> NoReturn:
    click.echo(f"Error: {message}", err=True)
    sys.exit(BAD_INPUT)


cli = LazyGroup(
    "solver",
    help=(solver.__doc__ or "").partition("\n")[0],
    epilog=FIRST_STEPS,
    context_settings={"help_option_names": ["-h", "--help"]},
)
click.version_option(solver.__version__, message="solver %(version)s")(cli)


def main() -> None:
    prepare_streams()
    # With `color` off, Click would delete some codes from piped text before they can be escaped.
    cli(prog_name="solver", color=True)
