"""The averages that a summary reports."""

from collections.abc import Sequence
from dataclasses import dataclass

from solver._coach.report import DIGITS
from solver._stats import clustered_mean

ENOUGH_GAMES = 5  # for an interval over games


@dataclass(frozen=True, slots=True)
class Average:
    """A mean with its 95% interval."""

    value: float
    low: float
    high: float
    count: int

    def words(self, *, signed: bool = False) -> str:
        """In points of win chance, such as "2.1 (1.4 to 2.8)". One observation has no interval."""
        value, interval = self.value_and_interval(signed=signed)
        return f"{value} ({interval})" if interval else value

    def value_and_interval(self, *, signed: bool = False) -> tuple[str, str]:
        spec = "+.1f" if signed else ".1f"
        value, low, high = (format(100 * x, spec) for x in (self.value, self.low, self.high))
        return value, f"{low} to {high}" if self.count > 1 else ""


def average(
    groups: Sequence[Sequence[float]], least: float = 0, enough: int = ENOUGH_GAMES
) -> Average:
    """Each group is one observation if there are enough groups, and otherwise each figure is.

    The interval is cut to the range from `least` to 1.
    """
    groups = [group for group in groups if group]
    if len(groups) < enough:
        groups = [[figure] for group in groups for figure in group]
    mean, low, high = clustered_mean(groups)
    bounds = mean, max(low, min(least, mean)), min(high, max(1, mean))
    value, low, high = (round(figure, DIGITS) for figure in bounds)
    return Average(value, low, high, sum(map(len, groups)))
