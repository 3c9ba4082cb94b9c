"""A position as data. Seats and sides count from 1."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias, get_args

from solver._games.board import Counts
from solver._games.lydia import components
from solver._games.lydia.pieces import COIN, COIN_CAP, FOUNTAIN, RESOURCE_CAP, members, spread
from solver._games.lydia.table import AT_GATE, HOLDING, Table, Variant
from solver._games.lydia.words import card_shorthand, card_words, task_words

# Each lists its values in the order of their numbers in the core.
Colour: TypeAlias = Literal["red", "blue", "green", "yellow"]
Merchant: TypeAlias = Literal[Colour, "lydian", "craftsman"]
Kind: TypeAlias = Literal["start", "silver", "gold", "purple"]
Phase: TypeAlias = Literal[
    "draw", "swap", "place", "tribute", "king", "bonus", "convert", "shop", "take", "over"
]
COLOURS: tuple[Colour, ...] = get_args(Colour)
MERCHANTS: tuple[Merchant, ...] = get_args(Merchant)


@dataclass(frozen=True, slots=True, eq=False)
class Goods(Counts):
    red: int = 0
    blue: int = 0
    green: int = 0
    yellow: int = 0
    coin: int = 0


@dataclass(frozen=True, slots=True)
class Scoring:
    """A purple card scores `value` for each `every` of what it counts."""

    counts: str
    of: tuple[str, ...]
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
    colour: Colour
    points: int
    goods: Goods
    bag: tuple[Merchant, ...]
    courtyard: Merchant | None
    influence: int  # a place on the track, from 0
    cards: tuple[Card, ...]
    card_points: tuple[int, ...]  # what each card scores as things stand

    def shortfall(self, card: Card) -> int:
        """The goods still needed for its cost once all coins are used."""
        lacking = sum(max(card.cost[colour] - self.goods[colour], 0) for colour in COLOURS)
        return max(lacking + card.cost.coin - self.goods.coin, 0)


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
    task: str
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


def board_of(variant: Variant, state: bytes, stand_in: bool) -> Board:
    table, parts = variant.unpack(state), variant.parts
    phase: Phase = get_args(Phase)[table.phase]
    king = table.king if "croesus" in variant.options else None
    shares = enumerate(variant.rules.standing(state), 1)
    return Board(
        gates=tuple(
            Gate(colour, _merchants(table.places[gate]), gate == king)
            for gate, colour in enumerate(COLOURS)
        ),
        fountain=_merchants(table.places[FOUNTAIN]),
        market=tuple(tuple(card_of(parts.cards[n]) for n in members(side)) for side in table.sides),
        track=tuple(
            Stage(s.limit if s.limit < components.NO_LIMIT else None, s.coins, s.lydian, s.points)
            for s in parts.track
        ),
        players=tuple(_player(variant, state, table, index) for index in range(variant.players)),
        turn=None if phase in ("draw", "over") else table.turn + 1,
        mover=table.turn + 1,
        winners=tuple(seat for seat, share in shares if share) if phase == "over" else None,
        round=table.round,
        phase=phase,
        task=task_words(table),
        drawn=MERCHANTS[table.drawn] if table.phase in HOLDING else None,
        gate=COLOURS[table.gate] if table.phase in AT_GATE else None,
        bonuses=table.bonuses,
        side=table.side or None,
        trigger=table.trigger or None,
        target=variant.target,
        resource_limit=RESOURCE_CAP,
        coin_limit=COIN_CAP,
        rules=variant.options,
        stand_in=stand_in,
    )


def goods_of(goods: int) -> Goods:
    return Goods(*goods.to_bytes(COIN + 1, "little"))


@lru_cache(maxsize=1024)
def card_of(card: components.Card, developed: bool = False) -> Card:
    times = 1 + developed
    names = MERCHANTS if card.counts == "bag" else tuple(Goods())
    of = tuple(names[index] for index in card.of)
    return Card(
        name=card.name,
        kind=get_args(Kind)[card.kind],
        colour=None if card.colour is None else COLOURS[card.colour],
        cost=goods_of(card.cost),
        merchants=tuple(MERCHANTS[merchant] for merchant in card.merchants),
        gates=tuple(COLOURS[gate] for gate in card.gates),
        pays=goods_of(times * card.pays),
        points=times * card.points,
        scoring=Scoring(card.counts, of, times * card.value, card.every) if card.counts else None,
        developed=developed,
        words=card_words(card, times),
        shorthand=card_shorthand(card, times),
    )


def _merchants(merchants: int) -> tuple[Merchant, ...]:
    return tuple(MERCHANTS[merchant] for merchant in spread(merchants))


def _player(variant: Variant, state: bytes, table: Table, index: int) -> Player:
    seat, rules, box = table.seats[index], variant.rules, variant.parts.cards
    owned = {number: bool(seat.developed >> number & 1) for number in members(seat.cards)}
    return Player(
        seat=index + 1,
        colour=COLOURS[box[min(owned)].colour or 0],  # the start card comes first
        points=rules.scores(state)[index],
        goods=goods_of(seat.goods),
        bag=_merchants(seat.bag),
        courtyard=MERCHANTS[seat.courtyard] if "courtyards" in variant.options else None,
        influence=seat.influence,
        cards=tuple(card_of(box[number], owned[number]) for number in owned),
        card_points=tuple((1 + owned[n]) * rules.card_points(state, index, n) for n in owned),
    )
