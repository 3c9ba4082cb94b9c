"""`solver play`: a game that the program deals, against bots or other people at the keyboard."""

from itertools import groupby, takewhile
from pathlib import Path
from threading import Event
from typing import Any

import click
from rich.console import Group

import solver
from solver import GameStore, InputError, Node, Position, Session, defaults
from solver._cli import options, render, shell
from solver._cli.options import SearchOptions, refuse_with, was_given
from solver._cli.terminal import Terminal
from solver._defaults import HUMAN
from solver._text import quote, tidy
from solver.defaults import LEVELS


@click.command(
    cls=options.Command,
    examples=[
        "solver play --level 6 --seat 2",
        "solver play --seats human,3,human --save game.txt",
    ],
)
@options.game_argument
@click.option(
    "--level",
    type=click.IntRange(LEVELS[0], LEVELS[-1]),
    default=defaults.LEVEL,
    show_default=True,
    metavar="N",
    help=f"The strength of the bots, from {LEVELS[0]} (weakest) to {LEVELS[-1]} (full strength).",
)
@options.players_option
@click.option("--seat", default=1, show_default=True, metavar="N", help="Your seat; 1 moves first.")
@click.option(
    "--seats",
    metavar="LIST",
    help="Who sits in each seat, such as human,3,bot,human. A number is a bot of that level, and "
    "`bot` plays at --level.  [default: you at --seat, and bots]",
)
@options.rules_option
@options.components_option
@click.option(
    "--from", "source", metavar="POSITION", help="Start from here.  [default: a new deal]"
)
@click.option(
    "--resume",
    type=options.PATH,
    metavar="FILE",
    help="Go on with a saved game, given by its file or its name.  [default: a new game]",
)
@shell.save_option
@options.time_option(
    help="Time for each hint, and for each move of level 8.  "
    f"[default: {defaults.SECONDS:g}, unless --nodes is given]"
)
@options.nodes_option(help="Nodes for each hint, and for level 8.  [default: no limit]")
@shell.threads_option
@options.seed_option(help="Fixes the deal and the bots' choices.  [default: random]")
@click.option(
    "--ponder", is_flag=True, help="Let level 8 think on your time. It keeps the cores busy."
)
@options.details_option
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
    details: bool,
    **deal: Any,
) -> None:
    """Play GAME against bots, or against other people at this keyboard.

    Type your moves at the prompt. There, `help` lists the commands, such as `hint`, `why`,
    `undo` and `quit`, and `rules` explains the game. The game is saved after every move.
    """
    search = shell.checked_search_options(time, nodes, threads, seed, ponder)
    if resume:
        refuse_with("--resume", "game", "players", "rules", "source", "save", "seat", "seats")
        session = _resume(options.resolve_path(resume), level, seed, deal["components"])
    else:
        if seats and not was_given("players"):
            deal["players"] = len(_split_seats(seats))
        start = _start_position(seed, **deal)
        seating = _seating(seats, seat, level, start.players)
        path = save or GameStore().new_path(start.game)
        session = Session(start, seating, seed=seed, path=path, autosave=False)
    terminal = Terminal()
    terminal.say_all(render.notes(session.view().notes))
    PlayShell(session, terminal, search, details).run(ponder=ponder)


def _resume(path: Path, level: int, seed: int | None, components: Path | None) -> Session:
    session = Session.open(path, seed=seed, components=components, autosave=False)
    if session.position.chances() and not session.over:
        cause = f"{path} stops before a draw and has no deal; enter the draw with `solver table`"
        raise InputError("resume", cause)
    if not session.dealt or "match game" in session.record.tags:
        raise InputError(
            "resume",
            f"{path} does not say who sat where, as a game of `solver play` does; "
            "use --from to start a new game at its last position",
        )
    if was_given("level"):  # a bot's seat holds its level, and a person's holds a name
        session.seats = [level if isinstance(player, int) else player for player in session.seats]
    options.print_notes(session.record.notes)
    return session


def _start_position(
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
    return options.read_position_argument([source], components).position


def _split_seats(seats: str) -> list[str]:
    return tidy(seats, "seats").replace("level ", "level").replace(",", " ").split()


def _seating(seats: str | None, seat: int, level: int, players: int) -> list[int | str]:
    """For each seat, HUMAN or a bot's level."""
    if seats is not None:
        refuse_with("--seats", "seat")
        return [_read_player(name, level) for name in _split_seats(seats)]
    if not 1 <= seat <= players:
        raise InputError("seat", f"give a whole number from 1 to {players}, not {seat}")
    return [HUMAN if number == seat else level for number in range(1, players + 1)]


def _read_player(name: str, default_level: int) -> int | str:
    if name in (HUMAN, "me", "you"):
        return HUMAN
    if name == "bot":
        return default_level
    if name.removeprefix("level") not in map(str, LEVELS):
        raise InputError(
            "seats",
            f"give {HUMAN}, bot or a level from {LEVELS[0]} to {LEVELS[-1]}, not {quote(name)}",
        )
    return int(name.removeprefix("level"))


class PlayShell(shell.Shell):
    """People type their moves, and the bots answer."""

    resume_command = "solver play --resume"

    def __init__(
        self, session: Session, terminal: Terminal, search: SearchOptions, details: bool
    ) -> None:
        super().__init__(session, terminal, search, session.people, details)
        self.commands["resign"] = lambda _: session.resign(), "give up, which ends the game"
        self._is_first_turn = True

    def step(self) -> None:
        session, seat = self.session, self.session.turn
        if seat in self.own_seats:
            if self.needs_redraw:
                self._show_turn()
            self.play_typed_line(f"p{seat}> ")
            return
        with self.terminal.spinner(f"p{seat} is thinking"):
            move = session.bot_move(self.search.time, self.search.nodes, engine=self.engine)
        self.announce(session.play(move).moves)

    def _show_turn(self) -> None:
        """Draws the board, and under it says what is asked."""
        footer = [f"{self.dialogue.help} See `help`."] if self._is_first_turn else []
        footer += self.dialogue.prompt.splitlines()
        self._is_first_turn = False
        bot_moves = self._latest_bot_moves()
        if bot_moves and self._scrolls_away(bot_moves, footer):
            turns = groupby(bot_moves, key=lambda node: node.seat)
            recap = (f"p{seat}: {', '.join(str(n.move) for n in turn)}." for seat, turn in turns)
            footer.insert(0, " ".join(recap))
        self.draw_board_if_needed()
        self.terminal.say_all(footer)

    def _latest_bot_moves(self) -> list[Node]:
        """The bots' moves since a person last moved, in the order played."""
        newest_first = reversed(self.session.record.mainline())
        nodes = takewhile(lambda node: node.seat not in self.own_seats, newest_first)
        return [node for node in nodes if node.seat][::-1]

    def _scrolls_away(self, bot_moves: list[Node], footer: list[str]) -> bool:
        """Whether the board will push the announcement of those moves off the screen."""
        console = self.terminal.console
        announced = [move.words for node in bot_moves for move in node.moves]
        screen = Group(*announced, render.board(self.session.view()), *footer, "prompt")
        return self.terminal.interactive and len(console.render_lines(screen)) > console.height

    def hint(self, _: str = "") -> None:
        if self.session.pending or self.details:
            self.why()
        else:
            self.terminal.say_all(self.advice().hint())

    def ponder(self, cancel: Event) -> None:
        self.session.ponder(engine=self.engine, cancel=cancel)
