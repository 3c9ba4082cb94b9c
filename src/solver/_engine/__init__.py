"""Searches positions and ranks their moves. Start with engine.py."""
