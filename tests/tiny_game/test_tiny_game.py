"""A new game needs only its own folder and one registration.

Pig is registered only in child processes, so that no other test can meet it.
"""

import inspect
import json
import pickle
import subprocess
import sys

import pytest
from tiny_game.build import COMMAND, environment

import solver

pytestmark = pytest.mark.slow

CAN_WIN = "pig p1=15 p2=18 pot=6 turn=1"  # holding wins, and a throw may lose
TIMID_GAME = "pig p1=0 p2=19 pot=18 turn=1\nhold\nthrow roll 5\nhold\n"  # p1 should have thrown


@pytest.fixture
def run(tmp_path):
    """Runs a program that can import Pig, and returns what it prints."""

    def run(*arguments, input="", status=0):
        done = subprocess.run(
            list(map(str, arguments)),
            input=input,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=environment(),
            timeout=120,  # faulty rules can make a game endless
        )
        assert done.returncode == status, done.stderr
        return done.stderr if status else done.stdout

    return run


# The library. Each `library_` function is run as a script of its own, by the test below them.


def library_reads_and_writes_it():
    position = solver.new("pig", 3, seed=1)
    assert str(position) == "pig p1=0 p2=0 p3=0 pot=0 turn=1"
    assert (solver.GAMES[-1], solver.game_info("pig").players) == ("pig", range(2, 4))
    rolling = position.play("throw")
    assert rolling == solver.parse(str(rolling)) == pickle.loads(pickle.dumps(rolling))
    assert [chance for _, chance in rolling.chances()] == [1 / 6] * 6
    assert position.play("throw roll 4 throw roll 5 hold").scores == (9, 0, 0)
    assert rolling.play("roll 1").to_dict()["turn"] == 2
    for move, error, words in [
        ("hold", solver.IllegalMoveError, "the pot is empty"),
        ("throw roll 7", solver.IllegalMoveError, "'roll 7' is not legal here; give roll 1, "),
        ("throw roll 6 " * 4 + "hold throw", solver.IllegalMoveError, "the game is over"),
    ]:
        with pytest.raises(error, match=words):
            position.play(move)


def library_analyses_it():
    for searcher in "mcts", "expectimax":
        engine = solver.Engine(searcher=searcher, seed=1)
        analysis = engine.analyse(solver.parse(CAN_WIN), nodes=500)
        assert (str(analysis.best), analysis.moves[0].proven) == ("hold", "win")
        behind = engine.analyse(solver.parse("pig p1=0 p2=18 p3=18 pot=2 turn=1"), nodes=5000)
        # After a hold, p1 gets another turn only if both rivals roll a 1.
        assert str(behind.best) == "throw" and behind.moves[1].win < 0.05
    assert solver.outlook(behind).to_dict()
    assert str(solver.compare(solver.parse(CAN_WIN), ["throw", "hold"], nodes=200).best) == "hold"


def library_plays_saves_and_reopens_it():
    for seats in [1, 4, 8], [2, 6]:
        path = f"{len(seats)} seats.txt"
        session = solver.Session.new("pig", seed=3, seats=seats, path=path)
        session.play(session.bot_move(nodes=200))
        reopened = solver.Session.open(path, autosave=False)
        for game in session, reopened:
            game.play_bots(nodes=200)
        (winner,) = session.winners
        assert session.position.scores[winner - 1] >= 20
        assert solver.load(path) == session.record
        assert reopened.record.positions()[:3] == session.record.positions()[:3]


def library_follows_and_corrects_a_table():
    session = solver.Session(solver.new("pig"), dealt=False)
    for line in "throw", "roll 3", "hold":
        session.play(line)
    session.correct("roll 3", "roll 5")
    assert session.position.scores == (5, 0)


def library_reviews_it():
    record = solver.loads(TIMID_GAME)
    first, *others = solver.review(record, nodes=20_000).turns
    assert first.loss > 0.5 and all(turn.loss < 0.02 for turn in others)
    assert solver.score_sheet(record).leaders == (2,)


def library_matches_it():
    result = solver.match("level6", "random", game="pig", games=60, seed=1, jobs=1)
    assert result.score.value > 0.5


@pytest.mark.parametrize("name", [name for name in dir() if name.startswith("library_")])
def test_the_library(name, run, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import pickle, pytest, solver, solver_with_pig\n"
        f"CAN_WIN, TIMID_GAME = {CAN_WIN!r}, {TIMID_GAME!r}\n"
        f"{inspect.getsource(globals()[name])}\n"
        f"if __name__ == '__main__':\n    {name}()\n    print('passed')\n"
    )
    assert run(sys.executable, script) == "passed\n"


# The command.


@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
def test_the_command_analyses_it(run, searcher):
    options = "--searcher", searcher, "--nodes", 500, "--threads", 1
    assert json.loads(run(*COMMAND, "analyse", CAN_WIN, *options, "--json"))["best"] == "hold"
    assert "hold" in run(*COMMAND, "analyse", "pig p1=3 p2=9 pot=12 turn=1", *options)


def test_the_command_plays_and_resumes_it(run, tmp_path):
    options = "--nodes", 200, "--threads", 1
    opening = "play", "pig", "--seats", "human,2,8", "--seed", 1, "--save", "game.txt"
    shown = run(*COMMAND, *opening, *options, input="hold\nhint\nthrow\n")
    assert "the pot is empty" in shown and "p3: 0 of 20" in shown
    begun = (tmp_path / "game.txt").read_text()
    assert "\nthrow roll " in begun
    run(*COMMAND, "play", "--resume", "game.txt", *options, input="throw\nhold\n" * 40)
    assert (tmp_path / "game.txt").read_text().startswith(begun)
    assert run(*COMMAND, "moves", "game.txt").strip() == ""  # the game is over


def test_the_command_follows_a_table(run, tmp_path):
    answers = ["yes", "4", "9", "0", "2"]  # whether it has begun, then p1, p2, pot and turn
    typed = "\n".join([*answers, "throw", "roll 3", "fix roll 3 6", "hold", ""])
    run(*COMMAND, "table", "pig", "--save", "game.txt", "--nodes", 200, "--threads", 1, input=typed)
    lines = (tmp_path / "game.txt").read_text().splitlines()
    assert [lines[0], *lines[-2:]] == ["pig p1=4 p2=9 pot=0 turn=2", "throw roll 6", "hold"]


def test_the_command_reviews_it(run, tmp_path):
    (tmp_path / "game.txt").write_text(TIMID_GAME)
    shown = run(*COMMAND, "review", "game.txt", "--nodes", 20_000)
    assert "p1: 1 mistake in 1 move" in shown and "throw" in shown


def test_the_command_matches_it(run, tmp_path):
    options = "--game", "pig", "--players", 3, "--games", 6, "--seed", 1, "--jobs", 1
    run(*COMMAND, "match", "level5", "level1", *options, "--out", "games")
    games = sorted((tmp_path / "games").glob("game-*.txt"))
    assert len(games) == 6 and all("\nhold\n" in game.read_text() for game in games)


def test_no_other_test_meets_it(run):
    assert run(*COMMAND, "new", "pig").startswith("pig ")
    assert solver.GAMES == ("splendor", "lydia", "glass")
    assert "no game is called 'pig'" in run(sys.executable, "-m", "solver", "new", "pig", status=2)
