import json
import random
from functools import cache
from pathlib import Path

import pytest
from search.samples import VARIANTS, random_game

import solver
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._core.search.budget import Budget
from solver._core.search.proof import Prover
from solver._engine.search import prove
from solver._jobs import finish

CASES = [
    json.loads(line)
    for line in Path(__file__).with_name("forced_wins.jsonl").read_text().splitlines()
]
ENOUGH = 400_000


def proofs(position, nodes=ENOUGH, budget=None):
    view = position.view(position.turn)
    moves = view.moves()
    steps = [move._steps for move in moves]
    found = finish(prove(view._game.rules, view._state, steps, budget or Budget(1e9), nodes))
    return {str(move): proof for move, proof in zip(moves, found, strict=True) if proof}


def wins(position):
    return {move: proof for move, proof in proofs(position).items() if proof.outcome == "win"}


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["wins"][0])
def test_exactly_the_forced_wins_are_proven(case):
    found = wins(solver.parse(case["position"]))
    assert set(found) == set(case["wins"])
    assert {proof.moves for proof in found.values()} == {3}


@pytest.mark.slow
@pytest.mark.parametrize("searcher", ["mcts", "expectimax"])
@pytest.mark.parametrize("case", CASES, ids=lambda case: case["wins"][0])
def test_analysis_plays_and_marks_a_forced_win(case, searcher):
    position = solver.parse(case["position"])
    analysis = solver.analyse(position, nodes=ENOUGH // 5, searcher=searcher, threads=1, seed=1)
    assert str(analysis.best) in case["wins"]
    assert {str(m.move) for m in analysis.moves if m.proven == "win"} == set(case["wins"])


def table(p1, p2, turn):
    return solver.parse(
        "L3=7k,7w,7u,7g L2=6w,6u,6g,5r L1=3w,3u,3g,3r nobles=4r4k,4g4r,4u4g "
        f"p1={p1} p2={p2} turn={turn}"
    )


def test_only_the_quickest_win_is_marked():
    found = wins(table("-/-/0/-", "2r/3r/14/-", 2))
    assert {move: proof.moves for move, proof in found.items()} == {"buy 5r": 1}


def test_a_shared_win_is_neither_won_nor_lost():
    assert "buy 5r" not in proofs(table("-/4w/15/-", "2r/3r/13/-", 2))
    assert "buy 5r" in wins(table("-/5w/15/-", "2r/3r/13/-", 2))


def test_a_card_that_might_be_drawn_spoils_a_proof():
    # The rival could afford 5k, which may replace the card bought.
    assert "buy 5r" in wins(table("2r/3r/13/-", "-/-/14/-", 1))
    assert "buy 5r" not in wins(table("2r/3r/13/-", "3k/2k/14/-", 1))
    assert "buy 5r" in wins(solver.parse(f"{table('2r/3r/13/-', '3k/2k/14/-', 1)} gone=5k"))


def test_a_rivals_hidden_card_may_be_any_card():
    rival = "4r/3r/11/{}"  # only 7r would take it to 15
    assert "buy 6w" in wins(table("3w/3w/12/-", rival.format("7w3u"), 1))
    assert "buy 6w" not in wins(table("3w/3w/12/-", rival.format("h7w3u"), 1))


def test_slack_is_the_share_of_replies_that_miss_the_win():
    position = table("-/-/0/7r3k,7w3u,7u3g", "3r3w/2r3w/13/-", 1)
    found = proofs(position)
    assert set(found) == {str(move) for move in position.moves()}
    for move, proof in found.items():
        after = position.play(move)
        slips = [after.play(reply).winners != (2,) for reply in after.moves()]
        assert (proof.outcome, proof.moves) == ("loss", 2)
        assert proof.slack == pytest.approx(sum(slips) / len(slips))
        assert position._game.rules.to_act(position._game.rules.after(after._state, proof.line)) < 0
    assert len({proof.slack for proof in found.values()}) > 1


def forced(rules, seat, won):
    """A plain AND/OR search, with no table, order or cut."""

    @cache
    def holds(state, left):
        actor = rules.to_act(state)
        if actor == NO_ACTOR:
            return rules.standing(state)[seat] == won
        if actor == CHANCE_ACTOR:
            return all(holds(rules.after(state, [step]), left) for step, _ in rules.chances(state))
        if left == 0:
            return False
        choose = any if (actor == seat) == won else all
        return choose(holds(rules.after(state, move), left - 1) for move in rules.moves(state))

    return holds


@pytest.mark.parametrize(("game", "players"), VARIANTS)
def test_proofs_of_two_moves_match_a_plain_search(game, players):
    proven = 0
    for seed in range(3):
        rules, states = random_game(game, players, seed, greedy=True)
        for state in states[-2:]:
            seat, moves = rules.to_act(state), rules.moves(state)
            moves = random.Random(seed).sample(moves, min(len(moves), 8))
            found = finish(prove(rules, state, moves, Budget(1e9), 100_000))
            horizon = min([2] + [p.moves - 1 for p in found if p and p.outcome == "win"])
            for move, proof in zip(moves, found, strict=True):
                after = rules.after(state, move)
                if proof and proof.moves <= 2:
                    holds = forced(rules, seat, proof.outcome == "win")
                    assert holds(after, proof.moves - 1)
                    assert proof.moves == 1 or not holds(after, 0)
                    proven += 1
                elif horizon:
                    assert not any(forced(rules, seat, won)(after, horizon - 1) for won in (0, 1))
    assert proven


def test_an_opening_costs_no_nodes():
    position = solver.new("splendor", seed=1)
    rules, state = position._game.rules, position._state
    prover = Prover(rules, state, rules.moves(state))
    assert (prover.run(Budget(1e9), ENOUGH), prover.nodes) == ([], 0)


@pytest.mark.parametrize("nodes", [0, 1, 100, 5_000])
def test_a_node_limit_is_kept_and_proves_nothing_false(nodes):
    position = solver.parse(CASES[0]["position"])
    rules, state = position._game.rules, position._state
    prover = Prover(rules, state, rules.moves(state))
    prover.run(Budget(1e9), nodes)
    assert prover.nodes == nodes
    full = proofs(position)
    assert proofs(position, nodes) == proofs(position, nodes)
    assert all(full[move][:2] == proof[:2] for move, proof in proofs(position, nodes).items())


@pytest.mark.parametrize(("game", "players"), [("splendor", 2), ("splendor", 4), ("glass", 2)])
def test_pausing_changes_no_proof_and_no_node(game, players):
    session = solver.Session.new(game, players, 3, seats=[2] * players)
    session.play_bots()
    pauses, outcomes = 0, set()
    for position in [p for p in session.record.positions() if p.turn][-6:]:
        rules, state = position._game.rules, position.view(position.turn)._state
        whole, sliced = (Prover(rules, state, rules.moves(state)) for _ in range(2))
        wanted, found = whole.run(Budget(1e9), 100_000), sliced.run(Budget(1e9), 100_000, 37)
        while sliced.paused:
            found, pauses = sliced.run(Budget(1e9), 100_000, 37), pauses + 1
        assert (found, sliced.nodes) == (wanted, whole.nodes)
        outcomes |= {won for _, won, *_ in found}
    assert pauses > 100 and outcomes


def test_a_stopped_budget_ends_the_proof():
    budget = Budget(1e9)
    budget.stop()
    assert proofs(solver.parse(CASES[0]["position"]), budget=budget) == {}


def prover_nodes(rules, state):
    prover = Prover(rules, state, rules.moves(state))
    prover.run(Budget(1e9), ENOUGH)
    return prover.nodes


@pytest.mark.parametrize(("game", "players"), [("splendor", 2), ("splendor", 4), ("glass", 2)])
def test_the_first_half_of_a_random_game_costs_few_nodes(game, players):
    rules, states = random_game(game, players, seed=1)
    early = states[: len(states) // 2 : 3]
    assert sum(prover_nodes(rules, state) for state in early) / len(early) < 2_000


def test_a_win_by_a_round_of_passes_is_proven():
    position = solver.parse(
        "L3=7k,7w,7u,7g L2=6w,6u,6g,6r L1=4w,4u,4g,4r nobles=4r4k,4g4r,4u4g "
        "p1=2w2u2g2r1k/-/1/7r,7w3u,7u3g p2=2w2u2g2r2k/-/0/7g3r,7r3k,3w7k turn=1"
    )
    assert {move: proof.moves for move, proof in wins(position).items()} == {"take k": 3}
