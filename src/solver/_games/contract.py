"""What a game supplies beside its compiled rules: notation, words and a board."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from copy import copy
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

from solver._core.rules import CHANCE_ACTOR, Rules
from solver._errors import InputError
from solver._games.chance import Chance
from solver._games.fields import write_fields
from solver._games.rulebook import Option, Rulebook

if TYPE_CHECKING:
    from solver._games.boards import Board, Parts

ANY_SET = "any"  # as the id of a component set

Steps: TypeAlias = tuple[int, ...]
# For each block of network features, for each axis that is a colour, what each index becomes.
Rotation: TypeAlias = Mapping[str, Mapping[int, Sequence[int]]]
Tint: TypeAlias = Literal[
    "", "bold", "dim", "good", "white", "blue", "green", "red", "black", "yellow", "purple", "cyan"
]
# A line of the terminal board. Tints only decorate: the text must read without them.
Line: TypeAlias = list[tuple[str, Tint]]


class Event(NamedTuple):
    """One move or one chance outcome, and the state that it was made in."""

    game: "Game"
    state: bytes
    steps: Steps

    @property
    def seat(self) -> int | None:
        """Who made it, from 1; None for chance."""
        actor = self.game.rules.to_act(self.state)
        return None if actor < 0 or self.secret_of else actor + 1

    @property
    def secret_of(self) -> int | None:
        return self.game.secret_of(self.state, self.steps)

    @property
    def text(self) -> str:
        return self.game.spell(self.state, self.steps)

    @property
    def words(self) -> str:
        return self.game.describe(self.state, self.steps)


class Outcome(NamedTuple):
    """One way that a draw could fall."""

    steps: Steps
    weight: int
    state: bytes  # after it


class Played(NamedTuple):
    state: bytes
    events: tuple[Event, ...]

    @property
    def line(self) -> str:
        """The move and its draws, as a record holds them."""
        return " ".join(event.text for event in self.events)


class Game(ABC):
    """One variant of a game: its seat count, options and components. Immutable."""

    name: ClassVar[str]  # as it is typed
    title: ClassVar[str]
    seat_counts: ClassVar[range]
    summary: ClassVar[str]  # the rules and the move forms, on one screen
    offered: ClassVar[tuple[Option, ...]] = ()  # when a game is set up
    # The `rules=` values that self-play deals, in turn. Repeat one to give it more weight.
    training_rules: ClassVar[tuple[str, ...]] = ("",)

    rules: Rules
    options: str  # the `rules=` value as it prints; empty by default
    components: Path | None = None  # the file of a custom set
    component_id: str = ""  # tells one set from another

    @classmethod
    @abstractmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        """An opening. Chance may still have to act."""

    @classmethod
    @abstractmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Self, bytes]:
        """Reads a position's fields, which arrive in lower case and without spaces."""

    @abstractmethod
    def fields(self, state: bytes) -> Mapping[str, object]:
        """The position's fields as they print, in order. A false value leaves its field out."""

    def format(self, state: bytes) -> str:
        """The position's one spelling, starting with the game's name."""
        return write_fields(self.name, self.fields(state))

    @abstractmethod
    def spell(self, state: bytes, steps: Steps) -> str:
        """The notation of a legal move or chance outcome."""

    @abstractmethod
    def describe(self, state: bytes, steps: Steps) -> str:
        """The same in plain words, as an order: "take white, blue and green"."""

    @abstractmethod
    def split(self, line: str) -> list[str]:
        """Cuts a line, tidied and in lower case, into its move and each chance outcome."""

    @abstractmethod
    def read(self, state: bytes, text: str) -> Steps:
        """One piece from split(). An illegal one raises an error that teaches the rule."""

    @abstractmethod
    def draw(self, state: bytes, chance: Chance) -> int:
        """The step that chance takes."""

    @abstractmethod
    def lines(self, state: bytes) -> list[Line]:
        """The terminal board, at most 80 columns wide."""

    @abstractmethod
    def board(self, state: bytes) -> "Board":
        """The position as data."""

    @abstractmethod
    def parts(self, state: bytes, steps: Steps) -> "Parts":
        """A move or a chance outcome as data."""

    @abstractmethod
    def rulebook(self, state: bytes) -> Rulebook:
        """The rules of this variant, in words."""

    @abstractmethod
    def scores(self, state: bytes) -> Sequence[int]:
        """Each seat's points as they stand."""

    def score_parts(self, state: bytes, seat: int) -> Mapping[str, int]:
        """What a seat's points (from 0) are made of, in a game whose position shows that."""
        return {}

    def noble_won(self, state: bytes, steps: Steps) -> tuple[str, int] | None:
        """The name and the points of the noble that a move wins."""
        return None

    def tie_breaks(self, state: bytes) -> Mapping[str, Sequence[int]]:
        """Each rule in order, with what it counts for each seat."""
        return {}

    @classmethod
    def catalogue(cls) -> dict[str, Any]:
        """Every piece in the box, in a board's terms, for a page that lets people pick one."""
        return {}

    def last_round(self, state: bytes) -> bool:
        return False

    def notes(self, state: bytes) -> list[str]:
        """What a reader of the board or an analysis should be warned of."""
        return []

    def plain_notes(self, state: bytes) -> list[str]:
        """The notes on the table itself, for a reader who knows no notation."""
        return self.notes(state)

    def unseen_moves(self, state: bytes) -> list[Event]:
        """Moves that would show a card of the mover's that the position does not know."""
        return []

    def untrained(self, state: bytes) -> str | None:
        """How the position differs from every game that self-play deals, if it does."""
        return None

    def rotation(self) -> Rotation:
        """A turn of the colours that leaves the game the same, or nearly. Training repeats it."""
        return {}

    def general(self) -> Self:
        """As a network for any set sees it: components go by what they do, not by name."""
        twin = copy(self)
        twin.rules, twin.component_id = self.general_rules(), ANY_SET
        return twin

    def general_rules(self) -> Rules:
        return self.rules

    @classmethod
    def with_random_set(cls, players: int, options: str, rng: Random) -> Self:
        raise InputError("sets", f"{cls.title} has only one set of components")

    def self_play_rules(self) -> Rules:
        """Rules whose deal() can give any opening of this variant."""
        return self.rules

    def draw_secrets(self, state: bytes, first_step: int, chance: Chance) -> bytes:
        """Names what the move that led here drew in secret, which the core leaves unknown."""
        return state

    def secret_of(self, state: bytes, steps: Steps) -> int | None:
        """For a draw that only one seat sees, that seat, from 1."""
        return None

    def outcomes(self, state: bytes, steps: Steps) -> list[Outcome]:
        """All that could have come in place of this draw."""
        rules = self.rules
        return [
            Outcome((s,), weight, rules.after(state, (s,))) for s, weight in rules.chances(state)
        ]

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        """Plays a move and any outcomes given with it. With `chance`, draws the rest."""
        played = Played(state, ())
        for piece in self.split(line):
            played = self.extend(played, self.read(played.state, piece))
        return self.settle(played, chance)

    def apply(self, state: bytes, steps: Steps, chance: Chance | None) -> Played:
        """The same for a move or an outcome that the core has listed."""
        return self.settle(self.extend(Played(state, ()), steps), chance)

    def settle(self, played: Played, chance: Chance | None) -> Played:
        while chance is not None and self.rules.to_act(played.state) == CHANCE_ACTOR:
            played = self.extend(played, (self.draw(played.state, chance),))
        return played

    def extend(self, played: Played, steps: Steps, after: bytes | None = None) -> Played:
        """`after` is for a draw at a real table that is no step of the core."""
        event = Event(self, played.state, steps)
        return Played(after or self.rules.after(played.state, steps), (*played.events, event))
