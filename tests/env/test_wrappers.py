import pickle
import subprocess
import sys

import numpy as np
import pytest
from env.games import PLAIN, SAMPLES, every_game, need

import solver
from solver import IllegalMoveError, InputError
from solver.env import VectorEnv

gymnasium, _ = need("gymnasium", "env"), need("pettingzoo", "env")

from gymnasium.utils.env_checker import check_env  # noqa: E402
from pettingzoo.test import api_test, seed_test  # noqa: E402

from solver.env.gymnasium import GymnasiumEnv, GymnasiumVectorEnv  # noqa: E402
from solver.env.pettingzoo import PettingZooEnv  # noqa: E402

every_table = pytest.mark.parametrize(("game", "players"), [variant[:2] for variant in PLAIN])


def shares(position):
    return [
        (seat + 1 in position.winners) / len(position.winners) for seat in range(position.players)
    ]


# It asks for a mask inside a dict, and then warns of dicts in all but its own games.
@pytest.mark.slow
@pytest.mark.filterwarnings(
    "error", "ignore:Observation (is not a NumPy array|space for each agent)"
)
@every_table
def test_pettingzoo_passes_its_api_test(game, players):
    api_test(PettingZooEnv(game, players), num_cycles=300)


@every_game
def test_pettingzoo_passes_its_seed_test_and_draws_the_board(game):
    seed_test(lambda: PettingZooEnv(game), num_cycles=50)
    assert "p2" in PettingZooEnv(game, render_mode="ansi").render()


def test_pettingzoo_plays_the_same_game_and_rewards_every_agent():
    env, plain = PettingZooEnv("splendor", 3), VectorEnv("splendor", 1, 3, seed=1)
    env.reset(seed=1)
    step, rng, rewards = plain.reset(), np.random.default_rng(1), {}
    for agent in env.agent_iter():
        seen, reward, terminated, _, _ = env.last()
        if terminated:
            rewards[agent] = reward
            env.step(None)
            continue
        assert (agent, reward) == (f"player_{step.seat[0]}", 0)
        assert np.array_equal(seen["observation"], step.observation[0])
        assert [other for other in env.agents if env.observe(other)["action_mask"].any()] == [agent]
        action = rng.choice(np.flatnonzero(seen["action_mask"]))
        env.step(action)
        step = plain.step([action])
    assert [rewards[agent] for agent in env.possible_agents] == shares(env.position)


def test_pettingzoo_refuses_an_illegal_action_and_an_unknown_agent():
    env = PettingZooEnv()
    with pytest.raises(IllegalMoveError, match="pass"):
        env.step(60)
    with pytest.raises(InputError, match="player_1, player_2"):
        env.observe("player_3")


def test_pettingzoos_action_space_samples_legal_actions_unless_given_a_mask():
    """RLlib's check steps with such a sample."""
    env = PettingZooEnv()
    env.reset(seed=1)
    assert env.action_space("player_1").sample(np.eye(78, dtype=np.int8)[60]) == 60
    for agent in env.agent_iter():
        over = env.terminations[agent] or env.truncations[agent]
        env.step(None if over else env.action_space(agent).sample())
    assert env.agents == []


def test_pettingzoo_can_forfeit_an_illegal_action():
    env = PettingZooEnv(forfeit=True)
    env.step(60)
    assert (env.rewards, all(env.terminations.values())) == ({"player_1": 0, "player_2": 1}, True)


@every_game
def test_an_image_follows_the_game_and_keeps_its_size(game):
    env = GymnasiumEnv(game, opponent="novice", render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    episode(env, 1)
    assert (first.shape, first.dtype) == (env.render().shape, np.uint8)
    assert not np.array_equal(first, env.render())
    assert PettingZooEnv(game, render_mode="rgb_array").render().shape == first.shape


def test_the_first_pickles_of_the_wrappers_open_and_play_on():
    sample = (SAMPLES / "env-wrappers-1.pickle").read_bytes()
    single, its_position, table, tables_position = pickle.loads(sample)
    assert (str(single.position), str(table.position)) == (its_position, tables_position)
    for _ in range(5):
        single.step(single.action_masks().argmax())
        assert single.position.turn == 2
    assert episode(single, 1) == episode(GymnasiumEnv(level=2, seat=2), 1)
    table.step(table.last()[0]["action_mask"].argmax())
    assert table.agent_selection == "player_1"


@pytest.mark.parametrize(
    "make",
    [
        lambda: GymnasiumVectorEnv("splendor", 4, opponent="random"),
        lambda: gymnasium.make_vec("solver/Splendor-v1", 4, opponent="random"),
    ],
    ids=["in the core", "Gymnasium's own"],
)
def test_a_vector_env_resets_on_the_next_step_and_no_mask_is_empty(make):
    env, rng = gymnasium.wrappers.vector.RecordEpisodeStatistics(make()), np.random.default_rng(1)
    encoding, ended, results = VectorEnv().encoding, np.zeros(4, bool), []
    _, info = env.reset(seed=1)
    for _ in range(250):
        assert info["action_mask"].any(axis=1).all()
        actions = (rng.random((4, 78)) + info["action_mask"]).argmax(axis=1)
        observations, rewards, terminated, truncated, info = env.step(actions)
        assert observations in env.observation_space
        blocks = encoding.split(observations)
        assert np.array_equal(blocks["seat"].argmax(axis=1) + 1, info["seat"])
        assert (
            not blocks["tokens"][ended, 0].any() and not (terminated | (rewards > 0))[ended].any()
        )
        ended = terminated | truncated
        for (own, rival), reward in zip(blocks["points"][ended], rewards[ended], strict=True):
            assert own == rival or reward == (own > rival)
            results.append(reward)
    assert any(results) and env.episode_count == len(results)


@pytest.mark.filterwarnings("error")
@every_table
def test_gymnasium_passes_its_checker(game, players):
    check_env(gymnasium.make(f"solver/{game.title()}-v1", players=players, level=1).unwrapped)


def episode(env, seed):
    rng = np.random.default_rng(seed)
    observation, info = env.reset(seed=seed)
    while True:
        assert env.position.turn == info["seat"]
        assert np.array_equal(info["action_mask"], env.action_masks())
        action = rng.choice(np.flatnonzero(info["action_mask"]))
        observation, reward, terminated, truncated, info = env.step(action)
        if terminated or truncated:
            assert np.array_equal(
                observation, env.encoding.observation(env.position, seat=env.seat)
            )
            assert reward == shares(env.position)[env.seat - 1]
            return env.seat, reward, env.position
        assert reward == 0


@every_game
def test_a_level_beats_a_random_agent_from_either_seat(game):
    env = GymnasiumEnv(game, level=5)
    results = [episode(env, seed) for seed in range(6)]
    assert {(seat, reward) for seat, reward, _ in results} == {(1, 0), (2, 0)}
    assert episode(pickle.loads(pickle.dumps(env)), 3) == results[3]


def test_an_agent_that_wins_gets_the_reward():
    env, engine = GymnasiumEnv("splendor", level=1, seat=2), solver.Engine(seed=1)
    env.reset(seed=1)
    while env.position.winners is None:
        for action in env.encoding.to_actions(engine.analyse(env.position, nodes=200).best):
            _, reward, terminated, _, _ = env.step(action)
    assert (reward, terminated, env.position.winners) == (1, True, (2,))


def test_a_masked_action_forfeits_and_says_so():
    env = GymnasiumEnv("splendor", level=1)
    env.reset(seed=1)
    with pytest.raises(IllegalMoveError, match="no action 78"):
        env.step(78)
    _, reward, terminated, _, info = env.step(60)
    assert (reward, terminated, info["forfeit"]) == (0, True, "pass is not legal now")
    with pytest.raises(InputError, match=r"call reset\(\)"):
        env.step(6)


@pytest.mark.parametrize(
    ("field", "value"),
    [("level", 9), ("opponent", "best"), ("seat", 3), ("nodes", -1), ("render_mode", "human")],
)
def test_a_bad_argument_is_named(field, value):
    with pytest.raises(InputError) as raised:
        GymnasiumEnv(**{field: value})
    assert raised.value.field == field


@pytest.mark.slow
@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo"])
def test_only_a_wrapper_needs_the_extra_and_it_says_so(library):
    code = (
        f"import sys; sys.modules['{library}'] = None\n"
        "import solver.env; print(solver.env.VectorEnv().reset().seat[0])\n"
        f"import solver.env.{library}"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.stdout, "need the `env` extra" in done.stderr) == ("1\n", True)
