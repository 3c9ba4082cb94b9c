"""Lions of Lydia as the registry knows it, with the constants fitted to its networks."""

from pathlib import Path

from solver._games.lydia.corrections import LydiaCorrections
from solver._games.lydia.explainer import LydiaExplainer
from solver._games.lydia.game import Lydia
from solver._games.lydia.notation import LydiaNotation
from solver._games.lydia.presentation import LydiaPresentation
from solver._games.lydia.prompter import LydiaPrompter
from solver._games.lydia.training import LydiaTraining
from solver._games.registry import GameDefinition
from solver._games.tuning import Handicap, MarginFit, Tuning

_MARGINS = {
    "mcts": MarginFit(0.57, 0.8, 0.2, 0.175, 0.875, 0.1),
    "expectimax": MarginFit(0.55, 0.5, 0.2, 0.26, 1.3, 0.1),
}
_LEVELS = {
    3: Handicap(8, greedy_share=0.66),
    4: Handicap(8, greedy_share=0.53),
    5: Handicap(8, greedy_share=0.4),
    6: Handicap(8, greedy_share=0.18),
    7: Handicap(120),
}
# Two seats have a stronger network of their own.
_TWO_SEAT_LEVELS = _LEVELS | {
    5: Handicap(8, greedy_share=0.42),
    6: Handicap(8, greedy_share=0.22),
    7: Handicap(40),
}

DEFINITION = GameDefinition(
    game=Lydia,
    notation=LydiaNotation,
    presentation=LydiaPresentation,
    prompter=LydiaPrompter,
    explainer=LydiaExplainer,
    corrections=LydiaCorrections,
    training=LydiaTraining,
    tuning=Tuning(_MARGINS, levels={2: _TWO_SEAT_LEVELS, 3: _LEVELS, 4: _LEVELS}),
    networks=Path(__file__).with_name("networks"),
)
