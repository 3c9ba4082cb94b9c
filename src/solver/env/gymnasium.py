"""One seat against the engine's levels, as a Gymnasium environment."""

import random
from typing import Any, SupportsIndex, TypeAlias

import numpy as np
from numpy.typing import NDArray

from solver import _defaults, defaults
from solver._engine.engine import Engine
from solver._engine.settings import Settings
from solver._env.encoding import action_number
from solver._errors import IllegalMoveError, InputError, check_whole
from solver._games.registry import game_names
from solver._model.position import Position
from solver._model.sets import Components
from solver.env import VERSION, VectorEnv
from solver.env._single import MISSING, RENDER_MODES, board_text, check_render_mode

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(f"{error}: {MISSING}", name=error.name) from None

__all__ = ["GymnasiumEnv"]

Observation: TypeAlias = NDArray[np.uint8]


class GymnasiumEnv(gymnasium.Env[Observation, SupportsIndex]):
    """A level plays every other seat. The reward is the agent's share of the win.

    Without a `seat`, each game draws one. `time` and `nodes` bear on the top level only.
    An action that the mask forbids forfeits the game, as in a match.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        game: str = _defaults.GAME,
        players: int = 2,
        *,
        level: int = defaults.LEVEL,
        seat: int | None = None,
        time: float | None = None,
        nodes: int | None = None,
        rules: str = "",
        components: Components = None,
        render_mode: str | None = None,
    ) -> None:
        self._env = VectorEnv(game, 1, players, rules=rules, components=components)
        check_whole("level", level, defaults.LEVELS[0], defaults.LEVELS[-1])
        if seat is not None:
            check_whole("seat", seat, 1, players)
        self._limits, self._level, self._fixed_seat = Settings(time=time, nodes=nodes), level, seat
        self.encoding, self.render_mode = self._env.encoding, check_render_mode(render_mode)
        self.observation_space = gymnasium.spaces.Box(0, 255, (self.encoding.size,), np.uint8)
        self.action_space = gymnasium.spaces.Discrete(len(self.encoding.actions))
        self.seat = seat or 1
        self._engine, self._rng = Engine(), random.Random()
        self._step, self._playing = self._env.observe(), False

    @property
    def position(self) -> Position:
        """In the agent's view. Within a move, the one at its start."""
        return (self._env.final_position(0) or self._env.position(0)).view(self.seat)

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions, under the name that sb3-contrib asks for."""
        mask: NDArray[np.bool_] = self._step.mask[0] & self._playing
        return mask

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        deal, rivals = self.np_random.integers(2**63, size=2).tolist()
        self.seat = self._fixed_seat or int(self.np_random.integers(self._env.players)) + 1
        self._rng.seed(rivals)
        self._step, self._playing = self._env.reset(deal), True
        self._play_rivals()
        return self._observation(), self._info()

    def step(self, action: SupportsIndex) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        if not self._playing:
            raise InputError("no game is in progress; call reset()")
        number = action_number(action)
        try:
            self._step = self._env.step([number])
        except IllegalMoveError:
            if not 0 <= number < len(self.encoding.actions):
                raise
            self._playing = False
            forfeit = f"{self.encoding.actions[number]} is not legal now"
            return self._observation(), 0.0, True, False, self._info() | {"forfeit": forfeit}
        self._play_rivals()
        terminated, truncated = bool(self._step.terminated[0]), bool(self._step.truncated[0])
        self._playing = not (terminated or truncated)
        reward = float(self._step.reward[0, self.seat - 1])
        return self._observation(), reward, terminated, truncated, self._info()

    def render(self) -> Any:
        return self.render_mode and board_text(self.position)

    def close(self) -> None:
        self._engine.close()

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_engine": None}  # it holds only threads and memory

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _engine=Engine())

    def _play_rivals(self) -> None:
        env, time, nodes = self._env, self._limits.time, self._limits.nodes
        while self._step.seat[0] != self.seat and not env.final_position(0):
            view = env.position(0).view(int(self._step.seat[0]))
            move = self._engine.choose(view, time, nodes, level=self._level, rng=self._rng)
            for action in self.encoding.to_actions(move):
                self._step = env.step([action])

    def _observation(self) -> Observation:
        if final := self._env.final_position(0):
            return self.encoding.observation(final, seat=self.seat)
        return np.array(self._step.observation[0])

    def _info(self) -> dict[str, Any]:
        return {"action_mask": self.action_masks().astype(np.int8), "seat": self.seat}


for _game in game_names():
    gymnasium.register(
        f"solver/{_game.title()}-v{VERSION}", f"{__name__}:GymnasiumEnv", kwargs={"game": _game}
    )
