"""What a game supplies beside its compiled rules: notation, words and a board."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar, Literal, NamedTuple, Self, TypeAlias

from solver._core.rules import CHANCE_ACTOR, Rules
from solver._games.luck import Luck

Steps: TypeAlias = tuple[int, ...]
# For each block of network features, for each axis that is a colour, what each index becomes.
Rotation: TypeAlias = Mapping[str, Mapping[int, Sequence[int]]]
Tint: TypeAlias = Literal[
    "", "bold", "dim", "good", "white", "blue", "green", "red", "black", "yellow", "purple", "cyan"
]
# A line of the terminal board. Tints only decorate: the text must read without them.
Line: TypeAlias = list[tuple[str, Tint]]


class Event(NamedTuple):
    """One move or one chance outcome, as it happened."""

    seat: int | None  # from 1; None for chance
    text: str  # its notation
    words: str
    secret_of: int | None = None  # the only seat that may be told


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
    # The `rules=` values that self-play deals, in turn. Repeat one to give it more weight.
    training_rules: ClassVar[tuple[str, ...]] = ("",)

    rules: Rules
    options: str  # the `rules=` value as it prints; empty by default
    components: Path | None = None  # the file of a custom set
    component_id: str = ""  # tells one set from another; a network fits one set only

    @classmethod
    @abstractmethod
    def new(
        cls, players: int, options: str, components: Path | None, luck: Luck
    ) -> tuple[Self, bytes]:
        """An opening. Chance may still have to act."""

    @classmethod
    @abstractmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[Self, bytes]:
        """Reads a position's fields, which arrive in lower case and without spaces."""

    @abstractmethod
    def format(self, state: bytes) -> str:
        """The position's one spelling, starting with the game's name."""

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
    def draw(self, state: bytes, luck: Luck) -> int:
        """The step that chance takes."""

    @abstractmethod
    def board(self, state: bytes) -> list[Line]:
        """The terminal board, at most 80 columns wide."""

    @abstractmethod
    def scene(self, state: bytes) -> dict[str, Any]:
        """Everything that a drawn board shows, ready for JSON."""

    @abstractmethod
    def scores(self, state: bytes) -> Sequence[int]:
        """Each seat's points as they stand."""

    @classmethod
    def catalogue(cls) -> dict[str, Any]:
        """Every piece in the box, in a scene's terms, for a board that lets people pick one."""
        return {}

    def last_round(self, state: bytes) -> bool:
        return False

    def notes(self, state: bytes) -> list[str]:
        """What a reader of the board or an analysis should be warned of."""
        return []

    def untrained(self, state: bytes) -> str | None:
        """How the position differs from every game that self-play deals, if it does."""
        return None

    def tuning(self) -> dict[str, float]:
        """MCTS constants that have beaten the general ones with this variant's network."""
        return {}

    def rotation(self) -> Rotation:
        """A turn of the colours that leaves the game the same, or nearly. Training repeats it."""
        return {}

    def self_play_rules(self) -> Rules:
        """Rules whose deal() can give any opening of this variant."""
        return self.rules

    def draw_secrets(self, state: bytes, first_step: int, luck: Luck) -> bytes:
        """Names what the move that led here drew in secret, which the core leaves unknown."""
        return state

    def play(self, state: bytes, line: str, luck: Luck | None) -> Played:
        """Plays a move and any outcomes given with it. With luck, settles the rest of chance."""
        played = Played(state, ())
        for piece in self.split(line):
            played = self.extend(played, self.read(played.state, piece))
        return played if luck is None else self.settle(played, luck)

    def settle(self, played: Played, luck: Luck) -> Played:
        while self.rules.to_act(played.state) == CHANCE_ACTOR:
            played = self.extend(played, (self.draw(played.state, luck),))
        return played

    def extend(self, played: Played, steps: Steps) -> Played:
        state = played.state
        actor = self.rules.to_act(state)
        seat = None if actor == CHANCE_ACTOR else actor + 1
        event = Event(seat, self.spell(state, steps), self.describe(state, steps))
        return Played(self.rules.after(state, steps), (*played.events, event))
