"""Random component sets for training, within what published reviews tell of the real cards."""

from itertools import accumulate
from random import Random

from solver._games.components import TomlTable

COLOURS = "rbgy"


def random_set(rng: Random) -> TomlTable:
    """A set in the form that `parse_toml` gives a component file, without the header."""
    # Each set has a typical cost and typical points, and its cards stay close to them.
    cost, points = rng.choice((2, 3, 3, 3, 4)), rng.choice((0, 1, 1, 1, 2))
    coins_for_gold, coins_for_purple = rng.random() < 0.7, rng.random() < 0.7

    def silver(colour: str) -> TomlTable:
        price = _resources(rng, cost + rng.choice((-1, 0, 0, 0, 1)))
        return _paying(rng, colour, price, points + (rng.random() < 0.2), gold=False)

    def gold(colour: str) -> TomlTable:
        price = _price(rng, cost + rng.choice((0, 0, 1)), coins_for_gold)
        return _paying(rng, colour, price, points + rng.choice((0, 1, 1, 2)), gold=True)

    def purple(colour: str) -> TomlTable:
        price = _price(rng, cost + rng.choice((0, 1, 1, 2)), coins_for_purple)
        return {"colour": colour, "cost": price, **_scoring(rng, colour)}

    def start(colour: str) -> TomlTable:
        pays = {"merchant": colour, "gates": colour, "pays": f"1{colour}"}
        return {"colour": colour, "cost": f"{cost}{colour}", "points": points, **pays}

    counts = {start: 4, silver: rng.randint(12, 22), gold: rng.randint(4, 10)}
    decks = {
        make.__name__: [
            {"name": f"{make.__name__}{n}", **make(COLOURS[n % 4])} for n in range(cards)
        ]
        for make, cards in (counts | {purple: rng.randint(8, 18)}).items()
    }
    return {**decks, "track": _track(rng)}


def _resources(rng: Random, size: int) -> str:
    colours = rng.sample(COLOURS, rng.choice((1, 2, 2, 3)))
    return "".join(rng.choices(colours, k=size))


def _price(rng: Random, size: int, coins: bool) -> str:
    if coins:
        return f"{size}c"
    return _resources(rng, min(size, 4)) + "c" * rng.choice((0, 1, 2))


def _paying(rng: Random, colour: str, cost: str, points: int, *, gold: bool) -> TomlTable:
    merchant = rng.choice((colour, colour, "l", "any")) if gold else colour
    gates = rng.choice((1, 2, 4) if gold and merchant != "any" else (1, 1, 2))
    good = rng.choice((colour, rng.choice(COLOURS), "c" if gold or rng.random() < 0.2 else colour))
    more = rng.choice(("", good, rng.choice(COLOURS))) if gates == 1 else ""
    return {
        "colour": colour,
        "cost": cost,
        "points": points,
        "merchant": merchant,
        "gates": "".join(rng.sample(COLOURS, gates)),
        "pays": good + more,
    }


def _scoring(rng: Random, colour: str) -> TomlTable:
    some = rng.choice((colour, colour, colour, colour + rng.choice(COLOURS)))
    choices: list[TomlTable] = [
        *[{"counts": "cards", "of": some, "value": rng.choice((1, 2, 2, 3))}] * 3,
        *[{"counts": "bag", "of": rng.choice((some, some, "l")), "value": rng.randint(1, 3)}] * 3,
        *[{"counts": "goods", "of": colour, "value": 1, "every": rng.choice((1, 1, 2))}] * 2,
        {"counts": "goods", "of": "c", "value": 1, "every": rng.randint(1, 3)},
        {"counts": "silver", "value": 1},
        {"counts": "gold", "value": rng.randint(1, 3)},
        {"counts": "purple", "value": rng.randint(1, 2)},
        {"counts": "influence", "value": 1, "every": rng.choice((1, 1, 2))},
        {"counts": "developed", "value": 1, "every": rng.randint(1, 2)},
        {"points": rng.randint(2, 6)},
    ]
    return rng.choice(choices)


def _track(rng: Random) -> list[TomlTable]:
    """Only the early steps limit a player's cards, so a game can always end. Points rise later."""
    limits = rng.choice(((3, 5, 8), (3, 5, 8), (3, 4, 6, 8), (4, 6), (3, 3, 5, 5, 8), (2, 4, 7)))
    steps = len(limits) + rng.randint(2, 8)
    first, pace = rng.randint(2, steps - 1), rng.randint(1, 3)
    gains = [(step >= first) * (pace + rng.choice((0, 0, 1))) for step in range(steps)]
    track: list[TomlTable] = [{"points": points} for points in accumulate(gains)]
    for stage, limit in zip(track, limits, strict=False):
        stage["limit"] = limit
    for stage in track[1:]:
        stage["coins"] = rng.choice((0, 0, 0, 1, 2))
    track[rng.choice((1, 1, 2))]["lydian"] = True
    return track
