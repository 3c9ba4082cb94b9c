"""Finds network files, and reads each only once."""

from functools import cache, lru_cache
from pathlib import Path

from solver._engine.networks.weights import MAX_BYTES, Weights
from solver._errors import InputError
from solver._games.contract import Game


def load_weights(path: Path) -> Weights:
    try:
        status = path.stat()
        return _read(path, status.st_ino, status.st_mtime_ns, status.st_size)
    except FileNotFoundError:
        raise InputError(
            "eval", f"{path} is not network, heuristic, rollout, or a file that exists"
        ) from None
    except OSError as error:
        raise InputError(str(error.strerror), source=path) from None


def shipped_weights(game: Game) -> Weights | None:
    weights = _shipped(game.name, game.rules.seats)
    return None if weights is None or weights.misfit(game) else weights


@cache
def _shipped(game: str, seats: int) -> Weights | None:
    for path in Path(__file__).parent.glob(f"{game}-*.npz"):
        if str(seats) in path.stem.split("-"):
            return load_weights(path)
    return None


@lru_cache(maxsize=4)
def _read(path: Path, *version: int) -> Weights:
    with path.open("rb") as file:
        return Weights.from_bytes(file.read(min(version[-1], MAX_BYTES)), str(path))
