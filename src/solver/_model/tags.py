"""Which `key: value` lines could be taken for moves. The reader and the writer share this rule."""

import re

from solver._games import GAMES
from solver._games.vocabulary import Likeness, Vocabulary
from solver.text import MAX_TEXT, tidy

MARK = "tag "  # before a key, it says that the line is no move
SEAT = re.compile(r"(?:p|seat ?|player ?)(\d)")
_TIME = r"(?:\d{4}-\d\d-\d\d )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
# What people add to a move. A bracket that is never closed runs to the end of the line.
REMARK = re.compile(
    rf"//.*|\((?:[^()]|\([^()]*+\))++\)?|\[[^][]++\]?|\{{[^{{}}]++\}}?|[!?]+"
    rf"|(?:@ ?|\bat )?(?<![\w.:]){_TIME}(?!\w)",
    re.IGNORECASE,
)

# Tags whatever they hold.
_PROSE = re.compile(
    r"result|event|site|title|format|game format|deal seed|advice for|match game|effort [ab]"
    r"|(?:note|comment|remark|annotation|description|summary|opening|plan|termination)s?(?: \d+)?"
)
# Tags unless they hold a move in full.
_FACTS = re.compile(
    r"(?:\w+ )?(?:date|time|day|year|duration|length|venue|location|room|club|league|tournament"
    r"|season|group|match|game|table|board|deck|edition|version|variant|rules|mode|level|seed|id"
    r"|source|url|link|author|annotator|players|seats|opponent|dealer|first|start|winner|loser"
    r"|score|points|rating|elo|rank|colou?r|status|round|turn|move)s?"
)
_CAPITALISED = re.compile(r"[A-Z][a-z]*(?: [^\d]*|(?: \(.*))?")


def needs_mark(words: Vocabulary, key: str, value: str) -> bool:
    """Whether a line, with its key in lower case, may be read as something other than a tag."""
    if key.startswith(MARK) and needs_mark(words, key.removeprefix(MARK), value):
        return True
    return holds_position(key, value) or likeness(words, key, value) > Likeness.NONE


def is_usual(key: str) -> bool:
    return bool(_PROSE.fullmatch(key) or _FACTS.fullmatch(key))


def holds_position(key: str, value: str) -> bool:
    return key == "position" and (value.count("=") > 1 or value.lower().startswith(GAMES))


def likeness(words: Vocabulary, key: str, value: str) -> Likeness:
    """How much the line looks like a move, with or without a label."""
    if _PROSE.fullmatch(key):
        return Likeness.NONE
    value = value[: MAX_TEXT // 2]
    # The colon may be that of a time, as in `take wur 19:32`.
    timed = re.search(r" \d\d?$", key) and re.match(r"\d\d(?!\d)", value)
    if timed and (found := _likeness(words, f"{key}:{value}")):
        return found
    found = _likeness(words, value)
    if words.is_verb(key.partition(" ")[0]) and not re.fullmatch(r"move \d+", key):
        found = max(found, _likeness(words, f"{key} {value}"))
    elif any(map(words.is_compact, key.split())) and not SEAT.fullmatch(key):
        found = max(found, Likeness.SOME)
    is_name = SEAT.fullmatch(key) and _CAPITALISED.fullmatch(value)
    if found < Likeness.FULL and (is_name or _FACTS.fullmatch(key)):
        return Likeness.NONE
    return found


def _likeness(words: Vocabulary, text: str) -> Likeness:
    bare = tidy(REMARK.sub(" ", text))
    return words.likeness(bare or tidy(text.strip("0123456789:")))
