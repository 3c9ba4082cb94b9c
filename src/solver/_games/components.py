"""Component files: a game's cards, tracks and dice, written in TOML by an owner of the box."""

import hashlib
import json
import tomllib
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from solver._errors import InputError, NotationError
from solver._files import read_text
from solver.text import unfenced

FORMAT = 1
INVENTIONS = 20  # tries at a random set

T = TypeVar("T")


class Entry:
    """One table of a file. A field without a default is required, and errors name the entry."""

    def __init__(self, where: str, table: Mapping[str, Any]) -> None:
        self.where = where
        self._table = table
        self._known: set[str] = set()
        self._children: list[Entry] = []

    def __contains__(self, key: str) -> bool:
        self._known.add(key)
        return key in self._table

    def error(self, key: str, cause: str) -> InputError:
        return InputError([key] if key else [], cause, source=self.where)

    def integer(self, key: str, low: int, high: int, default: int | None = None) -> int:
        value = self._get(key, default)
        if type(value) is not int or not low <= value <= high:
            cause = f"expected a whole number from {low} to {high}, not {_shown(value)}"
            raise self.error(key, cause)
        return value

    def flag(self, key: str, default: bool = False) -> bool:
        value = self._get(key, default)
        if not isinstance(value, bool):
            raise self.error(key, f"expected true or false, not {_shown(value)}")
        return value

    def text(self, key: str, default: str | None = None) -> str:
        return self._text(key, self._get(key, default))

    def texts(self, key: str, least: int, most: int) -> tuple[str, ...]:
        return tuple(self._text(key, item) for item in self._list(key, least, most))

    def choice(self, key: str, options: Collection[str], default: str | None = None) -> str:
        """One of the options, which are in lower case."""
        value = self.text(key, default).lower()
        if value not in options:
            raise self.error(key, f"expected one of {', '.join(options)}, not {_shown(value)}")
        return value

    def parsed(self, key: str, reader: Callable[[str], T], default: str | None = None) -> T:
        """Text in the game's notation. The reader gets it in lower case, without spaces."""
        text = "".join(self.text(key, default).lower().split())
        try:
            return reader(text)
        except InputError as error:
            raise self.error(key, str(error)) from None

    def entries(self, key: str, least: int, most: int) -> list["Entry"]:
        """The tables `[[key]]`, each named by its number and by its `name`, if it has one."""
        tables = self._list(key, least, most)
        return [self._child(f"{key} {n}", table) for n, table in enumerate(tables, 1)]

    def refuse_unread(self) -> None:
        """A key that nothing read is a slip, which would otherwise change the set unnoticed."""
        for key in self._table:
            if key not in self._known:
                known = ", ".join(sorted(self._known))
                raise self.error(_shown(key), f"unknown key; this entry takes {known}")
        for child in self._children:
            child.refuse_unread()

    def _get(self, key: str, default: object) -> Any:
        if key in self:
            return self._table[key]
        if default is None:
            near = get_close_matches(key, self._table.keys() - self._known, 1, 0.7)
            raise self.error(key, f"missing; is {near[0]!r} a slip for it?" if near else "missing")
        return default

    def _list(self, key: str, least: int, most: int) -> list[Any]:
        value = self._get(key, None if least else [])
        if not isinstance(value, list):
            raise self.error(key, f"expected a list, not {_shown(value)}")
        if not least <= len(value) <= most:
            wanted = str(most) if least == most else f"{least} to {most}"
            raise self.error(key, f"expected {wanted} entries, not {len(value)}")
        return value

    def _text(self, key: str, value: object) -> str:
        if not isinstance(value, str):
            raise self.error(key, f"expected text in quotes, not {_shown(value)}")
        text = " ".join(value.split())
        if not text.isprintable():
            raise self.error(key, f"{_shown(text)} holds a character that cannot be printed")
        return text

    def _child(self, label: str, table: object) -> "Entry":
        if not isinstance(table, dict):
            raise self.error(label, f"expected a table, not {_shown(table)}")
        if isinstance(name := table.get("name"), str):
            label += f" ({_shown(name)})"
        self._children.append(Entry(f"{self.where}: {label}", table))
        return self._children[-1]


@dataclass(frozen=True)
class ComponentSet(Generic[T]):
    parts: T
    id: str
    path: Path | None  # None for the stand-in
    stand_in: bool  # true of a copy of it too
    field: str  # the value of a position's `set`; empty for the stand-in


@dataclass(frozen=True)
class Box(Generic[T]):
    """How one game reads its component sets.

    Positions without `set=` mean the stand-in in every release, so its meaning is frozen: a test
    pins its id. A better built-in set would be another file, whose positions carry `set=`.
    """

    game: str
    stand_in: Path
    read: Callable[[Entry], T]
    # All that bears on play or notation, as JSON-ready values in a fixed order. The id hashes it.
    meaning: Callable[[T], object]

    def open(self, path: Path | None) -> ComponentSet[T]:
        """The set in the file, or the stand-in."""
        parts, set_id = _stand_in(self)
        if path is not None:
            own_parts, own_id = _read(self, str(path), unfenced(read_text(path)))
            if own_id != set_id:
                return ComponentSet(own_parts, own_id, path, False, own_id)
        return ComponentSet(parts, set_id, path, True, "")

    def invented(self, invent: Callable[[], Mapping[str, Any]]) -> ComponentSet[T]:
        """A set that no file holds. The odd one that breaks a limit is passed over."""
        for _ in range(INVENTIONS - 1):
            with suppress(InputError):
                return self._invented(invent())
        return self._invented(invent())

    def _invented(self, tables: Mapping[str, Any]) -> ComponentSet[T]:
        parts, set_id = _read_tables(self, Entry("a random set", tables))
        return ComponentSet(parts, set_id, None, False, set_id)

    def open_for(self, wanted: str | None, path: Path | None) -> ComponentSet[T]:
        """The set of a position whose `set` field is `wanted`. Any other file is refused."""
        found = self.open(path)
        if wanted == found.id or (wanted is None and found.stand_in):
            return found
        if wanted is None:
            raise NotationError(
                "set",
                f"a position without this field uses the stand-in set, but {path} holds "
                f"another; add set={found.id} to the position, or leave the file out",
            )
        if path is None:
            raise NotationError(
                "set",
                f"this position uses the custom set {_shown(wanted)}; "
                "give its file with --components",
            )
        raise NotationError(
            "set", f"this position uses the set {_shown(wanted)}, but {path} holds {found.id!r}"
        )


@lru_cache
def _stand_in(box: Box[T]) -> tuple[T, str]:
    return _read(box, box.stand_in.name, box.stand_in.read_text("utf-8"))


@lru_cache(maxsize=16)
def _read(box: Box[T], where: str, text: str) -> tuple[T, str]:
    try:
        top = Entry(where, tomllib.loads(text.replace("\N{NO-BREAK SPACE}", " ")))
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a TOML file: {error}", source=where) from None
    if (version := top.integer("format", 1, 9999)) > FORMAT:
        raise top.error("format", f"{version} needs a later release; this one reads {FORMAT}")
    if (game := top.text("game").lower()) != box.game:
        raise top.error("game", f"the file is for {_shown(game)}, not {box.game!r}")
    return _read_tables(box, top)


def _read_tables(box: Box[T], top: Entry) -> tuple[T, str]:
    parts = box.read(top)
    top.refuse_unread()
    meaning = json.dumps([box.game, box.meaning(parts)], sort_keys=True)
    return parts, hashlib.sha256(meaning.encode()).hexdigest()[:8]


def _shown(value: object) -> str:
    if isinstance(value, int) and value.bit_length() > 64:
        return "one so large"
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    text = repr(value) if isinstance(value, str) else str(value).lower()
    return text if len(text) <= 40 else text[:37] + "..."
