"""City of Glass as the registry knows it, with the constants fitted to its networks."""

from pathlib import Path

from solver._games.glass.corrections import GlassCorrections
from solver._games.glass.explainer import GlassExplainer
from solver._games.glass.game import Glass
from solver._games.glass.notation import GlassNotation
from solver._games.glass.presentation import GlassPresentation
from solver._games.glass.prompter import GlassPrompter
from solver._games.glass.training import GlassTraining
from solver._games.registry import GameDefinition
from solver._games.tuning import MarginFit, Tuning

_MARGINS = {
    "mcts": MarginFit(1.4, 0.8, 0.1, 0.17, 0.85, 0.3),
    "expectimax": MarginFit(0.7, 0.3, 0.2, 0.18, 0.9, 0.1),
}

DEFINITION = GameDefinition(
    game=Glass,
    notation=GlassNotation,
    presentation=GlassPresentation,
    prompter=GlassPrompter,
    explainer=GlassExplainer,
    corrections=GlassCorrections,
    training=GlassTraining,
    tuning=Tuning(_MARGINS),
    networks=Path(__file__).with_name("networks"),
)
