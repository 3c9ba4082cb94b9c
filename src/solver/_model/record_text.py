"""Writes a record's tree and tags as text."""

import re
from collections.abc import Iterator, Mapping

from solver._errors import InputError
from solver._games.prompter import prompter_for
from solver._games.vocabulary import Vocabulary
from solver._model.nodes import Node, Unplayed
from solver._model.position import Position, unpacked
from solver._model.tags import MARK, may_label, needs_mark, seated
from solver.text import quote

FORMAT = 2  # 1 has no variations, and is written wherever it will do
# A key's later words are letters or a number, so that `buy w5:3w7k` stays a move.
TAG_KEY = re.compile(r"[a-z][\w.-]*(?: (?:[a-z]+|\d+|p\d)){0,3}", re.IGNORECASE)
UNPLAYED, UNDONE = "unplayed", "undone"
DEEPEST_INDENT = 8


def record_text(root: Node, tags: Mapping[str, str]) -> str:
    moves = _move_lines(root)
    lines = [*_comment_lines(root.comment), str(root.position)]
    lines.append(f"format: {FORMAT if '(' in moves else 1}")
    lines += _tag_lines(root.position, tags)
    return "\n".join(lines + moves) + "\n"


def _tag_lines(start: Position, tags: Mapping[str, str]) -> Iterator[str]:
    words = Vocabulary(prompter_for(unpacked(start)[0]))
    # A line break or a # would cut a value short.
    plain = {key: " ".join(re.sub(r"[#\x00]", " ", str(tags[key])).split()) for key in tags}
    names = seated((key.lower(), value) for key, value in plain.items())
    for key, value in plain.items():
        lower = key.lower()
        if not TAG_KEY.fullmatch(key) or lower in ("format", UNPLAYED, UNDONE):
            cause = f"{quote(key)} cannot be a key; give a word or two, in letters"
            raise InputError("tags", cause)
        marked = (lower in names and may_label(lower)) or needs_mark(words, lower, value)
        yield f"{MARK * marked}{key}: {value}"


def _comment_lines(comment: str) -> list[str]:
    return [f"# {line}".rstrip() for line in comment.replace("\0", " ").splitlines()]


def _move_lines(root: Node) -> list[str]:
    lines: list[str] = []
    depth, last = 0, None
    for item in _in_order(root):
        depth -= item == ")"
        indent = "  " * min(depth, DEEPEST_INDENT)
        depth += item == "("
        if isinstance(item, str):
            lines.append(indent + item)
            last = None
            continue
        if isinstance(item, Unplayed):
            lines.append(f"{indent}{UNDONE if item.undone else UNPLAYED}: {item}")
        elif item.joined and last and last.children == [item] and not last.comment:
            lines[-1] += f" {item}"
        else:
            lines.append(f"{indent}{item}")
        if comment := _comment_lines(item.comment):
            lines[-1] += f"  {comment[0]}"
            lines += [indent + line for line in comment[1:]]
        last = item
    return lines


def _in_order(root: Node) -> Iterator[Node | Unplayed | str]:
    """Each move, then its alternatives in brackets, then what follows it."""
    # An item in a tuple is written; a bare one has its children still to come.
    stack: list[Node | Unplayed | tuple[Node | Unplayed | str]] = [root]
    while stack:
        item = stack.pop()
        if isinstance(item, tuple):
            yield item[0]
        elif item.children:
            main, *others = item.children
            stack.append(main)
            for other in reversed(others):
                stack += [(")",), other, (other,), ("(",)]
            stack.append((main,))
