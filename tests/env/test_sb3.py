"""The wrappers, in Stable-Baselines3 itself."""

import numpy as np
import pytest
from env.games import need

from solver.env import VectorEnv

pytestmark = pytest.mark.slow


@pytest.fixture(autouse=True)
def library():
    """Imported here, since PyTorch is slow to load and the quick tests do not need it."""
    need("sb3_contrib", "sb3")
    torch = need("torch", "sb3")
    threads = torch.get_num_threads()
    torch.set_num_threads(1)  # on a busy machine, several threads are far slower
    yield
    torch.set_num_threads(threads)


def test_make_vec_env_makes_a_registered_game_and_draws_it():
    from stable_baselines3.common.env_checker import check_env
    from stable_baselines3.common.env_util import make_vec_env

    from solver.env.gymnasium import GymnasiumEnv

    env = make_vec_env("solver/Splendor-v1", 2, seed=1)
    assert env.reset().shape == (2, 451)
    assert env.render().shape[2] == 3
    check_env(GymnasiumEnv(level=1))


def test_the_vector_env_plays_the_same_games_and_reports_their_ends():
    from sb3_contrib.common.maskable.utils import get_action_masks

    from solver.env.sb3 import SB3VecEnv

    env = SB3VecEnv("splendor", 8, opponent="random", render_mode="rgb_array")
    plain, rng = VectorEnv("splendor", 8, seed=3, opponent="random"), np.random.default_rng(1)
    env.seed(3)
    observations, step, wins = env.reset(), plain.reset(), 0
    for _ in range(200):
        assert np.array_equal(observations, step.observation)
        assert np.array_equal(get_action_masks(env), step.mask)
        actions, seats = plain.random_actions(rng), step.seat
        (observations, rewards, ended, infos), step = env.step(actions), plain.step(actions)
        assert np.array_equal(ended, step.terminated | step.truncated)
        for row in np.flatnonzero(ended):
            end = plain.encoding.observation(plain.final_position(row), seat=seats[row])
            assert np.array_equal(infos[row]["terminal_observation"], end)
            assert infos[row]["TimeLimit.truncated"] == step.truncated[row]
            assert rewards[row] == step.reward[row, seats[row] - 1]
        wins += rewards.sum()
    assert wins > 0
    assert env.render().shape[2] == 3


def test_maskable_ppo_learns_to_beat_the_random_player():
    from sb3_contrib import MaskablePPO
    from sb3_contrib.common.maskable.evaluation import evaluate_policy
    from stable_baselines3.common.vec_env import VecMonitor

    from solver.env.sb3 import SB3VecEnv

    env = VecMonitor(SB3VecEnv("splendor", 256, opponent="random"))
    options = {"n_steps": 32, "batch_size": 1024, "n_epochs": 2, "learning_rate": 2e-3}
    model = MaskablePPO("MlpPolicy", env, seed=1, device="cpu", **options).learn(100_000)
    assert evaluate_policy(model, env, 256, deterministic=False)[0] > 0.7
