"""Opens the pickles of earlier releases. No code imports this module; only those pickles name it.

They name things that have moved or changed since:

    solver._position          the functions below, which rebuild positions, moves and records
    solver._analysis.report   Analysis and RankedMove; _analysis.py points that name here
    solver._games.errors      ClashError and RefusalError; _games/__init__.py points it at _errors

Today's pickles of positions, moves and records name only the public classes.
"""

# ruff: noqa: SLF001

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from solver._engine import report
from solver._engine.report import Analysis
from solver._model.nodes import replay_struck_out
from solver._model.position import Move, Position
from solver._model.record import Record

__all__ = ["Analysis", "RankedMove"]

parse = _restore = _restore_custom = Position._from_pickle
_restore_move = _restore_draw = Move._from_pickle


def _restore_record(
    start: Position, tags: Mapping[str, str], comment: str, rows: list[tuple[Any, ...]]
) -> Record:
    """These rows do not say which lines are played, so every line that is legal is played."""
    unplayed_rows = [
        (parent, text, undone, (line_comment, ()), line, joined, False)
        for parent, text, undone, line_comment, line, joined in rows
    ]
    record = Record._from_pickle(start, tags, (comment, ()), unplayed_rows)
    replay_struck_out(record.root)
    return record


class RankedMove(report.RankedMove):
    """A ranked move without `margin`. It gets the widest margin, and becomes today's class."""

    __slots__ = ()

    def __setstate__(self, state: list[Any]) -> None:
        object.__setattr__(self, "__class__", report.RankedMove)
        for field, value in zip(fields(self), [*state, 1.0], strict=True):
            object.__setattr__(self, field.name, value)
