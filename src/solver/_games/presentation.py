"""The presentation interface: how a game's boards, moves and rules are shown to people."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar, Generic, Literal, TypeAlias, TypeVar

from solver._games.board import Board, Parts
from solver._games.game import Game

G = TypeVar("G", bound=Game)
B = TypeVar("B", bound=Board)
P = TypeVar("P", bound=Parts)

Tint: TypeAlias = Literal[
    "", "bold", "dim", "good", "marked",
    "white", "blue", "green", "red", "black", "yellow", "purple", "cyan",
]  # fmt: skip
# A line of a diagram. Tints only decorate: the text must read without them.
Line: TypeAlias = list[tuple[str, Tint]]


@dataclass(frozen=True, slots=True)
class Option:
    """A house rule, a module or a difficulty."""

    name: str  # for `rules=`
    title: str
    words: str
    players: tuple[int, ...] = ()  # the seat counts that allow it; empty if all do
    excludes: tuple[str, ...] = ()  # the options that it cannot be mixed with


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    paragraphs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The rules of one game as it is set up. The sections already take in its options."""

    title: str
    options: tuple[Option, ...]  # in force
    custom_set: str | None  # its id
    sections: tuple[Section, ...]

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


def section(heading: str, *paragraphs: str) -> Section:
    """Empty paragraphs are left out, so that one may depend on an option."""
    return Section(heading, tuple(filter(None, paragraphs)))


def in_force(offered: Iterable[Option], names: Iterable[str]) -> tuple[Option, ...]:
    chosen = set(names)
    return tuple(option for option in offered if option.name in chosen)


class Presentation(ABC, Generic[G, B, P]):
    """Everything here is made from a `Board` and a move's `Parts`, never from a packed state."""

    summary: ClassVar[str]  # the rules and the forms of moves, on one screen
    options: ClassVar[tuple[Option, ...]] = ()  # offered when a game is set up

    def __init__(self, game: G) -> None:
        self.game = game

    @abstractmethod
    def diagram(self, board: B, move: P | None = None) -> list[Line]:
        """The board for a terminal or a notebook, at most 80 columns wide.

        Whatever `move` touches gets the tint "marked".
        """

    @abstractmethod
    def describe(self, board: B, move: P) -> str:
        """A move or a chance outcome in plain words, as an order: "take white, blue and green"."""

    def rulebook(self, board: B) -> Rulebook:
        """The rules of this variant, in words."""
        return Rulebook(self.game.title, (), None, (section("Rules", self.summary),))

    def notes(self, board: B, *, plain: bool = False) -> list[str]:
        """Warnings about the position. `plain` ones are for a reader who knows no notation."""
        return []

    def score_parts(self, board: B, seat: int) -> Mapping[str, int]:
        """What the points of a seat (from 1) are made of, in a game whose board shows that."""
        return {}

    def points_won(self, move: P) -> Mapping[str, int]:
        """In a game whose board does not, the points that a move wins, by what gives them."""
        return {}

    def pieces_won(self, move: P) -> Sequence[str]:
        """The names of what a move wins that then leaves the board, such as a noble."""
        return ()

    def tie_breaks(self, board: B) -> Mapping[str, Sequence[int]]:
        """Each tie-break rule in order, with what it counts for each seat."""
        return {}

    @classmethod
    def catalogue(cls) -> dict[str, Any]:
        """Every piece in the box as JSON, for a page that lets people pick one."""
        return {}
