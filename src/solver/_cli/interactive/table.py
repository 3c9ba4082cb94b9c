"""Follows a game on a real table. Nothing is ever drawn at random here."""

from collections.abc import Collection
from threading import Event

from solver import InputError, Session
from solver._cli import render
from solver._cli.interactive import advice
from solver._cli.interactive.flags import Limits
from solver._cli.interactive.shell import Shell
from solver._cli.interactive.terminal import Terminal
from solver._text import shorten


class Follow(Shell):
    resume_command = "solver table"

    def __init__(
        self, session: Session, terminal: Terminal, limits: Limits, advised: Collection[int]
    ) -> None:
        super().__init__(session, terminal, limits, advised)
        self.commands["fix"] = self.fix, self.dialogue.fix_help
        self._shown_notes: set[str] = set()  # each is shown only once

    def step(self) -> None:
        seat = self.session.turn
        if not self.welcomed:
            self.terminal.say("Type each move as it is made. `help` shows how.", "dim")
            self.welcomed = True
        if seat is None:
            self.enter(f"{self.dialogue.prompt}: ")
            return
        if self.draw_board():
            self._introduce_turn(seat)
        self.enter(f"p{seat}{' (you)' * (list(self.own) == [seat])}> ")

    def _introduce_turn(self, seat: int) -> None:
        record = self.session.record
        if waiting := record.unplayed:
            self.terminal.say(f"{record.struck_out}.", "bold")
            self.terminal.say(
                f"Type what p{seat} did here, or `fix` more. These are played once they are legal:"
            )
            self.terminal.echo([shorten(line) for line in waiting])
        elif seat in self.own:
            self._advise(advice.room(self.terminal, self.session.view()))
        elif self.dialogue.prompt:
            self.terminal.say(self.dialogue.prompt)

    def redraw(self, _: str) -> None:
        self.stale = True
        if self.session.turn is None:
            self.draw_board()

    def hint(self, _: str) -> None:
        if self.session.turn is None:
            raise InputError("hint", "first say what was drawn")
        self._advise(None)

    def _advise(self, room: advice.Room | None) -> None:
        report = self.think()
        fresh = [note for note in report.notes if note not in self._shown_notes]
        self._shown_notes.update(fresh)
        for line in (*render.notes(fresh), *advice.lines(report, room)):
            self.terminal.say(line)

    def ponder(self, cancel: Event) -> None:
        """For the advised seat that is soonest to move."""
        position = self.session.position
        if position.turn is not None:
            turn = position.turn
            seat = min(self.own, key=lambda own: (own - turn) % position.players)
            self.engine.ponder(position, seat, cancel=cancel)

    def fix(self, typed: str) -> None:
        self.terminal.say(f"{self.dialogue.fix(typed)}.")
        self.stale = True
