"""The 90 cards and the nobles, each named by its cost."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

from solver._errors import NotationError
from solver._games.splendor.gems import (
    COLOURS,
    GOLD,
    LETTERS,
    Gems,
    counted,
    counts,
    handful,
    read_gems,
)
from solver._text import listing, plural, quote

CARDS_OF_A_COLOUR = 18
NOBLE_POINTS = 3


class Card(NamedTuple):
    level: int  # from 0
    bonus: int
    points: int
    cost: Gems


def _rows(name: str) -> list[tuple[dict[str, str], Gems]]:
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [(row, handful(int(row[c]) for c in COLOURS[:GOLD])) for row in csv.DictReader(file)]


CARDS = tuple(
    Card(int(row["level"]) - 1, COLOURS.index(row["bonus"]), int(row["points"]), cost)
    for row, cost in _rows("cards.csv")
)
NOBLES = tuple(cost for _, cost in _rows("nobles.csv"))
# Some editions add these. They are never dealt, but a real table may have them.
LATER_NOBLES = tuple(read_gems(name, "nobles") for name in ("3u3g3k", "4w4r"))
NAMES = tuple(counted(card.cost) for card in CARDS)
BY_NAME = {name: card for card, name in enumerate(NAMES)}
DECKS = tuple(tuple(n for n, card in enumerate(CARDS) if card.level == level) for level in range(3))

_FACE = re.compile(r"([a-z]+) ?([0-9])?")


def face(card: int) -> str:
    """As `w5:3w7k`."""
    return f"{LETTERS[CARDS[card].bonus]}{CARDS[card].points}:{NAMES[card]}"


def card_words(card: int) -> str:
    """As `3w7k (white, 5 points)`."""
    return f"{NAMES[card]} ({COLOURS[CARDS[card].bonus]}, {plural(CARDS[card].points, 'point')})"


def read_card(text: str, field: str, likely: tuple[int, ...] = ()) -> int:
    """A cost, with or without a face. A cost that no card has is matched among the likely ones."""
    if text in BY_NAME:
        return BY_NAME[text]
    shown, _, price = (part.strip() for part in text.rpartition(":"))
    cost = read_gems(price, field)
    if not cost:
        raise NotationError(field, "a card is missing; name it by its cost, such as 3w7k")
    card = BY_NAME.get(counted(cost))
    if card is None:
        near = listing(map(card_words, _nearest(cost, likely)), "or")
        raise NotationError(field, f"no card costs {counted(cost)}; did you mean {near}?")
    if shown:
        _check_face(shown, card, field)
    return card


def _nearest(cost: Gems, likely: tuple[int, ...]) -> list[int]:
    def distance(card: int) -> float:
        mine, theirs = counts(cost), counts(CARDS[card].cost)
        gaps = [abs(a - b) for a, b in zip(mine, theirs, strict=True) if a != b]
        # One mistaken letter changes two counts, but is a single slip.
        slips = 1.2 if len(gaps) == 2 and sorted(mine) == sorted(theirs) else len(gaps)
        return slips + sum(gaps) / 100 + (0 if card in likely else 1.5)

    ranked = sorted(range(len(CARDS)), key=distance)
    return [card for card in ranked[:3] if distance(card) < distance(ranked[0]) + 0.5]


def _check_face(shown: str, card: int, field: str) -> None:
    match = _FACE.fullmatch(shown)
    if not match:
        raise NotationError(
            field, f"{quote(shown)} is no face; write the bonus, then the points: {face(card)}"
        )
    points = CARDS[card].points if match[2] is None else int(match[2])
    if (read_gems(match[1], field), points) != (1 << 8 * CARDS[card].bonus, CARDS[card].points):
        raise NotationError(
            field, f"the card {card_words(card)} has the face {face(card)}, not {quote(shown)}"
        )


def read_noble(text: str, field: str) -> Gems:
    """Any requirement will do, since editions differ."""
    noble = read_gems(text, field)
    if not noble or counts(noble)[GOLD] or max(counts(noble)) > CARDS_OF_A_COLOUR:
        raise NotationError(
            field, f"no noble could ask for {quote(text)}; name the bonuses needed, such as 4w4u"
        )
    return noble
