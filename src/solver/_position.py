"""The names that pickles of positions and moves hold. They stay here in every release."""

from solver._model.position import _restore, _restore_custom, _restore_draw, _restore_move
from solver._model.position import read_position as parse

__all__ = ["_restore", "_restore_custom", "_restore_draw", "_restore_move", "parse"]
