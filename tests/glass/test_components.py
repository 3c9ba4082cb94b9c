"""The stand-in set, custom sets, and faults in their files."""

import random
import re

import pytest
from glass.tables import SAMPLE_SET, course, legal, text

import solver
from solver import InputError, NotationError
from solver._games.glass.components import COMPONENT_FORMAT


def edited(tmp_path, old, new):
    source = SAMPLE_SET.read_text()
    assert old in source
    path = tmp_path / "set.toml"
    path.write_text(source.replace(old, new, 1))
    return path


def test_set_ids_never_change():
    """Saved positions and networks depend on them."""
    assert COMPONENT_FORMAT.open(None).id == "002b0834"
    assert COMPONENT_FORMAT.open(SAMPLE_SET).id == "3d7d372a"


def test_the_order_of_cards_and_faces_does_not_change_a_set(tmp_path):
    split = '{ front = "2a:1V", back = "aa:b", copies = 3 }, { front = "2a:1B", back = "2a:1V" }'
    path = edited(tmp_path, '{ front = "2a:1B", back = "2a:1V", copies = 4 }', split)
    assert COMPONENT_FORMAT.open(path).id == COMPONENT_FORMAT.open(SAMPLE_SET).id


def test_a_set_may_keep_the_fence_of_a_chat(tmp_path):
    (path := tmp_path / "set.toml").write_text(f"```toml\n{SAMPLE_SET.read_text()}```\n")
    assert solver.new("glass", 2, 1, components=[path]) == solver.new(
        "glass", 2, 1, components=SAMPLE_SET
    )
    assert COMPONENT_FORMAT.open(path).id == COMPONENT_FORMAT.open(SAMPLE_SET).id


def test_a_position_opens_only_with_its_own_set(tmp_path):
    position = solver.new("glass", 2, 1, components=SAMPLE_SET)
    assert str(position).endswith(f" set={COMPONENT_FORMAT.open(SAMPLE_SET).id}")
    assert list(position.notes) == []
    with pytest.raises(NotationError, match="give its file with --components"):
        solver.parse(str(position))
    with pytest.raises(NotationError, match="holds"):
        solver.parse(str(position), components=edited(tmp_path, "fame = 2", "fame = 3"))
    with pytest.raises(NotationError, match="uses the stand-in"):
        solver.parse(text(), components=SAMPLE_SET)


def test_names_grow_only_as_far_as_a_set_makes_them_ambiguous():
    set_id = COMPONENT_FORMAT.open(SAMPLE_SET).id
    blank = f"glass nobles=x,x contracts={'x,' * 6} p1=-/-/0/- round=1 set={set_id}"
    position = solver.parse(blank, components=SAMPLE_SET)
    odds = {str(move)[5:]: chance * 8 for move, chance in position.chances()}
    assert odds == {"2a:1B": 1, "2a:1V": 1, "1j1o.1": 1, "1j1o.2": 1, "2j": 1, "3a1j": 1, "2o": 2}
    with pytest.raises(NotationError, match="say 2a:1V or 2a:1B"):
        position.play("draw 2a")
    position = position.play("draw " + "jo " * 6)
    assert legal(position) == {"draw 2B:1", "draw 2B:2", "draw 1B2V"}
    rolls = position.play("draw 2b:1 bvv bid 1 2 3").chances()
    assert {str(move): chance for move, chance in rolls}["roll 3a"] == 1 / 8


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2, 4])
def test_a_custom_set_plays_and_round_trips(players):
    start = solver.new("glass", players, 2, components=SAMPLE_SET)
    for position, _ in course(start, random.Random(players), 120):
        assert solver.parse(str(position), components=SAMPLE_SET)._state == position._state
        for move in position.moves():
            assert position.parse_move(str(move)) == move


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
def test_a_custom_set_is_searched_without_a_network(searcher):
    position = solver.parse(
        "glass nobles=2B:1,2B:2,1B2V contracts=2o,2o,2o,2j,2j,2j,3a1j,3a1j,2a:1B turn=1 dice=taken "
        f"p1=2o/2B/1/1 p2=-/1B2V/1/- set={COMPONENT_FORMAT.open(SAMPLE_SET).id}",
        components=SAMPLE_SET,
    )
    assert str(solver.analyse(position, nodes=300, searcher=searcher).best) == "befriend 2B:2"


def test_a_set_must_fill_the_table():
    with pytest.raises(InputError, match="a game for 5 lays out 18 contracts, and this set has 16"):
        solver.new("glass", 5, components=SAMPLE_SET)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"ore"]', '"gold"]', "die: 'gold' names no material"),
        ('"ore"]', '"2o"]', "die: '2o' comes to 2; expected exactly 1"),
        ('letter = "j"', 'letter = "A"', "materials 2 ('jade'): letter: 'a' is taken"),
        ('letter = "j"', 'letter = "x"', "letter: expected one of a to z but x"),
        ('name = "vase"', 'name = "pass"', "experience 2 ('pass'): name: 'pass' is taken"),
        ('name = "vase"', 'name = "tall vase"', "name: expected one word"),
        ('"2j:1B"', '"2j:\u200b1B"', r"contracts 3: back: '2j:\u200b1b' holds a character that"),
        ('"green"', '"teal"', "colour: expected one of"),
        ("fame = 2 }", "fame = 10 }", "nobles 2: fame: expected a whole number from 1 to 9"),
        ('"1B2V"', '"19B"', "nobles 3: needs: '19b' comes to 19; expected 1 to 18"),
        ('"2j:1B"', '"2j"', "contracts 3: back: '2j' needs a cost, a colon"),
        ('"2j:1B"', '"2j:1Q"', "contracts 3: back: 'q' in '1q' names no kind of experience"),
        ('"2j:1B"', '"-:1B"', "contracts 3: back: '-' comes to 0"),
        ('back = "2j', 'bak = "2j', "contracts 3: 'bak': unknown key; is it a slip for 'back'?"),
        ('"ore"]', "3]", "set.toml: die 4: expected text in quotes, not 3"),
        ('["a", "a", "j", "ore"]', '"a"', "set.toml: die: expected a list, not 'a'"),
        ("copies = 4", "copies = 120", "contracts: 132 cards, and a deck holds 120"),
    ],
)
def test_a_wrong_file_names_the_entry(tmp_path, old, new, message):
    with pytest.raises(InputError, match=re.escape(message)):
        solver.new("glass", components=edited(tmp_path, old, new))
