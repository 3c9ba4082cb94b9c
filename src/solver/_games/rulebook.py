"""The rules as a newcomer reads them: in words, without notation."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Option:
    """A house rule, a module or a difficulty."""

    name: str  # for `rules=`
    title: str
    words: str
    players: tuple[int, ...] = ()  # the seat counts that allow it; empty if all do
    excludes: tuple[str, ...] = ()  # the options that it cannot be mixed with


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    paragraphs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The rules of one game as it is set up. The sections already take in its options."""

    title: str
    options: tuple[Option, ...]  # in force
    custom_set: str | None  # its id
    sections: tuple[Section, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def section(heading: str, *paragraphs: str) -> Section:
    """Empty paragraphs are left out, so that one may depend on an option."""
    return Section(heading, tuple(filter(None, paragraphs)))


def in_force(offered: Iterable[Option], names: Iterable[str]) -> tuple[Option, ...]:
    chosen = set(names)
    return tuple(option for option in offered if option.name in chosen)
