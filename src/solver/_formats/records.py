"""Reads records: a position, then one move a line, with tags, comments and variations."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, Literal, NamedTuple

from solver._errors import InputError, NotationError
from solver._files import MAX_FILE, read_stream, read_text
from solver._formats.imports import imported
from solver._games import GAMES
from solver._model.nodes import Node, Unplayed, attach, nodes_of, set_by_hand
from solver._model.position import Position, read_position
from solver._model.record import FORMAT, TAG_KEY, UNDONE, UNPLAYED, Record
from solver._model.sets import Components
from solver.text import quote, tidy

_TAG = re.compile(rf"{TAG_KEY.pattern} ?:", re.IGNORECASE)
_SEAT = re.compile(r"(?:p|seat ?|player ?)\d")
_MOVE_NUMBER = re.compile(r"\d+ ?[.):]+ ?|\d+ |[-*\u2022] ")
_FIELD_NAME = re.compile(r"(\w+) ?=")
_LOOSE_VALUE = re.compile(r"(?=.*\d)[\w/:-]*(?:, ?[\w/:-]*)*")


class _Statement(NamedTuple):
    line: int
    text: str
    kind: Literal["position", "tag", "move", "comment"]


def parse(text: str, *, components: Components = None) -> Position:
    """Reads a position. `components` is the file of a custom set."""
    try:
        return read_position(text, components)
    except NotationError:
        if _is_record(text, components):
            raise NotationError(
                "position",
                "this is a game record; read it with solver.loads(text), "
                "whose .position is the last one",
            ) from None
        raise


def _is_record(text: object, components: Components) -> bool:
    """Whether a good position is followed by more, even if that has faults of its own."""
    if not isinstance(text, str) or len(text) > MAX_FILE:
        return False
    try:
        first, *rest = (one for one in _statements(text, "") if one.kind in ("position", "move"))
        read_position(first.text, components)
    except ValueError:
        return False
    return bool(rest) or first.text != text.strip()


def load(
    file: str | os.PathLike[str] | IO[str] | IO[bytes], *, components: Components = None
) -> Record:
    """Reads a record, or a position alone, from a path or an open file."""
    if isinstance(file, str) and ("\n" in file or " p1=" in file) and not os.path.exists(file):
        raise InputError("file", "this is a record's text, not a path; use solver.loads(text)")
    if isinstance(file, str | os.PathLike):
        return read_record(read_text(file), components, os.fspath(file))
    if not hasattr(file, "read"):
        raise InputError("file", f"give a path or an open file, not {type(file).__name__}")
    name = getattr(file, "name", None)
    name = name if isinstance(name, str) and not name.startswith("<") else ""
    # Its bytes, where they can be had: `open(path)` only guesses how the file was saved.
    stream = file.buffer if _is_unread(file) and hasattr(file, "buffer") else file
    if isinstance(stream.read(0), bytes):
        return read_record(read_stream(stream, name or "file"), components, name)  # type: ignore[arg-type]
    return read_record(str(stream.read(MAX_FILE + 1)), components, name)


def _is_unread(file: IO[str] | IO[bytes]) -> bool:
    try:
        return file.tell() == 0
    except (OSError, AttributeError):
        return False


def loads(text: str, *, components: Components = None) -> Record:
    """Reads a record, or a position alone, from its text."""
    if not isinstance(text, str):
        raise InputError("text", f"give text, not {type(text).__name__}; load() reads a file")
    return read_record(text, components)


def read_record(text: str, components: Components = None, name: str = "") -> Record:
    """An error gives its line, and `name` as its source."""
    if len(text) > MAX_FILE:
        cause = f"longer than the limit of {MAX_FILE:,} characters"
        raise InputError(cause, source=name or "record")
    try:
        if record := imported(text):
            return record
    except InputError as error:
        raise error.at(name) from None
    statements = _statements(text, name)
    tags: dict[str, str] = {}
    comments, reader = [], None
    for statement in statements:
        try:
            if reader:
                reader.read(statement)
            elif statement.kind == "comment":
                comments.append(statement.text)
            elif statement.kind == "tag":
                tags |= _tag(statement.text, None)
            elif statement.kind == "position":
                reader = _Reader(
                    Record(read_position(statement.text, components), tags), components
                )
                reader.record.root.comment = "\n".join(comments).strip()
            else:
                raise NotationError(
                    f"a record begins with a position, not {quote(statement.text)}; "
                    "# starts a comment"
                )
        except InputError as error:
            raise error.at(name, statement.line) from None
    if reader is None:
        raise NotationError("it holds no position", source=name or "record")
    if reader.outer:
        cause = "this variation is never closed; end it with a line of `)`"
        raise NotationError(cause, source=name, line=reader.outer[-1][0])
    return reader.record


@dataclass(frozen=True, slots=True)
class _Place:
    node: Node  # the last one played
    last: Node | Unplayed  # the last line read
    before: "_Place | None" = None  # where an alternative to that line starts


class _Reader:
    """Reads what follows the first position."""

    def __init__(self, record: Record, components: Components) -> None:
        self.record, self.components = record, components
        self.place = _Place(record.root, record.root)
        self.outer: list[tuple[int, _Place]] = []  # for each open variation, its line and way back

    def read(self, statement: _Statement) -> None:
        line, text, kind = statement
        last = self.place.last
        if kind == "comment":
            last.comment = f"{last.comment}\n{text}" if last.comment else text
        elif kind == "tag":
            self._read_tag(statement)
        elif kind == "position":
            position = read_position(text, self.components)
            self._add([set_by_hand(self.place.node, position, line)])
        elif text == "(":
            if self.place.before is None:
                raise NotationError("a variation follows the move that it is in place of")
            self.outer.append((line, self.place))
            self.place = _Place(self.place.before.node, self.place.before.last)
        elif text == ")":
            if not self.outer:
                raise NotationError("no variation is open")
            self.place = self.outer.pop()[1]
        else:
            self._read_move(line, text)

    def _read_tag(self, statement: _Statement) -> None:
        place = self.place
        for key, value in _tag(statement.text, place.node.position).items():
            if key not in (UNPLAYED, UNDONE):
                self.record.tags[key] = value
                continue
            line = Unplayed(value, key == UNDONE, line=statement.line)
            place.last.children.append(line)
            self.place = _Place(place.node, line, place)

    def _read_move(self, line: int, text: str) -> None:
        number, node = _MOVE_NUMBER.match(text), self.place.node
        move = text[number.end() :] if number else text
        try:
            self._add(nodes_of(node, move, None, line))
        except InputError:
            # A draw that nothing waits for, such as a blind reserve's, belongs to the line above.
            whole = f"{node} {move}"
            if not (node.parent and node.moves and not node.children):
                raise
            if not _is_legal(node.parent.position, whole):
                raise
            first, *rest = nodes_of(node.parent, whole, None, line)
            node.position, node.draws = first.position, first.draws
            if rest:
                self._read_move(line, " ".join(map(str, rest)))

    def _add(self, nodes: list[Node]) -> None:
        parent, place = self.place.node, self.place
        last = attach(parent, nodes)
        if last is parent:
            return
        if place.last is not parent:
            # Someone has typed on below unplayed lines. Their move leads, and a redo is void.
            kept = [
                one for one in parent.children if not (isinstance(one, Unplayed) and one.undone)
            ]
            parent.children = [kept[-1], *kept[:-1]]
        assert last.parent
        self.place = _Place(last, last, _Place(last.parent, last.parent))


def _statements(text: str, name: str) -> Iterator[_Statement]:
    """The lines that say something, with a position that spans several joined into one."""
    held: list[str] = []  # the lines of an unfinished position
    names: set[str] = set()
    comments: list[_Statement] = []  # they come after what they are about
    first = 0
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        raw, sign, comment = whole.partition("#")
        raw = raw.strip().lstrip("\ufeff")
        try:
            line = tidy(raw, "text")
        except InputError as error:
            raise error.at(name, number) from None
        remarks = [_Statement(number, comment.strip(), "comment")] if sign else []
        if not line:
            comments += remarks
            continue
        titled, given = line.split()[0] in GAMES, set(_FIELD_NAME.findall(line))
        tagged = _TAG.match(line) and not (held and _LOOSE_VALUE.fullmatch(line) and "," in line)
        more = bool(held) and not tagged and not titled and not given & names
        if more and ("=" in line or _LOOSE_VALUE.fullmatch(line) or held[-1][-1] in ",=/"):
            held.append(raw)
            names |= given
            comments += remarks
            continue
        if held:
            yield _Statement(first, "\n".join(held), "position")
        yield from comments
        held, comments = [], remarks
        if tagged:
            yield _Statement(number, raw, "tag")
        elif titled or given:
            held, names, first = [raw], given, number
        else:
            yield _Statement(number, line, "move")
    if held:
        yield _Statement(first, "\n".join(held), "position")
    yield from comments


def _tag(text: str, position: Position | None) -> dict[str, str]:
    """The tag that a line gives. The format is checked, and is no tag."""
    key, _, value = text.replace("\uff1a", ":").partition(":")
    key, value = tidy(key), value.strip()
    if key == "format":
        if value not in map(str, range(1, FORMAT + 1)):
            cause = f"this release reads formats 1 to {FORMAT}, not {quote(value)}; upgrade solver"
            raise InputError("format", cause)
        return {}
    # A move dressed as a tag must not be skipped in silence.
    move = value if _SEAT.fullmatch(key) else f"{key} {value}"
    if position is not None and _is_legal(position, move):
        raise NotationError(f"a line with a colon is a tag; write the move alone: {quote(move)}")
    return {key: value}


def _is_legal(position: Position, move: str) -> bool:
    try:
        position.play(move)
    except InputError:
        return False
    return True
