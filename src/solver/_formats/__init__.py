"""Reads the files that hold games."""
