"""Elo for two players and for many, the adjustment for luck, and the sequential test (SPRT).

The games of one deal share their luck, so each deal is one observation: a score from 0 to 1.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import isfinite, log, log10
from typing import Literal, NamedTuple

import numpy as np

from solver._errors import InputError
from solver._stats import PRIOR_SQUARES, Estimate, Tally, t_95

ERROR_RATE = 0.05  # of the SPRT: both alpha and beta
LLR_BOUND = log((1 - ERROR_RATE) / ERROR_RATE)
MAX_ELO = 1000
RIDGE = 0.2  # added to luck's sum of squares, so that its weight stays near 0 in the first deals
ELO_PER_LOGIT = 400 / log(10)
FIT_STEPS, FIT_TOLERANCE = 100, 1e-7  # the tolerance is in logits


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


class PairScores(NamedTuple):
    """A's score against B in each deal. All pairs play the same deals, in the same order."""

    a: int  # the players count from 0
    b: int
    deals: Sequence[float]


def is_connected(players: int, links: Iterable[tuple[int, int]]) -> bool:
    """Whether a chain of these one-way links leads from every player to every other."""
    reaches = np.eye(players, dtype=bool)
    for start, end in links:
        reaches[start, end] = True
    return bool(np.linalg.matrix_power(reaches, players).all())


def fit_ratings(players: int, pairs: Sequence[PairScores], rotation: int) -> list[Estimate]:
    """Bradley-Terry ratings in Elo, with a mean of 0. A deal has `rotation` games.

    The pairs must connect all the players. The fit is a logistic regression on the model of
    `expected_score`, by maximum likelihood with Firth's correction. That adds to each pair a
    split game, weighted by the pair's leverage, and so keeps a sweep's ratings finite.
    """
    identity = np.eye(players)
    design = np.array([identity[pair.a] - identity[pair.b] for pair in pairs])
    games = rotation * np.array([len(pair.deals) for pair in pairs])
    wins = rotation * np.array([sum(pair.deals) for pair in pairs])

    logits = np.zeros(players)
    for _ in range(FIT_STEPS):  # Newton's method
        expected = 1 / (1 + (rotation - 1) * np.exp(-design @ logits))
        variances = games * expected * (1 - expected)
        # Only differences of ratings are determined. Adding a constant to the information matrix
        # makes it invertible, and leaves the mean rating at 0.
        inverse = np.linalg.inv(design.T * variances @ design + 1)
        influence = inverse @ design.T  # how far one more win in each pair moves each rating
        leverages = variances * (design * influence.T).sum(axis=1)
        surplus = wins + leverages / 2 - (games + leverages) * expected
        # The added games count in the curvature too, or the steps would overshoot with few games.
        curvature = design.T * (variances * (1 + leverages / games)) @ design + 1
        step = np.linalg.solve(curvature, design.T @ surplus)
        logits += step / max(1.0, abs(step).max())
        if abs(step).max() < FIT_TOLERANCE:
            break

    # The cluster-robust (sandwich) variance. A cluster is one deal, across all the pairs.
    deals = max(len(pair.deals) for pair in pairs)
    residuals = np.zeros((len(pairs), deals))
    for row, pair, mean in zip(residuals, pairs, expected, strict=True):
        row[: len(pair.deals)] = rotation * (np.array(pair.deals) - mean)
    observed = ((influence @ residuals) ** 2).sum(axis=1)
    # Sweeps and deals that happen to agree show no variance. So each pair also gets that of its
    # added game, and of one more deal whose games all go the same way.
    prior = PRIOR_SQUARES * leverages + rotation**2 * expected * (1 - expected)
    margins = t_95(deals) * np.sqrt(observed + influence**2 @ prior)
    rows = ELO_PER_LOGIT * np.column_stack([logits, logits - margins, logits + margins])
    return [Estimate(*row) for row in rows.tolist()]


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
