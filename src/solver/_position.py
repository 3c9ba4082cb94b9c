"""The names that pickles of positions, moves and records hold. They stay here in every release."""

from solver._model.position import _restore, _restore_custom, _restore_draw, _restore_move
from solver._model.position import read_position as parse
from solver._model.record import _restore_record

__all__ = [
    "_restore",
    "_restore_custom",
    "_restore_draw",
    "_restore_move",
    "_restore_record",
    "parse",
]
