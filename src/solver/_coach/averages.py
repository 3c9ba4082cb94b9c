"""Means with their intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import sqrt

from solver._coach.report import DIGITS

ENOUGH_GAMES = 5  # for an interval over games


@dataclass(frozen=True, slots=True)
class Average:
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float
    count: int


def average(
    groups: Sequence[Sequence[float]], least: float = 0, enough: int = ENOUGH_GAMES
) -> Average:
    """The figures of a group may hang together, so enough groups are the units of evidence."""
    groups = [group for group in groups if group]
    if len(groups) < enough:
        groups = [[figure] for group in groups for figure in group]
    count, free = sum(map(len, groups)), len(groups) - 1
    mean = sum(map(sum, groups)) / max(count, 1)
    reach = 2.0
    if free > 0:
        squares = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
        student = 1.96 + 2.4 / free + 2.4 / free**2 + 6 / free**4  # 95%, to within 2%
        reach = student * sqrt(squares * len(groups) / free) / count
    bounds = mean, max(mean - reach, min(least, mean)), min(mean + reach, max(1, mean))
    value, low, high = (round(figure, DIGITS) for figure in bounds)
    return Average(value, low, high, count)
