"""Gems and their spelling. A handful is an int with one byte a colour, as in the core."""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import TypeAlias

from solver._errors import NotationError
from solver._text import listing, quote, suggestion

Gems: TypeAlias = int

LETTERS = "wugrky"
COLOURS = ("white", "blue", "green", "red", "black", "gold")
GOLD = 5
KEY = "w white, u blue, g green, r red, k black, y gold"

_NAMES = (
    "white whites diamond diamonds",
    "blue blues sapphire sapphires",
    "green greens emerald emeralds",
    "red reds ruby rubies",
    "black blacks onyx onyxes",
    "gold golds yellow yellows joker jokers",
)
_WORDS = {word: LETTERS[colour] for colour, words in enumerate(_NAMES) for word in words.split()}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_FILLERS = {"and", "of", "x", "gem", "gems", "token", "tokens", "chip", "chips"}
_SEPARATORS = re.compile(r"[\s,+&]+")
_ATOM = re.compile(r"[0-9]+|[a-z]+|\S")


def one(colour: int) -> Gems:
    return 1 << 8 * colour


def counts(gems: Gems) -> bytes:
    """The count of each colour, gold last."""
    return gems.to_bytes(6, "little")


def handful(by_colour: Iterable[int]) -> Gems:
    return int.from_bytes(bytes(by_colour), "little")


def total(gems: Gems) -> int:
    return sum(counts(gems))


def lacking(wanted: Gems, held: Gems) -> Gems:
    return handful(max(a - b, 0) for a, b in zip(counts(wanted), counts(held), strict=True))


@lru_cache(maxsize=8192)
def counted(gems: Gems) -> str:
    """As `2w1k1y`."""
    return "".join(f"{n}{LETTERS[colour]}" for colour, n in enumerate(counts(gems)) if n) or "-"


def repeated(gems: Gems) -> str:
    """As `wwky`."""
    return "".join(LETTERS[colour] * n for colour, n in enumerate(counts(gems)))


def in_words(gems: Gems) -> str:
    """As `2 white, 1 black and 1 gold`, or `white and blue` for one of each."""
    held = [(n, COLOURS[colour]) for colour, n in enumerate(counts(gems)) if n]
    if len(held) > 1 and all(n == 1 for n, _ in held):
        return listing(name for _, name in held)
    return listing(f"{n} {name}" for n, name in held) or "nothing"


@lru_cache(maxsize=8192)
def read_gems(text: str, field: str) -> Gems:
    """Reads letters or words, with counts before them, in any order."""
    if text.strip() in ("", "-", "0", "nothing", "none"):
        return 0
    found = [0] * 6
    numbered: set[int] = set()
    for count, letter in _pairs(text, field):
        colour = LETTERS.index(letter)
        if colour in numbered and count is not None and count > 1:
            raise NotationError(field, f"{quote(text)} counts {COLOURS[colour]} twice")
        if count is not None:
            numbered.add(colour)
        found[colour] += 1 if count is None else count
        if found[colour] > 30:
            raise NotationError(
                field, f"{quote(text)} is more {COLOURS[colour]} than the box holds"
            )
    return handful(found)


def _pairs(text: str, field: str) -> list[tuple[int | None, str]]:
    """Each letter with the count that stands before it."""
    pairs: list[tuple[int | None, str]] = []
    count: int | None = None
    for atom in _ATOM.findall(_SEPARATORS.sub(" ", text)):
        if atom in _NUMBERS or (atom.isascii() and atom.isdigit()):
            if count is not None:
                raise _dangling(text, field)
            count = _NUMBERS.get(atom) or int(atom.lstrip("0")[:4] or 0)
        elif atom not in _FILLERS or (atom == "x" and count is None):
            for letter in _WORDS.get(atom) or _letters(atom, text, field):
                pairs.append((count, letter))
                count = None
    if count is not None:
        raise _dangling(text, field)
    return pairs


def _letters(atom: str, text: str, field: str) -> str:
    strange = set(atom) - set(LETTERS)
    if strange == {"b"}:
        raise NotationError(
            field, f"b in {quote(text)} could be blue or black; write u for blue, k for black"
        )
    if strange:
        raise NotationError(
            field, f"{quote(atom)} names no gem{suggestion(atom, _WORDS) or f'; use {KEY}'}"
        )
    return atom


def _dangling(text: str, field: str) -> NotationError:
    if re.fullmatch(r"([wugrky][0-9]{1,2}){1,6}", text):
        turned = re.sub(r"([a-z])([0-9]+)", r"\2\1", text)
        return NotationError(field, f"a count stands before its letter: {turned}, not {text}")
    return NotationError(field, f"a count in {quote(text)} has no colour after it, as in 2w1k")
