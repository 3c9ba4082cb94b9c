"""An error gives its fields as data, and its text leads with those at fault."""

import pickle

import pytest
from splendor.tables import position

import solver


@pytest.mark.parametrize(
    ("changes", "fields", "start"),
    [
        ({"L1": None, "turn": None}, ("L1", "turn"), "L1, turn: missing;"),
        ({"L3": "7g3r,5r,7w,3w7k"}, ("L3",), "L3: 5r (white"),
        ({"p1": "3w/-/0/-", "p2": "2w/-/0/-"}, ("p1", "p2"), "p1, p2: 5 white"),
        ({"p2": "-/-/119/-", "turn": 2}, ("p2",), "p2: with 119"),
        ({"p1": "-/-/120/-"}, ("p1",), "p1: points: give"),
        ({"L3": "x,7k,7w,3w7k", "L1": "x,3k,3r,3w"}, ("L3", "L1"), "L3, L1: only one"),
        ({"L3": "x,-,7w,3w7k"}, ("L3",), "L3: x waits"),
        ({"L3": "7g3r,7w,7w,3w7k"}, ("L3",), "L3: 7w (blue"),
        ({"p2": "-/-/0/h7w"}, ("p2", "L3"), "p2: 7w (blue"),
    ],
)
def test_a_position_error_has_its_fields(changes, fields, start):
    with pytest.raises(solver.NotationError) as caught:
        position(**changes)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert error.fields == fields
        assert str(error).startswith(start)
    assert str(caught.value.at("a.txt", 3)).startswith(f"a.txt, line 3: {start}")
