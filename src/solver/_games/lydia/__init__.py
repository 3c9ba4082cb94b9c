"""Lions of Lydia. definition.py lists its interfaces, and board.py has its vocabulary."""
