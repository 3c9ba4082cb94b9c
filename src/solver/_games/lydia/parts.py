"""A move or a draw of Lions of Lydia as data."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias, get_args

from solver._games.board import loads_older_pickles
from solver._games.lydia.board import Card, Colour, Goods, Merchant

Action: TypeAlias = Literal[
    "draw", "keep", "swap", "place", "accept", "decline", "king",
    "influence", "convert", "buy", "develop", "stop", "take",
]  # fmt: skip
Place: TypeAlias = Literal[Colour, "fountain"]
PLACES: tuple[Place, ...] = get_args(Place)  # in the order of their numbers in the core
NO_GOODS = Goods()


@loads_older_pickles
@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    merchant: Merchant | None = None
    place: Place | None = None
    copies: Merchant | None = None  # the merchant that a craftsman acts as
    card: Card | None = None  # as it lies before the move
    side: int | None = None  # of the market, for a purchase
    payment: Goods = NO_GOODS
    income: Goods = NO_GOODS
    # These follow from the fields above and the position, so comparisons leave them out.
    extra_coins: int = field(default=0, compare=False)  # paid beyond the fewest that would do
    bonuses: int = field(default=0, compare=False)  # earned
    triggers_end: bool = field(default=False, compare=False)
