"""Splendor: its cards, notation and board."""
