"""Game records, and the files that hold them."""

import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import solver
from solver import Record, load, loads
from solver._files import MAX_FILE, read_text, write_atomically

SAMPLE = Path(__file__).parents[1] / "samples" / "record-1.txt"
TEXT = SAMPLE.read_text(encoding="utf-8")
START = TEXT.splitlines()[0]
END = (
    "splendor L3=7g3r,3w5u3g3k,7w,3w7k L2=5r3k,5u3g,3w3g2k,5g L1=3k,1w2u1g1r,2u2g1k,4k "
    "nobles=4r4k,3w3u3k,3w3u3g p1=-/1g/0/h5r p2=2w1u1g1k/-/0/- turn=2 gone=3r"
)


def test_format_1_opens():
    record = load(SAMPLE)
    assert str(record.position) == END
    assert record.tags == {"p1": "caf\u00e9 table", "p2": "level 4", "result": "p2 resigned"}
    assert [node.line for node in record.mainline()] == [6, 7, 8, 9, 10, 11]
    assert [not node.moves for node in record.mainline()] == [0, 0, 0, 0, 1, 0]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_any_encoding_and_line_end_reads_the_same(tmp_path, encoding, end):
    (tmp_path / "game.txt").write_bytes(TEXT.replace("\n", end).encode(encoding))
    assert load(tmp_path / "game.txt") == loads(TEXT)


@pytest.mark.parametrize(
    "moves",
    [
        "1. take rr\n2) reserve 7w draw 7k",
        "1.take rr\n\n\n  2 reserve u4:7w\ndraw 7k",
        "Take RR  # a pair\n# thinking\nreserve u4: 7w draw 7k\n",
    ],
)
def test_moves_may_be_numbered_spaced_and_commented(moves):
    expected = solver.parse(START).play("take rr").play("reserve 7w draw 7k")
    assert loads(f"# a game\nevent: final\n{START}\n{moves}").position == expected


def test_a_blind_draw_may_stand_on_its_own_line():
    record = loads(f"{START}\nreserve L2\ndraw 5r")
    assert [str(node) for node in record.mainline()] == ["reserve L2 draw 5r"]


def test_a_position_may_span_lines_and_a_second_corrects_it():
    spread = START.removeprefix("splendor ").replace(" ", "\n")
    record = loads(f"{spread}\n{spread.replace('turn=1', 'turn=2')}\ntake wug")
    assert [position.turn for position in record.positions()] == [1, 2, 1]


def test_a_tag_cannot_break_its_line():
    record = Record(solver.parse(START), tags={"p1": "bot #1\ntake wug"})
    again = loads(str(record))
    assert (again.tags, again.mainline()) == ({"p1": "bot #1\ntake wug"}, [])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"{START}\n\ntake rr\ntake rr", "line 4: take: two red need"),
        (f"take wug\n{START}", "line 1: a record begins with a position"),
        (f"# new\n{START.replace('7w', '8w')}", "line 2: L3: no card costs 8w"),
        (f"{START}\n{START} p3=-/-/0/-", "line 2: position: the record is of splendor for 2"),
        (f"{START}\nformat: 3", "line 2: format: this release reads formats 1 to 2"),
        (f"{START}\np2: take wug", "line 2: move: it is the turn of p1, not of 'p2'"),
        (f"{START}\ntake: rr\ntake: wugk\ntake: kk", "line 3: take: "),
        (f"{START}\n{'x' * 30_000}", "line 2: text: 30,000 characters"),
        ("# nothing\n", "record: it holds no position"),
    ],
    ids=lambda value: value[-30:],
)
def test_an_error_names_the_line(text, message):
    with pytest.raises(solver.InputError, match=message):
        loads(text)


NOISE = st.sampled_from(
    [
        "",
        "1.",
        ":",
        "=",
        "turn=2",
        "3k,",
        "draw -",
        "p1:",
        "splendor",
        "\u2028",
        "(",
        ")",
        "undone: take rr",
        "unplayed: x",
        "Ann: wug, Bob: rr!",
        "tag/p1: wug",
        "Position: splendor",
        "Format: casual",
        "L2 // blind",
    ]
)


@pytest.mark.slow
@given(st.lists(st.sampled_from(TEXT.splitlines()) | NOISE, max_size=6))
def test_any_lines_are_refused_or_read_back(lines):
    try:
        record = loads("\n".join([START, *lines]))
    except solver.InputError as error:
        assert str(error).startswith("line ")
    else:
        again = loads(str(record))
        assert (again.position, str(again)) == (record.position, str(record))


@pytest.mark.parametrize(
    ("data", "message"),
    [(b"#" * (MAX_FILE + 1), "larger than the limit"), (b"PK\x03\x04\x14\0\x81", "not plain text")],
    ids=["large", "binary"],
)
def test_a_file_that_cannot_be_a_record_is_refused(tmp_path, data, message):
    (tmp_path / "game").write_bytes(data)
    with pytest.raises(solver.InputError, match=message):
        read_text(tmp_path / "game")


@pytest.mark.parametrize(
    ("data", "kind"),
    [
        (b"%PDF-1.4\n1 0 obj\n<< /Type /Catalog >>\nendobj\n", "a PDF document"),
        (b"{\\rtf1\\ansi take wug}", "a rich text (RTF) document"),
        (b"\x89PNG\r\n\x1a\n" + bytes(40), "a picture (PNG)"),
        (b"\xff\xd8\xff\xe0" + bytes(2 * MAX_FILE), "a picture (JPG)"),
        (b"\x1f\x8b\x08" + bytes(40), "a .gz file"),
    ],
    ids=["pdf", "rtf", "png", "large photograph", "gzip"],
)
def test_a_file_of_another_format_is_called_what_it_is(tmp_path, command, data, kind):
    (path := tmp_path / "game.txt").write_bytes(data)
    for read in solver.load, lambda path: solver.new("lydia", components=path):
        with pytest.raises(solver.InputError) as error:
            read(path)
        assert f"this is {kind}, not plain text" in str(error.value)
    assert kind in command("review", path).output


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_text_that_begins_like_another_format_is_still_text(tmp_path, encoding):
    (path := tmp_path / "game.txt").write_text(f"BMW club: Tuesday\n{START}\n", encoding)
    assert solver.load(path).tags["bmw club"] == "Tuesday"


@pytest.mark.parametrize("names", [["Cy", "Di"], ["Bob", "Ann Lee"], ["", ""]])
def test_a_result_stays_with_its_seat_when_the_players_are_renamed(names):
    record = loads(f"{START}\np1: Ann Lee\np2: Bob\nresult: Ann lost on time\ntake wug")
    record.name_players(names)
    again = loads(str(record))
    assert (again.seats, again.resigned) == (tuple(names), 1)
    assert again.tags["result"] == "p1 lost on time" and ("p1" in again.tags) == any(names)


def test_a_failed_write_keeps_the_old_file(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "game.txt", "old")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"game\.txt'"):
        write_atomically(tmp_path / "game.txt", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
