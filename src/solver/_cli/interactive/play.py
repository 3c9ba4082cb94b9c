"""A game against bots."""

import random
from collections.abc import Sequence
from itertools import groupby, takewhile

from rich.console import Group

from solver._cli import render
from solver._cli.interactive import advice
from solver._cli.interactive.journal import Journal
from solver._cli.interactive.sitting import Sitting
from solver._cli.interactive.terminal import Terminal
from solver._core.rules import ROUNDS
from solver._engine.levels import level_move
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._formats.records import ROUND_LIMIT, Entry
from solver._games.chance import Deal
from solver._games.contract import Played
from solver._model.position import Move, Position, move_of, position_of
from solver.text import listing, quote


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
            self.record.tags["result"] = ROUND_LIMIT
        elif level := self.levels[turn - 1]:
            self._bot_turn(turn, level)
        else:
            self._person_move(turn)

    def verdict(self) -> str:
        if self.record.tags.get("result") != ROUND_LIMIT:
            return super().verdict()
        shares = self.position._game.rules.standing(self.position._state)
        leaders = listing(f"p{seat}" for seat, share in enumerate(shares, 1) if share)
        return f"The game is scored after {ROUNDS} rounds, and won by {leaders or 'nobody'}."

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
        self.record.entries.append(Entry(self.position, position_of(game, played.state), played))
        self.narrate(played.events)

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
        self._play(move)

    def _person_move(self, seat: int) -> None:
        if self.stale:
            self._show_turn()
        for clause in self.guide.clauses(self.read_line(f"p{seat}> ")):
            for piece in self._pieces(clause):
                if self.position.turn != seat:
                    raise InputError(f"your turn was over, so {quote(piece)} was not played")
                # Read in the view, so that no error message can tell of a hidden card.
                view = self.view
                steps = self.guide.finish(view._state, piece, self.terminal)
                self._play(move_of(view._game, view._state, steps))

    def _pieces(self, clause: str) -> list[str]:
        """A clause's decisions. It may not say how chance falls, or even ask."""
        view = self.view
        pieces = view._game.split(self.guide.expand(view._state, clause))
        if any(self.guide.is_draw(piece) for piece in pieces):
            raise InputError("move", "give only your decision, since the game does the drawing")
        return pieces

    def _show_turn(self) -> None:
        """The board and what is asked. A tall board gets a reminder of what it scrolled away."""
        under = [] if self._welcomed else [f"{self.guide.short_forms} See `help`."]
        under += self.guide.prompt(self.view._state).splitlines()
        console, news = self.terminal.console, self._news()
        told = [event.words for entry in news if entry.played for event in entry.played.events]
        screen = Group(*told, render.board(self.view), *under, "prompt")
        if (
            news
            and self.terminal.interactive
            and len(console.render_lines(screen)) > console.height
        ):
            under.insert(0, self._in_brief(news))
        self.draw_board()
        for line in under:
            self.terminal.say(line)
        self._welcomed = True

    def _news(self) -> list[Entry]:
        """The bots' moves since a person last moved."""
        by_bots = takewhile(lambda e: e.before.turn not in self.people, self.record.entries[::-1])
        return [entry for entry in by_bots if entry.played and entry.before.turn][::-1]

    def _in_brief(self, news: list[Entry]) -> str:
        return " ".join(
            f"p{seat}: {', '.join(e.played.events[0].text for e in turn if e.played)}."
            for seat, turn in groupby(news, key=lambda entry: entry.before.turn)
        )

    def _play(self, move: Move) -> None:
        played = self.record.play(move, self._luck()).played
        assert played
        self.keep()
        self.narrate(event for event in played.events if event.secret_of in (None, *self.people))

    def hint(self, _: str) -> None:
        with self.terminal.busy("Thinking"):
            report = search(self.view, self.settings)
        for line in advice.choice(report):
            self.terminal.say(line)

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
