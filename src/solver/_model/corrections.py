"""Finds where a wrong card or draw came into a game, and writes the game again from there."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from solver._errors import InputError
from solver._games.contract import Event
from solver._games.corrections import Correction, correction_of
from solver._model.nodes import Node, Unplayed, lifted
from solver._model.position import Position, event_of, fields_of, unpacked, with_fields
from solver.text import quote, tidy

DRAW_VERBS = ("draw", "roll")


class Rewrite(NamedTuple):
    origin: Node
    line: Unplayed  # to take its place
    words: str


def rewrite(path: Sequence[Node], old: str, new: str) -> Rewrite:
    """`path` runs from the root to where the mistake was seen. The latest `old` is meant."""
    (verb, old), (_, new) = _split(tidy(old, "old")), _split(tidy(new, "new"))
    if verb != "roll":
        for depth in reversed(range(len(path))):
            if correction := correction_of(*unpacked(path[depth].position), old, new):
                return _card(path[: depth + 1], correction)
    for node in reversed(path):
        if found := _draw(node, verb, old, new):
            return found
    raise InputError("old", f"{quote(old)} is no card, noble or draw of this game so far")


def unchanged(node: Node) -> Unplayed:
    return _written(node, lambda event: event.text, lambda position: position)


def _split(text: str) -> tuple[str, str]:
    verb, _, rest = text.partition(" ")
    return (verb, rest) if verb in DRAW_VERBS else ("", text)


def _card(path: Sequence[Node], correction: Correction) -> Rewrite:
    def brings_it(node: Node) -> bool:
        earlier = [move.position for move in node.moves]
        return node.parent is None or not all(map(holds, [node.parent.position, *earlier]))

    def holds(position: Position) -> bool:
        return correction.holds(*unpacked(position))

    def corrected(position: Position) -> Position:
        if not holds(position):
            return position
        return with_fields(position, correction.fields(*unpacked(position)))

    def written(node: Node) -> Unplayed:
        if node is origin and not node.moves:
            return Unplayed(str(corrected(node.position)))
        return _written(node, lambda e: correction.spell(e.game, e, node is origin), corrected)

    origin = next(filter(brings_it, reversed(path)))
    return Rewrite(origin, lifted(origin, written), correction.words)


def _draw(node: Node, verb: str, old: str, new: str) -> Rewrite | None:
    for draw in reversed(node.draws):
        game, state, steps = event_of(draw)
        for word in [verb] if verb else DRAW_VERBS:
            with suppress(InputError):
                if game.read(state, f"{word} {old}") == steps:
                    line = lifted(node, unchanged)
                    texts = (f"{word} {new}" if one is draw else str(one) for one in node.moves)
                    line.text = " ".join(texts)
                    return Rewrite(node, line, f"{draw} is now {word} {new}")
    return None


def _written(
    node: Node, spell: Callable[[Event], str], corrected: Callable[[Position], Position]
) -> Unplayed:
    """A position set by hand keeps only what it changed, so that it undoes no correction."""
    if node.moves or node.parent is None:
        return Unplayed(" ".join(spell(event_of(move)) for move in node.moves))
    before, after = fields_of(node.parent.position), fields_of(node.position)
    position = node.position
    with suppress(InputError):
        position = corrected(position)
    fields = fields_of(position)
    changed = [key for key in before | after if before.get(key) != after.get(key)]
    return Unplayed(str(position), changes={key: fields.get(key, "") for key in changed})
