"""Positions that a test can spell in a line."""

import solver
from solver._games.splendor.cards import DECKS

FIELDS = {
    "L3": "7g3r,3w5u3g3k,7w,3w7k",
    "L2": "5r3k,5u3g,3w3g2k,5g",
    "L1": "3k,1w2u1g1r,2u2g1k,3r",
    "nobles": "4r4k,3w3u3k,3w3u3g",
    "p1": "-/-/0/-",
    "p2": "-/-/0/-",
    "turn": 1,
}


def text(**fields):
    """An opening with some fields changed. None leaves one out."""
    given = {key: value for key, value in (FIELDS | fields).items() if value is not None}
    return " ".join(["splendor", *(f"{key}={value}" for key, value in given.items())])


def position(**fields):
    return solver.parse(text(**fields))


def legal(**fields):
    return {str(move) for move in position(**fields).moves()}


def field(position, name):
    return dict(word.split("=") for word in str(position).split()[1:]).get(name)


def rest_of_deck(level, but=0):
    """A value for `gone` that leaves `but` cards in a deck."""
    names = [card.name for card in DECKS[level - 1]]
    return ",".join([name for name in names if name not in FIELDS[f"L{level}"].split(",")][but:])
