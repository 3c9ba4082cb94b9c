"""Keeps what took long to search in the user's cache folder. Any of it may be lost."""

import hashlib
from contextlib import suppress
from pathlib import Path

from solver._files import write_atomically
from solver._model.position import Position, unpacked


def cache_file(kind: str, position: Position, *key: object) -> Path:
    """Named by the key, the component set, and the engine, network and coach that judge."""
    from platformdirs import user_cache_path

    from solver._engine.fingerprint import code_digest, engine_fingerprint, network_digest

    judges = engine_fingerprint(), network_digest(position), code_digest("_coach")
    digest = hashlib.sha256(repr((judges, unpacked(position)[0].component_id, key)).encode())
    return user_cache_path("solver", False) / kind / f"{digest.hexdigest()[:32]}.json"


def keep(path: Path, text: str) -> None:
    """Needs no lock: all who write a file of one name write the same text."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, text)
