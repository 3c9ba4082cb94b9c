"""Positions and moves: the checked, immutable face of every game."""

import atexit
import os
import random
from functools import cache
from numbers import Integral
from pathlib import Path
from typing import Any, Self, TypeAlias

from solver._core.rules import NO_ACTOR
from solver._errors import InputError, NotationError
from solver._files import read_text
from solver._games import DEFAULT_GAME, game_class
from solver._games.contract import Game, Played, Steps
from solver._games.luck import Deal, FreshLuck, Luck
from solver._text import read_fields, tidy

Components: TypeAlias = str | os.PathLike[str] | None


class Move:
    """A move or a chance outcome. `str(move)` is its notation, by which moves compare."""

    __slots__ = ("_game", "_state", "_steps", "_text")
    _game: Game
    _state: bytes
    _steps: Steps
    _text: str | None

    def __init__(self) -> None:
        raise TypeError("moves come from Position.moves(); Position.play() also takes text")

    @classmethod
    def _of(cls, game: Game, state: bytes, steps: Steps) -> Self:
        move = object.__new__(cls)
        move._game, move._state, move._steps, move._text = game, state, steps, None
        return move

    @property
    def words(self) -> str:
        """The move in plain words."""
        return self._game.describe(self._state, self._steps)

    def __str__(self) -> str:
        if self._text is None:
            self._text = self._game.spell(self._state, self._steps)
        return self._text

    def __repr__(self) -> str:
        return f"<Move {self}>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Move) else NotImplemented

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return _restore_move, (Position._of(self._game, self._state), str(self))


class Position:
    """A moment of a game. `str(position)` is its notation, by which positions compare."""

    __slots__ = ("_game", "_state", "_text")
    _game: Game
    _state: bytes
    _text: str | None

    def __init__(self) -> None:
        raise TypeError("positions come from solver.new() and solver.parse()")

    @classmethod
    def _of(cls, game: Game, state: bytes) -> Self:
        position = object.__new__(cls)
        position._game, position._state, position._text = game, state, None
        return position

    @property
    def game(self) -> str:
        """The game's name, as the notation spells it."""
        return self._game.name

    @property
    def players(self) -> int:
        return self._game.rules.seats

    @property
    def turn(self) -> int | None:
        """The seat to move, from 1; None when chance moves or the game is over."""
        actor = self._game.rules.to_act(self._state)
        return actor + 1 if actor >= 0 else None

    @property
    def winners(self) -> tuple[int, ...] | None:
        """None until the end, then the seats that won: none at all in a lost solo game."""
        rules = self._game.rules
        if rules.to_act(self._state) != NO_ACTOR:
            return None
        return tuple(seat for seat, share in enumerate(rules.standing(self._state), 1) if share)

    def moves(self) -> list[Move]:
        """Every legal move, or every chance outcome."""
        game, state = self._game, self._state
        found = game.rules.moves(state) or [(step,) for step, _ in game.rules.chances(state)]
        return [Move._of(game, state, steps) for steps in found]

    def chances(self) -> list[tuple[Move, float]]:
        """Each chance outcome with its probability; empty unless chance moves."""
        game, state = self._game, self._state
        outcomes = game.rules.chances(state)
        whole = sum(weight for _, weight in outcomes)
        return [(Move._of(game, state, (step,)), weight / whole) for step, weight in outcomes]

    def play(self, move: Move | str, rng: random.Random | None = None) -> "Position":
        """The position after a move. With `rng`, all chance that follows is settled too."""
        if rng is not None and not isinstance(rng, random.Random):
            raise InputError(f"rng: give a random.Random, not {type(rng).__name__}")
        return self._advance(move, None if rng is None else FreshLuck(rng))[0]

    def _advance(self, move: Move | str, luck: Luck | None) -> tuple["Position", Played]:
        line = tidy(str(move) if isinstance(move, Move) else move)
        if not line:
            raise NotationError("move: it is empty")
        played = self._game.play(self._state, line, luck)
        return Position._of(self._game, played.state), played

    def view(self, seat: int) -> "Position":
        """The position without what that seat cannot know."""
        if not _is_whole(seat) or not 1 <= seat <= self.players:
            raise InputError(f"seat: give a number from 1 to {self.players}, not {seat!r}")
        return Position._of(self._game, self._game.rules.seen_by(self._state, int(seat) - 1))

    def __str__(self) -> str:
        if self._text is None:
            self._text = self._game.format(self._state)
        return self._text

    def __repr__(self) -> str:
        custom = self._game.components
        suffix = "" if custom is None else f", components={str(custom)!r}"
        return f"solver.parse({str(self)!r}{suffix})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Position):
            return NotImplemented
        return str(self) == str(other) and self._game.component_id == other._game.component_id

    def __hash__(self) -> int:
        return hash(str(self))

    def __reduce__(self) -> tuple[Any, ...]:
        custom = self._game.components
        if custom is None:
            return parse, (str(self),)
        # The set travels too, as its file may be gone, changed or on another machine by then.
        return _restore_custom, (str(self), read_text(custom))


def new(
    game: str = DEFAULT_GAME,
    players: int = 2,
    seed: int | None = None,
    *,
    rules: str = "",
    components: Components = None,
) -> Position:
    """An opening position, with someone ready to move. A seed gives the same one each time."""
    if seed is not None and not _is_whole(seed):
        raise InputError(f"seed: give a whole number, not {seed!r}")
    luck = FreshLuck(random.Random()) if seed is None else Deal(int(seed))
    return deal(game, players, rules, components, luck)


def deal(game: str, players: int, rules: str, components: Components, luck: Luck) -> Position:
    """An opening whose chance is settled by the given luck."""
    kind = game_class(game)
    counts = kind.seat_counts
    if not _is_whole(players) or players not in counts:
        raise InputError(
            f"players: {kind.title} is for {counts[0]} to {counts[-1]} players, not {players!r}"
        )
    options = ",".join(tidy(rules, "rules").replace(" = ", "=").replace(",", " ").split())
    variant, state = kind.new(int(players), options, _path(components), luck)
    return Position._of(variant, variant.settle(Played(state, ()), luck).state)


def parse(text: str, *, components: Components = None) -> Position:
    """Reads a position. `components` is the file of a custom set."""
    name, fields = read_fields(text)
    return Position._of(*game_class(name).parse(fields, _path(components)))


def _is_whole(value: object) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool)


def _path(components: Components) -> Path | None:
    if components is None:
        return None
    if not isinstance(components, str | os.PathLike):
        raise InputError(f"components: give a file's path, not {type(components).__name__}")
    return Path(components)


def _restore_custom(text: str, components: str) -> Position:
    return parse(text, components=_copy_of_set(components))


@cache
def _copy_of_set(components: str) -> Path:
    """A file that holds the set for as long as this process runs."""
    import tempfile

    handle, name = tempfile.mkstemp(".toml", "solver-set-")
    with open(handle, "w", encoding="utf-8") as file:
        file.write(components)
    atexit.register(Path(name).unlink, missing_ok=True)
    return Path(name)


def _restore_move(position: Position, text: str) -> Move:
    game, state = position._game, position._state
    return Move._of(game, state, game.read(state, tidy(text)))
