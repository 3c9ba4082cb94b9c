"""Many games against an opponent, as a vector environment of Stable-Baselines3."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver import _defaults
from solver.env._learner import Learner, needing
from solver.env._render import check_render_mode

with needing("sb3"):
    from stable_baselines3.common.vec_env.base_vec_env import VecEnv, VecEnvIndices

    from solver.env.gymnasium import DEFAULT_OPPONENT, spaces_of

__all__ = ["SB3VecEnv"]


class SB3VecEnv(VecEnv):
    """The arguments are `VectorEnv`'s. The reward is the learner's share of the win.

    Stable-Baselines3 expects an environment object behind each row. This one object stands for
    them all, so they share its attributes.
    """

    def __init__(
        self,
        game: str = _defaults.GAME,
        games: int = 1,
        players: int = 2,
        seed: int | None = None,
        *,
        opponent: str = DEFAULT_OPPONENT,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self._learner = Learner(game, games, players, seed, opponent=opponent, **options)
        self.encoding, self.render_mode = self._learner.env.encoding, check_render_mode(render_mode)
        super().__init__(games, *spaces_of(self.encoding))

    def action_masks(self) -> NDArray[np.bool_]:
        return self._learner.latest.mask

    def reset(self) -> NDArray[np.uint8]:
        self._learner.reset(self._seeds[0])
        self._reset_seeds()
        return self._learner.latest.observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(
        self,
    ) -> tuple[NDArray[np.uint8], NDArray[np.float32], NDArray[np.bool_], list[dict[str, Any]]]:
        learner = self._learner
        learner.step(self._actions)
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for row, observation in learner.final_observations():
            infos[row]["terminal_observation"] = observation
            infos[row]["TimeLimit.truncated"] = bool(learner.latest.truncated[row])
        return learner.latest.observation, learner.rewards, learner.ended, infos

    def get_images(self) -> list[Any]:
        return self._learner.frames("rgb_array")

    def close(self) -> None:
        self._learner.env.close()

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        setattr(self, attr_name, value)

    def env_method(
        self, method_name: str, *method_args: Any, indices: VecEnvIndices = None, **keywords: Any
    ) -> list[Any]:
        if method_name == "action_masks":
            results: Any = self.action_masks()
        elif method_name == "render":
            results = self._learner.frames(self.render_mode)
        else:
            raise AttributeError(f"a row has only action_masks() and render(), not {method_name}()")
        return [results[row] for row in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type[Any], indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]
