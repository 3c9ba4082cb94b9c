"""The rules interface: what Python asks of one variant of a game, beside its compiled rules.

A `state` is the core's packed bytes. A move is a tuple of the core's numbered steps.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self, TypeAlias

from solver._core.rules import CHANCE_ACTOR, Rules
from solver._games.board import Board, Parts
from solver._games.chance import Chance

if TYPE_CHECKING:  # a game without component files does not load msgspec or tomllib
    from solver._games.components import ComponentFormat, ComponentSet

Steps: TypeAlias = tuple[int, ...]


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


class ChanceOutcome(NamedTuple):
    """One of the results that a draw or a roll could have."""

    steps: Steps
    weight: int
    state: bytes  # after it


class Played(NamedTuple):
    """The state reached, and the move and draws that led to it."""

    state: bytes
    events: tuple[Event, ...]


class Game(ABC):
    """One variant of a game: its seat count, options and components. Immutable."""

    name: ClassVar[str]  # as it is typed
    title: ClassVar[str]
    seat_counts: ClassVar[range]
    set_format: "ClassVar[ComponentFormat[Any] | None]" = None  # if it takes component files

    rules: Rules
    options: str = ""  # the `rules=` value as it prints
    component_set: "ComponentSet[Any] | None" = None
    components: Path | None = None  # the file of a custom set
    component_id: str = ""  # tells one set from another

    @classmethod
    @abstractmethod
    def new(
        cls, players: int, options: str, components: Path | None, chance: Chance
    ) -> tuple[Self, bytes]:
        """A variant and its opening. Chance may still have to act."""

    @abstractmethod
    def board(self, state: bytes) -> Board:
        """The position as data."""

    @abstractmethod
    def parts(self, state: bytes, steps: Steps) -> Parts:
        """What a move or a chance outcome does, as data."""

    def moves_or_outcomes(self, state: bytes) -> list[Steps]:
        """Every legal move, or every chance outcome. There are none once the game is over."""
        return self.rules.moves(state) or [(step,) for step, _ in self.rules.chances(state)]

    def scores(self, state: bytes) -> Sequence[int]:
        """Each seat's points as they stand."""
        return [player.points for player in self.board(state).players]

    def last_round(self, state: bytes) -> bool:
        """Whether the end of the game has been triggered."""
        return False

    # Chance.

    def draw(self, state: bytes, chance: Chance) -> int:
        """The step that chance takes. By default each seat has its own series of rolls."""
        steps, weights = zip(*self.rules.chances(state), strict=True)
        step: int = steps[chance.roll(f"seat {self.rules.to_decide(state) + 1}", weights)]
        return step

    def outcomes(self, state: bytes, steps: Steps) -> list[ChanceOutcome]:
        """Everything that could have come in place of this draw, itself included."""
        return [
            ChanceOutcome((step,), weight, self.rules.after(state, (step,)))
            for step, weight in self.rules.chances(state)
        ]

    def apply(self, state: bytes, steps: Steps, chance: Chance | None) -> Played:
        """Plays a move or an outcome that the core has listed. With `chance`, draws the rest."""
        return self.resolve_chance(self.extend(Played(state, ()), steps), chance)

    def resolve_chance(self, played: Played, chance: Chance | None) -> Played:
        """Draws until a seat is to move. Without `chance`, it draws nothing."""
        while chance is not None and self.rules.to_act(played.state) == CHANCE_ACTOR:
            played = self.extend(played, (self.draw(played.state, chance),))
        return played

    def extend(self, played: Played, steps: Steps, after: bytes | None = None) -> Played:
        """Adds one event. `after` is its result, for a draw that search never makes."""
        event = Event(self, played.state, steps)
        return Played(after or self.rules.after(played.state, steps), (*played.events, event))

    # Hidden information. The defaults suit a game that has none.

    def secret_of(self, state: bytes, steps: Steps) -> int | None:
        """For a draw that only one seat sees, that seat, from 1."""
        return None

    def draw_secrets(self, state: bytes, first_step: int, chance: Chance) -> bytes:
        """Decides what the move that led here drew in secret, which search leaves unknown."""
        return state

    def unseen_moves(self, state: bytes) -> list[Event]:
        """Moves that would reveal a card of the mover's that the position does not know."""
        return []

    def pending_board(self, state: bytes, steps: Steps, after: bytes) -> Board:
        """The board after a move's draw and before its last choice; see `Notation.before_draw`.

        `after` is the state once the whole move and its draws are played.
        """
        return self.board(after)
