"""What the reader and the writer of records both need to know about `key: value` lines."""

import re

from solver._games.registry import game_names
from solver._games.vocabulary import Likeness, Vocabulary

# No key holds a slash, so neither prefix can be part of one.
TAG_PREFIX = "tag/"  # the line is a tag, whatever it looks like
JSON_PREFIX = "json/"  # the same, and its value is a JSON string
UNPLAYED, UNDONE = "unplayed", "undone"  # keys of moves that are kept, but not played

# One to four words. The later ones are letters or a number, so that `buy w5:3w7k` is no tag.
TAG_KEY = re.compile(r"[a-z][\w.-]*(?: (?:[a-z]+|\d+|p\d)){0,3}", re.IGNORECASE)
SEAT = re.compile(r"(?:p|seat ?|player ?)(\d)")
REMARK_KEY = re.compile(r"(?:note|comment|remark|annotation)s?(?: \d+)?")
# The program reads these, so each has one value. Any other key has a line for each of its values.
SINGLE_VALUE_KEY = re.compile(
    r"p\d|result|termination|date|title|game format"
    r"|deal seed|advice for|match game|effort [ab]|forfeit cause"
)
# Keys of free text, which may well mention a move. They are never a player's name.
TEXT_KEY = re.compile(
    r"result|event|site|title|version|format|game format|deal seed|advice for|match game"
    r"|effort [ab]|(?:description|summary|opening|plan|termination)s?(?: \d+)?"
    rf"|{REMARK_KEY.pattern}"
)
# Keys of short facts, such as `board: 3` or `location: UK`, which resemble short forms by chance.
_FACT_KEY = re.compile(
    r"(?:\w+ )?(?:date|time|day|year|duration|length|venue|location|room|club|league|tournament"
    r"|season|group|match|game|table|board|deck|edition|variant|rules|mode|level|seed|id"
    r"|source|url|link|author|annotator|players|seats|winner|loser|score|points|rating|elo|rank"
    r"|colou?r|status)s?(?: \d+)?"
)
_PERSON_KEY = re.compile(
    rf"{SEAT.pattern}|opponent|dealer|first|second|start|(?:first |start )?player|white|black"
)
_COUNT_KEY = re.compile(r"(?:round|turn|move)s?")
# `Ruby`, `Ruby Smith`, `B (greedy)`, `level 4`, `human` or `p2`.
_PERSON = re.compile(r"[A-Z][a-z]*(?: [^\d]*| \(.*)?|(?i:level ?\d+|human|p\d)")
_POSITION_KEY = re.compile(r"(?:\w+ )?(?:position|start|setup|board|opening|fen|puzzle)(?: \d+)?")


def is_common_key(key: str) -> bool:
    return any(keys.fullmatch(key) for keys in (TEXT_KEY, _FACT_KEY, _PERSON_KEY, _COUNT_KEY))


def holds_position(key: str, value: str) -> bool:
    """As in `start: splendor L3=...`, of which later lines may hold the rest."""
    names_game = key == "position" and value.lower().startswith(game_names())
    labelled = key in game_names() or bool(_POSITION_KEY.fullmatch(key))
    return names_game or (labelled and value.count("=") > 2)


def resembles_move(words: Vocabulary, key: str, value: str) -> bool:
    """Whether the line could be a move, perhaps after a label. The key is in lower case."""
    if words.is_only_a_move(value):
        return True
    if TEXT_KEY.fullmatch(key) or (_COUNT_KEY.fullmatch(key) and value.isdigit()):
        return False
    if begins_with_move(words, key, value):
        return True
    if words.is_verb(key) and value and words.likeness(f"{key} {value}"):  # `take: wxg`
        return True
    if _FACT_KEY.fullmatch(key) or (_PERSON_KEY.fullmatch(key) and _PERSON.fullmatch(value)):
        return words.likeness(value) is Likeness.FULL
    return bool(words.likeness(value))


def begins_with_move(words: Vocabulary, key: str, value: str) -> bool:
    """Whether the key is itself a move: `take wug 19:32`, `take: wug` or `take wug Bob: rr`."""
    if re.search(r" \d\d?$", key) and re.match(r"\d\d(?!\d)", value):  # the colon of a time
        return bool(words.likeness(f"{key}:{value}"))
    has_verb = any(map(words.is_verb, words.with_base_verbs(key).split()))
    return has_verb and not value.isdigit() and words.likeness(f"{key} {value}") is Likeness.FULL
