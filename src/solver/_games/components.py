"""Component files: a game's cards, tracks and dice, written in TOML by an owner of the box.

A game that reads such files also ships one, its "stand-in" set, which is used when none is given.
"""

import hashlib
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, Generic, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from solver._errors import InputError, NotationError
from solver._files import read_text
from solver._text import unfenced

FORMAT_VERSION = 1
RANDOM_SET_ATTEMPTS = 20

T = TypeVar("T")
TomlTable: TypeAlias = dict[str, Any]


class StrictTable(Struct, forbid_unknown_fields=True):
    """A table of a file. A misspelt key is an error, since ignoring it would change the set."""


class _Header(Struct):
    format: Annotated[int, Meta(ge=1, le=9999)]
    game: str


class _UnprintableText(Struct):
    """Replaces a string that holds an invisible character, so that validation fails at its key."""

    text: str


@dataclass(frozen=True)
class ComponentSet(Generic[T]):
    contents: T
    id: str
    path: Path | None  # None for the built-in stand-in and for a random set
    stand_in: bool  # also true for a file that holds the same set as the stand-in
    field: str  # the value of a position's `set`; empty for the stand-in


@dataclass(frozen=True)
class ComponentFormat(Generic[T]):
    """How one game reads its component sets.

    In every release, a position without `set=` uses the stand-in, so the stand-in must not change:
    a test pins its id. A better built-in set would be another file, whose positions carry `set=`.
    """

    game: str
    stand_in: Path
    read: Callable[[TomlTable], T]  # takes the file's top-level table, without the header's keys
    # Everything that affects play or notation, as JSON values in a fixed order. The id is its hash.
    identity: Callable[[T], object]

    def open(self, path: Path | None) -> ComponentSet[T]:
        """The set in the file, or the stand-in."""
        contents, set_id = _read_stand_in(self)
        if path is not None:
            file_contents, file_id = _read_file(self, str(path), read_text(path))
            if file_id != set_id:
                return ComponentSet(file_contents, file_id, path, False, file_id)
        return ComponentSet(contents, set_id, path, True, "")

    def invented(self, invent: Callable[[], TomlTable]) -> ComponentSet[T]:
        """A random set. `invent` is called again if its set breaks one of the game's limits."""
        for _ in range(RANDOM_SET_ATTEMPTS - 1):
            with suppress(InputError):
                return self._from_table(invent())
        return self._from_table(invent())

    def _from_table(self, table: TomlTable) -> ComponentSet[T]:
        contents = self.read(table)
        set_id = _set_id(self, contents)
        return ComponentSet(contents, set_id, None, False, set_id)

    def open_for(self, wanted: str | None, path: Path | None) -> ComponentSet[T]:
        """The set of a position whose `set` field is `wanted`. Any other file is refused."""
        given = self.open(path)
        if wanted == given.id or (wanted is None and given.stand_in):
            return given
        if wanted is None:
            raise NotationError(
                "set",
                f"a position without this field uses the stand-in set, but {path} holds "
                f"another; add set={given.id} to the position, or leave the file out",
            )
        if path is None:
            raise NotationError(
                "set",
                f"this position uses the custom set {_shown(wanted)}; "
                "give its file with --components",
            )
        raise NotationError(
            "set", f"this position uses the set {_shown(wanted)}, but {path} holds {given.id!r}"
        )


def parse_toml(text: str, source: object) -> TomlTable:
    """A file's top-level table. Its strings come in lower case, with single spaces."""
    try:
        table = tomllib.loads(unfenced(text).replace("\N{NO-BREAK SPACE}", " "))
        return {key: _normalised(value) for key, value in table.items()}
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a TOML file: {error}", source=source) from None


def validate(table: TomlTable, struct: type[T]) -> T:
    """Converts a file's top-level table to the Struct that declares it."""
    try:
        return msgspec.convert(table, struct)
    except msgspec.ValidationError as error:
        raise _explain(error, table, struct) from None


def read_notation(key: str, text: str, reader: Callable[[str], T]) -> T:
    """Reads a value that is in the game's notation, ignoring spaces. Errors name the key."""
    try:
        return reader(text.replace(" ", ""))
    except InputError as error:
        raise InputError(key, str(error)) from None


@contextmanager
def in_entry(key: str, index: int, name: str | None = None) -> Iterator[None]:
    """Makes errors name an entry of the list `key`, as in "silver 2 ('rrg')"."""
    try:
        yield
    except InputError as error:
        raise error.at(_entry_label(key, index, name)) from None


@lru_cache
def _read_stand_in(file_format: ComponentFormat[T]) -> tuple[T, str]:
    path = file_format.stand_in
    return _read_file(file_format, path.name, path.read_text("utf-8"))


@lru_cache(maxsize=16)
def _read_file(file_format: ComponentFormat[T], source: str, text: str) -> tuple[T, str]:
    table = parse_toml(text, source)
    try:
        _check_header(validate(table, _Header), file_format.game)
        del table["format"], table["game"]
        contents = file_format.read(table)
    except InputError as error:
        raise error.at(f"{source}: {error.source}" if error.source else source) from None
    return contents, _set_id(file_format, contents)


def _check_header(header: _Header, game: str) -> None:
    if header.format > FORMAT_VERSION:
        cause = f"{header.format} needs a later release; this one reads {FORMAT_VERSION}"
        raise InputError("format", cause)
    if header.game != game:
        raise InputError("game", f"the file is for {_shown(header.game)}, not {game!r}")


def _set_id(file_format: ComponentFormat[T], contents: T) -> str:
    identity = json.dumps([file_format.game, file_format.identity(contents)], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:8]


def _normalised(value: object) -> object:
    if isinstance(value, dict):
        return {key: _normalised(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_normalised(item) for item in value]
    if isinstance(value, str):
        text = " ".join(value.lower().split())
        return text if text.isprintable() else _UnprintableText(text)
    return value


def _explain(error: msgspec.ValidationError, table: TomlTable, struct: type) -> InputError:
    """Rewords msgspec's error by following its path, such as `$.silver[0].cost`, to the fault."""
    path = re.search(r"at `\$([^`]*)`$", str(error))
    steps = iter(re.findall(r"\w+", path[1] if path else ""))
    value: Any = table
    declared = inspect.type_info(struct)
    key = entry = ""
    while True:
        if isinstance(declared, inspect.StructType) and isinstance(value, dict):
            if fault := _key_fault(declared, value):
                return InputError(*fault, source=entry)
            key = next(steps)
            value, declared = value[key], next(f.type for f in declared.fields if f.name == key)
        elif isinstance(declared, inspect.ListType) and (index := next(steps, None)):
            value, declared = value[int(index)], declared.item_type
            name = value.get("name") if isinstance(value, dict) else None
            key = entry = _entry_label(key, int(index), name)
        else:
            cause = _value_fault(declared, value)
            return InputError(key, cause, source=None if entry == key else entry)


def _key_fault(declared: inspect.StructType, table: TomlTable) -> tuple[str, str] | None:
    """The table's first unknown or missing key, and the cause to report."""
    known = sorted(field.name for field in declared.fields)
    unknown = [key for key in table if key not in known]
    if unknown and declared.forbid_unknown_fields:
        near = get_close_matches(unknown[0].lower(), set(known) - table.keys(), 1, 0.7)
        hint = f"is it a slip for {near[0]!r}? This" if near else "this"
        return _shown(unknown[0]), f"unknown key; {hint} table takes {', '.join(known)}"
    for field in declared.fields:
        if field.required and field.name not in table:
            near = get_close_matches(field.name, unknown, 1, 0.7)
            return field.name, f"missing; is {near[0]!r} a slip for it?" if near else "missing"
    return None


def _value_fault(declared: inspect.Type, value: object) -> str:
    """Why the value does not fit its declared type, as in "expected true or false, not 3"."""
    if isinstance(value, _UnprintableText):
        return f"{_shown(value.text)} holds a character that cannot be printed"
    match declared:
        case inspect.UnionType(types=(present, _)):  # an optional key
            return _value_fault(present, value)
        case inspect.ListType(min_length=least, max_length=most) if isinstance(value, list):
            wanted = str(most) if least == most else f"{least} to {most}"
            return f"expected {wanted} entries, not {len(value)}"
        case inspect.ListType():
            wanted = "a list"
        case inspect.StructType():
            wanted = "a table"
        case inspect.IntType(ge=least, le=most):
            wanted = f"a whole number from {least} to {most}"
        case inspect.BoolType():
            wanted = "true or false"
        case inspect.LiteralType(values=choices):
            wanted = f"one of {', '.join(map(str, choices))}"
        case _:
            wanted = "text in quotes"
    return f"expected {wanted}, not {_shown(value)}"


def _entry_label(key: str, index: int, name: object) -> str:
    return f"{key} {index + 1}" + (f" ({_shown(name)})" if isinstance(name, str) else "")


def _shown(value: object) -> str:
    """A value as an error message quotes it."""
    if isinstance(value, int) and value.bit_length() > 64:
        return "one so large"
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    text = repr(value) if isinstance(value, str) else str(value).lower()
    return text if len(text) <= 40 else text[:37] + "..."
