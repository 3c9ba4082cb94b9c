"""A match on disk: its settings, and one record a game.

A record carries its own result and is written whole or not at all, under the game's number. So
a killed match can neither lose a game that it kept nor count one twice.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from solver._arena.results import Outcome
from solver._arena.tags import read_outcome
from solver._arena.terms import Terms
from solver._errors import InputError
from solver._files import read_text, write_atomically
from solver._formats.records import load_record

FORMAT = 1
SETTINGS = "match.json"


class Folder:
    def __init__(self, path: Path) -> None:
        self._path = path
        if path.exists() and not path.is_dir():
            raise InputError("out", f"{path} is a file; give a folder")
        self._saved = _read_settings(path / SETTINGS) if (path / SETTINGS).exists() else None

    @property
    def seed(self) -> int | None:
        return None if self._saved is None else int(self._saved["seed"])

    def resume(self, terms: Terms) -> Iterator[Outcome]:
        """The games already played, in order. An unused folder is claimed for these terms."""
        numbers = self._numbers()
        if self._saved is not None and numbers:
            self._check(self._saved, terms.to_dict())
        elif numbers:
            raise InputError("out", f"{self._path} holds games but no {SETTINGS}; use a new folder")
        else:
            self._path.mkdir(parents=True, exist_ok=True)
            content = {"format": FORMAT, "settings": terms.to_dict()}
            write_atomically(self._path / SETTINGS, json.dumps(content, indent=2) + "\n")
        return (self._load(number, terms) for number in numbers if number < terms.games)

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

    def _load(self, number: int, terms: Terms) -> Outcome:
        path = self._file(number)
        advice = "delete the file to have this game played again"
        try:
            record = load_record(path, terms.components)
        except InputError as error:
            raise InputError(f"{error}; {advice}") from None
        try:
            return read_outcome(record, terms, number)
        except InputError as error:
            raise InputError(f"{path}: {error}; {advice}") from None


def _read_settings(path: Path) -> dict[str, Any]:
    text = read_text(path)
    try:
        content = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error})") from None
    if not isinstance(content, dict) or not isinstance(content.get("settings"), dict):
        raise InputError(f"{path}: these are not the settings of a match; use a new folder")
    if content.get("format") != FORMAT:
        raise InputError(
            f"{path}: format: this release reads format {FORMAT}, not {content.get('format')!r}"
        )
    settings: dict[str, Any] = content["settings"]
    if type(settings.get("seed")) is not int:
        raise InputError(f"{path}: seed: give a whole number, not {settings.get('seed')!r}")
    return settings
