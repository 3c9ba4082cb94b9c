"""`solver table`."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

import solver
from solver import GAMES, GameStore, InputError, Position, Record, Session, _defaults
from solver._cli import options, render
from solver._cli.interactive.flags import (
    given,
    limits,
    ponder_option,
    refuse_with,
    save_option,
    search_options,
)
from solver._cli.interactive.table import Follow
from solver._cli.interactive.terminal import Terminal
from solver._text import tidy, whole_number
from solver.dialogue import Withdrawn, ask_position

ADVICE_SECONDS = 0.7  # so that the board and the advice are up within a second
ADVISED = "advice for"  # a tag, which also marks a record as this command's own


@click.command()
@click.argument("words", nargs=-1, metavar="[GAME | POSITION | RECORD]")
@options.players_option
@click.option("--seat", metavar="N", help="The seat to advise, or all.")
@options.rules_option
@options.components_option
@save_option
@search_options
@ponder_option
def table(
    *,
    words: Sequence[str],
    players: int,
    seat: str | None,
    rules: str,
    components: Path | None,
    save: Path | None,
    seed: int | None,
    time: float | None,
    nodes: int | None,
    threads: int | None,
    ponder: bool,
) -> None:
    """Follow a game played elsewhere, with advice. It is saved after every move.

    Give a position, or a record to go on with. Otherwise the board is asked for, row by row.
    """
    brief = ADVICE_SECONDS if time is None and nodes is None else time
    asked = limits(brief, nodes, threads, seed, ponder=ponder)
    terminal, source = Terminal(render.console()), " ".join(words) or _defaults.GAME
    with suppress(EOFError, Withdrawn):
        if source.lower() in GAMES:
            blank = _blank(source, players, rules, components, terminal)
            _begin(Record(blank), save)  # refuses a file that is taken, before any typing
            if seat is None and terminal.interactive and blank.players > 1:
                question = "Your seat, counting from whoever began, or all"
                seat = terminal.ask(question, partial(_checked_seat, blank.players), "all")
            _advised(seat or "all", blank.players)
            session = _begin(Record(ask_position(blank, terminal)), save)
        else:
            refuse_with("a position", "players", "rules")
            session = _given(source, components, save)
        tags = session.record.tags
        advised = _advised(seat or tags.get(ADVISED, "all"), session.position.players)
        if seat or ADVISED not in tags:  # respelling the tag would rewrite a file that is only read
            tags[ADVISED] = f"p{advised[0]}" if len(advised) == 1 else "all"
        if session.over and session.position.winners is None:
            terminal.say("This record gives a result. Type `undo` to take it back and go on.")
        Follow(session, terminal, asked, advised).run(ponder=ponder)


def _begin(record: Record, save: Path | None) -> Session:
    path = save or GameStore().new_path(record.start.game)
    return Session(record, dealt=False, path=path, autosave=False)


def _blank(
    game: str, players: int, rules: str, components: Path | None, terminal: Terminal
) -> Position:
    counts = solver.game_info(game).players
    if terminal.interactive and not given("players"):
        read = partial(whole_number, field="players", least=counts[0], most=counts[-1])
        players = terminal.ask("Players", read, str(players))
    return solver.new(game, players, 0, rules=rules, components=components)


def _given(source: str, components: Path | None, save: Path | None) -> Session:
    """Only this command's own records are added to. Anything else is copied to a new one.

    The copy keeps every tag but the deal's seed, since the draws now come from the table.
    """
    if source == "-":
        raise InputError(
            "position", "the moves come from standard input, so give it as an argument"
        )
    record = options.read_source(source, components)
    if (
        ADVISED in record.tags
        and save is None
        and os.path.isfile(path := options.saved_game(source))
    ):
        session = Session.open(path, components=components, autosave=False)
        if not session.dealt:
            return session
    return _begin(record, save)


def _advised(seat: str, players: int) -> list[int]:
    if tidy(seat, "seat") == "all":
        return list(range(1, players + 1))
    return [whole_number(tidy(seat).removeprefix("p"), "seat", 1, players)]


def _checked_seat(players: int, seat: str) -> str:
    _advised(seat, players)
    return seat
