"""Finds network files, and reads each only once."""

from functools import cache, lru_cache
from pathlib import Path

from solver._engine.networks.weights import MAX_BYTES, Weights
from solver._errors import InputError
from solver._games.contract import ANY_SET, Game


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


def shipped_weights(game: Game) -> Weights:
    """Prefers a network trained on this component set to one for any set."""
    candidates = map(_shipped, _files(game.name, game.rules.seats))
    for weights in candidates:
        if not weights.misfit(game):
            return weights
    raise InputError("eval", f"the network for {game.title} is missing; install solver again")


@cache
def _files(game: str, seats: int) -> list[Path]:
    paths = Path(__file__).parent.glob(f"{game}-*.npz")
    fitting = (path for path in paths if str(seats) in path.stem.split("-"))
    return sorted(fitting, key=lambda path: ANY_SET in path.stem)


@cache
def _shipped(path: Path) -> Weights:
    return load_weights(path)


@lru_cache(maxsize=4)
def _read(path: Path, *version: int) -> Weights:
    """`version` identifies the file's contents, so that a replaced file is read again."""
    with path.open("rb") as file:
        return Weights.from_bytes(file.read(min(version[-1], MAX_BYTES)), str(path))
