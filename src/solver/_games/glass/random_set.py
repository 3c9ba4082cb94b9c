"""Random component sets for training, with varied dice, prices and numbers of materials."""

from random import Random
from string import ascii_lowercase

from solver._games.components import TomlTable


def random_set(rng: Random) -> TomlTable:
    """A set in the form that `parse_toml` gives a component file, without the header."""
    materials = ascii_lowercase[: rng.choice((2, 3, 4, 4, 5, 5, 6, 6, 6))]
    kinds = ascii_lowercase[10 : 10 + rng.choice((1, 2, 3, 3, 3, 4, 4, 5, 6))]
    # With few materials, the dice give the needed ones more often, so contracts cost more.
    cost = rng.choice((2, 3, 3, 4)) + (len(materials) < 4)
    need, two_sided = rng.choice((2, 3, 3, 4)), rng.random() < 0.7

    def pieces(letters: str, size: int) -> str:
        used = rng.sample(letters, min(rng.choice((1, 2, 2, 3)), len(letters)))
        return "".join(rng.choices(used, k=max(size, 1)))

    def face() -> str:
        gain = rng.choice((1, 1, 1, 2, 2, 3))
        size = cost + (gain - 1) * rng.choice((1, 2, 2)) + rng.choice((-1, 0, 0, 1))
        return f"{pieces(materials, size)}:{pieces(kinds, gain)}"

    def noble() -> TomlTable:
        fame = rng.choice((1, 1, 1, 2, 2, 3))
        size = need + (fame - 1) * rng.choice((need - 1, need)) + rng.choice((-1, 0, 0, 0, 1))
        return {"needs": pieces(kinds, size), "fame": fame}

    sides = ("front", "back")[: 1 + two_sided]
    return {
        "die": [*materials, *rng.choices(materials, k=rng.choice((0, 0, 1, 2, 4)))],
        "materials": [{"letter": letter, "name": f"material{letter}"} for letter in materials],
        "experience": [{"letter": letter, "name": f"kind{letter}"} for letter in kinds],
        "nobles": [noble() for _ in range(rng.randint(20, 36))],
        "contracts": [
            {**{side: face() for side in sides}, "copies": 2} for _ in range(rng.randint(30, 45))
        ],
    }
