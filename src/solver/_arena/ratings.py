"""Scores, intervals, Elo and the sequential test.

The games of one deal share their luck, so the unit of evidence is the deal: one score from 0 to 1.
"""

from dataclasses import dataclass, field
from math import isfinite, log, log10, sqrt
from typing import Literal, NamedTuple

from solver._errors import InputError

Z = 1.959964  # the normal quantile of a 95% interval
# Until the scores show otherwise, assume that luck decides whole deals. This weighs two such deals.
CAUTION = 0.5
ERROR_RATE = 0.05  # of the sequential test, each way
BOUND = log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000
DOUBT = 0.2  # holds luck's weight near 0 until the squares of the deals' luck add up to this


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


@dataclass(slots=True)
class Tally:
    """The scores of the deals so far."""

    deals: int = 0
    total: float = 0.0
    squares: float = 0.0

    def add(self, score: float) -> None:
        self.deals += 1
        self.total += score
        self.squares += score * score

    @property
    def mean(self) -> float:
        return self.total / self.deals

    @property
    def share(self) -> float:
        """The mean, which only luck taken off can push out of this range."""
        return min(max(self.mean, 0.0), 1.0)

    @property
    def dispersion(self) -> float:
        """The variance of a deal, as a part of the most that its mean allows. Never 0."""
        spread = self.squares - self.total * self.mean
        most = (self.deals - 1) * self.share * (1 - self.share)
        return min(1.0, (spread + CAUTION) / (most + CAUTION))

    def estimate(self) -> Estimate:
        """Wilson's interval, over as many coin tosses as would tell what these deals do."""
        mean, pull = self.share, Z * Z * self.dispersion / self.deals
        centre = (mean + pull / 2) / (1 + pull)
        reach = sqrt(pull * mean * (1 - mean) + pull * pull / 4) / (1 + pull)
        return Estimate(mean, max(0.0, centre - reach), min(1.0, centre + reach))


@dataclass(slots=True)
class AdjustedTally:
    """The deals' scores less their luck: a control variate.

    Luck averages zero, and its weight is fitted to earlier deals only, so the mean is unbiased.
    The weight falls to 0 where luck changes no result, as between very unequal players.
    """

    adjusted: Tally = field(default_factory=Tally)
    scores: Tally = field(default_factory=Tally)
    lucks: Tally = field(default_factory=Tally)
    products: float = 0.0

    @property
    def weight(self) -> float:
        if not self.scores.deals:
            return 0.0
        covariance = self.products - self.scores.mean * self.lucks.total
        return max(0.0, covariance / (self.lucks.squares + DOUBT))

    def add(self, score: float, luck: float) -> None:
        self.adjusted.add(score - self.weight * luck)
        self.scores.add(score)
        self.lucks.add(luck)
        self.products += score * luck


def expected_score(elo: float, rivals: int) -> float:
    """Each seat wins in proportion to 10 ** (rating / 400)."""
    return 1 / (1 + rivals * 10 ** (-elo / 400))


def elo_estimate(score: Estimate, rivals: int, games: int) -> Estimate:
    """The inverse of expected_score. A sweep counts as half a game short, to stay finite."""
    margin = 0.5 / (max(games, 1) + 1)
    held = (min(max(share, margin), 1 - margin) for share in score)
    return Estimate(*(400 * log10(rivals * share / (1 - share)) for share in held))


@dataclass(frozen=True, slots=True)
class Sprt:
    """Wald's test of whether A leads by elo0 (H0) or by elo1 (H1)."""

    elo0: float
    elo1: float

    def __post_init__(self) -> None:
        if not all(isfinite(elo) and abs(elo) <= MAX_ELO for elo in (self.elo0, self.elo1)):
            raise InputError("sprt", f"give Elo differences from -{MAX_ELO} to {MAX_ELO}")
        if self.elo0 >= self.elo1:
            raise InputError("sprt", "the first Elo difference must be below the second")

    def llr(self, tally: Tally, rivals: int) -> float:
        """The log-likelihood ratio of H1 to H0, taking the total score as normal."""
        low, high = expected_score(self.elo0, rivals), expected_score(self.elo1, rivals)
        middle = (low + high) / 2
        variance = tally.dispersion * middle * (1 - middle)
        return tally.deals * (high - low) * (tally.mean - middle) / variance


def verdict(llr: float) -> Literal["H0", "H1"] | None:
    return "H1" if llr >= BOUND else "H0" if llr <= -BOUND else None
