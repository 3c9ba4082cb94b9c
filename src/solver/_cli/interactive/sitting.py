"""What playing a game and following one have in common: the loop, its commands, and saving."""

import shlex
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import ClassVar

from rich.table import Table
from rich.text import Text

from solver._cli import render
from solver._cli.interactive.journal import Journal
from solver._cli.interactive.terminal import Terminal, Withdrawn
from solver._cli.review import show_review
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._games.contract import Event
from solver._games.guide import Guide, guide_to
from solver._model.position import Position
from solver.text import suggestion, tidy

DESCRIBED_MOVES = 16  # more than this many are listed without their words


class Sitting(ABC):
    resume_command: ClassVar[str]

    def __init__(self, journal: Journal, terminal: Terminal, settings: Settings) -> None:
        self.journal, self.record = journal, journal.record
        self.terminal, self.settings = terminal, settings
        self.stale = True  # the screen does not show the current position
        self._warned = False  # that the last moves are not saved
        self.commands: dict[str, tuple[Callable[[str], None], str]] = {
            "hint": (self.hint, "the engine's choice"),
            "undo": (self.undo, "take back a move"),
            "moves": (self.list_moves, "list the legal moves"),
            "board": (self.redraw, "draw the board again"),
            "position": (self.spell_position, "print the position, for `solver analyse`"),
            "rules": (self.explain_rules, "the rules and the notation"),
            "save": (self.save, "say where the game is saved; `save FILE` moves on to a new file"),
            "help": (self.help, "this list"),
            "quit": (self.quit, "leave, to resume later; Ctrl-D does too"),
        }

    @property
    def position(self) -> Position:
        return self.record.position

    @property
    def guide(self) -> Guide:
        return guide_to(self.position._game)

    @property
    def over(self) -> bool:
        return self.record.over

    @property
    @abstractmethod
    def view(self) -> Position:
        """As much of the position as may be shown."""

    @abstractmethod
    def step(self) -> None:
        """Takes the game on by a move, or answers one line."""

    @abstractmethod
    def hint(self, _: str) -> None: ...

    @abstractmethod
    def undo(self, _: str) -> None: ...

    def run(self) -> None:
        try:
            self.keep()
            while not self.over or not self.conclude():
                try:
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

    def keep(self) -> None:
        """Saves the record. A failure is told once, and the next move tries again."""
        before = self.journal.path
        try:
            self.journal.save()
        except OSError as error:
            if not self._warned:
                self.terminal.complain(
                    f"Cannot save {error.filename}: {error.strerror}. The moves saved so far are "
                    "safe. Each move tries again, or `save FILE` writes elsewhere."
                )
            self._warned = True
            return
        if before not in (None, self.journal.path):
            self.terminal.say(f"{before} is left as it is; now saving to {self.journal.path}.")
        elif self._warned:
            self.terminal.say(f"Saving to {self.journal.path} works again.")
        self._warned = False

    def _say_where_saved(self) -> None:
        if not self.journal.saved:
            self.terminal.complain("The last moves could not be saved.")
            return
        name = shlex.quote(str(self.journal.path))
        custom = self.position._game.components
        extra = f" --components {shlex.quote(str(custom))}" if custom else ""
        self.terminal.say(f"Saved in {self.journal.path}. To {'review' if self.over else 'go on'}:")
        command = "solver review" if self.over else self.resume_command
        self.terminal.console.print(f"  {command} {name}{extra}", soft_wrap=True)

    def verdict(self) -> str:
        winners, result = self.position.winners, self.record.tags.get("result")
        return f"The game is over: {result}." if winners is None else render.outcome(winners)

    def conclude(self) -> bool:
        """Shows the end and offers a review. False if the last move is taken back instead."""
        self.terminal.say(render.board(self.view))
        self.terminal.say(self.verdict(), "bold")
        try:
            if self.record.entries and self.terminal.confirm("Review the game?", default=True):
                limits = Settings(nodes=self.settings.nodes, threads=self.settings.threads)
                show_review(self.record, limits)
        except Withdrawn:
            if self.record.tags.pop("result", None) is None:
                self.undo("")
            self.stale = True
        return self.over

    def draw_board(self) -> bool:
        """Draws the board unless the screen shows it already, and says whether it did."""
        stale, self.stale = self.stale, False
        if stale:
            self.terminal.say(render.board(self.view))
        return stale

    def read_line(self, prompt: str) -> str:
        """The next line, tidied; empty if it was a command, which has then been carried out."""
        typed = self.terminal.line(prompt, self._phrases)
        text = tidy(typed.partition("#")[0])
        word = {"?": "help", "exit": "quit", "q": "quit"}.get(text, text.partition(" ")[0])
        if word in self.commands:
            self.commands[word][0](typed.partition(" ")[2].strip())
            return ""
        if len(text) > 3 and (near := suggestion(text, self.commands)) and self._unreadable(text):
            raise InputError(f"that is no move and no command{near}")
        return text

    def _unreadable(self, text: str) -> bool:
        with suppress(InputError):
            self.view.play(self.guide.expand(self.view._state, text))
            return False
        return True

    def _phrases(self) -> list[str]:
        return [*map(str, self.view.moves()), *self.commands]

    def narrate(self, events: Iterable[Event]) -> None:
        for event in events:
            if event.seat is None:
                self.terminal.say(f"    {event.words[0].upper()}{event.words[1:]}.")
            else:
                self.terminal.say(Text.assemble((f"p{event.seat}: ", "bold"), f"{event.words}."))
        self.stale = True

    def list_moves(self, _: str) -> None:
        view, guide = self.view, self.guide
        state = view._state
        menu = guide.menu(state) or [move._steps for move in view.moves()]
        headings = [guide.heading(state, steps) for steps in menu]
        table = Table.grid(padding=(0, 2))
        if len(menu) <= DESCRIBED_MOVES and len(menu) == len(view.moves()):
            for heading, steps in zip(headings, menu, strict=True):
                table.add_row(heading, view._game.describe(state, steps))
        else:
            parts = sorted((heading.partition(" ") for heading in headings), key=lambda p: p[0])
            for verb, group in groupby(parts, key=lambda part: part[0]):
                table.add_row(verb, ", ".join(rest for _, _, rest in group))
        self.terminal.say(table)

    def redraw(self, _: str) -> None:
        self.stale = True

    def spell_position(self, _: str) -> None:
        self.terminal.console.print(str(self.view), soft_wrap=True)

    def explain_rules(self, _: str) -> None:
        self.terminal.say(self.position._game.summary)
        self.terminal.say(self.guide.short_forms)

    def help(self, _: str) -> None:
        table = Table.grid(padding=(0, 2))
        for name, (_action, meaning) in self.commands.items():
            table.add_row(name, meaning)
        self.terminal.say(self.guide.short_forms)
        self.terminal.say("Tab completes a word, and `back` leaves a question.")
        self.terminal.say(table)

    def save(self, name: str) -> None:
        try:
            if name:
                self.journal.save_as(Path(name.strip("\"'")).expanduser())
            self.journal.save()
        except OSError as error:
            raise InputError("save", f"{error.filename}: {error.strerror}") from None
        except (RuntimeError, ValueError) as error:  # no such home folder, or a null in the name
            raise InputError(str(error)) from None
        self._warned = False
        self.terminal.say(f"Saved in {self.journal.path}, as it will be after every move.")

    def quit(self, _: str) -> None:
        if self.journal.saved or self.terminal.confirm("Leave unsaved moves?", default=False):
            raise EOFError
