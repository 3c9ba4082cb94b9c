"""A Splendor position as data. Seats, levels and slots count from 1."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from operator import add
from typing import Literal, TypeAlias

from solver._core.frozen import fast_constructor
from solver._core.games.splendor import rules as core
from solver._games.board import Counts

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

    def counts(self) -> tuple[int, ...]:
        """In the order of the fields, which is how the core takes them."""
        return self.white, self.blue, self.green, self.red, self.black, self.gold

    def __add__(self, other: "Gems") -> "Gems":
        return gems_of(tuple(map(add, self.counts(), other.counts())))

    def __sub__(self, other: "Gems") -> "Gems":
        pairs = zip(self.counts(), other.counts(), strict=True)
        return gems_of(tuple([count - less if count > less else 0 for count, less in pairs]))

    # Mapping's own versions of these three are too slow for reading and spelling moves.
    def __eq__(self, other: object) -> bool:
        if isinstance(other, Gems):
            return self.counts() == other.counts()
        return Counts.__eq__(self, other)

    def __hash__(self) -> int:
        return hash(self.counts())

    def __bool__(self) -> bool:
        return any(self.counts())


_new_gems = fast_constructor(Gems)


@lru_cache(maxsize=8192)
def gems_of(counts: tuple[int, ...]) -> Gems:
    """The Gems for six counts from the core."""
    return _new_gems(*counts)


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
        return gems_of(self._purchase(card)[0])

    def missing(self, card: Card) -> Gems:
        """What gold would have to stand for."""
        return gems_of(self._purchase(card)[1])

    def shortfall(self, card: Card) -> int:
        """The tokens still needed once all gold is used."""
        return self._purchase(card)[2]

    def payment(self, card: Card) -> Gems:
        """The payment that spends the least gold."""
        return gems_of(self._purchase(card)[3])

    def _purchase(
        self, card: Card
    ) -> tuple[tuple[int, ...], tuple[int, ...], int, tuple[int, ...]]:
        return core.purchase(card.cost.counts(), self.bonuses.counts(), self.tokens.counts())


# Pickles hold the fields by position, so anything new must be a property.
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

    @property
    def hand_limit(self) -> int:
        """The most cards that a player may have reserved."""
        return core.MAX_RESERVED

    @property
    def take_limit(self) -> int:
        """The most gems in one take."""
        return core.MAX_TAKEN

    @property
    def shortfalls(self) -> Mapping[str, int]:
        """The mover's shortfall for each face-up card and each of its own, by the card's name."""
        mover = mover_of(self)
        bonuses, tokens = mover.bonuses.counts(), mover.tokens.counts()
        return {
            card.name: core.purchase(card.cost.counts(), bonuses, tokens)[2]
            for card in buyable_cards(self, mover)
        }

    @property
    def missing_bonuses(self) -> tuple[Gems, ...]:
        """What the mover still lacks for each of `nobles`."""
        bonuses = mover_of(self).bonuses.counts()
        # As for a card, it is the price: the cost less the bonuses. Tokens play no part.
        prices = [core.purchase(noble.needs.counts(), bonuses, bonuses)[0] for noble in self.nobles]
        return tuple(map(gems_of, prices))


def mover_of(board: Board) -> Player:
    return board.players[board.mover - 1]


def face_up_cards(board: Board) -> list[Card]:
    return [card for row in board.market for card in row if card]


def known_cards(player: Player) -> list[Card]:
    """The player's reserved cards that the position names."""
    return [held.card for held in player.reserved if held.card]


def buyable_cards(board: Board, player: Player) -> list[Card]:
    """The cards that the player could buy with enough tokens."""
    return face_up_cards(board) + known_cards(player)


def unknown_cards(player: Player) -> Iterator[tuple[int, int]]:
    """The index in the hand, and the level, of each card that the position does not know."""
    return ((index, held.level) for index, held in enumerate(player.reserved) if not held.card)


def location_of(board: Board, card: Card) -> str | None:
    """Where a card is, in words; None if it is unseen."""
    if card in board.market[card.level - 1]:
        return f"face up in L{card.level}"
    for player in board.players:
        if card in known_cards(player):
            return f"reserved by p{player.seat}"
    return "already bought" if card in board.gone else None
