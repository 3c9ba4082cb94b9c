"""What is read is written back whole, and what is saved reads back the same."""

import pickle
import random
import re
from contextlib import suppress

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from splendor.tables import text

import solver
from solver import GAMES, InputError, Record, loads

START = text()


def moves_of(record):
    return [str(node) for node in record.mainline()]


def all_nodes(record):
    nodes = [record.root]
    for node in nodes:
        nodes += node.children
    return nodes


def contents(record):
    """Everything that a record holds, found without writing it."""
    nodes = all_nodes(record)
    tree = [
        (type(node), str(node), node.comment, len(node.children), getattr(node, "undone", None))
        for node in nodes
    ]
    return record.tags, tree, [getattr(node, "position", None) for node in nodes]


EVERY_PLACE = f"""\
# above the position
{START}  # beside the position
# below the position
format: 2
p1: Ann  # beside a tag
# between tags
annotator: Cy
annotator: Di
#
#     indented, below the tags
take wug  # beside a move
# below it
take wuk
# below a move with alternatives
(
  # at the start of a variation
  take rr
  take wuk
  (
    # at the start of an inner one
    take kk
  )
  # after an inner one
  take wgk
  # at the end of a variation
)  # beside its bracket
(
  take grk
)
# after the variations
take grk
"""


def test_every_comment_and_repeated_tag_keeps_its_place():
    record = loads(EVERY_PLACE)
    assert (str(record), record.notes) == (EVERY_PLACE, [])
    assert str(pickle.loads(pickle.dumps(record))) == EVERY_PLACE
    assert record.tags == {"p1": "Ann", "annotator": "Cy\nDi"}
    assert record.mainline()[0].variations[1].comment == "at the start of a variation"


def test_comments_stay_with_their_nodes_when_their_places_are_gone():
    record = loads(EVERY_PLACE)
    del record.tags["p1"]
    record.promote(record.mainline()[0].variations[1])
    again = loads(str(record))
    assert [sorted(node.comment.split("\n")) for node in all_nodes(again)] == [
        sorted(node.comment.split("\n")) for node in all_nodes(record)
    ]


def test_a_remark_keeps_its_characters():
    record = loads(f"{START}\nwug\uff08a \u2116 1 move\uff09 // 23 \u33a1 \u2013 wide")
    assert record.end.comment == "a \u2116 1 move 23 \u33a1 \u2013 wide"


def test_a_comment_in_an_empty_variation_is_kept():
    assert loads(f"{START}\ntake wug\n(\n# nothing else\n)").end.comment == "nothing else"


@pytest.mark.parametrize("key", ["Note", "Comment", "better"])
def test_a_repeated_remark_stays_with_each_move(key):
    record = loads(f"{START}\ntake wug\n{key}: the noble\ntake rr\n{key}: blocks red")
    comments = [f"{key}: the noble", f"{key}: blocks red"]
    for one in record, loads(str(record)):
        assert ([node.comment for node in one.mainline()], one.tags) == (comments, {})


def test_a_note_above_the_moves_is_a_tag_and_a_later_one_stays_with_its_move():
    record = loads(f"{START}\nNote: first try\nRound 1: wug; rr\nNote: no card\nRound 2: kk")
    assert record.tags == {"note": "first try"}
    assert [node.comment for node in record.mainline()] == ["", "Note: no card", ""]


def test_the_last_result_counts_and_the_earlier_one_is_kept():
    record = loads(f"{START}\nresult: p1 resigned\ntake wug\nresult: p2 resigned")
    assert (record.resigned, "# result: p1 resigned\n" in str(record)) == (2, True)
    assert "line 2" in record.notes[0]


def test_a_move_that_was_taken_back_is_kept_when_another_is_typed_below_it():
    record = loads(f"{START}\nundone: take rr  # too greedy\ntake wug")
    assert moves_of(record) == ["take wug"]
    assert "undone: take rr  # too greedy" in str(record)


# Records that the first release opened, in which any `key: value` line was a tag.

OLD_TAGS = [
    "better: take wuk",
    "Ann: wuk",
    "opening: take wug",
    "engine: solver 0.1",
    "move 2: take kk",
    "reserve: 9w",
    "p2: rr",
    f"start: {START}",
    f"position: {START}",
]


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize("tag", OLD_TAGS, ids=lambda tag: tag[:20])
def test_a_label_that_nothing_shows_to_be_a_name_is_a_tag(tag, place):
    lines = [START, "take wug", "take rr"]
    record = loads("\n".join([*lines[:place], tag, *lines[place:]]))
    key, _, value = tag.partition(": ")
    assert (moves_of(record), record.tags) == (lines[1:], {key.lower(): value})
    assert record.notes[0] == f"Line {place + 1} is read as a tag, not as a move."
    again = loads(str(record))
    assert (contents(again), again.notes) == (contents(record), [])


@pytest.mark.parametrize(
    "tags",
    [
        "hint: take wug",
        "best: take wug\nalso: take rr",
        "engine: solver 0.1\nnobles: 3",
        "p1: red\np2: blue",
    ],
)
def test_tags_below_a_position_alone_are_no_game(tags):
    record = loads(f"{START}\n{tags}")
    assert (moves_of(record), len(record.tags)) == ([], len(tags.splitlines()))


def test_a_remark_under_a_players_name_does_not_keep_the_record_from_opening():
    record = loads(f"{START}\np1: Ann\ntake wug\nAnn: should take wuk\ntake rr")
    assert (moves_of(record), record.tags["ann"]) == (["take wug", "take rr"], "should take wuk")
    assert record.notes[0] == "Line 4 is read as a tag, not as a move."


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("Ann: wug\nBob: rr\nbetter: take wuk", 4),
        ("Ann: wug\nBob: rr\nCy: take wuk", 4),
        ("take wug\ntake rr\n最善: take wuk", 4),
        ("take wug\nrr! better: take wuk", 3),
    ],
)
def test_a_label_that_is_no_players_is_kept_with_a_note(typed, line):
    record = loads(f"{START}\n{typed}")
    assert (moves_of(record), "take wuk" in str(record)) == (["take wug", "take rr"], True)
    assert [note.split()[:2] for note in record.notes] == [["Line", str(line)]]


def test_a_seats_tag_shows_that_a_label_is_a_name():
    record = loads(f"{START}\np2: Bob Jones\ntake wug\nBob: rr\ntake kk")
    assert (moves_of(record), record.notes) == (["take wug", "take rr", "take kk"], [])


def test_a_move_that_is_illegal_after_a_doubtful_tag_names_that_tag():
    with pytest.raises(InputError, match=r"line 4: .*line 3 was not read as a move"):
        loads(f"{START}\nreserve L1\nBob: take rr\nbuy 3r pay 3r")


# Any text, in any tree.


def test_a_pair_of_surrogates_reads_back_as_its_character():
    record = Record(solver.parse(START), {"p1": "\ud83d\ude00"})
    again = loads(str(record))
    assert (again, again.tags) == (record, {"p1": "\N{GRINNING FACE}"})


ODD = [
    *["#", " # ", "\n", "\r", "\r\n", " ", "\t", "\0", "\x1a", "\x0c", "\x85", "\u2028", "\u202e"],
    *["\x1b[32m", "\x1b]0;title\x07", "\ud800", "\ufeff", "\uff1a", "\xa0", "\\", '"', "Аня"],
    *["\n```\n", "```text", "take wug", "1. take wug", "place g", "bid 1 4 7", "Ann: wug", "Ruby"],
    *["(", ")", "//", "--", "19:32", START, "<html>", '{"a": 1}', 'json "x"', "#json ", "tag/"],
    *["format: 3", "https://example.org", "g_gamelogs = [", "long " * 5000],
]
TEXTS = st.lists(st.sampled_from(ODD) | st.text(max_size=3), max_size=4).map("".join)
KEYS = ["p1", "p2", "ann", "ruby", "note", "result", "title", "start", "position", "splendor"]
KEYS += ["take", "take wug 19", "turn 1", "game format", "json", "better"]


def edit_at_random(record, rng):
    nodes = [node for node in all_nodes(record) if hasattr(node, "position")]
    node, action = rng.choice(nodes), rng.randrange(10)
    if action < 6:
        at = node if action < 2 else record.end
        if at.position.winners is None:
            record.play(rng.choice(at.position.moves()), rng, at=at)
    elif action == 6:
        record.set_position(rng.choice(nodes).position, at=node)
    elif action == 7 and node.parent:
        rng.choice([record.undo, record.promote])(node)
    else:
        other = solver.new(record.start.game, record.start.players, rng.randrange(99))
        field = rng.randrange(1, 5)
        old, new = (re.split("[=,]", str(one).split()[field])[1:] for one in (record.start, other))
        with suppress(InputError):
            record.correct(rng.choice(old), rng.choice(new))


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
@settings(max_examples=60, phases=[Phase.generate])
@given(
    seed=st.integers(0, 999),
    tags=st.dictionaries(st.sampled_from(KEYS), TEXTS, max_size=5),
    comments=st.lists(TEXTS, max_size=6),
)
def test_any_record_reads_back_the_same(tmp_path_factory, game, seed, tags, comments):
    rng, record = random.Random(seed), Record(solver.new(game, 2 + seed % 2, seed), tags)
    for _ in range(seed % 30):
        edit_at_random(record, rng)
    for comment in comments:
        rng.choice(all_nodes(record)).comment = comment
    path = tmp_path_factory.getbasetemp() / "round-trip.txt"
    record.save(path)
    again = solver.load(path)
    assert contents(again) == contents(record)
    assert again == record
    assert not re.search("[\0-\x08\x0b-\x1f\x7f-\x9f]", str(record))
