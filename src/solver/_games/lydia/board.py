"""A position of Lions of Lydia as data. Seats and sides of the market count from 1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from solver._core.games.lydia import rules as core
from solver._games.board import Counts, loads_older_pickles

# Each lists its values in the order of their numbers in the core.
Colour: TypeAlias = Literal["red", "blue", "green", "yellow"]
Merchant: TypeAlias = Literal[Colour, "lydian", "craftsman"]
Kind: TypeAlias = Literal["start", "silver", "gold", "purple"]
Phase: TypeAlias = Literal[
    "draw", "swap", "place", "tribute", "king", "bonus", "convert", "shop", "take", "over"
]
COLOURS: tuple[Colour, ...] = get_args(Colour)
MERCHANTS: tuple[Merchant, ...] = get_args(Merchant)
KINDS: tuple[Kind, ...] = get_args(Kind)
PHASES: tuple[Phase, ...] = get_args(Phase)

# Why the mover cannot buy or develop a card at any price: it is a rival's, it is developed already,
# the mover is at its card limit, or the mover has bought from another side this turn.
Obstacle: TypeAlias = Literal["rival", "developed", "limit", "side"]


@dataclass(frozen=True, slots=True, eq=False)
class Goods(Counts):
    """Resources in four colours, and coins."""

    red: int = 0
    blue: int = 0
    green: int = 0
    yellow: int = 0
    coin: int = 0

    def as_tuple(self) -> tuple[int, ...]:
        return self.red, self.blue, self.green, self.yellow, self.coin


@dataclass(frozen=True, slots=True)
class Scoring:
    """A purple card scores `value` points for each `every` of what it counts."""

    counts: str
    of: tuple[str, ...]  # the colours, merchants or goods that are counted
    value: int
    every: int


@dataclass(frozen=True, slots=True)
class Card:
    """The side that is face up. It pays when one of its merchants is placed at one of its gates."""

    name: str
    kind: Kind
    colour: Colour | None
    cost: Goods
    merchants: tuple[Merchant, ...]
    gates: tuple[Colour, ...]
    pays: Goods
    points: int
    scoring: Scoring | None
    developed: bool
    words: str
    shorthand: str


@dataclass(frozen=True, slots=True)
class Gate:
    colour: Colour
    merchants: tuple[Merchant, ...]
    king: bool


@dataclass(frozen=True, slots=True)
class Stage:
    """One step of the influence track."""

    limit: int | None  # of cards
    coins: int
    lydian: bool
    points: int


@dataclass(frozen=True, slots=True)
class Player:
    seat: int
    colour: Colour  # of the start card
    points: int
    goods: Goods
    bag: tuple[Merchant, ...]
    courtyard: Merchant | None
    influence: int  # a step of the track, from 0
    cards: tuple[Card, ...]
    card_points: tuple[int, ...]  # what each card scores as things stand

    @property
    def developed(self) -> int:
        """How many of its cards are developed."""
        return sum(card.developed for card in self.cards)

    def shortfall(self, card: Card) -> int:
        """The goods still needed for its cost once all coins are used."""
        return core.shortfall(card.cost.as_tuple(), self.goods.as_tuple())


@loads_older_pickles
@dataclass(frozen=True, slots=True)
class Board:
    gates: tuple[Gate, ...]
    fountain: tuple[Merchant, ...]
    market: tuple[tuple[Card, ...], ...]  # by side
    track: tuple[Stage, ...]
    players: tuple[Player, ...]
    turn: int | None
    mover: int  # whose turn it is, even while chance acts
    winners: tuple[int, ...] | None
    round: int
    phase: Phase
    task: str  # what happens next, in words
    drawn: Merchant | None
    gate: Colour | None  # the one being resolved
    bonuses: int  # still to choose
    side: int | None  # the one already bought from
    trigger: int | None  # the seat that triggered the end
    target: int
    resource_limit: int
    coin_limit: int
    rules: tuple[str, ...]
    stand_in: bool
    copies: Merchant | None = None  # the merchant that a craftsman at a gate acts as

    @property
    def shortfalls(self) -> Mapping[str, int]:
        """The mover's shortfall for each card on the table, by name."""
        goods = mover_of(self).goods.as_tuple()
        return {
            card.name: core.shortfall(card.cost.as_tuple(), goods) for card in cards_in_play(self)
        }

    @property
    def obstacles(self) -> Mapping[str, Obstacle]:
        """By name, the cards that the mover could not buy or develop even with enough goods."""
        mover, obstacles = mover_of(self), dict[str, Obstacle]()
        for number, side in enumerate(self.market, 1):
            if len(mover.cards) == self.track[mover.influence].limit:
                obstacles |= {card.name: "limit" for card in side}
            elif self.side not in (None, number):
                obstacles |= {card.name: "side" for card in side}
        for player in self.players:
            if player is not mover:
                obstacles |= {card.name: "rival" for card in player.cards}
        return obstacles | {card.name: "developed" for card in mover.cards if card.developed}


def mover_of(board: Board) -> Player:
    return board.players[board.mover - 1]


def king_of(board: Board) -> Colour | None:
    """His gate, if he is in play."""
    return next((gate.colour for gate in board.gates if gate.king), None)


def merchants_at(board: Board, place: str) -> tuple[Merchant, ...]:
    """The place is a gate's colour, or "fountain"."""
    return next((gate.merchants for gate in board.gates if gate.colour == place), board.fountain)


def cards_in_play(board: Board) -> list[Card]:
    """Those in the market, then those that players own."""
    groups = (*board.market, *(player.cards for player in board.players))
    return [card for cards in groups for card in cards]
