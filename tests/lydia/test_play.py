"""The greedy player, the hand formula and the board."""

import pickle
import random

import pytest
from lydia.tables import CUSTOM, EMPTY_MARKET, table

import solver
from solver._core.eval.evaluator import Evaluator
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._games.registry import explainer_for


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


@pytest.mark.parametrize(
    ("before", "move", "marked"),
    [
        ((), "draw r", "bag"),
        (("draw r",), "place g", "green"),
        (("draw r",), "place fountain", "Fountain:"),
        (("draw r", "place r"), "influence", "influence"),
        (("draw r", "place r"), "develop rrr", "rrr"),
        (("draw r", "place fountain"), "buy rrb", "rrb"),
        (("draw r", "place fountain", "stop"), "take y", "Fountain:"),
    ],
)
def test_the_diagram_marks_what_a_move_touches(before, move, marked):
    def marks(lines):
        return [text.strip() for line in lines for text, tint in line if tint == "marked"]

    position = table(*before, p1="rbgy/4r1b/0/rrr")
    assert marks(position.diagram(position.parse_move(move))) == [marked]
    assert marks(position.diagram()) == []


def test_the_parts_of_a_move_say_what_it_does():
    placing = table("draw r", p1="rbgy/4r5b/0/rrr").parse_move("place r").parts
    assert (placing.income, placing.bonuses) == (solver.lydia.Goods(red=2, blue=1), 2)
    cards = "rrr+,rrb+,rrg+,rry+,bbr+,bbg+,bby+,ggy"
    shop = table("draw r", "place fountain", p1=f"rbgy/2g3c/3/{cards}", **EMPTY_MARKET)
    ways = [move.parts for move in shop.moves() if move.parts.card]
    assert [(way.payment.coin, way.extra_coins) for way in ways] == [(1, 0), (2, 1), (3, 2)]
    assert all(way.triggers_end for way in ways) and not placing.triggers_end


@pytest.mark.parametrize("drawn", "rbgy")
def test_a_null_move_gains_nothing_whichever_merchant_was_drawn(drawn):
    position = table(f"draw {drawn}")
    game = position._game
    after = game.board(explainer_for(game).after_null_move(position._state))
    assert (after.mover, after.players, after.gates) == (
        2,
        table().board.players,
        table().board.gates,
    )


def test_a_board_and_parts_pickled_by_the_release_load():
    position = table("draw r")
    board, parts = pickle.loads((CUSTOM.parent / "lydia-board-1.pickle").read_bytes())
    assert parts == position.parse_move("place g").parts
    # A card keeps the words that it was pickled with, and one card is worded more fully today.
    today = repr(position.board).replace("red silver or gold card", "red card")
    assert repr(board) == today.replace("r silver/gold", "r card")
    assert (board.copies, parts.extra_coins, parts.triggers_end) == (None, 0, False)
