"""A position as data. Seats, levels and slots count from 1."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Any, Literal, TypeAlias, get_args

from solver._core.games.splendor.rules import EMPTY, HIDDEN, WAITING
from solver._games.board import Counts
from solver._games.splendor.cards import (
    CARDS,
    LATER_NOBLES,
    NAMES,
    NOBLE_POINTS,
    NOBLES,
    card_words,
)
from solver._games.splendor.gems import LETTERS, counted, counts, total
from solver._games.splendor.table import TOKEN_LIMIT, UNKNOWN_CARD, Seat, Table, Variant

Colour: TypeAlias = Literal["white", "blue", "green", "red", "black"]


@dataclass(frozen=True, slots=True, eq=False)
class Gems(Counts):
    """Tokens, bonuses or a cost. As with a Counter, subtraction stops at 0."""

    white: int = 0
    blue: int = 0
    green: int = 0
    red: int = 0
    black: int = 0
    gold: int = 0

    def __add__(self, other: "Gems") -> "Gems":
        return Gems(*(self[colour] + other[colour] for colour in self))

    def __sub__(self, other: "Gems") -> "Gems":
        return Gems(*(max(self[colour] - other[colour], 0) for colour in self))


@dataclass(frozen=True, slots=True)
class Card:
    name: str
    level: int
    points: int
    bonus: Colour
    cost: Gems


@dataclass(frozen=True, slots=True)
class Noble:
    name: str
    points: int
    needs: Gems


@dataclass(frozen=True, slots=True)
class Reserved:
    card: Card | None  # None if the position does not know it
    level: int
    hidden: bool  # it came from a deck, so rivals have not seen it


@dataclass(frozen=True, slots=True)
class Player:
    seat: int
    points: int
    tokens: Gems
    bonuses: Gems
    reserved: tuple[Reserved, ...]

    def price(self, card: Card) -> Gems:
        """The cost, less bonuses."""
        return card.cost - self.bonuses

    def missing(self, card: Card) -> Gems:
        """What gold would have to stand for."""
        return self.price(card) - self.tokens

    def shortfall(self, card: Card) -> int:
        """The tokens still needed once all gold is used."""
        return max(self.missing(card).total - self.tokens.gold, 0)

    def payment(self, card: Card) -> Gems:
        """The payment that spends the least gold."""
        missing = self.missing(card)
        return replace(self.price(card) - missing, gold=missing.total)


@dataclass(frozen=True, slots=True)
class Board:
    market: tuple[tuple[Card | None, ...], ...]  # level 1 first
    decks: tuple[int, ...]
    decks_exact: bool  # or else `gone` is incomplete, and the decks hold at most that many
    waiting: tuple[int, int] | None  # the level and slot that wait for a draw
    nobles: tuple[Noble, ...]
    bank: Gems
    players: tuple[Player, ...]
    gone: tuple[Card, ...]
    turn: int | None
    mover: int  # whose turn it is or comes next, even while chance acts
    winners: tuple[int, ...] | None
    last_round: bool
    passes: int
    target: int
    token_limit: int
    rules: tuple[str, ...]


def board_of(variant: Variant, table: Table, winners: list[int] | None, last_round: bool) -> Board:
    waiting = waiting_slot(table)
    return Board(
        market=tuple(
            tuple(None if card in (EMPTY, WAITING) else card_of(card) for card in table.row(level))
            for level in range(3)
        ),
        decks=tuple(map(table.stock, range(3))),
        decks_exact=table.unlisted <= 0,
        waiting=waiting,
        nobles=tuple(noble_of(variant.nobles[place]) for place in table.nobles),
        bank=gems_of(table.bank),
        players=tuple(_player(number, seat) for number, seat in enumerate(table.seats, 1)),
        gone=tuple(map(card_of, table.gone)),
        turn=None if winners or waiting else table.turn + 1,
        mover=table.turn + 1,
        winners=tuple(winners) if winners else None,
        last_round=last_round,
        passes=table.passes,
        target=variant.target,
        token_limit=TOKEN_LIMIT,
        rules=tuple(filter(None, variant.options.split(","))),
    )


def waiting_slot(table: Table) -> tuple[int, int] | None:
    if WAITING not in table.market:
        return None
    level, slot = divmod(table.market.index(WAITING), 4)
    return level + 1, slot + 1


@lru_cache(maxsize=8192)
def gems_of(gems: int) -> Gems:
    return Gems(*counts(gems))


@cache
def card_of(card: int) -> Card:
    level, bonus, points, cost = CARDS[card]
    return Card(NAMES[card], level + 1, points, get_args(Colour)[bonus], gems_of(cost))


def noble_of(needs: int) -> Noble:
    return Noble(counted(needs), NOBLE_POINTS, gems_of(needs))


def _player(number: int, seat: Seat) -> Player:
    reserved = tuple(
        Reserved(None, held - UNKNOWN_CARD + 1, True)
        if held >= UNKNOWN_CARD
        else Reserved(card := card_of(held % HIDDEN), card.level, held >= HIDDEN)
        for held in seat.reserved
    )
    return Player(number, seat.points, gems_of(seat.tokens), gems_of(seat.bonuses), reserved)


def catalogue() -> dict[str, Any]:
    """Every piece as the page's scene shows it to a player who owns nothing."""

    def piece(cost: int, points: int) -> dict[str, Any]:
        gems = {letter: n for letter, n in zip(LETTERS, counts(cost), strict=True) if n}
        face = {"name": counted(cost), "points": points, "cost": gems}
        return face | {"missing": gems, "short": total(cost)}

    cards = [
        (face := piece(cost, points))
        | {"words": card_words(card), "level": level + 1, "bonus": LETTERS[bonus]}
        | {"price": face["cost"], "payment": {"y": face["short"]}, "affordable": False}
        for card, (level, bonus, points, cost) in enumerate(CARDS)
    ]
    nobles = (*NOBLES, *LATER_NOBLES)
    return {"cards": cards, "nobles": [piece(needs, NOBLE_POINTS) for needs in nobles]}
