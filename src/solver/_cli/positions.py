"""The commands that need no search: `new`, `show`, `moves`, `apply`, `perft` and `import`."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click

import solver
from solver import InputError, Position
from solver._cli import options
from solver._cli.options import Command
from solver._text import quote, shorten


@click.command(cls=Command, examples=["solver new", "solver new --players 3 --seed 1 > game.txt"])
@options.game_argument
@options.players_option
@options.seed_option(help="The same number deals the same opening.  [default: random]")
@options.rules_option
@options.components_option
def new(game: str, players: int, seed: int | None, rules: str, components: Path | None) -> None:
    """Deal GAME, and print its opening position as one line of text.

    Other commands take that line as their POSITION. Save it in a file and add one move a line, and
    you have a record of a game.
    """
    click.echo(solver.new(game, players, seed, rules=rules, components=components))


@click.command(cls=Command, examples=["solver new | solver show -"])
@options.position_argument
@options.components_option
def show(words: Sequence[str], components: Path | None) -> None:
    """Draw a position as a board. For a finished game, also explain the scores."""
    from solver._cli import render  # Rich is slow to import, and `new` does not need it

    record = options.read_position_argument(words, components)
    console = render.console()
    console.print(render.board(record.position), soft_wrap=True)
    for line in *solver.score_sheet(record).lines(), *render.notes(record.position.notes):
        console.print(line)


@click.command(cls=Command, examples=["solver new | solver moves -"])
@options.position_argument
@options.components_option
def moves(words: Sequence[str], components: Path | None) -> None:
    """Print the legal moves, one a line. If a draw or a roll comes next, print its outcomes."""
    for move in options.read_position_argument(words, components).position.moves():
        click.echo(move)


@click.command(cls=Command, examples=['solver new | solver apply - "take wug" "take rr"'])
@click.argument("words", nargs=-1, required=True, metavar="POSITION MOVE...")
@options.components_option
def apply(words: Sequence[str], components: Path | None) -> None:
    """Play some moves, and print the position after them.

    Write each MOVE as `solver moves` prints it. Nothing is drawn or rolled at random: give the
    outcome as the next MOVE.
    """
    position_words, rest = options.split_position(words)
    position = options.read_position_argument(position_words, components).position
    while rest:
        position, rest = _play_next(position, rest)
    click.echo(position)


def _play_next(position: Position, words: Sequence[str]) -> tuple[Position, Sequence[str]]:
    """Plays the longest run of arguments that is one move with its draws, and returns the rest."""
    for count in range(min(len(words), options.MAX_MOVE_WORDS), 0, -1):
        with suppress(InputError):
            return position.play(" ".join(words[:count])), words[count:]
    # No run is legal. Play the likeliest one again, to report its error.
    likeliest = options.next_move_words(words)
    move = " ".join(likeliest)
    try:
        return position.play(move), words[len(likeliest) :]
    except InputError as error:
        raise InputError(f"in {quote(move)}, {error}") from None


@click.command(cls=Command, examples=["solver new --seed 1 | solver perft - 3"])
@options.position_argument
@click.argument("depth")
@options.components_option
def perft(words: Sequence[str], depth: str, components: Path | None) -> None:
    """Count the sequences of DEPTH moves, to check another program's rules against ours.

    DEPTH is at most 32. Every draw or roll gives its first possible outcome.
    """
    # What is not a number is passed on as text, for the library to refuse with the allowed range.
    length: Any = int(depth) if depth.isdecimal() and len(depth) < 20 else shorten(depth)
    click.echo(solver.perft(options.read_position_argument(words, components).position, length))


@click.command("import", cls=Command, examples=["solver import replay.html > game.txt"])
@click.argument("source", metavar="FILE")
def import_(source: str) -> None:
    """Print a game from Board Game Arena or Spendee as a record.

    FILE is a saved Board Game Arena page or its folder, a Spendee document, or - to read standard
    input. Every command that takes a record takes such a file too.

    Once a game is over, open its replay on Board Game Arena, let it load, and save the page
    (Ctrl+S) as "Webpage, Complete". Keep the folder that is saved with it. No site is ever
    contacted.
    """
    record = options.read_record(source, components=None)
    options.print_notes(record.notes)
    options.print_file(str(record))
