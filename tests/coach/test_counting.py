"""A summary counts each game once, in order, with its result."""

import json
from pathlib import Path

import pytest
from imports import pages
from terminal.games import self_play

import solver
from solver import GAMES, InputError, load_review, review, review_many
from solver._core.search.mcts import CONSTANTS
from solver._engine import fingerprint, searchers
from solver._engine.networks import shipped_weights
from solver._formats.splitting import split_games
from solver._games.tuning import DEFAULT_LEVELS, Handicap
from solver._model.position import unpack_position

QUICK = 20  # nodes


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    (tmp_path / "games").mkdir()
    monkeypatch.chdir(tmp_path / "games")


def game(seed=1, moves=4, kind="splendor", **tags):
    record = self_play(kind, seed, moves=moves)
    record.tags = {"p1": "Ann", "p2": "Bob", **tags}
    return record


def moves_of(record):
    return "".join(f"{node}\n" for node in record.mainline())


def reviewed(sources=".", me="Ann"):
    return review_many(sources, nodes=QUICK, me=me)


def files(found):
    return [Path(one.source).name for one in found.games]


@pytest.mark.slow
def test_a_page_its_record_and_its_review_are_one_game_whatever_their_names():
    Path("table.html").write_text(pages.replay(pages.game(2)), encoding="utf-8")
    record = solver.load("table.html")
    record.save("friday.txt")
    review(record, nodes=QUICK).save("graded.json")
    found = reviewed()
    assert files(found) == ["graded.json"]
    assert all("the same game as ./graded.json" in str(x).replace("\\", "/") for x in found.skipped)
    assert solver.puzzles(".", nodes=QUICK, me="Ann").games == 1


def test_a_copy_saved_before_the_end_gives_way_to_the_whole_game():
    game(moves=3).save("a.txt")
    game(moves=6).save("b.txt")
    game(moves=6, result="Bob resigned").save("c.txt")
    assert files(reviewed()) == ["c.txt"]


@pytest.mark.parametrize(
    "tags", [{"p2": "Cy"}, {"date": "2030-01-02"}, {"result": "Bob resigned"}, {"match game": "2"}]
)
def test_games_that_begin_alike_are_not_copies_if_a_tag_tells_them_apart(tags):
    known = {"date": "2030-01-01", "match game": "1"}
    assert len(reviewed([game(moves=6, **known), game(moves=3, **known | tags)]).games) == 2


def test_two_games_from_one_deal_are_two():
    records = [solver.Record(solver.new("splendor", 2, 1), {"p1": "Ann"}) for _ in range(2)]
    for record, move in zip(records, ["take kk", "take rr"], strict=True):
        record.play("take wug")
        record.play(move)
    assert len(reviewed(records).games) == 2


LAYOUTS = {
    "tags below": "{start}\n{names}{moves}result: {loser} resigned\n",
    "tags above": "{names}result: {loser} resigned\n{start}\n{moves}",
    "tags last": "{start}\n{moves}{names}result: {loser} resigned\n",
    "titled": "Friday night\n# a comment\n{names}{start}\n{moves}result: {loser} resigned\n\n",
    "saved": "{start}\nformat: 1\n{names}result: {loser} resigned\n{moves}",
}


@pytest.mark.slow
@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("kind", GAMES)
def test_each_game_of_a_file_has_its_own_names_result_and_lines(layout, kind):
    tables = [("Ann", "Bob", "Bob"), ("Cy", "Ann", "Ann"), ("Ann", "Dee", "Dee")]
    text = ""
    for seed, (p1, p2, loser) in enumerate(tables):
        record, names = game(seed, 12, kind), f"p1: {p1}\np2: {p2}\n"
        parts = {"start": record.start, "moves": moves_of(record), "names": names, "loser": loser}
        text += LAYOUTS[layout].format(**parts)
    Path("all.txt").write_text(text)
    found, lines = reviewed(), text.split("\n")
    assert [one.names for one in found.games] == [table[:2] for table in tables]
    assert [line.won for line in found.summary.by_game] == [True, False, True]
    turns = [turn for one in found.games for turn in one.turns]
    assert all(lines[turn.line - 1].startswith(str(turn.move)) for turn in turns)


def test_games_without_tags_and_of_different_kinds_are_split():
    records = [game(1), game(2), *(game(3, 8, kind) for kind in GAMES), game(4, 8, "glass")]
    Path("all.txt").write_text("".join(f"{one.start}\n{moves_of(one)}" for one in records))
    assert [one.final for one in reviewed(me=1).games] == [one.position for one in records]


def test_only_commands_for_many_games_take_several(command):
    text = f"{game(1)}{game(2)}"
    with pytest.raises(InputError, match="line 9: a second game begins here, of 2"):
        solver.loads(text)
    assert "Splendor: 2 games" in command("review", "-", "--nodes", QUICK, input=text).stdout


def test_a_fault_in_one_game_of_a_file_costs_only_that_game():
    first, second = str(game(1)), str(game(2))
    Path("all.txt").write_text(f"{first}take zzz\n{second}")
    found = reviewed()
    assert [one.line for one in found.games] == [first.count("\n") + 2]
    assert [error.line for error in found.skipped] == [first.count("\n") + 1]


@pytest.mark.parametrize("kind", GAMES)
def test_a_position_set_by_hand_begins_no_game(kind):
    record = game(1, 1, kind)
    typed = f"{record.start}\n{moves_of(record)}{record.position}\n{record.position.moves()[0]}\n"
    assert split_games(typed, None) == [typed]
    record.set_position(solver.new(kind, 2, 9))
    record.play(record.position.moves()[0])
    assert split_games(str(record), None) == [str(record)]


@pytest.mark.parametrize(
    "spelling",
    [
        "28/08/2026",
        "8/28/2026",
        "28.8.26",
        "2026.08.28",
        "20260828",
        "Aug 28, 2026",
        "Friday 28th August 2026",
        "28 August 2026 at 8:15 pm",
        "20:15 28-08-2026",
        "2026-08-28T20:15:00+02:00",
        "2026-08-28, second game",
    ],
)
def test_common_spellings_of_a_date_are_read(spelling):
    found = review(game(moves=1, date=spelling), nodes=QUICK)
    assert found.date == "2026-08-28"
    assert not any("date" in note for note in found.notes)


@pytest.mark.parametrize(
    ("other", "day", "basis"),
    [
        ("28/01/2026", "2026-04-03", "day first, as other"),
        ("01/28/2026", "2026-03-04", "month first, as other"),
        ("2026-01-02", "2026-04-03", "day first; "),
    ],
)
def test_other_dates_settle_which_number_is_the_day(other, day, basis):
    review(game(1, date="03/04/2026"), nodes=QUICK).save("a.json")
    game(2, date=other).save("b.txt")
    found = reviewed()
    assert (files(found), found.games[1].date) == (["b.txt", "a.json"], day)
    (note,) = [one for one in (*found.summary.notes, *found.games[1].notes) if "swapped" in one]
    assert note.startswith("a.json: ") and basis in note


@pytest.mark.parametrize("spelling", ["last Friday", "August 2026", "2026.??.??", "31/02/2026"])
def test_a_date_that_cannot_be_read_gets_a_note(spelling):
    found = review(game(moves=1, date=spelling), nodes=QUICK)
    assert found.date is None and f"'{spelling}' cannot be read" in found.notes[-1]


def test_a_game_without_a_date_leaves_the_others_in_order_and_is_not_in_the_trend():
    dates = {"a": "14 May 2026 21:00", "b": "14 May 2026 9:00", "d": "28.2.26", "e": "2026-01-05"}
    for seed, name in enumerate("abcde"):
        game(seed, date=dates.get(name, "")).save(f"{name}.txt")
    found = reviewed()
    assert files(found) == ["e.txt", "d.txt", "c.txt", "b.txt", "a.txt"]
    assert [line.half for line in found.summary.by_game] == [0, 0, None, 1, 1]
    assert "The trend leaves out 1 game without a date." in found.summary.notes


@pytest.mark.parametrize(
    ("result", "resigned", "winners"),
    [
        ("Bob resigned", 2, (1,)),
        ("ANN LEE resigns.", 1, (2,)),
        ("Ann conceded", 1, (2,)),
        ("p2 lost on time", 2, (1,)),
        ("Player 1 timed out", 1, (2,)),
        ("p2 left or ran out of time", 2, (1,)),
        ("Ann won on time", 2, (1,)),
        ("Bob wins by resignation", 1, (2,)),
        ("Ann won (Bob resigned)", 2, (1,)),
        ("Ann beat Bob", None, (1,)),
        ("0-1", None, (2,)),
        ("resigned", None, None),
        ("Cy resigned", None, None),
        ("Ann resigned, Bob resigned, Ann won", None, None),
        ("abandoned", None, None),
    ],
)
def test_a_result_is_read_however_the_player_is_named(result, resigned, winners):
    record = game(moves=1, p1="Ann Lee", result=result)
    review(record, nodes=QUICK).save("review.json")
    assert (record.resigned, load_review("review.json").winners) == (resigned, winners)


@pytest.mark.parametrize(("side", "winners"), [("A", (1, 3)), ("B", (2,))])
def test_a_forfeit_loses_every_seat_of_that_side(side, winners):
    tags = {"p1": "B (random)", "p2": "A (greedy)", "p3": "B (random)"}
    record = solver.Record(solver.new("splendor", 3, 1), tags)
    record.tags["result"] = f"forfeit by {side}, which exited with status 1"
    assert review(record, nodes=QUICK).winners == winners


def test_a_saved_review_without_the_newer_keys_keeps_its_result_and_date():
    saved = review(game(date="2030-01-02", result="Ann resigned"), nodes=QUICK).to_dict()
    saved["resigned"] = None
    old = {key: saved[key] for key in saved.keys() - {"line", "date_tag", "won_by"}}
    Path("old.json").write_text(json.dumps(old))
    (found,) = reviewed().games
    assert (found.winners, found.date) == ((2,), "2030-01-02")


@pytest.mark.parametrize(
    "change", [{"opening_luck": [0, "\ud800"]}, {"\ud800": 1}, {"resigned": 3}, {"won_by": [0]}]
)
def test_a_damaged_review_gets_a_message(change):
    Path("bad.json").write_text(json.dumps(review(game(), nodes=QUICK).to_dict() | change))
    with pytest.raises(InputError, match=r"bad\.json"):
        load_review("bad.json")


@pytest.mark.parametrize("what", ["version", "network", "mcts", "levels", "margins", "code"])
def test_the_cache_notices_any_change_of_the_engine(what, monkeypatch, searched):
    record = game()
    review(record, nodes=QUICK, cache=True)
    searched.clear()
    review(record, nodes=QUICK, cache=True)
    assert not searched
    if what == "version":
        monkeypatch.setattr(solver, "__version__", "99")
    elif what == "network":
        monkeypatch.setitem(
            shipped_weights(unpack_position(record.start)[0]).metadata.constants, 9, {}
        )
    elif what == "mcts":
        monkeypatch.setitem(CONSTANTS, "widening_factor", 0.51)
    elif what == "levels":
        monkeypatch.setitem(DEFAULT_LEVELS, 6, Handicap(101))
    elif what == "margins":
        monkeypatch.setattr(searchers, "MIN_VARIANCE", 0.04)
    else:
        monkeypatch.setattr(fingerprint, "code_digest", lambda *packages: "another build")
    review(record, nodes=QUICK, cache=True)
    assert searched
