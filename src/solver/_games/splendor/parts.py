"""A move or a draw as data."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

from solver._core.games.splendor.rules import EMPTY
from solver._games.game import Steps
from solver._games.splendor.board import Card, Gems, Noble, card_of, gems_of, noble_of, waiting_slot
from solver._games.splendor.moves import gained, turn_of, visitors
from solver._games.splendor.table import Table, Variant

Action: TypeAlias = Literal["take", "reserve", "buy", "pass", "draw"]
Source: TypeAlias = Literal["market", "reserved", "deck"]
_NOTHING = Gems()


@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    card: Card | None = None
    source: Source | None = None  # where the card comes from
    level: int | None = None
    slot: int | None = None  # in the level's row, or among the reserved cards
    gems: Gems = _NOTHING  # from the bank, a reserve's gold included
    payment: Gems = _NOTHING
    returned: Gems = _NOTHING
    noble: Noble | None = None


def parts_of(variant: Variant, table: Table, steps: Steps) -> Parts:
    turn = turn_of(variant, table, steps)
    card = None if turn.card is None or turn.card == EMPTY else card_of(turn.card)
    level = card.level if card else None
    slot, payment = None, 0
    source: Source | None = None
    if turn.verb == "draw":
        # The draw of a blind reserve fills no slot.
        level, slot = waiting_slot(table) or (level, None)
        return Parts("draw", card, "deck", level, slot)
    if turn.deck is not None:
        source, level = "deck", turn.deck + 1
    if turn.card is not None:
        row, column = divmod(steps[0] >> 7 & 31, 4)
        source, slot = "market" if row < 3 else "reserved", column + 1
        payment = (turn.paid or table.mover.payment(turn.card)) if turn.verb == "buy" else 0
    nobles = [turn.noble] if turn.noble else visitors(variant, table, turn)
    return Parts(
        action=cast(Action, turn.verb),
        card=card,
        source=source,
        level=level,
        slot=slot,
        gems=gems_of(gained(variant, table, turn)),
        payment=gems_of(payment),
        returned=gems_of(turn.returned),
        noble=noble_of(nobles[0]) if nobles else None,
    )
