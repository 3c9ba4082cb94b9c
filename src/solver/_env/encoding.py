"""Positions as arrays, and moves as numbered actions."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from math import prod
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solver._core.env.encoder import Encoder
from solver._core.rules import block_starts
from solver._errors import IllegalMoveError, InputError, check_whole
from solver._games.game import Game, Steps
from solver._games.registry import training_for
from solver._model.position import (
    Move,
    Position,
    check_position,
    make_move,
    unpack_move,
    unpack_position,
)

# Must go up with any change to what an action or a column means, since users' policies rely on it.
VERSION = 1

Policy: TypeAlias = Callable[[NDArray[np.uint8], NDArray[np.bool_]], SupportsIndex]


class Encoding:
    """The actions and the observation of a position's game, seat count, rules and set."""

    version = VERSION

    def __init__(self, position: Position) -> None:
        self._variant = variant = Variant(position)
        self.actions = variant.layout.actions
        self.size = variant.encoder.size
        self.blocks = dict(variant.encoder.blocks)
        self.cards = dict(variant.layout.cards)

    def __repr__(self) -> str:
        return f"<Encoding {self.version} of {self._variant.name}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._variant.sample,), {"version": self.version}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] != VERSION:
            raise InputError("version", f"{state['version']} needs a later release than this one")

    def observation(
        self, position: Position, actions: Iterable[SupportsIndex] = (), *, seat: int | None = None
    ) -> NDArray[np.uint8]:
        """What a seat sees, by default the mover, after the first actions of a move."""
        encoder, state = self._within_move(position, actions)
        if seat is None and (seat := position.turn) is None:
            raise InputError("seat", "no seat is to move, so say whose view to give")
        check_whole("seat", seat, 1, position.players)
        return encoder.observation(state, seat - 1)

    def mask(self, position: Position, actions: Iterable[SupportsIndex] = ()) -> NDArray[np.bool_]:
        """What is legal after the first actions of a move. Nothing is, unless a seat is to move."""
        return _mask(*self._within_move(position, actions))

    def split(self, observation: ArrayLike) -> dict[str, NDArray[Any]]:
        """The blocks of one observation or of many, by name and in their shapes."""
        rows = np.asarray(observation)
        if rows.shape[-1:] != (self.size,):
            raise InputError("observation", f"give rows of {self.size}, not the shape {rows.shape}")
        starts = block_starts(self._variant.encoder.blocks)
        return {
            name: rows[..., starts[name] : starts[name] + prod(shape)].reshape(
                rows.shape[:-1] + shape
            )
            for name, shape in self.blocks.items()
        }

    def to_actions(self, move: Move) -> tuple[int, ...]:
        """The one or more actions that make the move."""
        if not isinstance(move, Move):
            raise InputError("move", f"give a Move, as from parse_move(), not {move!r:.60}")
        if move.seat is None:
            raise InputError("move", f"chance makes {move}, so it has no action")
        return actions_of(*self._variant.encode(move.position), unpack_move(move).steps)

    def to_move(self, position: Position, actions: Iterable[SupportsIndex]) -> Move:
        """The move that the actions make."""
        encoder, start = self._variant.encode(position)
        steps, state = self._variant.follow(encoder, start, actions)
        if not steps or encoder.midway(state):
            raise InputError("actions", "the move needs another action")
        return make_move(unpack_position(position)[0], start, steps)

    def choose(self, position: Position, policy: Policy) -> Move:
        """The move that `policy(observation, mask)` makes, asked once for each of its actions."""
        encoder, state = self._variant.encode(position)
        if (seat := position.turn) is None:
            raise InputError("position", "no seat is to move")
        actions: list[SupportsIndex] = []
        while not actions or encoder.midway(state):
            actions.append(policy(encoder.observation(state, seat - 1), _mask(encoder, state)))
            state = self._variant.follow(encoder, state, actions[-1:])[1]
        return self.to_move(position, actions)

    def _within_move(
        self, position: Position, actions: Iterable[SupportsIndex]
    ) -> tuple[Encoder, bytes]:
        encoder, state = self._variant.encode(position)
        steps, state = self._variant.follow(encoder, state, actions)
        if steps and not encoder.midway(state):
            raise InputError("actions", "these make a whole move; play it, and give that position")
        return encoder, state


def _mask(encoder: Encoder, state: bytes) -> NDArray[np.bool_]:
    mask = np.zeros(encoder.actions, np.bool_)
    mask[list(encoder.legal(state))] = True
    return mask


class Variant:
    """A position's game, seat count, rules and set. It maps actions to the core's steps."""

    def __init__(self, position: Position) -> None:
        check_position("position", position)
        game = unpack_position(position)[0]
        self.sample, self.name, self.layout = (
            position,
            _name_of(game),
            training_for(game).env_layout(),
        )
        self.encoder = self.layout.encoder(self.layout.dealer.rules, self.layout.dealer)

    def encode(self, position: Position) -> tuple[Encoder, bytes]:
        """The position's state, and an encoder for its own Rules, which include its nobles."""
        check_position("position", position)
        game, state = unpack_position(position)
        if game.rules is self.encoder.rules:
            return self.encoder, state
        name, encoder = _encoder_of(game)
        if name != self.name:
            raise InputError("position", f"it is of {name}, not of {self.name}")
        return encoder, state

    def follow(
        self, encoder: Encoder, state: bytes, actions: Iterable[SupportsIndex]
    ) -> tuple[Steps, bytes]:
        """Checks and plays the actions of a move, or of its start. Returns the steps and state."""
        if isinstance(actions, str) or not np.iterable(actions):
            raise InputError("actions", f"give a list of numbers, not {actions!r:.60}")
        steps: Steps = ()
        for action in map(action_number, actions):
            if steps and not encoder.midway(state):
                raise InputError("actions", f"the move is complete before action {action}")
            if action not in (legal := encoder.legal(state)):
                raise IllegalMoveError("actions", self.refusal(action))
            steps += (legal[action],)
            state = encoder.rules.after(state, steps[-1:])
        return steps, state

    def refusal(self, action: int) -> str:
        names = self.layout.actions
        if 0 <= action < len(names):
            return f"action {action} ({names[action]}) is not legal now"
        return f"there is no action {action}; they go from 0 to {len(names) - 1}"


def actions_of(encoder: Encoder, state: bytes, steps: Steps) -> tuple[int, ...]:
    actions = []
    for step in steps:
        actions.append({legal: action for action, legal in encoder.legal(state).items()}[step])
        state = encoder.rules.after(state, (step,))
    return tuple(actions)


def action_number(action: Any) -> int:
    """Takes NumPy's and PyTorch's scalars too."""
    number = np.asarray(action)
    if number.shape or number.dtype.kind not in "iu":
        raise InputError("actions", f"an action is one whole number, not {action!r:.60}")
    return int(number)


def _name_of(game: Game) -> str:
    rules, custom = (
        training_for(game).env_layout().rules,
        game.component_id if game.components else "",
    )
    words = f"{game.title} for {game.rules.seats}", rules and f"rules={rules}"
    return " ".join(filter(None, [*words, custom and f"set={custom}"]))


@lru_cache(maxsize=512)  # Splendor has a Game for each choice of nobles
def _encoder_of(game: Game) -> tuple[str, Encoder]:
    return _name_of(game), training_for(game).env_layout().encoder(game.rules, game)
