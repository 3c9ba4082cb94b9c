"""The checked conditions that every game of a match is played under."""

import hashlib
import random
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from math import isfinite
from pathlib import Path
from typing import Any, NamedTuple, Self

from solver import defaults
from solver._arena.players import Player
from solver._arena.ratings import Sprt
from solver._engine.run import glance
from solver._engine.workspace import Workspace
from solver._errors import InputError, check_whole
from solver._model.position import Position, new, read_position

SIDES = "AB"
MAX_GAMES = 100_000_000


class Allowance(NamedTuple):
    """Seconds that a program may take beyond its time limit."""

    startup: float = defaults.STARTUP_SECONDS  # for its first answer
    grace: float | None = None  # for any other; None suits the kind of limit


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
    allowance: Allowance
    digests: dict[Path, str]  # of the files that the games depend on
    starts: tuple[str, ...] = ()  # positions that the deals take in turn; none means openings
    token: str = field(default_factory=secrets.token_hex)  # keeps bots to their own match

    @classmethod
    def of(
        cls,
        sides: tuple[Player, Player],
        opening: Position,  # any, of the right game, seats, rules and set
        components: Path | None,
        games: int | None,  # rounded up to whole deals
        seed: int,
        sprt: Sprt | None = None,
        allowance: Allowance = Allowance(),  # noqa: B008
        starts: Sequence[Position] = (),
    ) -> Self:
        if games is None:
            games = defaults.SPRT_GAMES if sprt else defaults.MATCH_GAMES
            if starts:  # each counts the same
                games += -games % (len(starts) * max(2, opening.players))
        check_whole("games", games, 1, MAX_GAMES)
        check_whole("seed", seed, -(2**63), 2**64 - 1)
        for name, seconds in zip(allowance._fields, allowance, strict=True):
            if seconds is not None and not (isfinite(seconds) and seconds > 0):
                raise InputError(name, f"give a number of seconds above 0, not {seconds!r}")
        for player in sides:
            if player.settings.evaluator:
                glance(opening, player.settings, Workspace())  # refuses a network that is unfit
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
            allowance=allowance,
            digests={path: digest(path) for path in files if path},
            starts=tuple(map(str, starts)),
        )

    @property
    def rotation(self) -> int:
        """Games in a deal. Solo, A plays it and then B does."""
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
        """What a worker needs, which is not every starting position."""
        return replace(self, starts=(self._start_text(index),)) if self.starts else self

    def search_stream(self, index: int, seat: int) -> random.Random:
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
            "startup": self.allowance.startup,
            "grace": self.allowance.grace,
            "sha256": {str(path): sha256 for path, sha256 in self.digests.items()},
        }


def digest(path: Path) -> str:
    try:
        status = path.stat()
        return _digest_of_version(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(
            f"{error.strerror}; every worker needs it at this path", source=path
        ) from None


@lru_cache(maxsize=16)
def _digest_of_version(path: Path, modified: int, size: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
