"""The routes behind Play. The page is only ever given the person's view of a game."""

import random
from threading import Event, Thread
from typing import Any

import solver
from solver import Engine, InputError, Move, Position, Session
from solver._web import requests
from solver._web.advice import advice, report
from solver._web.saved import SavedGames
from solver._web.searches import Hooks
from solver._web.seats import PERSON, person_of, result_of, seat_names
from solver._web.views import view_of, view_of_draw, view_of_pending

MOVED_ON = "the game has moved on, perhaps in another tab, so that was not done"


class Play:
    def __init__(self, saved: SavedGames, engine: Engine, rng: random.Random) -> None:
        self._saved, self._engine, self._rng = saved, engine, rng
        self.ponder_until: Event | None = None  # without it, bots do not ponder

    def start(self, request: requests.StartRequest) -> str:
        seed, players, sets = self._rng.getrandbits(63), request.players, self._saved.components
        start = solver.new(request.game, players, seed, rules=request.rules, components=sets)
        if request.seat > players:
            raise InputError("seat", f"give a whole number from 0 to {players}")
        seats: list[int | str] = [request.level] * players
        seats[(request.seat or self._rng.randint(1, players)) - 1] = PERSON
        return self._saved.add(Session(start, seats, seed=seed))

    def game(self, request: requests.SavedRequest) -> dict[str, Any]:
        return _state(self._pondered(self._saved.open(request.name)))

    def begin(self, request: requests.MoveRequest) -> dict[str, Any]:
        """The action is saved before its draw is shown, so a reload comes back to the choice."""
        with self._saved.changing(request.name) as session:
            _view_to_move(session, request.position)
            session.begin(request.move)
        return _state(session)

    def move(self, request: requests.MoveRequest) -> dict[str, Any]:
        with self._saved.changing(request.name) as session:
            view = _view_to_move(session, request.position)
            if request.move not in map(str, view.moves()):
                view.play(request.move)  # raises the rule that it breaks, if any
                raise InputError("move", "give one listed move alone; the game does the drawing")
            session.play(request.move)
        return _state(session)

    def bot(self, request: requests.BotRequest, hooks: Hooks) -> dict[str, Any]:
        """Plays one move, if a bot is to move. A search that was cut short plays nothing."""
        before = self._saved.open(request.name)
        if before.turn in (None, *before.people):
            return _state(before)
        move = before.bot_move(request.time, engine=self._engine, cancel=hooks.cancel)
        with self._saved.changing(request.name) as session:
            if session.position == before.position and not (session.over or hooks.cancel.is_set()):
                session.play(move)
        return _state(self._pondered(session))

    def _pondered(self, session: Session) -> Session:
        """The engine's next search ends the pondering."""
        if self.ponder_until and session.turn in session.people:
            hooks = {"engine": self._engine, "cancel": self.ponder_until}
            Thread(target=session.ponder, kwargs=hooks).start()
        return session

    def hint(self, request: requests.HintRequest, hooks: Hooks) -> dict[str, Any]:
        session = self._saved.open(request.name)
        view = _view_to_move(session, request.position)
        if pending := session.pending:
            analysis = self._engine.analyse_pending(pending, request.time, cancel=hooks.cancel)
            return report(analysis, top=3)
        return advice(self._engine.analyse(view, request.time, cancel=hooks.cancel), top=3)

    def completions(self, request: requests.CompletionRequest, hooks: Hooks) -> dict[str, Any]:
        """Ranks the choices that follow a draw at a real table. Nothing is saved."""
        position = solver.parse(request.position, components=self._saved.components)
        pending = Session(position, dealt=False).begin(request.move)
        return report(self._engine.analyse_pending(pending, request.time, cancel=hooks.cancel))

    def undo(self, request: requests.SeenRequest) -> dict[str, Any]:
        with self._saved.changing(request.name) as session:
            _check_seen(session, request.position)
            if session.over:  # its record has been open to the person, hidden cards and all
                raise InputError("undo", "the game is over")
            session.undo()
        return _state(session)

    def redo(self, request: requests.SeenRequest) -> dict[str, Any]:
        with self._saved.changing(request.name) as session:
            _check_seen(session, request.position)
            try:
                session.redo()
            except InputError:  # the cause could quote a line that was taken back
                raise InputError("redo", "there is no move that can be played again") from None
        return _state(session)

    def resign(self, request: requests.SeenRequest) -> dict[str, Any]:
        with self._saved.changing(request.name) as session:
            _check_seen(session, request.position)
            if not session.over:
                session.resign()
        return _state(session)

    def record(self, request: requests.SavedRequest) -> str:
        return str(self._saved.finished(request.name))


def _check_seen(session: Session, seen: str | None) -> None:
    """The bots may have moved since, as the page asked them to. The person may not have."""
    you, node = person_of(session), session.record.end
    if seen is None or not you:
        return
    while seen != str(node.position.view(you)):
        if node.seat == you or node.parent is None:
            raise InputError("position", MOVED_ON)
        node = node.parent


def _view_to_move(session: Session, seen: str) -> Position:
    if session.over:
        raise InputError("move", "the game is over")
    if seen != str(session.view()):
        raise InputError("position", MOVED_ON)
    if session.turn != person_of(session):
        raise InputError("move", "it is not your turn")
    return session.view()


def _state(session: Session) -> dict[str, Any]:
    you, record = person_of(session), session.record
    if (pending := session.pending) and pending.seat == you:
        view = view_of_pending(pending, record.end)
    else:
        view = view_of(session.view(), record.end, with_moves=session.turn == you)
    known = ([m for m in node.moves if m.secret_of in (None, you)] for node in record.mainline())
    return {
        # Later notes are about cards that the view leaves out, which is no news to a player.
        "view": {**view, "notes": (record.start.view(you) if you else record.start).notes},
        "you": you,
        "names": seat_names(record),
        "sitters": [f"level {seat}" if isinstance(seat, int) else seat for seat in session.seats],
        "log": [_log_entry(*moves) for moves in known if moves],
        "can_undo": session.can_undo and not session.over,
        "can_redo": session.can_redo,
        "result": result_of(session),
    }


def _log_entry(move: Move, *draws: Move) -> dict[str, Any]:
    told = {"draws": [draw.words for draw in draws], "drawn": list(map(view_of_draw, draws))}
    return move.to_dict() | {"seat": move.seat} | told
