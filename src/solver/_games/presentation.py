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
# A line of a diagram, as runs of text with a tint each; "" is plain. Tints only decorate: the text
# must read without them.
Line: TypeAlias = list[tuple[str, Tint]]


@dataclass(frozen=True, slots=True)
class Option:
    """A house rule, a module or a difficulty."""

    name: str  # for `rules=`
    title: str
    words: str  # a sentence or two on what it changes
    players: tuple[int, ...] = ()  # the seat counts that allow it; empty if all do
    excludes: tuple[str, ...] = ()  # the options that it cannot be mixed with


@dataclass(frozen=True, slots=True)
class Section:
    heading: str
    paragraphs: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Rulebook:
    """The rules of one game as it is set up. The sections describe the options in force."""

    title: str
    options: tuple[Option, ...]  # in force
    custom_set: str | None  # the id of the component set, unless it is the built-in one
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
    """Works from a `Board` (a position as data) and `Parts` (a move as data), not packed states."""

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
        """A move or a chance outcome as an imperative phrase: "take white, blue and green"."""

    def rulebook(self, board: B) -> Rulebook:
        """The rules of this variant, in words."""
        return Rulebook(self.game.title, (), None, (section("Rules", self.summary),))

    def notes(self, board: B, *, plain: bool = False) -> list[str]:
        """Warnings about the position. `plain` ones are for a reader who knows no notation."""
        return []

    def score_parts(self, board: B, seat: int) -> Mapping[str, int]:
        """The points of a seat (from 1) by their source, such as {"cards": 9, "coins": 2}.

        A game whose board does not record the sources leaves this empty. The score sheet then adds
        up `points_won` and `pieces_won` over the seat's moves.
        """
        return {}

    def points_won(self, move: P) -> Mapping[str, int]:
        """The points that a move wins, by their source. Used only if `score_parts` is empty."""
        return {}

    def pieces_won(self, move: P) -> Sequence[str]:
        """The names of what a move wins that then leaves the board, such as a noble."""
        return ()

    def tie_breaks(self, board: B) -> Mapping[str, Sequence[int]]:
        """Each tie-break rule in order, with what it counts for each seat."""
        return {}

    def catalogue(self) -> dict[str, Any]:
        """Every piece in the box as JSON, for a page that lets people pick one."""
        return {}
