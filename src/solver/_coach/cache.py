"""Keeps what took long to search in the user's cache folder. Any of it may be lost."""

import hashlib
from contextlib import suppress
from pathlib import Path

from solver import __version__
from solver._engine.margin import FITS
from solver._files import write_atomically
from solver._model.position import Position, unpacked


def cache_file(kind: str, position: Position, *key: object) -> Path:
    """Named by the key, the engine's version, and the game's set, margins and network."""
    from platformdirs import user_cache_path

    from solver._engine.networks.store import shipped_weights

    game = unpacked(position)[0]
    digest = hashlib.sha256(repr((__version__, game.component_id, FITS[game.name], *key)).encode())
    for layer in shipped_weights(game).layers.values():
        digest.update(layer.tobytes())
    return user_cache_path("solver", False) / kind / f"{digest.hexdigest()[:32]}.json"


def keep(path: Path, text: str) -> None:
    """Needs no lock: writers of one name have the same to say."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
