"""Component files, and positions of a custom set."""

import pickle
import random

import pytest
from lydia.tables import CUSTOM, STAND_IN, fields

import solver
from solver import InputError
from solver._games.lydia.components import COMPONENT_FORMAT


@pytest.fixture
def edited(tmp_path):
    def edit(*changes, encoding="utf-8"):
        text = STAND_IN.read_text()
        for old, new in zip(changes[::2], changes[1::2], strict=True):
            assert old in text
            text = text.replace(old, new, 1)
        (tmp_path / "set.toml").write_text(text, encoding=encoding)
        return tmp_path / "set.toml"

    return edit


def test_saved_positions_keep_their_sets():
    """Positions name a set by its id, or the stand-in by no id, so neither may ever change."""
    assert (COMPONENT_FORMAT.open(None).id, COMPONENT_FORMAT.open(CUSTOM).id) == (
        "136ef69b",
        "1a0f15bc",
    )


def test_the_stand_in_has_44_cards_and_says_what_it_is():
    assert len(COMPONENT_FORMAT.open(None).contents.cards) == 44
    position = solver.new("lydia")
    assert "not the published" in position.notes[0]


def test_spelling_and_order_do_not_change_a_set(edited):
    rows = [line for line in STAND_IN.read_text().splitlines(True) if '"rrb"' in line]
    path = edited(
        *(rows[0], "", "]\n\n# At least 4", f"{rows[0]}]\n\n# At least 4"),
        *('"2r1g"', '"green, 2 Red"', '"any"', '"ygbr"', '"mint-b"', '"MINT-B"'),
        *("format = 1", "format\N{NO-BREAK SPACE}= 1"),
        encoding="utf-16",
    )
    assert solver.new("lydia", seed=1, components=path) == solver.new("lydia", seed=1)


def test_a_position_of_a_custom_set_needs_that_file(edited):
    position = solver.new("lydia", seed=1, components=CUSTOM)
    assert fields(position)["set"] == COMPONENT_FORMAT.open(CUSTOM).id
    assert list(position.notes) == []
    assert solver.parse(str(position), components=CUSTOM) == position
    assert pickle.loads(pickle.dumps(position)) == position
    with pytest.raises(InputError, match="give its file with --components"):
        solver.parse(str(position))
    with pytest.raises(InputError, match=r"set\.toml holds"):
        solver.parse(str(position), components=edited("points = 12", "points = 13"))
    with pytest.raises(InputError, match="uses the stand-in set"):
        solver.parse(str(solver.new("lydia")), components=CUSTOM)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("format = 1", "format = 2", "format: 2 needs a later release"),
        ("format = 1", "", "format: missing"),
        ("format = 1", "format = ", "not a TOML file: .*line"),
        ('"lydia"', '"glass"', "game: the file is for 'glass'"),
        ("format = 1", "format = 1\nbronze = []", "'bronze': unknown key"),
        ('= "2r1b"', '= "2r1x"', r"silver 1 \('rrb'\): cost: cannot read '2r1x'"),
        ('= "2r1b"', "= 3", "cost: expected text in quotes, not 3"),
        ('= "2r1b"', '= "3r3b3g1y"', "cost: it can be paid in 128 ways"),
        ('= "2r1b"', '= "13c"', "cost: 13 goods, and the limit is 12"),
        ('cost = "2r1b"', 'cots = "2r1b"', "'cots': unknown key; is it a slip for 'cost'"),
        ("points = 1", "point = 1", r"start 1 \('rrr'\): 'point': unknown key; .* for 'points'"),
        ("points = 1", "points = true", "points: expected a whole number from 0 to 30, not true"),
        ('"rrg"', '"rrb"', "silver 2 .*: name: another card has the same name"),
        ('"rrg"', '"r r"', "name: use up to 10 letters"),
        ('"rrg"', '"pay"', "name: moves use this word"),
        ('colour = "b"', 'colour = "r"', "start 2 .*: colour: another start card"),
        ('merchant = "r"', 'merchant = "C"', "merchant: a craftsman acts as"),
        (' gates = "r",', "", "start 1 .*: gates: missing"),
        ('pays = "1r"', 'pays = "4r"', "pays: a basic side pays 1 to 3"),
        ('counts = "gold"', 'counts = "lions"', "purple 14 .*: counts: expected one of"),
        (
            '"influence", value',
            '"influence", of = "r", value',
            "of: a card that counts 'influence'",
        ),
        ('counts = "gold",', "", "purple 14 .*: counts: missing"),
        ('counts = "gold"', "counts = 3", "counts: expected one of bag, .*, not 3"),
        ('cost = "2r1b",', "", r"silver 1 \('rrb'\): cost: missing"),
        ('colour = "r",', "", "start 1 .*: colour: missing"),
        ("points = 1", "value = 1", "'value': unknown key; this table takes colour, cost, gates"),
        ("points = 1", f"points = {10**30}", "points: expected .* 0 to 30, not one so large"),
        ("lydian = true", 'lydian = "yes"', "lydian: expected true or false, not 'yes'"),
        ("format = 1", "formt = 1", "format: missing; is 'formt' a slip"),
        ("format = 1", 'format = 1\n"at `$.gold[99]" = 1', "gold.99.': unknown key"),
        ('  { name = "rrr"', "#", "start: expected 4 entries, not 3"),
        ("limit = 8", "limit = 4", "track 3: limit: it is below"),
        ("{ limit = 3 }", "{ limit = 3, coins = 1 }", "track 1: players start"),
        ("{ limit = 3 }", "3", "track 1: expected a table, not 3"),
    ],
)
def test_a_wrong_file_names_the_entry(edited, old, new, message):
    with pytest.raises(InputError, match=rf"set\.toml: .*{message}"):
        solver.new("lydia", components=edited(old, new))


def test_a_set_is_refused_beyond_the_limits_of_the_packed_state(edited):
    def with_cards(number, cost):
        cards = "".join(f'{{ name = "x{n}", cost = "{cost}" }},' for n in range(number))
        return edited("silver = [", f"silver = [{cards}")

    assert solver.new("lydia", 4, components=with_cards(20, "1r")).moves()
    with pytest.raises(InputError, match="65 cards, and the limit is 64"):
        solver.new("lydia", components=with_cards(21, "1r"))
    with pytest.raises(InputError, match="ways, and the limit is 249"):
        solver.new("lydia", components=with_cards(4, "3r3b3g"))


def test_a_set_whose_income_could_overflow_a_holding_is_refused(edited):
    def paying(kind, number):
        card = 'cost = "-", merchant = "r", gates = "r", pays = "3c"'
        cards = "".join(f'{{ name = "{kind}{n}", {card} }},' for n in range(number))
        return f"{kind} = [", f"{kind} = [{cards}"

    assert solver.new("lydia", 4, components=edited(*paying("silver", 12))).moves()
    with pytest.raises(InputError, match=r"pays: .* 61c for one merchant, and the limit is 54"):
        solver.new("lydia", components=edited(*paying("silver", 12), *paying("purple", 8)))


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
def test_search_plays_a_custom_set_at_once_and_beats_chance(searcher):
    rng = random.Random(3)
    position = solver.new("lydia", seed=3, components=CUSTOM)
    while position.winners is None:
        moves = position.moves()
        if position.turn == 1 and len(moves) > 1:
            moves = [solver.analyse(position, nodes=200, seed=1, searcher=searcher).best]
        position = position.play(rng.choice(moves), rng=rng)
    assert position.winners == (1,)
