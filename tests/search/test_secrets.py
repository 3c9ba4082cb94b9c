from concurrent.futures import ThreadPoolExecutor

import pytest

import solver
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.networks import shipped_weights

# A rival who sees the green cards in player 1's hand takes away the market's green bonus.
TABLE = (
    "L3=3w6u3g,5w3u3r3k,7u3g,3u6g3r L2=5u,2w2r3k,5g3r,5w L1=2w1u1g1k,1w1u1r1k,2g2k,4u "
    "nobles=3g3r3k,3w3u3g,4w4r p1=1w1u2g1y/1g3r4k/11/{} p2=3w3u1g1k1y/1w1g4r2k/11/6w turn=1"
)
OPEN = solver.parse(TABLE.format("7g3r,6g,1w3u1g"))
BLIND = solver.parse(TABLE.format("h7g3r,h6g,h1w3u1g"))


def best_win(position, threads=1, memory=1 << 26, **constants):
    game, nodes = position._game, 24_000
    evaluator = shipped_weights(game).evaluator(game)
    tree = Tree(evaluator, memory, threads, evaluator.search_constants | constants)
    tree.set_root(position._state, game.rules.moves(position._state), 1, False)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda i: tree.run(Budget(1e9), nodes // threads, i), range(threads)))
    assert tree.simulations == nodes
    return max(tree.root_stats())[2][0]


def test_a_blind_reserve_is_worth_more_than_the_same_card_face_up():
    seen, unseen = (solver.analyse(p, nodes=30_000, seed=1).moves[0] for p in (OPEN, BLIND))
    assert seen.win < 0.3 < 0.6 < unseen.win


def test_the_gain_is_all_from_what_the_rival_cannot_see():
    assert best_win(BLIND, secrecy_rounds=0) == pytest.approx(best_win(OPEN), abs=0.05)


@pytest.mark.parametrize(("threads", "memory"), [(4, 1 << 26), (1, 1 << 19), (3, 1 << 21)])
def test_threads_and_little_memory_keep_the_secret_too(threads, memory):
    assert best_win(BLIND, threads, memory) > 0.6
