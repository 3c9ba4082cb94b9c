"""Plays a game again with another version of its component set."""

import re
from typing import Any

from solver._errors import InputError
from solver._games.components import ComponentSet
from solver._model.nodes import Node, Unplayed, replay_line, replay_struck_out, unplayed_copy
from solver._model.position import read_position
from solver._text import quote

_SEAT_FIELD = re.compile(r"p\d")
_CARDS_OF_SEAT = 3  # the index of the part of a seat's field that lists its cards or bids
_NAME = re.compile(r"(?<![^,])[^,@+]+")  # in a list; `@4` or `+` may follow a name


def replayed_with(
    root: Node, old: ComponentSet[Any], new: ComponentSet[Any]
) -> tuple[Node, dict[str, str]]:
    """A new tree with the same moves, and the new name of each of its cards that has one.

    It raises if a move that was legal no longer is.
    """
    translator = _Translator(old, new)
    try:
        start = read_position(translator.line(str(root.position)), new.path)
    except InputError as error:
        raise _refusal(new, "the start", error) from None
    new_root = Node(None, start, comment=root.comment)
    pairs = [(root, new_root)]
    for parent, new_parent in pairs:
        for child in parent.children:
            if isinstance(child, Unplayed):
                new_parent.children.append(translator.unplayed(child))
                continue
            line = Unplayed(translator.line(str(child)), False, child.comment, 0, child.joined)
            try:
                (node,) = replay_line(new_parent, line)
            except InputError as error:
                raise _refusal(new, f"move {child.ply}, {quote(line.text)},", error) from None
            new_parent.children.append(node)
            pairs.append((child, node))
    for _, node in pairs:
        replay_struck_out(node)
    return new_root, translator.renamed


def _refusal(new: ComponentSet[Any], what: str, error: InputError) -> InputError:
    cause = f"the game keeps its set, since {what} is not possible with {new.label}"
    return InputError("components", f"{cause}: {error.cause}")


class _Translator:
    """Rewrites notation with the new version's id, and its names for the cards."""

    def __init__(self, old: ComponentSet[Any], new: ComponentSet[Any]) -> None:
        self._format, self._set_field, self._names = new.format, new.field, old.renamed_in(new)
        self.renamed: dict[str, str] = {}  # those of the names that have come up so far

    def line(self, text: str) -> str:
        """A position, or moves with their draws."""
        words = text.split()
        if words and words[0] == self._format.game:
            fields = [self._field(word) for word in words if not word.startswith("set=")]
            return " ".join([*fields, f"set={self._set_field}"] if self._set_field else fields)
        return " ".join(
            self._cards(word) if before in self._format.card_verbs else self._field(word)
            for before, word in zip(["", *words], words, strict=False)
        )

    def unplayed(self, top: Unplayed) -> Unplayed:
        lines = [unplayed_copy(top)]
        for line in lines:
            line.text = self.line(line.text)
            lines += line.children
        return lines[0]

    def _field(self, word: str) -> str:
        key, sign, value = word.partition("=")
        parts = value.split("/")
        if key in self._format.card_fields:
            value = self._cards(value)
        elif _SEAT_FIELD.fullmatch(key) and len(parts) > _CARDS_OF_SEAT:
            parts[_CARDS_OF_SEAT] = self._cards(parts[_CARDS_OF_SEAT])
            value = "/".join(parts)
        return key + sign + value

    def _cards(self, text: str) -> str:
        for name in self._names.keys() & _NAME.findall(text):
            self.renamed[name] = self._names[name]
        return _NAME.sub(lambda name: self._names.get(name[0], name[0]), text)
