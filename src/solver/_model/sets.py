"""Chooses the file of a custom component set, where a program holds several."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TypeAlias

from solver._errors import InputError
from solver._files import read_text
from solver._games import GAMES
from solver.text import listing

File: TypeAlias = str | os.PathLike[str]
# One file must fit the game. Of a list, the one that fits is used, or else the built-in set.
Components: TypeAlias = File | Sequence[File] | None


def file_for(game: str, components: Components) -> Path | None:
    """The set that a new game is dealt from."""
    if not isinstance(components, list | tuple):
        return _path(components)
    return next(_files_of(game, components), None)


def files_to_try(game: str, custom: bool, components: Components) -> list[Path | None]:
    """For a position, which names its set if that is a custom one."""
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
    import tomllib

    try:
        name = tomllib.loads(read_text(path).replace("\N{NO-BREAK SPACE}", " ")).get("game")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"not a TOML file: {error}", source=path) from None
    if not isinstance(name, str) or name.strip().lower() not in GAMES:
        raise InputError("game", f"name {listing(GAMES, 'or')}", source=path)
    return name.strip().lower()
