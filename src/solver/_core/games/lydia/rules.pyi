from collections.abc import Callable, Iterable, Sequence
from typing import Protocol, TypeAlias, TypedDict, type_check_only

from typing_extensions import disjoint_base

from solver._core.rules import Rules

# Merchants and goods are a count for each type: `bytes` from the core, any iterable towards it.
# A card is its index in the list that the rules were made with. state.pxd explains the fields.

# The basic side. `cost` and `pays` hold one count in each byte, lowest first.
@type_check_only
class _Card(Protocol):
    @property
    def kind(self) -> int: ...
    @property
    def colour(self) -> int | None: ...
    @property
    def cost(self) -> int: ...
    @property
    def merchants(self) -> Sequence[int]: ...
    @property
    def gates(self) -> Sequence[int]: ...
    @property
    def pays(self) -> int: ...
    @property
    def points(self) -> int: ...
    @property
    def counts(self) -> str: ...
    @property
    def of(self) -> Sequence[int]: ...
    @property
    def value(self) -> int: ...
    @property
    def every(self) -> int: ...

@type_check_only
class _Player(TypedDict):
    points: int
    goods: bytes
    bag: bytes
    courtyard: int | None
    influence: int
    cards: list[tuple[int, bool]]  # each with whether it is developed
    card_points: list[int]

# None stands for a field that the phase or the options do not use.
@type_check_only
class _State(TypedDict):
    places: list[bytes]
    sides: list[list[int]]
    players: list[_Player]
    phase: int
    turn: int
    round: int
    trigger: int | None
    drawn: int | None
    gate: int | None
    copied: int | None
    bonuses: int
    side: int | None
    king: int | None

# (bag, goods, cards, developed cards, influence, courtyard)
_Holdings: TypeAlias = tuple[
    Iterable[int], Iterable[int], Iterable[int], Iterable[int], int, int | None
]
# (action, merchant, place, copies, card, side, payment, extra coins, income, bonuses, triggers end)
_StepParts: TypeAlias = tuple[
    str, int | None, int | None, int | None, int | None, int | None, bytes, int, bytes, int, bool
]

BAG_LIMIT: int
RESOURCE_LIMIT: int
COIN_LIMIT: int
MARKET_SIDES: int
CARD_LIMIT: int  # in a set
PAYMENT_LIMIT: int  # ways to pay for one card
TRACK_LIMIT: int  # steps of the influence track
STEP_LIMIT: int  # legal steps of a state
DRAW_STEPS: range

def cards_on_side(kind: int, seats: int) -> int: ...
def cards_dealt(kind: int, seats: int) -> int: ...
def shortfall(cost: Iterable[int], goods: Iterable[int]) -> int: ...
def payments(cost: Iterable[int]) -> list[tuple[int, ...]]: ...
def card_gained(step: int) -> tuple[int, bool] | None: ...

@disjoint_base
class LydiaRules(Rules):
    # A step of the track is (limit, coins, lydians, points). The options are King Croesus,
    # Courtyards, Craftsmen's Guild and pairs first. A network sees each card as a (design, colour)
    # and each step as a design. For a network that plays any set, `design_counts` gives the number
    # of card designs and of step designs.
    def __init__(
        self,
        cards: Sequence[_Card],
        track: Sequence[tuple[int, int, int, int]],
        seats: int,
        options: Sequence[bool],
        card_designs: Sequence[tuple[int, int]],
        stage_designs: Sequence[int],
        design_counts: tuple[int, int] | None = None,
    ) -> None: ...
    @property
    def target(self) -> int: ...
    # `choose` picks from what is left of a pile. Piles 0 to 3 are the kinds of card, 4 is the
    # orders of merchants at the gates, and 5 is the gates for the king.
    def opening_by(self, choose: Callable[[int, Sequence[int]], int]) -> bytes: ...
    def merchants_in_play(self, owned_cards: Iterable[int], influences: Iterable[int]) -> bytes: ...
    def pack(
        self,
        *,
        places: Iterable[Iterable[int]],
        sides: Iterable[Iterable[int]],
        players: Sequence[_Holdings],
        phase: int,
        turn: int,
        round: int,
        trigger: int | None,
        drawn: int | None,
        gate: int | None,
        copied: int | None,
        bonuses: int,
        side: int | None,
        king: int | None,
    ) -> bytes: ...
    def unpack(self, packed: bytes) -> _State: ...
    def step_parts(self, packed: bytes, step: int) -> _StepParts: ...
    def scores(self, packed: bytes) -> list[int]: ...
    def box_bytes(self) -> bytes: ...
