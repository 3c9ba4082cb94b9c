"""The `solver` command: finds a subcommand, and turns failures into messages."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from keyword import iskeyword
from typing import Any, NoReturn

import click

from solver import InputError, __version__
from solver._cli.streams import prepare_streams
from solver._text import quote, suggestion

# name: (module, help). A module is imported only when its command runs.
COMMANDS = {
    "analyse": ("analyse", "Rank the moves of a position."),
    "compare": ("compare", "Weigh moves against each other, and say why."),
    "play": ("play", "Play a game against bots."),
    "table": ("table", "Follow a game played elsewhere, with advice."),
    "review": ("review", "Grade the moves of recorded games."),
    "puzzles": ("puzzles", "Try again the positions where you went wrong."),
    "import": ("import_", "Print another site's game as a record."),
    "serve": ("serve", "Open the board in a browser."),
    "new": ("positions", "Print an opening position."),
    "show": ("positions", "Draw a position."),
    "moves": ("positions", "Print the legal moves, one a line."),
    "apply": ("positions", "Print the position after some moves."),
    "perft": ("positions", "Count the move sequences of a given length."),
    "engine": ("engine", "Answer JSON requests on standard input and output."),
    "match": ("match", "Play a rated match between two players."),
    "bench": ("bench", "Measure the speed of search."),
    "train": ("train", "Learn a network by self-play."),
}
SPELLINGS = {"analyze": "analyse"}
BAD_INPUT, INTERRUPTED = 2, 130


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        name = SPELLINGS.get(cmd_name, cmd_name)
        if name not in COMMANDS:
            if ctx.resilient_parsing:
                return None
            ctx.fail(f"no command is called {quote(name)}{suggestion(name, COMMANDS)}")
        module = import_module(f"solver._cli.{COMMANDS[name][0]}")
        command: click.Command = getattr(module, f"{name}_" if iskeyword(name) else name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl([(name, summary) for name, (_, summary) in COMMANDS.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        with _explained():  # --help and --version print from here
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _explained():
            return super().invoke(ctx)


@contextmanager
def _explained() -> Iterator[None]:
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


@click.group(
    "solver",
    cls=LazyGroup,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog="Try: solver new | solver analyse -",
)
@click.version_option(__version__, message="solver %(version)s")
def cli() -> None:
    """An engine for Splendor, Lions of Lydia and City of Glass."""


def main() -> None:
    prepare_streams()
    # With `color` off, Click would delete some codes from piped text before they can be escaped.
    cli(prog_name="solver", color=True)
