"""The corrections interface: how a card that was entered by mistake is replaced."""

from collections.abc import Collection, Mapping
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from solver._games.game import Event, Game

G = TypeVar("G", bound=Game)


class Correction(Protocol):
    """Replaces one wrong card with the right one.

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


class Corrections(Generic[G]):
    """With the defaults, draws and whole fields can be corrected, but no card."""

    # Which `/`-separated parts of a field are counts by colour, such as `2r1g` or `rrg`. They must
    # be listed, since a card's name may look the same. "p" stands for the field of every seat.
    counted_parts: ClassVar[Mapping[str, Collection[int]]] = {}

    def __init__(self, game: G) -> None:
        self.game = game

    def find(self, state: bytes, old: str, new: str) -> Correction | None:
        """None if `old` names nothing in this position. A `new` that cannot be read raises."""
        return None
