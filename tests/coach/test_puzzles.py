import json
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest
from coach.blunders import NODES, WIN, missed_win, planted
from splendor.tables import position

import solver
from solver import GAMES, InputError, PuzzleSchedule, puzzles

SAMPLE = Path(__file__).parents[1] / "samples" / "puzzles-1.json"
DAY = date(2030, 1, 1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    missed_win().save("game.txt")


@pytest.fixture
def puzzle():
    return puzzles(missed_win(), nodes=NODES)[0]


@pytest.fixture
def ask(command):
    def run(*typed, source="game.txt", flags=()):
        lines = "".join(f"{line}\n" for line in typed)
        result = command("puzzles", source, "--nodes", NODES, *flags, input=lines)
        assert result.exit_code == 0, result.output
        return " ".join(result.stdout.split())

    return run


@pytest.mark.slow
@pytest.mark.parametrize("game", GAMES)
def test_a_blunder_is_asked_and_its_answer_accepted_in_every_game(game, ask):
    record = planted(game)
    record.save("blunder.txt")
    (found,) = json.loads(ask(source="blunder.txt", flags=["--json"]))
    table = solver.parse(found["position"])
    assert table == record.start.view(record.start.turn) and found["loss"] > 0.25
    assert table.parse_move(found["played"]) != table.parse_move(found["best"])
    assert "Solved 1 of 1" in ask(found["best"], source="blunder.txt")


def test_only_the_players_own_mistakes_are_asked_and_each_once():
    assert len(puzzles([missed_win(), missed_win()], nodes=NODES, me="Bob")) == 1
    assert puzzles(missed_win(), nodes=NODES, me="Ann").to_dict()["puzzles"] == []


def test_a_mistake_that_the_deeper_search_does_not_confirm_is_not_asked():
    found = solver.review(solver.loads(f"{position()}\ntake wug"), nodes=NODES)
    wrong = replace(found.turns[0], loss=0.5, margin=0.01, best=position().parse_move("take wur"))
    assert wrong.mistake and not puzzles(replace(found, turns=(wrong,)), nodes=NODES)


def test_a_puzzle_hides_what_the_mover_could_not_see():
    start = position(p1="-/5g/13/h4r", p2="3w3k/4k/10/-", turn=2)
    (found,) = puzzles(solver.loads(f"{start}\ntake ugr"), nodes=NODES)
    assert "h4r" in str(start) and "h4r" not in json.dumps(found.to_dict())


def test_any_answer_is_graded(puzzle):
    assert puzzle.grade(WIN).sound
    assert puzzle.grade("take ugr").loss == puzzle.loss
    other = puzzle.grade("take rr", nodes=NODES)
    assert other.mistake and "10 + 5 = 15" in other.reason
    with pytest.raises(InputError, match="cannot afford"):
        puzzle.grade("buy 7w")


def test_a_puzzle_tells_the_story_of_its_review(puzzle):
    (turn,) = solver.review(missed_win(), nodes=NODES).turns
    for key in "loss", "best", "reason", "facts", "better_line":
        assert getattr(puzzle, key) == getattr(turn, key)
    assert puzzle.to_dict()["grade"] == "blunder"


def test_a_miss_explains_the_move_that_was_tried(puzzle):
    missed = puzzle.explain("take rr", nodes=NODES)
    assert [str(ranked.move) for ranked in missed.searched] == [WIN, "take rr"]
    assert missed.played_line.lines[0] == "take rr" and "p2" not in missed.reason


def test_the_same_mistake_on_two_turns_is_one_puzzle():
    start = position(p1="-/5g/13/-", p2="3w3k/4k/10/-", turn=2)
    record = solver.loads(f"{start}\ntake ugr\ntake wuk\ntake ugr return ug")
    first, _, second = (found := solver.review(record, nodes=2000)).turns
    assert first.mistake and second.mistake and first.best == second.best
    (kept,) = puzzles(found, nodes=2000, me=2)
    assert kept.loss == max(first.loss, second.loss)


def test_the_same_answer_on_another_table_is_another_puzzle():
    other = position(
        p1="1r/5r/13/-",
        p2="3w3k1u/4k/10/-",
        L3="7u,7r,3w7k,7k",
        L2="6w,6u,6g,6r",
        L1="4w,4u,4g,4r",
        turn=2,
    )
    found = puzzles([missed_win(), solver.loads(f"{other}\ntake ugr")], nodes=NODES, me=2)
    assert [str(each.best) for each in found] == [WIN, WIN]


def test_another_way_to_win_solves_it_too():
    start = position(p1="-/5g/13/-", p2="3w3k1y/4k/10/-", turn=2)
    (found,) = puzzles(solver.loads(f"{start}\ntake ugr"), nodes=NODES)
    ways = [move for move in start.moves() if str(move).startswith(WIN) and move != found.best]
    assert ways and all(found.grade(move, nodes=NODES).sound for move in ways)


def test_confirmed_puzzles_are_kept(searched):
    first = puzzles("game.txt", nodes=NODES, cache=True)
    searched.clear()
    assert puzzles("game.txt", nodes=NODES, cache=True) == first and len(first) == 1
    assert not searched


def test_a_missed_puzzle_comes_back_at_longer_and_longer_gaps(puzzle):
    schedule, day, gaps = PuzzleSchedule("due.json"), DAY, []
    for solved in False, True, True, True, False, True:
        assert PuzzleSchedule("due.json").due([puzzle], day) == [puzzle]
        due = schedule.mark(puzzle, solved, day)
        assert schedule.due([puzzle], due - timedelta(1)) == []
        gaps.append((due - day).days)
        day = due
    assert gaps == [0, 1, 3, 7, 0, 1]


def test_missed_puzzles_come_before_new_ones(puzzle):
    new, schedule = puzzles(missed_win(14), nodes=NODES)[0], PuzzleSchedule("due.json")
    schedule.mark(puzzle, False, DAY)
    assert schedule.due([new, puzzle], DAY) == [puzzle, new]


def test_the_first_schedule_format_still_opens(puzzle):
    schedule = PuzzleSchedule(SAMPLE)
    assert [len(schedule.due([puzzle], DAY + timedelta(days))) for days in (59, 60)] == [0, 1]


def test_a_miss_is_explained_and_asked_again_now_and_in_the_next_run(ask):
    shown = ask("buy 7w", "take rr", WIN)
    marks = ["Puzzle 1 of 1:", "Missed", "10 + 5 = 15", "1, again", "Right", "Solved 0 of 1"]
    assert sorted(marks, key=shown.index) == marks
    assert WIN not in shown.partition("Missed")[0]
    assert "Solved 1 of 1" in ask(WIN)
    assert "Nothing is due today" in ask()
    assert "Puzzle 1 of 1" in ask("quit", flags=["--all"])


def test_a_damaged_schedule_is_named_and_left_as_it_is(command):
    path = PuzzleSchedule().path
    path.parent.mkdir(parents=True)
    path.write_text("[1")
    result = command("puzzles", "game.txt", "--nodes", NODES, input=f"{WIN}\n")
    assert "will not be remembered" in result.output and "Solved 1 of 1" in result.stdout
    assert path.read_text() == "[1"
