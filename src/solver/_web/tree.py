"""A record's tree as the page sees it: a flat list, in which a move is known by its index."""

from collections.abc import Sequence

from solver import InputError, Node, Record, Unplayed
from solver._web.views import Json, view_of_draw


def nodes(record: Record) -> list[Node | Unplayed]:
    """Depth first and main line first, so that a main-line move's place is its number."""
    found: list[Node | Unplayed] = []
    waiting: list[Node | Unplayed] = [record.root]
    while waiting:
        found.append(waiting.pop())
        waiting += reversed(found[-1].children)
    return found


def played(record: Record, place: int) -> Node:
    for node in nodes(record)[place : place + 1]:
        if isinstance(node, Node):
            return node
    raise InputError("node", "the study has no such move")


def merged(record: Record, node: Node) -> Node:
    """A move that is in the study already is followed, and not added again."""
    siblings = node.parent.variations if node.parent else []
    twin = next((one for one in siblings if one is not node and str(one) == str(node)), None)
    if twin is None or node.children or node.comment:
        return node
    record.remove(node)
    return twin


def rows(found: Sequence[Node | Unplayed]) -> list[Json]:
    places = {node: place for place, node in enumerate(found)}
    reasons = {
        line: node.why_illegal(line)
        for node in found
        for line in node.children
        if isinstance(node, Node) and isinstance(line, Unplayed) and not line.undone
    }
    return [
        {"children": [places[child] for child in node.children], "comment": node.comment}
        | (_row(node) if isinstance(node, Node) else _unplayed_row(node, reasons.get(node, "")))
        for node in found
    ]


def _unplayed_row(line: Unplayed, reason: str) -> Json:
    """Only the first of a run of struck-out moves has a reason."""
    return {"unplayed": line.text, "undone": line.undone, "reason": reason}


def _row(node: Node) -> Json:
    return {
        "number": node.ply,
        "seat": node.seat,
        "move": node.move and node.move.to_dict(),
        "draws": [{**view_of_draw(draw), "position": str(draw.position)} for draw in node.draws],
        "position": str(node.position),
    }
