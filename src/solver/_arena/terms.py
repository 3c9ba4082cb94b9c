"""What a match is asked to be, and the checked terms that every game of it is played under."""

import hashlib
import random
import secrets
from dataclasses import dataclass, field
from functools import lru_cache
from math import isfinite
from pathlib import Path
from typing import Any, Self

from solver._arena.entrants import Entrant, read_entrant
from solver._arena.players import Allowance
from solver._arena.ratings import Sprt
from solver._engine.run import glance
from solver._errors import InputError, check_whole
from solver._games import DEFAULT_GAME
from solver._games.chance import Deal
from solver._model.position import deal

SIDES = "AB"
DEFAULT_GAMES = 200
DEFAULT_SPRT_GAMES = 100_000
MAX_GAMES = 100_000_000
DEFAULT_STARTUP = 30.0


@dataclass(frozen=True, slots=True, kw_only=True)
class MatchSettings:
    a: str | Entrant  # as typed, such as "mcts:nodes=100,eval=new.npz", or with its own limits
    b: str | Entrant
    game: str = DEFAULT_GAME
    players: int = 2
    rules: str = ""
    components: Path | None = None
    games: int | None = None  # rounded up to whole deals
    time: float | None = None
    nodes: int | None = None
    seed: int | None = None  # None takes the folder's, or a new one
    sprt: Sprt | None = None
    startup: float = DEFAULT_STARTUP
    grace: float | None = None
    out: Path | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """Games count from 0. Each deal is played by a run of games, with A one seat later in each."""

    entrants: tuple[Entrant, Entrant]
    game: str
    players: int
    rules: str
    components: Path | None
    games: int
    seed: int
    sprt: Sprt | None
    allowance: Allowance
    digests: dict[Path, str]  # of the files that the games depend on
    token: str = field(default_factory=secrets.token_hex)  # keeps bots to their own match

    @classmethod
    def of(cls, settings: MatchSettings, seed: int) -> Self:
        a, b = (
            read_entrant(side, settings.time, settings.nodes) if isinstance(side, str) else side
            for side in (settings.a, settings.b)
        )
        entrants = a, b
        games = settings.games
        if games is None:
            games = DEFAULT_SPRT_GAMES if settings.sprt else DEFAULT_GAMES
        check_whole("games", games, 1, MAX_GAMES)
        check_whole("seed", seed, -(2**63), 2**64 - 1)
        for name, seconds in ("startup", settings.startup), ("grace", settings.grace):
            if seconds is not None and not (isfinite(seconds) and seconds > 0):
                raise InputError(f"{name}: give a number of seconds above 0, not {seconds!r}")
        components = settings.components and settings.components.absolute()
        opening = deal(settings.game, settings.players, settings.rules, components, Deal(0))
        for entrant in entrants:
            if entrant.settings.evaluator:
                glance(opening, entrant.settings)  # refuses a network that does not fit
        files = components, *(entrant.network for entrant in entrants)
        return cls(
            entrants=entrants,
            game=opening.game,
            players=opening.players,
            rules=opening._game.options,
            components=components,
            games=games + -games % max(2, opening.players),
            seed=seed,
            sprt=settings.sprt,
            allowance=Allowance(settings.startup, settings.grace),
            digests={path: _digest(path) for path in files if path},
        )

    @property
    def rotation(self) -> int:
        """Games in a deal. Solo, A plays it and then B does."""
        return max(2, self.players)

    @property
    def rivals(self) -> int:
        return self.rotation - 1

    def sides(self, index: int) -> list[int]:
        """Who sits in each seat of a game: 0 for A, 1 for B."""
        return [int(seat != index % self.rotation) for seat in range(self.players)]

    def luck(self, index: int) -> Deal:
        return Deal(random.Random(f"{self.seed} deal {index // self.rotation}").getrandbits(64))

    def search_stream(self, index: int, seat: int) -> random.Random:
        return random.Random(f"{self.seed} search {index} {seat}")

    def check_files(self) -> None:
        for path, digest in self.digests.items():
            if _digest(path) != digest:
                raise InputError(f"{path}: a worker's file is not the one the match began with")

    def to_dict(self) -> dict[str, Any]:
        """Everything that bears on a result, but for the number of games."""
        return {
            "a": str(self.entrants[0]),
            "b": str(self.entrants[1]),
            "game": self.game,
            "players": self.players,
            "rules": self.rules,
            "components": self.components and str(self.components),
            "seed": self.seed,
            "sprt": self.sprt and [self.sprt.elo0, self.sprt.elo1],
            "startup": self.allowance.startup,
            "grace": self.allowance.grace,
            "sha256": {str(path): digest for path, digest in self.digests.items()},
        }


def _digest(path: Path) -> str:
    try:
        status = path.stat()
        return _digest_of_version(path, status.st_mtime_ns, status.st_size)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; every worker needs it at this path") from None


@lru_cache(maxsize=16)
def _digest_of_version(path: Path, modified: int, size: int) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
