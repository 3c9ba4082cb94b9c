"""The training interface: what self-play and the batched environment need from a game.

A "variant" is a `Game` object: a game with one seat count, choice of options and component set.
"""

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

# {block's name: {axis: permutation}}, for each axis that is indexed by colour in a block of the
# network's position features or step features. Index i of that axis becomes `permutation[i]`.
ColourRotation: TypeAlias = Mapping[str, Mapping[int, Sequence[int]]]


class EnvLayout(NamedTuple):
    """How a variant appears in `solver.env`."""

    encoder: "type[Encoder]"
    dealer: Game  # the variant that deals new openings; see `Training.self_play_rules`
    rules: str  # the whole `rules=` value: `Game.options`, and in Splendor also `target=`
    actions: tuple[str, ...]  # their names, in the encoder's order
    cards: Mapping[str, tuple[str, ...]]  # card names, for each block with one column per card


class Training(Generic[G]):
    """The defaults suit a game with one set of components and no symmetry."""

    # The `rules=` values that self-play deals, in turn; "" is the standard game. Repeat one to give
    # it more weight. `GameInfo.options` lists the names that occur here.
    self_play_options: ClassVar[tuple[str, ...]] = ("",)
    # Those that come after all the seat counts' `self_play_options`. A stored sample holds its
    # variant's place in that order, so a new variant can be added only here.
    further_options: ClassVar[tuple[str, ...]] = ()

    def __init__(self, game: G) -> None:
        self.game = game

    def self_play_rules(self) -> Rules:
        """Rules whose `deal` can give any opening for these seats, options and components.

        A Splendor position's own rules know only the nobles that it was dealt, so Splendor gives
        rules that know them all.
        """
        return self.game.rules

    def untrained_reason(self) -> str | None:
        """Why self-play never deals this variant, as a phrase for a warning, or None if it does.

        For example, "the target is 30 points, not 15 to 21".
        """
        return None

    def colour_rotation(self) -> ColourRotation:
        """For data augmentation, a colour permutation that leaves the game (nearly) the same."""
        return {}

    def for_any_set(self) -> G:
        """A copy of the variant with the features for a network that plays any component set."""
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
