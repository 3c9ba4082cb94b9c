"""Learns a network by self-play. Only model.py and progress.py need the optional libraries."""
