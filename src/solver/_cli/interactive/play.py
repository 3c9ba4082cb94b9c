"""A game against bots."""

from itertools import groupby, takewhile
from threading import Event

from rich.console import Group

from solver import Node, Session
from solver._cli import render
from solver._cli.interactive import advice
from solver._cli.interactive.flags import Limits
from solver._cli.interactive.shell import Shell
from solver._cli.interactive.terminal import Terminal


class Play(Shell):
    resume_command = "solver play --resume"

    def __init__(self, session: Session, terminal: Terminal, limits: Limits) -> None:
        super().__init__(session, terminal, limits, session.people)
        self.commands["resign"] = self.resign, "give up, which ends the game"

    def step(self) -> None:
        session, seat = self.session, self.session.turn
        if seat in self.own:
            if self.stale:
                self._show_turn()
            self.enter(f"p{seat}> ")
            return
        with self.terminal.busy(f"p{seat} is thinking"):
            move = session.bot_move(self.limits.time, self.limits.nodes, engine=self.engine)
        self.narrate(session.play(move).moves)

    def _show_turn(self) -> None:
        """The board and what is asked. A tall board gets a reminder of what it scrolled away."""
        under = [] if self.welcomed else [f"{self.dialogue.help} See `help`."]
        under += self.dialogue.prompt.splitlines()
        console, news = self.terminal.console, self._news()
        told = [move.words for node in news for move in node.moves]
        screen = Group(*told, render.board(self.session.view()), *under, "prompt")
        if (
            news
            and self.terminal.interactive
            and len(console.render_lines(screen)) > console.height
        ):
            turns = groupby(news, key=lambda node: node.seat)
            brief = (f"p{seat}: {', '.join(str(n.move) for n in turn)}." for seat, turn in turns)
            under.insert(0, " ".join(brief))
        self.draw_board()
        for line in under:
            self.terminal.say(line)
        self.welcomed = True

    def _news(self) -> list[Node]:
        """The bots' moves since a person last moved."""
        latest = reversed(self.session.record.mainline())
        return [n for n in takewhile(lambda n: n.seat not in self.own, latest) if n.seat][::-1]

    def hint(self, _: str) -> None:
        for line in advice.lines(self.think()):
            self.terminal.say(line)

    def ponder(self, cancel: Event) -> None:
        self.session.ponder(engine=self.engine, cancel=cancel)

    def resign(self, _: str) -> None:
        self.session.resign()
