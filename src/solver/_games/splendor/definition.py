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
_LEVELS = {  # by seat count
    2: {6: Handicap(70), 7: Handicap(4_000)},
    3: {
        3: Handicap(8, greedy_share=0.64),
        4: Handicap(8, greedy_share=0.44),
        5: Handicap(8, greedy_share=0.24),
        6: Handicap(8, greedy_share=0.04),
        7: Handicap(150),
    },
    4: {
        3: Handicap(8, greedy_share=0.64),
        4: Handicap(8, greedy_share=0.45),
        5: Handicap(8, greedy_share=0.26),
        6: Handicap(8, greedy_share=0.1),
        7: Handicap(24),
    },
}

DEFINITION = GameDefinition(
    game=Splendor,
    notation=SplendorNotation,
    presentation=SplendorPresentation,
    prompter=SplendorPrompter,
    explainer=SplendorExplainer,
    corrections=SplendorCorrections,
    training=SplendorTraining,
    tuning=Tuning(_MARGINS, _LEVELS, clock_pace=7.0, clock_late_emphasis=2.0),
    networks=Path(__file__).with_name("networks"),
)
