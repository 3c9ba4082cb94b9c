"""A record as a tree: variations, comments and corrections."""

import copy
import io
import pickle
import random

import pytest
from glass import tables as glass
from splendor.tables import field, position, text
from terminal.games import lines, self_play

import solver
from solver import GAMES, InputError, Record, loads

TREE = f"""\
# Friday's game
{text()}
format: 2
p1: Ann
take wug  # the usual start
# and a second thought
(
  take rr
  take kk  # passive
  (
    reserve L2 draw 5r
  )
)
(
  reserve 7w draw 7k
)
take wug
"""


def test_a_tree_is_read_and_written_back():
    record = loads(TREE)
    main, pair, reserve = record.root.variations
    assert [str(node) for node in pair.variations] == ["take kk", "reserve L2 draw 5r"]
    assert (main.comment, reserve.line) == ("the usual start\nand a second thought", 15)
    assert lines(record) == ["take wug", "take wug"]
    assert str(record) == TREE


def test_a_record_without_variations_is_in_the_first_format():
    record = loads(TREE)
    for node in record.root.variations[1:]:
        record.remove(node)
    assert "format: 1\n" in str(record)


def test_a_variation_is_added_and_promoted():
    record = Record(position())
    first = record.play("take wug")
    other = record.play("take rr", at=record.root)
    record.play("take kk", at=other)
    assert record.end is first
    record.promote(other)
    assert lines(record) == ["take rr", "take kk"]
    assert lines(loads(str(record))) == lines(record)


@pytest.mark.parametrize("game", GAMES)
def test_random_trees_read_back_and_pickle(game):
    rng, record = random.Random(1), Record(solver.new(game, seed=1))
    nodes = [record.root]
    for number in range(150):
        parent = rng.choice(nodes[-4:] if number % 5 else nodes)
        nodes.append(record.play(rng.choice(parent.position.moves()), rng, at=parent))
        nodes[-1].comment = f"note {number}" * (number % 7 == 0)
    for again in loads(str(record)), pickle.loads(pickle.dumps(record)), copy.deepcopy(record):
        assert (str(again), again.positions()) == (str(record), record.positions())


@pytest.mark.slow
def test_a_game_deeper_than_python_recurses_is_written_and_pickled():
    record = Record(position())
    for _ in range(1500):
        record.set_position(position())
    assert pickle.loads(pickle.dumps(record)).end.ply == loads(str(record)).end.ply == 1500


def test_positions_follow_each_move_with_its_draws():
    record = loads(f"{text()}\nreserve 7w\ndraw 7k\ntake wug")
    start, reserved = position(), position().play("reserve 7w draw 7k")
    assert record.positions() == [start, reserved, reserved.play("take wug")]


def test_several_decisions_on_a_line_are_nodes_and_keep_their_line():
    written = f"{glass.text()}\nformat: 1\nbid 2r1s bid 2s1e bid 2e1d roll 2r1s take\npass\n"
    record = loads(written)
    assert (len(record.mainline()), str(record)) == (5, written)


@pytest.mark.parametrize(
    ("moves", "line", "cause"),
    [
        ("(\ntake rr\n)", 2, "follows the move"),
        ("take rr\n(\ntake wug", 3, "never closed"),
        ("take rr\n)", 3, "no variation is open"),
        ("take rr\n(\nbuy 7w\n)", 4, "cannot afford"),
    ],
)
def test_a_broken_tree_names_its_line(moves, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        loads(f"{text()}\n{moves}")
    assert caught.value.line == line


def test_an_error_carries_its_file_line_and_field(tmp_path):
    (path := tmp_path / "game.txt").write_text(f"\n{text(turn=5)}")
    with pytest.raises(InputError) as caught:
        solver.load(path)
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert (error.source, error.line, error.field) == (str(path), 2, "turn")
    with pytest.raises(InputError) as caught:
        solver.new(players=9)
    assert (caught.value.line, caught.value.field) == (None, "players")


def test_a_path_and_any_open_file_are_loaded(tmp_path):
    (path := tmp_path / "game.txt").write_text(TREE, encoding="utf-16")
    with open(path, "rb") as binary, open(path) as guessed:
        files = [path, str(path), binary, guessed, io.StringIO(TREE), io.BytesIO(TREE.encode())]
        assert [str(solver.load(file)) for file in files] == [TREE] * len(files)


@pytest.mark.parametrize(
    ("comment", "encoding"),
    [
        ("Хороший ход, но рано", "cp1251"),
        ("Хороший ход, но рано", "utf-8"),
        ("この手は良かったと思います", "shift_jis"),
        ("この手は良かったと思います", "utf-16"),
        ("très bien joué", "cp1252"),
    ],
)
def test_a_comment_reads_as_written(comment, encoding):
    data = f"{text()}\ntake wug # {comment}\n".encode(encoding)
    assert solver.load(io.BytesIO(data)).end.comment == comment


@pytest.mark.parametrize("reader", [solver.parse, solver.load])
@pytest.mark.parametrize("rest", ["take wug", "format: 1\n", "take wug\nbuy nothing"])
def test_the_wrong_reader_points_to_loads(reader, rest):
    with pytest.raises(InputError, match=r"solver\.loads"):
        reader(f"{text()}\n{rest}")


def test_a_bad_position_is_not_taken_for_a_record():
    with pytest.raises(InputError, match="no card costs 8w"):
        solver.parse(text().replace("7w", "8w"))


@pytest.mark.parametrize("key", ["", "two: parts", "format", "undone", "a\nb"])
def test_a_tag_that_could_not_be_read_back_is_refused(key):
    with pytest.raises(InputError, match="cannot be a key"):
        str(Record(position(), {key: "x"}))


def test_a_node_of_another_record_is_refused():
    with pytest.raises(InputError, match="not in this record"):
        Record(position()).play("take wug", at=loads(TREE).end)


def test_a_bought_card_is_corrected_where_it_was_drawn():
    moves = "reserve 3r draw 4k\ntake wur\nbuy 4k draw 4u  # cheap\ntake wur"
    record = loads(f"{text(p1='4k4g/-/0/-')}\n{moves}")
    assert record.correct("4k", "4g").startswith("4k is now 4g")
    assert lines(record)[::2] == ["reserve 3r draw 4g", "buy 4g draw 4u"]
    assert (record.mainline()[2].comment, record.unplayed) == ("cheap", [])
    assert field(record.position, "gone") == "4g"


def test_illegal_moves_are_kept_through_saving_and_return_with_a_second_correction():
    moves = "buy 3k draw 4k  # first\n(\ntake rr\n)\ntake wug\n(\ntake kk\n)\ntake rr"
    record = loads(f"{text(p1='3k/-/0/-')}\n{moves}")
    record.correct("1.1", "3u", at=record.root)
    record = loads(str(record))
    assert record.unplayed == ["buy 3u draw 4k", "take wug", "take rr"]
    assert [str(node) for node in record.root.variations] == ["take rr"]
    record.set_position(position(p1="3u/-/0/-", L1="3u,1w2u1g1r,2u2g1k,3r"))
    assert lines(record) == ["buy 3u draw 4k", "take wug", "take rr"]
    assert "# first" in str(record) and "  take kk" in str(record)


def test_a_position_set_by_hand_does_not_bring_back_the_wrong_card():
    record = loads(f"{text(p1='3w3k/-/0/-')}\nbuy 3k draw 4k")
    record.set_position(solver.parse(f"{record.position} rules=fewer"))
    record.play("take ug")
    record.correct("3k", "3w")
    assert (field(record.position, "p1"), record.position.rules) == ("3k/1r/0/-", "fewer")
    assert lines(record) == ["buy 3w draw 4k", "take ug"]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [("7w", "5r", "L2"), ("7w", "3w7k", "3w7k"), ("7u", "7k", "no card, noble or draw")],
)
def test_an_impossible_correction_changes_nothing(old, new, cause):
    record = loads(TREE)
    with pytest.raises(InputError, match=cause):
        record.correct(old, new)
    assert str(record) == TREE


def test_a_move_is_replaced_and_the_rest_played_again():
    record = loads(f"{text()}\ntake wug\ntake rr\ntake kk")
    record.replace(record.mainline()[0], "take wur")
    assert (lines(record), record.unplayed) == (["take wur"], ["take rr", "take kk"])
    record.play("take gg")
    assert lines(record) == ["take wur", "take gg", "take kk"]


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_any_draw_can_be_corrected_and_put_back_without_losing_a_move(game):
    original = self_play(game, 2, moves=70)
    drawn = [node for node in original.mainline() if node.draws and not node.draws[0].secret_of]
    broken = 0
    for node in drawn[:12]:
        record, draw = copy.deepcopy(original), node.draws[0]
        other = next(move for move in draw.position.moves() if move != draw)
        record.correct(str(draw), str(other), at=record.mainline()[node.ply - 1])
        assert record.mainline()[node.ply - 1].draws[0] == other
        assert record.end.ply + len(record.unplayed) == original.end.ply
        assert loads(str(record)) == record
        broken += bool(record.unplayed)
        if not record.unplayed:
            record.correct(str(other), str(draw), at=record.mainline()[node.ply - 1])
            assert record.position == original.position
    assert drawn and broken


def test_a_lydia_card_is_corrected_after_it_was_bought():
    record = self_play("lydia", 1, (5, 5), moves=60)
    bought = next(node for node in record.mainline() if node.move.parts.action == "buy")
    name = str(bought.move).split()[1]
    cards = solver.new("lydia", 4, 1)._game.box.cards
    kind = next(card.kind for card in cards if card.name == name)
    spare = next(c.name for c in cards if c.kind == kind and c.name not in str(record))
    record.correct(name, spare)
    assert spare in str(record.start)
    assert record.end.ply >= bought.ply - 1
    assert f"buy {spare}" in str(record)
    assert record.end.ply + len(record.unplayed) == 60


def test_a_glass_contract_is_corrected_after_it_was_completed():
    start = glass.text(p1="2r1s1g/-/0/1,2,3", dice="taken")
    record = loads(f"{start}\ncomplete 1 draw 1s2p\nbid 1")
    record.correct("2r1s", "2r1g")
    assert lines(record) == ["complete 2r1g draw 1s2p", "bid 1s2p"]
    assert glass.fields_of(record.position)["p1"].startswith("1s/")
