"""Finds the file of a custom component set: among several files, or for a pickled position."""

import atexit
import os
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import TypeAlias

from solver._errors import InputError
from solver._files import read_text
from solver._games.registry import game_names
from solver._text import quote

File: TypeAlias = str | os.PathLike[str]
# The `components=` argument. A single file must be for the game in hand. From a list, a file for
# that game is chosen, and the built-in set is used if the list has none.
Components: TypeAlias = File | Sequence[File] | None


def files_to_try(game: str, components: Components, *, custom: bool) -> list[Path | None]:
    """The files that may hold a game's set, in order. None stands for the built-in set.

    A list of files is searched only if a `custom` set is wanted.
    """
    if not isinstance(components, list | tuple):
        return [_checked_path(components)]
    return [*(_files_for(game, components) if custom else ())] or [None]


def file_for_new_game(game: str, components: Components) -> Path | None:
    """The first file that is for this game, or None for the built-in set."""
    if not isinstance(components, list | tuple):
        return _checked_path(components)
    return next(_files_for(game, components), None)


@cache
def temporary_set_file(text: str) -> Path:
    """A file that holds a set's text for as long as this process runs."""
    import tempfile

    handle, name = tempfile.mkstemp(".toml", "solver-set-")
    with open(handle, "w", encoding="utf-8") as file:
        file.write(text)
    atexit.register(Path(name).unlink, missing_ok=True)
    return Path(name)


def _files_for(game: str, files: Sequence[File]) -> Iterator[Path]:
    return (path for path in map(_checked_path, files) if path and _is_for(game, path))


def _checked_path(file: object) -> Path | None:
    if not isinstance(file, str | os.PathLike | None):
        raise InputError("components", f"give a file's path, not {type(file).__name__}")
    return None if file is None else Path(file)


def _is_for(game: str, path: Path) -> bool:
    return game_of_text(read_text(path), path) == game


def game_of_text(text: str, source: object) -> str:
    """The game that a set's text is for. Errors call the text `source`."""
    # Imported here so that a program without component files does not load msgspec or tomllib.
    from solver._games.components import parse_toml

    name = parse_toml(text, source).get("game")
    if name not in game_names():
        fault = "missing" if name is None else f"{quote(str(name))} is no game"
        raise InputError("game", f'{fault}; a set has a line such as game = "lydia"', source=source)
    return str(name)
