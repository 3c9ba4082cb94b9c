"""Reads and spells a set of gems, such as `2w1k`, `wwk` or "two white and a black"."""

import re
from functools import lru_cache

from solver._errors import NotationError
from solver._games.splendor.board import Gems
from solver._text import listing, quote, suggestion

LETTERS = "wugrky"
COLOURS = tuple(Gems())  # gold last
LETTER_KEY = "w white, u blue, g green, r red, k black, y gold"

_SYNONYMS = (
    "white whites diamond diamonds",
    "blue blues sapphire sapphires",
    "green greens emerald emeralds",
    "red reds ruby rubies",
    "black blacks onyx onyxes",
    "gold golds yellow yellows joker jokers",
)
_WORDS = {word: LETTERS[colour] for colour, words in enumerate(_SYNONYMS) for word in words.split()}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_FILLERS = {"and", "of", "x", "gem", "gems", "token", "tokens", "chip", "chips"}
_SEPARATORS = re.compile(r"[\s,+&]+")
_ATOM = re.compile(r"[0-9]+|[a-z]+|\S")  # a number, a word, or any other character
_MOST_OF_A_COLOUR = 30  # beyond any real count, and within what the core can hold


@lru_cache(maxsize=8192)
def spell_counts(counts: tuple[int, ...]) -> str:
    """As `2w1k1y`, from a count for each colour."""
    return "".join([f"{n}{letter}" for n, letter in zip(counts, LETTERS, strict=True) if n]) or "-"


def counted(gems: Gems) -> str:
    """As `2w1k1y`."""
    return spell_counts(gems.counts())


def repeated(gems: Gems) -> str:
    """As `wwky`."""
    return "".join(letter * n for n, letter in zip(gems.counts(), LETTERS, strict=True))


@lru_cache(maxsize=8192)
def in_words(gems: Gems) -> str:
    """As `2 white, 1 black and 1 gold`, or `white and blue` for one of each."""
    present = {colour: n for colour, n in gems.items() if n}
    if len(present) > 1 and set(present.values()) == {1}:
        return listing(present)
    return listing(f"{n} {colour}" for colour, n in present.items()) or "nothing"


@lru_cache(maxsize=8192)
def read_gems(text: str, field: str) -> Gems:
    """Reads letters or words, with counts before them, in any order."""
    if text.strip() in ("", "-", "0", "nothing", "none"):
        return Gems()
    counts = dict.fromkeys(COLOURS, 0)
    numbered: set[str] = set()
    for count, letter in _counts_and_letters(text, field):
        colour = COLOURS[LETTERS.index(letter)]
        if colour in numbered and count is not None and count > 1:
            raise NotationError(field, f"{quote(text)} counts {colour} twice")
        if count is not None:
            numbered.add(colour)
        counts[colour] += 1 if count is None else count
        if counts[colour] > _MOST_OF_A_COLOUR:
            raise NotationError(field, f"{quote(text)} is more {colour} than the box holds")
    return Gems(**counts)


def _counts_and_letters(text: str, field: str) -> list[tuple[int | None, str]]:
    """Each letter with the count that stands before it, if any."""
    pairs: list[tuple[int | None, str]] = []
    count: int | None = None
    for atom in _ATOM.findall(_SEPARATORS.sub(" ", text)):
        if atom in _NUMBERS or (atom.isascii() and atom.isdigit()):
            if count is not None:
                raise _count_without_colour(text, field)
            count = _NUMBERS.get(atom) or int(atom.lstrip("0")[:4] or 0)
        elif atom not in _FILLERS or (atom == "x" and count is None):
            for letter in _WORDS.get(atom) or _checked_letters(atom, text, field):
                pairs.append((count, letter))
                count = None
    if count is not None:
        raise _count_without_colour(text, field)
    return pairs


def _checked_letters(atom: str, text: str, field: str) -> str:
    unknown = set(atom) - set(LETTERS)
    if unknown == {"b"}:
        raise NotationError(
            field, f"b in {quote(text)} could be blue or black; write u for blue, k for black"
        )
    if unknown:
        raise NotationError(
            field, f"{quote(atom)} names no gem{suggestion(atom, _WORDS) or f'; use {LETTER_KEY}'}"
        )
    return atom


def _count_without_colour(text: str, field: str) -> NotationError:
    if re.fullmatch(r"([wugrky][0-9]{1,2}){1,6}", text):
        swapped = re.sub(r"([a-z])([0-9]+)", r"\2\1", text)
        return NotationError(field, f"a count stands before its letter: {swapped}, not {text}")
    return NotationError(field, f"a count in {quote(text)} has no colour after it, as in 2w1k")
