import random
import threading
from statistics import fmean, stdev

import pytest

import solver
from solver import GAMES
from solver._core.eval.evaluator import Evaluator
from solver._core.search.budget import Budget
from solver._core.search.mcts import CONSTANTS, Tree
from solver._engine.networks import shipped_weights
from solver._engine.resources import SearchResources
from solver._engine.search import best_move, search
from solver._engine.settings import Settings
from solver._jobs import finish
from solver.defaults import SEARCHERS

BOARD = "L3=7g3r,3w5u3g3k,7w,3w7k L2=5r3k,5u3g,3w3g2k,5g L1=3k,1w2u1g1r,2u2g1k,3r nobles=4r4k"
MIDDLE = solver.parse(f"{BOARD} p1=2w3u3g2r/1u/0/7k p2=1w1g1r/-/0/h2 turn=1")


def findings(analysis):
    return [(str(m.move), m.win, m.nodes, [str(move) for move in m.line]) for m in analysis.moves]


def grown(position, nodes, memory=1 << 26, thorough=False, **changes):
    rules = position._game.rules
    moves = rules.moves(position._state)
    tree = Tree(Evaluator(rules), memory, constants=changes)
    tree.set_root(position._state, moves, 1, thorough)
    assert tree.run(Budget(1e9), nodes) == nodes
    return dict(zip(map(str, position.moves()), tree.root_stats(), strict=True))


@pytest.mark.parametrize("evaluator", [None, "heuristic", "rollout"])
def test_a_seed_and_a_node_limit_repeat_exactly(evaluator):
    first, again, other = (
        solver.analyse(MIDDLE, nodes=2000, seed=seed, evaluator=evaluator) for seed in (1, 1, 2)
    )
    assert first.nodes == 2000
    assert findings(first) == findings(again) != findings(other)


@pytest.mark.parametrize("searcher", SEARCHERS)
def test_a_rivals_hidden_card_never_changes_the_search(searcher):
    seen = [
        findings(solver.analyse(position, nodes=3000, seed=1, searcher=searcher))
        for card in ("h2", "h6w", "h2u2g3r")
        for position in [solver.parse(str(MIDDLE).replace("h2", card))]
    ]
    assert seen[0] == seen[1] == seen[2]


def test_analysis_gives_every_move_a_floor_and_compares_the_leaders():
    analysis = solver.analyse(MIDDLE, nodes=60_000, seed=1)
    assert {ranked.move for ranked in analysis.moves} == set(MIDDLE.moves())
    assert min(m.nodes for m in analysis.moves) >= 60_000 // 7 // len(analysis.moves)
    assert all(ranked.error > 0 for ranked in analysis.moves)
    assert min(m.nodes for m in analysis.moves[:2]) > max(m.nodes for m in analysis.moves) / 4


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "seats"),
    [(name, seats) for name in GAMES for seats in solver.game_info(name).players],
)
def test_reports_hold_together_through_a_game(game, seats):
    position, rng = solver.new(game, players=seats, seed=seats), random.Random(1)
    for _ in range(60):
        if position.winners is not None:
            break
        for searcher in SEARCHERS:
            settings = Settings(nodes=60, seed=1, searcher=searcher, thorough=False)
            analysis = finish(search(position, settings, SearchResources()))
            assert finish(best_move(position, settings, SearchResources())) == (
                analysis.best,
                analysis.nodes,
            )
        assert analysis.win[position.turn - 1] == analysis.moves[0].win
        assert seats == 1 or sum(analysis.win) == pytest.approx(1, abs=1e-4)
        assert all(0 <= ranked.win <= 1 + 1e-6 for ranked in analysis.moves)
        position = position.play(analysis.best, rng=rng)


def test_a_line_is_playable_and_stops_at_chance():
    for ranked in solver.analyse(solver.new(seed=2), nodes=20_000, seed=1).moves:
        position = solver.new(seed=2)
        for move in ranked.line:
            assert position.turn is not None
            position = position.play(move)


def test_the_tree_solves_a_win_and_a_loss_by_itself():
    rows = grown(solver.parse(f"{BOARD} p1=4r/3g/14/- p2=-/7w/14/- turn=2"), 500, thorough=True)
    assert rows["buy 7w"][1:3] == (True, [0.0, 1.0])
    rows = grown(solver.parse(f"{BOARD} p1=-/-/0/- p2=-/7w/14/- turn=1"), 20_000, thorough=True)
    assert rows["take wug"][1:3] == (True, [0.0, 1.0])
    assert not rows["reserve 7w"][1]


def test_discounting_luck_steadies_a_move_that_draws_and_keeps_its_value():
    position = solver.parse(f"{BOARD} p1=2w2u2g3r/1u1g1k/1/- p2=2w2u1r3k/1w1r1k/1/- turn=1")
    game, move = position._game, next(m for m in position.moves() if str(m) == "buy 3r")
    values = {}
    for discount in 0, CONSTANTS["luck_discount"]:
        evaluator = shipped_weights(game).evaluator(game)
        tree = Tree(evaluator, 1 << 20, constants={"luck_discount": discount})
        values[discount > 0] = []
        for seed in range(200):
            tree.set_root(position._state, [move._steps], seed, False)
            tree.run(Budget(1e9), 50)
            values[discount > 0].append(tree.root_stats()[0][2][0])
    assert stdev(values[True]) < 0.85 * stdev(values[False])
    assert fmean(values[True]) == pytest.approx(fmean(values[False]), abs=0.02)


def test_unless_asked_luck_is_discounted_only_with_two_seats():
    position = solver.new(players=3, seed=1)
    assert grown(position, 2000, luck_discount=0) == grown(position, 2000)
    assert grown(position, 2000, luck_discount=0.6) != grown(position, 2000)


def test_less_trust_in_the_policy_gives_more_moves_a_visit():
    game, visited = MIDDLE._game, []
    for temperature in 1, 3.3:
        evaluator = shipped_weights(game).evaluator(game)
        tree = Tree(evaluator, 1 << 22, constants={"root_policy_temperature": temperature})
        tree.set_root(MIDDLE._state, game.rules.moves(MIDDLE._state), 1, False)
        tree.run(Budget(1e9), 2000)
        visited.append(sum(row[0] > 0 for row in tree.root_stats()))
    assert visited[0] < visited[1]


def test_more_exploration_at_the_root_takes_visits_from_the_leader():
    usual, wide = (grown(MIDDLE, 5000, root_cpuct_factor=factor) for factor in (1, 4))
    assert max(row[0] for row in wide.values()) < max(row[0] for row in usual.values())


@pytest.mark.slow
@pytest.mark.parametrize("name", sorted(CONSTANTS.keys() - {"secrecy_rounds"}))
def test_each_constant_bears_on_the_search(name):
    game, tallies = MIDDLE._game, []
    for changes in {}, {name: CONSTANTS[name] + 0.4}:
        tree = Tree(shipped_weights(game).evaluator(game), 1 << 24, constants=changes)
        tree.set_root(MIDDLE._state, game.rules.moves(MIDDLE._state), 1, False)
        tree.run(Budget(1e9), 20_000)
        tallies.append(tree.root_stats())
    assert tallies[0] != tallies[1]


def test_killers_from_one_search_never_reach_the_next():
    rules, tallies = MIDDLE._game.rules, []
    tree = Tree(Evaluator(rules), 1 << 26, constants={"killer_prior": 0.3})
    for _ in range(2):
        tree.set_root(MIDDLE._state, rules.moves(MIDDLE._state), 1, False)
        tree.run(Budget(1e9), 20_000)
        tallies.append(tree.root_stats())
    assert tallies[0] == tallies[1]


def test_a_tree_that_runs_out_of_memory_keeps_searching_to_the_same_effect():
    position = solver.new(seed=4)
    roomy, tight = (grown(position, 150_000, memory) for memory in (1 << 26, 1 << 19))
    assert roomy != tight
    best = max(roomy, key=lambda move: roomy[move][0])
    assert tight[best][2] == pytest.approx(roomy[best][2], abs=0.02)


@pytest.mark.slow
@pytest.mark.parametrize("searcher", SEARCHERS)
def test_cancelling_returns_the_best_so_far(searcher):
    cancel, reports = threading.Event(), []

    def progress(analysis):
        reports.append(analysis)
        cancel.set()

    analysis = solver.analyse(
        MIDDLE, 1e6, searcher=searcher, threads=2, progress=progress, cancel=cancel
    )
    assert analysis.best in MIDDLE.moves()
    assert len(reports) == 1
    assert analysis.nodes >= reports[0].nodes


def test_a_position_without_moves_still_has_its_win():
    waiting = solver.analyse(MIDDLE.play("reserve 7w return w"), nodes=100)
    assert (waiting.best, waiting.moves) == (None, ())
    assert sum(waiting.win) == pytest.approx(1, abs=1e-4)
    assert solver.analyse(solver.parse(f"{BOARD} p1=-/-/9/- p2=-/-/15/- turn=1")).win == (0, 1)


@pytest.mark.parametrize(
    "limits",
    [
        {"time": 0},
        {"time": float("nan")},
        {"time": "1"},
        {"nodes": -1},
        {"nodes": 1.5},
        {"threads": 0},
        {"memory": 0},
        {"seed": "x"},
        {"searcher": "minimax"},
        {"evaluator": 3},
    ],
)
def test_a_bad_setting_is_named(limits):
    with pytest.raises(solver.InputError, match=f"^{next(iter(limits))}:"):
        solver.analyse(MIDDLE, **limits)
