"""Decides which of a record's `key: value` lines are tags, and which are moves with a label."""

import re
from collections import Counter

from solver._errors import InputError
from solver._formats.labels import is_round
from solver._formats.statements import Statement, key_and_value
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.record import FORMAT, UNDONE, UNPLAYED
from solver._model.tags import MARK, SEAT, is_usual, likeness, may_label, needs_mark
from solver.text import MAX_TEXT, quote, tidy

_VERSION = re.compile(r"\d+")


def read_tag(text: str, words: Vocabulary) -> dict[str, str]:
    """The tag that a line gives. The record's own format is checked, and is no tag."""
    key, value = key_and_value(text)
    if _is_marked(words, key, value):
        key = key.removeprefix(MARK)
    if key != "format":
        return {key: value}
    if not _VERSION.fullmatch(value):
        return {"game format": value}
    if value not in map(str, range(1, FORMAT + 1)):
        cause = f"this release reads formats 1 to {FORMAT}, not {quote(value)}; upgrade solver"
        raise InputError("format", cause)
    return {}


def _is_marked(words: Vocabulary, key: str, value: str) -> bool:
    return key.startswith(MARK) and needs_mark(words, key.removeprefix(MARK), value)


def sort_tags(lines: list[Statement], words: Vocabulary) -> list[int]:
    """Makes a move of each tag that might be one. Gives the lines of those left in some doubt."""
    pairs = {at: key_and_value(line.text) for at, line in enumerate(lines) if line.kind == "tag"}
    tags = {
        at: likeness(words, key, value)
        for at, (key, value) in pairs.items()
        if key not in (UNPLAYED, UNDONE) and not _is_marked(words, key, value)
    }
    uses = Counter(key for key, _ in pairs.values())
    # One move under a label, or a seat with that name, shows what its other lines are.
    labels = {_family(pairs[at][0]) for at in tags if tags[at]}
    labels |= {tidy(value[:MAX_TEXT]) for key, value in pairs.values() if SEAT.fullmatch(key)}
    # A saved record gives its format, then its tags, then moves without labels.
    headed = "format" in uses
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
        repeated = uses[key] > 1 and not is_usual(key)
        labelled = placed and may_label(key) and (repeated or _family(key) in labels)
        if seats and (not like or (like < Likeness.FULL and saved and uses[key] == 1)):
            doubts += [line.line] * bool(like)
        elif like or labelled:
            lines[at], begun = line._replace(kind="move"), placed
        elif placed and _is_doubtful(words, key, value, headed and not begun):
            doubts.append(line.line)
    return doubts


def _is_doubtful(words: Vocabulary, key: str, value: str, in_header: bool) -> bool:
    """Whether a tag below the position could still be a move, such as one in another language."""
    if not value or in_header:
        return False
    said = tidy(value[:MAX_TEXT]).split()
    is_move = all(words.is_verb(word) or words.is_term(word) for word in said)
    return not is_usual(key) or (is_move and not value.isdigit() and not value.istitle())


def _family(key: str) -> str:
    """`turn 1` and `turn 2` are one label, and so are `p1` and `p2`."""
    return re.sub(r"\d+", "1", key) if is_round(key) or SEAT.fullmatch(key) else key
