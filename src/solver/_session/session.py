"""A game in progress. The terminal, the page and matches all play through a Session."""

import os
import random
import secrets
from collections.abc import Sequence
from contextlib import suppress
from copy import deepcopy
from itertools import groupby
from pathlib import Path
from threading import Event
from typing import Self

from solver import _defaults, defaults
from solver._core.rules import ROUNDS
from solver._defaults import ADVICE_TAG, HUMAN
from solver._engine.engine import Engine
from solver._engine.levels import FULL_STRENGTH
from solver._engine.settings import Settings
from solver._errors import IllegalMoveError, InputError, check_whole
from solver._files import protection
from solver._formats.imports import imported
from solver._formats.loading import read_decoded, read_game_file
from solver._games.chance import Deal
from solver._jobs import blocking, resumable
from solver._model.nodes import Node, Unplayed
from solver._model.pending import PendingMove, PositionPrompter, completions_of, pending_move
from solver._model.position import Move, Position, deal, draw_outcome, leaders, new, play_line
from solver._model.record import Record
from solver._model.score_sheet import ROUND_LIMIT
from solver._model.seats import seat_tags
from solver._model.sets import Components, File
from solver._session.file import GameFile, check_free
from solver._text import quote, tidy, unfenced

SEED_TAG = "deal seed"
NO_SEED = "none"  # that tag's value at a real table
# Its value is, for example, "move 12, reserve 7k". It is saved with the game, so that a player who
# has seen a draw cannot take the action back by quitting.
PENDING_TAG = "pending"
COMPLETION_TIME_SHARE = 0.15  # of a bot's time for a move, kept for a choice after the draw
_NO_DRAWS = "give only your decision, since the game does the drawing"


class Session:
    """A game in progress: its seats, a deal fixed once, undo and redo, and a file.

    A seat is a bot's level or a person's name. With `dealt=False` the game is on a real table:
    nothing is drawn here, and each move or a later line says what came. A session with a `path`
    saves after every change, unless `autosave` is off.
    """

    def __init__(
        self,
        start: Position | Record,
        seats: Sequence[int | str] | None = None,
        *,
        seed: int | None = None,
        dealt: bool = True,
        path: File | None = None,
        autosave: bool = True,
    ) -> None:
        self.record = start if isinstance(start, Record) else Record(start)
        self.autosave = autosave
        self._file: GameFile | None = None
        self._saved_text = ""  # the record's text when it was last saved or opened
        self._engine = Engine()
        # For undo: the length of the main line after each correction, and the record before it.
        self._before_corrections: list[tuple[int, Record]] = []
        if path is not None:
            check_free(Path(path))
            self._file = GameFile(Path(path))
        if seats is not None or (dealt and not any(self.seats)):
            self.seats = [HUMAN] * self.position.players if seats is None else seats
        self.seed = _seed_of(self.record, seed) if dealt else None
        self.record.tags[SEED_TAG] = NO_SEED if self.seed is None else str(self.seed)
        self._deal = self._replay_deal()
        self._draw_if_due()
        self._autosave()

    @classmethod
    def new(
        cls,
        game: str = _defaults.GAME,
        players: int | None = None,
        seed: int | None = None,
        *,
        seats: Sequence[int | str] | None = None,
        rules: str = "",
        components: Components = None,
        path: File | None = None,
        autosave: bool = True,
    ) -> Self:
        """Deals a game. Its opening is the one that `solver.new` gives for the seed."""
        seed = secrets.randbits(63) if seed is None else seed
        if players is None:
            players = len(seats) if isinstance(seats, list | tuple) else 2
        start = new(game, players, seed, rules=rules, components=components)
        return cls(start, seats, seed=seed, path=path, autosave=autosave)

    @classmethod
    def open(
        cls,
        path: File,
        *,
        seed: int | None = None,
        components: Components = None,
        autosave: bool = True,
    ) -> Self:
        """Goes on with a saved game. Its file is not written before the game changes.

        `seed` is for a game that was saved without its deal. Another site's file is never
        written to, so its session has no `path` until it is saved.
        """
        file = read_game_file(path)
        record = read_decoded(file, components, os.fspath(path))
        session = cls(
            record, seed=None if SEED_TAG in record.tags else seed, dealt=_is_dealt(record)
        )
        session.autosave = autosave
        if not imported(unfenced(file.text)):
            session._file, session._saved_text = GameFile(Path(path), file.text), str(record)
        return session

    @property
    def position(self) -> Position:
        """The whole position, with every hidden card. Show people `view()` instead."""
        return self.record.position

    @property
    def dealt(self) -> bool:
        """Whether the session makes the draws. If not, the game is on a real table."""
        return self.seed is not None

    @property
    def seats(self) -> Sequence[int | str]:
        return self.record.seats

    @seats.setter
    def seats(self, seats: Sequence[int | str]) -> None:
        self.record.tags |= seat_tags(seats, self.record.start.players)

    @property
    def people(self) -> tuple[int, ...]:
        """The seats that no bot fills."""
        return tuple(seat for seat, who in enumerate(self.seats, 1) if isinstance(who, str))

    @property
    def turn(self) -> int | None:
        """The seat to move; None once the game is over, or while a real table has to draw."""
        return None if self.over else self.position.turn

    @property
    def over(self) -> bool:
        return self.record.over

    @property
    def resigned(self) -> int | None:
        return self.record.resigned

    @property
    def at_round_limit(self) -> bool:
        return self.record.tags.get("result") == ROUND_LIMIT

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the end. The leaders win at the round limit; all rivals of a resigner win."""
        if resigned := self.resigned:
            return tuple(seat for seat in range(1, self.position.players + 1) if seat != resigned)
        return leaders(self.position) if self.at_round_limit else self.position.winners

    def view(self, seat: int | None = None) -> Position:
        """The position as a seat may see it.

        The default seat is the person to move, or else the only person. If there is neither, every
        seat's secrets are hidden. At a real table, the default hides nothing that was entered.
        """
        view, people = self.position, self.people
        if seat is not None or not self.dealt:
            return view if seat is None else view.view(seat)
        if (turn := self.turn) and turn in people:
            return view.view(turn)
        for seat in people if len(people) == 1 else range(1, view.players + 1):
            view = view.view(seat)
        return view

    def play(self, move: Move | str) -> Node:
        """Plays for the seat to move. An illegal move raises, and changes nothing.

        While a move is pending, only those that complete it are legal.
        """
        self._check_not_over("move")
        if pending := self.pending:
            move = pending.position.parse_move(move)
            if move not in pending.moves:
                raise _pending_error(pending)
            move = move if self.dealt else pending.line(move)
        if self._deal is None:
            node = self.record.play(move)
        else:
            for decision in self._read_decisions(move):
                undone = self.record.end.children[:1]
                node = self.record.play(decision, self._deal)
                if undone and str(undone[0]) != str(node):  # a new move leaves nothing to redo
                    node.comment, node.children = "", []
            self._check_round_limit()
        self.record.tags.pop(PENDING_TAG, None)
        self._autosave()
        return node

    def begin(self, action: str) -> PendingMove:
        """Makes a move as far as its draw, and gives the choice that is left. `play` completes it.

        `action` is the `before_draw` of a legal move. At a real table, its draws follow it. The
        mover is then bound to the action, in the saved game too, unless `undo` takes it back.
        """
        self._check_not_over("move")
        self._check_nothing_pending()
        pending = self._pending_after(action)
        begun = pending.action if self.dealt else pending
        self.record.tags[PENDING_TAG] = f"move {self.record.end.ply + 1}, {begun}"
        self._autosave()
        return pending

    @property
    def pending(self) -> PendingMove | None:
        """The move that `begin` has left open. `position` and `view` are still from before it."""
        number, _, action = self.record.tags.get(PENDING_TAG, "").partition(", ")
        if number == f"move {self.record.end.ply + 1}" and not self.over:
            with suppress(InputError):  # the record has been edited since
                return self._pending_after(action)
        return None

    def _pending_after(self, text: str) -> PendingMove:
        """The pending move that an action would leave. The session and its deal are not changed."""
        position, seat, line = self.position, self.turn, tidy(text)
        action, *draws = PositionPrompter(position).split(line)
        moves = completions_of(position.view(seat), action) if seat and action else []
        if not moves:
            cause = f"{quote(action)} begins no legal move that has a choice after its draw"
            raise IllegalMoveError("move", cause)
        if self.dealt and draws:
            raise InputError("move", _NO_DRAWS)
        line = " ".join([str(moves[0]), *draws])
        _, (_, *drawn) = play_line(position, line, deepcopy(self._deal))
        pending = pending_move(position, moves[0], drawn)
        if pending is None:
            raise InputError("move", f"say what {quote(action)} drew, or play the whole move")
        return pending

    def _read_decisions(self, move: Move | str) -> list[Move]:
        """A line's moves. They are read in the mover's view, so no error reveals a hidden card."""
        seat = self.position.turn
        assert seat
        view, decisions = self.position.view(seat), []
        if isinstance(move, Move):
            return [view.parse_move(move)]
        for piece in split_decisions(view, tidy(move)):
            if view.turn != seat:
                raise InputError("move", f"a draw or a rival's turn comes before {quote(piece)}")
            decisions.append(view.parse_move(piece))
            view = view.play(decisions[-1])
        return decisions

    def _check_not_over(self, field: str) -> None:
        if self.over:
            raise IllegalMoveError(field, "the game is over")

    def _check_nothing_pending(self) -> None:
        if pending := self.pending:
            raise _pending_error(pending)

    @blocking
    async def bot_move(
        self,
        time: float | None = None,
        nodes: int | None = None,
        *,
        engine: Engine | None = None,
        cancel: Event | None = None,
    ) -> Move:
        """What the bot to move would play. The limits and the engine bear on level 8 only.

        Like a person, the bot chooses its action, then sees the draw, then makes any last choice.
        """
        position, seat = self.position, self.turn
        if seat is None or not isinstance(level := self.seats[seat - 1], int):
            raise InputError("move", "no bot is to move")
        rng = random.Random(f"{self.seed} move {self.record.end.ply}")
        engine, view, pending = engine or self._engine, position.view(seat), self.pending
        if pending is None:
            action_time = time
            is_timed = self.dealt and level == FULL_STRENGTH
            if is_timed and any(move.before_draw for move in view.moves()):
                action_time, time = _split_time(time, nodes)
            choose = resumable(engine.choose)
            move = await choose(view, action_time, nodes, level=level, rng=rng, cancel=cancel)
            if not (self.dealt and move.before_draw):
                return move
            pending = self._pending_after(move.before_draw)
        complete = resumable(engine.choose_pending)
        return await complete(pending, time, nodes, level=level, rng=rng, cancel=cancel)

    def ponder(self, *, engine: Engine | None = None, cancel: Event | None = None) -> int:
        """Lets the next bot of level 8 think on a person's time, as `Engine.ponder` does."""
        position, turn = self.position, self.turn
        if turn is None:
            return 0
        for seat in [*range(turn + 1, position.players + 1), *range(1, turn + 1)]:
            if self.seats[seat - 1] == FULL_STRENGTH:
                return (engine or self._engine).ponder(position, seat, cancel=cancel)
        return 0

    def play_bots(
        self, time: float | None = None, nodes: int | None = None, *, engine: Engine | None = None
    ) -> list[Node]:
        """Lets the bots play until it is a person's turn, or the game is over."""
        played = []
        while self.turn not in (None, *self.people):
            played.append(self.play(self.bot_move(time, nodes, engine=engine)))
        return played

    def resign(self, seat: int | None = None) -> None:
        """Ends the game. The default seat is the only person, or else the seat to move."""
        self._check_not_over("resign")
        if seat is None:
            seat = self.people[0] if len(self.people) == 1 else self.turn
        check_whole("seat", seat, 1, self.position.players)
        self.record.tags["result"] = f"p{seat} resigned"
        self.record.tags.pop(PENDING_TAG, None)
        self._autosave()

    @property
    def can_undo(self) -> bool:
        ended = "result" in self.record.tags
        return bool(ended or self.pending or self._before_corrections or self._last_undoable_node())

    def undo(self) -> Node | None:
        """Takes back a person's last move and all that followed, and gives its node.

        A later resignation, correction or pending move is taken back instead, which gives None.
        """
        if not self.can_undo:
            cause = "there is no move of yours" if self.dealt else "no move has been entered"
            raise InputError("undo", f"{cause} to take back")
        node, pending = None, self.pending
        self.record.tags.pop(PENDING_TAG, None)
        if pending or self.record.tags.pop("result", ROUND_LIMIT) != ROUND_LIMIT:
            pass  # removing the tag was the undo; the round limit, though, goes with the last move
        elif self._before_corrections and self._before_corrections[-1][0] >= self.record.end.ply:
            earlier = self._before_corrections.pop()[1]
            earlier.tags = self.record.tags
            vars(self.record).update(vars(earlier))  # in place, since others hold the record
        elif node := self._last_undoable_node():
            self.record.undo(node)
            self._deal = self._replay_deal()
        self._autosave()
        return node

    def _last_undoable_node(self) -> Node | None:
        """A person's last move. Among bots alone it is any move, and at a real table any node."""
        people = self.people
        for node in reversed(self.record.mainline()):
            if not self.dealt or node.seat in people or (node.seat and not people):
                return node
        return None

    @property
    def can_redo(self) -> bool:
        following = self.record.end.children[:1]
        undone = any(isinstance(line, Unplayed) and line.undone for line in following)
        return undone and not (self.over or self.pending)

    def redo(self) -> list[Node]:
        """Plays again what one undo took back."""
        self._check_nothing_pending()
        if not self.can_redo:
            raise InputError("redo", "no move has been taken back")
        before = self.record.end.ply
        while self.record.redo() and self.people and self.turn not in (None, *self.people):
            pass  # the bots' replies are redone with the move
        self._deal = self._replay_deal()
        self._draw_if_due()
        self._check_round_limit()
        self._autosave()
        return self.record.mainline()[before:]

    def correct(self, old: str, new: str) -> str:
        """At a real table, corrects a card or a draw as `Record.correct` does."""
        self._check_correctable("correct")
        earlier = deepcopy(self.record)
        words = self.record.correct(old, new)
        self._before_corrections.append((self.record.end.ply, earlier))
        self._autosave()
        return words

    def set_position(self, position: Position) -> Node:
        """At a real table, goes on from another position."""
        self._check_correctable("position")
        node = self.record.set_position(position)
        self._autosave()
        return node

    def _check_correctable(self, field: str) -> None:
        if self.dealt:
            raise InputError(field, "the session deals this game, so it has nothing to correct")
        self._check_nothing_pending()

    def _replay_deal(self) -> Deal | None:
        """A new Deal that has made the draws of the opening and of the main line."""
        if self.seed is None:
            return None
        start, chance = self.record.start, Deal(self.seed)
        deal(start.game, start.players, start.rules, start.components, chance)
        for node in self.record.mainline():
            for draw in node.draws:
                draw_outcome(draw.position, chance)
        return chance

    def _draw_if_due(self) -> None:
        """Makes the draws of a record that stops while chance is to act."""
        if self._deal and not self.over and (draw := draw_outcome(self.position, self._deal)):
            self.record.play(draw, self._deal)

    def _check_round_limit(self) -> None:
        """Ends a dealt game that has had too many turns. A turn is a run of one seat's moves."""
        limit, seat = ROUNDS * self.position.players, self.position.turn
        if self.dealt and seat and self.record.end.ply >= limit:
            movers = [*filter(None, (node.seat for node in self.record.mainline())), seat]
            if len(list(groupby(movers))) > limit:
                self.record.tags["result"] = ROUND_LIMIT

    @property
    def path(self) -> Path | None:
        return self._file.path if self._file else None

    @property
    def saved(self) -> bool:
        """Whether its file holds the game as it stands."""
        return self._saved_text == str(self.record)

    def save(self, path: File | None = None, *, renumber: bool = False) -> None:
        """Saves to its file, or moves on to a new one. Nobody else's text is ever overwritten.

        It is an error if the file is not as this session left it, is read-only, or has an
        encoding that had to be guessed. With `renumber`, the game moves to a free name beside it.
        """
        file = self._file
        if path is not None and not (
            file and os.path.realpath(path) == os.path.realpath(file.path)
        ):
            file = GameFile(Path(path))
        elif file is None:
            raise InputError("save", "give a path, as the session has no file yet")
        elif self.saved:
            return
        if refusal := file.write(self.record):
            if not renumber:
                raise refusal
            file = next(other for other in file.successors() if not other.write(self.record))
        self._file, self._saved_text = file, str(self.record)

    def _autosave(self) -> None:
        """A protected file goes on in a copy. One that was changed elsewhere is an error."""
        if not (self._file and self.autosave):
            return
        try:
            self.save()
        except InputError:
            if not protection(self._file.path):
                raise
            self.save(renumber=True)


def split_decisions(position: Position, line: str) -> list[str]:
    """Cuts a tidied line into its moves. Draws are refused, since a dealt game makes its own."""
    reader = PositionPrompter(position)
    pieces = reader.split(line)
    if any(map(reader.prompter.is_draw, pieces)):
        raise InputError("move", _NO_DRAWS)
    return pieces


def _pending_error(pending: PendingMove) -> IllegalMoveError:
    return IllegalMoveError("move", f"`{pending.action}` is under way; complete it, or undo it")


def _split_time(time: float | None, nodes: int | None) -> tuple[float | None, float | None]:
    """A bot's seconds for its action, and for a choice after the draw."""
    Settings(time=time, nodes=nodes)  # raises if a limit is invalid
    total = time or (None if nodes else defaults.SECONDS)
    if not total:
        return None, None
    return total * (1 - COMPLETION_TIME_SHARE), total * COMPLETION_TIME_SHARE


def _is_dealt(record: Record) -> bool:
    """Whether a saved game was dealt by a session, as opposed to entered from a real table."""
    if SEED_TAG in record.tags:
        return record.tags[SEED_TAG].lower() != NO_SEED
    # Older files have no seed. A dealt one gives each seat as "human" or a level, and never stops
    # before a draw.
    seated = all(seat == HUMAN or isinstance(seat, int) for seat in record.seats)
    return seated and ADVICE_TAG not in record.tags and not record.position.chances()


def _seed_of(record: Record, given: int | None) -> int:
    """The seed that is given, or else the record's, or else a random one."""
    tag = record.tags.get(SEED_TAG, NO_SEED)
    if given is not None:
        check_whole("seed", given, -(2**63), 2**64 - 1)
        return int(given)
    if tag.lower() == NO_SEED:
        return secrets.randbits(63)
    if not (tag.removeprefix("-").isdecimal() and len(tag) <= 20):
        raise InputError(SEED_TAG, f"give a whole number or {NO_SEED}, not {quote(tag)}")
    return int(tag)
