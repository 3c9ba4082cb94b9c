"""Finds where a wrong card or draw came into a game, and rewrites the lines from there on."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from solver._errors import InputError
from solver._games.corrections import Correction
from solver._games.notation import DRAW_VERBS
from solver._games.registry import corrections_for, notation_for
from solver._model.changes import Change, swapped_pieces
from solver._model.nodes import Node, Unplayed, descendants, unplayed_copy
from solver._model.position import Position, unpack_move, unpack_position, with_fields
from solver._text import plural, quote, shorten, tidy


class CorrectedLine(NamedTuple):
    origin: Node  # where the mistake came into the game
    line: Unplayed  # replaces the origin and all that follows it
    words: str  # what was corrected


def corrected_line(path: Sequence[Node], old: str, new: str) -> CorrectedLine:
    """Replaces the latest card or draw called `old` on a path of nodes that starts at the root."""
    (verb, old), (_, new) = _split_verb(tidy(old, "old")), _split_verb(tidy(new, "new"))
    if verb != "roll":
        for depth in reversed(range(len(path))):
            game, state = unpack_position(path[depth].position)
            if correction := corrections_for(game).find(state, old, new):
                return _correct_card(path[: depth + 1], correction)
    for node in reversed(path):
        if corrected := _correct_draw(node, verb, old, new):
            return corrected
    raise InputError("old", f"{quote(old)} is no card, noble or draw of this game so far")


def _split_verb(text: str) -> tuple[str, str]:
    """Splits `draw` or `roll` off the text. Without one, the verb is empty."""
    verb, _, rest = text.partition(" ")
    return (verb, rest) if verb in DRAW_VERBS else ("", text)


def _correct_card(path: Sequence[Node], correction: Correction) -> CorrectedLine:
    """Rewrites the node that brought the wrong card into the game, and every line after it."""

    def has_card(position: Position) -> bool:
        return correction.holds(*unpack_position(position))

    def brings_card(node: Node) -> bool:
        earlier = [move.position for move in node.moves]
        return node.parent is None or not all(map(has_card, [node.parent.position, *earlier]))

    def corrected(position: Position) -> Position:
        if not has_card(position):
            return position
        return with_fields(position, correction.fields(*unpack_position(position)))

    def corrected_if_possible(position: Position) -> Position:
        with suppress(InputError):
            return corrected(position)
        return position

    def text_of(node: Node) -> str:
        if node.moves:
            events = map(unpack_move, node.moves)
            return " ".join(correction.spell(event.game, event, node is origin) for event in events)
        after = (corrected if node is origin else corrected_if_possible)(node.position)
        if node.parent is None:
            return str(after)
        return str(Change.between(corrected_if_possible(node.parent.position), after))

    origin = next(filter(brings_card, reversed(path)))
    line = unplayed_copy(origin, text_of)
    for node, copy in zip(descendants(origin), descendants(line), strict=True):
        if isinstance(node, Node):
            for child, child_copy in zip(node.children, copy.children, strict=True):
                if isinstance(child, Unplayed):
                    _rename_card(child_copy, node.position, corrected_if_possible(node.position))
    return CorrectedLine(origin, line, correction.words)


def _rename_card(top: Node | Unplayed, wrong: Position, right: Position) -> None:
    """Corrects a card's name in lines that were unplayed already, and so have only their text."""
    names = {swap.old: swap.new for swap in swapped_pieces(wrong, right)}
    for line in descendants(top):
        assert isinstance(line, Unplayed)
        words = line.text.split()
        for index in range(1, len(words)):
            # A later draw of that name is another card, and so is left alone.
            if words[index] in names and words[index - 1] not in DRAW_VERBS:
                words[index] = names[words[index]]
                line.text = " ".join(words)
                break


def _correct_draw(node: Node, verb: str, old: str, new: str) -> CorrectedLine | None:
    """Replaces the node's last draw that `old` spells, if it has one."""
    for draw in reversed(node.draws):
        game, state, steps = unpack_move(draw)
        for word in [verb] if verb else DRAW_VERBS:
            with suppress(InputError):
                if notation_for(game).read(state, f"{word} {old}") == steps:
                    line = unplayed_copy(node)
                    texts = (f"{word} {new}" if move is draw else str(move) for move in node.moves)
                    line.text = " ".join(texts)
                    return CorrectedLine(node, line, f"{draw} is now {word} {new}")
    return None


def struck_out_note(root: Node) -> str:
    """How many moves are struck out, and the rule that the first breaks. Empty if none are."""
    count, first = 0, None
    stack: list[tuple[Node | Unplayed, Node | Unplayed]] = [(root, root)]
    while stack:  # depth first, so that the main line comes before any variation
        parent, line = stack.pop()
        if isinstance(line, Unplayed):
            if line.undone:
                continue
            count += 1
            first = first or (parent, line)
        stack += [(line, child) for child in reversed(line.children)]
    if first is None:
        return ""
    parent, line = first
    assert isinstance(parent, Node) and isinstance(line, Unplayed)
    name = "the position set by hand" if line.sets_position else f"`{shorten(line.text)}`"
    note = f"{plural(count, 'move')} {'is' if count == 1 else 'are'} struck out"
    reason = parent.why_illegal(line)
    return f"{note}, since {name} is no longer legal: {reason}" if reason else note
