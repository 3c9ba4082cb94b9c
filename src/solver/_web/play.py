"""The routes behind Play, a game against bots. The page only ever gets the user's view of it."""

import random
from threading import Event, Thread
from typing import Annotated, Any

from msgspec import Meta

import solver
from solver import Engine, InputError, Move, Node, Position, Session, defaults
from solver._defaults import HUMAN
from solver._jobs import resumable
from solver._web.analysis import Report, explained_report, report
from solver._web.positions import DealRequest
from solver._web.requests import Request, SearchControl, SearchRequest
from solver._web.saved import GameResult, SavedGames, game_result, new_like, seat_names, user_seat
from solver._web.views import LogEntry, View, log_entry, view_of, view_of_pending

HINT_MOVES = 3
MOVED_ON = "the game has moved on, perhaps in another tab, so that was not done"


class StartRequest(DealRequest, kw_only=True):
    seat: Annotated[int, Meta(ge=0)]  # 0 is any seat
    level: Annotated[int, Meta(ge=defaults.LEVELS[0], le=defaults.LEVELS[-1])]


class PlayFromRequest(Request):
    position: str


class SavedGameRequest(Request):
    name: str
    position: str | None = None  # as the page last saw it


class PastPositionRequest(SavedGameRequest, kw_only=True):
    moves: Annotated[int, Meta(ge=0)]  # how many entries of the log were played before it


class MoveRequest(Request):
    name: str
    position: str  # as the page last saw it
    move: str


class BotRequest(SearchRequest):
    name: str


class HintRequest(BotRequest):
    position: str


class GameState(GameResult):
    view: View[Any, Any]
    you: int | None  # the user's seat
    names: list[str]
    players: list[str]  # who is in each seat, such as "human" or "level 3"
    log: list[LogEntry]
    can_undo: bool
    can_redo: bool


class PlayRoutes:
    def __init__(self, saved: SavedGames, engine: Engine, rng: random.Random) -> None:
        self._saved, self._engine, self._rng = saved, engine, rng
        self.ponder_until: Event | None = None  # without it, bots do not ponder

    def start(self, request: StartRequest) -> str:
        """Gives the new game's name."""
        seed, players = self._rng.getrandbits(63), request.players
        components = request.components(self._saved.components)
        start = solver.new(request.game, players, seed, rules=request.rules, components=components)
        if request.seat > players:
            raise InputError("seat", f"give a whole number from 0 to {players}")
        seats: list[int | str] = [request.level] * players
        seats[(request.seat or self._rng.randint(1, players)) - 1] = HUMAN
        return self._saved.add(Session(start, seats, seed=seed))

    def play_from(self, request: PlayFromRequest) -> str:
        """Starts a game from a position, with the user to move, and gives its name.

        The rivals have full strength, since a weaker bot often lets the same mistake win.
        """
        start = solver.parse(request.position, components=self._saved.components)
        if start.turn is None:
            raise InputError("position", "no seat is to move")
        seats: list[int | str] = [defaults.LEVELS[-1]] * start.players
        seats[start.turn - 1] = HUMAN
        return self._saved.add(Session(start, seats, seed=self._rng.getrandbits(63)))

    def rematch(self, request: SavedGameRequest) -> str:
        """Deals a game with the same rules and bots, each player one seat on. Gives its name."""
        last = self._saved.open_game(request.name)
        if not user_seat(last):
            raise InputError("name", "that game did not seat one person among bots")
        seed = self._rng.getrandbits(63)
        start = new_like(last.position, seed)
        return self._saved.add(Session(start, [last.seats[-1], *last.seats[:-1]], seed=seed))

    def past_position(self, request: PastPositionRequest) -> View[Any, Any]:
        """An earlier position of the game, as the user saw it then."""
        session = self._saved.open_game(request.name)
        _check_user_has_not_moved(session, request.position)
        nodes = [session.record.root, *_visible_moves(session)]
        if request.moves >= len(nodes):
            raise InputError("position", MOVED_ON)
        node, you = nodes[request.moves], user_seat(session)
        # Without a seat of the user's, the page opens only a finished game, which has no secrets.
        position = node.position.view(you) if you else node.position
        return {**view_of(position, node, with_moves=False), "notes": []}

    def game(self, request: SavedGameRequest) -> GameState:
        session = self._saved.open_game(request.name)
        self._ponder(session)
        return _state(session)

    def begin(self, request: MoveRequest) -> GameState:
        """Makes an action whose last choice follows its draw.

        The action is saved before the draw is shown, so a reload comes back to the choice.
        """
        with self._saved.editing(request.name) as session:
            _position_to_move(session, request.position)
            session.begin(request.move)
        return _state(session)

    def move(self, request: MoveRequest) -> GameState:
        with self._saved.editing(request.name) as session:
            position = _position_to_move(session, request.position)
            if request.move not in map(str, position.moves()):
                position.play(request.move)  # raises the rule that it breaks, if any
                raise InputError("move", "give one listed move alone; the game does the drawing")
            session.play(request.move)
        return _state(session)

    async def bot(self, request: BotRequest, control: SearchControl) -> GameState:
        """Plays one move, if a bot is to move. A search that was cancelled plays nothing."""
        before = self._saved.open_game(request.name)
        if before.turn in (None, *before.people):
            return _state(before)
        bot_move = resumable(before.bot_move)
        move = await bot_move(request.time, engine=self._engine, cancel=control.cancel)
        with self._saved.editing(request.name) as session:
            unchanged = session.position == before.position and not session.over
            if unchanged and not control.cancel.is_set():
                session.play(move)
        self._ponder(session)
        return _state(session)

    async def hint(self, request: HintRequest, control: SearchControl) -> Report:
        session = self._saved.open_game(request.name)
        position = _position_to_move(session, request.position)
        if pending := session.pending:
            analyse_pending = resumable(self._engine.analyse_pending)
            analysis = await analyse_pending(pending, request.time, cancel=control.cancel)
            return report(analysis, HINT_MOVES)
        analyse = resumable(self._engine.analyse)
        analysis = await analyse(position, request.time, cancel=control.cancel)
        return await explained_report(analysis, seat_names(session.record), HINT_MOVES)

    def undo(self, request: SavedGameRequest) -> GameState:
        with self._saved.editing(request.name) as session:
            _check_user_has_not_moved(session, request.position)
            if session.over:  # the user may have read its record, hidden cards and all
                raise InputError("undo", "the game is over")
            session.undo()
        return _state(session)

    def redo(self, request: SavedGameRequest) -> GameState:
        with self._saved.editing(request.name) as session:
            _check_user_has_not_moved(session, request.position)
            try:
                session.redo()
            except InputError:  # the cause could quote a line that was taken back
                raise InputError("redo", "there is no move that can be played again") from None
        return _state(session)

    def resign(self, request: SavedGameRequest) -> GameState:
        with self._saved.editing(request.name) as session:
            _check_user_has_not_moved(session, request.position)
            if not session.over:
                session.resign()
        return _state(session)

    def record(self, request: SavedGameRequest) -> str:
        return str(self._saved.open_record(request.name))

    def _ponder(self, session: Session) -> None:
        """Lets the bot think on the user's turn. The engine's next search ends that."""
        if self.ponder_until and session.turn in session.people:
            arguments = {"engine": self._engine, "cancel": self.ponder_until}
            Thread(target=session.ponder, kwargs=arguments).start()


def _check_user_has_not_moved(session: Session, last_seen: str | None) -> None:
    """Since the page last saw the game, bots may have moved, as the page asked them to."""
    you, node = user_seat(session), session.record.end
    if last_seen is None or not you:
        return
    while last_seen != str(node.position.view(you)):
        if node.seat == you or node.parent is None:
            raise InputError("position", MOVED_ON)
        node = node.parent


def _position_to_move(session: Session, last_seen: str) -> Position:
    """The user's view, once it is certain that they are to move in the position on the page."""
    if session.over:
        raise InputError("move", "the game is over")
    if last_seen != str(session.view()):
        raise InputError("position", MOVED_ON)
    if session.turn != user_seat(session):
        raise InputError("move", "it is not your turn")
    return session.view()


def _visible_moves(session: Session) -> dict[Node, list[Move]]:
    """Each node of the main line that the user saw something of, with the moves that they saw."""
    you = user_seat(session)
    return {
        node: moves
        for node in session.record.mainline()
        if (moves := [move for move in node.moves if move.secret_of in (None, you)])
    }


def _state(session: Session) -> GameState:
    you, record = user_seat(session), session.record
    if (pending := session.pending) and pending.seat == you:
        view = view_of_pending(pending, record.end)
    else:
        view = view_of(
            session.view(), record.end, with_moves=you is not None and session.turn == you
        )
    # Later notes are about cards that the view leaves out, which is no news to a player.
    view["notes"] = list((record.start.view(you) if you else record.start).notes)
    return {
        "view": view,
        "you": you,
        "names": seat_names(record),
        "players": [f"level {seat}" if isinstance(seat, int) else seat for seat in session.seats],
        "log": [log_entry(*moves) for moves in _visible_moves(session).values()],
        "can_undo": session.can_undo and not session.over,
        "can_redo": session.can_redo,
        **game_result(session),
    }
