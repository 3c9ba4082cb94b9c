"""Seeds, threads, copies, arrays and errors."""

import copy
import gc
import os
import pickle
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from env.games import SAMPLES, env_of, every_game, every_variant, holding, named, play, same
from splendor.tables import position as table

from solver import IllegalMoveError, InputError
from solver.env import Step, VectorEnv


def test_a_step_has_a_row_for_each_game():
    step = VectorEnv("splendor", 5, players=3, seed=1).reset()
    assert [(array.shape, array.dtype.name) for array in step] == [
        ((5, 513), "uint8"),
        ((5, 78), "bool"),
        ((5,), "int64"),
        ((5, 3), "float32"),
        ((5,), "bool"),
        ((5,), "bool"),
    ]
    assert step.seat.tolist() == [1] * 5
    assert not (step.reward.any() or step.terminated.any() or step.truncated.any())


@every_game
def test_results_do_not_depend_on_the_threads(game):
    envs, rng = (
        [VectorEnv(game, 300, seed=1, threads=n) for n in (1, 2, 5)],
        np.random.default_rng(1),
    )
    for _ in range(150):
        actions = envs[0].random_actions(rng)
        one, two, five = (env.step(actions) for env in envs)
        assert same([two, five], [one, one])


@every_game
def test_a_row_does_not_depend_on_the_others(game):
    few, many = VectorEnv(game, 2, seed=1), VectorEnv(game, 70, seed=1)
    rng = np.random.default_rng(1)
    for _ in range(300):
        actions = many.random_actions(rng)
        assert same([few.step(actions[:2])], [[array[:2] for array in many.step(actions)]])


@every_game
def test_a_seed_fixes_the_deals_and_each_reset_deals_afresh(game):
    env = VectorEnv(game, 4, seed=1)
    first, second = env.reset(), env.reset()
    assert not same([first], [second])
    assert same([env.reset(seed=1), env.reset()], [first, second])
    assert not same([first], [VectorEnv(game, 4, seed=2).reset()])
    assert not same([VectorEnv(game, 4).reset()], [VectorEnv(game, 4).reset()])
    assert len({env.position(i) for i in range(4)}) == 4


def through_a_pickle(env):
    return pickle.loads(pickle.dumps(env))


@pytest.mark.slow
@every_variant
@pytest.mark.parametrize("clone", [copy.deepcopy, through_a_pickle])
def test_a_copy_goes_on_as_the_original_does(variant, clone):
    env = env_of(variant, 12)
    play(env, 90)
    twin = clone(env)
    assert same([twin.observe()], [env.observe()])
    assert same(play(twin, 400), play(env, 400))
    assert same([twin.reset()], [env.reset()])


@pytest.mark.slow
@pytest.mark.parametrize("clone", [copy.copy, through_a_pickle])
def test_a_copy_keeps_a_move_under_way_a_final_position_and_other_nobles(clone):
    env = holding(table(p1="3w3u3g/-/0/-", nobles="4w4r"), 2)
    env.set_position(1, table(p1="-/5w/15/-", nobles="3u3g3k", turn=2))
    env.step(named(env, "take urk") * 2)
    kept = env.position(0), env.pending(0), env.final_position(1)
    twin = clone(env)
    del env
    gc.collect()
    assert all(kept)
    assert (twin.position(0), twin.pending(0), twin.final_position(1)) == kept


def test_a_pickle_of_the_first_format_opens():
    envs = pickle.loads((SAMPLES / "env-1.pickle").read_bytes())
    assert [env.game for env, _ in envs] == ["splendor", "lydia", "glass"]
    for env, step in envs:
        assert same([env.observe()[:3]], [step])
    assert any(envs[0][0].pending(i) for i in range(len(envs[0][0])))


def test_a_pickle_of_a_later_format_is_refused():
    stored = VectorEnv().__getstate__() | {"format": 3}
    with pytest.raises(InputError, match="later release"):
        object.__new__(VectorEnv).__setstate__(stored)


def test_arrays_are_overwritten_only_on_request():
    env = VectorEnv("splendor", 8, seed=1)
    twin, first = env.copy(), env.observe()
    kept = copy.deepcopy(first)
    later = play(env, 150)
    env.reset()
    assert same([first], [kept])
    rng = np.random.default_rng(1)
    for expected in later:
        assert twin.step(twin.random_actions(rng), out=first) is first
        assert same([first], [expected])


def test_writing_to_a_mask_makes_nothing_legal():
    env = VectorEnv("splendor", 1, seed=1)
    env.reset().mask[:] = True
    with pytest.raises(IllegalMoveError):
        env.step(named(env, "pass"))


@pytest.mark.parametrize("threads", [1, 2])
@pytest.mark.parametrize(
    ("action", "cause"),
    [
        (60, r"action 60 \(pass\) is not legal now"),
        (78, "there is no action 78; they go from 0 to 77"),
        (-1, "there is no action -1"),
        (2**32 + 6, "there is no action 4294967302"),
    ],
)
def test_an_illegal_action_names_its_game_and_changes_none(threads, action, cause):
    env = VectorEnv("splendor", 200, seed=1, threads=threads)
    out = play(env, 3)[-1]
    twin, kept, actions = env.copy(), copy.deepcopy(out), env.random_actions()
    actions[[150, 199]] = action
    with pytest.raises(IllegalMoveError, match=f"game 150: {cause}"):
        env.step(actions, out=out)
    assert same([out], [kept])
    assert same(play(env, 20), play(twin, 20))


@pytest.mark.parametrize(
    "actions",
    [[6, 6], (6, 6), np.uint8([6, 6]), np.array([6, 0, 6])[::2], np.array([6, 6], ">i4")],
)
def test_actions_may_be_whole_numbers_of_any_type(actions):
    env = VectorEnv("splendor", 2, seed=1)
    assert same([env.copy().step(actions)], [env.step(np.array([6, 6]))])


@pytest.mark.parametrize(
    "actions", [[6], [6] * 3, [6.0, 6.0], [True, True], [[6], [6]], [6, [6]], 6, None, "66"]
)
def test_other_actions_are_refused(actions):
    with pytest.raises(InputError, match="one whole number for each game, 2 in all"):
        VectorEnv("splendor", 2).step(actions)


def test_arrays_that_cannot_be_filled_are_refused():
    env = VectorEnv("splendor", 2, seed=1)
    step = env.reset()
    frozen = step.seat.copy()
    frozen.flags.writeable = False
    for field, array in [
        ("observation", step.observation[:1]),
        ("mask", np.asfortranarray(step.mask)),
        ("reward", step.reward.astype(float)),
        ("seat", frozen),
        ("truncated", None),
    ]:
        with pytest.raises(InputError, match=f"`{field}` must be"):
            env.step([6, 6], out=step._replace(**{field: array}))
    with pytest.raises(InputError, match="give a Step"):
        env.step([6, 6], out=tuple(step))
    assert same([env.observe()], [step])


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("game", "chess"),
        ("games", 0),
        ("games", 2**20 + 1),
        ("games", 2.0),
        ("players", 5),
        ("seed", "1"),
        ("threads", 0),
        ("rules", "guild"),
    ],
)
def test_a_bad_argument_is_named(field, value):
    with pytest.raises(InputError) as raised:
        VectorEnv(**{field: value})
    assert raised.value.field == field


@pytest.mark.parametrize("index", [-1, 2, 0.0])
def test_only_a_row_that_exists_has_a_position(index):
    with pytest.raises(InputError, match="from 0 to 1"):
        VectorEnv("splendor", 2).position(index)


@pytest.mark.slow
def test_threads_end_when_it_is_closed_or_dropped():
    before = set(threading.enumerate())
    with VectorEnv("glass", 300, threads=3) as env:
        env.reset()
        assert len(set(threading.enumerate()) - before) == 2
    assert set(threading.enumerate()) <= before
    assert isinstance(play(env, 1)[0], Step)
    started = set(threading.enumerate()) - before
    del env
    gc.collect()
    for thread in started:
        thread.join(60)
    assert [thread.is_alive() for thread in started] == [False, False]


def test_callers_on_several_threads_take_turns():
    env = VectorEnv("splendor", 300, seed=1, threads=2)
    twin = env.copy()
    twin.reset()

    def deal(_):
        return env.reset().observation.tobytes()

    deal(0)
    with ThreadPoolExecutor(4) as callers:
        dealt = set(callers.map(deal, range(100)))
    assert dealt == {twin.reset().observation.tobytes() for _ in range(100)}


FORKING = """
import os, numpy as np
from solver.env import VectorEnv
env = VectorEnv("splendor", 300, seed=1, threads=2)
actions = env.reset().mask.argmax(axis=1)
child = os.fork()
total = env.step(actions).observation.sum()
if child:
    os.wait()
print(total)
"""


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "fork"), reason="it needs fork()")
def test_a_forked_process_goes_on_and_both_exit_with_threads_open():
    done = subprocess.run([sys.executable, "-c", FORKING], capture_output=True, timeout=300)
    child, parent = done.stdout.split()
    assert (done.returncode, child) == (0, parent)
