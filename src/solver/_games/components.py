"""Component files: a game's cards, tracks and dice, written in TOML by an owner of the box.

A game that reads such files also ships one, its "stand-in" set, which is used when none is given.
"""

import hashlib
import json
import re
import tomllib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Any, ClassVar, Generic, Self, TypeAlias, TypeVar

import msgspec
from msgspec import Meta, Struct, inspect

from solver._errors import InputError, NotationError
from solver._files import read_text
from solver._games.board import as_json
from solver._games.presentation import Section
from solver._games.set_versions import kept_version
from solver._text import unfenced

FORMAT_VERSION = 1
RANDOM_SET_ATTEMPTS = 20
MAX_TITLE = 60  # characters
_JOINERS = dict.fromkeys([0x200C, 0x200D])  # invisible, but part of emoji and of Persian words

T = TypeVar("T")
TomlTable: TypeAlias = dict[str, Any]


class StrictTable(Struct, forbid_unknown_fields=True):
    """A table of a file. A misspelt key is an error, since ignoring it would change the set."""


class _Header(Struct):
    format: Annotated[int, Meta(ge=1, le=9999)]
    game: str
    title: str = ""
    partial: bool = False


class _UnprintableText(Struct):
    """Replaces a string that holds an invisible character, so that validation fails at its key."""

    text: str


@dataclass(frozen=True, repr=False)
class ComponentSet(Generic[T]):
    """One version of a game's cards and other pieces. A correction makes another."""

    format: "ComponentFormat[T]"
    contents: T
    id: str
    text: str = ""  # of its file; empty for a random set
    path: Path | None = None  # the file that it was read from, unless that is the built-in one
    title: str = ""
    partial: bool = False  # whether some of the box is still to be entered
    stand_in: bool = False  # also true for a file that holds the same set as the stand-in

    @property
    def game(self) -> str:
        return self.format.game

    @property
    def label(self) -> str:
        """Its title, or else its file's name."""
        return self.title or (self.path.name if self.path else f"set {self.id}")

    @property
    def field(self) -> str:
        """The value of a position's `set`; empty for the stand-in."""
        return "" if self.stand_in else self.id

    @property
    def assumptions(self) -> list[str]:
        """For a partial set, what the engine assumes about the rest of the box."""
        return self.format.assumptions(self.contents) if self.partial else []

    @property
    def card_count(self) -> int:
        """How many cards are entered."""
        entries = self.entries()
        return sum(card.get("copies", 1) for key in self.format.card_lists for card in entries[key])

    def entries(self) -> TomlTable:
        """The lists of its file by their keys, such as "silver". `edited` takes the same."""
        return self.format.as_written(_body(self.format, parse_toml(self.text, self.path)))

    def pieces(self) -> dict[str, list[Any]]:
        """As JSON, each entry of those lists in the form that a board has."""
        listed = self.format.pieces(self.contents)
        return {
            key: [piece if isinstance(piece, str) else as_json(piece) for piece in pieces]
            for key, pieces in listed.items()
        }

    def last_card(self, key: str) -> dict[str, Any]:
        """As JSON, the card that was entered last in one of the lists."""
        return as_json(self.format.face_up(self.format.pieces(self.contents)[key][-1]))

    def describe(self) -> list[Section]:
        """Every piece in words, in the order of the file."""
        return self.format.describe(self.contents)

    def edited(self, /, **changes: object) -> "ComponentSet[T]":
        """The set with new values for some keys of its file. An impossible set raises."""
        table = {"title": self.title, "partial": self.partial, **self.entries(), **changes}
        return self.format.from_table(table)

    def titled(self, title: str) -> "ComponentSet[T]":
        """The set with another title. If it had none, its file's comments are kept."""
        if "title" in parse_toml(self.text, self.path):
            return self.edited(title=title)
        return self.format.from_text(_toml({"title": title}) + unfenced(self.text))

    def renamed_in(self, other: Self) -> dict[str, str]:
        """The name in another version of each card that is called something else there."""
        pairs = self.format.matching_cards(self.contents, other.contents)
        return {old: new for old, new in pairs.items() if old != new}

    def __fspath__(self) -> str:
        """It can be given as `components=`, once it has a file."""
        if self.path is None and not self.stand_in:
            raise InputError("components", "this set has no file yet; add it to a SetStore")
        return str(self.path or self.format.stand_in)

    def __repr__(self) -> str:
        return f"<ComponentSet {self.id} for {self.game}>"


class ComponentFormat(ABC, Generic[T]):
    """How one game reads and describes its component sets.

    In every release, a position without `set=` uses the stand-in, so the stand-in must not change:
    a test pins its id. A better built-in set would be another file, whose positions carry `set=`.
    """

    game: ClassVar[str]
    stand_in: ClassVar[Path]
    card_lists: ClassVar[tuple[str, ...]]  # the keys of the file that list cards
    # Where the notation names cards, besides the fourth part of each seat's field.
    card_fields: ClassVar[tuple[str, ...]]
    card_verbs: ClassVar[tuple[str, ...]]  # the words of a move that a card's name follows

    @abstractmethod
    def read(self, table: TomlTable, *, partial: bool) -> T:
        """Takes the file's top-level table, without the header's keys."""

    @abstractmethod
    def identity(self, contents: T) -> object:
        """All that affects play or notation, as JSON in a fixed order. The id is its hash."""

    @abstractmethod
    def pieces(self, contents: T) -> Mapping[str, Sequence[object]]:
        """For each list of the file, what each of its entries stands for."""

    def face_up(self, piece: Any) -> object:
        """The card on a board that one of those pieces stands for, front side up."""
        return piece

    @abstractmethod
    def describe(self, contents: T) -> list[Section]: ...

    @abstractmethod
    def assumptions(self, contents: T) -> list[str]:
        """What the engine takes the rest of a partial set to be, in sentences."""

    @abstractmethod
    def matching_cards(self, old: T, new: T) -> dict[str, str]:
        """The new name of each old card that the new version has, perhaps corrected."""

    @abstractmethod
    def as_written(self, table: TomlTable) -> TomlTable:
        """A valid table, as `parse_toml` gave it, in the form in which it is saved."""

    def blank_entries(self) -> TomlTable:
        """A partial set begins with no cards, and with the stand-in's other pieces."""
        return self.open(None).entries() | {key: [] for key in self.card_lists}

    def open(self, path: Path | None) -> ComponentSet[T]:
        """The set in the file, or the stand-in."""
        if path is None:
            return _read_stand_in(self)
        return replace(self.from_text(read_text(path), path), path=path)

    def open_to_play(self, path: Path | None) -> ComponentSet[T]:
        """As `open`. A copy of the stand-in gets its names and colours, since it has no `set=`."""
        found = self.open(path)
        return replace(_read_stand_in(self), path=path) if path and found.stand_in else found

    def from_text(self, text: str, source: object = None) -> ComponentSet[T]:
        """`source` is what errors call the text."""
        found, stand_in = _read_set(self, str(source or ""), text), _read_stand_in(self)
        return replace(found, stand_in=True) if found.id == stand_in.id else found

    def from_table(self, table: TomlTable) -> ComponentSet[T]:
        """The set of a file's keys and values, with a text that holds them."""
        table = {"format": FORMAT_VERSION, "game": self.game} | table
        checked = self.from_text(_toml(table))
        header = {key: getattr(checked, key) for key in ("title", "partial")}
        header = {key: value for key, value in header.items() if value}
        return self.from_text(
            _toml({"format": FORMAT_VERSION, "game": self.game, **header, **checked.entries()})
        )

    def invented(self, invent: Callable[[], TomlTable]) -> ComponentSet[T]:
        """A random set. `invent` is called again if its set breaks one of the game's limits."""

        def attempt() -> ComponentSet[T]:
            contents = self.read(invent(), partial=False)
            return ComponentSet(self, contents, _set_id(self, contents))

        for _ in range(RANDOM_SET_ATTEMPTS - 1):
            with suppress(InputError):
                return attempt()
        return attempt()

    def open_for(self, wanted: str | None, path: Path | None) -> ComponentSet[T]:
        """The set of a position whose `set` field is `wanted`: the file's, or else a kept one."""
        given = self.open_to_play(path)
        if wanted == given.id or (wanted is None and given.stand_in):
            return given
        if wanted is None:
            raise NotationError(
                "set",
                f"a position without this field uses the stand-in set, but {path} holds "
                f"another; add set={given.id} to the position, or leave the file out",
            )
        if kept := kept_version(self.game, wanted):
            path, given = kept, self.open(kept)
            if wanted == given.id:
                return given
        if path is None:
            raise NotationError(
                "set",
                f"this position uses the custom set {_shown(wanted)}, which is not among your "
                "sets; import it, or give its file with --components",
            )
        raise NotationError(
            "set", f"this position uses the set {_shown(wanted)}, but {path} holds {given.id!r}"
        )


def parse_toml(text: str, source: object) -> TomlTable:
    """A file's top-level table. Strings get single spaces and, but for the title, lower case."""
    try:
        table = tomllib.loads(unfenced(text).replace("\N{NO-BREAK SPACE}", " "))
        return {key: _normalised(value, is_title=key == "title") for key, value in table.items()}
    except (ValueError, RecursionError) as error:
        raise InputError(f"not a TOML file: {error}", source=source) from None


def _toml(table: TomlTable) -> str:
    """The text of a file, with a line for each card. A key whose value is None is left out."""

    def inline(value: object) -> str:
        if isinstance(value, dict):
            pairs = [pair(key, inline(item)) for key, item in value.items() if item is not None]
            return f"{{ {', '.join(pairs)} }}" if pairs else "{}"
        if isinstance(value, list | tuple):
            return f"[{', '.join(map(inline, value))}]"
        return json.dumps(value, ensure_ascii=False, default=str)

    def pair(key: str, text: str) -> str:
        return f"{key if re.fullmatch('[a-z]+', key) else inline(key)} = {text}"

    lines = []
    for key, value in table.items():
        if isinstance(value, list) and any(isinstance(item, dict) for item in value):
            lines += ["", pair(key, "["), *(f"  {inline(item)}," for item in value), "]"]
        elif value is not None:
            lines += [""] * isinstance(value, list) + [pair(key, inline(value))]
    return "\n".join(lines) + "\n"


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
def _read_stand_in(file_format: ComponentFormat[T]) -> ComponentSet[T]:
    path = file_format.stand_in
    return replace(_read_set(file_format, path.name, path.read_text("utf-8")), stand_in=True)


@lru_cache(maxsize=32)
def _read_set(file_format: ComponentFormat[T], source: str, text: str) -> ComponentSet[T]:
    table = parse_toml(text, source)
    try:
        header = validate(table, _Header)
        _check_header(header, file_format.game)
        contents = file_format.read(_body(file_format, table), partial=header.partial)
    except InputError as error:
        raise error.at(": ".join(filter(None, [source, error.source]))) from None
    set_id = _set_id(file_format, contents)
    return ComponentSet(file_format, contents, set_id, text, None, header.title, header.partial)


def _body(file_format: ComponentFormat[T], table: TomlTable) -> TomlTable:
    """The table without its header. A partial set may leave out a list that has no cards yet."""
    body = {key: value for key, value in table.items() if key not in _Header.__struct_fields__}
    optional = file_format.card_lists if table.get("partial") else ()
    return body | {key: [] for key in optional if key not in body}


def _check_header(header: _Header, game: str) -> None:
    if header.format > FORMAT_VERSION:
        cause = f"{header.format} needs a later release; this one reads {FORMAT_VERSION}"
        raise InputError("format", cause)
    if header.game != game:
        raise InputError("game", f"the file is for {_shown(header.game)}, not {game!r}")
    if len(header.title) > MAX_TITLE:
        raise InputError("title", f"{len(header.title)} characters, and the limit is {MAX_TITLE}")


def _set_id(file_format: ComponentFormat[T], contents: T) -> str:
    identity = json.dumps([file_format.game, file_format.identity(contents)], sort_keys=True)
    return hashlib.sha256(identity.encode()).hexdigest()[:8]


def _normalised(value: object, *, is_title: bool = False) -> object:
    if isinstance(value, dict):
        return {key: _normalised(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_normalised(item) for item in value]
    if isinstance(value, str):
        text = " ".join((value if is_title else value.lower()).split())
        visible = text.translate(_JOINERS) if is_title else text
        return text if visible.isprintable() else _UnprintableText(text)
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
