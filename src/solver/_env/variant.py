"""One variant's compiled encoders, and the way between its actions and the core's steps."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, SupportsIndex

import numpy as np

from solver._core.env.encoder import Encoder
from solver._errors import IllegalMoveError, InputError
from solver._games.contract import Game, Steps
from solver._games.layout import layout_of
from solver._model.position import Position, check_position, unpacked


class Variant:
    """A position's game, seat count, rules and set."""

    def __init__(self, position: Position) -> None:
        check_position("position", position)
        game = unpacked(position)[0]
        self.sample, self.name, self.layout = position, _name_of(game), layout_of(game)
        self.encoder = self.layout.encoder(self.layout.dealer.rules, self.layout.dealer)

    def encode(self, position: Position) -> tuple[Encoder, bytes]:
        """The position's state, with an encoder for its own rules, which hold its nobles."""
        check_position("position", position)
        game, state = unpacked(position)
        if game.rules is self.encoder.rules:
            return self.encoder, state
        name, encoder = _encoder_of(game)
        if name != self.name:
            raise InputError("position", f"it is of {name}, not of {self.name}")
        return encoder, state

    def follow(
        self, encoder: Encoder, state: bytes, actions: Iterable[SupportsIndex]
    ) -> tuple[Steps, bytes]:
        """The steps of a move or of its start, and the state after them."""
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
    rules, custom = layout_of(game).rules, game.component_id if game.components else ""
    words = f"{game.title} for {game.rules.seats}", rules and f"rules={rules}"
    return " ".join(filter(None, [*words, custom and f"set={custom}"]))


@lru_cache(maxsize=512)  # a Splendor game for each choice of nobles
def _encoder_of(game: Game) -> tuple[str, Encoder]:
    return _name_of(game), layout_of(game).encoder(game.rules, game)
