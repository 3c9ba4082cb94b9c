"""A match on disk: its settings, and one record a game.

A record carries its own result and is written whole or not at all, under the game's number. So
a killed match can neither lose a game that it kept nor count one twice.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import msgspec

from solver._arena.config import SIDES, MatchConfig
from solver._arena.origins import Origin
from solver._arena.programs import CAUSES, Cause, Forfeit
from solver._arena.results import Effort, Outcome
from solver._errors import InputError
from solver._files import locked, read_json, write_atomically
from solver._formats.loading import load
from solver._model.record import Record
from solver._model.score_sheet import ROUND_LIMIT
from solver._text import listing, quote, tidy

FORMAT = 1
SETTINGS = "match.json"
PAIR_FOLDER = "{}-vs-{}"  # within a round robin's folder, by the players' numbers

_FORFEIT = re.compile(r"forfeit by ([ab]), which (.*)", re.IGNORECASE)
# For records without a `forfeit cause` tag: the cause, by the first word of the reason.
_CAUSE_BY_VERB: dict[str, Cause] = {
    "exited": "exit",
    "closed": "exit",
    "gave": "timeout",
    "played": "illegal move",
}
_EFFORT = re.compile(r"(\d+) moves in (\d+\.?\d*) s, (\d+) moves with (\d+) nodes")


class _MatchFile(msgspec.Struct):
    format: int
    settings: dict[str, Any]
    origins: list[Origin] = msgspec.field(default_factory=lambda: [Origin()])


class MatchFolder:
    def __init__(self, path: Path) -> None:
        self._path = path
        _refuse_file(path)
        if (path / PAIR_FOLDER.format(1, 2) / SETTINGS).exists():
            cause = f"{path} holds a round robin; name all its players, or use a new folder"
            raise InputError("out", cause)

    @classmethod
    def for_pairs(cls, path: Path, pairs: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Self]:
        """The folders of a round robin's matches."""
        _refuse_file(path)
        if (path / SETTINGS).exists():
            raise InputError("out", f"{path} holds a match of two players; use a new folder")
        return {pair: cls(path / PAIR_FOLDER.format(*pair)) for pair in pairs}

    @property
    def seed(self) -> int | None:
        saved = self._read()
        return None if saved is None else int(saved.settings["seed"])

    @contextmanager
    def resumed(self, config: MatchConfig) -> Iterator[tuple[list[Origin], Iterator[Outcome]]]:
        """Locks the folder, and gives the origins and the outcomes of the games that it holds."""
        self._path.mkdir(parents=True, exist_ok=True)
        with locked(self._path / SETTINGS, seconds=0):
            saved, numbers = self._read(), self._numbers()
            if saved is not None and numbers:
                self._check(saved.settings, config.to_dict())
            elif numbers:
                cause = f"{self._path} holds games but no {SETTINGS}; use a new folder"
                raise InputError("out", cause)
            else:
                self.save_settings(config, [])
            games = (self._load(number, config) for number in numbers if number < config.games)
            yield saved.origins if saved and numbers else [], games

    def save_settings(self, config: MatchConfig, origins: list[Origin]) -> None:
        content = msgspec.to_builtins(_MatchFile(FORMAT, config.to_dict(), origins))
        write_atomically(self._path / SETTINGS, json.dumps(content, indent=2) + "\n")

    def _read(self) -> _MatchFile | None:
        path = self._path / SETTINGS
        if not path.exists():
            return None
        found = read_json(path, _MatchFile, "these are not the settings of a match")
        if found.format != FORMAT:
            cause = f"this release reads format {FORMAT}, not {found.format}"
            raise InputError("format", cause, source=path)
        if type(seed := found.settings.get("seed")) is not int:
            raise InputError("seed", f"give a whole number, not {seed!r}", source=path)
        return found

    def save_game(self, number: int, record: str) -> None:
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
            return _read_outcome(load(path, components=config.components), config, number)
        except InputError as error:
            cause = f"{error.cause}; delete the file to have this game played again"
            raise InputError(error.fields, cause, source=path, line=error.line) from None


def _refuse_file(path: Path) -> None:
    if path.exists() and not path.is_dir():
        raise InputError("out", f"{path} is a file; give a folder")


def outcome_tags(outcome: Outcome, config: MatchConfig) -> dict[str, str]:
    """The tags from which a resumed match gets a game's outcome back."""
    tags = _identity_tags(config, outcome.number)
    if outcome.forfeit:
        tags["forfeit cause"] = str(outcome.cause)
        tags["result"] = f"forfeit by {SIDES[outcome.forfeit[0]]}, which {outcome.forfeit[1]}"
    for name, effort in zip(SIDES.lower(), outcome.efforts, strict=True):
        tags[f"effort {name}"] = (
            f"{effort.timed} moves in {effort.seconds:.6f} s, "
            f"{effort.counted} moves with {effort.nodes} nodes"
        )
    return tags


def _read_outcome(record: Record, config: MatchConfig, number: int) -> Outcome:
    """Unless the game was forfeited, its share comes from its moves."""
    for key, wanted in _identity_tags(config, number).items():
        if tidy(found := record.tags.get(key, "")) != tidy(wanted):
            raise InputError(key, f"expected {wanted!r}, not {found!r:.200}")
    if record.start != config.start(number):
        raise InputError("position", "the game does not start where this match's deal does")
    efforts = _read_effort(record, "effort a"), _read_effort(record, "effort b")
    result = " ".join(record.tags.get("result", "").split())
    if forfeit := _FORFEIT.fullmatch(result):
        side = SIDES.index(forfeit[1].upper())
        fault = Forfeit(_read_cause(record, forfeit[2]), forfeit[2])
        return Outcome.forfeited(config, number, efforts, record, side, fault)
    if record.position.winners is None and result.lower() != ROUND_LIMIT:
        raise InputError("result", "the moves stop before the game ends")
    return Outcome.scored(config, number, efforts, record)


def _identity_tags(config: MatchConfig, number: int) -> dict[str, str]:
    """Which game of which match it is, and who played it."""
    tags = {"match game": f"{number + 1} of seed {config.seed}"}
    for seat, side in enumerate(config.seating(number), 1):
        tags[f"p{seat}"] = f"{SIDES[side]} ({config.sides[side]})"
    return tags


def _read_cause(record: Record, reason: str) -> Cause:
    if "forfeit cause" not in record.tags:
        return _CAUSE_BY_VERB.get(reason.partition(" ")[0].lower(), "bad reply")
    found = tidy(record.tags["forfeit cause"])
    for cause in CAUSES:
        if cause == found:
            return cause
    raise InputError("forfeit cause", f"expected {listing(CAUSES, 'or')}, not {quote(found)}")


def _read_effort(record: Record, key: str) -> Effort:
    found = _EFFORT.fullmatch(tidy(record.tags.get(key, "")))
    if not found:
        raise InputError(key, "expected a line such as '9 moves in 0.9 s, 9 moves with 90 nodes'")
    return Effort(int(found[1]), float(found[2]), int(found[3]), int(found[4]))
