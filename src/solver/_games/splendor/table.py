"""A position taken apart, and what follows from its parts."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, Self

from solver._core.games.splendor.rules import EMPTY, HIDDEN, UNKNOWN, WAITING, SplendorRules
from solver._games.splendor.cards import CARDS, DECKS
from solver._games.splendor.gems import GOLD, Gems, counts, handful, lacking, total

TOKEN_LIMIT = 10
HAND_LIMIT = 3
TARGET = 15
HOUSE_RULES = ("fewer", "cap")
UNKNOWN_CARD = HIDDEN + UNKNOWN  # plus the level
SUPPLY = {seats: handful([gems] * 5 + [5]) for seats, gems in {2: 4, 3: 5, 4: 7}.items()}


class Variant(NamedTuple):
    """What stays the same through a game."""

    nobles: tuple[Gems, ...]
    seats: int
    target: int
    fewer: bool
    cap: bool

    @property
    def options(self) -> str:
        return ",".join(["fewer"] * self.fewer + ["cap"] * self.cap)


class Seat(NamedTuple):
    tokens: Gems
    bonuses: Gems
    points: int
    reserved: Sequence[int]

    def price(self, card: int) -> Gems:
        return lacking(CARDS[card].cost, self.bonuses)

    def missing(self, card: int) -> Gems:
        """What gold would have to stand for."""
        return lacking(CARDS[card].cost, self.bonuses + self.tokens)

    def short(self, card: int) -> int:
        """The tokens still needed once all gold is used."""
        return max(total(self.missing(card)) - counts(self.tokens)[GOLD], 0)

    def payment(self, card: int) -> Gems:
        """The payment that spends the least gold."""
        missing = self.missing(card)
        return self.price(card) - missing + (total(missing) << 8 * GOLD)

    @property
    def known(self) -> list[int]:
        """The reserved cards that the position names."""
        return [held % HIDDEN for held in self.reserved if held < UNKNOWN_CARD]


class Table(NamedTuple):
    market: Sequence[int]  # level 1 first
    nobles: Sequence[int]  # places in Variant.nobles
    seats: Sequence[Seat]
    turn: int
    passes: int
    gone: Sequence[int]

    @property
    def mover(self) -> Seat:
        return self.seats[self.turn]

    @property
    def bank(self) -> Gems:
        return SUPPLY[len(self.seats)] - sum(seat.tokens for seat in self.seats)

    @property
    def face_up(self) -> list[int]:
        return [card for card in self.market if card not in (EMPTY, WAITING)]

    @property
    def unlisted(self) -> int:
        """How many bought cards `gone` leaves out."""
        return sum(total(seat.bonuses) for seat in self.seats) - len(self.gone)

    def row(self, level: int) -> Sequence[int]:
        return self.market[4 * level : 4 * level + 4]

    def unseen(self, level: int) -> list[int]:
        """The cards that may be in the deck, or be someone's unknown card."""
        seen = {*self.market, *self.gone, *(card for seat in self.seats for card in seat.known)}
        return [card for card in DECKS[level] if card not in seen]

    def unknown(self, level: int) -> int:
        return sum(seat.reserved.count(UNKNOWN_CARD + level) for seat in self.seats)

    def stock(self, level: int) -> int:
        """The cards left in a deck; at most that many while `gone` is incomplete."""
        return 0 if EMPTY in self.row(level) else len(self.unseen(level)) - self.unknown(level)

    def place_of(self, card: int) -> str | None:
        """Where a card is known to be, in words."""
        if card in self.market:
            return f"face up in L{CARDS[card].level + 1}"
        for number, seat in enumerate(self.seats, 1):
            if card in seat.known:
                return f"reserved by p{number}"
        return "already bought" if card in self.gone else None

    def filled(self, card: int) -> Self:
        """With the waiting slot holding a card, or EMPTY."""
        return self._replace(market=[card if slot == WAITING else slot for slot in self.market])

    def revealed(self, seat: int, place: int, card: int) -> Self:
        """With an unknown reserved card named."""
        seats, hand = list(self.seats), list(self.seats[seat].reserved)
        hand[place] = HIDDEN + card
        seats[seat] = seats[seat]._replace(reserved=hand)
        return self._replace(seats=seats)

    def showing(self, card: int) -> Self:
        """Buying an unseen card tells what the mover's earliest unknown one of its level was."""
        unknown, hand = UNKNOWN_CARD + CARDS[card].level, self.mover.reserved
        if unknown not in hand or self.place_of(card):
            return self
        return self.revealed(self.turn, hand.index(unknown), card)


@lru_cache(maxsize=64)  # every move of a position is spelled from the same table
def unpack(rules: SplendorRules, state: bytes) -> Table:
    market, nobles, seats, turn, passes, gone = rules.unpack(state)
    return Table(market, nobles, [Seat._make(seat) for seat in seats], turn, passes, gone)


def slot_label(slot: int) -> str:
    """`2.3` is the third card of level 2, and `r.1` the mover's first reserved card."""
    return f"{'123r'[slot // 4]}.{slot % 4 + 1}"
