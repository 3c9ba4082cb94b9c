"""Reads records: a position, then one move a line, with tags, comments and variations."""

import os
import re
from itertools import pairwise
from typing import IO

from solver._errors import InputError, NotationError
from solver._files import MAX_FILE, read_stream, read_text
from solver._formats.imports import imported, refuse_link
from solver._formats.notes import comment_notes, position_notes, tag_notes
from solver._formats.players import Players
from solver._formats.reader import Reader
from solver._formats.shorthand import Overworked
from solver._formats.statements import Statement, key_and_value, statements
from solver._formats.tags import read_tag, sort_tags
from solver._games.prompter import prompter_for
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.position import Position, read_position, unpacked
from solver._model.record import Record
from solver._model.sets import Components
from solver._model.tags import MARK, SEAT, text_likeness
from solver.text import quote, tidy, unfenced

_VERSUS = re.compile(r" (?:vs?\.?|versus|against) ", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,4})[ .]+\S")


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
        lines = statements(text, components)
        first, *rest = (one for one in lines if one.kind in ("position", "move"))
        read_position(first.text, components)
    except ValueError:
        return False
    return bool(rest) or first.text.strip() != text.strip()


def load(
    file: str | os.PathLike[str] | IO[str] | IO[bytes], *, components: Components = None
) -> Record:
    """Reads a record, or a position alone, from a path or an open file."""
    if isinstance(file, str) and ("\n" in file or " p1=" in file) and not os.path.exists(file):
        raise InputError("file", "this is a record's text, not a path; use solver.loads(text)")
    if isinstance(file, str | os.PathLike):
        if not os.path.exists(file):
            refuse_link(os.fsdecode(file).replace(os.sep, "/"))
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
    text = unfenced(text)
    try:
        record = imported(text) or _read(list(statements(text, components)), components)
    except InputError as error:
        raise error.at(name, error.line) from None
    if record is None:
        raise NotationError("it holds no position", source=name or "record")
    return record


def _read(lines: list[Statement], components: Components) -> Record | None:
    start = next((one for one in lines if one.kind == "position"), None)
    if start is None:
        if stray := next((one for one in lines if one.kind == "move"), None):
            raise _too_early(stray)
        return None
    try:
        record = Record(read_position(start.text, components))
    except InputError as error:
        raise error.at(None, start.line) from None
    words = Vocabulary(prompter_for(unpacked(record.start)[0]))
    shaped = {one.line for one in lines if one.kind == "tag"}
    doubts, counted = sort_tags(lines, words), _counted(lines)
    reader = Reader(record, components, words, Players(_seat_tags(lines)))
    for one in lines:
        try:
            if one.kind == "move" and one.line < start.line:
                if one.line in shaped or _might_be_move(one.text, words):
                    raise _too_early(one)
                reader.comment(one.text)
            elif one is not start:
                reader.read(one, one.line in counted)
        except Overworked:
            cause = "too many short forms for one game; write the moves in full, one a line"
            raise NotationError("record", cause, line=one.line) from None
        except InputError as error:
            if one.line in shaped and one.kind == "move" and isinstance(error, NotationError):
                hint = f"if this line is a tag, begin it with `{MARK.strip()}`"
                error = NotationError(error.fields, f"{error.cause} ({hint})")
            raise error.at(None, one.line) from None
    reader.finish()
    record.root.comment = record.root.comment.strip()
    record.notes += tag_notes(doubts) + comment_notes(lines, words) + position_notes(record)
    return record


def _too_early(line: Statement) -> NotationError:
    cause = f"a record begins with a position, not {quote(tidy(line.text))}; # starts a comment"
    return NotationError(cause, line=line.line)


def _might_be_move(text: str, words: Vocabulary) -> bool:
    """Whether a line above the position could be more than a title."""
    if _VERSUS.search(text):
        return text_likeness(words, text) is Likeness.FULL
    pieces = re.sub(r"^\d+[.)] ?(?=\D)", "", text).split(":")
    return text in "()" or any(text_likeness(words, piece) for piece in pieces)


def _seat_tags(lines: list[Statement]) -> dict[str, str]:
    """Read ahead, since they may stand below the moves."""
    tags = [one.text for one in lines if one.kind == "tag"]
    seats = [text for text in tags if SEAT.search(key_and_value(text)[0])]
    return {key: value for text in seats for key, value in read_tag(text).items()}


def _counted(lines: list[Statement]) -> set[int]:
    """The lines of moves that begin with a number one apart from that of the next or the last."""
    moves = [(one.line, _COUNT.match(one.text)) for one in lines if one.kind == "move"]
    found: set[int] = set()
    for (line, count), (later, following) in pairwise(moves):
        if count and following and int(following[1]) == int(count[1]) + 1:
            found |= {line, later}
    return found
