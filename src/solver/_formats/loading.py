"""Opens a position or a game from text or a file, in our notation or another site's."""

import os
from pathlib import Path
from typing import IO

from solver._errors import InputError, NotationError
from solver._files import MAX_FILE, MAX_WEB_PAGE, Decoded, decode, read_bytes
from solver._formats.imports import HEAD, imported, is_web_page, refuse_link
from solver._formats.records import read_notation
from solver._formats.splitting import check_one_game, split_games
from solver._formats.statements import split_lines, statements
from solver._model.position import Position, read_position
from solver._model.record import Record
from solver._model.sets import Components
from solver._text import unfenced

# Cutting a record inside a variation leaves that open, so each level of nesting needs another cut.
_MAX_CUTS = 20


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
    file: str | os.PathLike[str] | IO[str] | IO[bytes],
    *,
    components: Components = None,
    until_error: bool = False,
) -> Record:
    """Reads a record, a position alone, or another site's game, from a path or an open file.

    With `until_error`, a record that has a faulty line is read up to that line, with a note.
    """
    if isinstance(file, str) and ("\n" in file or " p1=" in file) and not os.path.exists(file):
        raise InputError("file", "this is a record's text, not a path; use solver.loads(text)")
    if isinstance(file, str | os.PathLike):
        if not os.path.exists(file):
            refuse_link(os.fsdecode(file).replace(os.sep, "/"))
        page = _saved_page_in(file)
        path = os.fspath(page or file)
        record = read_decoded(read_game_file(path), components, path, until_error)
        if page:
            record.notes.append(f"Of the folder's files, the game in {page.name!r} was read.")
        return record
    if not hasattr(file, "read"):
        raise InputError("file", f"give a path or an open file, not {type(file).__name__}")
    name = getattr(file, "name", None)
    name = name if isinstance(name, str) and not name.startswith("<") else ""
    # Bytes are read where possible, since `open(path)` only guesses the file's encoding.
    stream = file.buffer if _is_unread(file) and hasattr(file, "buffer") else file
    content = stream.read(MAX_WEB_PAGE + 1)
    if isinstance(content, bytes):
        return read_decoded(
            decode_game_file(content, name or "file"), components, name, until_error
        )
    return read_record(content, components, name, until_error)


def _saved_page_in(path: str | os.PathLike[str]) -> Path | None:
    """The saved web page that a folder stands for. None if the path is not such a folder."""
    if not os.path.isdir(path):
        return None
    from solver._formats.imports.bga_page import only_page_in

    return only_page_in(Path(path))


def is_page_folder(path: str | os.PathLike[str]) -> bool:
    """Whether this is the NAME_files beside a saved page, and so holds a single game."""
    folder = Path(os.path.abspath(path))
    name = folder.name.removesuffix("_files")
    pages = (folder.parent / f"{name}{suffix}" for suffix in (".html", ".htm"))
    return name != folder.name and folder.is_dir() and any(map(os.path.isfile, pages))


def read_game_file(path: str | os.PathLike[str]) -> Decoded:
    """A file's text or, for a saved web page that shows its game in a frame, the frame's text."""
    path = _saved_page_in(path) or path
    file = decode_game_file(read_bytes(path, MAX_WEB_PAGE), os.fspath(path))
    if not is_web_page(file.text):
        return file
    from solver._formats.imports.bga_page import game_frame

    return game_frame(Path(path), file) or file


def decode_game_file(data: bytes, name: str = "file") -> Decoded:
    """As `decode`, with the higher size limit if the file is a web page."""
    return decode(data, name, _size_limit(data[:HEAD].decode(errors="ignore")))


def _size_limit(text: str) -> int:
    return MAX_WEB_PAGE if is_web_page(text) else MAX_FILE


def _is_unread(file: IO[str] | IO[bytes]) -> bool:
    try:
        return file.tell() == 0
    except (OSError, AttributeError):
        return False


def loads(text: str, *, components: Components = None, until_error: bool = False) -> Record:
    """As `load`, from the text itself."""
    if not isinstance(text, str):
        raise InputError("text", f"give text, not {type(text).__name__}; load() reads a file")
    return read_record(text, components, until_error=until_error)


def load_positions(
    file: str | os.PathLike[str] | IO[bytes], *, components: Components = None
) -> list[Position]:
    """Every position in a path or a binary file: a list of positions, or games' main lines."""
    if isinstance(file, str | os.PathLike):
        name, text = os.fspath(file), read_game_file(file).text
    else:
        name, text = "", decode_game_file(file.read(MAX_WEB_PAGE + 1)).text
    try:
        record = imported(text := unfenced(text))
        positions = record.positions() if record else _positions_in(text, components)
    except InputError as error:
        raise error.at(name, error.line) from None
    if not positions:
        raise NotationError("it holds no position", source=name or "file")
    return positions


def _positions_in(text: str, components: Components) -> list[Position]:
    """A list without moves is no record, so its positions may be of different games."""
    lines = [line for line in statements(text, components) if line.kind != "comment"]
    if any(line.kind != "position" for line in lines):
        games = (read_record(game, components) for game in split_games(text, components))
        return [position for record in games for position in record.positions()]
    positions = []
    for line in lines:
        try:
            positions.append(read_position(line.text, components))
        except InputError as error:
            raise error.at(None, line.line) from None
    return positions


def read_decoded(
    file: Decoded, components: Components, name: str, until_error: bool = False
) -> Record:
    record = read_record(file.text, components, name, until_error)
    record.notes += file.notes
    return record


def read_record(
    text: str, components: Components = None, name: str = "", until_error: bool = False
) -> Record:
    """An error gives its line, and `name` as its source."""
    if len(text) > (limit := _size_limit(text)):
        raise InputError(f"longer than the limit of {limit:,} characters", source=name or "record")
    text = unfenced(text)
    try:
        if (record := imported(text)) is None:
            check_one_game(text, components)
            record = read_notation(text, components)
    except InputError as error:
        record = _read_before(error, text, components) if until_error else None
        if record is None:
            raise error.at(name, error.line) from None
    if record is None:
        raise NotationError("it holds no position", source=name or "record")
    return record


def _read_before(error: InputError, text: str, components: Components) -> Record | None:
    """The record in the lines above an error. None if they hold no position."""
    lines, end = split_lines(text), error.line
    for _ in range(_MAX_CUTS):
        if not end:
            break
        try:
            record = read_notation("\n".join(lines[: end - 1]), components)
        except InputError as earlier:
            end = earlier.line
            continue
        if record is not None:
            record.tags.pop("result", None)  # the game did not end where this part of it does
            record.notes.append(
                f"Line {end} and all below it are left out, because of an error: "
                f"{error.at(None, error.line)}"
            )
        return record
    return None
