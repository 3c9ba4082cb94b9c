"""The games: one folder each, and the interfaces that a game implements.

`registry.GameDefinition` lists those interfaces, and is the place to start reading.
"""
