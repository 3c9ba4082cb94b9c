"""What `play` and `table` have in common: the prompt, its commands, and saving."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from pathlib import Path
from threading import Event
from typing import ClassVar

from rich.table import Table
from rich.text import Text

import solver
from solver import Analysis, Engine, InputError, Move, PendingMove, Session
from solver._cli import render, scores
from solver._cli.interactive import advice
from solver._cli.interactive.flags import Limits
from solver._cli.interactive.terminal import Terminal
from solver._cli.main import BAD_INPUT
from solver._cli.review import show_review
from solver._text import command_line, listing, shorten, suggestion, tidy
from solver.dialogue import Dialogue, Withdrawn

DESCRIBED_MOVES = 16  # more than this many are listed without their words


class Shell(ABC):
    """It does the saving, since a game must go on when its file cannot be written."""

    resume_command: ClassVar[str]

    def __init__(
        self, session: Session, terminal: Terminal, limits: Limits, own: Collection[int]
    ) -> None:
        self.session, self.terminal, self.limits, self.own = session, terminal, limits, own
        self.engine = Engine(threads=limits.threads, seed=limits.seed)
        self.dialogue = Dialogue(session, terminal, own)
        self.stale = True  # the screen does not show the current position
        self.welcomed = self._ponders = False
        self._warned = False  # that the last moves are not saved
        self.commands: dict[str, tuple[Callable[[str], None], str]] = {
            "hint": (self._hint, "the engine's choice"),
            "undo": (self.undo, "take back a move"),
            "redo": (self.redo, "play it again"),
            "moves": (self.list_moves, "list the legal moves"),
            "board": (self.redraw, "draw the board again"),
            "position": (self.spell_position, "print the position, for `solver analyse`"),
            "rules": (self.explain_rules, "the rules and the notation"),
            "save": (self.save, "say where the game is saved; `save FILE` moves on to a new file"),
            "help": (self.help, "this list"),
            "quit": (self.quit, "leave, to resume later; Ctrl-D does too"),
        }

    @abstractmethod
    def step(self) -> None:
        """Takes the game on by a move, or answers one line."""

    @abstractmethod
    def hint(self, _: str) -> None: ...

    @abstractmethod
    def ponder(self, cancel: Event) -> None:
        """Thinks ahead until a line has been typed."""

    def run(self, *, ponder: bool) -> None:
        self._ponders = ponder
        try:
            self.keep()
            while not self.session.over or not self.conclude():
                try:
                    if (pending := self.session.pending) and self.is_typed(pending.seat):
                        self._complete_move(pending)
                    else:
                        self.step()
                except InputError as error:
                    self.terminal.complain(error)
                except Withdrawn:
                    self.terminal.say("Nothing was played.")
                self.keep()
        except EOFError:
            pass
        finally:
            self.keep()
            self._say_where_saved()
        if not self.session.saved:
            raise SystemExit(BAD_INPUT)

    def is_typed(self, seat: int) -> bool:
        """Whether the seat's moves come from the keyboard."""
        return not self.session.dealt or seat in self.own

    def _complete_move(self, pending: PendingMove) -> None:
        """Shows what the action drew, and reads the choice that is left, or a command."""
        if self.draw_board():
            self.terminal.say(Text.assemble((f"p{pending.seat}: ", "bold"), f"{pending.action}."))
            for draw in pending.draws:
                self._tell_draw(draw)
            if not self.session.dealt and pending.seat in self.own:
                self._hint("")
        text = self.read_line(f"{self.dialogue.prompt}: ")
        if text == "back":
            self.undo("")
            return
        for moves in self.dialogue.enter(text):
            self.narrate(move for move in moves if move not in pending.draws)

    def keep(self) -> None:
        """Saves the game. A failure is told once, and the next move tries again."""
        before = self.session.path
        try:
            self.session.save(renumber=True)
        except (OSError, InputError) as error:
            if not self._warned:
                cause = error.strerror if isinstance(error, OSError) else error.cause
                self.terminal.complain(
                    f"Cannot save {before}: {cause}. The moves saved so far are safe. "
                    "Each move tries again, or `save FILE` writes elsewhere."
                )
            self._warned = True
            return
        if before != self.session.path:
            self.terminal.say(f"{before} is left as it is; now saving to {self.session.path}.")
        elif self._warned:
            self.terminal.say(f"Saving to {before} works again.")
        self._warned = False

    def _say_where_saved(self) -> None:
        session = self.session
        if not session.saved:
            self.terminal.complain("The last moves could not be saved.")
            return
        custom = session.position.components
        words = [str(session.path), *(["--components", str(custom)] if custom else [])]
        self.terminal.say(f"Saved in {session.path}. To {'review' if session.over else 'go on'}:")
        command = "solver review" if session.over else self.resume_command
        self.terminal.console.print(f"  {command} {command_line(words)}", soft_wrap=True)

    def verdict(self) -> str:
        session = self.session
        if (winners := session.position.winners) is not None:
            return render.outcome(winners)
        if not session.at_round_limit:
            return f"The game is over: {shorten(session.record.tags['result'])}."
        leaders = listing(f"p{seat}" for seat in session.winners or ())
        return f"The game is scored at the round limit, and won by {leaders or 'nobody'}."

    def conclude(self) -> bool:
        """Shows the end and offers a review. False if the last move is taken back instead."""
        record = self.session.record
        self._show_board()
        self.terminal.say(self.verdict(), "bold")
        try:
            if record.end.ply and self.terminal.confirm("Review the game?", default=True):
                show_review(record, self.limits._replace(time=None, seed=None))
        except Withdrawn:
            if self.session.can_undo:
                self.undo("")
        return self.session.over

    def draw_board(self) -> bool:
        """Draws the board unless the screen shows it already, and says whether it did."""
        stale, self.stale = self.stale, False
        if stale:
            self._show_board()
        return stale

    def _show_board(self) -> None:
        shown = self.session.pending or self.session.view()
        self.terminal.say(render.board(shown))
        for line in scores.under_board(self.session.record):
            self.terminal.say(line)

    def read_line(self, prompt: str) -> str:
        """The next line, tidied; empty if it was a command, which has then been carried out."""
        typed = self._wait_for_line(prompt)
        text = tidy(typed.partition("#")[0])
        word = {"?": "help", "exit": "quit", "q": "quit"}.get(text, text.partition(" ")[0])
        if word in self.commands:
            self.commands[word][0](typed.partition(" ")[2].strip())
            return ""
        near = len(text) > 3 and suggestion(text, self.commands)
        if near and not self.dialogue.is_move(text):
            raise InputError(f"that is no move and no command{near}")
        return text

    def _wait_for_line(self, prompt: str) -> str:
        if not self._ponders:
            return self.terminal.line(prompt, self._phrases)
        typed = Event()
        with ThreadPoolExecutor(1) as thread:
            pondering = thread.submit(self.ponder, typed)
            try:
                return self.terminal.line(prompt, self._phrases)
            finally:
                typed.set()
                pondering.result()

    def _phrases(self) -> list[str]:
        if self.session.pending:
            return [*(text for text, _ in self.dialogue.menu()), *self.commands]
        return [*map(str, self.session.view().moves()), *self.commands]

    def enter(self, prompt: str) -> None:
        for moves in self.dialogue.enter(self.read_line(prompt)):
            self.narrate(moves)

    def narrate(self, moves: Iterable[Move]) -> None:
        """Saves them first, so that no move is seen and then lost."""
        self.keep()
        for move in moves:
            if move.seat:
                self.terminal.say(Text.assemble((f"p{move.seat}: ", "bold"), f"{move.words}."))
            elif move.secret_of in (None, *self.session.people):
                self._tell_draw(move)
        self.stale = True

    def _tell_draw(self, draw: Move) -> None:
        self.terminal.say(f"    {draw.words[0].upper()}{draw.words[1:]}.")

    def think(self) -> Analysis:
        with self.terminal.busy("Thinking"):
            return self.engine.analyse(self.session.view(), self.limits.time, self.limits.nodes)

    def _hint(self, typed: str) -> None:
        if not (pending := self.session.pending):
            self.hint(typed)
            return
        with self.terminal.busy("Thinking"):
            report = self.engine.analyse_pending(pending, self.limits.time, self.limits.nodes)
        for line in advice.completion_lines(report):
            self.terminal.say(line)

    def undo(self, _: str) -> None:
        over, pending = self.session.over, self.session.pending
        node = self.session.undo()
        if pending:
            self.terminal.say(f"Took back `{pending.action}`.")
        elif node and node.move and self.session.dealt:
            self.terminal.say(f"Took back `{node.move}` and all that followed.")
        elif node and node.moves:
            self.terminal.say(f"Took back `{node}`.")
        elif not over:
            self.terminal.say("Took back the correction.")
        self.stale = True

    def redo(self, _: str) -> None:
        self.narrate([move for node in self.session.redo() for move in node.moves])

    def list_moves(self, _: str) -> None:
        menu, table = self.dialogue.menu(), Table.grid(padding=(0, 2))
        if self.session.pending or len(self.session.view().moves()) == len(menu) <= DESCRIBED_MOVES:
            for heading, move in menu:
                table.add_row(heading, move.words)
        else:
            menu.sort(key=lambda entry: entry[1].parts.action)
            for verb, group in groupby(menu, key=lambda entry: entry[1].parts.action):
                table.add_row(verb, ", ".join(text.removeprefix(verb).strip() for text, _ in group))
        self.terminal.say(table)

    def redraw(self, _: str) -> None:
        self.stale = True

    def spell_position(self, _: str) -> None:
        self.terminal.console.print(str(self.session.view()), soft_wrap=True)

    def explain_rules(self, _: str) -> None:
        self.terminal.say(solver.game_info(self.session.position.game).summary)
        self.terminal.say(self.dialogue.help)

    def help(self, _: str) -> None:
        table = Table.grid(padding=(0, 2))
        for name, (_action, meaning) in self.commands.items():
            table.add_row(name, meaning)
        self.terminal.say(self.dialogue.help)
        self.terminal.say("Tab completes a word, and `back` leaves a question.")
        self.terminal.say(table)

    def save(self, name: str) -> None:
        try:
            path = Path(name.strip("\"'")).expanduser() if name else None
            self.session.save(path, renumber=not name)
        except OSError as error:
            raise InputError("save", f"{error.filename}: {error.strerror}") from None
        except (RuntimeError, ValueError) as error:  # no such home folder, or a null in the name
            raise InputError(str(error)) from None
        self._warned = False
        self.terminal.say(f"Saved in {self.session.path}, as it will be after every move.")

    def quit(self, _: str) -> None:
        if self.session.saved or self.terminal.confirm("Leave unsaved moves?", default=False):
            raise EOFError
