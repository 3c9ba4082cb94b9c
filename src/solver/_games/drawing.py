"""Boards as SVG."""

from collections.abc import Sequence

from solver._games.boards import Board, Parts


def draw(game: str, board: Board, mark: Parts | None = None, caption: Sequence[str] = ()) -> str:
    """`mark` is a move to point out, and the caption's lines stand below the board."""
    raise NotImplementedError
