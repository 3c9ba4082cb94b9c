"""A search that starts on a rival's turn, while that rival holds an unknown card."""

from splendor.tables import position, rest_of_deck

import solver
from solver._core.search.budget import Budget
from solver._core.search.mcts import Tree
from solver._engine.networks import shipped_weights


def test_a_return_is_ranked_knowing_that_the_next_player_can_buy_an_unknown_card():
    """p2's card can only be 7k, which wins at once. Without it, p1 would win next round."""
    gone = [name for name in rest_of_deck(3).split(",") if name not in ("7k", "7g")]
    start = position(p1="2w2u2g2r2k/7w/13/-", p2="-/7k/11/h3", gone=",".join(gone))
    pending = solver.Session(start, dealt=False).begin("reserve 7w draw 7g")
    analysis = solver.Engine(seed=1).analyse_pending(pending, nodes=3000)
    assert max(ranked.win for ranked in analysis.moves) < 0.05


def test_a_tree_pondered_without_the_unknown_card_is_reused():
    start = position(p2="1y/-/0/h2", turn=2)
    game = start._game
    tree = Tree(shipped_weights(game).evaluator(game), 1 << 24, 1)
    tree.ponder(start._state, 0, 1, defer_secrets=True)
    tree.run(Budget(float("inf")), 5000)
    likeliest_reply = tree.root_stats()[0][4][:1]
    state = game.rules.after(start._state, likeliest_reply)
    while chances := game.rules.chances(state):
        state = game.rules.after(state, chances[0][:1])
    tree.set_root(state, game.rules.moves(state), 1, False, True)
    assert sum(row[0] for row in tree.root_stats()) > 0
