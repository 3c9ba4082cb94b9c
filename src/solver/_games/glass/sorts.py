"""Materials and kinds of experience: how amounts of them are typed, printed and said."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, TypeAlias

from solver._errors import NotationError
from solver._games.presentation import Line, Tint
from solver._text import listing, quote

Counts: TypeAlias = tuple[int, ...]  # one for each sort

_ITEM = re.compile(r"([0-9]{1,3})? ?([^\W\d_]+)[ ,+]*")


class Sort(NamedTuple):
    letter: str  # as it prints
    name: str
    plural: str
    colour: Tint


@dataclass(frozen=True)
class Sorts:
    """All the materials of a set, or all its kinds of experience."""

    noun: str
    each: tuple[Sort, ...]

    def __len__(self) -> int:
        return len(self.each)

    def tally(self, sorts: Iterable[int]) -> Counts:
        found = list(sorts)
        return tuple(map(found.count, range(len(self.each))))

    def spell(self, counts: Counts) -> str:
        return "".join(text for text, _ in self.tinted(counts))

    def tinted(self, counts: Counts) -> Line:
        return [(f"{n}{sort.letter}", sort.colour) for n, sort in self._held(counts)] or [("-", "")]

    def words(self, counts: Counts) -> str:
        said = (f"{n} {sort.name if n == 1 else sort.plural}" for n, sort in self._held(counts))
        return listing(said) or "nothing"

    def legend(self) -> str:
        return ", ".join(f"{sort.letter} {sort.name}" for sort in self.each)

    @cached_property
    def _names(self) -> dict[str, int]:
        numbered = reversed(list(enumerate(self.each)))
        return {name: index for index, sort in numbered for name in (sort.name, sort.plural)}

    def named(self, word: str) -> int | None:
        return self._names.get(word)

    def read(self, text: str) -> Counts:
        """Reads `2r1s`, `srr`, `2 rubies and a sapphire`, or `-` for nothing."""
        if text in ("-", "0"):
            return self.tally(())
        found: list[int] = []
        rest = re.sub(r"(?<![^ ,])an? (?=\w\w)", "", text.replace(" and ", " "))
        while item := _ITEM.match(rest):
            first, *others = self._sorts_in(item[2], text)
            if item[1] and not int(item[1]):
                raise NotationError(f"{quote(text)} has a count of 0; leave that {self.noun} out")
            found += [first] * int(item[1] or 1) + others
            rest = rest[item.end() :]
        if rest or not found:
            raise NotationError(
                f"cannot read {quote(text)}: a count stands before its letter, as in "
                f"2{self.each[0].letter}; the letters are {self.legend()}"
            )
        return self.tally(found)

    def _sorts_in(self, word: str, text: str) -> list[int]:
        if (sort := self.named(word)) is not None:
            return [sort]
        letters = [sort.letter.lower() for sort in self.each]
        # `red` is more likely a colour than a ruby, an emerald and a diamond.
        if not set(word) <= set(letters) or any(word == sort.colour for sort in self.each):
            place = "" if word == text else f" in {quote(text)}"
            raise NotationError(f"{quote(word)}{place} names no {self.noun}; use {self.legend()}")
        return [letters.index(letter) for letter in word]

    def _held(self, counts: Counts) -> list[tuple[int, Sort]]:
        return [(n, sort) for n, sort in zip(counts, self.each, strict=True) if n]


def lacking(needed: Counts, held: Counts) -> Counts:
    return tuple(max(need - have, 0) for need, have in zip(needed, held, strict=True))
