"""Decides which of a record's `key: value` lines are tags, and which are moves with a label."""

import re
from collections import Counter

from solver._errors import InputError, NotationError
from solver._formats.labels import is_round
from solver._formats.statements import Statement, key_and_value
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.record_text import FORMAT, UNDONE, UNPLAYED
from solver._model.tags import (
    MARK,
    SEAT,
    has_only_terms,
    is_bare_move,
    is_prose,
    is_remark,
    is_usual,
    likeness,
    may_label,
    seated,
)
from solver.text import MAX_TEXT, quote, tidy

_VERSION = re.compile(r"\d+")


def read_tag(text: str) -> dict[str, str]:
    """The tag that a line gives. The record's own format is checked, and is no tag."""
    key, value = key_and_value(text)
    key = key.removeprefix(MARK)
    if key != "format":
        return {key: value}
    if not _VERSION.fullmatch(value):
        return {"game format": value}
    if value not in map(str, range(1, FORMAT + 1)):
        cause = f"this release reads formats 1 to {FORMAT}, not {quote(value)}; upgrade solver"
        raise InputError("format", cause)
    return {}


def sort_tags(lines: list[Statement], words: Vocabulary) -> list[int]:
    """Makes a move of each tag that might be one. Gives the lines of those left in some doubt."""
    pairs = {at: key_and_value(line.text) for at, line in enumerate(lines) if line.kind == "tag"}
    tags = {
        at: likeness(words, key, value)
        for at, (key, value) in pairs.items()
        if key not in (UNPLAYED, UNDONE) and not key.startswith(MARK)
    }
    uses = Counter(pairs[at][0] for at in tags)
    # Names take turns, so one key that comes twice is no sign of moves.
    repeated = {key for key in uses if uses[key] > 1 and not is_usual(key)}
    # One move under a label, or a seat with that name, shows what its other lines are.
    labels = {_family(pairs[at][0]) for at in tags if tags[at]}
    labels |= seated(pairs.values())
    labels |= repeated if len(repeated) > 1 else set()
    # A saved record gives its format, then its tags, then moves without labels.
    headed = any(key == "format" and value.isdigit() for key, value in pairs.values())
    saved = headed and any(line.kind == "move" for line in lines)
    doubts, seen, placed, begun = [], set(), False, False
    for at, line in enumerate(lines):
        placed = placed or line.kind == "position"
        begun = begun or (placed and line.kind == "move")
        if at not in tags:
            continue
        (key, value), like = pairs[at], tags[at]
        seats = bool(SEAT.fullmatch(key)) and not begun and key not in seen
        seen.add(key)
        labelled = placed and may_label(key) and not labels.isdisjoint([key, _family(key)])
        if seats and (not like or (like < Likeness.FULL and saved and uses[key] == 1)):
            doubts += [line.line] * bool(like)
        elif like or labelled:
            lines[at], begun = line._replace(kind="move"), placed
        elif headed and not begun:
            doubts += [line.line] * is_bare_move(words, value)
        elif placed and value:
            if is_bare_move(words, value) and not is_remark(key):
                lines[at], begun = _as_move(line, key), True
            elif _is_doubtful(words, key, value):
                doubts.append(line.line)
    return doubts


def _as_move(line: Statement, key: str) -> Statement:
    """`Day: wug` has a name before it. `Opening: wug` may only tell of a move on another line."""
    if not is_prose(key):
        return line._replace(kind="move")
    cause = f"this may be a move or a tag; write a move alone, or begin a tag with `{MARK}`"
    raise NotationError(cause, line=line.line)


def _is_doubtful(words: Vocabulary, key: str, value: str) -> bool:
    """Whether a tag among the moves could still be one, such as a move in another language."""
    is_plain = value.isdigit() or value.istitle() or key in ("version", "format")
    return not is_usual(key) or (has_only_terms(words, tidy(value[:MAX_TEXT])) and not is_plain)


def _family(key: str) -> str:
    """`turn 1` and `turn 2` are one label, and so are `p1` and `p2`."""
    return re.sub(r"\d+", "1", key) if is_round(key) or SEAT.fullmatch(key) else key
