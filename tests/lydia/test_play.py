"""The greedy player, the hand formula and the board."""

import random

import pytest
from lydia.tables import CUSTOM, EMPTY_MARKET, table

import solver
from solver._core.eval.evaluator import Evaluator
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR


def last_state(game, seed, greedy_seats):
    rules, rng = game.rules, random.Random(seed)
    state = rules.opening(seed)
    while (actor := rules.to_act(state)) != NO_ACTOR:
        if actor == CHANCE_ACTOR:
            steps = rng.choices(*zip(*rules.chances(state), strict=True))
        elif actor in greedy_seats:
            steps = rules.greedy_move(state, seed)
        else:
            steps = rng.choice(rules.moves(state))
        state = rules.after(state, steps)
    return state


@pytest.mark.parametrize("components", [None, CUSTOM])
@pytest.mark.parametrize("rules", ["", "croesus,courtyards,guild"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_greedy_ends_games_by_the_trigger(players, rules, components):
    game = solver.new("lydia", players, rules=rules, components=components)._game
    assert all(game.board(last_state(game, seed, range(4))).trigger for seed in range(20))


def test_greedy_beats_random_play():
    game = solver.new("lydia")._game
    assert sum(game.rules.standing(last_state(game, n, [n % 2]))[n % 2] for n in range(40)) >= 38


def test_the_formula_prefers_more_of_anything_good():
    def chance(first):
        position = table(p1=f"rbgy/{first}", **EMPTY_MARKET)
        return Evaluator(position._game.rules).shares(position._state)[0]

    even = chance("-/0/rrr")
    assert 0.5 < even < 0.65
    for better in ("3r/0/rrr", "3c/0/rrr", "-/1/rrr", "-/0/rrr+", "-/0/rrr,land-r"):
        assert chance(better) > even


def test_the_last_turn_is_proved():
    """p2 trails by 3, and only developing its purple card makes that up."""
    first = "rbgy/-/3/rrr+,rrb+,rrg+,rry+,bbr+,bbg+,bby+,ggy+"
    changes = {"p1": first, "p2": "rbgy/4c/5/bbb+,ggr+,renown", "turn": 2, **EMPTY_MARKET}
    position = table("draw r", "place fountain", **changes)
    best = solver.analyse(position, nodes=500, seed=1, evaluator="heuristic").to_dict()["moves"][0]
    assert (best["move"], best["proven"]) == ("develop renown", "win")


@pytest.mark.parametrize("players", [2, 3, 4])
def test_an_opening_board_fits_a_small_terminal(players):
    position = solver.new("lydia", players, 1, rules="croesus,courtyards,guild")
    assert len(position.diagram()) <= 23
