"""A game's prompter and explainer as one object."""

from solver._games.contract import Game
from solver._games.explainer import Explainer, explainer_for
from solver._games.prompter import Fields, Prompter, Question, prompter_for

__all__ = ["Fields", "Guide", "Question", "guide_to"]


class Guide(Prompter, Explainer): ...


def guide_to(game: Game) -> Guide:
    guide: Guide = type("Guide", (type(prompter_for(game)), type(explainer_for(game))), {})(game)
    return guide
