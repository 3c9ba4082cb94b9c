"""What the boards and the moves of all games have in common, and their JSON."""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, Protocol, TypeVar

from solver._core.frozen import as_json as as_json
from solver._core.frozen import json_names as json_names

T = TypeVar("T")

# Each game keeps its latest boards, since a position's text and its moves' words all read them.
CACHED_BOARDS = 64


class Player(Protocol):
    @property
    def seat(self) -> int: ...
    @property
    def points(self) -> int: ...


class Board(Protocol):
    """A position as a frozen dataclass. docs/boards.md describes each game's."""

    @property
    def players(self) -> Sequence[Player]: ...
    @property
    def turn(self) -> int | None: ...
    @property
    def mover(self) -> int: ...
    @property
    def winners(self) -> tuple[int, ...] | None: ...
    @property
    def target(self) -> int: ...
    @property
    def rules(self) -> tuple[str, ...]: ...


class Parts(Protocol):
    """What a move or a chance outcome does, as a frozen dataclass."""

    @property
    def action(self) -> str: ...


class Piece(Protocol):
    """A card, a noble or a contract, as a frozen dataclass."""

    @property
    def name(self) -> str: ...


class Counts(Mapping[str, int]):
    """How many there are of each colour or kind. A dataclass gives it one field for each."""

    __slots__ = ()
    __match_args__: ClassVar[tuple[str, ...]]

    @property
    def total(self) -> int:
        return sum(self.as_dict().values())

    def as_dict(self) -> dict[str, int]:
        """The same as `dict(self)`, but faster."""
        return {name: getattr(self, name) for name in self.__match_args__}

    def __getitem__(self, name: str) -> int:
        if name not in self.__match_args__:
            raise KeyError(name)
        count: int = getattr(self, name)
        return count

    def __iter__(self) -> Iterator[str]:
        return iter(self.__match_args__)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return any(self.values())

    def __hash__(self) -> int:
        return hash(frozenset(self.items()))


def loads_older_pickles(cls: type[T]) -> type[T]:
    """Gives their defaults to the last fields of a dataclass, if a pickle was made without them.

    It is no method, since `dataclass` overwrites a `__setstate__` before Python 3.11.4.
    """
    cls.__setstate__ = lambda self, values: cls.__init__(self, *values)  # type: ignore[attr-defined]
    return cls
