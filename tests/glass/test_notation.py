"""Positions and moves as people type them, and the boards."""

import pickle
import random
import re
from collections import Counter
from pathlib import Path

import pytest
from glass.tables import CONTRACTS, course, fields_of, legal, solo, table, text
from hypothesis import given, settings
from hypothesis import strategies as st

import solver
from solver import InputError, NotationError
from solver._model.position import event_text, play_events

TWINS = CONTRACTS.replace("2r3s", "2r1s")
BUSY = text(p1="2r1s/3R/1/2r1s,2e1d", p2="1g/-/0/2e1d", dice="taken", gone="2s1d", bribed="3N")


def test_a_position_has_one_spelling():
    typed = """GLASS turn = 1, dice=TAKEN p2=g//0/3 bribed=nnn gone=3d2s
        contracts=srr, 2s1e:1N, 2e1d, 2d1p, 2p1g, 2g1r, 2r3s, 2e3g, 2r3d
        p1=s2r/3rings/1/3,1 nobles=3r:1,2n3r,4r2n2c rules=-"""
    assert str(solver.parse(typed)) == BUSY


@pytest.mark.parametrize(
    ("fields", "typed", "clean"),
    [
        ({}, "Place 1, 2 and 2E1D", "bid 2r1s bid 2s1e bid 2e1d"),
        ({}, "bid on 2 rubies and a sapphire", "bid 2r1s"),
        ({}, "bid ssrrs:NR", "bid 2r3s"),
        ({"contracts": TWINS}, "bid 2r1s 2r1s", "bid 2r1s@1 bid 2r1s@7"),
        ({"p1": "-/-/0/1,2,3"}, "move 1->4", "move 2r1s to 2d1p"),
        ({"p1": "-/-/0/1,2,3"}, "move from 2r1s 4", "move 2r1s to 2d1p"),
        ({"dice": "xxx"}, "roll gold, ruby, gold; keep", "roll 1r2g take"),
        ({"dice": "xxx"}, "roll g r g re-roll pp take 2 pearls", "roll 1r2g reroll roll 2p take"),
        ({"dice": "taken", "p1": "2r1s/-/0/1"}, "complete draw 2sd", "complete 2r1s draw 2s1d"),
        ({"dice": "taken", "p1": "1r1s/-/0/-"}, "bribe 1 pay sr", "bribe 3R pay r pay s"),
        ({"dice": "taken", "p1": "-/3R/2/-"}, "befriend 3 rings draw 3N", "befriend 3R"),
    ],
)
def test_forgiving_moves(fields, typed, clean):
    assert " ".join(map(event_text, play_events(table(**fields), typed, None)[1].events)) == clean


@pytest.mark.parametrize(
    ("fields", "move", "message"),
    [
        ({}, "bdi 1", "'bdi' is no move"),
        ({}, "bid 10", "from 1 to 9"),
        ({}, "bid 2s1d", "not on show"),
        ({}, "bid 3r1s", "the nearest is 2r1s"),
        ({}, "bid r2", "count stands before its letter"),
        ({}, "bid 2r1s:1C", "gives 1R"),
        ({}, "bid 2r1s@2", "slot 2 holds 2s1e"),
        ({}, "bid", "more than one contract"),
        ({"contracts": TWINS, "p2": "-/-/0/7"}, "bid 2r1s", "say 2r1s@1 or 2r1s@7"),
        ({"p1": "-/-/0/1,2,3"}, "move 1", "name two contracts"),
        ({"dice": "xxx"}, "roll red", "'red' names no material"),
        ({"dice": "taken"}, "pass 1", "nothing follows"),
        ({"dice": "taken", "p1": "9r/-/0/-"}, "bribe 3 rubies", "names no kind of experience"),
        ({"nobles": "3R,3N,x"}, "draw 3N", "no noble 3N is left"),
    ],
)
def test_a_bad_move_is_explained(fields, move, message):
    with pytest.raises(InputError, match=re.escape(message)):
        table(**fields).play(move)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"noble": "3R"}, "noble: City of Glass has no such field; did you mean nobles?"),
        ({"turn": None}, "turn: the field is missing"),
        ({"p4": "-/-/0/-"}, "p3: the field is missing"),
        ({"turn": 3}, "turn: give a whole number from 1 to 2"),
        ({"round": 3}, "round: only a solo game"),
        ({"nobles": "3R,3N"}, "nobles: 2 slots, and this many players have 3"),
        ({"nobles": "3R,3R,3N"}, "nobles: one 3R too many"),
        ({"nobles": "3R,-,x"}, "nobles: x waits for a draw"),
        ({"nobles": "3R,-,3C", "bribed": "3N"}, "nobles: a slot stays empty only"),
        ({"gone": "2r1s"}, "gone: one 2r1s too many"),
        ({"p1": "2r/-/0"}, "p1: give materials/experience/Fame/bids"),
        ({"p1": "100r/-/0/-"}, "p1: 100 of one material, and the limit is 99"),
        ({"p1": "-/-/0/1,2,3,4"}, "p1: 4 bids"),
        ({"p1": "-/-/0/1,2r1s"}, "p1: two workers"),
        ({"p1": "-/-/0/2s1d"}, "p1: the contract 2s1d is not on show"),
        ({"p1": "-/-/0/2r1s", "contracts": TWINS}, "p1: '2r1s' fits more than one"),
        ({"p1": "-/-/3/-", "p2": "-/-/3/-"}, "p2: p1 has 3 Fame too"),
        ({"p1": "-/-/3/-", "dice": "xx"}, "dice: the game is over"),
        ({"dice": "4r"}, "dice: give the 2 or 3 materials"),
        ({"owes": 1, "p1": "1r/-/0/-"}, "owes: write x"),
        ({"owes": 2, "p1": "1r/-/0/-", "nobles": "3R,3N,x"}, "owes: p1 holds only 1 material"),
        ({"rules": "spent"}, "did you mean spend?"),
    ],
)
def test_a_bad_position_names_the_field_and_the_cause(fields, message):
    with pytest.raises(NotationError, match=re.escape(message)):
        table(**fields)


SCRAPS = st.sampled_from([*"0123479rsegRNCx-/,:@.= é²", "taken", "99", "p3=", "owes=", "round="])


@pytest.mark.slow
@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.lists(st.tuples(st.integers(6, len(BUSY)), st.integers(0, 3), SCRAPS), max_size=3))
def test_a_damaged_position_is_refused_or_playable(edits):
    damaged = BUSY
    for place, cut, scrap in edits:
        damaged = damaged[:place] + scrap + damaged[place + cut :]
    try:
        position = solver.parse(damaged)
    except InputError:
        return
    assert solver.parse(str(position))._state == position._state
    assert position.moves() or position.winners is not None


PHASES = [
    table(),
    table(p1="-/-/0/1,2,3"),
    table(dice="xx"),
    table(dice="2r"),
    solver.parse(BUSY),
    table(nobles="3R,3N,x", p1="2r/-/0/-", owes=1),
    table(nobles="3R,3N,x"),
]
WORDS = st.sampled_from(["to", "and", "-", "1", "4", "2r1s", "3R", "r", "rs", "@", ":", "ruby", ""])


@pytest.mark.slow
@settings(max_examples=300, deadline=None, derandomize=True)
@given(st.sampled_from(PHASES), st.lists(WORDS | SCRAPS | st.text(max_size=3), max_size=4))
def test_any_text_is_a_legal_move_or_an_input_error(position, words):
    for verb in {move.split()[0] for move in legal(position)} | {""}:
        try:
            _, played = play_events(position, " ".join([verb, *words]), None)
        except InputError:
            continue
        assert event_text(played.events[0]) in legal(position)


@pytest.mark.slow
@pytest.mark.parametrize("players", [1, 2, 6])
def test_the_diagram_fits_a_terminal_and_the_board_names_the_cards_as_moves_do(players):
    for position, _ in course(solver.new("glass", players, 3), random.Random(3), 250):
        lines = ["".join(text for text, _ in line) for line in position.diagram()]
        assert len(lines) <= 22
        assert max(map(len, lines)) <= 80
        names = {card.name for card in position.board.contracts + position.board.nobles if card}
        for verb, *rest in map(str.split, legal(position)):
            named = {word.partition("@")[0] for word in rest} - {"to"}
            assert verb in ("roll", "draw", "pay") or named <= names


@pytest.mark.parametrize(
    ("fields", "move", "marked"),
    [
        ({}, "bid 2", ["2s1e > 1N"]),
        ({"p1": "-/-/0/1,2,3"}, "move 1 to 4", ["2r1s > 1R [1]", "2d1p > 1R"]),
        ({"p1": "-/-/0/1,2,3"}, "stay", ["1 2 3"]),
        ({"dice": "2r"}, "take", ["p1 is to take 2r or give up a die (take, reroll)"]),
        ({"dice": "taken", "p1": "-/3R/0/-"}, "befriend 3R", ["3R 1 Fame"]),
        ({"nobles": "3R,3N,x", "p1": "2r/-/0/-", "owes": 1}, "pay r", ["2r"]),
        ({"nobles": "3R,3N,x"}, "draw 3C", ["3 (to be dealt)"]),
    ],
)
def test_the_diagram_marks_what_a_move_touches(fields, move, marked):
    position = table(**fields)
    plain, with_move = position.diagram(), position.diagram(position.parse_move(move))
    assert [text.strip() for line in with_move for text, tint in line if tint == "marked"] == marked
    assert all(tint != "marked" for line in plain for _, tint in line)
    for before, after in zip(plain, with_move, strict=True):
        assert "".join(text for text, _ in before) == "".join(text for text, _ in after)


def test_the_board_says_what_is_contested_and_what_the_mover_lacks():
    board = solver.parse(BUSY).board
    assert board.contested == (3,)
    assert not board.lacking_materials[0]
    assert +Counter(board.lacking_materials[1]) == {"sapphire": 1, "emerald": 1}
    assert board.lacking_experience[1] == {"ring": 0, "necklace": 2, "crown": 0}
    assert table(nobles="3R,3N,x").board.lacking_experience[2] is None


def test_a_board_pickled_without_decks_exact_loads():
    board = pickle.loads(Path(__file__).with_name("board.pickle").read_bytes())
    assert board == solver.parse(BUSY).board
    assert board.decks_exact is False
    assert pickle.loads(pickle.dumps(table().board)).decks_exact is True


def test_the_board_shows_bidders_and_what_comes_next():
    position = solver.parse(BUSY)
    lines = ["".join(text for text, _ in line) for line in position.diagram()]
    assert "3 2e1d > 1C [12]" in lines[4]
    assert lines[-1] == "p1 is to take an action (complete, befriend, bribe, pass)"


def test_notes_warn_of_the_stand_in_and_of_unlisted_cards():
    def notes(position):
        return " ".join(list(position.notes))

    assert "not the published cards" in notes(solo())
    assert "approximate" in notes(solo(p1="-/2R/0/-"))
    assert "approximate" not in notes(solo(p1="-/2R/0/-", gone="2r1d"))


def test_words_say_what_a_card_gives():
    position = table(p2="-/-/0/7")
    words = {str(move): move.words for move in position.moves()}
    assert words["bid 2r3s"] == (
        "place a worker on the contract of 2 rubies and 3 sapphires "
        "for 1 ring and 1 necklace (against p2)"
    )
    assert fields_of(position)["p2"] == "-/-/0/2r3s"


def test_a_deck_may_run_out_only_while_cards_are_unlisted():
    emptied = table(p1="2r1s/2R/0/1,2", dice="taken").play("complete 1 draw -")
    assert (emptied.turn, solver.parse(str(emptied))._state) == (2, emptied._state)
    assert fields_of(emptied)["contracts"].startswith("-,")
    drawing = table(p1="2r1s/2R/0/1,2", dice="taken").play("complete 1")
    assert drawing.play(drawing.parse_move("draw -")) == emptied
    friendly = {"p1": "-/3R/0/-", "dice": "taken"}
    assert fields_of(table(**friendly).play("befriend 3R draw -"))["nobles"].startswith("-,")
    with pytest.raises(InputError, match="every card is accounted for"):
        table(p1="2r1s/-/0/1", dice="taken").play("complete 1 draw -")
    for drawn in ("-", "3N"):
        with pytest.raises(InputError, match="bribed=-"):
            table(**friendly, bribed="3N").play(f"befriend 3R draw {drawn}")
