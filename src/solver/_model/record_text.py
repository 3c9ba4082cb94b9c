"""Writes a record's tree and tags as text that reads back the same."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import repeat
from typing import NamedTuple, Self, TypeAlias

from solver._errors import InputError
from solver._games.registry import prompter_for
from solver._games.vocabulary import Vocabulary
from solver._model.nodes import Node, Unplayed
from solver._model.position import unpacked
from solver._model.tags import (
    JSON_PREFIX,
    SINGLE_VALUE_KEY,
    TAG_KEY,
    TAG_PREFIX,
    UNDONE,
    UNPLAYED,
    holds_position,
    resembles_move,
)
from solver._text import quote, tidy

FORMAT = 2  # 1 has no variations, and is written wherever it will do
DEEPEST_INDENT = 8
JSON_COMMENT = "#json "  # begins a comment that is written as a JSON string

# Control codes but the tab, line separators, overrides of text direction, and lone surrogates.
# Each could break a line, act on a terminal, or fail to encode.
_UNSAFE = re.compile(r"[\x00-\x08\n-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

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
        for at, (text, inline) in enumerate(self._lines[anchor]):
            is_plain = text == text.rstrip() and not _UNSAFE.search(text)
            written = f"# {text}".rstrip() if is_plain else JSON_COMMENT + _json_string(text)
            if inline and at == 0:
                lines[-1] += f"  {written}"
            else:
                lines.append(indent + written)


def record_text(root: Node, tags: Mapping[str, str]) -> str:
    words = Vocabulary(prompter_for(unpacked(root.position)[0]))
    moves = _move_lines(root)
    header = {
        OWN_LINE: [str(root.position)],
        "format": [f"format: {FORMAT if '(' in moves else 1}"],
    }
    for key, value in tags.items():
        if (checked := _checked_key(key)) in header:
            raise InputError("tags", f"{quote(key)} is given twice; keys are in lower case")
        header[checked] = list(_tag_lines(words, checked, _join_surrogates(str(value))))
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


def _tag_lines(words: Vocabulary, key: str, values: str) -> Iterator[str]:
    for value in [values] if SINGLE_VALUE_KEY.fullmatch(key) else values.split("\n"):
        misleading = holds_position(key, value) or resembles_move(words, key, value)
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
    return _UNSAFE.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


class _Step(NamedTuple):
    """A move that is still to be written, with its alternatives and all that follows it."""

    node: Node | Unplayed
    alternatives: Sequence[Node | Unplayed]
    depth: int  # of variations
    opens_variation: bool = False


class _Closing(NamedTuple):
    """The end of the nth alternative to a move, which that move's comments may follow."""

    number: int
    comments: _Comments
    depth: int


def _move_lines(root: Node) -> list[str]:
    """Each move, then its alternatives in brackets, then what follows it."""
    lines: list[str] = []
    previous: Node | Unplayed | None = None  # the move that ends the last line, if one does
    # A stack, since a long game is deeper than Python may recurse.
    stack: list[_Step | _Closing] = _continuation(root, 0)
    while stack:
        step = stack.pop()
        indent = _indent(step.depth)
        if isinstance(step, _Closing):
            lines.append(f"{indent})")
            step.comments.write(step.number, lines, indent)
            previous = None
            continue
        node, alternatives, depth, opens_variation = step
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
            stack.append(_Closing(number, comments, depth))
            stack.append(_Step(alternatives[number - 1], [], depth + 1, opens_variation=True))
    return lines


def _continuation(node: Node | Unplayed, depth: int) -> list[_Step | _Closing]:
    return [_Step(node.children[0], node.children[1:], depth)] if node.children else []


def _indent(depth: int) -> str:
    return "  " * min(depth, DEEPEST_INDENT)
