"""Records as people type them: every line that might be a move is read or refused."""

import random
import re
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from splendor.tables import field, position, text

import solver
from solver import GAMES, InputError, Record, loads
from solver._files import MAX_FILE
from solver.dialogue import Dialogue

START = text()
RICH = text(p1="4r1k/2k/0/-", p2="3k/-/0/-")
GLASS = str(solver.new("glass", seed=1))
LYDIA = str(solver.new("lydia", seed=1))


def moves(typed, start=START):
    return moves_of(loads(f"{start}\n{typed}"))


def moves_of(record):
    return [str(node) for node in record.mainline()]


def refusal(whole):
    with pytest.raises(InputError) as caught:
        loads(whole)
    return caught.value


def lines_reported(whole):
    """The numbers of the lines that a refusal or the notes name."""
    try:
        report = " ".join(loads(whole).notes)
    except InputError as error:
        report = str(error)
    lists = re.findall(r"\b[Ll]ines? (\d+(?:(?:, | and )\d+)*)", report)
    return [int(number) for number in re.findall(r"\d+", " ".join(lists))]


@pytest.mark.parametrize("header", ["", "format: 1\n", "format: 1\np1: Ann\np2: Bob\n"])
@pytest.mark.parametrize(
    "typed",
    [
        "Ann: take wug\nBob: take rr",
        "1. Ann: wug\ntake rr",
        "Ann: wug Bob: rr",
        "ann:wug\nbob:rr",
        "p1: take wug\np2: take rr",
        "p1: wug\np2: rr",
        "Player 1: wug\nPlayer 2: rr",
        "Аня Ким: take wug\n太郎\uff1atake rr",
        "Ruby Smith: wug Guy: rr",
        "Turn 1: take wug\nTurn 2: take rr",
        "Round 1\ntake wug\ntake rr",
        "Round 1:\n- Ann: wug\n- Bob: rr",
        "Round 2: Ann: wug, Bob: rr",
        "Round 2 - Ann: wug; Bob: rr",
        "Раунд 1: wug rr",
        "1. take wug  take rr",
        "1. Ann: take wug Bob: take rr",
        "1. wug\n1... rr",
        "1 wug\n2 rr",
        "wug / rr",
        "white/blue/green\n2 red",
        "take white/blue/green red/red",
        "white, blue and green\ttwo rubies",
        "take: wug\ntake: rr",
        "take wug 19:32\ntake rr 19:33:10",
        "take wug - 19:32\ntake rr - (good)",
        "1,take wug,take rr",
        "Ann takes white, blue and green\nBob took two red",
        "p1 - wug\np2 - rr",
        "\x1b[32mAnn: wug\x1b[0m\n**Bob:** rr",
        "[19:32] Ann: wug\n19:33 Bob: rr",
        "take wug!! (a = b)\ntake rr?! // see: p1=x",
    ],
)
def test_a_typed_game_reads_as_the_clean_one(header, typed):
    assert moves(header + typed) == ["take wug", "take rr"]


@pytest.mark.parametrize(
    ("start", "typed", "clean"),
    [
        (RICH, "1.4 draw 4k\n1.1 draw 3u", "buy 3r draw 4k\nbuy 3k draw 3u"),
        (RICH, "3r draw 4k r 2.3 draw 5r", "buy 3r draw 4k\nreserve 3w3g2k draw 5r"),
        (RICH, "3r\n4k\nL2\ndraw 5r", "buy 3r draw 4k\nreserve L2 draw 5r"),
        (RICH, "1. 1.4 (draw 4k)", "buy 3r draw 4k"),
        (START, "p2: Ann\nL2\nAnn: r u4:7w draw 7k", "reserve L2\nreserve 7w draw 7k"),
        (START, "Ann: L2\nAnn: draw 5r", "reserve L2 draw 5r"),
        (LYDIA, "g b\nr f", "place g\ntake b draw r\nplace fountain"),
        (GLASS, "1 4 7\nrrg, r, ss, t", "bid 1 4 7 roll rrg reroll roll ss take"),
        (GLASS, "1 1 4 7\n2 rrg", "bid 1 4 7 roll rrg"),
        (GLASS, "1\n4 7", "bid 1 4 7"),
        (GLASS, "Move 1: Ann: 1 4 7 roll ruby/ruby/gold", "bid 1 4 7 roll rrg"),
    ],
    ids=lambda value: value[:20],
)
def test_short_forms_read_as_at_the_table(start, typed, clean):
    assert moves(typed, start) == moves(clean, start)


@pytest.mark.parametrize("typed", ["1.4 draw 4k", "3r draw 4k", "b 1.4 draw 4k"])
def test_a_short_form_takes_a_draw_at_the_table(typed):
    session = solver.Session(solver.parse(RICH), dealt=False)
    list(Dialogue(session, None).enter(typed))
    assert str(session.record.end) == "buy 3r draw 4k"


@pytest.mark.parametrize(
    ("start", "typed"), [(GLASS, "1 4 7\n2 5"), (RICH.replace("4r1k/2k", "-/3r"), "2 rr")]
)
def test_a_line_with_two_readings_is_refused(start, typed):
    error = refusal(f"{start}\n{typed}")
    assert (error.line, "may mean" in error.cause) == (2, True)


BAD = [
    "Ann: take wugk",
    "Ann: tkae wug",
    "Ann: take wxg",
    "Ann: wxg",
    "Ann: takewug",
    "Ann: I take wug",
    "Ann: 2.9",
    "Ann: buy 7w",
    "Ann: (take wug)",
    "Ann: take wug Bob:",
    "Turn 1: buy 7w",
    "take wugk 19:32",
    "tkae wug 19:32",
    "wxg Bob: rr",
    "Move: take rrr",
    "(take wug)",
    "pass: now",
]


@pytest.mark.parametrize("line", BAD)
@pytest.mark.parametrize(
    "whole", ["{start}\n{line}", "{start}\nformat: 1\n{line}\ntake rr", "{line}\n{start}"]
)
def test_a_bad_move_is_refused_or_noted_with_its_line(whole, line):
    number = whole.splitlines().index("{line}") + 1
    assert number in lines_reported(whole.format(start=START, line=line))


@pytest.mark.parametrize("line", [line for line in BAD if line.startswith(("Ann", "Turn"))])
def test_a_bad_move_in_a_game_with_names_is_refused(line):
    assert refusal(f"{START}\nAnn: ww\nBob: uu\n{line}\nBob: kk").line == 4


@pytest.mark.parametrize("line", ["take wug", "1. wug", "Аня: wug"])
def test_a_good_move_above_the_position_is_refused(line):
    assert refusal(f"{line}\n{START}").line == 1


@pytest.mark.parametrize(
    ("typed", "line"),
    [
        ("Ann: wug\nAnn: rr\nBob: kk", 3),
        ("Ann: wug\nBob: rr\nBob: kk", 4),
        ("Ann: wug\nBob: rr\nCy: kk\nBob: wug", 5),
        ("p1: Ann\nAnn: wug rr", 3),
        ("Bob: wug\np2: Bob Jones", 2),
    ],
)
def test_a_name_out_of_turn_is_refused(typed, line):
    error = refusal(f"{START}\n{typed}")
    assert (error.line, "a move is missing" in error.cause) == (line, True)


def test_names_fill_the_seats_that_no_tag_names():
    record = loads(f"{START}\np2: level 4\nMary Ann: wug\nBot: rr")
    assert record.tags == {"p1": "Mary Ann", "p2": "level 4"}


def test_remarks_stay_with_their_moves():
    record = loads(f"{START}\nwug! (Solid) rr 19:32 // too Soon  # really\n(nice game)")
    found = [(node.line, node.comment) for node in record.mainline()]
    assert found == [(2, "! Solid"), (2, "19:32 too Soon\nreally\nnice game")]


def test_a_short_blind_reserve_is_a_secret():
    record = loads(f"{START}\np1: Ann\nAnn: L2 draw 5r")
    assert (record.end.draws[0].secret_of, field(record.position.view(2), "p1")) == (1, "1y/-/0/h2")


@pytest.mark.parametrize("start", [START, LYDIA, GLASS], ids=GAMES)
@pytest.mark.parametrize(
    "tag",
    [
        "p1: level 4",
        "p1: Ruby",
        "p2: B (greedy)",
        "result: forfeit by A, which played the illegal move 'take rrr'",
        "Event: Café league, round 3",
        "effort a: 22 moves in 0.008314 s, 0 moves with 0 nodes",
        "deal seed: 5",
        "Date: 2026-03-01",
        "Site: https://example.org/a?b=1",
        "Time: 19:32",
        "Note: take care",
        "Note: take wug was better",
        "Round: 3",
        "Version: 1.2",
        "White: Ann",
    ],
)
def test_an_ordinary_tag_stays_one(start, tag):
    key, _, value = tag.partition(": ")
    for record in loads(f"{tag}\n{start}"), loads(f"{start}\n{tag}"):
        assert (record.tags, record.mainline(), record.notes) == ({key.lower(): value}, [], [])


@pytest.mark.parametrize("start", [START, LYDIA, GLASS], ids=GAMES)
@pytest.mark.parametrize("tag", ["Weather: take an umbrella today", "Place: the old library"])
def test_an_unusual_tag_gets_a_note_only_where_a_move_could_stand(start, tag):
    key, _, value = tag.partition(": ")
    for typed, notes in [
        (f"{tag}\n{start}", []),
        (f"{start}\nformat: 1\n{tag}", []),
        (f"{start}\n{tag}", ["Line 2 is read as a tag, not as a move."]),
    ]:
        assert (loads(typed).tags, loads(typed).notes) == ({key.lower(): value}, notes)


def test_a_name_may_be_the_key_of_a_usual_tag():
    assert moves("Day: wug\nWinner: take rr") == ["take wug", "take rr"]


@pytest.mark.parametrize("line", ["Opening: take wug", "Result: wug"])
def test_a_move_under_a_key_that_is_no_name_gets_a_note_until_it_is_marked(line):
    key, _, value = line.lower().partition(": ")
    record = loads(f"{START}\n{line}")
    assert (record.tags, record.notes) == (
        {key: value},
        ["Line 2 is read as a tag, not as a move."],
    )
    record = loads(f"{START}\ntag/{line}")
    assert (record.tags, record.notes, record.end.ply) == ({key: value}, [], 0)


def test_a_key_may_begin_with_the_word_tag():
    assert loads(f"format: 1\ntag team: yes\n{START}").tags == {"tag team": "yes"}


def test_moves_in_unknown_words_get_a_note():
    assert lines_reported(f"{START}\nAnn: nimmt\nBob: kauft\nAnn: kauft") == [2, 3, 4]


def test_a_numbered_move_behind_a_comment_sign_gets_a_note():
    assert loads(f"{START}\n#1 take wug").notes == ["Line 2 is read as a comment, not as a move."]


def test_a_stored_record_with_marked_tags_opens():
    record = solver.load(Path(__file__).parents[1] / "samples" / "record-marked.txt")
    assert record.tags == {"p1": "take wug", "p2": "Bob", "bob": "1500", "game format": "casual"}
    assert (moves_of(record), record.notes) == (["take rr"], [])


def test_a_tag_in_doubt_gets_a_note():
    record = loads(f"{START}\nformat: 1\np1: wug\ntake rr\nCy: hello\nresult: p2 resigned")
    assert (record.tags["p1"], record.notes) == (
        "wug",
        ["Lines 3 and 5 are read as tags, not as moves."],
    )


KEYS = ["p1", "p2", "ann", "turn 1", "take", "wug", "position", "tag", "tag p1", "a b c d", "w5"]
KEYS += ["day", "opening"]
PIECES = ["take wug", "pass", "1.2", "wug", "Ruby", "4", "g", "19:32", "(", ")", "//", "!", '"']
PIECES += ["Ann", "Day"]
VALUES = st.lists(st.sampled_from([*PIECES, ":", "\uff1a", "lydia", START]) | st.text(max_size=3))


@pytest.mark.slow
@settings(phases=[Phase.generate])  # shrinking these takes minutes
@given(st.sampled_from([START, LYDIA, GLASS]), st.dictionaries(st.sampled_from(KEYS), VALUES))
def test_any_tags_read_back(start, tags):
    record = Record(solver.parse(start), {key: " ".join(tags[key]) for key in tags})
    record.play(record.position.moves()[0])
    again = loads(str(record))
    assert (str(again), again.end.ply, again.notes) == (str(record), 1, [])
    assert list(again.tags) == list(tags)


@pytest.mark.parametrize(
    "top",
    [
        f"Lydia\n{LYDIA}",
        f"Lions of Lydia\n\n{LYDIA.removeprefix('lydia ')}",
        f"Position: {LYDIA}",
        f"Position:\n{LYDIA}  // as dealt",
        f"Position: lydia\n{LYDIA.removeprefix('lydia ')}",
        f"```text\n{LYDIA}\n```",
        f"Friday night against Bob\nFormat: casual\n{LYDIA}",
    ],
    ids=lambda value: value[:20],
)
def test_a_title_may_stand_above_the_position(top):
    record = loads(f"{top}\nplace g")
    assert (str(record.start), record.end.ply) == (LYDIA, 1)
    assert loads(str(record)) == record


@pytest.mark.parametrize("game", GAMES)
def test_unrelated_positions_get_a_note_and_a_correction_does_not(game):
    first, second = (solver.new(game, seed=seed) for seed in (1, 2))
    (note,) = loads(f"{first}\n{first.moves()[0]}\n{second}").notes
    assert "only the last, on line 3" in note
    assert loads(f"{first}\n{first.moves()[0]}\n{first}").notes == []


@pytest.mark.parametrize(
    ("fields", "noted"),
    [
        ({"p1": "-/-/14/-"}, "14 points with no cards"),
        ({"p1": "-/1w/6/-"}, "6 points with 1 card"),
        ({"p1": "-/1w/5/-"}, ""),
        ({"p1": "-/1w/1/-", "gone": "3u"}, "1 point with 1 card"),
        ({"p1": "-/1w/1/-", "p2": "-/1w/1/-", "gone": "3u,4g"}, "2 points in all"),
    ],
)
def test_points_that_nothing_explains_get_a_note(fields, noted):
    notes = [note for note in position(**fields).notes if "explain" in note]
    assert [noted in note for note in notes] == [True] * bool(noted)


@pytest.mark.slow
@pytest.mark.parametrize(
    "filler",
    ["#x\n", "a: b\n", "(\nrr\n)\n", "1,\n", "a" * 19_000 + "=\n", "x:" * 9000 + "\n", "(" * 9999],
    ids=lambda value: value[:8],
)
def test_a_huge_file_is_read_or_refused_with_a_line(filler):
    filler = filler.rstrip("\n") + "\n"
    try:
        record = loads(f"{START}\nwug\n" + filler * (MAX_FILE // 10 // len(filler)))
    except InputError as error:
        assert error.line > 2
    else:
        assert moves_of(record) == ["take wug"]


# Whole games, dressed at random.

NAMES = ["Ann", "Mary Jo", "Аня", "太郎"]
COLOURS = {"w": "white", "u": "blue", "g": "green", "r": "red", "k": "black"}
REMARKS = ["", "", "", "!", "?!", " (hmm, take that)", " 19:32"]


def random_game(game, seed):
    rng, record = random.Random(seed), Record(solver.new(game, 2 + seed % 3, seed))
    while record.end.ply < 90 and not record.over:
        record.play(rng.choice(record.position.moves()), rng)
    return record


def short(node, rng):
    """Its move as `table` takes it."""
    before, (verb, *rest) = node.parent.position, str(node.move).split()
    if before.game == "lydia":
        return " ".join(rest) or verb
    if before.game == "glass":
        row = field(before, "contracts").split(",")
        if verb in ("bid", "move", "complete") and set(rest) <= {*row, "to"}:
            return " ".join(str(row.index(name) + 1) for name in rest if name != "to")
        return verb[0] if verb in ("take", "reroll", "stay", "pass") else str(node.move)
    if verb == "take" and rng.random() < 0.5:
        rest[0] = "/".join(COLOURS[letter] for letter in rest[0])
    for level in "123":
        row = field(before, f"L{level}").split(",")
        if rest and rest[0] in row and rng.random() < 0.7:
            rest[0] = f"{level}.{row.index(rest[0]) + 1}"
    return " ".join(["r"] * (verb == "reserve" and rest[0][0] != "L") + rest) or verb


def dressed(record, rng, damaged=None, damage=None):
    """The text, and each move's line. One node's move may be damaged."""
    lines = [
        rng.choice(["", record.start.game]),
        rng.choice(["", "Position: "]) + str(record.start),
    ]
    lines += [f"p{seat}: {NAMES[seat - 1]}" for seat in range(1, record.start.players + 1)]
    lines += rng.sample(["format: 1", "Date: 2026-03-01", "Format: casual"], 2)
    numbers, full = [], True
    for node in record.mainline():
        move = rng.choice([str(node.move), short(node, rng)])
        move = " ".join([damage(move) if node is damaged else move, *map(str, node.draws)])
        name = rng.choice(["", f"{NAMES[node.seat - 1]}: ", f"p{node.seat}: "])
        move += rng.choice(REMARKS)
        if not full and rng.random() < 0.4 and (name or ":" not in lines[-1]):
            lines[-1] += rng.choice(["; ", ", ", "  "] if name else ["; "]) + name + move
        else:
            label = rng.choice(["", f"{node.ply}. ", f"Turn {node.ply}: ", "- "])
            lines.append(label + (name if numbers else f"{NAMES[0]}: ") + move)
        if full := rng.random() < 0.1:
            lines[-1] += " // Bob: take rr?"
        numbers.append(len(lines))
    return "\n".join(lines), numbers


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("game", GAMES)
def test_a_dressed_game_gives_the_clean_positions(game, seed):
    record = random_game(game, seed)
    typed, numbers = dressed(record, random.Random(seed))
    again = loads(typed)
    assert (again.positions(), again.notes) == (record.positions(), [])
    assert [node.line for node in again.mainline()] == numbers
    assert loads(str(again)) == again
    assert not any("explain" in note for one in record.positions() for note in one.notes)


DAMAGES = [
    lambda move: "zzq",
    lambda move: f"{move}qz",
    lambda move: f"qz{move}",
    lambda move: re.sub(r"\S+$", "9w9u", move),
]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
@pytest.mark.parametrize("game", GAMES)
def test_a_damaged_move_is_refused_or_noted_with_its_line(game, seed):
    record, rng = random_game(game, seed), random.Random(seed)
    first, *others, last = record.mainline()
    for node in first, last, *rng.sample(others, 3):
        typed, numbers = dressed(record, rng, node, rng.choice(DAMAGES))
        assert numbers[node.ply - 1] in lines_reported(typed)


def test_the_manuals_typed_game_reads_as_it_says():
    manual = (Path(__file__).parents[2] / "docs" / "records.md").read_text("utf-8")
    record = loads(manual.split("```text\n")[2].partition("```")[0])
    assert moves_of(record) == ["take wug", "take rr", "reserve 3w3g2k draw 5r", "take wuk"]
    assert (record.tags, record.notes) == ({"game format": "casual", "p1": "Ann", "p2": "Bob"}, [])
