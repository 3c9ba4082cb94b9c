"""`solver table`: follows a game on a real table. Draws are typed in, and never made at random."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from threading import Event

import click
from rich.console import Group
from rich.text import Text

import solver
from solver import GameStore, InputError, Position, Record, Session, _defaults
from solver._cli import options, render, shell
from solver._cli.advice_text import Advice, Reader
from solver._cli.options import SearchOptions
from solver._cli.terminal import Terminal
from solver._defaults import ADVICE_TAG
from solver._text import shorten, tidy, whole_number
from solver.dialogue import Withdrawn, ask_position

ADVICE_SECONDS = 0.7  # so that the board and the advice are up within a second


@click.command(cls=options.Command, examples=["solver table", "solver table --players 3 --seat 2"])
@click.argument("words", nargs=-1, metavar="[GAME | POSITION]")
@options.players_option
@click.option(
    "--seat",
    metavar="N",
    help="The seat to advise, counting from 1 for whoever began, or `all`.  [default: all]",
)
@options.rules_option
@options.components_option
@shell.save_option
@options.time_option(
    help=f"Time for each piece of advice.  [default: {ADVICE_SECONDS}, unless --nodes is given]"
)
@options.nodes_option(help="Nodes for each piece of advice.  [default: no limit]")
@shell.threads_option
@options.seed_option(help="With --nodes, the same number repeats the advice.  [default: random]")
@click.option("--ponder", is_flag=True, help="Think while others move. It keeps the cores busy.")
@options.details_option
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
    details: bool,
) -> None:
    """Get advice during a game on a real table.

    Name a GAME, and it asks for the board row by row. Or give a POSITION, such as a saved game to
    go on with; here that cannot be standard input. Then type each move and each card drawn. At the
    prompt, `help` lists the commands, such as `undo` and `fix`. The game is saved after every move.
    """
    if time is None and nodes is None:
        time = ADVICE_SECONDS
    search = shell.checked_search_options(time, nodes, threads, seed, ponder)
    terminal, source = Terminal(), " ".join(words) or _defaults.GAME
    with suppress(EOFError, Withdrawn):  # the user left during the opening questions
        if source.lower() in solver.GAMES:
            template = _template_position(source, players, rules, components, terminal)
            # Refuse a taken file name or a bad seat now, before the whole board is typed in.
            _new_session(Record(template), save)
            if seat is None and terminal.interactive and template.players > 1:
                seat = _ask_seat(template.players, terminal)
            _advised_seats(seat or "all", template.players)
            session = _new_session(Record(ask_position(template, terminal)), save)
        else:
            options.refuse_with("a position", "players", "rules")
            session = _open_session(source, components, save)
        tags = session.record.tags
        advised = _advised_seats(seat or tags.get(ADVICE_TAG, "all"), session.position.players)
        if seat or ADVICE_TAG not in tags:  # otherwise just opening a file could rewrite it
            tags[ADVICE_TAG] = f"p{advised[0]}" if len(advised) == 1 else "all"
        if session.over and session.position.winners is None:
            terminal.say("This record gives a result. Type `undo` to take it back and go on.")
        TableShell(session, terminal, search, advised, details).run(ponder=ponder)


def _template_position(
    game: str, players: int, rules: str, components: Path | None, terminal: Terminal
) -> Position:
    """Any opening with the right seats and rules. The user's answers will replace its pieces."""
    counts = solver.game_info(game).players
    if terminal.interactive and not options.was_given("players"):
        read = partial(whole_number, field="players", least=counts[0], most=counts[-1])
        players = terminal.ask("Players", read, str(players))
    return solver.new(game, players, 0, rules=rules, components=components)


def _new_session(record: Record, save: Path | None) -> Session:
    path = save or GameStore().new_path(record.start.game)
    return Session(record, dealt=False, path=path, autosave=False)


def _open_session(source: str, components: Path | None, save: Path | None) -> Session:
    """Goes on in the same file if this command made it, and otherwise in a copy.

    The copy keeps every tag but the deal's seed, since the draws now come from the table.
    """
    if source == "-":
        cause = "standard input is needed for the moves, so give the position as an argument"
        raise InputError("position", cause)
    record = options.read_position_argument([source], components)
    path = options.resolve_path(source)
    if ADVICE_TAG in record.tags and save is None and os.path.isfile(path):
        session = Session.open(path, components=components, autosave=False)
        if not session.dealt:
            return session
    return _new_session(record, save)


def _advised_seats(seat: str, players: int) -> list[int]:
    if tidy(seat, "seat") == "all":
        return list(range(1, players + 1))
    return [whole_number(tidy(seat).removeprefix("p"), "seat", 1, players)]


def _ask_seat(players: int, terminal: Terminal) -> str:
    def checked(answer: str) -> str:
        _advised_seats(answer, players)
        return answer

    return terminal.ask("Your seat, counting from whoever began, or all", checked, "all")


class TableShell(shell.Shell):
    """Every seat's moves are typed in, and the advised seats get advice without asking."""

    resume_command = "solver table"

    def __init__(
        self,
        session: Session,
        terminal: Terminal,
        search: SearchOptions,
        advised: Collection[int],
        details: bool,
    ) -> None:
        super().__init__(session, terminal, search, advised, details)
        self.commands["fix"] = self.fix, self.dialogue.fix_help
        self._shown_notes: set[str] = set()
        self._is_first_step = True

    def step(self) -> None:
        if self._is_first_step:
            self.terminal.say("Type each move as it is made. `help` shows how.", "dim")
            self._is_first_step = False
        seat = self.session.turn
        if seat is None:  # a draw or a roll comes next
            self.play_typed_line(f"{self.dialogue.prompt}: ")
            return
        if self.draw_board_if_needed():
            self._introduce_turn(seat)
        self.play_typed_line(f"p{seat} (you)> " if list(self.own_seats) == [seat] else f"p{seat}> ")

    def _introduce_turn(self, seat: int) -> None:
        record, terminal = self.session.record, self.terminal
        if record.unplayed:  # a correction made these moves illegal
            terminal.say(f"{record.struck_out}.", "bold")
            terminal.say(
                f"Type what p{seat} really did here, or use `fix` again. "
                "These moves come back once they are legal:"
            )
            terminal.echo([shorten(line) for line in record.unplayed])
        elif seat in self.own_seats:
            self._advise_unasked()
        elif self.dialogue.prompt:
            terminal.say(self.dialogue.prompt)

    def redraw(self, _: str) -> None:
        self.needs_redraw = True
        if self.session.turn is None:  # `step` draws no board while it waits for a draw
            self.draw_board_if_needed()

    @property
    def reader(self) -> Reader:
        """A single advised seat is the user's."""
        names, details = super().reader
        own = list(self.own_seats)
        return Reader(["you" if own == [n] else name for n, name in enumerate(names, 1)], details)

    def _advise_unasked(self) -> None:
        """On a terminal, it says only as much as leaves the board in view."""
        advice, terminal = self.advice(), self.terminal
        notes = self._new_notes(advice)
        if not terminal.interactive:
            terminal.say_all([*notes, *advice.in_full()])
            return
        other_rows = terminal.console.render_lines(Group(*self.board_lines(), *notes, "prompt"))
        free_rows = terminal.console.height - len(other_rows)
        terminal.say_all([*notes, *advice.fitted(terminal.console, free_rows)])

    def why(self, _: str = "") -> None:
        if not self.session.pending:
            if self.session.turn is None:
                raise InputError("hint", "first say what was drawn")
            self.terminal.say_all(self._new_notes(self.advice()))
        super().why()

    def _new_notes(self, advice: Advice) -> list[Text]:
        new_notes = [note for note in advice.report.notes if note not in self._shown_notes]
        self._shown_notes.update(new_notes)
        return render.notes(new_notes)

    def ponder(self, cancel: Event) -> None:
        """Searches for the advised seat that moves soonest."""
        position = self.session.position
        if (turn := position.turn) is not None:
            seat = min(self.own_seats, key=lambda advised: (advised - turn) % position.players)
            self.engine.ponder(position, seat, cancel=cancel)

    def fix(self, typed: str) -> None:
        self.terminal.say(f"{self.dialogue.fix(typed)}.")
        self.needs_redraw = True
