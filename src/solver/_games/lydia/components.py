"""Lions of Lydia's cards and influence track, and the format and reader of their file."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, fields
from enum import IntEnum
from functools import cached_property
from itertools import product
from pathlib import Path
from typing import Annotated, Literal, TypeAlias, TypeVar, get_args

from msgspec import Meta

from solver._core.games.lydia import rules as core
from solver._core.games.lydia.rules import CARD_LIMIT, PAYMENT_LIMIT, STEP_LIMIT, TRACK_LIMIT
from solver._errors import InputError
from solver._games.components import (
    ComponentFormat,
    StrictTable,
    TomlTable,
    in_entry,
    read_notation,
    validate,
)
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

NO_LIMIT = CARD_LIMIT  # as the card limit of a step of the track
SIDES = 4  # of the market
MOST_POINTS = 30  # printed on a card, or scored for each thing that a purple card counts
MOST_PAID = 3  # of one good, by one card
# Of one good, by all the cards of a deal. Developing doubles it, and the core's count of the good
# must stay below 128 when that is added to what a player holds.
MOST_INCOME = 54
Countable: TypeAlias = Literal[
    "cards", "silver", "gold", "purple", "bag", "goods", "influence", "developed"
]
COUNTABLE: tuple[str, ...] = get_args(Countable)
_NAME = re.compile(r"[a-z](?:[a-z0-9-]{0,8}[a-z0-9])?")
_MOVE_WORDS = re.compile(
    "draw|drew|keep|swap|place|accept|decline|king|influence|convert|buy|develop|stop|done|pass"
    "|take|pay|copy|from|free|none|put|gate|advance|upgrade|croesus"
)

T = TypeVar("T")


class Kind(IntEnum):
    START = 0
    SILVER = 1
    GOLD = 2
    PURPLE = 3

    @property
    def word(self) -> str:
        return self.name.lower()

    def in_play(self, players: int) -> int:
        """How many cards of this kind are dealt."""
        return players if self is Kind.START else SIDES * core.cards_on_side(self, players)


@dataclass(frozen=True)
class Card:
    """A card's undeveloped side. The order of the fields is part of every set's id."""

    kind: Kind
    name: str
    colour: int | None
    cost: int
    merchants: tuple[int, ...]
    gates: tuple[int, ...]
    pays: int
    points: int
    # A purple card scores `value` points for each `every` of the things that it counts.
    counts: str  # one of COUNTABLE, or empty
    of: tuple[int, ...]  # the colours, merchants or goods that are counted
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
        """A key shared by cards that become the same when the four colours are rotated."""

        def rotated(types: Sequence[int]) -> tuple[int, ...]:
            return tuple(sorted((t - (self.colour or 0)) % 4 if t < 4 else t for t in types))

        coloured = spread(self.cost), self.merchants, self.gates, spread(self.pays), self.of
        return self.kind, self.points, self.counts, self.value, self.every, *map(rotated, coloured)


@dataclass(frozen=True)
class Stage:
    """One step of the influence track. The order of the fields is part of every set's id."""

    limit: int
    coins: int
    lydian: bool
    points: int


@dataclass(frozen=True)
class LydiaComponents:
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
        """The cards of these kinds, as a bit mask of their numbers."""
        return sum(self._by_kind[kind] for kind in set(kinds))


class _CardEntry(StrictTable):
    name: str
    cost: str
    colour: str | None = None
    points: Annotated[int, Meta(ge=0, le=MOST_POINTS)] = 0
    merchant: str | None = None
    gates: str | None = None
    pays: str | None = None


class _PurpleEntry(_CardEntry):
    counts: Countable | None = None
    of: str | None = None
    value: Annotated[int, Meta(ge=1, le=MOST_POINTS)] | None = None
    every: Annotated[int, Meta(ge=1, le=12)] | None = None


class _TrackEntry(StrictTable):
    limit: Annotated[int, Meta(ge=1, le=NO_LIMIT)] = NO_LIMIT
    coins: Annotated[int, Meta(ge=0, le=COIN_CAP)] = 0
    lydian: bool = False
    points: Annotated[int, Meta(ge=0, le=99)] = 0


class _File(StrictTable):
    """Each deck must be large enough to deal a four-player game."""

    start: Annotated[list[_CardEntry], Meta(min_length=4, max_length=4)]
    silver: Annotated[
        list[_CardEntry], Meta(min_length=Kind.SILVER.in_play(4), max_length=CARD_LIMIT)
    ]
    gold: Annotated[list[_CardEntry], Meta(min_length=Kind.GOLD.in_play(4), max_length=CARD_LIMIT)]
    purple: Annotated[
        list[_PurpleEntry], Meta(min_length=Kind.PURPLE.in_play(4), max_length=CARD_LIMIT)
    ]
    track: Annotated[list[_TrackEntry], Meta(min_length=2, max_length=TRACK_LIMIT)]


def _read_components(table: TomlTable) -> LydiaComponents:
    file = validate(table, _File)
    cards: dict[str, Card] = {}
    for kind in Kind:
        for index, entry in enumerate(getattr(file, kind.word)):
            with in_entry(kind.word, index, entry.name):
                card = _read_card(entry, kind)
                if card.name in cards:
                    raise InputError("name", "another card has the same name")
                if kind is Kind.START and card.colour in (c.colour for c in cards.values()):
                    raise InputError("colour", "another start card has the same colour")
                cards[card.name] = card
    if len(cards) > CARD_LIMIT:
        raise InputError(f"the set has {len(cards)} cards, and the limit is {CARD_LIMIT}")
    _check_deal(cards.values())
    ordered = sorted(cards.values(), key=lambda card: (card.kind, card.name))
    return LydiaComponents(tuple(ordered), _read_track(file.track))


def _check_deal(cards: Collection[Card]) -> None:
    """No deal may overflow the core's list of legal steps, or its one-byte count of a good."""
    if (ways := _most_dealt((card.kind, len(card.payments)) for card in cards)) >= STEP_LIMIT:
        raise InputError(
            "cost",
            f"the cards of one deal could be paid for in {ways} ways, "
            f"and the limit is {STEP_LIMIT - 1}",
        )
    for merchant, gate in product(range(CRAFTSMAN), range(len(COLOURS))):
        paying = [card for card in cards if merchant in card.merchants and gate in card.gates]
        if len(paying) * MOST_PAID <= MOST_INCOME:
            continue
        for good in range(COIN + 1):
            income = _most_dealt((card.kind, count(card.pays, good)) for card in paying)
            if income > MOST_INCOME:
                raise InputError(
                    "pays",
                    f"the cards of one deal could pay {income}{GOODS.letters[good]} "
                    f"for one merchant, and the limit is {MOST_INCOME}",
                )


def _most_dealt(amounts: Iterable[tuple[Kind, int]]) -> int:
    """The greatest sum over the cards of one deal, given each card's kind and amount."""
    ranked = sorted(amounts, reverse=True)
    return sum(
        sum([amount for of, amount in ranked if of is kind][: kind.in_play(4)]) for kind in Kind
    )


def _read_card(entry: _CardEntry, kind: Kind) -> Card:
    if not _NAME.fullmatch(entry.name):
        raise InputError("name", "use up to 10 letters, digits and hyphens, with a letter first")
    if _MOVE_WORDS.fullmatch(entry.name):
        raise InputError("name", "moves use this word")
    colour = None
    if kind is Kind.START or entry.colour is not None:
        colour = read_notation("colour", _required("colour", entry.colour), GATES.read_one)
    cost = read_notation("cost", entry.cost, GOODS.read)
    if total(cost) > COIN_CAP:
        raise InputError("cost", f"{total(cost)} goods, and the limit is {COIN_CAP}")
    merchants, gates, pays = _read_payout(entry)
    scoring = _read_scoring(entry)
    card = Card(kind, entry.name, colour, cost, merchants, gates, pays, entry.points, *scoring)
    if len(card.payments) > PAYMENT_LIMIT:
        cause = f"it can be paid in {len(card.payments)} ways, and the limit is {PAYMENT_LIMIT}"
        raise InputError("cost", cause)
    return card


def _required(key: str, value: T | None) -> T:
    """The value of a key that only some cards need."""
    if value is None:
        raise InputError(key, "missing")
    return value


def _read_types(key: str, text: str | None, alphabet: Alphabet, allowed: int) -> tuple[int, ...]:
    """Reads some of the alphabet's first `allowed` types. "any" means all of those."""
    text = _required(key, text)
    if text in ("any", "all"):
        return tuple(range(allowed))
    types = tuple(sorted(set(spread(read_notation(key, text, alphabet.read)))))
    if not types:
        raise InputError(key, 'name at least one, or write "any"')
    if types[-1] >= allowed:
        raise InputError(key, "a craftsman acts as the merchant that it copies, so name that")
    return types


def _read_payout(entry: _CardEntry) -> tuple[tuple[int, ...], tuple[int, ...], int]:
    """The card's `merchants`, `gates` and `pays`."""
    if entry.merchant is None and entry.gates is None and entry.pays is None:
        return (), (), 0
    merchants = _read_types("merchant", entry.merchant, MERCHANTS, CRAFTSMAN)
    gates = _read_types("gates", entry.gates, GATES, len(COLOURS))
    pays = read_notation("pays", _required("pays", entry.pays), GOODS.read)
    if not 1 <= max(pays.to_bytes(8, "little")) <= MOST_PAID:
        raise InputError("pays", f"a basic side pays 1 to {MOST_PAID} of each good that it names")
    return merchants, gates, pays


def _read_scoring(entry: _CardEntry) -> tuple[str, tuple[int, ...], int, int]:
    """The card's `counts`, `of`, `value` and `every`."""
    if not isinstance(entry, _PurpleEntry) or all(
        given is None for given in (entry.counts, entry.of, entry.value, entry.every)
    ):
        return "", (), 0, 1
    counts = _required("counts", entry.counts)
    of: tuple[int, ...] = ()
    if counts == "bag":
        of = _read_types("of", entry.of, MERCHANTS, CRAFTSMAN + 1)
    elif counts == "goods":
        of = _read_types("of", entry.of, GOODS, COIN + 1)
    elif entry.of is not None:
        if counts in ("influence", "developed"):
            raise InputError("of", f"a card that counts {counts!r} does not take this key")
        of = _read_types("of", entry.of, GATES, len(COLOURS))
    return counts, of, _required("value", entry.value), entry.every or 1


def _read_track(entries: Sequence[_TrackEntry]) -> tuple[Stage, ...]:
    for index, entry in enumerate(entries):
        with in_entry("track", index):
            if index and entry.limit < entries[index - 1].limit:
                cause = "it is below that of the step before; give every step its own"
                raise InputError("limit", cause)
            if not index and (entry.coins or entry.lydian):
                raise InputError("players start on the first step, so it gives nothing on arrival")
    return tuple(Stage(entry.limit, entry.coins, entry.lydian, entry.points) for entry in entries)


def _identity(components: LydiaComponents) -> object:
    """The same values as `dataclasses.astuple` gives, without its slow deep copy."""
    return [
        [[getattr(item, field.name) for field in fields(item)] for item in items]
        for items in (components.cards, components.track)
    ]


COMPONENT_FORMAT = ComponentFormat(
    "lydia", Path(__file__).with_name("stand-in.toml"), _read_components, _identity
)
