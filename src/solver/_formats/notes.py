"""Warnings about a record that reads, but perhaps not as its author meant."""

import re

from solver._formats.statements import Statement
from solver._games.fields import read_fields
from solver._games.vocabulary import Vocabulary
from solver._model.nodes import Node
from solver._model.position import Position
from solver._model.record import Record
from solver._model.tags import text_likeness
from solver.text import listing

_NUMBERED = re.compile(r"\d+[.):]? (.{1,80})$")
_MOST_LISTED = 5  # line numbers in a note


def tag_notes(lines: list[int]) -> list[str]:
    return _read_as("tag", lines)


def comment_notes(lines: list[Statement], words: Vocabulary) -> list[str]:
    """`#1 take wug` is a comment, but was hardly meant as one."""
    others = {one.line for one in lines if one.kind != "comment"}
    numbered = ((one.line, _NUMBERED.match(one.text)) for one in lines if one.line not in others)
    moves = [line for line, move in numbered if move and text_likeness(words, move[1])]
    return _read_as("comment", moves)


def _read_as(kind: str, lines: list[int]) -> list[str]:
    if not lines:
        return []
    more = [f"{len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
    numbers = listing([*map(str, lines[:_MOST_LISTED]), *more])
    if len(lines) == 1:
        return [f"Line {numbers} is read as a {kind}, not as a move."]
    return [f"Lines {numbers} are read as {kind}s, not as moves."]


def position_notes(record: Record) -> list[str]:
    """A position that is no correction of the one before it leaves that one unused."""
    nodes = [node for node in record.mainline() if not node.moves and _is_unrelated(node)]
    if not nodes:
        return []
    return [
        f"The record holds {len(nodes) + 1} unrelated positions, and only the last, "
        f"on line {nodes[-1].line}, is used. Give each a file of its own."
    ]


def _is_unrelated(node: Node) -> bool:
    """Whether most of the table changes, or much of it with no move since the last position."""
    assert node.parent
    old, new = _items(node.parent.position), _items(node.position)
    changed = {field for field, *_ in old ^ new}
    return 2 * len(old & new) < len(old) or (not node.parent.moves and len(changed) > 4)


def _items(position: Position) -> set[tuple[str, int, str]]:
    fields = read_fields(str(position))[1]
    return {(key, *item) for key in fields for item in enumerate(fields[key].split(","))}
