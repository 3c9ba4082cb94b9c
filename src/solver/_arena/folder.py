"""A match on disk: its settings, and one record a game.

A record carries its own result and is written whole or not at all, under the game's number. So
a killed match can neither lose a game that it kept nor count one twice.
"""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import msgspec

from solver._arena.config import MatchConfig
from solver._arena.origins import Origin
from solver._arena.results import Outcome
from solver._arena.tags import read_outcome
from solver._errors import InputError
from solver._files import locked, read_json, write_atomically
from solver._formats.loading import load

FORMAT = 1
SETTINGS = "match.json"


class _File(msgspec.Struct):
    format: int
    settings: dict[str, Any]
    origins: list[Origin] = msgspec.field(default_factory=lambda: [Origin()])


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        if path.exists() and not path.is_dir():
            raise InputError("out", f"{path} is a file; give a folder")

    @property
    def seed(self) -> int | None:
        saved = self._read()
        return None if saved is None else int(saved.settings["seed"])

    @contextmanager
    def resumed(self, config: MatchConfig) -> Iterator[tuple[list[Origin], Iterator[Outcome]]]:
        """What has played here, and its games in order. No other match may write meanwhile."""
        self._path.mkdir(parents=True, exist_ok=True)
        with locked(self._path / SETTINGS, seconds=0):
            saved, numbers = self._read(), self._numbers()
            if saved is not None and numbers:
                self._check(saved.settings, config.to_dict())
            elif numbers:
                cause = f"{self._path} holds games but no {SETTINGS}; use a new folder"
                raise InputError("out", cause)
            else:
                self.describe(config, [])
            games = (self._load(number, config) for number in numbers if number < config.games)
            yield saved.origins if saved and numbers else [], games

    def describe(self, config: MatchConfig, origins: list[Origin]) -> None:
        content = msgspec.to_builtins(_File(FORMAT, config.to_dict(), origins))
        write_atomically(self._path / SETTINGS, json.dumps(content, indent=2) + "\n")

    def _read(self) -> _File | None:
        path = self._path / SETTINGS
        if not path.exists():
            return None
        found = read_json(path, _File, "these are not the settings of a match")
        if found.format != FORMAT:
            cause = f"this release reads format {FORMAT}, not {found.format}"
            raise InputError("format", cause, source=path)
        if type(seed := found.settings.get("seed")) is not int:
            raise InputError("seed", f"give a whole number, not {seed!r}", source=path)
        return found

    def keep(self, number: int, record: str) -> None:
        write_atomically(self._file(number), record)

    def _file(self, number: int) -> Path:
        return self._path / f"game-{number + 1:06}.txt"

    def _numbers(self) -> list[int]:
        names = (re.fullmatch(r"game-(\d{6,})\.txt", path.name) for path in self._path.glob("*"))
        return sorted({int(name[1]) - 1 for name in names if name} - {-1})

    def _check(self, saved: dict[str, Any], wanted: dict[str, Any]) -> None:
        for key, value in wanted.items():
            if saved.get(key) != value:
                raise InputError(
                    "out",
                    f"{self._path} holds a match whose {key!r} is "
                    f"{json.dumps(saved.get(key))}, not {json.dumps(value)}; "
                    "repeat its settings, or use a new folder",
                )

    def _load(self, number: int, config: MatchConfig) -> Outcome:
        path = self._file(number)
        try:
            return read_outcome(load(path, components=config.components), config, number)
        except InputError as error:
            cause = f"{error.cause}; delete the file to have this game played again"
            raise InputError(error.fields, cause, source=path, line=error.line) from None
