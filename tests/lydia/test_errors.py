"""An error gives its fields as data, whether or not its text leads with them."""

import pytest
from lydia.tables import table

import solver


@pytest.mark.parametrize(
    ("changes", "fields", "start"),
    [
        ({"p2": "rbgy/-/0/bbb,rrb"}, ("p2", "side1"), "p2: rrb is in side1 too"),
        ({"p2": "rbg/-/0/bbb"}, ("p2",), "p2: 3 merchants in the bag"),
        ({"p1": "rbgy/-/99/rrr"}, ("p1",), "p1: influence: give"),
        ({"trigger": 2}, ("trigger", "p2"), "trigger: p2 has not"),
        ({"phase": "draw", "bought": 1}, ("bought", "phase"), "bought: it belongs"),
    ],
)
def test_a_position_error_has_its_fields(changes, fields, start):
    with pytest.raises(solver.NotationError) as caught:
        table(**changes)
    assert caught.value.fields == fields
    assert str(caught.value).startswith(start)


@pytest.mark.parametrize(
    ("move", "field", "start"),
    [
        ("take r", "move", "cannot take now: "),
        ("buy rrb", "buy", "cannot buy rrb: it costs"),
        ("buy", "buy", "buy: name the card"),
    ],
)
def test_a_move_error_has_its_field(move, field, start):
    with pytest.raises(solver.InputError) as caught:
        table("draw r", "place fountain", move)
    assert caught.value.fields == (field,)
    assert str(caught.value).startswith(start)


def test_a_broken_component_file_is_the_source_of_its_error(tmp_path):
    (path := tmp_path / "set.toml").write_text("format =")
    with pytest.raises(solver.InputError) as caught:
        solver.new("lydia", components=path)
    assert (caught.value.source, caught.value.fields) == (str(path), ())
    assert str(caught.value).startswith(f"{path}: not a TOML file: ")
