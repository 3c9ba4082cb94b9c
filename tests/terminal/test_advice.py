"""What `analyse`, `compare`, `review`, `play` and `table` show of the coach's findings."""

import json
import os
import re
import subprocess
import sys

import pytest
from rich.console import Console
from splendor.tables import position
from terminal.games import self_play

import solver
from solver._cli.advice_text import Advice, Reader

BRIEF = "--nodes", 300, "--threads", 1, "--seed", 1
# Bob can win with the 5-point white card. Ann lets him, and he does not see it.
START = position(p1="-/5g/13/-", p2="3w3k/4k/10/-")
GAME = f"p1: Ann\np2: Bob\n{START}\ntake wug # a careless move\ntake ugr\n"


@pytest.fixture(autouse=True)
def game(folder):
    (folder / "game.txt").write_text(GAME)


def flat(result):
    assert result.exit_code == 0, result.output
    return " ".join(result.stdout.split())


def test_analyse_takes_a_move_of_a_game_and_shows_its_line_by_name(command):
    shown = flat(command("analyse", "game.txt", "--move", 2, *BRIEF))
    assert "At move 2, Bob played take ugr." in shown
    assert re.search(r"Best line score Played, .* Bob buy 3w7k 13-15 take ugr .* Bob wins\.", shown)
    data = json.loads(command("analyse", "game.txt", "--move", 2, *BRIEF, "--json").stdout)
    assert (data["position"], data["played"]) == (str(START.play("take wug")), "take ugr")
    assert data["moves"][0]["continuation"] == ["buy 3w7k"]


@pytest.mark.slow
@pytest.mark.parametrize("game_name", solver.GAMES)
def test_moves_are_numbered_as_in_the_review_and_seen_by_their_mover(command, game_name):
    record = self_play(game_name, 3, moves=8)
    record.save("played.txt")
    turn = solver.review(record, nodes=5).turns[-1]
    data = json.loads(command("analyse", "played.txt", "--move", 8, "--nodes", 5, "--json").stdout)
    assert (data["position"], data["played"]) == (
        str(turn.position.view(turn.seat)),
        str(turn.move),
    )


def test_a_rivals_hidden_card_is_not_shown_at_a_move(command, folder):
    (folder / "blind.txt").write_text(f"{position()}\nreserve L3 draw 7r\ntake wug\n")
    assert not re.search(r":7r\b", flat(command("analyse", "blind.txt", "--move", 2, *BRIEF)))
    assert re.search(r":7r\b", flat(command("analyse", "blind.txt", *BRIEF)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "message"),
    [
        (["analyse", "game.txt", "--move", 3], "the game has 2 moves, so there is no move 3"),
        (["analyse", "game.txt", "--move", 0], "there is no move 0"),
        (["analyse", START, "--move", 1], "a position without moves"),
        (["compare", "game.txt", "--move", 2], "no review yet, so give a move to compare with"),
        (["review", "game.txt", "--annotate", "--json"], "cannot be given together with"),
        (["review", "game.txt", "game.txt", "--all"], "give one game"),
    ],
)
def test_a_request_that_cannot_be_met_names_its_cause(command, line, message):
    result = command(*line)
    assert (result.exit_code, message in result.stderr) == (2, True), result.stderr


@pytest.mark.parametrize(
    "line",
    [["analyse", position()], ["compare", position(), "wug", "rr"], ["review", "game.txt"]],
    ids=lambda line: line[0],
)
def test_margins_are_details(command, line):
    assert "+/-" not in flat(command(*line, *BRIEF))
    assert "+/-" in flat(command(*line, *BRIEF, "--details"))


@pytest.mark.slow
@pytest.mark.parametrize("limits", [(), BRIEF])
def test_compare_starts_from_the_cached_review(command, limits):
    turn = json.loads(command("review", "game.txt", *limits, "--json").stdout)["turns"][1]
    data = json.loads(command("compare", "game.txt", "--move", 2, *BRIEF, "--json").stdout)
    assert [move["move"] for move in data["moves"]] == [turn["best"], turn["move"]]
    assert data["gap"] == pytest.approx(turn["loss"], abs=2e-4)
    assert data["moves"][0]["continuation"] == ["buy 3w7k"]


def test_a_review_opens_with_the_story_and_ends_with_the_players_own_mistake(command):
    shown = flat(command("review", "game.txt", "--me", "Bob", *BRIEF))
    marks = ["Result:", "Accuracy: Ann", "Turning point:", "To practise:", "p1 (Ann):", "p2 (Bob):"]
    marks += ["Move 2 (line 5): blunder", "p2 to move", "[buy 3w7k]", "Bob wins.", "--level 8"]
    assert sorted(marks, key=shown.index) == marks
    assert "Residue" not in shown and "p1 to move" not in shown
    assert "Residue" in flat(command("review", "game.txt", "--details", *BRIEF))


def test_all_lists_every_move_with_its_grade(command):
    record = self_play("splendor", 1, moves=6)
    record.save("six.txt")
    shown = flat(command("review", "six.txt", "--all", *BRIEF))
    for turn in solver.review(record, nodes=300, seed=1).turns:
        assert f"{turn.number} p{turn.seat} {turn.move} {turn.grade_words}" in shown


@pytest.mark.parametrize("source", ["game.txt", "-"])
def test_annotate_prints_a_record_that_keeps_its_own_comments(command, source):
    record = solver.loads(command("review", source, "--annotate", *BRIEF, input=GAME).stdout)
    first, second = record.mainline()
    assert "a careless move" in first.comment and "Blunder" in second.comment
    assert [str(node.move) for node in first.variations] == ["take ugr", "buy 3w7k"]


def test_a_summary_keeps_games_apart_and_counts_causes(command):
    record = self_play("glass", 1, moves=6)
    record.tags |= {"p1": "Bob", "p2": "Cy"}
    record.save("glass.txt")
    shown = flat(command("review", "game.txt", "glass.txt", *BRIEF))
    assert "Bob at City of Glass: 1 game" in shown
    assert re.search("Bob at Splendor: 1 game.* Cause Mistakes Loss in all [A-Za-z ]+ 1 ", shown)


@pytest.mark.parametrize("game_name", solver.GAMES)
def test_a_hint_is_the_move_and_one_sentence_and_why_says_the_rest(sit, game_name):
    shown, _ = sit(["play", game_name], "hint", "why", save="new.txt")
    move, sentence = re.search(r"> hint Hint: .*?\[(.*?)\] (.*?) p1> why", shown).groups()
    assert sentence.count(".") == 1 and "%" not in sentence
    assert re.search(rf"> why Best \(.*\[{move}\].* Runner-up \(.* Plan: .* Best line score", shown)


@pytest.mark.parametrize("rows", [1, 6, 30])
def test_a_low_screen_keeps_the_reason_and_points_to_the_rest(rows):
    analysis, console = solver.analyse(START, nodes=1000, seed=1), Console(width=80)
    lines = Advice(analysis, solver.outlook(analysis), Reader(["you", "Bob"])).fitted(console, rows)
    assert str(lines[1]).startswith("Why")
    assert rows == 1 or sum(len(line.wrap(console, 80)) for line in lines) <= rows
    shown = " ".join(map(str, lines))
    assert ("`why` says more" in shown) == (rows == 6)
    assert ("Threat: Bob can" in shown and "Runner-up" in shown) == (rows == 30)


@pytest.mark.slow
def test_a_missed_puzzle_explains_the_move_just_tried(command):
    shown = flat(command("puzzles", "game.txt", "--me", "Bob", *BRIEF, input="ugk\nquit\n"))
    assert re.search("Missed.* Yours: take blue, green and black Better: buy 3w7k .* Why: ", shown)
    assert "Bob buy 3w7k 13-15 take ugk" in shown


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="needs a pty")
@pytest.mark.parametrize(("game_name", "seats"), [(name, 2) for name in solver.GAMES])
def test_at_a_table_the_board_and_the_reason_fit_80_by_24(game_name, seats):
    start = self_play(game_name, 1, (4,) * seats, moves=24).position
    ours, theirs = os.openpty()
    line = [sys.executable, "-m", "solver", "table", str(start), *map(str, BRIEF)]
    screen = {"TERM": "xterm", "COLUMNS": "80", "LINES": "24", "PROMPT_TOOLKIT_NO_CPR": "1"}
    streams, seen = dict.fromkeys(["stdin", "stdout", "stderr"], theirs), b""
    with subprocess.Popen(line, env=os.environ | screen, **streams):
        os.close(theirs)
        while not re.search(rb"p\d>", seen):
            seen += os.read(ours, 4096)
        os.write(ours, b"\x04")
    os.close(ours)
    # The spinner's row is erased by moving up to it.
    text = re.sub(r"\r\n[^\n]*?\x1b\[1A", "", seen.decode())
    rows = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", re.split(r"p\d>", text)[0]).split("\r\n")
    board = ["".join(text for text, _ in row).rstrip() for row in start.view(start.turn).diagram()]
    assert len(rows) - rows.index(board[0]) <= 24
    assert any(row.startswith(("Why", "How it differs")) for row in rows[-24:])
