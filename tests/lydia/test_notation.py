"""Reading positions and moves as people type them."""

import pickle
import random
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lydia.tables import after, fields, table, text

import solver
from solver import InputError, NotationError

WRITTEN = (
    "lydia gates=bLC,g,y,r fountain=rrbgyy king=g side1=rrb,mint-r,land-r side2=bgy side3=- "
    "side4=- p1=bgy/6r2b3c/1/rrr+,rrg/r p2=rbgC/-/0/bbb/b turn=1 phase=bonus at=r bonuses=1 "
    "copy=b round=7 rules=croesus,courtyards,guild"
)


def test_a_position_keeps_its_spelling():
    position = solver.parse(WRITTEN)
    assert str(position) == WRITTEN
    assert pickle.loads(pickle.dumps(position)) == position


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ({"gates": "y:r, r:blue, g:Y, b:g"}, {}),
        ({"gates": "u/g/y/r"}, {}),
        ({"p1": "1y1g1b1r/0/-/3r"}, {}),
        ({"p1": "ygbr/c2meat/0/RRR"}, {"p1": "rbgy/2r1c/0/rrr"}),
        ({"p1": "rbgy/2 coins, 1 red/0/rrr".replace(" ", "")}, {"p1": "rbgy/1r2c/0/rrr"}),
        ({"side1": "crewr, landr, 1g2r, brr, MINT-R"}, {}),
        ({"fountain": "ygbr", "turn": "p1", "phase": "draw", "round": 1, "rules": "-"}, {}),
        ({"drawn": "red"}, {"p1": "bgy/-/0/rrr", "phase": "place", "drawn": "r"}),
        ({"rules": "craftsmen,king", "king": "red"}, {"rules": "croesus,guild", "king": "r"}),
    ],
)
def test_forgiving_positions(typed, clean):
    assert table(**typed) == table(**clean)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"gates": None}, "gates: the field is missing"),
        ({"gates": "b,g,y"}, "gates: give the merchants at the red, blue, green and yellow"),
        ({"gates": "r:b,r:g,g:y,y:r"}, "gates: label each gate once"),
        ({"gates": "b,g,y,x"}, "gates: cannot read 'x' as merchants"),
        ({"gates": "bb,g,y,r"}, "gates: the red gate holds a pair"),
        ({"fontain": "r"}, "fontain: .* did you mean fountain"),
        ({"fountain": "rbg"}, "merchants: the position has 3 yellow merchants, and the game has 4"),
        ({"fountain": "rbgyL"}, "have freed 0"),
        ({"fountain": "rbgyC"}, "without rules=guild"),
        ({"side3": "rrb"}, "side3: rrb is in side1 too"),
        ({"side3": "ggr,ggb,ggy"}, "side3: 3 silver cards, and with 2 players a side is dealt 2"),
        ({"side3": "ggg"}, "side3: 1 start card"),
        ({"side3": "mint-q"}, "side3: no card is called 'mint-q'; did you mean mint-"),
        ({"side3": "3c"}, "side3: '3c' could be lion-b"),
        ({"side3": "ggr+"}, "side3: .* the market has none"),
        ({"p1": "rbg/-/0/rrr"}, "phase: the turn has begun"),
        ({"p2": "rbg/-/0/bbb"}, "p2: 3 merchants in the bag"),
        ({"p1": "rbgy/7r/0/rrr"}, "p1: 7 red, and the most is 6"),
        ({"p1": "rbgy/13c/0/rrr"}, "p1: 13 coins, and the most is 12"),
        ({"p1": "rbgy/-/9/rrr"}, "p1: influence: give a whole number from 0 to 8"),
        ({"p1": "rbgy/-/0/ggr"}, "p1: 0 start cards"),
        ({"p1": "rbgy/-/0/rrr,rrr"}, "p1: rrr is listed twice"),
        ({"p1": "rbgy/-/0/rrr,ggr,ggb,ggy"}, "p1: 4 cards, and influence 0 allows 3"),
        ({"p1": "rbgy/-/3/rrr,ggr,ggb,ggy,bbr,bby"}, "cards: .* 9 silver cards"),
        ({"p1": "rbgy/-/0/rrr/r"}, "p1: .* needs rules=courtyards"),
        ({"p4": "rbgy/-/0/yyy"}, "p3: the field is missing"),
        ({"turn": 3}, "turn: give a whole number from 1 to 2"),
        ({"king": "r"}, "king: .* rules=croesus"),
        ({"rules": "croesus"}, "king: the field is missing"),
        ({"rules": "gild"}, "rules: .* did you mean guild"),
        ({"trigger": 1}, "trigger: p1 has not developed 8 cards"),
        ({"phase": "over"}, "phase: the game ends only"),
        ({"phase": "take", "drawn": "r"}, "drawn: it belongs to phase=swap or place"),
        ({"phase": "bonus", "at": "r", "p1": "bgy/-/0/rrr"}, "bonuses: each needs"),
        ({"phase": "convert", "at": "r", "p1": "bgy/1r/0/rrr"}, "convert needs a Lydian"),
        ({"copy": "r", "phase": "draw"}, "copy: no craftsman"),
        ({"round": 101, "turn": 2}, "round: a game is scored after round 100"),
        ({"set": "0123abcd"}, "set: .* give its file with --components"),
    ],
)
def test_an_impossible_position_names_its_field(changes, message):
    with pytest.raises(NotationError, match=message):
        table(**changes)


@pytest.mark.parametrize(
    ("before", "typed", "clean"),
    [
        ((), "Drew a red merchant", "draw r"),
        (("draw r",), "put at the Green gate", "place g"),
        (("draw r",), "fountain", "place fountain"),
        (("draw r", "place f"), "buy 2r1b", "buy rrb"),
        (("draw r", "place f"), "buy rrb pay 1 blue, 2 red", "buy rrb"),
        (("draw r", "place f"), "buy rrb pay ccr", "buy rrb pay 1r2c"),
        (("draw r", "place f"), "buy mint r", "buy mint-r"),
        (("draw r", "place f"), "done", "stop"),
        (("draw r", "place f", "stop"), "take yellow from the fountain", "take y"),
        (("draw r", "place r"), "advance", "influence"),
        (("draw r", "place r"), "upgrade rrr free", "develop rrr"),
        (("draw L", "place b"), "convert all", "convert 2"),
        (("draw L", "place b"), "convert 2 blue", "convert 2"),
        (("draw L", "place b"), "convert nothing", "convert 0"),
    ],
)
def test_forgiving_moves(before, typed, clean):
    position = table(*before, p1="rbgL/4r1b3c/1/rrr")
    assert position.play(typed) == position.play(clean)


def test_a_draw_may_share_the_line_but_a_second_decision_may_not():
    position = table("draw r", "place b")
    assert position.play("take g, draw y") == after(position, "take g", "draw y")
    with pytest.raises(NotationError, match="one decision"):
        table("draw r", "place b take g")


def test_an_ambiguous_move_lists_its_choices():
    with pytest.raises(NotationError, match="add copy r or b"):
        table("draw C", "place r", p1="rbgC/-/0/rrr", gates="rb,-,y,-", rules="guild")
    with pytest.raises(NotationError, match="add from b or y"):
        table("draw g", "place r", "take y", gates="rb,gy,rb,gy")


VALUES = st.text("rbgylc0123456789-+,/:", max_size=12) | st.sampled_from(
    ["draw", "swap", "place", "tribute", "king", "convert", "shop", "take", "over", "101", None]
)
KEYS = st.sampled_from([*fields(solver.parse(WRITTEN)), "drawn", "bought", "trigger", "p3"])


@pytest.mark.slow
@settings(max_examples=200, deadline=None, derandomize=True)
@given(st.dictionaries(KEYS, VALUES, max_size=3), st.booleans())
def test_any_position_is_refused_or_can_be_played_on(changes, modules):
    base = fields(solver.parse(WRITTEN)) if modules else {}
    try:
        position = solver.parse(text(**base | changes))
    except InputError:
        return
    rng = random.Random(1)
    while position.winners is None and rng.random() < 0.9:
        assert solver.parse(str(position))._state == position._state
        position = position.play(rng.choice(position.moves()))


# fmt: off
WORDS = [
    "draw", "place", "buy", "develop", "take", "convert", "influence", "king", "stop", "pay",
    "from", "copy", "free", "fountain", "r", "l", "rrb", "rrr", "2", "3c", "all", "the",
]
# fmt: on
MOMENTS = [
    table(*moves, p1="rbgL/4r1b3c/1/rrr")
    for begun in (("draw r", "place f", "stop"), ("draw r", "place r"), ("draw L", "place b"))
    for moves in (begun[:n] for n in range(len(begun) + 1))
]


@pytest.mark.slow
@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(MOMENTS), st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=4))
def test_any_move_is_refused_or_legal(position, words):
    with suppress(InputError):
        assert position.parse_move(" ".join(words)) in position.moves()


def test_the_core_refuses_a_damaged_state():
    position = solver.parse(WRITTEN)
    refused = 0
    for at in range(len(position._state)):
        damaged = position._state[:at] + b"\xff" + position._state[at + 1 :]
        try:
            position._game.rules.inputs(damaged)
        except ValueError:
            refused += 1
    assert refused > 0.8 * len(position._state)
