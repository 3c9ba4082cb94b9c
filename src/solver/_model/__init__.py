"""Positions, moves and records: the same for every game."""
