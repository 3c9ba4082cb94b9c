"""The checked conditions that every game of a match is played under, and its starting positions."""

import hashlib
import os
import random
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, Self, TypeAlias

from solver import _defaults
from solver._arena.players import Player
from solver._arena.ratings import Sprt
from solver._errors import InputError, check_whole
from solver._files import read_text
from solver._formats.loading import read_record
from solver._formats.records import position_notes
from solver._model.position import Position, check_position, new, read_position
from solver._model.sets import Components
from solver._text import unfenced

SIDES = "AB"
MAX_GAMES = 100_000_000

Starts: TypeAlias = str | os.PathLike[str] | Position | Iterable[Position]


class Timeouts(NamedTuple):
    """Seconds that a program may take beyond its time limit."""

    startup: float = _defaults.STARTUP_SECONDS  # for its first answer
    grace: float | None = None  # for later answers; the default depends on the kind of limit


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchConfig:
    """Games count from 0. Each deal is played by a run of games, with A one seat later in each."""

    sides: tuple[Player, Player]
    game: str
    players: int
    rules: str
    components: Path | None
    games: int
    seed: int
    sprt: Sprt | None
    timeouts: Timeouts
    digests: dict[Path, str]  # of the files that the games depend on
    starts: tuple[str, ...] = ()  # given positions, which the deals take in turn; empty to deal
    token: str = field(default_factory=secrets.token_hex)  # so matches share no program

    @classmethod
    def of(
        cls,
        sides: tuple[Player, Player],
        opening: Position,  # any position with the match's game, seats, rules and set
        components: Path | None,
        games: int | None,  # rounded up to whole deals
        seed: int,
        sprt: Sprt | None = None,
        timeouts: Timeouts = Timeouts(),  # noqa: B008
        starts: Sequence[Position] = (),
    ) -> Self:
        if games is None:
            games = _defaults.SPRT_GAMES if sprt else _defaults.MATCH_GAMES
            if starts:  # so that each position is played equally often
                games += -games % (len(starts) * max(2, opening.players))
        check_whole("games", games, 1, MAX_GAMES)
        check_whole("seed", seed, -(2**63), 2**64 - 1)
        for name, seconds in zip(timeouts._fields, timeouts, strict=True):
            if seconds is not None and not (isfinite(seconds) and seconds > 0):
                raise InputError(name, f"give a number of seconds above 0, not {seconds!r}")
        for player in sides:
            if player.evaluator:
                player.engine().evaluate(opening)  # raises if the network is for another game
        files = components, *(player.network for player in sides)
        return cls(
            sides=sides,
            game=opening.game,
            players=opening.players,
            rules=opening.rules,
            components=components,
            games=games + -games % max(2, opening.players),
            seed=seed,
            sprt=sprt,
            timeouts=timeouts,
            digests={path: digest(path) for path in files if path},
            starts=tuple(map(str, starts)),
        )

    def with_sides(self, sides: tuple[Player, Player]) -> Self:
        """A match of other players, on the same deals and under the same conditions."""
        conditions = self.components, self.games, self.seed, self.sprt, self.timeouts
        return replace(self.of(sides, self.start(0), *conditions), starts=self.starts)

    @property
    def rotation(self) -> int:
        """The number of games in a deal. In a solo game, A plays the deal and then B does."""
        return max(2, self.players)

    @property
    def rivals(self) -> int:
        return self.rotation - 1

    def seating(self, index: int) -> list[int]:
        """Who sits in each seat of a game: 0 for A, 1 for B."""
        return [int(seat != index % self.rotation) for seat in range(self.players)]

    def deal_seed(self, index: int) -> int:
        return random.Random(f"{self.seed} deal {index // self.rotation}").getrandbits(64)

    def start(self, index: int) -> Position:
        if self.starts:
            return read_position(self._start_text(index), self.components)
        seed = self.deal_seed(index)
        return new(self.game, self.players, seed, rules=self.rules, components=self.components)

    def _start_text(self, index: int) -> str:
        return self.starts[index // self.rotation % len(self.starts)]

    def for_game(self, index: int) -> Self:
        """A copy with only this game's starting position, which is cheaper to send to a worker."""
        return replace(self, starts=(self._start_text(index),)) if self.starts else self

    def search_rng(self, index: int, seat: int) -> random.Random:
        return random.Random(f"{self.seed} search {index} {seat}")

    def check_files(self) -> None:
        for path, first in self.digests.items():
            if digest(path) != first:
                raise InputError("a worker's file is not the one the match began with", source=path)

    def to_dict(self) -> dict[str, Any]:
        """Everything that bears on a result, but for the number of games."""
        starts = hashlib.sha256("\n".join(self.starts).encode()).hexdigest()
        return {
            "a": str(self.sides[0]),
            "b": str(self.sides[1]),
            "game": self.game,
            "players": self.players,
            "rules": self.rules,
            "components": self.components and str(self.components),
            "from": {"positions": len(self.starts), "sha256": starts} if self.starts else None,
            "seed": self.seed,
            "sprt": self.sprt and [self.sprt.elo0, self.sprt.elo1],
            "startup": self.timeouts.startup,
            "grace": self.timeouts.grace,
            "sha256": {str(path): sha256 for path, sha256 in self.digests.items()},
        }


def digest(path: Path) -> str:
    """The SHA-256 of a file, which is read again only if it has changed."""
    try:
        status = path.stat()
        return _cached_digest(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except OSError as error:
        raise InputError(
            f"{error.strerror}; every worker needs it at this path", source=path
        ) from None


@lru_cache(maxsize=16)
def _cached_digest(path: Path, *version: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class _Start(NamedTuple):
    position: Position
    line: int | None = None
    notes: tuple[str, ...] = ()


def read_starts(
    given: Starts, components: Components, game: str | None, players: int | None, rules: str | None
) -> tuple[list[Position], list[str]]:
    """The positions, and the warnings from reading them.

    All must share one game, seat count, rules and set, and agree with the options given.
    """
    file = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if file is None:
        starts = [_Start(one) for one in (given if isinstance(given, Iterable) else [given])]  # type: ignore[arg-type]
    else:
        starts = _read_file(file, components)
    if not starts:
        raise InputError("from", "give at least one position", source=file)
    for number, (position, line, _) in enumerate(starts, 1):
        field = "from" if file else f"position {number}"
        check_position(field, position)
        if position.winners is not None:
            raise InputError(field, "this game is over", source=file, line=line)
        for key in "game", "players", "rules", "components":
            own, first = getattr(position, key), getattr(starts[0].position, key)
            if own != first:
                cause = f"it has {key}={own or 'none'}, and the first has {key}={first or 'none'}"
                raise InputError(field, cause, source=file, line=line)
    _check_options(starts[0].position, game, players, rules)
    return [start.position for start in starts], [note for one in starts for note in one.notes]


def _read_file(file: str, components: Components) -> list[_Start]:
    """The file holds one position a line, or a record, which stands for its last position."""
    text = unfenced(read_text(file))
    starts, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if entry := line.partition("#")[0].strip():
            try:
                starts.append(_Start(read_position(entry, components), number))
            except InputError as error:
                faults.append(error.at(file, number))
    if not faults:
        return starts
    try:
        record = read_record(text, components, file)
    except InputError:
        if len(starts) > 1:
            raise faults[0] from None
        raise
    played = [bool(node.moves) for node in record.mainline()]
    if not all(played) and (not any(played) or position_notes(record)):
        raise faults[0]  # several positions, of which a record would keep only the last
    return [_Start(record.position, notes=tuple(record.notes))]


def _check_options(
    start: Position, game: str | None, players: int | None, rules: str | None
) -> None:
    asked = new(
        start.game if game is None else game,
        start.players if players is None else players,
        rules=rules or "",
        components=start.components if game in (None, start.game) else None,
    )
    for key, value in ("game", game), ("players", players), ("rules", rules):
        if value is not None and (own := getattr(start, key)) != getattr(asked, key):
            raise InputError(
                key, f"the positions have {key}={own or 'none'}; leave this option out"
            )
