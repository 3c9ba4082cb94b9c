"""A component set: the cards and the influence track, and how its file is read."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import astuple, dataclass
from enum import IntEnum
from functools import cached_property
from itertools import product
from pathlib import Path

from solver._core.games.lydia import rules as core
from solver._core.games.lydia.rules import CARD_LIMIT, PAYMENT_LIMIT, STEP_LIMIT, TRACK_LIMIT
from solver._games.components import Box, Entry
from solver._games.lydia.pieces import (
    COIN,
    COIN_CAP,
    COLOURS,
    CRAFTSMAN,
    GATES,
    GOODS,
    MERCHANTS,
    Alphabet,
    bits_of,
    count,
    one,
    spread,
    total,
)

NO_LIMIT = CARD_LIMIT
SIDES = 4
MOST_POINTS = 30  # printed on a card, or for each thing that it counts
MOST_PAID = 3  # of one good by one card
MOST_INCOME = 54  # by all cards; doubled, and added to a holding, it must stay below 128
COUNTABLE = ("cards", "silver", "gold", "purple", "bag", "goods", "influence", "developed")
_NAME = re.compile(r"[a-z](?:[a-z0-9-]{0,8}[a-z0-9])?")
_MOVE_WORDS = re.compile(
    "draw|drew|keep|swap|place|accept|decline|king|influence|convert|buy|develop|stop|done|pass"
    "|take|pay|copy|from|free|none|put|gate|advance|upgrade|croesus"
)


class Kind(IntEnum):
    START = 0
    SILVER = 1
    GOLD = 2
    PURPLE = 3

    @property
    def word(self) -> str:
        return self.name.lower()

    def in_play(self, players: int) -> int:
        return players if self is Kind.START else SIDES * core.cards_on_side(self, players)


@dataclass(frozen=True)
class Card:
    """The basic side. The order of the fields is part of every set's id."""

    kind: Kind
    name: str
    colour: int | None
    cost: int
    merchants: tuple[int, ...]
    gates: tuple[int, ...]
    pays: int
    points: int
    counts: str  # one of COUNTABLE, or empty
    of: tuple[int, ...]
    value: int
    every: int

    @cached_property
    def payments(self) -> tuple[int, ...]:
        """Every split of the cost between resources and coins, fewest coins first."""
        splits = product(*(range(count(self.cost, colour) + 1) for colour in range(COIN)))
        return tuple(
            self.cost + sum(n * (one(COIN) - one(colour)) for colour, n in enumerate(split))
            for split in sorted(splits, key=sum)
        )

    @property
    def design(self) -> tuple[object, ...]:
        """Equal for cards that differ only by a turn of the colours."""

        def turned(types: Sequence[int]) -> tuple[int, ...]:
            return tuple(sorted((t - (self.colour or 0)) % 4 if t < 4 else t for t in types))

        coloured = spread(self.cost), self.merchants, self.gates, spread(self.pays), self.of
        return self.kind, self.points, self.counts, self.value, self.every, *map(turned, coloured)


@dataclass(frozen=True)
class Stage:
    """One step of the influence track. The order of the fields is part of every set's id."""

    limit: int
    coins: int
    lydian: bool
    points: int


@dataclass(frozen=True)
class Parts:
    cards: tuple[Card, ...]  # by kind, then name, whatever the order in the file
    track: tuple[Stage, ...]

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {card.name: number for number, card in enumerate(self.cards)}

    @cached_property
    def _by_kind(self) -> dict[Kind, int]:
        numbered = list(enumerate(self.cards))
        return {kind: bits_of(n for n, card in numbered if card.kind == kind) for kind in Kind}

    def of_kind(self, *kinds: Kind) -> int:
        return sum(self._by_kind[kind] for kind in set(kinds))


def _read_parts(top: Entry) -> Parts:
    cards: dict[str, Card] = {}
    for kind in Kind:
        least = kind.in_play(4)
        for entry in top.entries(kind.word, least, least if kind is Kind.START else CARD_LIMIT):
            card = _read_card(entry, kind)
            if card.name in cards:
                raise entry.error("name", "another card has the same name")
            if kind is Kind.START and card.colour in (other.colour for other in cards.values()):
                raise entry.error("colour", "another start card has the same colour")
            cards[card.name] = card
    if len(cards) > CARD_LIMIT:
        raise top.error("", f"the set has {len(cards)} cards, and the limit is {CARD_LIMIT}")
    _check_deal(top, cards.values())
    return Parts(tuple(sorted(cards.values(), key=lambda c: (c.kind, c.name))), _read_track(top))


def _check_deal(top: Entry, cards: Collection[Card]) -> None:
    """No deal may outgrow the core's list of steps, or the byte that holds a good."""
    if (ways := _most_dealt((card.kind, len(card.payments)) for card in cards)) >= STEP_LIMIT:
        raise top.error(
            "cost",
            f"the cards of one deal could be paid for in {ways} ways, "
            f"and the limit is {STEP_LIMIT - 1}",
        )
    for merchant, gate, good in product(range(CRAFTSMAN), range(len(COLOURS)), range(COIN + 1)):
        paying = [card for card in cards if merchant in card.merchants and gate in card.gates]
        income = _most_dealt((card.kind, count(card.pays, good)) for card in paying)
        if income > MOST_INCOME:
            raise top.error(
                "pays",
                f"the cards of one deal could pay {income}{GOODS.letters[good]} for one merchant, "
                f"and the limit is {MOST_INCOME}",
            )


def _most_dealt(amounts: Iterable[tuple[Kind, int]]) -> int:
    """The greatest sum over the cards of one deal, given each card's kind and amount."""
    ranked = sorted(amounts, reverse=True)
    return sum(
        sum([amount for of, amount in ranked if of is kind][: kind.in_play(4)]) for kind in Kind
    )


def _read_card(entry: Entry, kind: Kind) -> Card:
    name = entry.text("name").lower()
    if not _NAME.fullmatch(name):
        raise entry.error("name", "use up to 10 letters, digits and hyphens, with a letter first")
    if _MOVE_WORDS.fullmatch(name):
        raise entry.error("name", "moves use this word")
    colour = None
    if kind is Kind.START or "colour" in entry:
        colour = entry.parsed("colour", GATES.read_one)
    cost = entry.parsed("cost", GOODS.read)
    if total(cost) > COIN_CAP:
        raise entry.error("cost", f"{total(cost)} goods, and the limit is {COIN_CAP}")
    points = entry.integer("points", 0, MOST_POINTS, 0)
    scoring = _read_scoring(entry) if kind is Kind.PURPLE else ("", (), 0, 1)
    merchants, gates, pays = _read_payout(entry)
    card = Card(kind, name, colour, cost, merchants, gates, pays, points, *scoring)
    if len(card.payments) > PAYMENT_LIMIT:
        cause = f"it can be paid in {len(card.payments)} ways, and the limit is {PAYMENT_LIMIT}"
        raise entry.error("cost", cause)
    return card


def _read_types(entry: Entry, key: str, alphabet: Alphabet, every: int) -> tuple[int, ...]:
    """Some of the first `every` types, or all of them for "any"."""
    if entry.text(key).lower() in ("any", "all"):
        return tuple(range(every))
    types = tuple(sorted(set(spread(entry.parsed(key, alphabet.read)))))
    if not types:
        raise entry.error(key, 'name at least one, or write "any"')
    if types[-1] >= every:
        raise entry.error(key, "a craftsman acts as the merchant that it copies, so name that")
    return types


def _read_payout(entry: Entry) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    if not sum(key in entry for key in ("merchant", "gates", "pays")):
        return (), (), 0
    merchants = _read_types(entry, "merchant", MERCHANTS, CRAFTSMAN)
    gates = _read_types(entry, "gates", GATES, len(COLOURS))
    pays = entry.parsed("pays", GOODS.read)
    if not 1 <= max(pays.to_bytes(8, "little")) <= MOST_PAID:
        raise entry.error("pays", f"a basic side pays 1 to {MOST_PAID} of each good that it names")
    return merchants, gates, pays


def _read_scoring(entry: Entry) -> tuple[str, tuple[int, ...], int, int]:
    if not sum(key in entry for key in ("counts", "value")):
        return "", (), 0, 1
    counts = entry.choice("counts", COUNTABLE)
    of: tuple[int, ...] = ()
    if counts == "bag":
        of = _read_types(entry, "of", MERCHANTS, CRAFTSMAN + 1)
    elif counts == "goods":
        of = _read_types(entry, "of", GOODS, COIN + 1)
    elif counts not in ("influence", "developed") and "of" in entry:
        of = _read_types(entry, "of", GATES, len(COLOURS))
    return counts, of, entry.integer("value", 1, MOST_POINTS), entry.integer("every", 1, 12, 1)


def _read_track(top: Entry) -> tuple[Stage, ...]:
    track: list[Stage] = []
    for entry in top.entries("track", 2, TRACK_LIMIT):
        stage = Stage(
            entry.integer("limit", 1, NO_LIMIT, NO_LIMIT),
            entry.integer("coins", 0, COIN_CAP, 0),
            entry.flag("lydian"),
            entry.integer("points", 0, 99, 0),
        )
        if track and stage.limit < track[-1].limit:
            raise entry.error(
                "limit", "it is below that of the step before; give every step its own"
            )
        if not track and (stage.coins or stage.lydian):
            raise entry.error("", "players start on the first step, so it gives nothing on arrival")
        track.append(stage)
    return tuple(track)


BOX = Box("lydia", Path(__file__).with_name("stand-in.toml"), _read_parts, astuple)
