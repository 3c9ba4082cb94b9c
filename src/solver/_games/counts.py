"""How many there are of each sort of piece."""

from collections.abc import Iterator, Mapping
from typing import ClassVar


class Counts(Mapping[str, int]):
    """An immutable mapping that names every sort. A dataclass gives it one field for each."""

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
