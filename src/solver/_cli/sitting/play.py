"""A game against bots."""

import random
from collections.abc import Sequence
from itertools import groupby

from solver._analysis.run import search
from solver._analysis.settings import Settings
from solver._cli.sitting import advice
from solver._cli.sitting.journal import Journal
from solver._cli.sitting.sitting import Sitting
from solver._cli.sitting.terminal import Terminal
from solver._core.rules import ROUNDS
from solver._errors import InputError
from solver._games.contract import Played
from solver._games.luck import Deal
from solver._levels import level_move
from solver._position import Move, Position
from solver._records import Entry


class _Fate(Deal):
    """A deal whose rolls belong to a move's number, so that `undo` cannot roll them again."""

    moment = 0

    def roll(self, stream: str, weights: Sequence[int]) -> int:
        return super().roll(f"{stream} at {self.moment}", weights)


class Play(Sitting):
    resume_command = "solver play --resume"

    def __init__(
        self,
        journal: Journal,
        terminal: Terminal,
        settings: Settings,
        levels: Sequence[int | None],  # by seat; None is a person
        seed: int,
    ) -> None:
        super().__init__(journal, terminal, settings)
        self.levels, self.seed = levels, seed
        self.people = [seat for seat, level in enumerate(levels, 1) if level is None]
        self.commands["resign"] = self.resign, "give up, which ends the game"
        self._welcomed = False

    @property
    def view(self) -> Position:
        """The view of the person to move; between their turns, of the only person, or nobody."""
        view, turn = self.position, self.position.turn
        if turn in self.people and not self.over:
            return view.view(turn)
        for seat in self.people if len(self.people) == 1 else range(1, view.players + 1):
            view = view.view(seat)
        return view

    def step(self) -> None:
        turn = self.position.turn
        if turn is None:
            self._settle()
        elif self._turns() > ROUNDS * self.position.players:
            self.record.tags["result"] = "round limit"
        elif level := self.levels[turn - 1]:
            self._bot_turn(turn, level)
        else:
            self._person_move(turn)

    def _turns(self) -> int:
        return len(list(groupby(entry.before.turn for entry in self.record.entries)))

    def _luck(self) -> _Fate:
        luck = _Fate(self.seed)
        luck.moment = len(self.record.entries)
        return luck

    def _settle(self) -> None:
        """For a game that starts from a position in which chance is to act."""
        game, state = self.position._game, self.position._state
        played = game.settle(Played(state, ()), self._luck())
        self.record.entries.append(Entry(self.position, Position._of(game, played.state), played))
        self._tell(self.record.entries[-1], "")

    def _bot_turn(self, seat: int, level: int) -> None:
        rng = random.Random(f"{self.seed} move {len(self.record.entries)}")
        limits = self.settings
        with self.terminal.busy(f"p{seat} is thinking"):
            move = level_move(
                self.position.view(seat),
                level,
                rng,
                time=limits.time,
                nodes=limits.nodes,
                threads=limits.threads,
            )
        self._play(move, f"p{seat} (level {level})")

    def _person_move(self, seat: int) -> None:
        view, guide = self.view, self.guide
        if self.draw_board():
            if not self._welcomed:
                self.terminal.say(f"{guide.short_forms} `help` lists the commands.")
                self._welcomed = True
            if prompt := guide.prompt(view._state):
                self.terminal.say(prompt)
        if not (text := self.read_line(f"p{seat}> ")):
            return
        if len(view._game.split(text)) > 1:
            raise InputError("move: give one move alone; the game does the drawing")
        # Read in the view, so that no error message can tell of a hidden card.
        steps = guide.finish(view._state, text, self.terminal)
        self._play(Move._of(view._game, view._state, steps), f"p{seat}")

    def _play(self, move: Move, who: str) -> None:
        entry = self.record.play(move, self._luck())
        self.keep()
        self._tell(entry, who)

    def _tell(self, entry: Entry, who: str) -> None:
        assert entry.played
        known = [e for e in entry.played.events if e.secret_of in (None, *self.people)]
        self.narrate(known, who)
        self.stale = True

    def hint(self, _: str) -> None:
        with self.terminal.busy("Thinking"):
            report = search(self.view, self.settings)
        for line in advice.choice(report):
            self.terminal.say(line)
        self.terminal.say(f"To play the best, type `{report.best}`.", "dim")

    def undo(self, _: str) -> None:
        entries = self.record.entries
        own = [n for n, e in enumerate(entries) if e.played and e.before.turn in self.people]
        if not own:
            self.terminal.complain("undo: there is no move of yours to take back")
            return
        played = entries[own[-1]].played
        assert played
        del entries[own[-1] :]
        self.terminal.say(f"Took back `{played.events[0].text}` and all that followed.")
        self.stale = True

    def resign(self, _: str) -> None:
        self.record.tags["result"] = f"p{self.position.turn} resigned"
