"""A move, a roll or a draw as data."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from solver._core.games.glass.rules import NOBLE_SLOT, WAITING
from solver._games.glass import board
from solver._games.glass.board import Amounts, Contract, Noble
from solver._games.glass.table import Table, Verb, dice_of, split_step
from solver._games.glass.variant import Variant

# In the order of their numbers in the core.
Action: TypeAlias = Literal[
    "bid", "move", "stay", "take", "reroll", "complete",
    "befriend", "bribe", "pay", "pass", "roll", "draw",
]  # fmt: skip
_ACTIONS: tuple[Action, ...] = get_args(Action)


@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    payment: Amounts
    contract: Contract | None = None
    noble: Noble | None = None
    row: Literal["contracts", "nobles"] | None = None
    slot: int | None = None
    from_slot: int | None = None  # the one that a worker leaves
    dice: tuple[str, ...] = ()


def parts_of(variant: Variant, table: Table, step: int) -> Parts:
    verb, detail = split_step(step)
    action, materials, drawn = _ACTIONS[verb], variant.parts.materials, verb is Verb.DRAW
    paid = board.amounts_of(materials, materials.tally([detail] if verb is Verb.PAY else []))
    if verb in (Verb.BID, Verb.MOVE, Verb.COMPLETE) or (drawn and WAITING in table.contracts):
        slot = table.contracts.index(WAITING) if drawn else detail & 31
        contract = board.contract_of(variant, detail if drawn else table.contracts[slot])
        paid = contract.cost if contract and verb is Verb.COMPLETE else paid
        left = (detail >> 5) + 1 if verb is Verb.MOVE else None
        return Parts(action, paid, contract, row="contracts", slot=slot + 1, from_slot=left)
    if verb in (Verb.BEFRIEND, Verb.BRIBE, Verb.DRAW):
        slot = table.nobles.index(WAITING) if drawn else detail - NOBLE_SLOT
        noble = board.noble_of(variant, detail if drawn else table.nobles[slot])
        return Parts(action, paid, noble=noble, row="nobles", slot=slot + 1)
    dice = dice_of(detail, len(materials)) if verb is Verb.ROLL else table.progress.dice
    return Parts(action, paid, dice=board.named_dice(materials, dice))
