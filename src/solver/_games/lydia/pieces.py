"""Merchants and goods: counted one type to a byte, as the core does, and spelled by letter."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from solver._errors import NotationError
from solver._text import listing, plural, quote

COLOURS = ("red", "blue", "green", "yellow")
LYDIAN, CRAFTSMAN = 4, 5
COIN = 4
FOUNTAIN = 4  # as a place; the gates have the numbers of their colours
BAG_SIZE = 4
RESOURCE_CAP, COIN_CAP = 6, 12
ONE_OF_EACH = 0x01010101


def one(index: int) -> int:
    return 1 << 8 * index


def count(counts: int, index: int) -> int:
    return counts >> 8 * index & 0xFF


def total(counts: int) -> int:
    return sum(counts.to_bytes(8, "little"))


def covers(held: int, needed: int) -> bool:
    return all(count(held, index) >= count(needed, index) for index in range(COIN + 1))


def spread(counts: int) -> list[int]:
    """Each piece's type, in order."""
    return [index for index, n in enumerate(counts.to_bytes(8, "little")) for _ in range(n)]


def members(bits: int) -> list[int]:
    return [index for index in range(bits.bit_length()) if bits >> index & 1]


def bits_of(indices: Iterable[int]) -> int:
    return sum(1 << index for index in set(indices))


@dataclass(frozen=True)
class Alphabet:
    """The types of one sort of piece. Input may repeat letters, count them, or use words."""

    noun: str
    letters: str
    names: tuple[str, ...]
    synonyms: Mapping[str, int]

    @cached_property
    def _spellings(self) -> tuple[dict[str, int], re.Pattern[str]]:
        known = {
            **{letter: index for index, letter in enumerate(self.letters.lower())},
            **{name.lower(): index for index, name in enumerate(self.names)},
            **self.synonyms,
        }
        words = "|".join(f"{w}s?" if len(w) > 1 else w for w in sorted(known, key=len)[::-1])
        return known, re.compile(rf"([1-9][0-9]?)? ?({words})(?:[ ,+]|and )*")

    def read(self, text: str) -> int:
        if text in ("-", "0", "none", "nothing"):
            return 0
        known, item = self._spellings
        found, at = [0] * len(self.letters), 0
        while at < len(text) or not at:
            if not (match := item.match(text, at)):
                raise NotationError(f"cannot read {quote(text)} as {self.noun}: use {self.key()}")
            index = known.get(match[2], known.get(match[2][:-1], 0))
            found[index] += int(match[1] or 1)
            at = match.end()
        if max(found) > 60:
            raise NotationError(f"{quote(text)} is far more than the box holds")
        return int.from_bytes(bytes(found), "little")

    def read_one(self, text: str) -> int:
        found = spread(self.read(text))
        if len(found) != 1:
            raise NotationError(f"name just one of {self.key()}, not {quote(text)}")
        return found[0]

    def key(self) -> str:
        pairs = zip(self.letters, self.names, strict=True)
        return ", ".join(f"{letter} ({name})" for letter, name in pairs)

    def repeated(self, counts: int) -> str:
        return "".join(self.letters[index] for index in spread(counts)) or "-"

    def counted(self, counts: int) -> str:
        items = ((count(counts, index), letter) for index, letter in enumerate(self.letters))
        return "".join(f"{n}{letter}" for n, letter in items if n) or "-"

    def named(self, counts: int) -> dict[str, int]:
        return {name.lower(): count(counts, index) for index, name in enumerate(self.names)}


# Splendor's notation has u for blue, and the habit does no harm here.
_SYNONYMS = {"u": 1, "meat": 0, "stone": 1, "amphora": 2, "amphorae": 2, "grain": 3}
GATES = Alphabet("gates", "rbgy", COLOURS, _SYNONYMS)
GOODS = Alphabet("goods", "rbgyc", (*COLOURS, "coin"), _SYNONYMS)
MERCHANTS = Alphabet(
    "merchants",
    "rbgyLC",
    (*COLOURS, "Lydian", "craftsman"),
    {**_SYNONYMS, "gold": LYDIAN, "craftsmen": CRAFTSMAN},
)


def goods_words(goods: int) -> str:
    parts = [f"{n} {colour}" for i, colour in enumerate(COLOURS) if (n := count(goods, i))]
    coins = [plural(count(goods, COIN), "coin")] if count(goods, COIN) else []
    return listing(parts + coins) or "nothing"


def merchant_words(merchant: int) -> str:
    return "craftsman" if merchant == CRAFTSMAN else f"{MERCHANTS.names[merchant]} merchant"


def place_words(place: int) -> str:
    return "the fountain" if place == FOUNTAIN else f"the {COLOURS[place]} gate"
