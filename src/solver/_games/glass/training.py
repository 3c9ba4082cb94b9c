"""City of Glass for self-play and the environment: variants, random sets and action names."""

from random import Random
from string import ascii_lowercase

from solver._core.games.glass import rules as core
from solver._games.components import TomlTable
from solver._games.glass.components import COMPONENT_FORMAT
from solver._games.glass.game import Glass
from solver._games.training import EnvLayout, Training

# Rows are longest with the most seats. Every seat count gets the actions for that many slots.
_MAX_ROW_LENGTHS = core.row_lengths(Glass.seat_counts[-1])
_CONTRACT_SLOTS = range(1, _MAX_ROW_LENGTHS["contracts"] + 1)
_NOBLE_SLOTS = range(1, _MAX_ROW_LENGTHS["nobles"] + 1)
# In the order of ACTION_COUNTS in the core's encoder.pyx.
_ACTIONS = (
    *(f"bid {slot}" for slot in _CONTRACT_SLOTS),
    *(f"move worker {n + 1} to {slot}" for n in range(core.WORKERS) for slot in _CONTRACT_SLOTS),
    *("stay", "take", "reroll"),
    *(f"complete {slot}" for slot in _CONTRACT_SLOTS),
    *(f"{action} {slot}" for action in ("befriend", "bribe") for slot in _NOBLE_SLOTS),
    *(f"pay material {n + 1}" for n in range(core.MAX_KINDS)),
    "pass",
)


class GlassTraining(Training[Glass]):
    # `easy` and `hard` are for solo games, so self-play skips those entries with several seats.
    self_play_options = ("", "easy", "", "hard", "spend", "", "spend,easy", "", "spend,hard")

    def rules_for_any_set(self) -> core.GlassRules:
        return self.game.compile_rules(self.game.rules.seats, any_set=True)

    def with_random_set(self, rng: Random) -> Glass:
        component_set = COMPONENT_FORMAT.invented(lambda: _random_set(rng))
        return Glass(component_set, self.game.rules.seats, self.game.options)

    def env_layout(self) -> EnvLayout:
        # The encoder imports NumPy, which is too slow to load for every command.
        from solver._core.games.glass.encoder import GlassEncoder

        contracts, nobles = (
            tuple(map(deck.design_name, range(len(deck.designs))))
            for deck in (self.game.contracts, self.game.nobles)
        )
        card_columns = {"contract_deck": contracts, "noble_deck": nobles, "bribed": nobles}
        return EnvLayout(GlassEncoder, self.game, self.game.options, _ACTIONS, card_columns)


def _random_set(rng: Random) -> TomlTable:
    """A set with its own dice, prices and number of materials, as a parsed component file.

    A value is repeated in a `choice` to make it more likely.
    """
    # Letters must differ between the two lists: materials start at `a`, and experience at `k`.
    materials = ascii_lowercase[: rng.choice((2, 3, 4, 4, 5, 5, 6, 6, 6))]
    experience = ascii_lowercase[10 : 10 + rng.choice((1, 2, 3, 3, 3, 4, 4, 5, 6))]
    # The materials for a contract that gives 1 experience. With few kinds of material, the dice
    # give the needed ones more often, so contracts cost more.
    base_cost = rng.choice((2, 3, 3, 4)) + (len(materials) < 4)
    base_need = rng.choice((2, 3, 3, 4))  # the experience for a noble of 1 Fame
    two_sided = rng.random() < 0.7

    def amount(letters: str, size: int) -> str:
        used = rng.sample(letters, min(rng.choice((1, 2, 2, 3)), len(letters)))
        return "".join(rng.choices(used, k=max(size, 1)))

    def contract_face() -> str:
        gain = rng.choice((1, 1, 1, 2, 2, 3))
        size = base_cost + (gain - 1) * rng.choice((1, 2, 2)) + rng.choice((-1, 0, 0, 1))
        return f"{amount(materials, size)}:{amount(experience, gain)}"

    def noble() -> TomlTable:
        fame = rng.choice((1, 1, 1, 2, 2, 3))
        need_per_fame = rng.choice((base_need - 1, base_need))
        size = base_need + (fame - 1) * need_per_fame + rng.choice((-1, 0, 0, 0, 1))
        return {"needs": amount(experience, size), "fame": fame}

    sides = ("front", "back")[: 1 + two_sided]
    return {
        "die": [*materials, *rng.choices(materials, k=rng.choice((0, 0, 1, 2, 4)))],
        "materials": [{"letter": letter, "name": f"material{letter}"} for letter in materials],
        "experience": [{"letter": letter, "name": f"kind{letter}"} for letter in experience],
        "nobles": [noble() for _ in range(rng.randint(20, 36))],
        "contracts": [
            {**{side: contract_face() for side in sides}, "copies": 2}
            for _ in range(rng.randint(30, 45))
        ],
    }
