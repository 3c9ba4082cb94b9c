"""`solver play`."""

from pathlib import Path
from typing import Any

import click

import solver
from solver import GameStore, InputError, Position, Session, defaults
from solver._cli import options, render
from solver._cli.interactive.flags import (
    given,
    limits,
    ponder_option,
    refuse_with,
    save_option,
    search_options,
)
from solver._cli.interactive.play import Play
from solver._cli.interactive.terminal import Terminal
from solver._text import quote, tidy
from solver.defaults import LEVELS

PERSON = "human"


@click.command()
@options.game_argument
@click.option(
    "--level",
    type=click.IntRange(LEVELS[0], LEVELS[-1]),
    default=defaults.LEVEL,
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
@ponder_option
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
    ponder: bool,
    **game: Any,
) -> None:
    """Play a game against bots. It is saved after every move.

    The limits on time, nodes and threads bear on hints and on level 8.
    """
    asked = limits(time, nodes, threads, seed, ponder=ponder)
    if resume:
        refuse_with("--resume", "game", "players", "rules", "source", "save", "seat", "seats")
        path = options.saved_game(resume)
        session = Session.open(path, seed=seed, components=game["components"], autosave=False)
        _check_resumable(session, path)
        if given("level"):
            session.seats = [level if isinstance(one, int) else one for one in session.seats]
        options.print_notes(session.record.notes)
    else:
        if seats and not given("players"):
            game["players"] = len(_names(seats))
        start = _opening(seed, **game)
        seating = _seating(seats, seat, level, start.players)
        path = save or GameStore().new_path(start.game)
        session = Session(start, seating, seed=seed, path=path, autosave=False)
    terminal = Terminal(render.console())
    for note in render.notes(session.view().notes):
        terminal.say(note)
    Play(session, terminal, asked).run(ponder=ponder)


def _opening(
    seed: int | None,
    game: str,
    players: int,
    rules: str,
    components: Path | None,
    source: str | None,
) -> Position:
    if source is None:
        return solver.new(game, players, seed, rules=rules, components=components)
    refuse_with("--from", "game", "players", "rules")
    return options.read_position(source, components)


def _names(seats: str) -> list[str]:
    return tidy(seats, "seats").replace("level ", "level").replace(",", " ").split()


def _seating(seats: str | None, seat: int, level: int, players: int) -> list[int | str]:
    if seats is not None:
        refuse_with("--seats", "seat")
        return [_seated(name, level) for name in _names(seats)]
    if not 1 <= seat <= players:
        raise InputError("seat", f"give a whole number from 1 to {players}, not {seat}")
    return [PERSON if number == seat else level for number in range(1, players + 1)]


def _seated(name: str, default: int) -> int | str:
    if name in (PERSON, "me", "you"):
        return PERSON
    if name == "bot":
        return default
    if name.removeprefix("level") not in map(str, LEVELS):
        raise InputError(
            "seats",
            f"give {PERSON}, bot or a level from {LEVELS[0]} to {LEVELS[-1]}, not {quote(name)}",
        )
    return int(name.removeprefix("level"))


def _check_resumable(session: Session, path: Path) -> None:
    if session.position.chances() and not session.over:
        cause = f"{path} stops before a draw and has no deal; enter the draw with `solver table`"
        raise InputError("resume", cause)
    if not session.dealt or "match game" in session.record.tags:
        raise InputError(
            "resume",
            f"{path} does not say who sat where, as a game of `solver play` does; "
            "use --from to start a new game at its last position",
        )
