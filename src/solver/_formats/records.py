"""Game records: a position, then one move a line, with tags, comments and corrections."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from solver._errors import InputError, NotationError
from solver._files import MAX_FILE, read_text, write_atomically
from solver._games import GAMES
from solver._games.chance import Chance
from solver._games.contract import Played
from solver._model.position import (
    Components,
    Move,
    Position,
    advance,
    read_position,
)
from solver.text import quote, tidy

FORMAT = 1
ROUND_LIMIT = "round limit"  # as a result

# A key's later words are letters or a number, so that `buy w5:3w7k` stays a move.
_TAG = re.compile(r"([a-z][\w.-]*(?: (?:[a-z]+|\d+|p\d)){0,3}) ?:", re.IGNORECASE)
_SEAT = re.compile(r"(?:p|seat ?|player ?)\d")
_MOVE_NUMBER = re.compile(r"\d+ ?[.):]+ ?|\d+ |[-*\u2022] ")
_FIELD_NAME = re.compile(r"(\w+) ?=")
_LOOSE_VALUE = re.compile(r"(?=.*\d)[\w/:-]*(?:, ?[\w/:-]*)*")


class Entry(NamedTuple):
    """A move with its draws, a draw alone, or a correction."""

    before: Position
    after: Position
    played: Played | None  # None for a correction
    line: int = 0  # where it was read, from 1


@dataclass
class Record:
    """A game so far. Tags have keys in lower case, and carry what the moves do not show."""

    start: Position
    entries: list[Entry] = field(default_factory=list)
    tags: dict[str, str] = field(default_factory=dict)

    @property
    def position(self) -> Position:
        return self.entries[-1].after if self.entries else self.start

    @property
    def over(self) -> bool:
        """By the rules, or by a result that the moves do not show."""
        return self.position.winners is not None or "result" in self.tags

    def play(self, move: Move | str, chance: Chance | None = None, line: int = 0) -> Entry:
        """Adds a move. An illegal one raises and changes nothing."""
        entry = Entry(self.position, *advance(self.position, move, chance), line)
        self.entries.append(entry)
        return entry

    def correct(self, position: Position, line: int = 0) -> Entry:
        """Replaces the current position with another of the same game and seats."""
        if (position.game, position.players) != (self.start.game, self.start.players):
            raise InputError(
                "position",
                f"the record is of {self.start.game} for {self.start.players}, "
                f"and this is {position.game} for {position.players}",
            )
        entry = Entry(self.position, position, None, line)
        self.entries.append(entry)
        return entry

    def text(self) -> str:
        tags = {"format": str(FORMAT), **self.tags}
        lines = [str(self.start)]
        # A line break or a # would cut a value short.
        lines += [f"{key}: {' '.join(tags[key].replace('#', ' ').split())}" for key in tags]
        lines += [entry.played.line if entry.played else str(entry.after) for entry in self.entries]
        return "\n".join(lines) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        write_atomically(path, self.text())


class _Statement(NamedTuple):
    line: int
    text: str
    kind: str  # "position", "tag" or "move"


def parse(text: str, *, components: Components = None) -> Position:
    return read_position(text, components)


def load_record(path: str | os.PathLike[str], components: Components = None) -> Record:
    return read_record(read_text(path), components, os.fspath(path))


def read_record(text: str, components: Components = None, name: str = "") -> Record:
    """Reads a record, or a position alone. An error names the line, after `name` if given."""
    if len(text) > MAX_FILE:
        raise InputError(f"{name or 'record'}: longer than the limit of {MAX_FILE:,} characters")
    record: Record | None = None
    tags: dict[str, str] = {}
    for statement in _statements(text, name):
        try:
            if statement.kind == "tag":
                _read_tag(statement.text, tags, record)
            elif statement.kind == "move":
                _read_move(statement, record)
            elif record is None:
                record = Record(parse(statement.text, components=components), tags=tags)
            else:
                record.correct(parse(statement.text, components=components), statement.line)
        except InputError as error:
            raise _located(error, name, statement.line) from None
    if record is None:
        raise NotationError(f"{name or 'record'}: it holds no position")
    return record


def _located(error: InputError, name: str, line: int) -> InputError:
    return error.at(name, line)


def _statements(text: str, name: str) -> Iterator[_Statement]:
    """The lines that say something, with a position that spans several joined into one."""
    held: list[str] = []  # the lines of an unfinished position
    names: set[str] = set()
    first = 0
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        raw = whole.partition("#")[0].strip().lstrip("\ufeff")
        try:
            line = tidy(raw, "text")
        except InputError as error:
            raise _located(error, name, number) from None
        if not line:
            continue
        titled, given = line.split()[0] in GAMES, set(_FIELD_NAME.findall(line))
        tagged = _TAG.match(line) and not (held and _LOOSE_VALUE.fullmatch(line) and "," in line)
        more = bool(held) and not tagged and not titled and not given & names
        if more and ("=" in line or _LOOSE_VALUE.fullmatch(line) or held[-1][-1] in ",=/"):
            held.append(raw)
            names |= given
            continue
        if held:
            yield _Statement(first, "\n".join(held), "position")
            held = []
        if tagged:
            yield _Statement(number, raw, "tag")
        elif titled or given:
            held, names, first = [raw], given, number
        else:
            yield _Statement(number, line, "move")
    if held:
        yield _Statement(first, "\n".join(held), "position")


def _read_tag(text: str, tags: dict[str, str], record: Record | None) -> None:
    key, _, value = text.replace("\uff1a", ":").partition(":")
    key, value = tidy(key), value.strip()
    if key == "format":
        if value != str(FORMAT):
            raise InputError(
                "format", f"this release reads format {FORMAT}, not {quote(value)}; upgrade solver"
            )
        return
    # A move dressed as a tag must not be skipped in silence.
    move = value if _SEAT.fullmatch(key) else f"{key} {value}"
    if record is not None and _is_legal(record.position, move):
        raise NotationError(f"a line with a colon is a tag; write the move alone: {quote(move)}")
    tags[key] = value


def _is_legal(position: Position, move: str) -> bool:
    try:
        position.play(move)
    except InputError:
        return False
    return True


def _read_move(statement: _Statement, record: Record | None) -> None:
    if record is None:
        raise NotationError(
            f"a record begins with a position, not {quote(statement.text)}; # starts a comment"
        )
    number = _MOVE_NUMBER.match(statement.text)
    move = statement.text[number.end() :] if number else statement.text
    try:
        record.play(move, line=statement.line)
    except InputError:
        # A draw that nothing waits for, such as a blind reserve's, belongs to the line above.
        last = record.entries[-1] if record.entries else None
        if not (last and last.played and _is_legal(last.before, f"{last.played.line} {move}")):
            raise
        record.entries.pop()
        record.play(f"{last.played.line} {move}", line=last.line)
