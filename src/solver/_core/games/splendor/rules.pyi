from collections.abc import Callable, Sequence
from typing import Self, TypeAlias

from typing_extensions import disjoint_base

from solver._core.rules import Rules

# Gems are an int with one byte a colour, lowest first: w, u, g, r, k, then gold.
# A card is its row in cards.csv, from 0. Levels and seats count from 0.
# A seat is (tokens, bonuses, points, reserved).
_Seat: TypeAlias = tuple[int, int, int, Sequence[int]]
# (market, nobles, seats, turn, passes, gone). The market is twelve slots, level 1 first. Nobles
# are places in the list given to the constructor. Gone cards come back in rising order.
_Table: TypeAlias = tuple[Sequence[int], Sequence[int], Sequence[_Seat], int, int, Sequence[int]]

EMPTY: int  # a slot whose deck has run out
WAITING: int  # a slot that waits for a draw
HIDDEN: int  # added to a reserved card that came from a deck
UNKNOWN: int  # HIDDEN + UNKNOWN + level is such a card that the writer does not know
NOBLE_PILE: int

# A step is kind << 12 | slot << 7 | detail. The details are:
TAKE: int  # a set of colours, one bit each
TAKE_TWO: int  # a colour
RESERVE: int  # the card; slot 0-11
RESERVE_BLIND: int  # a level; the card arrives unknown
BUY: int  # the card; slot 0-11, or 12-14 in the hand. It spends as little gold as it can
PASS: int
RETURN: int  # a colour, in rising order within a move
GOLD_FOR: int  # a colour that one more gold replaces, in rising order within a move
PAID: int  # ends the payment, whenever a GOLD_FOR was possible
NOBLE: int  # a place in the noble list; only when there is a choice
DRAW: int  # the card
REVEAL: int  # the mover's unknown card, within a search

@disjoint_base
class SplendorRules(Rules):
    # A card is (level, bonus colour, points, cost). There are at most 16 nobles.
    def __new__(
        cls,
        cards: Sequence[tuple[int, int, int, int]],
        nobles: Sequence[int],
        seats: int,
        target: int,
        fewer: bool,
        cap: bool,
    ) -> Self: ...
    # `choose` picks from what is left of a pile: a level, or NOBLE_PILE.
    def opening_by(self, choose: Callable[[int, Sequence[int]], int]) -> bytes: ...
    # What a draw from the level may bring, even where chances() lists nothing.
    def unseen(self, packed: bytes, level: int) -> list[int]: ...
    def pack(self, parts: _Table) -> bytes: ...
    def unpack(self, packed: bytes) -> _Table: ...
    def box_bytes(self) -> bytes: ...
