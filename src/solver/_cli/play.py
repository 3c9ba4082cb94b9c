"""`solver play`."""

import random
from pathlib import Path
from typing import Any

import click

from solver._cli import options, render
from solver._cli.interactive.flags import given, limits, refuse_with, save_option, search_options
from solver._cli.interactive.journal import Journal
from solver._cli.interactive.play import Play
from solver._cli.interactive.terminal import Terminal
from solver._engine.levels import DEFAULT_LEVEL, LEVELS, PERSON, seat_tag
from solver._errors import InputError, check_whole
from solver._formats.records import Record
from solver._model.position import Position, new
from solver.text import quote, tidy


@click.command()
@options.game_argument
@click.option(
    "--level",
    type=click.IntRange(LEVELS[0], LEVELS[-1]),
    default=DEFAULT_LEVEL,
    show_default=True,
    metavar="N",
    help="The strength of the bots.",
)
@options.players_option
@click.option("--seat", type=int, default=1, show_default=True, metavar="N", help="Your seat.")
@click.option("--seats", metavar="LIST", help="Who sits where, such as human,3,bot,human.")
@options.rules_option
@options.components_option
@click.option("--from", "source", metavar="POSITION", help="Start from this position.")
@click.option(
    "--resume", type=click.Path(path_type=Path), metavar="FILE", help="Go on with a game."
)
@save_option
@search_options
def play(
    *,
    level: int,
    seat: int,
    seats: str | None,
    resume: Path | None,
    save: Path | None,
    seed: int | None,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    **game: Any,
) -> None:
    """Play a game against bots. It is saved after every move.

    The limits on time, nodes and threads bear on hints and on level 8.
    """
    settings = limits(time, nodes, threads, seed)
    seed = random.getrandbits(63) if seed is None else seed
    if resume:
        refuse_with("--resume", "game", "players", "rules", "source", "save", "seat", "seats")
        journal = Journal.resume(resume, game["components"])
    else:
        if seats and not given("players"):
            game["players"] = len(_names(seats))
        journal = Journal.begin(Record(_opening(seed, **game)), save)
    record = journal.record
    if resume:
        levels = _resumed(record, level if given("level") else None, resume)
    else:
        levels = _seating(seats, seat, level, record.start.players)
    for number, one in enumerate(levels, 1):
        record.tags[f"p{number}"] = seat_tag(one)
    sitting = Play(journal, Terminal(render.console()), settings, levels, seed)
    for note in render.notes(record.position._game.notes(sitting.view._state)):
        sitting.terminal.say(note)
    sitting.run()


def _opening(
    seed: int, game: str, players: int, rules: str, components: Path | None, source: str | None
) -> Position:
    if source is None:
        return new(game, players, seed, rules=rules, components=components)
    refuse_with("--from", "game", "players", "rules")
    return options.read_position(source, components)


def _names(seats: str) -> list[str]:
    return tidy(seats, "seats").replace("level ", "level").replace(",", " ").split()


def _seating(seats: str | None, seat: int, level: int, players: int) -> list[int | None]:
    if seats is None:
        check_whole("seat", seat, 1, players)
        return [None if number == seat else level for number in range(1, players + 1)]
    refuse_with("--seats", "seat")
    if len(_names(seats)) != players:
        raise InputError("seats", f"{len(_names(seats))} are named, and the game has {players}")
    return [_level_of(name, level) for name in _names(seats)]


def _level_of(name: str, default: int) -> int | None:
    if name in (PERSON, "me", "you"):
        return None
    if name == "bot":
        return default
    if name.removeprefix("level") not in map(str, LEVELS):
        raise InputError(
            "seats",
            f"give {PERSON}, bot or a level from {LEVELS[0]} to {LEVELS[-1]}, not {quote(name)}",
        )
    return int(name.removeprefix("level"))


def _resumed(record: Record, level: int | None, path: Path) -> list[int | None]:
    """The seats as the record gives them, with the bots at another level if one is given."""
    tagged = [record.tags.get(f"p{seat}", "") for seat in range(1, record.start.players + 1)]
    try:
        levels = [_level_of(tidy(name).replace(" ", ""), DEFAULT_LEVEL) for name in tagged]
    except InputError:
        raise InputError(
            "resume",
            f"{path} does not say who sat where, as a game of `solver play` does; "
            "use --from to start a new game at its last position",
        ) from None
    return [one and (level or one) for one in levels]
