"""The game loop that `play` and `table` share: the prompt, its commands, and saving."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from threading import Event
from typing import ClassVar

import click
from rich.table import Table
from rich.text import Text

import solver
from solver import Engine, InputError, Move, PendingMove, Session, _defaults
from solver._cli import BAD_INPUT, options, render
from solver._cli.advice_text import Advice, Reader, pending_advice
from solver._cli.options import SearchOptions
from solver._cli.review import review_finished_game
from solver._cli.terminal import Terminal
from solver._text import command_line, listing, shorten, suggestion, tidy
from solver.dialogue import Dialogue, Withdrawn

MAX_DESCRIBED_MOVES = 16  # a longer list of moves gives only their notation
ALIASES = {"?": "help", "exit": "quit", "q": "quit"}

save_option = click.option(
    "--save",
    type=options.PATH,
    metavar="FILE",
    help="Save the game in this file, which must not exist yet.  "
    "[default: a new file in solver/games, in your data folder]",
)
threads_option = click.option(
    "--threads",
    type=int,
    metavar="N",
    help="Threads to search with.  [default: one for each core, or 1 with --nodes]",
)


def checked_search_options(
    time: float | None, nodes: int | None, threads: int | None, seed: int | None, ponder: bool
) -> SearchOptions:
    """Refuses a bad value now, and not at the first search in the middle of a game."""
    if ponder:
        options.refuse_with("--ponder", "nodes")  # a search by nodes never reuses an earlier tree
    if threads is None:
        threads = _defaults.all_cores() if nodes is None else 1  # one thread makes a seed repeat
    # The library checks the values when a search starts, so start one that is already cancelled.
    cancel = Event()
    cancel.set()
    with Engine(threads=threads, seed=seed, memory=1, evaluator="heuristic") as engine:
        engine.analyse(solver.new(), time, nodes, cancel=cancel)
    return SearchOptions(time, nodes, threads, seed)


class Shell(ABC):
    """Runs a session at the prompt until the game ends or the user leaves.

    The shell saves the session itself, in place of the session's autosave, so that the game can go
    on when its file cannot be written. `own_seats` are the seats that the user plays or advises.
    """

    resume_command: ClassVar[str]

    def __init__(
        self,
        session: Session,
        terminal: Terminal,
        search: SearchOptions,
        own_seats: Collection[int],
        details: bool,
    ) -> None:
        self.session, self.terminal = session, terminal
        self.search, self.own_seats, self.details = search, own_seats, details
        self.engine = Engine(threads=search.threads, seed=search.seed)
        self.dialogue = Dialogue(session, terminal, own_seats)
        self.needs_redraw = True
        self._ponders = False
        self._save_failed = False
        self._advice: Advice | None = None
        # Each command's method and help. The method is given the rest of the typed line.
        self.commands: dict[str, tuple[Callable[[str], None], str]] = {
            "hint": (self.hint, "show the engine's best move"),
            "why": (self.why, "show the reason for it, the runner-up and the line that follows"),
            "undo": (self.undo, "take back a move"),
            "redo": (self.redo, "play again a move that was taken back"),
            "moves": (self.list_moves, "list the legal moves"),
            "board": (self.redraw, "draw the board again"),
            "position": (self.print_position, "print the position as text, for `solver analyse`"),
            "rules": (self.explain_rules, "explain the rules and the notation"),
            "save": (self.save, "say where the game is saved; `save FILE` switches to a new file"),
            "help": (self.help, "show this list"),
            "quit": (self.quit, "leave, to resume later; Ctrl-D does too"),
        }

    @abstractmethod
    def step(self) -> None:
        """Plays one bot's move, or handles one typed line."""

    @abstractmethod
    def ponder(self, cancel: Event) -> None:
        """Searches in the background until `cancel` is set."""

    def run(self, *, ponder: bool) -> None:
        self._ponders = ponder
        try:
            with suppress(EOFError):  # the user left
                self._autosave()
                while not (self.session.over and self._finish()):
                    self._handle_next()
                    self._autosave()
        finally:
            self._autosave()
            self._say_where_saved()
        if not self.session.saved:
            raise SystemExit(BAD_INPUT)

    def _handle_next(self) -> None:
        pending = self.session.pending
        try:
            # At a real table (not `dealt`), every seat's moves are typed in.
            if pending and (not self.session.dealt or pending.seat in self.own_seats):
                self._complete_move(pending)
            else:
                self.step()
        except InputError as error:
            self.terminal.complain(error)
        except Withdrawn:
            self.terminal.say("Nothing was played.")

    def _complete_move(self, pending: PendingMove) -> None:
        """Shows what a half-played move drew, and reads the choice that is left, or a command."""
        if self.draw_board_if_needed():
            self.terminal.say(render.labelled(f"p{pending.seat}", f"{pending.action}."))
            for draw in pending.draws:
                self._announce_draw(draw)
            if not self.session.dealt and pending.seat in self.own_seats:
                self.hint()
        text = self._read_move_or_command(f"{self.dialogue.prompt}: ")
        if text == "back":
            self.undo()
            return
        for moves in self.dialogue.enter(text):
            self.announce(move for move in moves if move not in pending.draws)

    def _finish(self) -> bool:
        """Shows the result and offers a review. False if the user takes the last move back."""
        record = self.session.record
        self._draw_board()
        self.terminal.say(self._result(), "bold")
        try:
            if record.end.ply and self.terminal.confirm("Review the game?", default=True):
                review_finished_game(
                    record, self.search._replace(time=None, seed=None), self.details
                )
        except Withdrawn:
            if self.session.can_undo:
                self.undo()
        return self.session.over

    def _result(self) -> str:
        session = self.session
        if (winners := session.position.winners) is not None:
            return render.game_over(winners)
        if not session.at_round_limit:
            return f"The game is over: {shorten(session.record.tags['result'])}."
        leaders = listing(f"p{seat}" for seat in session.winners or ())
        return f"The game is scored at the round limit, and won by {leaders or 'nobody'}."

    # Saving

    def _autosave(self) -> None:
        """Saves the game. A run of failures is reported once, and every move tries again."""
        path = self.session.path
        try:
            self.session.save(renumber=True)
        except (OSError, InputError) as error:
            if not self._save_failed:
                cause = error.strerror if isinstance(error, OSError) else error.cause
                self.terminal.complain(
                    f"Cannot save {path}: {cause}. The moves saved so far are safe. "
                    "Each move tries again, or `save FILE` writes elsewhere."
                )
            self._save_failed = True
            return
        if path != self.session.path:
            self.terminal.say(f"{path} is left as it is; now saving to {self.session.path}.")
        elif self._save_failed:
            self.terminal.say(f"Saving to {path} works again.")
        self._save_failed = False

    def _say_where_saved(self) -> None:
        session = self.session
        if not session.saved:
            self.terminal.complain("The last moves could not be saved.")
            return
        words = [str(session.path)]
        self.terminal.say(f"Saved in {session.path}. To {'review' if session.over else 'go on'}:")
        command = "solver review" if session.over else self.resume_command
        self.terminal.console.print(f"  {command} {command_line(words)}", soft_wrap=True)

    # Input and output

    def draw_board_if_needed(self) -> bool:
        """Draws the board unless the screen shows it already, and says whether it did."""
        needed, self.needs_redraw = self.needs_redraw, False
        if needed:
            self._draw_board()
        return needed

    def _draw_board(self) -> None:
        self.terminal.say_all(self.board_lines())

    def board_lines(self) -> list[Text | str]:
        board = render.board(self.session.pending or self.session.view())
        return [board, *solver.score_sheet(self.session.record).lines()]

    def play_typed_line(self, prompt: str) -> None:
        for moves in self.dialogue.enter(self._read_move_or_command(prompt)):
            self.announce(moves)

    def _read_move_or_command(self, prompt: str) -> str:
        """Returns the next line, tidied. If it is a command, runs it and returns ""."""
        typed = self._read_line(prompt)
        text = tidy(typed.partition("#")[0])
        word = ALIASES.get(text, text.partition(" ")[0])
        if word in self.commands:
            method, _ = self.commands[word]
            method(typed.partition(" ")[2].strip())
            return ""
        did_you_mean = len(text) > 3 and suggestion(text, self.commands)
        if did_you_mean and not self.dialogue.is_move(text):
            raise InputError(f"that is neither a move nor a command{did_you_mean}")
        return text

    def _read_line(self, prompt: str) -> str:
        if not self._ponders:
            return self.terminal.read_line(prompt, self._completions)
        cancel = Event()
        with ThreadPoolExecutor(1) as thread:
            pondering = thread.submit(self.ponder, cancel)
            try:
                return self.terminal.read_line(prompt, self._completions)
            finally:
                cancel.set()
                pondering.result()
                self._advice = None  # the search has gone further since

    def _completions(self) -> list[str]:
        if self.session.pending:
            return [*(text for text, _ in self.dialogue.menu()), *self.commands]
        return [*map(str, self.session.view().moves()), *self.commands]

    def announce(self, moves: Iterable[Move]) -> None:
        """Prints moves that were just played. It saves first, so that none is seen and lost."""
        self._autosave()
        for move in moves:
            if move.seat:
                self.terminal.say(render.labelled(f"p{move.seat}", f"{move.words}."))
            elif move.secret_of in (None, *self.session.people):
                self._announce_draw(move)
        self.needs_redraw = True

    def _announce_draw(self, draw: Move) -> None:
        self.terminal.say(f"    {render.capitalised(draw.words)}.")

    @property
    def reader(self) -> Reader:
        return Reader.of(self.session.record, self.details)

    def advice(self) -> Advice:
        """For the seat to move. A position is searched once, so that all its advice agrees."""
        view = self.session.view()
        if self._advice is None or self._advice.report.position != view:
            with self.terminal.spinner("Thinking"):
                analysis = self.engine.analyse(view, self.search.time, self.search.nodes)
                self._advice = Advice(analysis, solver.outlook(analysis), self.reader)
        return self._advice

    # The commands

    def hint(self, _: str = "") -> None:
        self.why()

    def why(self, _: str = "") -> None:
        if not (pending := self.session.pending):
            self.terminal.say_all(self.advice().in_full())
            return
        with self.terminal.spinner("Thinking"):
            analysis = self.engine.analyse_pending(pending, self.search.time, self.search.nodes)
        self.terminal.say_all(pending_advice(analysis, self.reader))

    def undo(self, _: str = "") -> None:
        was_over, pending = self.session.over, self.session.pending
        node = self.session.undo()
        if pending:
            self.terminal.say(f"Took back `{pending.action}`.")
        elif node and node.move and self.session.dealt:
            self.terminal.say(f"Took back `{node.move}` and all that followed.")
        elif node and node.moves:
            self.terminal.say(f"Took back `{node}`.")
        elif not was_over:
            self.terminal.say("Took back the correction.")
        self.needs_redraw = True

    def redo(self, _: str) -> None:
        self.announce([move for node in self.session.redo() for move in node.moves])

    def list_moves(self, _: str) -> None:
        menu = self.dialogue.menu()
        move_count = len(self.session.view().moves())
        if self.session.pending or move_count == len(menu) <= MAX_DESCRIBED_MOVES:
            self._print_rows((text, move.words) for text, move in menu)
            return
        menu.sort(key=lambda entry: entry[1].parts.action)
        self._print_rows(
            (verb, ", ".join(text.removeprefix(verb).strip() for text, _ in group))
            for verb, group in groupby(menu, key=lambda entry: entry[1].parts.action)
        )

    def redraw(self, _: str) -> None:
        self.needs_redraw = True

    def print_position(self, _: str) -> None:
        self.terminal.console.print(str(self.session.view()), soft_wrap=True)

    def explain_rules(self, _: str) -> None:
        summary = solver.game_info(self.session.position.game).summary
        self.terminal.say_all([summary, self.dialogue.help])

    def help(self, _: str) -> None:
        self.terminal.say(self.dialogue.help)
        self.terminal.say("Tab completes a word, and `back` cancels a question.")
        self._print_rows((name, meaning) for name, (_, meaning) in self.commands.items())

    def _print_rows(self, rows: Iterable[tuple[str, str]]) -> None:
        table = Table.grid(padding=(0, 2))
        for row in rows:
            table.add_row(*row)
        self.terminal.say(table)

    def save(self, name: str) -> None:
        try:
            path = Path(name.strip("\"'")).expanduser() if name else None
            self.session.save(path, renumber=not name)
        except OSError as error:
            raise InputError("save", f"{error.filename}: {error.strerror}") from None
        except (RuntimeError, ValueError) as error:  # no such home folder, or a null in the name
            raise InputError(str(error)) from None
        self._save_failed = False
        self.terminal.say(f"Saved in {self.session.path}. Every move is saved there.")

    def quit(self, _: str) -> None:
        if self.session.saved or self.terminal.confirm("Leave unsaved moves?", default=False):
            raise EOFError
