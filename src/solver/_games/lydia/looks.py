"""What a network that plays any set sees of a card, or of a step of the track: what it does.

A trained network depends on these numbers, so their meaning must not change.
"""

from bisect import bisect_left
from collections.abc import Sequence

from solver._games.lydia.components import COUNTABLE, Card, Kind, Stage
from solver._games.lydia.pieces import COIN, LYDIAN, count, total

# Goods paid, summed over every pair of a merchant and a gate that makes the card pay.
INCOME_BANDS = (1, 2, 4, 8)
PAYING = 4 * (len(INCOME_BANDS) + 1)
DESIGNS = PAYING + 1 + 2 * len(COUNTABLE)
POINTS_AHEAD_BANDS = (0, 2, 5, 8)  # over the next three steps
TOP = 8 * (len(POINTS_AHEAD_BANDS) + 1)
TRACK_LOOKS = TOP + 1


def card_look(card: Card) -> tuple[int, int]:
    """Its design, and the colour that it has most to do with."""
    if card.counts:
        rich = card.value >= 2 * card.every
        return PAYING + 1 + 2 * COUNTABLE.index(card.counts) + rich, _colour(card, card.of)
    if not card.pays:
        return PAYING, card.colour or 0
    income = total(card.pays) * len(card.merchants) * len(card.gates)
    coins = count(card.pays, COIN) > 0
    dear = card.kind is not Kind.START and card.kind is not Kind.SILVER
    design = 4 * bisect_left(INCOME_BANDS, income) + 2 * coins + dear
    return design, _colour(card, card.merchants, card.gates)


def _colour(card: Card, *named: Sequence[int]) -> int:
    alone = (types[0] for types in named if len(types) == 1 and types[0] < LYDIAN)
    return next(alone, card.colour or 0)


def step_look(track: Sequence[Stage], step: int) -> int:
    """What climbing on from here brings."""
    here, *ahead = track[step : step + 4]
    if not ahead:
        return TOP
    gains = ahead[0].limit > here.limit, ahead[0].coins > 0, ahead[0].points > here.points
    band = bisect_left(POINTS_AHEAD_BANDS, ahead[-1].points - here.points)
    return 8 * band + 4 * gains[0] + 2 * gains[1] + gains[2]
