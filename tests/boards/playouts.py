"""Random games of every variant."""

import random
from itertools import combinations, islice
from pathlib import Path

import pytest

import solver

SAMPLES = Path(__file__).parents[1] / "samples"
MODULES = ("croesus", "courtyards", "guild", "pairs-first")
RULES = {
    "splendor": ["", "fewer", "cap", "fewer,cap"],
    "lydia": [",".join(some) for count in range(5) for some in combinations(MODULES, count)],
    "glass": ["", "spend"],
}
SEATS = {"splendor": range(2, 5), "lydia": range(2, 5), "glass": range(1, 7)}


def openings(game, players):
    """One for each rule set, and one with a custom set."""
    solo = ["easy", "spend,hard"] * (players == 1)
    for seed, rules in enumerate(RULES[game] + solo):
        yield solver.new(game, players, seed, rules=rules)
    if game == "lydia" or (game == "glass" and players < 5):
        custom = SAMPLES / f"{game}-set-1.toml"
        yield solver.new(game, players, 1, rules=RULES[game][-1], components=custom)


def playouts(game, players, length=400, stride=1):
    """(position, move, position after). Each action is as likely, so that rare ones come up.

    `stride` skips rule sets.
    """
    rng = random.Random(players)
    for position in islice(openings(game, players), 0, None, stride):
        for _ in range(length):
            if position.winners is not None:
                break
            actions = {}
            for move in position.moves():
                actions.setdefault(move.parts.action, []).append(move)
            # Bribes would leave nothing to complete a contract with.
            if rng.random() < 0.9:
                actions.pop("bribe", None)
            move = rng.choice(rng.choice(list(actions.values())))
            yield position, move, (position := position.play(move))


def sample(game, players):
    return islice(playouts(game, players, 150, 4 if game == "lydia" else 1), 0, None, 17)


def every_seat_count(*games):
    pairs = [(game, players) for game in games or SEATS for players in SEATS[game]]
    return pytest.mark.parametrize(("game", "players"), pairs)
