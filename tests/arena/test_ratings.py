import random
from math import isfinite

import pytest

from solver._arena.ratings import Sprt, elo_estimate, expected_score, verdict
from solver._errors import InputError
from solver._stats import Tally


def play_deal(rng, share, seats, luck):
    """A's score when `luck` of the deals go to one seat, whoever sits in it."""
    if rng.random() < luck:
        return 1 / seats
    chance = (share - luck / seats) / (1 - luck)
    return sum(rng.random() < chance for _ in range(seats)) / seats


def tally_of(scores):
    tally = Tally()
    for score in scores:
        tally.add(score)
    return tally


def coverage(deal, share, deals, matches=1500):
    estimates = (tally_of(deal() for _ in range(deals)).estimate() for _ in range(matches))
    return sum(low <= share <= high for _, low, high in estimates) / matches


@pytest.mark.slow
@pytest.mark.parametrize(
    ("share", "seats", "luck", "deals"),
    [
        (0.5, 2, 0.0, 100),
        (0.55, 2, 0.5, 100),
        (0.9, 2, 0.0, 100),
        (0.7, 2, 0.2, 20),
        (0.25, 4, 0.2, 50),
        (0.3, 6, 0.0, 50),
    ],
)
def test_the_interval_covers_the_true_share_about_95_times_in_100(share, seats, luck, deals):
    rng = random.Random(1)
    assert 0.935 <= coverage(lambda: play_deal(rng, share, seats, luck), share, deals) <= 0.975


def test_the_interval_holds_when_both_games_of_a_deal_go_the_same_way():
    rng = random.Random(2)
    assert 0.935 <= coverage(lambda: rng.random() < 0.6, 0.6, 100) <= 0.975


def test_deals_that_split_narrow_the_interval():
    split = tally_of([0.5] * 90 + [0, 1] * 5).estimate()
    swung = tally_of([0, 1] * 50).estimate()
    assert split.high - split.low < (swung.high - swung.low) / 2


@pytest.mark.parametrize("score", [0, 0.5, 1])
@pytest.mark.parametrize("deals", [1, 100])
def test_identical_deals_leave_a_finite_interval_of_some_width(score, deals):
    estimate = tally_of([score] * deals).estimate()
    elo = elo_estimate(estimate, 1, 2 * deals)
    assert 0 <= estimate.low <= estimate.value <= estimate.high <= 1
    assert all(map(isfinite, elo))
    assert elo.low < elo.high


def test_elo_is_measured_from_an_equal_share():
    assert elo_estimate(tally_of([0.25]).estimate(), 3, 400).value == pytest.approx(0)
    assert elo_estimate(tally_of([0.75]).estimate(), 1, 400).value == pytest.approx(190.85, 1e-4)
    assert expected_score(190.85, 1) == pytest.approx(0.75, 1e-4)


def error_rate(sprt, truth, seats, luck, tests=600):
    rng, errors = random.Random(3), 0
    share = expected_score(sprt.elo1 if truth == "H1" else sprt.elo0, seats - 1)
    for _ in range(tests):
        tally, accepted = Tally(), None
        while accepted is None:
            tally.add(play_deal(rng, share, seats, luck))
            accepted = verdict(sprt.llr(tally, seats - 1))
        errors += accepted != truth
    return errors / tests


@pytest.mark.slow
@pytest.mark.parametrize("truth", ["H0", "H1"])
@pytest.mark.parametrize(("seats", "luck"), [(2, 0.0), (2, 0.5), (4, 0.2)])
def test_the_sequential_test_errs_about_one_time_in_twenty(truth, seats, luck):
    # 600 tests measure a rate of 5% to within 1.8 points.
    assert 0.015 <= error_rate(Sprt(0, 50), truth, seats, luck) <= 0.068


@pytest.mark.parametrize("bounds", [(5, 5), (10, 0), (0, float("nan")), (0, 1e9)])
def test_senseless_hypotheses_are_refused(bounds):
    with pytest.raises(InputError, match="sprt"):
        Sprt(*bounds)
