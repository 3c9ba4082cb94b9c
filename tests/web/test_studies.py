"""The routes behind Study."""

import shutil
from pathlib import Path

import pytest

import solver
from web.client import Refused
from web.games import lines, saved, shelve, shelve_study, splendor

SAMPLE = Path(__file__).parents[1] / "samples" / "study-1.txt"
TURNS = ["reserve 5g draw 6g", "take wug", "take rr", "reserve 6g draw 5u"]


@pytest.fixture
def edit(client, folder):
    """Edits a study of TURNS, at its end unless told where."""
    shelve_study(folder, splendor(), *TURNS)

    def ask(route, **fields):
        state = client.ask("study", name="study")
        seen = {"name": "study", "revision": state["revision"], "at": state["at"]}
        return client.ask(f"study_{route}", **seen | fields)

    return ask


def test_a_position_is_saved_only_once_it_is_edited(client, folder):
    assert client.ask("study", start=splendor())["name"] is None
    assert client.ask("games") == []
    name = client.ask("study_play", start=splendor(), at=0, move="take wug")["name"]
    assert lines(folder, name) == ["take wug"]


def test_another_move_is_a_variation_and_the_same_move_is_followed(edit, folder):
    assert edit("play", at=1, move="take wug")["at"] == 2
    state = edit("play", at=1, move="take kk")
    assert lines(folder) == TURNS and len(state["nodes"]) == 6
    edit("promote", at=state["at"])
    assert lines(folder) == [TURNS[0], "take kk"]
    edit("remove", at=2)
    assert lines(folder) == TURNS


def test_playing_on_from_a_resignation_keeps_it_as_a_comment_at_its_move(edit, folder):
    solver.Session.open(folder / "study.txt").resign(2)
    assert edit("play", at=1, move="take kk")["result"] is None
    assert edit("comment", at=4, text="Hopeless")["winners"] == [1]
    state = edit("play", at=4, move="take wuk")
    assert state["result"] is None and not saved(folder).over
    assert state["nodes"][4]["comment"] == "Hopeless\nPlayer 2 resigned."


def test_a_corrected_refill_keeps_the_moves_and_renames_the_card_in_them(edit, folder):
    edit("redraw", at=1, draw=0, move="draw 6r")
    assert lines(folder) == [turn.replace("6g", "6r") for turn in TURNS]


def test_a_move_that_no_longer_fits_is_kept_until_it_does(edit, folder):
    state = edit("replace", at=2, move="take rr")
    assert [node["unplayed"] for node in state["nodes"][3:]] == TURNS[2:]
    edit("replace", at=2, move="take wug")
    assert lines(folder) == TURNS


def test_building_other_cards_corrects_them_from_the_start(edit, folder):
    built = str(saved(folder).position).replace("7g3r", "7k")
    assert edit("build", position=built)["view"]["text"] == built
    assert lines(folder) == TURNS and str(saved(folder).start) == splendor().replace("7g3r", "7k")


def test_building_anything_else_leaves_the_past_as_it_was(edit, folder):
    built = str(saved(folder).position).replace("7g3r", "7k").replace("2r1y/", "1r1y/")
    edit("build", position=built)
    assert lines(folder) == [*TURNS, built] and str(saved(folder).start) == splendor()


@pytest.mark.slow
@pytest.mark.parametrize("game", ["splendor", "glass"])
def test_another_table_is_another_study(edit, folder, game):
    table = solver.new(game, seed=5)
    state = edit("build", position=str(table), keep=True)
    assert solver.load(folder / f"{state['name']}.txt").start == table
    assert lines(folder) == TURNS


def test_an_edit_of_a_study_that_has_changed_is_refused(edit, client, folder):
    seen = client.ask("study", name="study")
    edit("play", move="take wuk")
    for route, fields in [("remove", {}), ("restore", {"record": seen["record"]})]:
        with pytest.raises(Refused, match="changed elsewhere"):
            edit(route, revision=seen["revision"], at=1, **fields)
    assert lines(folder) == [*TURNS, "take wuk"]


@pytest.mark.slow
@pytest.mark.parametrize("text", ["Zoë's #1 (try)", "result: p1 resigned", "a\n\ntake rr\n)"])
def test_any_text_is_a_comment_or_a_name_and_changes_no_move(edit, folder, text):
    assert edit("comment", text=text)["nodes"][-1]["comment"] == text
    assert edit("comment", at=0, text=text)["nodes"][0]["comment"] == text
    assert edit("title", text=text)["title"] == text
    assert edit("names", names=[text, ""])["given_names"] == [text, ""]
    assert lines(folder) == TURNS and not saved(folder).over


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("play", {"move": "take yy"}),
        ("play", {"move": "take wuk", "at": 99}),
        ("remove", {"at": 0}),
        ("replace", {"move": "take wuk", "at": 0}),
        ("redraw", {"move": "draw 6r", "draw": 3}),
        ("redraw", {"move": "draw 7k", "draw": 0}),
        ("build", {"position": ""}),
        ("names", {"names": ["Ann"]}),
        ("restore", {"record": "nonsense"}),
    ],
)
def test_a_bad_edit_is_named_and_changes_nothing(edit, folder, route, fields):
    text = (folder / "study.txt").read_text()
    with pytest.raises(Refused) as refusal:
        edit(route, **fields)
    assert "engine failed" not in str(refusal.value)
    assert (folder / "study.txt").read_text() == text


def test_a_game_in_play_is_no_study(client, folder):
    shelve(folder, splendor(), "take wug", "reserve L2 draw 6g")
    for route, fields in [("study", {}), ("study_remove", {"at": 1})]:
        with pytest.raises(Refused, match="no study"):
            client.ask(route, name="game", **fields)


def test_a_record_is_imported_whole_and_once(client, folder):
    names = {client.ask("study_import", record=SAMPLE.read_text())["name"] for _ in range(2)}
    assert len(names) == 1 and saved(folder) == solver.load(SAMPLE)


def test_a_stored_study_opens_here_and_at_the_terminal(client, folder, command):
    folder.mkdir()
    path = shutil.copy(SAMPLE, folder / "study.txt")
    state = client.ask("study", name="study")
    assert (state["title"], len(state["nodes"])) == ("Club night", 6)
    assert [node["comment"] for node in state["nodes"] if node["comment"]] == ["Too slow."]
    assert len(client.ask("review", name="study", depth="quick")["turns"]) == 4
    assert command("table", path, "--nodes", 10, input="take wuk\nquit\n").exit_code == 0
    assert len(client.ask("study", name="study")["nodes"]) == 7


@pytest.mark.slow
@pytest.mark.parametrize("at", [0, 2])
def test_building_an_earlier_count_corrects_the_main_line(edit, folder, at):
    built = str(saved(folder).positions()[at]).replace("/-/0/- turn", "/1w/0/- turn")
    state = edit("build", at=at, position=built)
    assert state["view"]["text"] == built and "(" not in state["record"]
    assert [line for line in lines(folder) if line != built] == TURNS
    assert saved(folder).position.board.players[1].bonuses.white == 1


def test_struck_out_moves_are_announced_with_the_rule_that_the_first_breaks(edit):
    state = edit("replace", at=2, move="take rr")
    first, second = (node["reason"] for node in state["nodes"][3:])
    assert "red" in first and second == ""
    assert (
        state["message"] == f"2 moves are struck out, since `take rr` is no longer legal: {first}."
    )


@pytest.mark.slow
@pytest.mark.parametrize("game", solver.GAMES)
def test_another_table_of_the_same_game_is_another_study(client, folder, game):
    start, other = solver.new(game, seed=1), str(solver.new(game, seed=2))
    shelve_study(folder, start, start.moves()[0])
    state = client.ask("study", name="study")
    seen = {"name": "study", "revision": state["revision"], "at": state["at"]}
    answer = client.ask("study_build", position=other, **seen)
    assert (answer["is_new"], answer["view"]["text"]) == (True, other)
    assert str(saved(folder)) == state["record"]


def test_a_bonus_that_a_corrected_draw_earns_is_inserted(client, folder):
    start = str(solver.new("lydia", seed=1)).replace("p2=rbgy/-", "p2=rbgy/3g")
    shelve_study(folder, start, "place b", "take r draw b", "place g", "take y draw r")
    state = client.ask("study", name="study")
    for route, fields in [
        ("redraw", {"at": 2, "draw": 0, "move": "draw g"}),
        ("play", {"at": 3, "move": "influence"}),
    ]:
        state = client.ask(f"study_{route}", name="study", revision=state["revision"], **fields)
    assert lines(folder)[1:] == ["take r draw g", "place g", "influence", "take y draw r"]
