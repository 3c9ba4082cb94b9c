"""The types of boards and of the parts of moves, over all the games.

This imports every game, so the model imports it only when it is asked for JSON.
"""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, TypeAlias

from solver._games.glass.board import Board as GlassBoard
from solver._games.glass.board import Contract
from solver._games.glass.board import Noble as GlassNoble
from solver._games.glass.parts import Parts as GlassParts
from solver._games.lydia.board import Board as LydiaBoard
from solver._games.lydia.board import Card as LydiaCard
from solver._games.lydia.parts import Parts as LydiaParts
from solver._games.splendor.board import Board as SplendorBoard
from solver._games.splendor.board import Card, Noble
from solver._games.splendor.parts import Parts as SplendorParts

Board: TypeAlias = SplendorBoard | LydiaBoard | GlassBoard
Parts: TypeAlias = SplendorParts | LydiaParts | GlassParts
Face: TypeAlias = Card | Noble | LydiaCard | Contract | GlassNoble


def as_json(value: Board | Parts | Face) -> dict[str, Any]:
    return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}


def _plain(value: Any) -> Any:
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else as_json(value)
