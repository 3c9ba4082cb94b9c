"""An error gives its fields as data, and its text leads with the first."""

import pytest
from glass.tables import table

import solver


@pytest.mark.parametrize(
    ("changes", "fields", "start"),
    [
        ({"p1": "-/-/0/1s2g"}, ("p1",), "p1: the contract 1s2g is not on show"),
        ({"p1": "-/-/3/-", "p2": "-/-/3/-"}, ("p2", "p1"), "p2: p1 has 3 Fame too"),
        ({"p1": "-/-/3/-", "dice": "taken"}, ("dice",), "dice: the game is over"),
        ({"nobles": "x,-,3R"}, ("nobles",), "nobles: x waits for a draw"),
        ({"befriended": "3R,3R,3R,3R"}, ("befriended", "nobles"), "befriended: one 3R too many"),
        ({"nobles": "x,3R2N,3R", "owes": 2}, ("owes", "p1"), "owes: p1 holds only"),
    ],
)
def test_a_position_error_has_its_fields(changes, fields, start):
    with pytest.raises(solver.NotationError) as caught:
        table(**changes)
    assert caught.value.fields == fields
    assert str(caught.value).startswith(start)
