"""Many positions at once: `evaluate`, `analyse_many`, `load_positions` and `analyse --each`."""

import io
import json
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import solver
from solver import InputError

every_game = pytest.mark.parametrize("game", solver.GAMES)


def random_positions(game, count=6, players=2):
    rng, positions = random.Random(1), []
    for seed in range(count):
        position = solver.new(game, players, seed)
        for _ in range(3 * seed):
            position = position.play(rng.choice(position.moves()), rng)
        positions.append(position)
    return positions


def with_a_hidden_card(seed):
    """Seat 2 is to move, and cannot see the card that seat 1 has reserved."""
    return solver.new(seed=1).play("reserve L3", random.Random(seed))


def timeless(analyses):
    return [replace(analysis, seconds=0) for analysis in analyses]


@every_game
def test_evaluate_gives_a_share_for_each_seat_and_a_prior_for_each_move(game):
    positions = random_positions(game, players=3)
    found = solver.evaluate(positions)
    assert found.win.shape == (6, 3)
    assert np.allclose(found.win.sum(axis=1), 1)
    assert np.array_equal(found.win[::-1], solver.evaluate(reversed(positions)).win)
    assert [len(row) for row in found.priors] == [len(each.moves()) for each in positions]
    assert np.allclose([row.sum() for row in found.priors], 1)


def test_the_highest_prior_is_on_the_move_that_a_search_tries_first():
    position = solver.new(seed=1)
    first = max(solver.analyse(position, nodes=1).moves, key=lambda ranked: ranked.nodes)
    assert position.moves()[solver.evaluate([position]).priors[0].argmax()] == first.move


def test_evaluate_sees_only_what_the_mover_sees():
    positions = [with_a_hidden_card(1), with_a_hidden_card(5)]
    assert positions[0] != positions[1]
    found = solver.evaluate(positions)
    assert np.array_equal(*found.win)
    assert np.array_equal(*found.priors)


def test_where_chance_acts_the_priors_are_its_probabilities():
    position = solver.new(seed=1).play("reserve 3u")
    chances = [chance for _, chance in position.chances()]
    assert np.allclose(solver.evaluate([position]).priors[0], chances)


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        (solver.new(seed=1), "give a list"),
        ([solver.new(seed=1), "text"], r"positions\[1\]: give a Position"),
        ([solver.new(seed=1), solver.new(players=3)], r"positions\[1\]: it is of splendor for 3"),
    ],
)
def test_evaluate_names_a_bad_position(positions, cause):
    with pytest.raises(InputError, match=cause):
        solver.evaluate(positions)


def test_an_empty_list_has_an_empty_answer():
    assert (len(solver.evaluate([]).win), solver.analyse_many([])) == (0, [])


@every_game
def test_analyse_many_is_in_order_and_the_same_whatever_the_threads(game):
    positions, seen = random_positions(game), []
    alone = [solver.analyse(position, nodes=200, seed=1) for position in positions]
    for threads in 1, 3:
        many = solver.analyse_many(positions, nodes=200, threads=threads, seed=1)
        assert timeless(many) == timeless(alone)
    best = solver.analyse_many(positions, nodes=200, seed=1, top=1, progress=seen.append)
    assert [each.moves for each in best] == [each.moves[:1] for each in alone]
    assert seen == best


def test_load_positions_reads_a_list_or_a_game():
    positions = [solver.new(game, seed=1) for game in solver.GAMES]
    text = "# openings\n" + "\n\n".join(map(str, positions))
    assert solver.load_positions(io.BytesIO(text.encode())) == positions
    record = solver.Record(positions[0])
    record.play(positions[0].moves()[0])
    assert solver.load_positions(io.BytesIO(str(record).encode())) == record.positions()


def test_each_prints_one_object_a_line(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    positions = random_positions("splendor", 3)
    Path("many.txt").write_text("".join(f"{position}\n" for position in positions))
    done = command("analyse", "many.txt", "--each", "--nodes", "100", "--seed", "1", "--json")
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    expected = [each.to_dict() for each in solver.analyse_many(positions, nodes=100, seed=1)]
    assert [row | {"seconds": 0} for row in rows] == [row | {"seconds": 0} for row in expected]
    assert "--each" in command("analyse", "many.txt", "--nodes", "10", "--json").stderr


def test_each_explains_only_with_details(command):
    arguments = "analyse", str(solver.new(seed=1)), "--each", "--nodes", "100", "--top", "1"
    for flags in [], ["--details"]:
        row = json.loads(command(*arguments, *flags).stdout)
        assert ("facts" in row, "continuation" in row["moves"][0]) == (bool(flags),) * 2


def test_consecutive_positions_of_a_game_are_not_answered_once_silently(command):
    first = solver.new(seed=1)
    second = first.play("take wug")
    text = f"{first}\n{second}\n{second.play('take rr')}\n"
    assert "--each" in command("analyse", "-", "--nodes", "10", "--json", input=text).stderr


def test_each_names_a_bad_line_before_it_answers(command):
    good = str(solver.new(seed=1))
    text = f"{good}\n{good.replace('turn=1', 'turn=9')}\n"
    done = command("analyse", "-", "--each", "--nodes", "10", input=text)
    assert (done.exit_code, done.stdout, "line 2" in done.stderr) == (2, "", True)


@every_game
def test_changing_a_positions_json_does_not_change_the_next(game):
    def empty(value):
        if isinstance(value, dict | list):
            for item in value.values() if isinstance(value, dict) else value:
                empty(item)
            value.clear()

    position = random_positions(game)[-1]
    before = json.dumps(position.to_dict())
    empty(position.to_dict())
    assert json.dumps(position.to_dict()) == before
