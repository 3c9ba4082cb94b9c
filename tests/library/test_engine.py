"""The engine that programs hold, and what else they ask of it."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from importlib.resources import files
from xml.etree import ElementTree

import pytest
from splendor.tables import position
from terminal.games import self_play

import solver
from solver import GAMES, Engine, InputError
from solver._engine import resources
from solver._games.registry import notation_for
from solver.defaults import SEARCHERS


def untimed(analysis):
    return analysis.to_dict() | {"seconds": 0}


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_a_result_does_not_depend_on_earlier_searches(searcher):
    engine = Engine(searcher=searcher, seed=1)
    for game in (*GAMES, "splendor"):
        for table, nodes in zip(
            self_play(game, 1, moves=3).positions(), (3000, 50, 800, 5000), strict=True
        ):
            fresh = solver.analyse(table, nodes=nodes, seed=1, searcher=searcher)
            assert untimed(engine.analyse(table, nodes=nodes)) == untimed(fresh)


def test_an_engine_keeps_its_threads_and_memory_until_it_is_closed(monkeypatch):
    tables, made, real = self_play("splendor", 1, moves=6).positions(), [], resources.Tree
    monkeypatch.setattr(resources, "Tree", lambda *given: made.append(given) or real(*given))
    others = set(threading.enumerate())
    with Engine(threads=3) as engine:
        seen = set()
        for table in tables:
            engine.analyse(table, nodes=600)
            seen |= set(threading.enumerate()) - others
        assert len(made) == 1
        assert 1 <= len(seen) <= 2
    assert not any(thread.is_alive() for thread in seen)


def test_an_engine_keeps_its_network_when_the_file_goes(tmp_path):
    copy = shutil.copy(
        files("solver._games.splendor").joinpath("networks") / "splendor-2.npz",
        tmp_path / "net.npz",
    )
    engine = Engine(evaluator=copy, seed=1)
    first = engine.analyse(position(), nodes=200)
    copy.unlink()
    assert untimed(engine.analyse(position(), nodes=200)) == untimed(first)


def test_threads_may_share_an_engine():
    engine, tables = Engine(seed=1), self_play("splendor", 1, moves=7).positions()
    with ThreadPoolExecutor(4) as pool:
        shared = list(pool.map(lambda table: untimed(engine.analyse(table, nodes=3000)), tables))
    assert shared == [untimed(solver.analyse(table, nodes=3000, seed=1)) for table in tables]


@pytest.mark.parametrize("game", GAMES)
def test_moves_limits_the_choice_as_moves_or_text(game):
    table = solver.new(game, seed=1)
    a, b = table.moves()[1:3]
    ranked = solver.analyse(table, nodes=100, moves=[a, str(b).upper(), a]).moves
    assert sorted(str(one.move) for one in ranked) == sorted([str(a), str(b)])


@pytest.mark.parametrize("moves", [[], ["buy 7w"], "take wug", [3], ["reserve 7w draw 7k"]])
def test_bad_moves_are_refused(moves):
    with pytest.raises(InputError) as caught:
        solver.analyse(position(), nodes=10, moves=moves)
    assert caught.value.field == "moves"


@pytest.mark.parametrize("game", GAMES)
def test_a_listed_move_is_played_without_its_text(game, monkeypatch):
    table = solver.new(game, seed=1)
    expected = [table.play(str(move)) for move in table.moves()]
    seen = table.view(table.turn).moves()
    for name in "spell", "read", "split":
        monkeypatch.setattr(type(notation_for(table._game)), name, None)
    assert [table.play(move) for move in seen] == expected


def test_a_move_of_another_position_goes_by_its_notation():
    move = position().parse_move("reserve 7w")
    moved = position(L3="7w,7g3r,3w5u3g3k,3w7k")
    assert moved.play(move) == moved.play("reserve 7w")
    with pytest.raises(solver.IllegalMoveError):
        position(L3="7u,7g3r,3w5u3g3k,3w7k").play(move)


@pytest.mark.parametrize("game", GAMES)
def test_an_analysis_draws_its_best_moves(game):
    analysis = solver.analyse(solver.new(game, seed=1), nodes=300)
    words = " ".join(ElementTree.fromstring(analysis._repr_svg_()).itertext())
    assert f"1. {analysis.best}: " in words


@pytest.mark.parametrize("game", GAMES)
def test_a_review_gives_a_row_of_chances_for_each_position(game):
    record = self_play(game, 1, moves=9)
    rows = solver.review(record, nodes=20).win_chances
    assert len(rows) == len(record.positions())
    assert [sum(row) for row in rows] == pytest.approx([1] * len(rows), abs=1e-3)


def test_one_move_is_graded_as_a_review_grades_it():
    record = solver.Record(position(p1="-/5g/13/-", p2="3w3k/4k/10/-", turn=2))
    record.play("take ugr")
    (turn,) = solver.review(record, nodes=500).turns
    for best in None, "buy 3w7k":
        grade = solver.grade(record.start, "take ugr", nodes=500, best=best)
        assert (grade.best, grade.loss, grade.mistake) == (turn.best, turn.loss, True)
    assert not solver.grade(record.start, "buy 3w7k", nodes=500).mistake
