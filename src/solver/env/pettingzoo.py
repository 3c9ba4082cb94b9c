"""One game as a PettingZoo environment, in which agents take turns."""

from typing import Any, SupportsIndex

import numpy as np
from numpy.typing import NDArray

from solver import _defaults
from solver._env.encoding import action_number
from solver._errors import InputError
from solver._model.position import Position
from solver._model.sets import Components
from solver.env import VERSION, Step, VectorEnv
from solver.env._learner import needing
from solver.env._render import RENDER_MODES, Frame, check_render_mode, render

with needing("env"):
    from gymnasium import spaces
    from pettingzoo import AECEnv  # type: ignore[import-untyped]

__all__ = ["PettingZooEnv"]


class ActionSpace(spaces.Discrete):
    """Given no mask, `sample()` picks an action that is legal for the agent that is to act.

    RLlib's check steps with such a sample, and Tianshou samples one agent's space for them all.
    """

    legal: NDArray[np.int8] | None = None

    def sample(self, mask: Any = None, probability: Any = None) -> Any:
        if mask is None and probability is None:
            mask = self.legal
        return super().sample(mask, probability)


class PettingZooEnv(AECEnv):  # type: ignore[misc]
    """The agents are `player_1` and so on. Each is rewarded with its share of the win.

    An action that the mask forbids raises an error, or with `forfeit` loses the game.
    """

    def __init__(
        self,
        game: str = _defaults.GAME,
        players: int = 2,
        *,
        rules: str = "",
        components: Components = None,
        forfeit: bool = False,
        render_mode: str | None = None,
    ) -> None:
        super().__init__()
        self._env = VectorEnv(game, 1, players, rules=rules, components=components, forfeit=forfeit)
        self.encoding, self.render_mode = self._env.encoding, check_render_mode(render_mode)
        self.metadata = {
            "name": f"{self._env.game}_v{VERSION}",
            "render_modes": RENDER_MODES,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(1, players + 1)]
        actions, size = len(self.encoding.actions), self.encoding.size
        self.action_spaces = {agent: ActionSpace(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 255, (size,), np.uint8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    @property
    def position(self) -> Position:
        """Hidden cards included. Within a move, the one at its start."""
        return self._env.final_position(0) or self._env.position(0)

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        step = self._env.reset(seed)
        self.agents = self.possible_agents.copy()
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None
        self._take_in(step)

    def step(self, action: SupportsIndex | None) -> None:
        if self._env.final_position(0):
            self._was_dead_step(action)
        else:
            self._take_in(self._env.step([action_number(action)]))

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        if agent not in self.possible_agents:
            raise InputError("agent", f"give one of {', '.join(self.possible_agents)}")
        seat, step = self.possible_agents.index(agent) + 1, self._step
        if seat == step.seat[0] and not self._env.final_position(0):
            observation, mask = step.observation[0].copy(), step.mask[0]
        else:
            observation = self.encoding.observation(self.position, self._env.pending(0), seat=seat)
            mask = np.zeros_like(step.mask[0])
        return {"observation": observation, "action_mask": mask.astype(np.int8)}

    def render(self) -> Frame | None:
        """The board as the agent to act sees it."""
        seat = self.possible_agents.index(self.agent_selection) + 1
        return render(self.position.view(seat), self.render_mode)

    def close(self) -> None:
        self._env.close()

    def _take_in(self, step: Step) -> None:
        self._step, self.agent_selection = step, self.possible_agents[step.seat[0] - 1]
        for space in self.action_spaces.values():
            space.legal = step.mask[0].astype(np.int8)
        self.rewards = dict(zip(self.agents, step.reward[0].tolist(), strict=True))
        self._cumulative_rewards = self.rewards.copy()  # only the last step has any
        self.terminations = dict.fromkeys(self.agents, bool(step.terminated[0]))
        self.truncations = dict.fromkeys(self.agents, bool(step.truncated[0]))
