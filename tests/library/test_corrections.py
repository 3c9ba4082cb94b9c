"""Corrections reach the board, lose no move, and survive saving and pickling."""

import copy
import pickle
import random
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

import pytest
from glass import tables as glass
from hypothesis import given, settings
from hypothesis import strategies as st
from splendor.tables import field, position, text
from terminal.games import lines

import solver
from solver import GAMES, InputError, Node, Record, loads

LYDIA = (
    "lydia gates=g,r,y,b fountain=rbgy side1=bbg,bby,mint-b,land-r,silvers "
    "side2=bgy,rry,lion-y,land-y,store-b side3=rrb,yyb,lion-r,golds,renown "
    "side4=ggr,rgy,lion-b,crew-b,crew-r p1=rbg/{}/0/bbb p2=rbgy/-/0/ggg turn=1 phase=place drawn=y"
)
GLASS_WITH_COPIES = (
    "glass nobles=1R2N,3C,1R2C contracts=2r1s,2r1s,2e1p,2r3g,1d2g,3s2g,3e2d,3r2g,1s2p "
    "p1=-/-/0/- p2=-/-/0/- turn=1"
)
# With `draw g` in place of `draw b`, p2 reaches six green and earns a bonus.
NEAR_BONUS = f"""\
{LYDIA.format("-").replace("rbgy/-", "rbgy/3g")}
place b
take r draw b  # one
place g  # two
take y draw r  # three
place r  # four
"""
# For each game: a start, p1's first line, what was really played, the lines after it, the part
# of p1 that holds counts, a count to add by hand, and that part once all is corrected.
MISTYPED = {
    "splendor": (text(), "take wug", "take wur", ["take wgk"], 0, "1y", "1w1u1r1y"),
    "lydia": (LYDIA.format("-"), "place r", "place y", [], 1, "2c", "1b2y2c"),
    "glass": (
        glass.text(p1="-/-/0/1,2,3", p2="-/-/0/5,6,7"),
        "move 1 to 4 roll 2r1s",
        "move 1 to 4 roll 2r1e",
        ["take"],
        0,
        "1p",
        "2r1e1p",
    ),
}


def part(table, index, seat="p1"):
    return field(table, seat).split("/")[index]


def with_more(table, index, counts, seat="p1"):
    parts = field(table, seat).split("/")
    parts[index] = parts[index].strip("-") + counts
    old = f" {seat}={field(table, seat)} "
    return solver.parse(str(table).replace(old, f" {seat}={'/'.join(parts)} "))


def reopened(record):
    return loads(str(record))


def pickled(record):
    return pickle.loads(pickle.dumps(record))


def tree(record, *, line_numbers=False):
    """All that a record's nodes hold, breadth first."""
    nodes = [record.root]
    for node in nodes:
        nodes += node.children
    return [
        (
            str(node),
            node.position if isinstance(node, Node) else node.undone,
            node.comment,
            len(node.children),
            line_numbers and node.line,
        )
        for node in nodes
    ]


def random_game(game, seed, moves):
    rng, record = random.Random(seed), Record(solver.new(game, seed=seed))
    while record.position.turn and record.end.ply < moves:
        node = record.play(rng.choice(record.position.moves()), rng)
        node.comment = f"note {node.ply}"
    return record


@pytest.mark.parametrize("keep", [copy.deepcopy, reopened])
@pytest.mark.parametrize("game", GAMES)
def test_a_count_set_by_hand_lets_an_earlier_correction_through(game, keep):
    start, wrong, right, later, index, extra, wanted = MISTYPED[game]
    record = loads("\n".join([start, wrong, *later]))
    record.set_position(with_more(record.position, index, extra))
    record = keep(record)
    record.replace(record.mainline()[0], right)
    assert (part(record.position, index), record.unplayed) == (wanted, [])


@pytest.mark.parametrize("game", GAMES)
def test_a_count_set_by_hand_is_undone_saved_and_redone_after_another_move(game):
    start, wrong, right, later, index, extra, wanted = MISTYPED[game]
    record = loads("\n".join([start, wrong, *later]))
    record.set_position(with_more(record.position, index, extra))
    record.undo(record.mainline()[0])
    record = reopened(record)
    record.play(right)
    while record.redo():
        pass
    assert part(record.position, index) == wanted


def test_a_count_set_by_hand_comes_back_from_being_struck_out_in_a_saved_record():
    record = loads(f"{text()}\ntake wug\ntake rr")
    record.set_position(with_more(record.position, 0, "1y"))
    record.replace(record.mainline()[0], "take wur")
    record = reopened(record)
    assert record.unplayed[1] == "set p1=1w1u1g1y/-/0/- was p1=1w1u1g/-/0/-"
    record.play("take kk")
    assert (part(record.position, 0), part(record.position, 0, "p2")) == ("1w1u1r1y", "2k")


def test_a_count_is_not_corrected_twice_once_the_mistyped_move_is_found():
    record = loads(f"{text()}\ntake wug\ntake kk")
    record.set_position(with_more(record.position, 0, "1r"))
    record.replace(record.mainline()[0], "take wur")
    assert part(record.position, 0) == "1w1u1r"


def test_a_card_added_by_hand_joins_the_cards_of_corrected_moves():
    record = loads(f"{text()}\nreserve 3k draw 4k")
    record.set_position(solver.parse(str(record.position).replace("/0/3k", "/0/3k,3g")))
    record.replace(record.mainline()[0], "reserve 3r draw 4k")
    assert part(record.position, 3) == "3r,3g"


def test_merchants_moved_by_hand_join_those_of_corrected_moves():
    record = loads(f"{LYDIA.format('-')}\nplace b\ntake r draw b")
    moved = str(record.position).replace("fountain=bgy", "fountain=bbg").replace("=rrbg/", "=rrgy/")
    record.set_position(solver.parse(moved))
    record.replace(record.mainline()[1], "take g draw b")
    assert (part(record.position, 0), field(record.position, "fountain")) == ("rggy", "rbb")


@pytest.mark.parametrize("ply", [0, 2])
@pytest.mark.parametrize("game", GAMES)
def test_an_earlier_count_corrects_the_main_line(game, ply):
    record, (*_, index, extra, _) = random_game(game, 3, 4), MISTYPED[game]
    before, at = copy.deepcopy(record), [record.root, *record.mainline()][ply]
    corrected = with_more(at.position, index, extra)
    assert record.correct_position(corrected, at=at).startswith("Corrected")
    assert lines(record) == lines(before) and "(" not in str(record)
    assert record.positions()[ply + bool(ply)] == corrected
    assert record.position == with_more(before.position, index, extra)


def test_variations_follow_a_corrected_count_too():
    record = loads(f"{text()}\ntake wug\ntake rr\n(\ntake kk\n)")
    first = record.mainline()[0]
    record.correct_position(with_more(first.position, 0, "1y"), at=first)
    lines_after = record.mainline()[1].variations
    assert [part(node.position, 0) for node in lines_after] == ["1w1u1g1y"] * 2


@pytest.mark.parametrize(
    ("start", "move", "old", "new"),
    [
        (text(), "take wug", "7w,", "7k,"),
        (LYDIA.format("-"), "place r", "crew-r", "crew-g"),
        (glass.text(), "bid 3", "=2r1s,", "=3r2d,"),
        (GLASS_WITH_COPIES, "bid 3", ",2r1s,", ",3r2d,"),
    ],
)
def test_a_position_with_another_card_corrects_it_from_the_start(start, move, old, new):
    record = loads(f"{start}\n{move}")
    corrected = solver.parse(str(record.position).replace(old, new))
    assert record.correct_position(corrected) == "Corrected 1 card"
    assert (record.start, record.end.ply) == (solver.parse(start.replace(old, new)), 1)


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_another_deal_is_another_table_at_any_stage(game):
    records = [random_game(game, seed, moves) for seed, moves in enumerate([0, 0, 30, 150, 150])]
    for record in records:
        assert [record.is_same_table(other.position) for other in records].count(True) == 1
        assert all(
            record.is_same_table(node.position, at=node.parent) for node in record.mainline()
        )
    with pytest.raises(InputError, match="start a new record"):
        records[0].correct_position(records[1].position)


def test_a_correction_says_what_it_struck_out_and_why():
    record = loads(f"{text(p1='3k/-/0/-')}\nbuy 3k draw 4k\ntake wug")
    words = record.correct("3k", "3u")
    assert "2 moves are struck out, since `buy 3u draw 4k` is no longer legal: " in words
    assert "afford" in words and words.endswith(reopened(record).struck_out)


def test_a_struck_out_move_follows_a_second_correction_of_its_card():
    record = loads(f"{text(p1='3k/-/0/-')}\nbuy 3k draw 4k\ntake wug")
    original = str(record)
    record.correct("3k", "3u")
    record.correct("3u", "3k")
    assert (str(record), record.struck_out) == (original, "")


def comments(record):
    return {str(node): node.comment for node in record.mainline() if node.comment}


def test_a_bonus_is_inserted_when_a_draw_earns_it_and_dropped_when_it_does_not():
    record = loads(NEAR_BONUS)
    record.correct("draw b", "draw g")
    assert record.unplayed == ["take y draw r", "place r"]
    record = reopened(record)
    record.play("influence")
    assert lines(record)[2:] == ["place g", "influence", "take y draw r", "place r"]
    assert list(comments(record).values()) == ["one", "two", "three", "four"]
    assert "influence" not in comments(record)
    record.correct("draw g", "draw b")
    record.play("take y draw r")
    assert record == loads(NEAR_BONUS)


def test_a_bonus_is_inserted_though_the_next_move_is_wrong_as_well():
    record = loads(NEAR_BONUS)
    record.correct("draw b", "draw g")
    record = loads(str(record).replace("take y draw r", "take y draw l"))
    record.play("influence")
    assert record.unplayed == ["take y draw l", "place r"]
    record.play("take y draw r")
    assert (comments(record)["take y draw r"], lines(record)[-1]) == ("three", "place r")


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_any_decision_missing_from_a_turn_is_inserted(game):
    """Each decision is left out in turn, and the rest struck out, as a correction leaves them."""
    whole, inserted = random_game(game, 5, 90), 0
    nodes = whole.mainline()
    for node, following in pairwise(nodes[1:]):
        within_turn = node.seat in (node.parent.seat, following.seat)
        try:
            node.parent.position.play(str(following))
        except InputError:
            same_kind = str(following).split()[0] in str(node.parent.position.moves())
            if within_turn and (following.seat == node.seat or not same_kind):
                record = struck_out_from(whole, node, nodes[node.ply :])
                record.play(str(node)).comment = node.comment
                assert tree(record) == tree(whole)
                inserted += 1
    assert bool(inserted) == (game != "splendor")  # which has one decision to a turn


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_an_illegal_move_is_replaced_by_what_was_played(game):
    whole, replaced = random_game(game, 5, 90), 0
    nodes = whole.mainline()
    for node in nodes:
        verb = str(node).split()[0]
        for other in (one for one in nodes if str(one).split()[0] == verb):
            try:
                node.parent.position.play(str(other.move))
            except InputError:
                if node.position.turn == node.seat and other.move in node.position.moves():
                    continue  # it may well come next
                wrong = solver.Unplayed(str(other), comment=node.comment)
                record = struck_out_from(whole, node, [wrong, *nodes[node.ply :]])
                record.play(str(node))
                assert tree(record) == tree(whole)
                replaced += 1
                break
    assert replaced > 10


def struck_out_from(whole, node, later):
    played = [f"{one} # {one.comment}" for one in whole.mainline()[: node.ply - 1]]
    unplayed = [f"unplayed: {one} # {one.comment}" for one in later]
    return loads("\n".join([str(whole.start), *played, *unplayed]))


def test_a_purchase_that_only_the_next_player_could_afford_is_replaced():
    record = loads(f"{text(p1='3k/-/0/-', p2='3u/-/0/-')}\nbuy 3k draw 4k\ntake wgr")
    record.correct("3k", "3u")
    record.play("take wgr")
    assert lines(record) == ["take wgr", "take wgr"]


def edit(record, game, rng):
    """One random edit. It may be refused."""
    nodes = [record.root]
    for node in nodes:
        nodes += node.variations
    node = rng.choice([record.end, rng.choice(nodes)])
    index, extra = MISTYPED[game][4:6]
    match rng.choice(["play", "play", "replace", "draw", "set", "correct", "undo", "redo", "move"]):
        case "play" if node.position.moves():
            move = rng.choice(node.position.moves())
            record.play(move, rng.choice([rng, rng, None]), at=node)
        case "replace" if node.move:
            other = Record(node.parent.position)
            record.replace(node, str(other.play(rng.choice(other.position.moves()), rng)))
        case "draw" if node.draws and (others := node.draws[0].position.chances()):
            record.correct(str(node.draws[0]), str(rng.choice(others)[0]), at=node)
        case "set":
            record.set_position(with_more(node.position, index, extra), at=node)
        case "correct":
            record.correct_position(with_more(node.position, index, extra, "p2"), at=node)
        case "undo":
            record.undo(node)
        case "redo":
            record.redo()
        case "move":
            rng.choice([record.promote, record.promote, record.remove])(node)


@pytest.mark.slow
@settings(max_examples=60)
@given(seed=st.integers(0, 10**6), edits=st.integers(1, 12))
@pytest.mark.parametrize("game", GAMES)
def test_an_edited_record_equals_its_pickle_and_its_text(game, seed, edits):
    record, rng = reopened(random_game(game, seed, 14)), random.Random(seed)
    record.notes.append("A note from reading.")
    for _ in range(edits):
        before = str(record)
        try:
            edit(record, game, rng)
        except InputError:
            assert str(record) == before
    again = pickled(record)
    assert tree(again, line_numbers=True) == tree(record, line_numbers=True)
    assert (again, again.tags, again.notes) == (record, record.tags, record.notes)
    assert (reopened(record), tree(reopened(record))) == (record, tree(record))


@pytest.mark.slow
@settings(max_examples=40)
@given(seed=st.integers(0, 10**6), ply=st.integers(1, 20))
@pytest.mark.parametrize("game", GAMES)
def test_a_move_changed_and_changed_back_through_a_file_loses_nothing(game, seed, ply):
    record, rng = random_game(game, seed, 20), random.Random(seed)
    with suppress(InputError):
        record.set_position(with_more(record.position, *MISTYPED[game][4:6]))
    original, node = tree(record), record.mainline()[ply - 1]
    other = Record(node.parent.position).play(rng.choice(node.parent.position.moves()), rng)
    record.replace(node, str(other))
    assert record.end.ply + len(record.unplayed) == len(original) - 1
    record = reopened(record)
    record.replace(record.mainline()[ply - 1], str(node))
    assert [row[2] for row in tree(record)] == [row[2] for row in original]
    assert record.positions()[:21] == [row[1] for row in original[:21]]


def test_a_pickle_keeps_a_legal_line_unplayed():
    record = loads(f"{text()}\nunplayed: take wug")
    assert pickled(record).unplayed == ["take wug"]


def test_a_stored_pickle_loads():
    record = pickle.loads((Path(__file__).parents[1] / "samples" / "record-1.pickle").read_bytes())
    assert (record.root.comment, record.tags) == ("Club night", {"p1": "Ann"})
    assert record.start == position(p1="3k/-/0/-", L1="3u,1w2u1g1r,2u2g1k,3r")
    assert [node.line for node in record.mainline()] == [4, 9, 10]
    assert part(record.position, 0) == "1w1u1g1r3k"
    assert record.unplayed == ["buy 3u draw 4k", "take wgr"]
    assert "  take rr\n  undone: take gg\n" in str(record)
