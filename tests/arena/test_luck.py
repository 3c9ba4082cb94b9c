"""The score with the luck of the draws taken off."""

import random
from statistics import fmean, stdev

import pytest

import solver
from solver._arena.ratings import AdjustedTally
from solver._arena.results import luck_in


def within_noise(values, truth=0.0):
    return abs(fmean(values) - truth) < 3 * stdev(values) / len(values) ** 0.5


def test_the_luck_of_every_card_that_could_come_adds_up_to_nothing():
    start = solver.new(seed=1)
    market = next(move for move in start.moves() if move.parts.card)
    lucks = [
        luck_in(solver.loads(f"{start}\n{market} {draw}"), 0) for draw in start.play(market).moves()
    ]
    assert len(lucks) > 10 and stdev(lucks) > 0.001
    assert sum(lucks) == pytest.approx(0, abs=1e-9)


def test_so_does_that_of_a_blind_reserve_which_is_the_rivals_loss():
    start = solver.new(seed=1)
    shown = next(m for m in start.moves() if m.parts.card and m.parts.level == 2)
    games = [solver.loads(f"{start}\nreserve L2 {draw}") for draw in start.play(shown).moves()]
    own, rival = ([luck_in(game, seat) for game in games] for seat in (0, 1))
    assert stdev(own) > 0.001 and sum(own) == pytest.approx(0, abs=1e-9)
    assert own == pytest.approx([-luck for luck in rival], abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "players"),
    [("splendor", 2), ("splendor", 3), ("lydia", 2), ("glass", 1), ("glass", 3)],
)
def test_luck_averages_nothing_over_the_deals_of_a_match(play, game, players):
    lucks = []
    settings = {"game": game, "players": players, "games": 120}
    play("greedy", "greedy", **settings, progress=lambda _, outcome: lucks.append(outcome.luck))
    assert stdev(lucks) > 0.005 and within_noise(lucks)


def simulated(rng, skill, deals):
    """A wins a game with the chance `skill`, plus its luck. The judge overrates that luck."""
    tally = AdjustedTally()
    for _ in range(deals):
        # Lopsided, since a weight fitted to the same deals is biased only then.
        lucks = [0.36 if rng.random() < 0.25 else -0.12 for _ in range(2)]
        tally.add(fmean(rng.random() < skill + luck for luck in lucks), 1.5 * fmean(lucks))
    return tally


@pytest.mark.slow
@pytest.mark.parametrize(("skill", "deals", "matches"), [(0.2, 8, 8000), (0.6, 100, 1000)])
def test_the_adjusted_score_is_unbiased_and_its_interval_holds(skill, deals, matches):
    rng = random.Random(1)
    tallies = [simulated(rng, skill, deals).adjusted for _ in range(matches)]
    assert within_noise([tally.mean for tally in tallies], skill)
    assert fmean(low <= skill <= high for _, low, high in (t.estimate() for t in tallies)) > 0.935


@pytest.mark.slow
def test_equal_players_are_found_equal_with_a_narrower_interval(play):
    result = play("level5", "level5", games=200)
    plain, adjusted = result.score, result.adjusted_score
    assert adjusted.low < 0.5 < adjusted.high
    assert adjusted.high - adjusted.low < 0.95 * (plain.high - plain.low)
    assert result.to_dict()["adjusted"]["score"] == pytest.approx(adjusted.value, abs=1e-6)
    assert f"Less luck {adjusted.value:.1%}" in str(result)


def test_a_sweep_owes_nothing_to_luck(play):
    result = play("greedy", "random", games=20)
    assert result.adjusted_score == pytest.approx(result.score)
