from collections.abc import Callable, Sequence
from typing import TypeAlias

from typing_extensions import disjoint_base

from solver._core.rules import Rules

# lydia/state.pxd gives the meaning of each field. Cards are numbered by their place in the list.
# (kind, colour, design, payments, (merchant, gate) triggers, payout, points, scoring), where
# scoring is (measure, mask, value, every).
_Card: TypeAlias = tuple[
    int, int, int, Sequence[int], Sequence[tuple[int, int]], int, int, tuple[int, int, int, int]
]
# (bag, goods, cards, developed, influence, courtyard)
_Seat: TypeAlias = tuple[int, int, int, int, int, int]
# (places, sides, seats, phase, turn, round, trigger, drawn, gate, copied, bonuses, side, king)
_Table: TypeAlias = tuple[
    Sequence[int], Sequence[int], Sequence[_Seat], int, int, int, int, int, int, int, int, int, int
]

GATE_PILE: int  # the merchants for the gates, the last gate first
KING_PILE: int  # the gates, for the king
CARD_LIMIT: int
PAYMENT_LIMIT: int
TRACK_LIMIT: int
STEP_LIMIT: int

def cards_on_side(kind: int, seats: int) -> int: ...

@disjoint_base
class LydiaRules(Rules):
    # A step of the track is (limit, coins, lydians, points, look). The options are King Croesus,
    # Courtyards, Craftsmen's Guild and pairs first. `general` counts the designs and the track's
    # looks, where those are the same for every set.
    def __init__(
        self,
        cards: Sequence[_Card],
        track: Sequence[tuple[int, int, int, int, int]],
        seats: int,
        options: Sequence[bool],
        general: tuple[int, int] | None = None,
    ) -> None: ...
    # `choose` picks from what is left of a pile: a kind of card, GATE_PILE or KING_PILE.
    def opening_by(self, choose: Callable[[int, Sequence[int]], int]) -> bytes: ...
    def pack(self, fields: _Table) -> bytes: ...
    def unpack(self, packed: bytes) -> _Table: ...
    def scores(self, packed: bytes) -> list[int]: ...
    def card_points(self, packed: bytes, seat: int, card: int) -> int: ...
    def box_bytes(self) -> bytes: ...
