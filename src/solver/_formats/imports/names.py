"""Turns players' names, which may be any text, into tags that are safe to print and to save."""

import unicodedata
from collections.abc import Iterable

from solver.text import uncoloured

LONGEST = 60
_JOINERS = "\u200c\u200d"  # invisible, but part of how Persian and emoji are spelled


def name_tags(names: Iterable[str]) -> dict[str, str]:
    return {f"p{seat}": name for seat, name in enumerate(map(_plain, names), 1) if name}


def _plain(name: str) -> str:
    name = unicodedata.normalize("NFC", uncoloured(name))
    printable = "".join(c for c in name if c.isprintable() or c.isspace() or c in _JOINERS)
    # A plain # would start a comment. `tidy` makes the wide one equal to it again.
    return " ".join(printable.replace("#", "\uff03").split())[:LONGEST].rstrip()
