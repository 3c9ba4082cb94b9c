"""The types of `position.board` and `move.parts` in Lions of Lydia."""

from solver._games.lydia.board import (
    Board,
    Card,
    Colour,
    Gate,
    Goods,
    Merchant,
    Player,
    Scoring,
    Stage,
)
from solver._games.lydia.parts import Action, Parts

__all__ = [
    "Action",
    "Board",
    "Card",
    "Colour",
    "Gate",
    "Goods",
    "Merchant",
    "Parts",
    "Player",
    "Scoring",
    "Stage",
]
