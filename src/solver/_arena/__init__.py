"""Measures strength: the engine protocol, and rated matches between any players."""
