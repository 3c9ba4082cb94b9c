"""Chooses the file of a custom component set, where a program holds several."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from solver._errors import InputError
from solver._files import read_text
from solver._games.registry import game_names
from solver._text import listing

File: TypeAlias = str | os.PathLike[str]
# A single file must be for the game in hand. From a list, a file for that game is chosen, and the
# built-in set is used if the list has none.
Components: TypeAlias = File | Sequence[File] | None


def file_for(game: str, components: Components) -> Path | None:
    """The file that a new game is dealt from, or None for the built-in set."""
    if not isinstance(components, list | tuple):
        return _path(components)
    return next(_files_of(game, components), None)


def files_to_try(game: str, custom: bool, components: Components) -> list[Path | None]:
    """The files that may hold a position's set. `custom` says that the position has `set=`."""
    if not isinstance(components, list | tuple):
        return [_path(components)]
    return [*(_files_of(game, components) if custom else ())] or [None]


def _files_of(game: str, files: Sequence[File]) -> Iterator[Path]:
    return (path for path in map(_path, files) if path and _game_of(path) == game)


def _path(file: object) -> Path | None:
    if not isinstance(file, str | os.PathLike | None):
        raise InputError("components", f"give a file's path, not {type(file).__name__}")
    return None if file is None else Path(file)


def _game_of(path: Path) -> str:
    # Imported here so that a program without component files does not load msgspec or tomllib.
    from solver._games.components import parse_toml

    name = parse_toml(read_text(path), path).get("game")
    if name not in game_names():
        raise InputError("game", f"name {listing(game_names(), 'or')}", source=path)
    return str(name)
