"""Asks a player for its move. Each is shown its own view of the position, and nothing else."""

import random
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeAlias

from solver._arena.bots import Bot, hired
from solver._arena.config import Allowance, MatchConfig
from solver._arena.forfeits import Forfeit
from solver._arena.players import Function, Player
from solver._engine.levels import level_move
from solver._engine.run import choose, glance
from solver._engine.workspace import Workspace
from solver._errors import InputError
from solver._model.position import Move, Position, move_of, unpacked
from solver.defaults import GRACE_SECONDS, SEARCHERS, UNTIMED_GRACE_SECONDS


class Choice(NamedTuple):
    move: Move
    nodes: int | None = None  # if the player counts them
    timed: bool = True  # False if the answer had to wait for a program to start


Chooser: TypeAlias = Callable[[Position], Choice]


@contextmanager
def seated(
    config: MatchConfig, number: int, seat: int, side: int, opening: Position
) -> Iterator[Chooser]:
    """For one seat, from 0, of one game. Copies of a program never share a process."""
    player = config.sides[side]
    if player.function:
        yield partial(_call, player.function)
    elif player.command:
        with hired(player.command, (config.token, side)) as bot:
            yield _External(player, bot, number + 1, config.allowance).choose
    else:
        with closing(Workspace()) as workspace:
            if player.searches:  # its network is read before any clock starts
                glance(opening, player.settings, workspace)
            yield partial(_built_in, player, config.search_stream(number, seat), workspace)


def _built_in(player: Player, rng: random.Random, workspace: Workspace, view: Position) -> Choice:
    game, state = unpacked(view)
    if player.kind in SEARCHERS:
        return Choice(*choose(view, replace(player.settings, seed=rng.getrandbits(63)), workspace))
    if player.kind == "random":
        return Choice(move_of(game, state, rng.choice(game.rules.moves(state))))
    if player.kind == "greedy":
        return Choice(move_of(game, state, game.rules.greedy_move(state, rng.getrandbits(63))))
    level = int(player.kind.removeprefix("level"))
    return Choice(level_move(view, level, rng, player.settings, workspace))


def _call(function: Function, view: Position) -> Choice:
    """An exception is the caller's own bug, so it stops the match with its traceback."""
    answer = function(view)
    if not isinstance(answer, Move | str):
        raise Forfeit("bad reply", f"returned {answer!r:.80}, not a Move or its text")
    return Choice(_legal(view, answer))


def _legal(view: Position, move: Move | str) -> Move:
    try:
        return view.parse_move(move)
    except InputError as error:
        reason = f"played the illegal move {str(move)!r:.80}: {error!s:.200}"
        raise Forfeit("illegal move", reason) from None


class _External:
    def __init__(self, player: Player, bot: Bot, game: int, allowance: Allowance) -> None:
        time, grace = player.settings.time, allowance.grace
        if grace is None:
            grace = UNTIMED_GRACE_SECONDS if time is None else GRACE_SECONDS
        self._bot = bot
        self._request = {"game": game, **player.options}
        self._seconds = (time or 0) + grace
        self._first_seconds = (time or 0) + max(grace, allowance.startup)

    def choose(self, view: Position) -> Choice:
        try:
            return self._ask(view)
        except Forfeit:
            self._bot.stop()
            raise

    def _ask(self, view: Position) -> Choice:
        legal = {str(move): move for move in view.moves()}
        started = self._bot.answered > 0
        reply = self._bot.ask(
            {**self._request, "position": str(view), "legal": list(legal)},
            self._seconds if started else self._first_seconds,
        )
        best, nodes = reply.get("best"), reply.get("nodes")
        if not isinstance(best, str):
            raise Forfeit("bad reply", f"named no move in its reply {reply!r:.200}")
        counted = type(nodes) is int and 0 <= nodes < 2**63
        return Choice(legal.get(best) or _legal(view, best), nodes if counted else None, started)
