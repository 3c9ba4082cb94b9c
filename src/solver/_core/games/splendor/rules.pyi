"""Splendor's compiled rules. Seats, levels, slots and cards count from 0.

A card is its row in cards.csv. A noble is its index in the list given to the constructor.
"""

from collections.abc import Callable, Sequence
from typing import Literal, Self, TypeAlias

from typing_extensions import disjoint_base

from solver._core.rules import Rules

_Counts: TypeAlias = tuple[int, ...]  # white, blue, green, red, black and gold
_Player: TypeAlias = tuple[_Counts, _Counts, int, Sequence[int]]  # tokens, bonuses, points, hand
_Action: TypeAlias = Literal["take", "reserve", "buy", "pass", "draw"]

EMPTY: int  # a slot whose deck has run out
WAITING: int  # a slot that waits for a draw
HIDDEN: int  # added to a reserved card that came from a deck
UNKNOWN: int  # HIDDEN + UNKNOWN + level is such a card that the position does not know
NOBLE_PILE: int

MAX_TOKENS: int  # held at the end of a turn
MAX_RESERVED: int
MAX_TAKEN: int  # gems of different colours in one take
MAX_POINTS: int  # that a state can hold
POINTS_PER_NOBLE: int

def use_instructions(version: int) -> int:
    """For tests: computes features with SSE2 (0), AVX2 (1) or AVX-512 (2), if the processor can.

    Returns the version that is then in use.
    """

def starting_bank(seats: int) -> _Counts: ...
def purchase(
    cost: _Counts, bonuses: _Counts, tokens: _Counts
) -> tuple[_Counts, _Counts, int, _Counts]:
    """The price after bonuses, the gems missing, the shortfall after gold, the least payment."""

def draw_step(card: int) -> int:
    """The step that draws a card, or EMPTY."""

def decode(
    steps: tuple[int, ...],
) -> tuple[_Action, _Counts, int | None, int | None, int | None, bool, _Counts, int | None]:
    """What the steps of a move or a draw say in any state.

    That is the action, the gems taken, the card, its place (a market slot, or 12 to 14 in the
    hand), the deck of a blind reserve, whether extra gold is paid, the tokens returned, and the
    noble if there was a choice.
    """

@disjoint_base
class SplendorRules(Rules):
    def __new__(
        cls,
        cards: Sequence[tuple[int, int, int, _Counts]],
        nobles: Sequence[_Counts],
        seats: int,
        target: int,
        fewer: bool,
        cap: bool,
    ) -> Self:
        """A card is (level, bonus colour, points, cost). There are at most 16 nobles."""

    def opening_by(self, choose: Callable[[int, Sequence[int]], int]) -> bytes:
        """`choose` picks from what is left of a pile: a level, or NOBLE_PILE."""

    def pack(
        self,
        market: Sequence[int],
        nobles: Sequence[int],
        seats: Sequence[_Player],
        turn: int,
        passes: int,
        gone: Sequence[int],
    ) -> bytes:
        """The market is twelve slots, level 1 first. An impossible position raises ValueError."""

    def unpack(
        self, packed: bytes
    ) -> tuple[list[int], list[int], list[_Player], int, int, list[int]]:
        """The arguments of `pack`, with `gone` in rising order."""

    def supply(self, packed: bytes) -> tuple[_Counts, tuple[int, ...]]:
        """The bank, and the size of each deck."""

    def with_bank_at_most(self, packed: bytes, counts: Sequence[int]) -> bytes:
        """The bank's further tokens leave the game. No real position is like that."""

    def scores(self, packed: bytes) -> list[int]: ...
    def last_round(self, packed: bytes) -> bool: ...
    def waiting_slot(self, packed: bytes) -> int | None: ...
    def unseen(self, packed: bytes, level: int) -> list[int]:
        """The cards that a draw from the level may bring, even where `chances` lists nothing."""

    def effects(self, packed: bytes, steps: tuple[int, ...]) -> tuple[_Counts, _Counts, list[int]]:
        """The tokens that a legal move gains, those that it pays, and the noble that visits.

        For only the first steps of a move, it lists every noble that could visit.
        """

    def secret_drawer(self, packed: bytes, step: int) -> int | None:
        """If the step draws the card of the blind reserve just made, the seat that made it."""

    def after_draw(self, packed: bytes, card: int) -> bytes:
        """Fills the waiting slot, or else names the card of the blind reserve just made.

        Unlike `after`, it works once the game is over, and takes EMPTY for a deck that ran out.
        """

    def name_card(self, packed: bytes, seat: int, place: int, card: int) -> bytes:
        """Says which unseen card an unknown reserved card is."""

    def before_last_choice(self, packed: bytes, steps: tuple[int, ...], after: bytes) -> bytes:
        """The state after a move's action and draw, and before its return and its noble.

        The drawn card is read from `after`, the state once the whole move and its draw are played.
        """

    def after_null_move(self, packed: bytes) -> bytes: ...
    def box_bytes(self) -> bytes: ...
