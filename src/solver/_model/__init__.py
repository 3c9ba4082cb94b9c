"""Positions, moves and records: the same for every game. Start with position.py and record.py."""
