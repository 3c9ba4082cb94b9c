import random
import threading

import pytest
from search.samples import VARIANTS, random_game

import solver
from solver._core.eval.evaluator import Evaluator, Rollout
from solver._core.games.splendor.rules import HIDDEN, UNKNOWN
from solver._core.rules import CHANCE_ACTOR, NO_ACTOR
from solver._core.search.budget import Budget
from solver._core.search.expectimax import exact_value
from solver._engine.resources import SearchResources
from solver._engine.searchers import Expectimax
from solver._jobs import finish


class OutOfReachError(Exception):
    """The plain search is too slow here, or meets what it cannot judge."""


class Plain:
    """Expectimax as in a textbook: no pruning, no table, no order."""

    def __init__(self, evaluator, limit):
        self.evaluator, self.rules, self.limit, self.nodes = evaluator, evaluator.rules, limit, 0

    def value(self, state, depth):
        rules, actor = self.rules, self.rules.to_act(state)
        self.nodes += 1
        if self.nodes > self.limit:
            raise OutOfReachError
        if actor == NO_ACTOR or depth == 0:
            return self.evaluator.shares(state)
        if actor == CHANCE_ACTOR:
            chances = rules.chances(state)
            values = [self.value(rules.after(state, [step]), depth) for step, _ in chances]
            whole = sum(weight for _, weight in chances)
            return [
                sum(
                    value[seat] * weight for value, (_, weight) in zip(values, chances, strict=True)
                )
                / whole
                for seat in range(rules.seats)
            ]
        values = [self.value(rules.after(state, move), depth - 1) for move in rules.moves(state)]
        best = max(values, key=lambda value: value[actor])
        for value in values if rules.seats > 2 else ():
            # Max^n leaves the choice open when the actor does not care but its rivals do.
            if best[actor] - value[actor] < 1e-6 and value != pytest.approx(best, abs=1e-5):
                raise OutOfReachError
        return best


def holds_secrets(game, rules, state, depth):
    """Whether a search would draw a seat's unknown card, which Python is never offered."""
    if game != "splendor":
        return False
    hands = [reserved for *_, reserved in rules.unpack(state)[2]]
    blind = depth > rules.seats and len(hands[rules.to_act(state)]) < 3
    return blind or any(card >= HIDDEN + UNKNOWN for hand in hands for card in hand)


@pytest.mark.slow
@pytest.mark.parametrize(("game", "players"), VARIANTS)
def test_pruning_and_the_table_never_change_the_exact_value(game, players):
    deepest = []
    for seed in range(12):
        rules, states = random_game(game, players, seed, greedy=seed % 2)
        evaluator = Evaluator(rules)
        for state in [states[1], states[-3], *random.Random(seed).sample(states, 2)]:
            for depth in range(1, 6):
                if holds_secrets(game, rules, state, depth):
                    break
                try:
                    expected = Plain(evaluator, 15_000).value(state, depth)
                except OutOfReachError:
                    break
                for entries in (2, 64, 100_000):
                    shares, _ = exact_value(evaluator, state, depth, entries)
                    assert shares == pytest.approx(expected, abs=2e-5)
                deepest.append(depth)
        if sum(depth >= 2 for depth in deepest) >= 8:
            return
    pytest.fail(f"too few comparisons were deep enough: {deepest}")


def test_pruning_and_the_table_save_work_and_agree_three_moves_deep():
    position = solver.parse(
        "L3=7k,7w,7u,7g L2=6w,6u,6g,5r L1=3w,3u,3g,3r nobles=4r4k,4g4r,4u4g turn=1 "
        "p1=1w1r/2w/3/7r,7r3k,7w3u p2=2u/1u1g/4/7u3g,7g3r,3w7k"
    )
    evaluator = Evaluator(position._game.rules)
    plain = Plain(evaluator, 10**6)
    expected = plain.value(position._state, 3)
    shares, nodes = exact_value(evaluator, position._state, 3, 100_000)
    assert shares == pytest.approx(expected, abs=2e-5)
    assert nodes < plain.nodes / 2


def settings(**changes):
    usual = {"threads": 1, "seed": 1, "memory": 1 << 22, "thorough": True}
    return usual | {"resources": SearchResources()} | changes


def searcher(rules, state, evaluator=Evaluator, **options):
    return Expectimax(evaluator(rules), state, rules.moves(state), **settings(**options))


def results(rules, state, nodes, **options):
    search = searcher(rules, state, **options)
    finish(search.run(0, Budget(1e9), nodes))
    assert search.nodes <= nodes
    return search.results()


@pytest.mark.parametrize("thorough", [False, True])
@pytest.mark.parametrize(("game", "players"), VARIANTS)
def test_every_move_gets_shares_and_a_legal_line(game, players, thorough):
    rules, states = random_game(game, players, 1, greedy=True)
    for state in (states[0], states[len(states) // 2], states[-2]):
        for nodes in (0, 1, 3_000):
            found = results(rules, state, nodes, thorough=thorough)
            for move, result in zip(rules.moves(state), found, strict=True):
                rules.after(state, move + result.line)
                assert all(0 <= share <= 1 for share in result.shares)
                assert players == 1 or sum(result.shares) == pytest.approx(1, abs=1e-3)


@pytest.fixture(scope="module")
def middle():
    rules, states = random_game("splendor", 2, 1, greedy=True)
    return rules, states[20]


@pytest.mark.parametrize("evaluator", [Evaluator, Rollout])
def test_a_seed_and_a_node_limit_repeat_exactly(middle, evaluator):
    first = results(*middle, 20_000, evaluator=evaluator)
    assert results(*middle, 20_000, evaluator=evaluator) == first
    assert results(*middle, 20_000, evaluator=evaluator, seed=2) != first


def test_a_thorough_search_values_every_move_and_the_leaders_most(middle):
    found = sorted(results(*middle, 50_000), key=lambda result: -result.score)
    assert all(result.error is not None for result in found)
    assert found[0].nodes > found[-1].nodes > 0


def test_without_priors_the_first_pass_picks_the_best_looking_move(middle):
    rules, state = middle
    evaluator, seat = Evaluator(rules), rules.to_act(state)
    looks = {move: evaluator.shares(rules.after(state, move))[seat] for move in rules.moves(state)}
    moves = sorted(looks, key=looks.get)
    search = Expectimax(evaluator, state, moves, **settings(memory=1 << 20, thorough=False))
    finish(search.run(0, Budget(1e9), len(moves)))
    merits = [result.score for result in search.results()]
    assert looks[moves[merits.index(max(merits))]] == looks[moves[-1]] > looks[moves[0]]


def test_a_full_table_keeps_searching(middle):
    search = searcher(*middle, memory=4_096)
    finish(search.run(0, Budget(1e9), 50_000))
    assert search.nodes == 50_000


def test_results_can_be_read_while_threads_run_and_a_stop_ends_them(middle):
    rules, state = middle
    search, budget = searcher(rules, state, threads=2), Budget(60)
    threads = [
        threading.Thread(target=finish, args=[search.run(i, budget, 2**62)]) for i in range(2)
    ]
    for thread in threads:
        thread.start()
    try:
        while search.nodes < 50_000 and budget.seconds_left:
            for move, result in zip(rules.moves(state), search.results(), strict=True):
                rules.after(state, move + result.line)
    finally:
        budget.stop()
        for thread in threads:
            thread.join()
    assert sum(result.nodes for result in search.results()) == search.nodes >= 50_000


def test_bad_arguments_raise(middle):
    rules, state = middle
    for packed, moves in [(b"", rules.moves(state)), (state, []), (state, [(65_535,)])]:
        with pytest.raises(ValueError):
            Expectimax(Evaluator(rules), packed, moves, **settings())
