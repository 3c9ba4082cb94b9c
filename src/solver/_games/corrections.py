"""A card that was entered for another. Each game's `corrections` module knows its own cards."""

from collections.abc import Mapping
from importlib import import_module
from typing import Any, Protocol

from solver._games.contract import Event, Game


class Correction(Protocol):
    """The game is passed each time, since a record may change its rules on the way."""

    @property
    def words(self) -> str: ...

    def holds(self, game: Any, state: bytes) -> bool:
        """Whether the position has the wrong card."""

    def fields(self, game: Any, state: bytes) -> Mapping[str, object]:
        """Those of such a position, with the right card in its place."""

    def spell(self, game: Any, event: Event, first: bool) -> str:
        """The event's notation once corrected. `first` is for the line that brought the card."""


def correction_of(game: Game, state: bytes, old: str, new: str) -> Correction | None:
    """None if `old` names nothing in this position. A `new` that cannot be read raises."""
    module = import_module(f"{__package__}.{game.name}.corrections")
    found: Correction | None = module.find(game, state, old, new)
    return found
