"""The players. Each is shown its own view of the position, and nothing else."""

import random
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from solver._arena.bots import Bot, Forfeit, hired
from solver._arena.entrants import Entrant
from solver._arena.protocol import read_move
from solver._engine.levels import level_move
from solver._engine.run import choose
from solver._engine.settings import SEARCHERS
from solver._errors import InputError
from solver._games.contract import Steps
from solver._model.position import Position

GRACE_ON_TIME = 1.0
GRACE_ON_NODES = 30.0


class Choice(NamedTuple):
    steps: Steps
    nodes: int | None = None  # if the player counts them
    timed: bool = True  # False if the answer had to wait for a program to start


class Player(Protocol):
    def choose(self, view: Position) -> Choice: ...


class Allowance(NamedTuple):
    """Seconds that a program may take beyond its time limit."""

    startup: float  # for its first answer
    grace: float | None  # for any other; None suits the kind of limit


@dataclass(frozen=True, slots=True)
class BuiltIn:
    entrant: Entrant
    rng: random.Random

    def choose(self, view: Position) -> Choice:
        kind, settings, rules = self.entrant.kind, self.entrant.settings, view._game.rules
        if kind in SEARCHERS:
            move, nodes = choose(view, replace(settings, seed=self.rng.getrandbits(63)))
            return Choice(move._steps, nodes)
        if kind == "random":
            return Choice(self.rng.choice(rules.moves(view._state)))
        if kind == "greedy":
            return Choice(rules.greedy_move(view._state, self.rng.getrandbits(63)))
        level = int(kind.removeprefix("level"))
        return Choice(level_move(view, level, self.rng, **self.entrant.options)._steps)


class External:
    def __init__(self, entrant: Entrant, bot: Bot, game: int, allowance: Allowance) -> None:
        time, grace = entrant.settings.time, allowance.grace
        if grace is None:
            grace = GRACE_ON_NODES if time is None else GRACE_ON_TIME
        self._bot = bot
        self._terms = {"game": game, **entrant.options}
        self._seconds = (time or 0) + grace
        self._first_seconds = (time or 0) + max(grace, allowance.startup)

    def choose(self, view: Position) -> Choice:
        try:
            return self._ask(view)
        except Forfeit:
            self._bot.stop()
            raise

    def _ask(self, view: Position) -> Choice:
        legal = {str(move): move._steps for move in view.moves()}
        started = self._bot.answered > 0
        reply = self._bot.ask(
            {**self._terms, "position": str(view), "legal": list(legal)},
            self._seconds if started else self._first_seconds,
        )
        best, nodes = reply.get("best"), reply.get("nodes")
        if not isinstance(best, str):
            raise Forfeit(f"named no move in its reply {reply!r:.200}")
        try:
            steps = legal.get(best) or read_move(view, best)._steps
        except InputError as error:
            raise Forfeit(f"played the illegal move {best!r:.80}: {error!s:.200}") from None
        if steps not in legal.values():
            raise Forfeit(f"played {best!r:.80}, which is not in the legal list")
        counted = type(nodes) is int and 0 <= nodes < 2**63
        return Choice(steps, nodes if counted else None, timed=started)


@contextmanager
def seated(
    entrant: Entrant, *, rng: random.Random, game: int, role: Hashable, allowance: Allowance
) -> Iterator[Player]:
    """A player for one seat of one game. Copies of a program never share a process."""
    if not entrant.command:
        yield BuiltIn(entrant, rng)
        return
    with hired(entrant.command, role) as bot:
        yield External(entrant, bot, game, allowance)
