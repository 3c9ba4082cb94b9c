"""How merchants, gates, goods and cards are read and written, in letters and in words."""

import re
from collections.abc import Iterable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from solver._errors import NotationError
from solver._games.lydia.board import COLOURS, MERCHANTS, Card, Goods
from solver._text import listing, plural, quote

Name = TypeVar("Name", bound=str, covariant=True)

MOST_OF_A_TYPE = 60  # in one text; the core keeps each count in six bits


class Alphabet(Generic[Name]):
    """The types of one sort of piece. Input may repeat letters, count them, or use words."""

    def __init__(
        self, noun: str, names: tuple[Name, ...], letters: str, synonyms: Mapping[str, str]
    ) -> None:
        self.noun, self.names = noun, names
        self.letters: dict[str, str] = dict(zip(names, letters, strict=True))
        self._spellings = {letter.lower(): name for name, letter in self.letters.items()}
        self._spellings |= {name: name for name in names} | dict(synonyms)

    @cached_property
    def _item(self) -> re.Pattern[str]:
        """An optional count, a letter or a word, and any separator."""
        longest_first = sorted(self._spellings, key=len, reverse=True)
        words = "|".join(f"{word}s?" if len(word) > 1 else word for word in longest_first)
        return re.compile(rf"([1-9][0-9]?)? ?({words})(?:[ ,+]|and )*")

    def read_counts(self, text: str) -> list[int]:
        """How many of each type the text names: "2r b" gives [2, 1, 0, ...]."""
        counts: dict[str, int] = dict.fromkeys(self.names, 0)
        if text in ("-", "0", "none", "nothing"):
            return list(counts.values())
        start = 0
        while start < len(text) or not start:
            if not (match := self._item.match(text, start)):
                raise NotationError(f"cannot read {quote(text)} as {self.noun}: use {self.key()}")
            name = self._spellings.get(match[2]) or self._spellings[match[2].removesuffix("s")]
            counts[name] += int(match[1] or 1)
            start = match.end()
        if max(counts.values()) > MOST_OF_A_TYPE:
            raise NotationError(f"{quote(text)} is far more than the box holds")
        return list(counts.values())

    def read(self, text: str) -> tuple[Name, ...]:
        return self.repeat(self.read_counts(text))

    def read_one(self, text: str) -> Name:
        pieces = self.read(text)
        if len(pieces) != 1:
            raise NotationError(f"name just one of {self.key()}, not {quote(text)}")
        return pieces[0]

    def repeat(self, counts: Iterable[int]) -> tuple[Name, ...]:
        """Each type's name, as many times as its count."""
        pairs = zip(self.names, counts, strict=True)
        return tuple([name for name, count in pairs for _ in range(count)])

    def spell(self, pieces: Iterable[str]) -> str:
        """As `rrb`."""
        return "".join([self.letters[piece] for piece in pieces]) or "-"

    def spell_counts(self, counts: Iterable[int]) -> str:
        """As `2r1b`."""
        pairs = zip(counts, self.letters.values(), strict=True)
        return "".join([f"{count}{letter}" for count, letter in pairs if count]) or "-"

    def key(self) -> str:
        return ", ".join(f"{letter} ({in_prose(name)})" for name, letter in self.letters.items())


# Splendor's notation has u for blue, and the habit does no harm here.
_SYNONYMS = {"u": "blue", "meat": "red", "stone": "blue", "grain": "yellow"}
_SYNONYMS |= {"amphora": "green", "amphorae": "green"}
GATE_ALPHABET = Alphabet("gates", COLOURS, "rbgy", _SYNONYMS)
GOODS_ALPHABET = Alphabet("goods", tuple(Goods()), "rbgyc", _SYNONYMS)
MERCHANT_ALPHABET = Alphabet(
    "merchants", MERCHANTS, "rbgyLC", _SYNONYMS | {"gold": "lydian", "craftsmen": "craftsman"}
)
# Of a colour, a merchant or a good.
LETTERS = MERCHANT_ALPHABET.letters | GOODS_ALPHABET.letters


def read_goods(text: str) -> Goods:
    return Goods(*GOODS_ALPHABET.read_counts(text))


def spell_goods(goods: Goods) -> str:
    return GOODS_ALPHABET.spell_counts(goods.as_tuple())


def spell_card(card: Card) -> str:
    return card.name + "+" * card.developed


def in_prose(name: str) -> str:
    """The name of a colour, a merchant or a good, as a sentence writes it."""
    return "Lydian" if name == "lydian" else name


def goods_words(goods: Goods) -> str:
    *resources, coins = goods.as_tuple()
    words = [f"{count} {colour}" for colour, count in zip(COLOURS, resources, strict=True) if count]
    return listing([*words, plural(coins, "coin")] if coins else words) or "nothing"


def merchant_words(merchant: str | None) -> str:
    return "craftsman" if merchant == "craftsman" else f"{in_prose(str(merchant))} merchant"


def place_words(place: str | None) -> str:
    return "the fountain" if place == "fountain" else f"the {place} gate"


def card_words(card: Card) -> str:
    """What the card gives, as "1 point; a red merchant at the red gate pays 1 red"."""
    phrases = [plural(card.points, "point")] if card.points else []
    if card.merchants:
        merchants = listing(map(in_prose, card.merchants), "or")
        gates = "any gate" if card.gates == COLOURS else place_words(listing(card.gates, "or"))
        phrases.append(f"a {merchants} merchant at {gates} pays {goods_words(card.pays)}")
    if scoring := card.scoring:
        types = listing(map(in_prose, scoring.of), "or")
        noun = {
            "cards": f"{types} silver or gold card".lstrip(),
            "bag": f"{types} merchant",
            "goods": types if types == "coin" else f"{types} resource",
            "influence": "influence step",
        }.get(scoring.counts, f"{types} {scoring.counts} card".lstrip())
        unit = noun if scoring.every == 1 else plural(scoring.every, noun)
        in_bag = " in the bag" * (scoring.counts == "bag")
        phrases.append(f"{plural(scoring.value, 'point')} per {unit}{in_bag}")
    return "; ".join(phrases) or "nothing"


def card_shorthand(card: Card) -> str:
    """What the card gives, as "1pt r at r: 1r"."""
    phrases = [f"{card.points}pt"] if card.points else []
    if card.merchants:
        gates = "any" if card.gates == COLOURS else GATE_ALPHABET.spell(card.gates)
        merchants = MERCHANT_ALPHABET.spell(card.merchants)
        phrases.append(f"{merchants} at {gates}: {spell_goods(card.pays)}")
    if scoring := card.scoring:
        nouns = {"cards": "silver/gold", "bag": "in bag", "goods": "held"}
        every = str(scoring.every) if scoring.every > 1 else ""
        types = "".join(LETTERS[name] for name in scoring.of)
        unit = " ".join(filter(None, [every, types, nouns.get(scoring.counts, scoring.counts)]))
        phrases.append(f"{scoring.value}pt per {unit}")
    return " ".join(phrases)
