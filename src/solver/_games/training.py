"""The training interface: what self-play and the batched environment need from a game."""

from collections.abc import Mapping, Sequence
from copy import copy
from random import Random
from typing import TYPE_CHECKING, ClassVar, Generic, NamedTuple, TypeAlias, TypeVar

from solver._core.rules import Rules
from solver._errors import InputError
from solver._games.game import Game

if TYPE_CHECKING:
    from solver._core.env.encoder import Encoder

G = TypeVar("G", bound=Game)

ANY_SET = "any"  # the id of the component set in a network that plays every set

# For each block of network features, for each axis that is a colour, what each index becomes.
ColourRotation: TypeAlias = Mapping[str, Mapping[int, Sequence[int]]]


class EnvLayout(NamedTuple):
    """How a variant appears in `solver.env`."""

    encoder: "type[Encoder]"
    dealer: Game  # a variant whose rules can deal any opening of the variant
    rules: str  # all that `rules=` sets
    actions: tuple[str, ...]  # their names, in the encoder's order
    cards: Mapping[str, tuple[str, ...]]  # for each block that has a column a card, their names


class Training(Generic[G]):
    """The defaults suit a game with one set of components and no symmetry."""

    # The `rules=` values that self-play deals, in turn. Repeat one to give it more weight.
    self_play_options: ClassVar[tuple[str, ...]] = ("",)

    def __init__(self, game: G) -> None:
        self.game = game

    def self_play_rules(self) -> Rules:
        """Rules whose `deal` can give any opening of this variant."""
        return self.game.rules

    def untrained(self) -> str | None:
        """How this variant differs from every one that self-play deals, if it does."""
        return None

    def colour_rotation(self) -> ColourRotation:
        """A permutation of the colours that leaves the game the same, or nearly."""
        return {}

    def for_any_set(self) -> G:
        """The variant as a network for any set sees it."""
        game = copy(self.game)
        game.rules, game.component_id = self.rules_for_any_set(), ANY_SET
        return game

    def rules_for_any_set(self) -> Rules:
        """Rules whose features describe a component by what it does, and not by its number."""
        return self.game.rules

    def with_random_set(self, rng: Random) -> G:
        """The same seats and options, with invented components."""
        raise InputError("sets", f"{self.game.title} has only one set of components")

    def env_layout(self) -> EnvLayout:
        raise InputError("game", f"{self.game.title} has no environment")
