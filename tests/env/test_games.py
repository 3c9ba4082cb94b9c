"""The environment plays by the same rules as positions do."""

import random
from collections import Counter

import numpy as np
import pytest
from env.games import env_of, every_variant, holding, named, play
from splendor.tables import position as table

import solver
from solver import InputError
from solver.env import VectorEnv


def shares(position):
    winners = position.winners
    return [(seat in winners) / max(len(winners), 1) for seat in range(1, position.players + 1)]


def may_follow(position, move, later):
    """Whether the move and some draws lead there. A card drawn in secret is left out."""
    reached = [position.play(move)]
    for after in reached:
        reached += [after.play(draw) for draw, _ in after.chances()]
    if position.game != "splendor":
        return later in reached
    rival = move.seat % position.players + 1
    return later.view(rival) in [after.view(rival) for after in reached]


@pytest.mark.slow
@every_variant
def test_each_step_follows_the_rules(variant):
    env, rng = env_of(variant, 1), np.random.default_rng(1)
    step, begun = env.reset(), ()
    for _ in range(80):
        position, encoding = env.position(0), env.encoding
        assert (step.seat[0], env.pending(0)) == (position.turn, begun)
        assert np.array_equal(step.mask[0], encoding.mask(position, begun))
        assert np.array_equal(step.observation[0], encoding.observation(position, begun))
        action = int(env.random_actions(rng)[0])
        step, begun = env.step([action]), (*begun, action)
        if env.pending(0):
            assert env.position(0) == position
        else:
            later = env.final_position(0) or env.position(0)
            assert may_follow(position, encoding.to_move(position, begun), later)
            begun = ()


@pytest.mark.slow
@every_variant
def test_games_end_with_their_win_shared_out_and_the_next_begins(variant):
    env, rng, ends = env_of(variant, 24), np.random.default_rng(1), 0
    opening = solver.new(variant[0], variant[1], 1, rules=variant[2], components=variant[3])
    while ends < 24:
        step = env.step(env.random_actions(rng))
        ended = step.terminated | step.truncated
        assert step.mask.any(axis=1).all()
        assert not (step.terminated & step.truncated).any()
        assert not step.reward[~ended].any()
        for index in np.flatnonzero(ended):
            ends, final, new = ends + 1, env.final_position(index), env.position(index)
            if step.terminated[index]:
                assert step.reward[index].tolist() == pytest.approx(shares(final))
            else:
                assert step.reward[index].sum() == pytest.approx(1)
            assert (step.seat[index], new.last_round, new.winners) == (1, False, None)
            assert variant[0] == "lydia" or new.scores == opening.scores
            assert np.array_equal(step.observation[index], env.encoding.observation(new))


def test_a_seat_acts_again_until_its_move_is_whole():
    env = holding(table(p1="3w3u3g/-/0/-"))
    names = "take urk", "return w", "return r"
    assert [env.step([action]).seat[0] for action in named(env, *names)] == [1, 1, 2]
    assert env.position(0) == table(p1="2w4u3g1k/-/0/-", turn=2)


def test_a_shared_win_is_split():
    env = holding(table(p1="-/5w/15/-", p2="-/5u/15/-", turn=2))
    step = env.step(named(env, "take wug"))
    assert (step.reward.tolist(), step.terminated[0]) == ([[0.5, 0.5]], True)
    assert env.final_position(0).winners == (1, 2)
    assert not play(env, 1)[0].reward.any()
    assert env.final_position(0) is None


def stall(env, wanted):
    """Takes the first legal action that starts with a wanted word, until the game ends."""
    names, seats = env.encoding.actions, []
    order = [a for word in wanted for a, name in enumerate(names) if name.startswith(word)]
    step = env.observe()
    while not (step.terminated[0] or step.truncated[0]):
        seats.append(step.seat[0])
        step = env.step([next(action for action in order if step.mask[0, action])])
    return step, 1 + np.count_nonzero(np.diff(seats))


@pytest.mark.parametrize(
    ("game", "players", "wanted"),
    [
        ("splendor", 2, ["return", "take", "reserve"]),
        ("lydia", 3, ["place fountain", "stop", "take"]),
        ("glass", 4, ["bid", "stay", "take", "pass"]),
    ],
)
def test_the_round_limit_truncates(game, players, wanted):
    env = VectorEnv(game, 1, players, 1)
    for _ in range(2):  # the count starts again with each game
        step, turns = stall(env, wanted)
        assert (step.terminated[0], step.truncated[0], turns) == (False, True, 100 * players)
        assert step.reward.sum() == pytest.approx(1)


def test_a_solo_game_that_runs_out_of_turns_is_lost_and_not_truncated():
    step, _ = stall(VectorEnv("glass", 1, 1, 1), ["bid", "stay", "take", "pass"])
    assert (step.terminated[0], step.truncated[0], step.reward.tolist()) == (True, False, [[0]])


def chi_square(counts, kinds):
    """Over its mean. Fair draws of these sizes stay well below 2."""
    assert len(counts) == kinds
    mean = counts.total() / kinds
    return sum((count - mean) ** 2 for count in counts.values()) / mean / (kinds - 1)


def test_draws_and_blind_reserves_are_fair_and_differ_between_rows():
    env = holding(table(), 1000)
    twin = env.copy()
    env.step(named(env, "reserve 2.1") * 1000)
    twin.step(named(env, "reserve L2") * 1000)
    drawn = Counter(env.position(i).board.market[1][0].name for i in range(1000))
    blind = Counter(twin.position(i).board.players[0].reserved[0].card.name for i in range(1000))
    assert max(chi_square(drawn, 26), chi_square(blind, 26)) < 2


def test_every_noble_is_dealt():
    env = VectorEnv("splendor", 100, seed=1)
    assert len({noble.name for i in range(100) for noble in env.position(i).board.nobles}) == 10


@every_variant
def test_a_position_goes_in_and_comes_out(variant):
    game, players, rules, components = variant
    position, rng = (
        solver.new(game, players, 5, rules=rules, components=components),
        random.Random(1),
    )
    for _ in range(12):
        position = position.play(rng.choice(position.moves()), rng)
    env = env_of(variant, 3)
    others = env.position(0), env.position(2)
    env.set_position(1, position)
    assert [env.position(i) for i in range(3)] == [others[0], position, others[1]]
    assert np.array_equal(env.observe().mask[1], env.encoding.mask(position))


def test_a_draw_that_is_due_is_made():
    waiting = table().play("reserve 1.1")
    assert holding(waiting).position(0) in [waiting.play(draw) for draw in waiting.moves()]


def test_a_game_goes_on_from_a_view_with_unknown_cards_and_other_nobles():
    env = holding(table(p1="-/-/0/h3", p2="-/-/0/h1,h2", nobles="4w4r,3u3g3k"), 8)
    assert {noble.name for noble in env.position(7).board.nobles} == {"4w4r", "3u3g3k"}
    play(env, 8)
    hands = [player.reserved for i in range(8) for player in env.position(i).board.players]
    assert all(held.card for hand in hands for held in hand)
    assert sum(step.terminated.sum() for step in play(env, 300)) >= 8


@pytest.mark.parametrize(
    ("position", "cause"),
    [
        (solver.new("splendor", 3, 1), "it is of Splendor for 3, not of Splendor for 2"),
        (solver.new("splendor", 2, 1, rules="cap"), "rules=cap"),
        (table(target=10), "target=10"),
        (solver.new("glass", 2, 1), "City of Glass"),
        (table(p1="-/5w/15/-"), "the game is over"),
        (str(table()), "give a Position"),
    ],
)
def test_a_position_that_does_not_fit_is_refused(position, cause):
    env = VectorEnv("splendor", 1, seed=1)
    before = env.position(0)
    with pytest.raises(InputError, match=cause):
        env.set_position(0, position)
    assert env.position(0) == before
