"""Opens a position or a game from text or a file, in our notation or another site's."""

import os
from typing import IO

from solver._errors import InputError, NotationError
from solver._files import MAX_FILE, Decoded, decode, read_file
from solver._formats.imports import imported, refuse_link
from solver._formats.records import read_notation
from solver._formats.statements import statements
from solver._model.position import Position, read_position
from solver._model.record import Record
from solver._model.sets import Components
from solver.text import unfenced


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
        return read_decoded(read_file(file), components, os.fspath(file))
    if not hasattr(file, "read"):
        raise InputError("file", f"give a path or an open file, not {type(file).__name__}")
    name = getattr(file, "name", None)
    name = name if isinstance(name, str) and not name.startswith("<") else ""
    # Its bytes, where they can be had: `open(path)` only guesses how the file was saved.
    stream = file.buffer if _is_unread(file) and hasattr(file, "buffer") else file
    content = stream.read(MAX_FILE + 1)
    if isinstance(content, bytes):
        return read_decoded(decode(content, name or "file"), components, name)
    return read_record(content, components, name)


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


def read_decoded(file: Decoded, components: Components, name: str) -> Record:
    record = read_record(file.text, components, name)
    record.notes += file.notes
    return record


def read_record(text: str, components: Components = None, name: str = "") -> Record:
    """An error gives its line, and `name` as its source."""
    if len(text) > MAX_FILE:
        cause = f"longer than the limit of {MAX_FILE:,} characters"
        raise InputError(cause, source=name or "record")
    text = unfenced(text)
    try:
        record = imported(text) or read_notation(text, components)
    except InputError as error:
        raise error.at(name, error.line) from None
    if record is None:
        raise NotationError("it holds no position", source=name or "record")
    return record
