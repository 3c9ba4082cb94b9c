"""Which `key: value` lines could be taken for moves. The reader and the writer share this rule."""

import re
from collections.abc import Iterable

from solver._games import GAMES
from solver._games.vocabulary import Likeness, Vocabulary
from solver.text import MAX_TEXT, tidy

MARK = "tag/"  # before a key, it says that the line is no move; no key holds a slash
SEAT = re.compile(r"(?:p|seat ?|player ?)(\d)")
ROUND = re.compile(
    r"(?:round|turn|move)(?: \S+| ?\d+ of \d+)|(?:round|turn|move|r|t)\d+[ab]?"
    r"|\d+(?:st|nd|rd|th) (?:round|turn|move)"
)
_TIME = r"(?:\d{4}-\d\d-\d\d )?\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?"
# What people add to a move. A bracket that is never closed runs to the end of the line.
REMARK = re.compile(
    rf"//.*|\((?:[^()]|\([^()]*+\))++\)?|\[[^][]++\]?|\{{[^{{}}]++\}}?|[!?]+"
    rf"|(?:@ ?|\bat )?(?<![\w.:]){_TIME}(?!\w)",
    re.IGNORECASE,
)

_REMARKS = re.compile(r"(?:note|comment|remark|annotation)s?(?: \d+)?")
# These label no move.
_PROSE = re.compile(
    r"result|event|site|title|version|format|game format"
    r"|deal seed|advice for|match game|effort [ab]"
    rf"|(?:description|summary|opening|plan|termination)s?(?: \d+)?|{_REMARKS.pattern}"
)
# Tags unless they hold a move in full.
_FACTS = re.compile(
    r"(?:\w+ )?(?:date|time|day|year|duration|length|venue|location|room|club|league|tournament"
    r"|season|group|match|game|table|board|deck|edition|variant|rules|mode|level|seed|id"
    r"|source|url|link|author|annotator|players|seats|winner|loser|score|points|rating|elo|rank"
    r"|colou?r|status)s?(?: \d+)?"
)
# These may label a move too. Each is a tag with a name, or with a number.
_PERSONS = re.compile(r"opponent|dealer|first|second|start|(?:first |start )?player|white|black")
_COUNTS = re.compile(r"(?:round|turn|move)s?")
_NAME = re.compile(r"[A-Z][a-z]*(?: [^\d]*|(?: \(.*))?|(?i:level ?\d+|human|p\d)")
_POSITION_KEY = re.compile(
    rf"(?!{MARK})(?:\w+ )?(?:position|start|setup|board|opening|fen|puzzle)(?: \d+)?"
    rf"|{'|'.join(GAMES)}"
)


def needs_mark(words: Vocabulary, key: str, value: str) -> bool:
    """Whether a line, with its key in lower case, may be read as something other than a tag."""
    if holds_position(key, value):
        return True
    return likeness(words, key, value) > Likeness.NONE or is_bare_move(words, value)


def seated(tags: Iterable[tuple[str, str]]) -> set[str]:
    """The names that tags give to seats, tidied. As a key, each is the label of a move."""
    return {tidy(value[:MAX_TEXT]) for key, value in tags if SEAT.fullmatch(key)}


def is_usual(key: str) -> bool:
    return any(keys.fullmatch(key) for keys in (_PROSE, _FACTS, _PERSONS, _COUNTS, SEAT))


def is_prose(key: str) -> bool:
    return bool(_PROSE.fullmatch(key))


def is_remark(key: str) -> bool:
    return bool(_REMARKS.fullmatch(key))


def may_label(key: str) -> bool:
    """Whether the key could be a player's name or a round."""
    return not (_PROSE.fullmatch(key) or _FACTS.fullmatch(key))


def holds_position(key: str, value: str) -> bool:
    begins = key == "position" and value.lower().startswith(GAMES)
    return begins or (value.count("=") > 2 and bool(_POSITION_KEY.fullmatch(key)))


def likeness(words: Vocabulary, key: str, value: str) -> Likeness:
    """How much the line looks like a move, with or without a label."""
    if _PROSE.fullmatch(key) or (_COUNTS.fullmatch(key) and value.isdigit()):
        return Likeness.NONE
    value = value[: MAX_TEXT // 2]
    # The colon may be that of a time, as in `take wur 19:32`.
    timed = re.search(r" \d\d?$", key) and re.match(r"\d\d(?!\d)", value)
    if timed and (found := text_likeness(words, f"{key}:{value}")):
        return found
    found = text_likeness(words, value)
    if ROUND.fullmatch(key):
        return max(found, Likeness(bool(value)))
    if any(map(words.is_verb, words.uninflected(key).split())) and value:
        found = max(found, text_likeness(words, f"{key} {value}"))
    elif any(map(words.is_compact, key.split())) and not SEAT.fullmatch(key):
        found = max(found, Likeness.SOME)
    is_name = (SEAT.fullmatch(key) or _PERSONS.fullmatch(key)) and _NAME.fullmatch(value)
    if found < Likeness.FULL and (is_name or _FACTS.fullmatch(key)):
        return Likeness.NONE
    return found


def text_likeness(words: Vocabulary, text: str) -> Likeness:
    """That of text with its remarks left out, or of any part of it that follows a name."""
    bare = tidy(REMARK.sub(" ", text)) or tidy(text.strip("0123456789:"))
    return max(map(words.likeness, {bare, *bare.split(": ")}))


def is_bare_move(words: Vocabulary, value: str) -> bool:
    """`take wug` and `wug` are, but not the `UK` of a location or the `4.5` of a rating."""
    said = tidy(value[:MAX_TEXT])
    short = value.islower() and said.isalpha() and words.is_compact(said)
    return short or (has_only_terms(words, said) and words.likeness(said) is Likeness.FULL)


def has_only_terms(words: Vocabulary, text: str) -> bool:
    return all(words.is_verb(word) or words.is_term(word) for word in text.split())
