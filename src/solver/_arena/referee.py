"""Plays one game of a match, or tests a program. These are the tasks that workers run.

A player is shown its own view of the position, and nothing else.
"""

import random
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from time import perf_counter
from typing import NamedTuple, TypeAlias

from solver._arena.config import SIDES, MatchConfig, Timeouts
from solver._arena.folder import outcome_tags
from solver._arena.origins import Origin, origin_here
from solver._arena.players import Function, Player
from solver._arena.programs import Forfeit, Program, borrow_program
from solver._arena.results import Effort, Outcome
from solver._defaults import GRACE_SECONDS, UNTIMED_GRACE_SECONDS
from solver._engine.clock import even_share
from solver._engine.engine import InternalEngine
from solver._engine.levels import greedy_move, random_move
from solver._errors import InputError
from solver._model.position import Move, Position
from solver._session.session import Session
from solver.defaults import SEARCHERS

TRIAL = -1  # the game number of a program's trial, whose deal is not one of the match's
MIN_SECONDS = 1e-6  # the least limit that a player is sent


class PlayedGame(NamedTuple):
    outcome: Outcome
    record: str  # as its file will hold it; empty unless asked for
    origin: Origin


class Choice(NamedTuple):
    move: Move
    nodes: int | None  # if the player counts them
    seconds: float | None  # None if the answer had to wait for a program to start


Chooser: TypeAlias = Callable[[Position], Choice]


class _GameClock:
    """One seat's time for one game. A seat without a clock has None `left`."""

    def __init__(self, seconds: float | None, grace: float | None) -> None:
        self.total, self.left, self._grace = seconds, seconds, grace or 0.0

    @property
    def shown(self) -> float | None:
        """What the player is told. It is above 0 even while the grace is being spent."""
        return None if self.left is None else max(round(self.left, 6), MIN_SECONDS)

    def charge(self, seconds: float) -> None:
        if self.left is not None:
            self.left -= seconds
            if self.left + self._grace < 0:
                raise Forfeit("timeout", f"ran out of its {self.total:g} s for the game")


def try_program(config: MatchConfig, side: int) -> None:
    """Raises unless the program gives a legal move in a trial position. Its process is kept."""
    session = _new_session(config, TRIAL)
    seat = session.turn
    if seat is None:  # the first draw ended the game
        return
    try:
        with _chooser(config, TRIAL, seat - 1, side, session.position) as choose:
            choose(session.view(seat))
    except Forfeit as forfeit:
        raise InputError(
            f"player {SIDES[side]}",
            f"{config.sides[side]} failed on a trial position: it {forfeit.reason}",
        ) from None


def play_game(config: MatchConfig, number: int, recorded: bool) -> PlayedGame:
    session = _new_session(config, number)
    outcome, origin = _play(config, number, session), origin_here(config, session.position)
    if not recorded:
        return PlayedGame(outcome, "", origin)
    session.record.tags |= outcome_tags(outcome, config)
    return PlayedGame(outcome, str(session.record), origin)


def _new_session(config: MatchConfig, number: int) -> Session:
    config.check_files()
    return Session(config.start(number), seed=config.deal_seed(number))


def _play(config: MatchConfig, number: int, session: Session) -> Outcome:
    sides, efforts = config.seating(number), (Effort(), Effort())
    with ExitStack() as stack:
        choosers = [
            stack.enter_context(_chooser(config, number, seat, side, session.position))
            for seat, side in enumerate(sides)
        ]
        while seat := session.turn:
            side, view = sides[seat - 1], session.view(seat)
            try:
                choice = choosers[seat - 1](view)
            except Forfeit as forfeit:
                return Outcome.forfeited(config, number, efforts, session.record, side, forfeit)
            efforts[side].add_move(choice.seconds, choice.nodes)
            session.play(choice.move)
    return Outcome.scored(config, number, efforts, session.record)


@contextmanager
def _chooser(
    config: MatchConfig, number: int, seat: int, side: int, opening: Position
) -> Iterator[Chooser]:
    """The function that moves for a seat, from 0. Two seats never share a program's process."""
    player = config.sides[side]
    clock = _GameClock(player.clock, config.timeouts.grace)
    if player.function:
        yield partial(_function_move, player.function)
    elif player.command:
        with borrow_program(player.command, (config.token, side)) as program:
            yield _ProgramPlayer(player, program, number + 1, config.timeouts, clock).choose
    else:
        with player.engine() as engine:
            if player.searches:  # load its network now, so that no move's time includes that
                engine.evaluate(opening)
            yield partial(_built_in_move, player, config.search_rng(number, seat), engine, clock)


def _built_in_move(
    player: Player, rng: random.Random, engine: InternalEngine, clock: _GameClock, view: Position
) -> Choice:
    began, nodes, limits = perf_counter(), None, (player.time, player.nodes)
    if player.kind in SEARCHERS:
        move, nodes = engine.best_move(view, *limits, rng.getrandbits(63), clock.shown)
    elif player.kind == "random":
        move = random_move(view, rng)
    elif player.kind == "greedy":
        move = greedy_move(view, rng.getrandbits(63))
    else:
        level = int(player.kind.removeprefix("level"))
        move = engine.choose(view, *limits, clock=clock.shown, level=level, rng=rng)
    seconds = perf_counter() - began
    clock.charge(seconds)
    return Choice(move, nodes, seconds)


def _function_move(function: Function, view: Position) -> Choice:
    """An exception is the caller's own bug, so it stops the match with its traceback."""
    began = perf_counter()
    answer = function(view)
    if not isinstance(answer, Move | str):
        raise Forfeit("bad reply", f"returned {answer!r:.80}, not a Move or its text")
    return Choice(_legal(view, answer), None, perf_counter() - began)


def _legal(view: Position, move: Move | str) -> Move:
    try:
        return view.parse_move(move)
    except InputError as error:
        reason = f"played the illegal move {str(move)!r:.80}: {error!s:.200}"
        raise Forfeit("illegal move", reason) from None


class _ProgramPlayer:
    def __init__(
        self, player: Player, program: Program, game: int, timeouts: Timeouts, clock: _GameClock
    ) -> None:
        default_grace = GRACE_SECONDS if player.time or player.clock else UNTIMED_GRACE_SECONDS
        self._program, self._clock = program, clock
        self._request = {"game": game, **player.options}
        self._grace = timeouts.grace or default_grace
        self._startup = max(self._grace, timeouts.startup)

    def choose(self, view: Position) -> Choice:
        try:
            return self._ask(view)
        except Forfeit:
            self._program.stop()
            raise

    def _even_share(self, view: Position, clock: float) -> float:
        delays, seat = self._program.delays, view.turn or 0
        delays.observe(seat, clock)
        share = max(round(even_share(view, clock, delays), 6), MIN_SECONDS)
        delays.expect(seat, clock - share)
        return share

    def _ask(self, view: Position) -> Choice:
        legal = {str(move): move for move in view.moves()}
        request = {**self._request, "position": str(view), "legal": list(legal)}
        if left := self._clock.shown:
            request |= {"clock": left, "time": self._even_share(view, left)}
        started = self._program.answered > 0
        allowed = (left or request.get("time", 0)) + (self._grace if started else self._startup)
        began = perf_counter()
        reply = self._program.ask(request, allowed)
        seconds = perf_counter() - began
        # Starting up is free, so a first answer costs no more than an even share of the clock.
        self._clock.charge(seconds if started else min(seconds, request.get("time", 0)))
        if reply is None:
            option = "--grace" if started else "--startup"
            raise Forfeit("timeout", f"gave no answer in {allowed:g} s ({option} allows more)")
        best, nodes = reply.get("best"), reply.get("nodes")
        if not isinstance(best, str):
            raise Forfeit("bad reply", f"named no move in its reply {reply!r:.200}")
        counted = type(nodes) is int and 0 <= nodes < 2**63
        move = legal.get(best) or _legal(view, best)
        return Choice(move, nodes if counted else None, seconds if started else None)
