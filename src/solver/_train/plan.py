"""A training run's settings, and the self-play task that workers run."""

from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from itertools import cycle, islice, product
from math import cos, pi
from pathlib import Path
from random import Random

import numpy as np

from solver._core.eval.evaluator import Evaluator
from solver._core.search.selfplay import FULL_SHARE, SelfPlay
from solver._engine.networks import Weights
from solver._errors import InputError, check_whole
from solver._games.chance import Deal
from solver._games.game import Game
from solver._games.registry import find_definition, game_names, training_for
from solver._model.position import deal, unpack_position
from solver._train.samples import Samples

MAX_GAMES = 10**9
MAX_SETS = 256  # a sample stores its variant's index in a byte
FINAL_RATE = 0.1  # as a fraction of the initial learning rate
# 2**64 over the golden ratio. It spreads the games' seeds, so runs with near seeds share no games.
_SEED_MULTIPLIER = 0x9E3779B97F4A7C15


@dataclass(frozen=True, slots=True, kw_only=True)
class Plan:
    """A run's settings. The fields are named after the options of `solver train`."""

    game: str
    players: tuple[int, ...] = (2,)  # the seat counts to train for
    components: str | None = None  # the path of a custom set's file
    sets: int = 0  # random component sets, to learn a network for any set
    games: int = 100_000
    round: int = 1000  # self-play games between one fitting of the network and the next
    nodes: int = 150  # for a full search
    quick: int = 0  # nodes for the decisions that get no full search; with 0, all get one
    width: int = 256  # of the network's first hidden layer
    rate: float = 0.001  # the initial learning rate
    seed: int = 0

    def __post_init__(self) -> None:
        if self.game not in game_names():
            raise InputError("game", f"choose from {', '.join(game_names())}, not {self.game!r}")
        if not self.players or not all(type(seats) is int for seats in self.players):
            raise InputError("players", f"give seat counts such as 3,4, not {self.players!r}")
        if not isinstance(self.components, str | None):
            raise InputError("components", f"give a file's path, not {self.components!r}")
        check_whole("sets", self.sets, 0, MAX_SETS)
        if self.sets and self.components is not None:
            raise InputError("sets", "give random sets or a component file, not both")
        check_whole("games", self.games, 1, MAX_GAMES)
        check_whole("round", self.round, 1, 100_000)
        check_whole("nodes", self.nodes, 2, 10**6)
        if self.quick != 0 or type(self.quick) is not int:  # False and 0.0 also equal 0
            check_whole("quick", self.quick, 2, self.nodes)
        check_whole("width", self.width, 128, 2048)
        check_whole("seed", self.seed, 0, 2**63 - 1)
        if self.width % 128:
            raise InputError("width", f"give a multiple of 128, not {self.width}")
        if not (isinstance(self.rate, float) and 0 < self.rate <= 0.1):
            raise InputError("rate", f"give a number above 0 and at most 0.1, not {self.rate!r}")

    def variants(self) -> list[Game]:
        """The combinations of seat count, rules and component set that self-play cycles through."""
        found, training = [], find_definition(self.game).training
        for seats in self.players:
            # Raises for a bad seat count or component file, which `suppress` below would hide.
            plain = _variant(self.game, seats, "", self.components)
            if not plain.rules.feature_blocks:
                raise InputError("game", f"{plain.title} has no features for a network to learn")
            for options in training.self_play_options:
                with suppress(InputError):  # some options suit only some seat counts
                    found.append(_variant(self.game, seats, options, self.components))
        for options, seats in product(training.further_options, self.players):
            found.append(_variant(self.game, seats, options, self.components))
        if not self.sets:
            return found
        setups = tuple((game.rules.seats, game.options) for game in found)
        return _with_random_sets(self.game, setups, self.sets, self.seed)

    @property
    def component_file(self) -> Path | None:
        return None if self.components is None else Path(self.components)

    @property
    def full_share(self) -> float:
        """The share of decisions that get a full search, and so a policy target."""
        return FULL_SHARE if self.quick else 1.0

    def rate_after(self, games: int) -> float:
        """The learning rate, on a cosine schedule."""
        falling = (1 + cos(pi * min(games / self.games, 1))) / 2
        return self.rate * (FINAL_RATE + (1 - FINAL_RATE) * falling)


def _variant(game: str, seats: int, options: str, components: str | None) -> Game:
    """The variant of an opening dealt with a fixed seed. Self-play deals its own openings."""
    variant, _ = unpack_position(deal(game, seats, options, components, Deal(0)))
    return variant


@lru_cache(maxsize=1)
def _with_random_sets(
    game: str, setups: tuple[tuple[int, str], ...], sets: int, seed: int
) -> list[Game]:
    """Cycles through the seat counts and options, with a new random set for each variant."""
    rng, variants = Random(f"{seed} sets"), []
    for seats, options in islice(cycle(rng.sample(setups, len(setups))), sets):
        built_in = _variant(game, seats, options, None)
        invented = training_for(built_in).with_random_set(rng)
        variants.append(training_for(invented).for_any_set())
    return variants


def play_games(plan: Plan, network: bytes | None, numbers: range) -> Samples:
    """A worker's task: plays the run's games that have these serial numbers.

    A game's number decides its variant and its seed. Without a network, the hand-written evaluator
    guides the search.
    """
    variants = plan.variants()
    weights = None if network is None else Weights.from_bytes(network, "the latest network")
    games = []
    for variant_index in sorted({number % len(variants) for number in numbers}):
        variant = (
            weights.game_variant(variants[variant_index]) if weights else variants[variant_index]
        )
        rules = training_for(variant).self_play_rules()
        evaluator = Evaluator(rules) if weights is None else weights.evaluator(variant, rules)
        player = SelfPlay(evaluator, plan.nodes, plan.quick)
        for number in numbers:
            if number % len(variants) == variant_index:
                arrays = player.game((plan.seed * _SEED_MULTIPLIER + number) % 2**64)
                games.append(Samples(np.full(len(arrays[0]), variant_index, np.uint8), *arrays))
    return Samples.join(games)
