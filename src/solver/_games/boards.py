"""The types of boards and of the parts of moves, over all the games."""

from typing import Any, TypeAlias

import msgspec

Board: TypeAlias = Any
Parts: TypeAlias = Any


def as_json(value: Board | Parts) -> dict[str, Any]:
    found: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(value))
    return found
