"""Splendor as the registry knows it, with the constants fitted to its networks."""

from pathlib import Path

from solver._games.registry import GameDefinition
from solver._games.splendor.corrections import SplendorCorrections
from solver._games.splendor.explainer import SplendorExplainer
from solver._games.splendor.game import Splendor
from solver._games.splendor.notation import SplendorNotation
from solver._games.splendor.presentation import SplendorPresentation
from solver._games.splendor.prompter import SplendorPrompter
from solver._games.splendor.training import SplendorTraining
from solver._games.tuning import Handicap, MarginFit, Tuning

_MARGINS = {
    "mcts": MarginFit(1.15, 0.3, 0.2, 0.12, 1.5, 0.15),
    "expectimax": MarginFit(1.0, 0.3, 0.2, 0.17, 2.8, 0.2),
}
_LEVELS = {  # for three and four seats; two use the defaults
    3: Handicap(8, greedy_share=0.62),
    4: Handicap(8, greedy_share=0.4),
    5: Handicap(8, greedy_share=0.18),
    6: Handicap(16),
    7: Handicap(400),
}

DEFINITION = GameDefinition(
    game=Splendor,
    notation=SplendorNotation,
    presentation=SplendorPresentation,
    prompter=SplendorPrompter,
    explainer=SplendorExplainer,
    corrections=SplendorCorrections,
    training=SplendorTraining,
    tuning=Tuning(_MARGINS, levels=dict.fromkeys((3, 4), _LEVELS), clock_pace=4.5),
    networks=Path(__file__).with_name("networks"),
)
