"""Splendor. definition.py lists what it supplies, and game.py is the bridge to its core."""
