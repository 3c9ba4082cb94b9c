"""The text form of a record: its writer, and the syntax that the reader in `_formats` shares.

People type records too, so a line such as `Ann: take wug` may be a tag or a move. The writer puts
a prefix on any tag that the reader could mistake, so that every record reads back the same.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import Any, NamedTuple, Self, TypeAlias

from solver._errors import InputError
from solver._games.registry import game_names, prompter_for
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.nodes import Node, Unplayed
from solver._model.position import Position, unpack_position
from solver._text import quote, tidy

FORMAT = 2  # a record without variations is written as format 1, which older releases read
MAX_INDENT = 8
JSON_COMMENT = "#json "  # begins a comment that is written as a JSON string

# Control codes but the tab, line separators, overrides of text direction, and lone surrogates.
# Each could break a line, act on a terminal, or fail to encode.
_UNSAFE = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# Tags.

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


def vocabulary_for(position: Position) -> Vocabulary:
    """The words of the moves of the position's game."""
    game, _ = unpack_position(position)
    return Vocabulary(prompter_for(game))


def is_common_key(key: str) -> bool:
    """Whether people often use the key for a tag, so that it is unlikely to be a player's name."""
    return any(keys.fullmatch(key) for keys in (TEXT_KEY, _FACT_KEY, _PERSON_KEY, _COUNT_KEY))


def holds_position(key: str, value: str) -> bool:
    """Whether the value begins a position, as in `start: splendor L3=...`."""
    names_game = key == "position" and value.lower().startswith(game_names())
    labelled = key in game_names() or bool(_POSITION_KEY.fullmatch(key))
    return names_game or (labelled and value.count("=") > 2)


def resembles_move(vocabulary: Vocabulary, key: str, value: str) -> bool:
    """Whether the line could be a move, perhaps after a label. The key is in lower case."""
    if vocabulary.is_only_a_move(value):
        return True
    if TEXT_KEY.fullmatch(key) or (_COUNT_KEY.fullmatch(key) and value.isdigit()):
        return False
    if begins_with_move(vocabulary, key, value):
        return True
    if vocabulary.is_verb(key) and value and vocabulary.likeness(f"{key} {value}"):  # `take: wxg`
        return True
    if _FACT_KEY.fullmatch(key) or (_PERSON_KEY.fullmatch(key) and _PERSON.fullmatch(value)):
        return vocabulary.likeness(value) is Likeness.FULL
    return bool(vocabulary.likeness(value))


def begins_with_move(vocabulary: Vocabulary, key: str, value: str) -> bool:
    """Whether the key is itself a move: `take wug 19:32`, `take: wug` or `take wug Bob: rr`."""
    if re.search(r" \d\d?$", key) and re.match(r"\d\d(?!\d)", value):  # the colon of a time
        return bool(vocabulary.likeness(f"{key}:{value}"))
    has_verb = any(map(vocabulary.is_verb, vocabulary.with_base_verbs(key).split()))
    return (
        has_verb and not value.isdigit() and vocabulary.likeness(f"{key} {value}") is Likeness.FULL
    )


# Comments.

# What a line of a node's comment follows: the node's own line (OWN_LINE), the root's tag with
# that key, or the bracket that closes the node's nth alternative. ABOVE comes before the node.
Anchor: TypeAlias = str | int
ABOVE, OWN_LINE = "<above>", "<own line>"


class CommentPlace(NamedTuple):
    anchor: Anchor
    inline: bool = False  # on the anchor's line, rather than below it


class PlacedComment(str):
    """A comment that was read from text, with the place of each of its lines.

    A comment that is edited becomes a plain `str` again, and is written in the usual place.
    """

    places: tuple[CommentPlace, ...]

    @classmethod
    def of(cls, lines: Sequence[tuple[str, CommentPlace]]) -> Self:
        comment = cls("\n".join(text for text, _ in lines))
        comment.places = tuple(place for text, place in lines for _ in text.split("\n"))
        return comment

    def __reduce__(self) -> tuple[Any, ...]:
        """A pickle gets the plain text, so that it does not depend on this class."""
        return str, (str(self),)


class _Comments:
    """The lines of one node's comment, by anchor."""

    def __init__(self, comment: str, anchors: Sequence[Anchor], usual: CommentPlace) -> None:
        """A line whose place is not among `anchors`, as after an edit, goes in the usual one."""
        self._lines: dict[Anchor, list[tuple[str, bool]]] = {}
        if not comment:
            return
        places = comment.places if isinstance(comment, PlacedComment) else repeat(usual)
        texts = _join_surrogates(comment).split("\n")
        for text, place in zip(texts, places, strict=False):
            anchor, inline = place if place.anchor in anchors else usual
            self._lines.setdefault(anchor, []).append((text, inline))

    def write(self, anchor: Anchor, lines: list[str], indent: str = "") -> None:
        """Adds the anchor's comments to `lines`, which end with the anchor's line."""
        if anchor not in self._lines:
            return
        for index, (text, inline) in enumerate(self._lines[anchor]):
            is_plain = text == text.rstrip() and not _UNSAFE.search(text)
            written = f"# {text}".rstrip() if is_plain else JSON_COMMENT + _json_string(text)
            if inline and index == 0:
                lines[-1] += f"  {written}"
            else:
                lines.append(indent + written)


# Writing.


def record_text(root: Node, tags: Mapping[str, str]) -> str:
    vocabulary = vocabulary_for(root.position)
    moves = _move_lines(root)
    header = {
        OWN_LINE: [str(root.position)],
        "format": [f"format: {FORMAT if '(' in moves else 1}"],
    }
    for key, value in tags.items():
        if (checked := _checked_key(key)) in header:
            raise InputError("tags", f"{quote(key)} is given twice; keys are in lower case")
        header[checked] = list(_tag_lines(vocabulary, checked, _join_surrogates(str(value))))
    comments = _Comments(root.comment, [ABOVE, *header], CommentPlace(ABOVE))
    lines: list[str] = []
    comments.write(ABOVE, lines)
    for anchor, anchor_lines in header.items():
        lines += anchor_lines
        comments.write(anchor, lines)
    return "\n".join(lines + moves) + "\n"


def _checked_key(key: str) -> str:
    """The key as it will be read back."""
    plain = tidy(key, "tags")
    is_well_formed = TAG_KEY.fullmatch(key) and TAG_KEY.fullmatch(plain)
    if not is_well_formed or plain in ("format", UNPLAYED, UNDONE):
        raise InputError("tags", f"{quote(key)} cannot be a key; give a word or two, in letters")
    return plain


def _tag_lines(vocabulary: Vocabulary, key: str, values: str) -> Iterator[str]:
    for value in [values] if SINGLE_VALUE_KEY.fullmatch(key) else values.split("\n"):
        misleading = holds_position(key, value) or resembles_move(vocabulary, key, value)
        yield _tag_line(key, value, TAG_PREFIX if misleading else "")


def _tag_line(key: str, value: str, prefix: str = "") -> str:
    if "#" in value or value != value.strip() or _UNSAFE.search(value):
        return f"{JSON_PREFIX}{key}: {_json_string(value)}"
    return f"{prefix}{key}: {value}"


def _join_surrogates(text: str) -> str:
    """Makes each pair of surrogates one character, as reading a JSON string would."""
    return text.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "surrogatepass")


def _json_string(text: str) -> str:
    """Only unsafe characters are escaped, so that names in any script stay readable."""
    quoted = json.dumps(text, ensure_ascii=False)
    return _UNSAFE.sub(lambda unsafe: f"\\u{ord(unsafe[0]):04x}", quoted)


class _MoveToWrite(NamedTuple):
    """A move that is still to be written, with its alternatives and all that follows it."""

    node: Node | Unplayed
    alternatives: Sequence[Node | Unplayed]
    depth: int  # of variations
    opens_variation: bool = False


class _VariationEnd(NamedTuple):
    """The end of the nth alternative to a move, which that move's comments may follow."""

    number: int
    comments: _Comments
    depth: int


def _move_lines(root: Node) -> list[str]:
    """Each move, then its alternatives in brackets, then what follows it."""
    lines: list[str] = []
    previous: Node | Unplayed | None = None  # the move that ends the last line, if one does
    # A stack, since a long game is deeper than Python may recurse.
    stack: list[_MoveToWrite | _VariationEnd] = _continuation(root, 0)
    while stack:
        item = stack.pop()
        indent = _indent(item.depth)
        if isinstance(item, _VariationEnd):
            lines.append(f"{indent})")
            item.comments.write(item.number, lines, indent)
            previous = None
            continue
        node, alternatives, depth, opens_variation = item
        anchors: list[Anchor] = [OWN_LINE, *range(1, len(alternatives) + 1)]
        if opens_variation:
            lines.append(f"{_indent(depth - 1)}(")
            anchors.append(ABOVE)
        comments = _Comments(node.comment, anchors, CommentPlace(OWN_LINE, inline=True))
        comments.write(ABOVE, lines, indent)
        if isinstance(node, Unplayed):
            lines.append(indent + _tag_line(UNDONE if node.undone else UNPLAYED, node.text))
        elif node.joined and previous and previous.children == [node] and not previous.comment:
            lines[-1] += f" {node}"
        else:
            lines.append(f"{indent}{node}")
        comments.write(OWN_LINE, lines, indent)
        previous = node
        stack += _continuation(node, depth)
        for number in range(len(alternatives), 0, -1):
            stack.append(_VariationEnd(number, comments, depth))
            stack.append(
                _MoveToWrite(alternatives[number - 1], [], depth + 1, opens_variation=True)
            )
    return lines


def _continuation(node: Node | Unplayed, depth: int) -> list[_MoveToWrite | _VariationEnd]:
    return [_MoveToWrite(node.children[0], node.children[1:], depth)] if node.children else []


def _indent(depth: int) -> str:
    return "  " * min(depth, MAX_INDENT)
