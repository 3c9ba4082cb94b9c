"""Means with their confidence intervals. Every interval that the product reports is made here."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf, sqrt
from typing import NamedTuple

Z_90, Z_95 = 1.645, 1.959964  # the normal quantiles of two-sided 90% and 95% intervals
# A prior for Tally's variance: the sum of squares of two scores that are each 0 or 1 at even odds.
PRIOR_SQUARES = 0.5


class Estimate(NamedTuple):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


def t_95(degrees_of_freedom: int) -> float:
    """Student's t quantile of a two-sided 95% interval, by a series that is within 2% of it."""
    inverse = 1 / degrees_of_freedom
    return Z_95 + 2.4 * inverse + 2.4 * inverse**2 + 6 * inverse**4


def standard_error(values: Sequence[float], prior_squares: float, ddof: int = 0) -> float:
    """The standard error of the mean of independent values. `ddof` is as in NumPy.

    `prior_squares` is added to the sum of squares. Without it, a few values that happen to agree
    would give an interval of no width.
    """
    count, mean = len(values), sum(values) / len(values)
    squares = prior_squares + sum((value - mean) ** 2 for value in values)
    return sqrt(squares / max(count - ddof, 1) / count)


def clustered_mean(groups: Sequence[Sequence[float]]) -> Estimate:
    """The mean of all values, where those of one group may be correlated, as in one game.

    The interval is Student's, with the cluster-robust standard error. For independent values, give
    each its own group. With fewer than two groups the interval is unbounded.
    """
    count, freedom = sum(map(len, groups)), len(groups) - 1
    mean = sum(map(sum, groups)) / max(count, 1)
    if freedom < 1:
        return Estimate(mean, -inf, inf)
    squares = sum((sum(group) - mean * len(group)) ** 2 for group in groups)
    half_width = t_95(freedom) * sqrt(squares * len(groups) / freedom) / count
    return Estimate(mean, mean - half_width, mean + half_width)


@dataclass(slots=True)
class Tally:
    """Running sums of independent scores from 0 to 1."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float) -> None:
        self.count += 1
        self.total += score
        self.squares += score * score

    @property
    def mean(self) -> float:
        return self.total / self.count

    @property
    def clamped_mean(self) -> float:
        """Scores that were adjusted for luck may have a mean a little below 0 or above 1."""
        return min(max(self.mean, 0.0), 1.0)

    @property
    def dispersion(self) -> float:
        """The scores' variance, as a share of that of wins and losses with this mean. Never 0."""
        observed = self.squares - self.total * self.mean
        binomial = (self.count - 1) * self.clamped_mean * (1 - self.clamped_mean)
        return min(1.0, (observed + PRIOR_SQUARES) / (binomial + PRIOR_SQUARES))

    def estimate(self) -> Estimate:
        """Wilson score interval. The effective sample size is the count over the dispersion."""
        mean, z2_over_n = self.clamped_mean, Z_95 * Z_95 * self.dispersion / self.count
        centre = (mean + z2_over_n / 2) / (1 + z2_over_n)
        half_width = sqrt(z2_over_n * mean * (1 - mean) + z2_over_n**2 / 4) / (1 + z2_over_n)
        return Estimate(mean, max(0.0, centre - half_width), min(1.0, centre + half_width))
