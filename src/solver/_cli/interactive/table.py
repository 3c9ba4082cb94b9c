"""Follows a game on a real table. Nothing is ever drawn at random here."""

from collections.abc import Collection

from solver._cli import render
from solver._cli.interactive import advice
from solver._cli.interactive.journal import Journal
from solver._cli.interactive.setup import with_fields
from solver._cli.interactive.sitting import Sitting
from solver._cli.interactive.terminal import Terminal
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._formats.records import Entry
from solver._games.contract import Played
from solver._games.fields import read_fields
from solver._games.guide import guide_to
from solver._model.position import Position
from solver.text import tidy


class Follow(Sitting):
    resume_command = "solver table"

    def __init__(
        self, journal: Journal, terminal: Terminal, settings: Settings, advised: Collection[int]
    ) -> None:
        super().__init__(journal, terminal, settings)
        self.advised = advised
        self.commands["fix"] = self.fix, self.guide.fix_form
        self._told: set[str] = set()  # notes are said once
        self._welcomed = False

    @property
    def view(self) -> Position:
        return self.position

    def step(self) -> None:
        seat, guide, state = self.position.turn, self.guide, self.position._state
        if not self._welcomed:
            self.terminal.say("Type each move as it is made. `help` shows how.", "dim")
            self._welcomed = True
        if seat is None:
            prompt = f"{guide.draw_question(state)}: "
        else:
            if self.draw_board():
                self._brief(seat)
            prompt = f"p{seat}{' (you)' * (list(self.advised) == [seat])}> "
        for clause in guide.clauses(self.read_line(prompt)):
            if seat := self.position.turn:
                self._enter_move(seat, self.guide.expand(self.position._state, clause))
            elif not self.over:
                self._enter_draws(self.guide.expand(self.position._state, clause))
            self.keep()

    def _brief(self, seat: int) -> None:
        if seat in self.advised:
            self.hint("")
        elif prompt := self.guide.prompt(self.position._state):
            self.terminal.say(prompt)

    def _enter_move(self, seat: int, text: str) -> None:
        """Changes nothing unless the whole line is good."""
        position = self.position
        move, *draws = position._game.split(text)
        offer = self.guide.concession(position._state, move)
        if offer and self.terminal.confirm(offer[0], default=False):
            position = with_fields(position, offer[1])
        line = self._whole_line(position, seat, move, draws)
        position.play(line)
        if position is not self.position:
            self.record.correct(position)
        self._echo(self.record.play(line))

    def _whole_line(self, position: Position, seat: int, move: str, draws: list[str]) -> str:
        guide = guide_to(position._game)
        state = guide.disclosed(position._state, move)
        steps = guide.finish(state, move, self.terminal)
        line = " ".join([position._game.spell(state, steps), *draws])
        question = guide.secret_question(state, steps)
        if draws or not question or seat not in self.advised:
            return line

        def with_secret(answer: str) -> str:
            whole = line if answer == "?" else f"{line} {guide.secret_draw(answer)}"
            position.play(whole)
            return whole

        return self.terminal.ask(f"{question} (? if unseen)", with_secret)

    def _enter_draws(self, text: str) -> None:
        """A draw joins the line of the move that it follows."""
        entry, entries = self.record.play(text), self.record.entries
        self._echo(entry)
        last = entries[-2] if len(entries) > 1 else None
        if last and last.played and entry.played:
            joined = Played(entry.played.state, last.played.events + entry.played.events)
            entries[-2:] = [Entry(last.before, entry.after, joined)]

    def _echo(self, entry: Entry) -> None:
        assert entry.played
        self.narrate(entry.played.events)

    def redraw(self, _: str) -> None:
        self.stale = True
        if self.position.turn is None:
            self.draw_board()

    def hint(self, _: str) -> None:
        if self.position.turn is None:
            raise InputError("hint", "first say what was drawn")
        with self.terminal.busy("Thinking"):
            report = search(self.position, self.settings)
        fresh = [note for note in report.notes if note not in self._told]
        self._told.update(fresh)
        for line in (*render.notes(fresh), *advice.choice(report), *advice.outlook(report)):
            self.terminal.say(line)

    def undo(self, _: str) -> None:
        if not self.record.entries:
            self.terminal.complain("undo: no move has been entered; `fix` corrects the board")
            return
        played = self.record.entries.pop().played
        self.terminal.say(f"Took back `{played.line}`." if played else "Took back the correction.")
        self.stale = True

    def fix(self, typed: str) -> None:
        text = tidy(typed)
        if "=" in text:
            fields = read_fields(text)[1]
            echo = "Corrected"
        elif len(text.split()) == 2:
            fields, echo = self.guide.replaced(self.position._state, *text.split())
        else:
            raise InputError("fix", f"{self.guide.fix_form}")
        self.record.correct(with_fields(self.position, fields))
        self.terminal.say(f"{echo}.")
        self.stale = True
