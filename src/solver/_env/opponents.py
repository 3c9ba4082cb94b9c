"""The players that a `VectorEnv` can seat against the learner.

The core makes their random and greedy moves, and calls back here for the moves that a level
searches. So a level has the engine's own search, with the handicap from the game's tuning.
"""

from dataclasses import replace

from solver._core.env.encoder import Encoder
from solver._engine.levels import FULL_STRENGTH, handicap_of
from solver._engine.resources import SearchResources
from solver._engine.search import best_move
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._games.game import Steps
from solver._games.tuning import Handicap
from solver._jobs import finish
from solver._model.position import Position, make_position, unpack_move
from solver.defaults import LEVELS

NOVICE_RANDOM_SHARE = 0.6  # of the novice's moves; the others are level 1's
LEVEL_BY_NAME = {f"level{level}": level for level in LEVELS}
NAMES = ("random", "novice", "greedy", *LEVEL_BY_NAME)


class Opponent:
    """One of `NAMES`, for the game and the seat count of `sample`. Only level 8 uses the limits."""

    def __init__(self, name: str, sample: Position, time: float | None, nodes: int | None) -> None:
        if name not in NAMES:
            levels = f"level{LEVELS[0]} to level{LEVELS[-1]}"
            raise InputError("opponent", f"give random, novice, greedy or {levels}, not {name!r}")
        level = LEVEL_BY_NAME.get(name, LEVELS[0])
        self._settings = Settings(time=time, nodes=nodes, thorough=False, stop_early=True)
        if level == FULL_STRENGTH:
            handicap = Handicap()
        else:
            handicap = Handicap(greedy_share=1) if name == "greedy" else handicap_of(sample, level)
            self._settings = Settings(nodes=handicap.nodes, thorough=False)
        self.style: dict[str, float] = {  # the core's Style
            "random_share": {"random": 1, "novice": NOVICE_RANDOM_SHARE}.get(name, 0),
            "greedy_share": handicap.greedy_share,
            "greedy_tolerance": handicap.greedy_tolerance,
        }
        self._resources = SearchResources()

    def search(self, encoder: Encoder, view: bytes, seed: int) -> Steps:
        settings = replace(self._settings, seed=seed)
        move, _ = finish(best_move(make_position(encoder.game, view), settings, self._resources))
        return unpack_move(move).steps

    def close(self) -> None:
        self._resources.close()
