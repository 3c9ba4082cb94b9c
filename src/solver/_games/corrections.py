"""What corrections need from a game. It supplies that in an optional `corrections` module.

The module has `find`, which returns a `Correction`, and `COUNTS`, which `counted_parts` describes.
"""

from collections.abc import Collection, Mapping
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType
from typing import Any, Protocol

from solver._games.contract import Event, Game


class Correction(Protocol):
    """Replaces a card that was entered by mistake with the right one.

    The game is passed to each method, since a record may change its rules on the way.
    """

    @property
    def words(self) -> str: ...

    def holds(self, game: Any, state: bytes) -> bool:
        """Whether the position has the wrong card."""

    def fields(self, game: Any, state: bytes) -> Mapping[str, object]:
        """The fields of a position that has the wrong card, with the right one in its place."""

    def spell(self, game: Any, event: Event, first: bool) -> str:
        """The event's notation once corrected. `first` is for the line that brought the card."""


def correction_of(game: Game, state: bytes, old: str, new: str) -> Correction | None:
    """None if `old` names nothing in this position. A `new` that cannot be read raises."""
    module = _module_of(game)
    return module.find(game, state, old, new) if module else None


def counted_parts(game: Game, field: str) -> Collection[int]:
    """Which `/`-separated parts of a field are counts by colour, such as `2r1g` or `rrg`.

    A game must list them, since the name of a card may look just the same. `COUNTS` is keyed by
    the field's name without its number, so "p" stands for every seat.
    """
    module = _module_of(game)
    return module.COUNTS.get(field.rstrip("0123456789"), ()) if module else ()


def _module_of(game: Game) -> ModuleType | None:
    package = type(game).__module__.rpartition(".")[0]
    name = f"{package}.corrections"
    return import_module(name) if package and find_spec(name) else None
