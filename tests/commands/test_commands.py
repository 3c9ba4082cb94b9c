"""The commands that read a position, as a user runs them."""

import json
import os
import subprocess
import sys

import pytest
from arena.processes import INTERRUPTIBLE, interrupt

import solver
from solver import GAMES
from solver._cli.main import COMMANDS

OPENING = solver.new(seed=1)
QUICK = ("--nodes", 300, "--threads", 1, "--seed", 1, "--eval", "heuristic")
SOLVER = (sys.executable, "-m", "solver")


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_is_listed_and_has_help(command, name):
    assert COMMANDS[name][1] in command("--help").stdout
    assert f" {name} [OPTIONS]" in command(name, "--help").stdout


@pytest.mark.parametrize("game", GAMES)
def test_the_commands_fit_together(command, game):
    text = command("new", game, "--players", 3, "--seed", 4).stdout.strip()
    position = solver.new(game, 3, 4)
    assert text == str(position)
    moves = command("moves", text).stdout.splitlines()
    assert moves == [str(move) for move in position.moves()]
    assert command("perft", text, 1).stdout == f"{len(moves)}\n"
    assert command("apply", text, moves[-1]).stdout == f"{position.play(moves[-1])}\n"
    assert 5 < len(command("show", text).stdout.splitlines()) < 80
    assert json.loads(command("analyse", text, *QUICK, "--json").stdout)["best"] in moves


def test_a_position_comes_as_text_words_a_record_or_standard_input(command, tmp_path):
    record = f"{OPENING}\ntake rr\n"
    (tmp_path / "a=b.txt").write_text(record)
    after = OPENING.play("take rr")
    results = [
        command("perft", after, 2),
        command("perft", *str(after).split(), 2),
        command("perft", tmp_path / "a=b.txt", 2),
        command("perft", "-", 2, input=record.encode("utf-16")),
    ]
    assert len({int(result.stdout) for result in results}) == 1


def test_apply_takes_moves_with_or_without_quotes(command):
    after = OPENING.play("take wug").play("reserve L2 draw 5r")
    for moves in (["take wug", "reserve L2", "draw 5r"], ["take", "wug", "reserve L2 draw 5r"]):
        assert command("apply", OPENING, *moves).stdout == f"{after}\n"
        assert command("apply", *str(OPENING).split(), *moves).stdout == f"{after}\n"


def test_analyse_shows_the_board_and_the_best_moves_in_words(command):
    output = command("analyze", OPENING, *QUICK, "--top", 3).stdout
    report = json.loads(command("analyse", OPENING, *QUICK, "--json").stdout)
    best = next(move for move in OPENING.moves() if str(move) == report["best"])
    assert output.startswith("Splendor to 15 points: p1 to move")
    assert best.words[1:] in output
    assert f"Best: {best}" in output
    assert "3 of 30 moves" in output
    assert max(map(len, output.splitlines())) <= 80


def test_json_lists_every_move_unless_cut(command):
    whole = json.loads(command("analyse", OPENING, *QUICK, "--json").stdout)
    cut = json.loads(command("analyse", OPENING, *QUICK, "--json", "--top", 2).stdout)
    assert (whole["position"], len(whole["moves"])) == (str(OPENING), 30)
    assert cut["moves"] == whole["moves"][:2]


def test_analyse_explains_a_position_with_nothing_to_choose(command):
    assert "Chance acts next" in command("analyse", OPENING.play("reserve 1.1"), *QUICK).stdout
    ended = str(OPENING).replace("p2=-/-/0/-", "p2=-/5w/15/-")
    assert "The game is over: p2 wins." in command("analyse", ended, *QUICK).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analize"], "did you mean analyse?"),
        (["show", "no-such-game.txt"], "is not a file"),
        (["show", ""], "position: it has no fields"),
        (["show", "."], "directory"),
        (["show", "L3=7w"], "missing"),
        (["apply", OPENING, "take rr", "take rr"], "in 'take rr', take: two red need"),
        (["apply", OPENING, "take", "wu"], "take three different gems"),
        (["perft", OPENING, "many"], "depth: give a whole number"),
        (["new", "--players", 9], "players: Splendor is for 2 to 4"),
        (["new", "--rules", "more"], "rules: "),
        (["new", "lydia", "--components", "no-such-set.toml"], "no-such-set.toml"),
        (["analyse", OPENING, "--time", "nan"], "time: "),
        (["analyse", OPENING, "--nodes", 0], "nodes: "),
        (["analyse", OPENING, "--threads", 0], "threads: "),
        (["analyse", OPENING, "--memory", 0], "memory: "),
        (["analyse", OPENING, "--eval", "no-such-network"], "no-such-network"),
    ],
)
def test_bad_input_gets_a_message_and_status_2(command, arguments, message):
    result = command(*arguments)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr


@pytest.mark.slow
def test_ctrl_c_prints_the_best_so_far_even_on_an_ascii_terminal():
    arguments = [*SOLVER, "analyse", str(OPENING), "--time", "600", "--threads", "1"]
    environment = os.environ | {"PYTHONIOENCODING": "ascii"}
    with subprocess.Popen(
        arguments, stdout=subprocess.PIPE, env=environment, **INTERRUPTIBLE
    ) as process:
        try:
            process.stdout.readline()
            interrupt(process)
            output = process.communicate(timeout=60)[0]
        finally:
            process.kill()
    assert process.returncode == 0
    assert b"Best: " in output
