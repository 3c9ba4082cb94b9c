"""One seat against the built-in players, as a Gymnasium environment of one game or of many."""

from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from solver import _defaults, defaults
from solver._env.encoding import action_number
from solver._errors import InputError, check_whole
from solver._games.registry import game_names
from solver._model.position import Position
from solver._model.sets import Components
from solver.env import VERSION, Encoding, VectorEnv
from solver.env._learner import Learner, needing
from solver.env._render import RENDER_MODES, check_render_mode, render

with needing("env"):
    import gymnasium
    from gymnasium.spaces import Box, Discrete, Space
    from gymnasium.vector import AutoresetMode
    from gymnasium.vector.utils import batch_space

__all__ = ["GymnasiumEnv", "GymnasiumVectorEnv"]

DEFAULT_OPPONENT = f"level{defaults.LEVEL}"
METADATA: dict[str, Any] = {"render_modes": RENDER_MODES, "render_fps": 1}

Observation: TypeAlias = NDArray[np.uint8]
Flags: TypeAlias = NDArray[np.bool_]


def spaces_of(encoding: Encoding) -> tuple[Space[Any], Space[Any]]:
    """One game's observation space and action space."""
    return Box(0, 255, (encoding.size,), np.uint8), Discrete(len(encoding.actions))


class GymnasiumEnv(gymnasium.Env[Observation, SupportsIndex]):
    """A `level` or an `opponent` plays every other seat. The reward is the agent's win share.

    Without a `seat`, each game draws one. `time` and `nodes` bear on the top level only.
    An action that the mask forbids forfeits the game, as in a match.
    """

    metadata = METADATA

    def __init__(
        self,
        game: str = _defaults.GAME,
        players: int = 2,
        *,
        level: int | None = None,
        opponent: str | None = None,
        seat: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        rules: str = "",
        components: Components = None,
        render_mode: str | None = None,
    ) -> None:
        if level is not None:
            check_whole("level", level, defaults.LEVELS[0], defaults.LEVELS[-1])
            if opponent is not None:
                raise InputError("opponent", "give a level or an opponent, not both")
            opponent = f"level{level}"
        self._env = VectorEnv(
            game,
            players=players,
            rules=rules,
            components=components,
            opponent=DEFAULT_OPPONENT if opponent is None else opponent,
            seat=seat,
            time=time,
            nodes=nodes,
            forfeit=True,
        )
        self.encoding, self.render_mode = self._env.encoding, check_render_mode(render_mode)
        self.observation_space, self.action_space = spaces_of(self.encoding)
        self._step, self._playing = self._env.observe(), False
        self.seat = int(self._step.seat[0])

    @property
    def position(self) -> Position:
        """In the agent's view. Within a move, the one at its start."""
        return (self._env.final_position(0) or self._env.position(0)).view(self.seat)

    def action_masks(self) -> Flags:
        """The legal actions, under the name that sb3-contrib asks for.

        After a game's end it allows every action. Under next-step autoreset a policy must still
        pick one, which is ignored, and an empty mask would give it no distribution to pick from.
        """
        mask: Flags = self._step.mask[0] | (not self._playing)
        return mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._step, self._playing = self._env.reset(int(self.np_random.integers(2**63))), True
        self.seat = int(self._step.seat[0])
        return self._observation(), self._info()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise InputError("no game is in progress; call reset()")
        number, legal = action_number(action), self._step.mask[0]
        self._step = self._env.step([number])
        terminated, truncated = bool(self._step.terminated[0]), bool(self._step.truncated[0])
        self._playing = not (terminated or truncated)
        reward, info = float(self._step.reward[0, self.seat - 1]), self._info()
        if not legal[number]:
            info["forfeit"] = f"{self.encoding.actions[number]} is not legal now"
        return self._observation(), reward, terminated, truncated, info

    def render(self) -> Any:
        return render(self.position, self.render_mode)

    def close(self) -> None:
        self._env.close()

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "_level" in state:  # a pickle from when this class played the other seats itself
            limits = state.pop("_limits")
            stored = state["_env"].__getstate__()
            stored["options"] = {
                "opponent": f"level{state.pop('_level')}",
                "seat": state.pop("_fixed_seat"),
                "time": limits.time,
                "nodes": limits.nodes,
                "forfeit": True,
            }
            state["_env"].__setstate__(stored)
            del state["_engine"], state["_rng"]
        vars(self).update(state)

    def _observation(self) -> Observation:
        if final := self._env.final_position(0):
            return self.encoding.observation(final, seat=self.seat)
        return np.array(self._step.observation[0])

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8), "seat": self.seat}


class GymnasiumVectorEnv(gymnasium.vector.VectorEnv[Observation, ArrayLike, NDArray[Any]]):
    """Many games like `GymnasiumEnv`'s, stepped together. The arguments are `VectorEnv`'s.

    It resets on the next step, as Gymnasium's wrappers expect: the step that ends a game shows
    its end, and the next one ignores that row's action and shows a new game.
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
        self.metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = games
        self.single_observation_space, self.single_action_space = spaces_of(self.encoding)
        self.observation_space = batch_space(self.single_observation_space, games)
        self.action_space = batch_space(self.single_action_space, games)

    def action_masks(self) -> Flags:
        """A row whose game has just ended allows every action, as in `GymnasiumEnv`."""
        return self._learner.latest.mask | self._learner.ended[:, None]

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        if options and "reset_mask" in options:
            raise InputError("options", "every row resets together, so give no reset_mask")
        self._learner.reset(seed)
        super().reset(seed=seed)
        return self._learner.latest.observation, self._info()

    def step(
        self, actions: ArrayLike
    ) -> tuple[Observation, NDArray[np.float32], Flags, Flags, dict[str, Any]]:
        learner = self._learner
        learner.step(actions, skip=learner.ended)
        observations, _, _, _, terminated, truncated = learner.latest
        for row, observation in learner.final_observations():
            observations[row] = observation
        return observations, learner.rewards, terminated.copy(), truncated.copy(), self._info()

    def render(self) -> Any:
        return self.render_mode and tuple(self._learner.frames(self.render_mode))

    def close_extras(self, **_: Any) -> None:
        self._learner.env.close()

    def _info(self) -> dict[str, Any]:
        """Under `_key`, Gymnasium marks the rows that have a `key`."""
        every_row = np.ones(self.num_envs, np.bool_)
        return {
            "action_mask": self.action_masks().astype(np.int8),
            "_action_mask": every_row,
            "seat": self._learner.seats,
            "_seat": every_row,
        }


for _game in game_names():
    gymnasium.register(
        f"solver/{_game.title()}-v{VERSION}", f"{__name__}:GymnasiumEnv", kwargs={"game": _game}
    )
