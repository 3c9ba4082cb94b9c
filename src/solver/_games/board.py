"""What the boards and the moves of all games have in common, and their JSON."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields
from functools import cache
from typing import Any, ClassVar, Protocol, TypeVar

T = TypeVar("T")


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
        return sum(self.values())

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


def as_json(value: Board | Parts | Piece) -> dict[str, Any]:
    return {name: _json_value(getattr(value, name)) for name in json_names(type(value))}


@cache
def json_names(kind: Any) -> tuple[str, ...]:
    """A dataclass's fields, then its properties, which hold what follows from the fields."""
    properties = (name for name, member in vars(kind).items() if isinstance(member, property))
    return *(field.name for field in fields(kind)), *properties


def _json_value(value: Any) -> Any:
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, tuple):
        return [_json_value(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else as_json(value)
