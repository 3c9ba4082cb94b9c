"""The 90 cards and the nobles, and how their names are read. Each is named by its cost."""

import csv
import re
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path
from typing import cast

from solver._core.games.splendor import rules as core
from solver._errors import NotationError
from solver._games.splendor.board import Card, Colour, Gems, Noble, Reserved
from solver._games.splendor.gems import COLOURS, LETTERS, counted, read_gems
from solver._text import listing, plural, quote

LEVELS = (1, 2, 3)
ROW_LENGTH = 4
CARDS_OF_A_COLOUR = 18
NOBLE_POINTS = core.POINTS_PER_NOBLE


@lru_cache(maxsize=512)
def noble_of(needs: Gems) -> Noble:
    return Noble(counted(needs), NOBLE_POINTS, needs)


def _read_csv(name: str) -> list[tuple[dict[str, str], Gems]]:
    """Each row, with the gems that it lists."""
    with Path(__file__).with_name(name).open(encoding="utf-8", newline="") as file:
        return [(row, Gems(*(int(row[c]) for c in COLOURS[:-1]))) for row in csv.DictReader(file)]


CARDS = tuple(
    Card(counted(cost), int(row["level"]), int(row["points"]), cast(Colour, row["bonus"]), cost)
    for row, cost in _read_csv("cards.csv")
)
CARDS_BY_NAME = {card.name: card for card in CARDS}
DECKS = tuple(tuple(card for card in CARDS if card.level == level) for level in LEVELS)
NOBLES = tuple(noble_of(needs) for _, needs in _read_csv("nobles.csv"))
# Some editions add these. They are never dealt, but a real table may have them.
EXTRA_NOBLES = (noble_of(Gems(blue=3, green=3, black=3)), noble_of(Gems(white=4, red=4)))

# The core knows a card by its index in CARDS. It has further codes for a slot or a reserved card.
CARD_NUMBERS = {card.name: number for number, card in enumerate(CARDS)}
SLOTS_BY_CODE: dict[int, Card | None] = {
    **dict(enumerate(CARDS)),
    core.EMPTY: None,
    core.WAITING: None,
}
RESERVED_BY_CODE = {
    **{number: Reserved(card, card.level, False) for number, card in enumerate(CARDS)},
    **{core.HIDDEN + number: Reserved(card, card.level, True) for number, card in enumerate(CARDS)},
    **{core.HIDDEN + core.UNKNOWN + level - 1: Reserved(None, level, True) for level in LEVELS},
}

_FACE = re.compile(r"([a-z]+) ?([0-9])?")  # the `w5` of `w5:3w7k`


def slot_label(place: int) -> str:
    """`2.3` is the third card of level 2, and `r.1` the mover's first reserved card.

    Places 0 to 11 are the market from level 1, and the hand follows.
    """
    row, column = divmod(place, ROW_LENGTH)
    return f"{'123r'[row]}.{column + 1}"


def card_face(card: Card) -> str:
    """The bonus and the points, as `w5`."""
    return f"{LETTERS[COLOURS.index(card.bonus)]}{card.points}"


def card_words(card: Card) -> str:
    """As `3w7k (white, 5 points)`."""
    return f"{card.name} ({card.bonus}, {plural(card.points, 'point')})"


def read_card(text: str, field: str, likely: Collection[Card] = ()) -> Card:
    """Reads a cost, with or without a face. An error's suggestions favour the `likely` cards."""
    if text in CARDS_BY_NAME:
        return CARDS_BY_NAME[text]
    face, _, cost_text = (part.strip() for part in text.rpartition(":"))
    cost = read_gems(cost_text, field)
    if not cost:
        raise NotationError(field, "a card is missing; name it by its cost, such as 3w7k")
    card = CARDS_BY_NAME.get(counted(cost))
    if card is None:
        nearest = listing(map(card_words, _nearest_cards(cost, likely)), "or")
        raise NotationError(field, f"no card costs {counted(cost)}; did you mean {nearest}?")
    if face:
        _check_face(face, card, field)
    return card


def _nearest_cards(cost: Gems, likely: Collection[Card]) -> list[Card]:
    def distance(card: Card) -> float:
        typed, real = cost.counts(), card.cost.counts()
        differences = [abs(a - b) for a, b in zip(typed, real, strict=True) if a != b]
        # One wrong letter changes two counts, but is a single typo.
        wrong_letter = len(differences) == 2 and sorted(typed) == sorted(real)
        typos = 1.2 if wrong_letter else len(differences)
        return typos + sum(differences) / 100 + (0 if card in likely else 1.5)

    ranked = sorted(CARDS, key=distance)
    return [card for card in ranked[:3] if distance(card) < distance(ranked[0]) + 0.5]


def _check_face(face: str, card: Card, field: str) -> None:
    match, correct = _FACE.fullmatch(face), f"{card_face(card)}:{card.name}"
    if not match:
        cause = f"{quote(face)} is no face; write the bonus, then the points: {correct}"
        raise NotationError(field, cause)
    points = card.points if match[2] is None else int(match[2])
    if (read_gems(match[1], field), points) != (Gems(**{card.bonus: 1}), card.points):
        cause = f"the card {card_words(card)} has the face {correct}, not {quote(face)}"
        raise NotationError(field, cause)


@lru_cache(maxsize=512)
def read_noble(text: str, field: str) -> Noble:
    """Any requirement will do, since editions differ."""
    needs = read_gems(text, field)
    if not needs or needs.gold or max(needs.counts()) > CARDS_OF_A_COLOUR:
        cause = f"no noble could ask for {quote(text)}; name the bonuses needed, such as 4w4u"
        raise NotationError(field, cause)
    return noble_of(needs)
