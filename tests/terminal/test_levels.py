import json
import random
from itertools import pairwise

import pytest
from splendor.tables import position

import solver
from solver import GAMES
from solver._engine.levels import handicap_of
from solver.defaults import LEVELS


def level_move(position, level, rng, **limits):
    return solver.Engine().choose(position, level=level, rng=rng, **limits)


def score(command, *arguments):
    return json.loads(command("match", *arguments, "--seed", 1, "--jobs", 1, "--json").stdout)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "games"), [("splendor", 200), ("lydia", 30), ("glass", 50)])
def test_level_1_loses_to_greedy_but_beats_random(command, game, games):
    assert score(command, "level1", "greedy", "--game", game, "--games", games)["score"] < 0.5
    assert score(command, "level1", "random", "--game", game, "--games", 20)["score"] > 0.75


@pytest.mark.slow
def test_a_higher_level_beats_a_lower_one(command):
    assert score(command, "level5", "level2", "--games", 20)["score"] > 0.7


@pytest.mark.parametrize(("game", "players"), [("splendor", 2), ("splendor", 3), ("lydia", 2)])
def test_each_level_has_a_lighter_handicap_than_the_last(game, players):
    ladder = {n: handicap_of(solver.new(game, players), n) for n in range(1, 8)}
    assert list(ladder) == list(LEVELS[:-1])
    for lower, higher in pairwise(ladder.values()):
        assert lower != higher
        assert lower.nodes <= higher.nodes and lower.greedy_share >= higher.greedy_share


@pytest.mark.slow
def test_search_takes_more_than_its_share_at_a_full_table_of_glass(command):
    # A network that undervalues having moved makes search put off the end of its turn.
    result = score(command, "level6", "greedy", "--game", "glass", "--players", 6, "--games", 60)
    assert result["score"] > result["even"]


def test_level_1_varies_its_gems_but_never_passes_up_points():
    def choices(table):
        return {str(level_move(table, 1, random.Random(seed))) for seed in range(30)}

    assert len(choices(position())) > 3
    assert {move.split()[0] for move in choices(position())} == {"take"}
    assert choices(position(p1="3w3k/4k/0/-")) == {"buy 3w7k"}


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("level", LEVELS)
def test_a_seed_fixes_a_legal_move(game, level):
    opening = solver.new(game, seed=level)
    first, second = (level_move(opening, level, random.Random(1), nodes=100) for _ in range(2))
    assert first == second
    assert first in opening.moves()


@pytest.mark.parametrize("level", LEVELS)
def test_no_level_reads_a_hidden_card(level):
    tables = [position(p1="2w2u/-/0/-", p2=f"4r1y/3r/0/h{card}") for card in ("7r", "7u")]
    for seed in range(3):
        assert len({level_move(t, level, random.Random(seed), nodes=100) for t in tables}) == 1


@pytest.mark.parametrize("level", [0, 9, 2.0, "3"])
def test_a_level_out_of_range_is_refused(level):
    with pytest.raises(ValueError, match="level: give a whole number from 1 to 8"):
        level_move(position(), level, random.Random(1))
