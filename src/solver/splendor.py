"""The types of `position.board` and `move.parts` in Splendor."""

from solver._games.splendor.board import Board, Card, Colour, Gems, Noble, Player, Reserved
from solver._games.splendor.parts import Action, Parts

__all__ = ["Action", "Board", "Card", "Colour", "Gems", "Noble", "Parts", "Player", "Reserved"]
