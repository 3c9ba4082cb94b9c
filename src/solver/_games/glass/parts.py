"""A City of Glass move, roll or draw as data, and the words that name each action."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from solver._games.glass.board import Amounts, Contract, Noble, RowName

Action: TypeAlias = Literal[
    "bid", "move", "stay", "take", "reroll", "complete",
    "befriend", "bribe", "pay", "pass", "roll", "draw",
]  # fmt: skip

# Every verb that a typed move may use, and the action that it means.
VERBS: dict[str, Action] = {
    **{action: action for action in get_args(Action)},
    "place": "bid",
    "leave": "stay",
    "keep": "take",
    "re-roll": "reroll",
    "finish": "complete",
    "rolled": "roll",
    "deal": "draw",
}


@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    payment: Amounts
    contract: Contract | None = None
    noble: Noble | None = None
    row: RowName | None = None
    slot: int | None = None
    from_slot: int | None = None  # the slot that a moved worker leaves
    dice: tuple[str, ...] = ()  # the materials rolled, taken, or given up by a reroll
