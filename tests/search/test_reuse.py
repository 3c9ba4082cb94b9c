"""A tree that is kept between moves, and grown on a rival's time."""

import random
import threading

import pytest

import solver
from solver import GAMES
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.networks import shipped_weights

FOREVER = float("inf")


def tree_for(position, memory=1 << 24, threads=1):
    game = position._game
    return Tree(shipped_weights(game).evaluator(game), memory, threads)


def rooted(tree, position, reuse=True):
    state = position.view(position.turn)._state
    tree.set_root(state, position._game.rules.moves(state), 1, False, reuse)
    return tree.root_stats()


def visits(rows):
    return sum(row[0] for row in rows)


def after_best(position, rng):
    best = solver.analyse(position, nodes=2_000, seed=1).best
    return position.play(best, rng=rng)


def test_the_same_root_keeps_its_values_and_counts_only_new_nodes():
    position = solver.new(seed=3, players=3)
    tree = tree_for(position)
    rooted(tree, position)
    tree.run(Budget(FOREVER), 5_000)
    before = max(tree.root_stats())
    kept = max(rooted(tree, position))
    assert kept[0] == before[0]
    assert kept[2][0] == pytest.approx(before[2][0], abs=1e-4)
    assert sum(kept[2]) == pytest.approx(1, abs=1e-4)
    assert tree.simulations == 0
    assert tree.run(Budget(FOREVER), 5_000) == 5_000
    assert before[3] / 5 < max(tree.root_stats())[3] < before[3] * 5
    assert visits(rooted(tree, position, reuse=False)) == 0


def test_a_rival_does_not_inherit_a_seats_tree():
    position = solver.new(seed=3)
    tree = tree_for(position)
    rooted(tree, position)
    tree.run(Budget(FOREVER), 5_000)
    assert visits(rooted(tree, after_best(position, random.Random(1)))) == 0


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("memory", [1 << 17, 1 << 24])
def test_a_game_of_kept_trees_stays_sound(game, memory):
    position, rng, kept = solver.new(game, seed=5), random.Random(5), 0
    tree = tree_for(position, memory)
    while position.winners is None:
        if position.turn == 2:
            tree.ponder(position.view(1)._state, 0, 1)
            tree.run(Budget(FOREVER), 500)
            position = position.play(solver.analyse(position, nodes=50, seed=1).best, rng=rng)
            continue
        kept += visits(rooted(tree, position))
        tree.run(Budget(FOREVER), 500)
        view, rows = position.view(1), tree.root_stats()
        for steps, (_, _, shares, variance, line) in zip(
            view._game.rules.moves(view._state), rows, strict=True
        ):
            assert sum(shares) == pytest.approx(1, abs=1e-3)
            assert 0 <= variance <= 0.26
            view._game.rules.after(view._state, steps + line)  # refuses another state's line
        position = position.play(view.moves()[rows.index(max(rows))], rng=rng)
    assert kept > 500


def ponder_until(engine, position, seat, nodes):
    searched = 0
    while searched < nodes:
        searched += engine.ponder(position, seat, 0.05)


def test_an_analysis_by_the_clock_goes_on_from_pondering_and_one_by_nodes_does_not():
    position = solver.new(seed=3)
    with solver.Engine(seed=1) as engine:
        fresh = engine.analyse(position, nodes=500).moves
        ponder_until(engine, position, 1, 20_000)
        warm = engine.analyse(position, time=0.001)
        assert sum(move.nodes for move in warm.moves) > warm.nodes + 15_000
        ponder_until(engine, position, 1, 1_000)
        assert engine.analyse(position, nodes=500).moves == fresh


def test_other_work_ends_pondering():
    position = solver.new(seed=3)
    with solver.Engine(threads=2, memory=16) as engine:
        thread = threading.Thread(target=engine.ponder, args=(position, 2, 1e6), daemon=True)
        thread.start()
        for _ in range(1_000):  # until the thread has begun
            engine.choose(position, nodes=10)
            thread.join(0.05)
            if not thread.is_alive():
                break
        assert not thread.is_alive()


def test_pondering_names_a_bad_seat_or_time():
    with pytest.raises(solver.InputError, match="seat"):
        solver.Engine().ponder(solver.new(), 3)
    with pytest.raises(solver.InputError, match="time"):
        solver.Engine().ponder(solver.new(), 1, 0)
