"""Ranks the moves of a position."""
