"""An opponent in the other seats, forfeits, and rows that sit a step out."""

import copy
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from env.games import env_of, every_game, every_variant, named, play, same
from splendor.tables import position as table

import solver
from solver import IllegalMoveError, InputError
from solver._engine.levels import greedy_move, random_move
from solver._env.opponents import Opponent
from solver.env import VectorEnv


def win_rate(game, opponent, games=300):
    """Of a learner that picks its actions at random, over each row's first game."""
    env, rng = VectorEnv(game, games, seed=1, opponent=opponent), np.random.default_rng(1)
    step, shares = env.reset(), np.full(games, np.nan)
    while (playing := np.isnan(shares)).any():
        seat, step = step.seat, env.step(env.random_actions(rng), skip=~playing)
        ended = step.terminated | step.truncated
        shares[ended] = step.reward[ended, seat[ended] - 1]
    return shares.mean()


def replies(position, move, opponent, games, seed=1):
    """The positions that the opponent leaves after the learner's move, one for each row."""
    env = VectorEnv(position.game, games, position.players, seed, opponent=opponent)
    for row in range(games):
        env.set_position(row, position)
    for action in env.encoding.to_actions(move):
        env.step([action] * games)
    return [env.position(row) for row in range(games)]


@pytest.mark.slow
@every_variant
def test_every_row_waits_for_the_learner(variant):
    env = env_of(variant, 8, opponent="novice", seat=variant[1])
    steps = [env.observe(), env.reset(), *play(env, 500)]
    assert all((step.seat == variant[1]).all() and step.mask.any(axis=1).all() for step in steps)
    assert any((step.terminated | step.truncated).any() for step in steps)
    assert np.array_equal(steps[-1].mask[0], env.encoding.mask(env.position(0), env.pending(0)))


def test_each_game_draws_the_learners_seat_and_keeps_it():
    env = VectorEnv("splendor", 30, players=3, seed=1, opponent="greedy")
    steps = [env.reset(), *play(env, 60)]
    changed = np.diff([step.seat for step in steps], axis=0) != 0
    ended = np.array([step.terminated for step in steps[1:]])
    assert set(steps[0].seat) == {1, 2, 3}
    assert changed.any() and not (changed & ~ended).any()


@pytest.mark.slow
@every_game
def test_the_novice_lies_between_random_and_level_1(game):
    rates = [win_rate(game, opponent) for opponent in ("random", "novice", "level1")]
    assert rates[0] > 0.3 > rates[1] > rates[2]


@pytest.mark.slow
@every_game
@pytest.mark.parametrize("opponent", ["random", "greedy", "level1", "level4"])
def test_an_opponent_picks_its_moves_as_often_as_in_a_match(game, opponent):
    """Compares what the opponent holds after its turn, on average, at three points of a game."""
    engine, rng, games, compared = solver.Engine(), random.Random(1), 300, 0

    def choose(view):
        if opponent.startswith("level"):
            return engine.choose(view, level=int(opponent[-1]), rng=rng)
        if opponent == "greedy":
            return greedy_move(view, rng.getrandbits(63))
        return random_move(view, rng)

    def reply(position, move):
        learner, position = position.turn, position.play(move, rng=rng)
        while position.turn != learner:
            position = position.play(str(choose(position.view(position.turn))), rng=rng)
        return position

    def summary(position, seat):
        blocks = encoding.split(encoding.observation(position, seat=seat))
        names = {"splendor": ("tokens", "bonuses"), "lydia": ("goods",), "glass": ("bids",)}[game]
        return np.concatenate([blocks[name][0] for name in names])

    position = solver.new(game, seed=1)
    encoding = solver.env.Encoding(position)
    for number in range(40):
        move = engine.choose(position, level=1, rng=rng)
        after = position.play(move, rng=rng)
        if after.turn != position.turn and number >= 12 * compared and compared < 3:
            compared += 1
            ours = [summary(each, after.turn) for each in replies(position, move, opponent, games)]
            theirs = [summary(reply(position, move), after.turn) for _ in range(games)]
            error = np.sqrt((np.var(ours, axis=0) + np.var(theirs, axis=0)) / games)
            assert (abs(np.mean(ours, axis=0) - np.mean(theirs, axis=0)) <= 4 * error).all()
        position = after
    assert compared == 3


@pytest.mark.parametrize("opponent", ["novice", "greedy", "level1", "level5"])
def test_an_opponent_cannot_see_the_learners_hidden_card(opponent):
    start, rng = solver.new("splendor", seed=1), random.Random(1)
    hiding = [start.play("reserve L1", rng=rng).play("take wug") for _ in range(8)]
    assert len(set(hiding)) > 1

    def holdings(position):
        after = replies(position, position.parse_move("take urk"), opponent, 20)
        return [each.view(1).board.players[1] for each in after]

    assert all(holdings(position) == holdings(hiding[0]) for position in hiding[1:])


@pytest.mark.parametrize("clone", [copy.copy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_keeps_its_opponent(clone):
    env = VectorEnv("splendor", 6, players=3, seed=1, opponent="level3", forfeit=True)
    play(env, 20)
    twin = clone(env)
    assert same(play(twin, 30), play(env, 30))
    assert twin.step(named(env, "noble 5") * 6).terminated.all()


def test_threads_do_not_change_an_opponents_moves():
    envs = [VectorEnv("splendor", 130, seed=1, opponent="level2", threads=n) for n in (1, 2)]
    assert same(play(envs[0], 10), play(envs[1], 10))


def test_the_top_level_keeps_to_its_nodes():
    envs = [VectorEnv("splendor", 2, seed=1, opponent="level8", nodes=n) for n in (50, 50, 1)]
    first, again, weaker = (play(env, 10) for env in envs)
    assert same(first, again) and not same(first, weaker)


def test_an_interrupted_search_still_leaves_every_row_to_the_learner(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Opponent, "search", interrupt)
    env = VectorEnv("splendor", 4, seed=1, opponent="level5", seat=1)
    with pytest.raises(KeyboardInterrupt):
        env.step(env.random_actions())
    assert Counter(env.position(row).turn for row in range(4)) == {1: 4}


def test_a_forfeit_gives_the_other_seats_the_win():
    env = VectorEnv("splendor", 2, players=3, seed=1, forfeit=True)
    before = env.position(0)
    step = env.step(named(env, "pass", "take wug"))
    assert step.reward.tolist() == [[0, 0.5, 0.5], [0, 0, 0]]
    assert (step.terminated.tolist(), env.final_position(0)) == ([True, False], before)
    with pytest.raises(IllegalMoveError, match="no action 78"):
        env.step([78, 0])


def test_a_forfeit_within_a_move_ends_at_the_start_of_the_move():
    env, start = VectorEnv(forfeit=True), table(p1="3w3u3g/-/0/-")
    env.set_position(0, start)
    env.step(named(env, "take urk"))
    env.step(named(env, "pass"))
    assert env.final_position(0) == start


def test_a_skipped_row_ignores_its_action():
    env = VectorEnv("splendor", 2, seed=1)
    before = env.position(0)
    assert env.step([-1, 6], skip=[True, False]).seat.tolist() == [1, 2]
    assert env.position(0) == before
    with pytest.raises(InputError, match="one bool for each game"):
        env.step([6, 6], skip=[0, 1])


@pytest.mark.parametrize(
    ("field", "options"),
    [
        ("opponent", {"opponent": "level9"}),
        ("opponent", {"opponent": 2}),
        ("seat", {"opponent": "random", "seat": 3}),
        ("seat", {"seat": 1}),
        ("nodes", {"opponent": "level8", "nodes": 0}),
    ],
)
def test_a_bad_option_is_named(field, options):
    with pytest.raises(InputError) as raised:
        VectorEnv(**options)
    assert raised.value.field == field
