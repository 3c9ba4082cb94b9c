"""The commands that make, draw and advance positions without a search."""

from collections.abc import Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

import click

import solver
from solver import GAMES, InputError, Position
from solver._cli import options
from solver._text import quote, shorten

LONGEST_MOVE = 16  # arguments, when its words come without quotes


@click.command()
@options.game_argument
@options.players_option
@options.seed_option
@options.rules_option
@options.components_option
def new(game: str, players: int, seed: int | None, rules: str, components: Path | None) -> None:
    """Print an opening position of GAME: splendor (the default), lydia or glass."""
    click.echo(solver.new(game, players, seed, rules=rules, components=components))


@click.command(epilog=options.POSITION_HELP)
@options.position_argument
@options.components_option
def show(words: tuple[str, ...], components: Path | None) -> None:
    """Draw a position."""
    from solver._cli import render, scores

    record = options.read_source(words, components)
    position, console = record.position, render.console()
    console.print(render.board(position), soft_wrap=True)
    for line in scores.under_board(record):
        console.print(line)
    for note in render.notes(position.notes):
        console.print(note)


@click.command(epilog=options.POSITION_HELP)
@options.position_argument
@options.components_option
def moves(words: tuple[str, ...], components: Path | None) -> None:
    """Print the legal moves, or the outcomes of chance, one a line."""
    for move in options.read_position(words, components).moves():
        click.echo(move)


@click.command(epilog=options.POSITION_HELP)
@click.argument("words", nargs=-1, required=True, metavar="POSITION MOVE...")
@options.components_option
def apply(words: tuple[str, ...], components: Path | None) -> None:
    """Print the position after some moves. Nothing is drawn unless a move says what came."""
    record, rest = read_leading_source(words, components)
    position = record.position
    while rest:
        position, used = _play_next(position, rest)
        rest = rest[used:]
    click.echo(position)


def read_leading_source(
    words: Sequence[str], components: Path | None
) -> tuple[solver.Record, Sequence[str]]:
    """POSITION, and the arguments after it. Without quotes it runs on as long as its fields do."""
    bare = " " not in words[0] and (words[0].lower() in GAMES or "=" in words[0])
    length = 1 + (len(list(takewhile(lambda word: "=" in word, words[1:]))) if bare else 0)
    return options.read_source(words[:length], components), words[length:]


def _play_next(position: Position, words: Sequence[str]) -> tuple[Position, int]:
    """Plays as many arguments as make one move with its draws, and counts them."""
    for used in range(min(len(words), LONGEST_MOVE), 0, -1):
        try:
            return position.play(" ".join(words[:used])), used
        except InputError:
            continue
    loose = list(takewhile(lambda word: " " not in word, words[:LONGEST_MOVE]))
    move = " ".join(loose) or words[0]
    try:
        return position.play(move), len(loose) or 1
    except InputError as error:
        raise InputError(f"in {quote(move)}, {error}") from None


@click.command(epilog=options.POSITION_HELP)
@options.position_argument
@click.argument("depth")
@options.components_option
def perft(words: tuple[str, ...], depth: str, components: Path | None) -> None:
    """Count the sequences of DEPTH moves. Chance always gives its first outcome."""
    moves_deep: Any = int(depth) if depth.isdecimal() and len(depth) < 20 else shorten(depth)
    click.echo(solver.perft(options.read_position(words, components), moves_deep))
