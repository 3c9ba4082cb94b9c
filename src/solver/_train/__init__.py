"""Trains a network by self-play. Only model.py imports PyTorch, and trainer.py imports it."""
