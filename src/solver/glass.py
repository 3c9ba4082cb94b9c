"""The types of `position.board` and `move.parts` in City of Glass."""

from solver._games.glass.board import Amounts, Board, Contract, Decks, Kind, Noble, Player
from solver._games.glass.parts import Action, Parts

__all__ = ["Action", "Amounts", "Board", "Contract", "Decks", "Kind", "Noble", "Parts", "Player"]
