"""Elo, the adjustment of scores for luck, and the sequential probability ratio test (SPRT).

The games of one deal share their luck, so each deal is one observation: a score from 0 to 1.
"""

from dataclasses import dataclass, field
from math import isfinite, log, log10
from typing import Literal

from solver._errors import InputError
from solver._stats import Estimate, Tally

ERROR_RATE = 0.05  # of the SPRT: both alpha and beta
LLR_BOUND = log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000
RIDGE = 0.2  # added to luck's sum of squares, so that its weight stays near 0 in the first deals


@dataclass(slots=True)
class AdjustedTally:
    """The deals' scores, adjusted with luck as a control variate.

    Luck averages zero, and its weight is fitted to earlier deals only, so the mean is unbiased.
    The weight falls to 0 where luck changes no result, as between very unequal players.
    """

    adjusted: Tally = field(default_factory=Tally)
    scores: Tally = field(default_factory=Tally)
    lucks: Tally = field(default_factory=Tally)
    products: float = 0.0

    @property
    def weight(self) -> float:
        if not self.scores.count:
            return 0.0
        covariance = self.products - self.scores.mean * self.lucks.total
        return max(0.0, covariance / (self.lucks.squares + RIDGE))

    def add(self, score: float, luck: float) -> None:
        self.adjusted.add(score - self.weight * luck)
        self.scores.add(score)
        self.lucks.add(luck)
        self.products += score * luck


def expected_score(elo: float, rivals: int) -> float:
    """Each seat wins in proportion to 10 ** (rating / 400)."""
    return 1 / (1 + rivals * 10 ** (-elo / 400))


def elo_estimate(score: Estimate, rivals: int, games: int) -> Estimate:
    """The inverse of expected_score. A score of 0 or 1 is moved half a game, to stay finite."""
    margin = 0.5 / (max(games, 1) + 1)
    clamped = (min(max(share, margin), 1 - margin) for share in score)
    return Estimate(*(400 * log10(rivals * share / (1 - share)) for share in clamped))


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
        return tally.count * (high - low) * (tally.mean - middle) / variance


def verdict(llr: float) -> Literal["H0", "H1"] | None:
    return "H1" if llr >= LLR_BOUND else "H0" if llr <= -LLR_BOUND else None
