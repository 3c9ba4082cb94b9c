"""The one game loop. Front ends differ only in who is asked for a move."""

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
from solver._core.rules import CHANCE_ACTOR, ROUNDS
from solver._engine.engine import Engine
from solver._engine.levels import FULL_STRENGTH
from solver._engine.settings import Settings
from solver._errors import IllegalMoveError, InputError, check_whole
from solver._files import protection
from solver._formats.imports import imported
from solver._formats.loading import read_decoded, read_game_file
from solver._games.chance import Deal
from solver._games.registry import notation_for, prompter_for
from solver._model.nodes import Node, Unplayed
from solver._model.pending import PendingMove, completions_of, pending_move
from solver._model.position import (
    Move,
    Position,
    advance,
    deal,
    event_of,
    leaders,
    move_of,
    new,
    spelled,
    unpacked,
)
from solver._model.record import Record
from solver._model.seats import PERSON, seat_tags
from solver._model.sets import Components, File
from solver._session.file import GameFile, check_free
from solver._text import quote, tidy, unfenced

SEED, NO_SEED = "deal seed", "none"  # a tag, and its value at a real table
ROUND_LIMIT = "round limit"  # as a result
PENDING = "pending"  # a tag, such as "move 12, reserve 7k", so that leaving takes nothing back
COMPLETION_TIME = 0.15  # the share of a bot's time that is kept for a choice after the draw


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
        self._saved = ""  # the record's text, when its file last held it
        self._engine = Engine()
        self._uncorrected: list[tuple[int, Record]] = []  # with the moves played after correcting
        if path is not None:
            check_free(Path(path))
            self._file = GameFile(Path(path))
        if seats is not None or (dealt and not any(self.seats)):
            self.seats = [PERSON] * self.position.players if seats is None else seats
        self.seed = _seed_of(self.record, seed) if dealt else None
        self.record.tags[SEED] = NO_SEED if self.seed is None else str(self.seed)
        self._deal = self._dealt_so_far()
        self._settle()
        self._changed()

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
        session = cls(record, seed=None if SEED in record.tags else seed, dealt=_is_dealt(record))
        session.autosave = autosave
        if not imported(unfenced(file.text)):
            session._file, session._saved = GameFile(Path(path), file.text), str(record)
        return session

    @property
    def position(self) -> Position:
        """Hidden cards and all. Show people a view."""
        return self.record.position

    @property
    def dealt(self) -> bool:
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
        return tuple(n for n, seat in enumerate(self.seats, 1) if isinstance(seat, str))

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
        """By the rules; at the round limit, the leaders; after a resignation, all the others."""
        if resigned := self.resigned:
            return tuple(n for n in range(1, self.position.players + 1) if n != resigned)
        return leaders(self.position) if self.at_round_limit else self.position.winners

    def view(self, seat: int | None = None) -> Position:
        """What a seat may see. By default, the person to move, else the only person, or nobody."""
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
        if self.over:
            raise IllegalMoveError("move", "the game is over")
        if pending := self.pending:
            move = pending.position.parse_move(move)
            if move not in pending.moves:
                raise _unfinished(pending)
            move = move if self.dealt else pending.line(move)
        if self._deal is None:
            node = self.record.play(move)
        else:
            for decision in self._decisions(move):
                undone = self.record.end.children[:1]
                node = self.record.play(decision, self._deal)
                if undone and str(undone[0]) != str(node):  # what followed it is void
                    node.comment, node.children = "", []
            self._check_round_limit()
        self.record.tags.pop(PENDING, None)
        self._changed()
        return node

    def begin(self, action: str) -> PendingMove:
        """Makes a move as far as its draw, and gives the choice that is left. `play` completes it.

        `action` is the `before_draw` of a legal move. At a real table, its draws follow it. The
        mover is then bound to the action, in the saved game too, unless `undo` takes it back.
        """
        if self.over:
            raise IllegalMoveError("move", "the game is over")
        if earlier := self.pending:
            raise _unfinished(earlier)
        pending = self._begun(action)
        begun = pending.action if self.dealt else pending
        self.record.tags[PENDING] = f"move {self.record.end.ply + 1}, {begun}"
        self._changed()
        return pending

    @property
    def pending(self) -> PendingMove | None:
        """The move that `begin` has left open. `position` and `view` are still from before it."""
        number, _, action = self.record.tags.get(PENDING, "").partition(", ")
        if number == f"move {self.record.end.ply + 1}" and not self.over:
            with suppress(InputError):  # the record has been edited since
                return self._begun(action)
        return None

    def _begun(self, text: str) -> PendingMove:
        position, seat, line = self.position, self.turn, tidy(text)
        action, *given = notation_for(unpacked(position)[0]).split(line) if line else [line]
        moves = completions_of(position.view(seat), action) if seat and action else []
        if not moves:
            cause = f"{quote(action)} begins no legal move that has a choice after its draw"
            raise IllegalMoveError("move", cause)
        if self.dealt and given:
            raise InputError("move", "give only your decision, since the game does the drawing")
        played = advance(position, " ".join([str(moves[0]), *given]), deepcopy(self._deal))[1]
        pending = pending_move(position, moves[0], [spelled(event) for event in played.events[1:]])
        if pending is None:
            raise InputError("move", f"say what {quote(action)} drew, or play the whole move")
        return pending

    def _decisions(self, move: Move | str) -> list[Move]:
        """Read in the mover's view, so that no error can tell of a hidden card."""
        seat = self.position.turn
        assert seat
        view, found = self.position.view(seat), []
        if isinstance(move, Move):
            return [view.parse_move(move)]
        game = unpacked(view)[0]
        pieces = notation_for(game).split(line) if (line := tidy(move)) else [line]
        if any(map(prompter_for(game).is_draw, pieces)):
            raise InputError("move", "give only your decision, since the game does the drawing")
        for piece in pieces:
            if view.turn != seat:
                raise InputError("move", f"a draw or a rival's turn comes before {quote(piece)}")
            found.append(view.parse_move(piece))
            view = view.play(found[-1])
        return found

    def bot_move(
        self,
        time: float | None = None,
        nodes: int | None = None,
        *,
        engine: Engine | None = None,
        cancel: Event | None = None,
    ) -> Move:
        """What the bot to move would play. The limits and the engine bear on level 8 only.

        As a person does, it sees a draw after choosing its action, and before any choice left.
        """
        position, seat = self.position, self.turn
        if seat is None or not isinstance(level := self.seats[seat - 1], int):
            raise InputError("move", "no bot is to move")
        rng = random.Random(f"{self.seed} move {self.record.end.ply}")
        engine, view, pending = engine or self._engine, position.view(seat), self.pending
        if pending is None:
            first = time
            if self.dealt and level == FULL_STRENGTH and any(m.before_draw for m in view.moves()):
                first, time = _shared_time(time, nodes)
            move = engine.choose(view, first, nodes, level=level, rng=rng, cancel=cancel)
            if not (self.dealt and move.before_draw):
                return move
            pending = self._begun(move.before_draw)
        return engine.choose_pending(pending, time, nodes, level=level, rng=rng, cancel=cancel)

    def ponder(self, *, engine: Engine | None = None, cancel: Event | None = None) -> int:
        """Lets the next bot of level 8 think on a person's time, as `Engine.ponder` does."""
        position, turn = self.position, self.turn
        order = [] if turn is None else [*range(turn, position.players), *range(turn)]
        for seat in order:
            if self.seats[seat] == FULL_STRENGTH:
                return (engine or self._engine).ponder(position, seat + 1, cancel=cancel)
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
        """By default for the only person, or else for the seat to move."""
        if self.over:
            raise IllegalMoveError("resign", "the game is over")
        if seat is None:
            seat = self.people[0] if len(self.people) == 1 else self.turn
        check_whole("seat", seat, 1, self.position.players)
        self.record.tags["result"] = f"p{seat} resigned"
        self.record.tags.pop(PENDING, None)
        self._changed()

    @property
    def can_undo(self) -> bool:
        ended = "result" in self.record.tags
        return bool(ended or self.pending or self._uncorrected or self._last_own())

    def undo(self) -> Node | None:
        """Takes back a person's last move and all that followed, and gives its node.

        A later resignation, correction or pending move is taken back instead, which gives None.
        """
        if not self.can_undo:
            cause = "there is no move of yours" if self.dealt else "no move has been entered"
            raise InputError("undo", f"{cause} to take back")
        node, pending = None, self.pending
        self.record.tags.pop(PENDING, None)
        if pending or self.record.tags.pop("result", ROUND_LIMIT) != ROUND_LIMIT:
            pass
        elif self._uncorrected and self._uncorrected[-1][0] >= self.record.end.ply:
            earlier = self._uncorrected.pop()[1]
            earlier.tags = self.record.tags
            vars(self.record).update(vars(earlier))  # in place, since others hold the record
        elif node := self._last_own():
            self.record.undo(node)
            self._deal = self._dealt_so_far()
        self._changed()
        return node

    def _last_own(self) -> Node | None:
        nodes, people = self.record.mainline(), self.people
        own = [n for n in nodes if not self.dealt or n.seat in people or (n.seat and not people)]
        return own[-1] if own else None

    @property
    def can_redo(self) -> bool:
        following = self.record.end.children[:1]
        undone = any(isinstance(n, Unplayed) and n.undone for n in following)
        return undone and not (self.over or self.pending)

    def redo(self) -> list[Node]:
        """Plays again what one undo took back."""
        if pending := self.pending:
            raise _unfinished(pending)
        if not self.can_redo:
            raise InputError("redo", "no move has been taken back")
        before = self.record.end.ply
        while self.record.redo() and self.people and self.turn not in (None, *self.people):
            pass
        self._deal = self._dealt_so_far()
        self._settle()
        self._check_round_limit()
        self._changed()
        return self.record.mainline()[before:]

    def correct(self, old: str, new: str) -> str:
        """At a real table, as `Record.correct` does."""
        self._check_real("correct")
        earlier = deepcopy(self.record)
        words = self.record.correct(old, new)
        self._uncorrected.append((self.record.end.ply, earlier))
        self._changed()
        return words

    def set_position(self, position: Position) -> Node:
        """At a real table, goes on from another position."""
        self._check_real("position")
        node = self.record.set_position(position)
        self._changed()
        return node

    def _check_real(self, field: str) -> None:
        if self.dealt:
            raise InputError(field, "the session deals this game, so it has nothing to correct")
        if pending := self.pending:
            raise _unfinished(pending)

    def _dealt_so_far(self) -> Deal | None:
        """The deal as the opening and the main line have left it."""
        if self.seed is None:
            return None
        start, chance = self.record.start, Deal(self.seed)
        deal(start.game, start.players, start.rules, start.components, chance)
        for node in self.record.mainline():
            for game, state, _ in map(event_of, node.draws):
                if game.rules.to_act(state) == CHANCE_ACTOR:
                    game.draw(state, chance)
        return chance

    def _settle(self) -> None:
        """For a game that was handed over while chance was to act."""
        game, state = unpacked(self.position)
        if self._deal and not self.over and game.rules.to_act(state) == CHANCE_ACTOR:
            self.record.play(move_of(game, state, (game.draw(state, self._deal),)), self._deal)

    def _check_round_limit(self) -> None:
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
        return self._saved == str(self.record)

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
        self._file, self._saved = file, str(self.record)

    def _changed(self) -> None:
        if self._file and self.autosave:
            self.save(renumber=bool(protection(self._file.path)))


def _unfinished(pending: PendingMove) -> IllegalMoveError:
    return IllegalMoveError("move", f"`{pending.action}` is under way; complete it, or undo it")


def _shared_time(time: float | None, nodes: int | None) -> tuple[float | None, float | None]:
    """A bot's seconds for its action, and for a choice after the draw."""
    Settings(time=time, nodes=nodes)  # checks them
    whole = time or (None if nodes else defaults.SECONDS)
    return (whole * (1 - COMPLETION_TIME), whole * COMPLETION_TIME) if whole else (None, None)


def _is_dealt(record: Record) -> bool:
    """Whether the session makes the draws, as it does not for a game noted at a table."""
    if SEED in record.tags:
        return record.tags[SEED].lower() != NO_SEED
    # The first release saved no seed. Its own games give each seat as "human" or a level, and
    # never stop before a draw.
    seated = all(seat == PERSON or isinstance(seat, int) for seat in record.seats)
    return seated and "advice for" not in record.tags and not record.position.chances()


def _seed_of(record: Record, given: int | None) -> int:
    tag = record.tags.get(SEED, NO_SEED)
    if given is not None:
        check_whole("seed", given, -(2**63), 2**64 - 1)
        return int(given)
    if tag.lower() == NO_SEED:
        return secrets.randbits(63)
    if not (tag.removeprefix("-").isdecimal() and len(tag) <= 20):
        raise InputError(SEED, f"give a whole number or {NO_SEED}, not {quote(tag)}")
    return int(tag)
