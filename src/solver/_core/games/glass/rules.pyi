"""Seats, slots and rounds count from 1.

A design is the number of a distinct card. A face is a noble's design, or 2 * design + side for a
contract. Counts have one entry for each material, or for each kind of experience.
"""

from collections.abc import Sequence
from typing import Literal, TypeAlias, final

from solver._core.rules import Rules

_Counts: TypeAlias = tuple[int, ...]
_Row: TypeAlias = Literal["contracts", "nobles"]
_Phase: TypeAlias = Literal["bidding", "rolling", "choosing", "acting", "paying", "ended"]
_Action: TypeAlias = Literal[
    "bid", "move", "stay", "take", "reroll", "complete",
    "befriend", "bribe", "pay", "pass", "roll", "draw",
]  # fmt: skip

EMPTY: int  # in place of a face: a slot whose deck has run out
WAITING: int  # in place of a face: a slot that waits for a draw
RUN_OUT: int  # the step `draw -`, which `after` accepts if `may_run_out`
ROLL_STEPS: range
DICE: int
WORKERS: int
BRIBE_PER_FAME: int
SOLO_TURNS: int
SOLO_FAME: dict[str, int]  # by difficulty
MAX_KINDS: int  # materials in a set, and also kinds of experience
MAX_HELD: int  # of one material or kind of experience
MAX_CARDS: int  # in a deck
MAX_DIE_FACES: int
MAX_COST: int  # these three limit sums over one card
MAX_GAIN: int
MAX_NEED: int
MAX_FAME: int

def row_lengths(seats: int) -> dict[_Row, int]: ...
def fame_to_win(seats: int, difficulty: str) -> int: ...
def action_of(step: int) -> _Action | None: ...

# The target is a slot; for `pay`, the index of a material; and for `draw`, a face.
def make_step(action: _Action, target: int = 0, from_slot: int = 1) -> int: ...
def roll_step(dice: Sequence[int]) -> int: ...

@final
class GlassRules(Rules):
    def __init__(
        self,
        materials: int,
        kinds: int,  # of experience
        die: Sequence[int],  # the material on each face
        # Each design's copies and its faces, as (cost, experience).
        contracts: Sequence[tuple[int, Sequence[tuple[_Counts, _Counts]]]],
        nobles: Sequence[tuple[int, int, _Counts]],  # each design's copies, Fame and needs
        seats: int,
        target: int,
        spend: bool,
        any_set: bool = False,  # use features that mean the same for every component set
    ) -> None: ...
    def undealt(self) -> bytes: ...  # an opening whose every slot waits for a draw
    def pack(
        self,
        *,
        nobles: list[int],  # as `rows` returns them
        contracts: list[int],
        noble_deck: Sequence[int],  # designs, once for each copy
        bribed: Sequence[int],
        contract_deck: Sequence[int],
        seats: Sequence[tuple[_Counts, _Counts, int, Sequence[int]]],  # as `holdings` returns them
        mover: int,
        round: int,
        phase: str = "bidding",
        dice_in_hand: int = 0,
        dice: _Counts = (),
        owes: int = 0,
    ) -> bytes: ...
    # The face in each noble slot, and in each contract slot.
    def rows(self, packed: bytes) -> tuple[list[int], list[int]]: ...
    # Each seat's materials, experience, Fame, and the slots that it has bid on.
    def holdings(self, packed: bytes) -> list[tuple[_Counts, _Counts, int, tuple[int, ...]]]: ...
    # The phase, the mover, the round, the number of dice in play, what they show, and what is owed.
    # During a draw, the phase is the one that follows it.
    def progress(self, packed: bytes) -> tuple[_Phase, int, int, int, _Counts, int]: ...
    def is_drawing(self, packed: bytes) -> bool: ...
    # The cards in the noble deck, among the bribed nobles, and in the contract deck.
    def pile_sizes(self, packed: bytes) -> tuple[int, int, int]: ...
    # The designs of the completed contracts, the befriended nobles and the bribed nobles.
    def discards(self, packed: bytes) -> tuple[list[int], list[int], list[int]]: ...
    # Whether the cards that have left account for all the seats' experience and Fame.
    def has_exact_decks(self, packed: bytes) -> bool: ...
    def may_run_out(self, packed: bytes) -> bool: ...
    # Equally likely results of the next draw: one for each noble, or two for each contract.
    def drawable_faces(self, packed: bytes) -> list[int]: ...
    # The step's action, row, slot, the slot that a worker leaves, face, payment and dice.
    def decode(
        self, packed: bytes, step: int
    ) -> tuple[_Action, _Row | None, int | None, int | None, int, _Counts, _Counts]: ...
    def after_null_move(self, packed: bytes) -> bytes: ...  # the mover gives up its turn
    def box_bytes(self) -> bytes: ...
