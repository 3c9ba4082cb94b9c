"""Chooses the evaluator for a position, and says what its reader should be warned of."""

from pathlib import Path

from solver._core.eval.evaluator import Evaluator, Rollout
from solver._errors import InputError
from solver._games.contract import Game


def choose_evaluator(game: Game, state: bytes, name: str | None) -> tuple[Evaluator, list[str]]:
    if name == "heuristic":
        return Evaluator(game.rules), []
    if name == "rollout":
        return Rollout(game.rules), []
    from solver._engine.networks.store import (  # NumPy is slow to import
        load_weights,
        shipped_weights,
    )

    weights = shipped_weights(game) if name in (None, "network") else load_weights(Path(name))
    if weights is None:
        cause = f"no shipped network fits this {game.title} game"
        if name is not None:
            raise InputError("eval", f"{cause}; `solver train` can learn one")
        return Evaluator(game.rules), [
            f"A hand formula guides this search, since {cause}. `solver train` can learn one."
        ]
    gap = game.untrained(state)
    if game.rules.seats not in weights.about.seats:
        gap = f"there are {game.rules.seats} players"
    notes = [f"The network was not trained for this: {gap}. Its win chances are rougher."]
    return weights.evaluator(game), notes if gap else []
