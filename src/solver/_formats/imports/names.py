"""Turns players' names, which may be any text, into tags that are safe to print and to save."""

from collections.abc import Iterable

from solver._errors import InputError
from solver._model.position import Position
from solver._model.record import Record

LONGEST = 60
_JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and emoji are spelled


def name_tags(start: Position, names: Iterable[str]) -> dict[str, str]:
    tags = {}
    for seat, given in enumerate(names, 1):
        key, name = f"p{seat}", _plain(given)
        for value in (name, f"named {name}") if name else ():
            if _stays_a_tag(start, key, value):
                tags[key] = value
                break
    return tags


def _plain(name: str) -> str:
    printable = "".join(c for c in name if c.isprintable() or c.isspace() or c in _JOINERS)
    # A plain # would start a comment. `tidy` makes the wide one equal to it again.
    return " ".join(printable.replace("#", "\uff03").split())[:LONGEST].rstrip()


def _stays_a_tag(start: Position, key: str, value: str) -> bool:
    """Only the reader knows what it would take for a move, such as `p1: take wug`."""
    from solver._formats.records import loads  # which imports this package

    try:
        return key in loads(str(Record(start, {key: value}))).tags
    except InputError:
        return False
