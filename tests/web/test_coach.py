"""The coach's routes."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest
from imports import pages

import solver
from solver._jobs import finish
from solver._web.analysis import ProgressReporter, report
from web.client import Refused
from web.games import shelve, splendor
from web.lessons import WIN, game, keep, last_chance, other_game, reviewed

ANN = {"me": "Ann", "depth": "normal"}


def test_a_replay_is_kept_whole_with_what_it_left_out_and_only_once(client, folder):
    page = pages.replay(pages.game(2))
    original, kept = solver.loads(page), keep(client, page, "Friday #2.html")
    record = solver.load(folder / f"{kept['name']}.txt")
    assert record.positions() == original.positions()
    assert (record.seats, record.tags["title"]) == (("Ann", "Борис"), "Friday #2")
    assert "p2" in original.notes[0] and "Борис" in kept["notes"][0]
    assert record.root.comment == kept["notes"][0]
    again = keep(client, str(original), "another name.txt")
    assert (again["name"], again["known"]) == (kept["name"], True)
    assert len(list(folder.glob("*.txt"))) == 1


@pytest.mark.slow
@pytest.mark.parametrize("file", ["../../up.txt", "take wug.txt", "a\nresult: won", "", "é" * 999])
def test_a_files_name_is_only_a_title(client, folder, file):
    keep(client, game(), file)
    (path,) = folder.parent.rglob("*.txt")
    record = solver.load(path)
    assert path.parent == folder and "result" not in record.tags
    assert [str(node) for node in record.mainline()] == ["take ugr"]


def test_a_live_page_gives_its_position_and_saves_nothing(client, folder):
    page = pages.page(pages.setup(pages.game(turns=0)))
    kept = keep(client, page)
    assert (kept["name"], kept["position"]) == (None, str(solver.loads(page).position))
    assert not folder.exists()


def test_a_file_of_several_games_is_kept_as_each_and_listed_by_date(client, folder):
    def typed(move, date):
        return f"{splendor()}\np1: Ann\np2: Bob\ndate: {date}\ntake wug\n{move}\n"

    keep(client, typed("take rr", "28/08/2026") + typed("take kk", "Jan 9, 2026"))
    assert keep(client, typed("", "28.8.26"))["known"]
    (folder / "copy.txt").write_text(typed("take rr", "2026-08-28"))
    collection = client.ask("collection")
    assert [one["date"] for one in collection["games"]] == ["2026-01-09", "2026-08-28"]
    assert collection["others"] == 1


def test_players_are_listed_people_first_and_games_by_date(client, folder):
    late, early = keep(client, game(9))["name"], keep(client, game(2, rival="level 3"))["name"]
    unnamed = keep(client, f"{splendor()}\ndate: 2031-01-01\ntake wug")["name"]
    shelve(folder, splendor(), "take wug", name="unfinished")
    collection = client.ask("collection")
    assert [one["name"] for one in collection["games"]] == [early, late, unnamed]
    assert [(one["me"], one["label"], one["games"]) for one in collection["players"]] == [
        ("Ann", "Ann", [early, late]),
        ("Bob", "Bob", [late]),
        (1, "Seat 1", [unnamed]),
        (2, "Seat 2", [unnamed]),
        ("level 3", "Level 3", [early]),
    ]
    assert collection["others"] == 1


@pytest.mark.slow
@pytest.mark.parametrize("route", ["progress", "puzzles"])
def test_a_game_being_played_keeps_its_secrets_and_the_rest_go_on(client, folder, route):
    shelve(folder, splendor(), "take wug", "reserve L3 draw 7k", name="live")
    names = [
        "live",
        "gone",
        keep(client, game(player="human"))["name"],
        keep(client, game())["name"],
    ]
    found = client.ask(route, names=names, me="human", depth="normal")
    assert [one["name"] for one in found["skipped"]] == ["live", "gone", names[3]]
    assert "still being played" in found["skipped"][0]["problem"]
    counted = found["puzzles"] if route == "puzzles" else found["summaries"][0]["by_game"]
    assert [one["name"] for one in counted] == [names[2]]


def test_progress_is_the_librarys_summary_and_its_games_need_no_second_search(
    client, folder, monkeypatch
):
    names = [keep(client, game(n, move))["name"] for n, move in [(1, "take ugr"), (2, WIN)]]
    (summary,) = client.ask("progress", names=names, **ANN)["summaries"]
    wanted = solver.review_many(folder, nodes=300, me="Ann").summary
    assert (summary["mistakes"], summary["loss_per_move"]) == (1, wanted.loss.value)
    monkeypatch.setattr(solver.Engine, "analyse", None)
    (turn,) = client.ask("review", name=names[0], depth="normal")["turns"]
    assert turn["loss"] == summary["by_game"][0]["loss"] > 0.5


def test_a_solved_puzzle_waits_here_and_at_the_terminal(client, folder):
    names = [keep(client, text)["name"] for text in (game(), other_game())]
    first, second = client.ask("puzzles", names=names, **ANN)["puzzles"]
    client.ask("puzzle_mark", solved=True, **first)
    again = client.ask("puzzles", names=names, **ANN)["puzzles"]
    assert [(one["name"], one["due"]) for one in again] == [
        (second["name"], True),
        (first["name"], False),
    ]
    due = solver.PuzzleSchedule().due(solver.puzzles(folder, nodes=300, me="Ann"))
    assert [str(one.position) for one in due] == [second["position"]]


@pytest.mark.slow
def test_a_move_is_compared_with_the_best_and_the_best_with_the_next(client):
    asked = {"position": last_chance(), "time": 0.1}
    worse = client.ask("compare", move="take rr", **asked)
    assert [one["move"] for one in worse["moves"]] == ["take rr", WIN]
    assert worse["gap"]["value"] < -0.5 and worse["insight"]["move"] == WIN
    best = client.ask("compare", move=WIN, best=WIN, **asked)
    assert best["moves"][0]["move"] == WIN != best["moves"][1]["move"]
    played = client.ask(
        "rollouts", move="take rr", best=WIN, games=8, gap=0.5, margin=0.01, **asked
    )
    assert played["gap"]["count"] == 8 and played["gap"]["value"] < -0.5
    assert "trust the search" in played["disagreement"]
    *told, _ = map(json.loads, client.heard[-1].splitlines())
    assert told[-1] == {"progress": [8, 8]}


def test_a_review_its_puzzle_and_its_comparison_say_the_same(client):
    start = splendor(p1="3u/3w3g4u/9/-", p2="3w3k/4k/10/-")  # seat 2 can buy its last points
    review = reviewed(client, f"{start}\np1: human\np2: level 3\ntake ugr")
    (turn,) = review["turns"]
    names = [game["name"] for game in client.ask("games")]
    (puzzle,) = client.ask("puzzles", names=names, me="human", depth="normal")["puzzles"]
    assert (puzzle["loss"], puzzle["reasons"]) == (turn["loss"], turn["reasons"])
    asked = {key: turn[key] for key in ("position", "move", "best")}
    compared = client.ask("compare", grade=turn["id"], names=review["names"], time=0.01, **asked)
    assert compared["gap"]["value"] == pytest.approx(-turn["loss"], abs=0.001)
    assert compared["insight"]["reasons"] == turn["reasons"]
    for ranked, key in zip(compared["moves"], ["played_line", "better_line"], strict=True):
        assert client.ask("continuation", position=turn["position"], **ranked) == turn[key]


def test_a_retry_seats_the_user_against_full_strength(client):
    state = client.ask("game", name=client.ask("play_from", position=last_chance()))
    assert state["players"] == [f"level {solver.defaults.LEVELS[-1]}", "human"]
    assert state["view"]["text"] == last_chance()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "fields", "fault"),
    [
        ("compare", {"position": splendor(), "move": "take yy"}, "move"),
        ("compare", {"position": splendor(), "move": "take rr", "best": "buy 7w"}, "best"),
        (
            "rollouts",
            {"position": splendor(), "move": "take rr", "best": "take ww", "games": 10_001},
            "games",
        ),
        ("compare", {"position": splendor(), "move": "take rr", "grade": "lost"}, "request"),
        (
            "continuation",
            {"position": splendor(), "line": ["buy 7w"], "nodes": 1, "proven": None},
            "line",
        ),
        ("progress", {"names": [], **ANN}, "names"),
        ("puzzles", {"names": ["a"] * 1001, **ANN}, "names"),
        ("review", {"name": "game", "depth": "bottomless"}, "depth"),
    ],
)
def test_a_bad_request_names_its_field(client, route, fields, fault):
    with pytest.raises(Refused, match=f"^{fault}"):
        client.ask(route, **fields)


def test_an_open_game_is_never_shown_as_certain():
    analysis = solver.analyse(solver.parse(splendor()), nodes=10, seed=1)
    best = replace(analysis.moves[0], win=0.9999)
    view = report(replace(analysis, win=(0.996, 0.004), moves=(best,)))
    assert (view["win_words"], view["moves"][0]["win_words"]) == (["99.6%", "0.4%"], "99.9%")


def test_a_running_search_is_explained_at_once_and_then_ever_more_rarely():
    reporter, position = ProgressReporter([]), solver.parse(splendor())
    analyses = [solver.analyse(position, nodes=nodes, seed=1) for nodes in (100, 400, 1600, 3200)]
    assert all(a.nodes < b.nodes for a, b in pairwise(analyses))
    reports = [finish(reporter.report(one)) for one in analyses]
    assert ["insight" in each for each in reports] == [True, False, True, False]
