"""The cards and the influence track of Lions of Lydia, and how their file is read."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count, product
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias, TypeVar

from msgspec import Meta

from solver._core.games.lydia import rules as core
from solver._core.games.lydia.rules import CARD_LIMIT, COIN_LIMIT
from solver._errors import InputError, NotationError
from solver._games.components import (
    ComponentFormat,
    StrictTable,
    TomlTable,
    in_entry,
    read_notation,
    validate,
)
from solver._games.lydia.board import COLOURS, KINDS, MERCHANTS, Card, Goods, Kind, Scoring, Stage
from solver._games.lydia.pieces import (
    GATE_ALPHABET,
    GOODS_ALPHABET,
    MERCHANT_ALPHABET,
    Alphabet,
    card_shorthand,
    card_words,
    goods_words,
    read_goods,
)
from solver._games.presentation import Section
from solver._text import listing, plural, quote, suggestion

MOST_POINTS = 30  # printed on a card, or scored for each thing that a purple card counts
MOST_PAID = 3  # of one good, by one card
# Of one good, by all the cards of a deal. Developing doubles it, and the core's count of the good
# must stay below 128 when that is added to what a player holds.
MOST_INCOME = 54
MOST_DEALT = {kind: core.cards_dealt(number, 4) for number, kind in enumerate(KINDS)}
# The merchants that a card can pay for. A craftsman acts as one of them.
EARNERS = MERCHANTS[:-1]
Countable: TypeAlias = Literal[
    "cards", "silver", "gold", "purple", "bag", "goods", "influence", "developed"
]
_NAME = re.compile(r"[a-z](?:[a-z0-9-]{0,8}[a-z0-9])?")
_MOVE_WORDS = re.compile(
    "draw|drew|keep|swap|place|accept|decline|king|influence|convert|buy|develop|stop|done|pass"
    "|take|pay|copy|from|free|none|put|gate|advance|upgrade|croesus"
)

T = TypeVar("T")
Name = TypeVar("Name", bound=str)


class CoreCard(NamedTuple):
    """A card in the core's numbers. A set's id is a hash of these, so they must not change."""

    kind: int
    name: str
    colour: int | None
    cost: int  # one byte for each good, lowest first
    merchants: list[int]
    gates: list[int]
    pays: int  # the same
    points: int
    counts: str
    of: list[int]
    value: int
    every: int


@dataclass(frozen=True, eq=False)  # a cache key, so it hashes by identity
class LydiaComponents:
    """The core numbers a card by its place in `cards`."""

    cards: tuple[Card, ...]  # basic sides, by kind and then name, whatever the order in the file
    track: tuple[Stage, ...]
    listed: tuple[Card, ...]  # the cards in the order of the file

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {card.name: number for number, card in enumerate(self.cards)}

    @cached_property
    def developed_cards(self) -> tuple[Card, ...]:
        return tuple(map(_developed_side, self.cards))

    def card(self, name: str, developed: bool = False) -> Card:
        return (self.developed_cards if developed else self.cards)[self.numbers[name]]

    def read_card(self, text: str) -> Card:
        """A card by its name, with or without hyphens, or by its cost if no other has the same."""
        if text in self.numbers:
            return self.card(text)
        bare = text.replace("-", "").replace(" ", "")
        matches = [card for card in self.cards if card.name.replace("-", "") == bare]
        try:
            matches = matches or [card for card in self.cards if card.cost == read_goods(text)]
        except NotationError:
            matches = []
        if len(matches) > 1:
            names = listing((card.name for card in matches), "or")
            raise NotationError(f"{quote(text)} could be {names}; give the card's name")
        if not matches:
            raise NotationError(f"no card is called {quote(text)}{suggestion(text, self.numbers)}")
        return matches[0]

    def read_face(self, text: str) -> Card:
        """As `read_card`, but a final + means the developed side."""
        card = self.read_card(text.removesuffix("+"))
        return self.card(card.name, developed=True) if text.endswith("+") else card

    @cached_property
    def for_core(self) -> tuple[list[CoreCard], list[tuple[int, int, bool, int]]]:
        """The cards and the track as `LydiaRules` takes them."""
        track = [(s.limit or CARD_LIMIT, s.coins, s.lydian, s.points) for s in self.track]
        return list(map(_core_card, self.cards)), track


def _core_card(card: Card) -> CoreCard:
    scoring = card.scoring or Scoring("", (), 0, 1)
    counted = MERCHANTS if scoring.counts == "bag" else GOODS_ALPHABET.names
    return CoreCard(
        KINDS.index(card.kind),
        card.name,
        COLOURS.index(card.colour) if card.colour else None,
        int.from_bytes(card.cost.as_tuple(), "little"),
        list(map(MERCHANTS.index, card.merchants)),
        list(map(COLOURS.index, card.gates)),
        int.from_bytes(card.pays.as_tuple(), "little"),
        card.points,
        scoring.counts,
        list(map(counted.index, scoring.of)),
        scoring.value,
        scoring.every,
    )


def _developed_side(card: Card) -> Card:
    pays = Goods(*(2 * paid for paid in card.pays.as_tuple()))
    scoring = card.scoring and replace(card.scoring, value=2 * card.scoring.value)
    return _worded(
        replace(card, pays=pays, points=2 * card.points, scoring=scoring, developed=True)
    )


def _worded(card: Card) -> Card:
    return replace(card, words=card_words(card), shorthand=card_shorthand(card))


# The file.


class _CardEntry(StrictTable):
    cost: str
    name: str | None = None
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
    limit: Annotated[int, Meta(ge=1, le=CARD_LIMIT)] = CARD_LIMIT  # the default is no limit
    coins: Annotated[int, Meta(ge=0, le=COIN_LIMIT)] = 0
    lydian: bool = False
    points: Annotated[int, Meta(ge=0, le=99)] = 0


_Track: TypeAlias = Annotated[list[_TrackEntry], Meta(min_length=2, max_length=core.TRACK_LIMIT)]


class _File(StrictTable):
    """Each deck must be large enough to deal a four-player game."""

    start: Annotated[list[_CardEntry], Meta(min_length=4, max_length=4)]
    silver: Annotated[
        list[_CardEntry], Meta(min_length=MOST_DEALT["silver"], max_length=CARD_LIMIT)
    ]
    gold: Annotated[list[_CardEntry], Meta(min_length=MOST_DEALT["gold"], max_length=CARD_LIMIT)]
    purple: Annotated[
        list[_PurpleEntry], Meta(min_length=MOST_DEALT["purple"], max_length=CARD_LIMIT)
    ]
    track: _Track


class _PartialFile(StrictTable):
    track: _Track
    start: Annotated[list[_CardEntry], Meta(min_length=0, max_length=4)]
    silver: Annotated[list[_CardEntry], Meta(min_length=0, max_length=CARD_LIMIT)]
    gold: Annotated[list[_CardEntry], Meta(min_length=0, max_length=CARD_LIMIT)]
    purple: Annotated[list[_PurpleEntry], Meta(min_length=0, max_length=CARD_LIMIT)]


def _read_components(file: _File | _PartialFile) -> LydiaComponents:
    names = _card_names({kind: [entry.name for entry in getattr(file, kind)] for kind in KINDS})
    cards: dict[str, Card] = {}
    for kind in KINDS:
        for index, entry in enumerate(getattr(file, kind)):
            with in_entry(kind, index, entry.name):
                card = _read_card_entry(entry, kind, names[kind][index])
                if card.name in cards:
                    raise InputError("name", "another card has the same name")
                if kind == "start" and card.colour in (other.colour for other in cards.values()):
                    raise InputError("colour", "another start card has the same colour")
                cards[card.name] = card
    if len(cards) > CARD_LIMIT:
        raise InputError(f"the set has {len(cards)} cards, and the limit is {CARD_LIMIT}")
    _check_deal(cards.values())
    ordered = sorted(cards.values(), key=lambda card: (KINDS.index(card.kind), card.name))
    return LydiaComponents(tuple(ordered), _read_track(file.track), tuple(cards.values()))


def _card_names(given: Mapping[Kind, Sequence[str | None]]) -> dict[Kind, list[str]]:
    """A card without a name gets its kind and its place in the list, or the next free number."""
    taken = {name for names in given.values() for name in names}

    def free_name(kind: Kind, place: int) -> str:
        name = next(name for number in count(place) if (name := f"{kind}{number}") not in taken)
        taken.add(name)
        return name

    return {
        kind: [name or free_name(kind, place) for place, name in enumerate(names, 1)]
        for kind, names in given.items()
    }


def _check_deal(cards: Collection[Card]) -> None:
    """No deal may overflow the core's list of legal steps, or its one-byte count of a good."""
    ways = _most_dealt((card.kind, len(core.payments(card.cost.as_tuple()))) for card in cards)
    if ways >= core.STEP_LIMIT:
        raise InputError(
            "cost",
            f"the cards of one deal could be paid for in {ways} ways, "
            f"and the limit is {core.STEP_LIMIT - 1}",
        )
    for merchant, gate in product(EARNERS, COLOURS):
        paying = [card for card in cards if merchant in card.merchants and gate in card.gates]
        if len(paying) * MOST_PAID <= MOST_INCOME:
            continue
        for good, letter in GOODS_ALPHABET.letters.items():
            income = _most_dealt((card.kind, card.pays[good]) for card in paying)
            if income > MOST_INCOME:
                raise InputError(
                    "pays",
                    f"the cards of one deal could pay {income}{letter} "
                    f"for one merchant, and the limit is {MOST_INCOME}",
                )


def _most_dealt(amounts: Iterable[tuple[Kind, int]]) -> int:
    """The greatest sum over the cards of one deal, given each card's kind and amount."""
    ranked = sorted(amounts, reverse=True)
    return sum(
        sum([amount for card_kind, amount in ranked if card_kind == kind][:dealt])
        for kind, dealt in MOST_DEALT.items()
    )


def _read_card_entry(entry: _CardEntry, kind: Kind, name: str) -> Card:
    if not _NAME.fullmatch(name):
        raise InputError("name", "use up to 10 letters, digits and hyphens, with a letter first")
    if _MOVE_WORDS.fullmatch(name):
        raise InputError("name", "moves use this word")
    colour = None
    if kind == "start" or entry.colour is not None:
        colour = read_notation("colour", _required("colour", entry.colour), GATE_ALPHABET.read_one)
    cost = read_notation("cost", entry.cost, read_goods)
    if cost.total > COIN_LIMIT:
        raise InputError("cost", f"{cost.total} goods, and the limit is {COIN_LIMIT}")
    if (ways := len(core.payments(cost.as_tuple()))) > core.PAYMENT_LIMIT:
        cause = f"it can be paid in {ways} ways, and the limit is {core.PAYMENT_LIMIT}"
        raise InputError("cost", cause)
    card = Card(
        name, kind, colour, cost, (), (), Goods(), entry.points, _read_scoring(entry),
        developed=False, words="", shorthand="",
    )  # fmt: skip
    if (entry.merchant, entry.gates, entry.pays) == (None, None, None):
        return _worded(card)
    merchants = _read_types("merchant", entry.merchant, MERCHANT_ALPHABET, EARNERS)
    if "craftsman" in merchants:
        raise InputError(
            "merchant", "a craftsman acts as the merchant that it copies, so name that"
        )
    gates = _read_types("gates", entry.gates, GATE_ALPHABET)
    pays = read_notation("pays", _required("pays", entry.pays), read_goods)
    if not 1 <= max(pays.as_tuple()) <= MOST_PAID:
        raise InputError("pays", f"a basic side pays 1 to {MOST_PAID} of each good that it names")
    return _worded(replace(card, merchants=merchants, gates=gates, pays=pays))


def _required(key: str, value: T | None) -> T:
    """The value of a key that only some cards need."""
    if value is None:
        raise InputError(key, "missing")
    return value


def _read_types(
    key: str, text: str | None, alphabet: Alphabet[Name], any_means: tuple[Name, ...] = ()
) -> tuple[Name, ...]:
    """Some of the alphabet's types, each once. By default, "any" means all of them."""
    text = _required(key, text)
    if text in ("any", "all"):
        return any_means or alphabet.names
    if not (types := tuple(dict.fromkeys(read_notation(key, text, alphabet.read)))):
        raise InputError(key, 'name at least one, or write "any"')
    return types


def _read_scoring(entry: _CardEntry) -> Scoring | None:
    if not isinstance(entry, _PurpleEntry) or all(
        given is None for given in (entry.counts, entry.of, entry.value, entry.every)
    ):
        return None
    counts = _required("counts", entry.counts)
    of: tuple[str, ...] = ()
    if counts == "bag":
        of = _read_types("of", entry.of, MERCHANT_ALPHABET)
    elif counts == "goods":
        of = _read_types("of", entry.of, GOODS_ALPHABET)
    elif entry.of is not None:
        if counts in ("influence", "developed"):
            raise InputError("of", f"a card that counts {counts!r} does not take this key")
        of = _read_types("of", entry.of, GATE_ALPHABET)
    return Scoring(counts, of, _required("value", entry.value), entry.every or 1)


def _read_track(entries: Sequence[_TrackEntry]) -> tuple[Stage, ...]:
    stages = []
    for index, entry in enumerate(entries):
        with in_entry("track", index):
            if index and entry.limit < entries[index - 1].limit:
                cause = "it is below that of the step before; give every step its own"
                raise InputError("limit", cause)
            if not index and (entry.coins or entry.lydian):
                raise InputError("players start on the first step, so it gives nothing on arrival")
        limit = entry.limit if entry.limit < CARD_LIMIT else None
        stages.append(Stage(limit, entry.coins, entry.lydian, entry.points))
    return tuple(stages)


def _listed_card_words(card: Card) -> str:
    colour = f" ({card.colour})" if card.colour else ""
    return f"{card.name}{colour} costs {goods_words(card.cost)}: {card.words}"


def _stage_words(number: int, stage: Stage) -> str:
    facts = [
        f"at most {plural(stage.limit, 'card')}" if stage.limit else "no card limit",
        stage.coins and f"gives {plural(stage.coins, 'coin')}",
        stage.lydian and "frees a Lydian",
        stage.points and f"scores {plural(stage.points, 'point')}",
    ]
    return f"Step {number}: {'; '.join(fact for fact in facts if fact)}"


class LydiaFormat(ComponentFormat[LydiaComponents]):
    game = "lydia"
    stand_in = Path(__file__).with_name("stand-in.toml")
    card_lists = KINDS
    card_fields = tuple(f"side{number}" for number in range(1, core.MARKET_SIDES + 1))
    card_verbs = ("buy", "develop")

    def read(self, table: TomlTable, *, partial: bool) -> LydiaComponents:
        return _read_components(
            validate(table, _PartialFile) if partial else validate(table, _File)
        )

    def identity(self, contents: LydiaComponents) -> object:
        return contents.for_core

    def as_written(self, table: TomlTable) -> TomlTable:
        """Every card gets its name, which must no longer depend on its place in the list."""
        names = _card_names({kind: [each.get("name") for each in table[kind]] for kind in KINDS})
        written: TomlTable = {}
        for kind in KINDS:
            pairs = zip(names[kind], table[kind], strict=True)
            written[kind] = [{"name": ""} | entry | {"name": name} for name, entry in pairs]
        return written | {"track": table["track"]}

    def pieces(self, contents: LydiaComponents) -> dict[str, Sequence[object]]:
        cards: dict[str, Sequence[object]] = {
            kind: [card for card in contents.listed if card.kind == kind] for kind in KINDS
        }
        return cards | {"track": contents.track}

    def describe(self, contents: LydiaComponents) -> list[Section]:
        sections = []
        for kind in KINDS:
            lines = [_listed_card_words(card) for card in contents.listed if card.kind == kind]
            sections.append(Section(plural(len(lines), f"{kind} card"), tuple(lines)))
        track = tuple(_stage_words(*step) for step in enumerate(contents.track))
        return [*sections, Section("The influence track", track)]

    def assumptions(self, contents: LydiaComponents) -> list[str]:
        sentences = [
            "Only part of the box is entered. The market is never refilled, so the other cards "
            "make no difference to a game on the table, and a dealt game leaves them out."
        ]
        if contents.track == self.open(None).contents.track:
            sentences.append("The influence track is still the stand-in's.")
        return sentences

    def matching_cards(self, old: LydiaComponents, new: LydiaComponents) -> dict[str, str]:
        """A corrected card has kept its name, and a renamed one has kept all else."""
        added = {
            replace(card, name=""): card.name for card in new.cards if card.name not in old.numbers
        }
        names = {
            card.name: card.name
            if card.name in new.numbers
            else added.pop(replace(card, name=""), "")
            for card in old.cards
        }
        return {name: match for name, match in names.items() if match}


COMPONENT_FORMAT = LydiaFormat()
