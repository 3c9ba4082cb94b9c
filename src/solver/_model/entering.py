"""What becomes of the unplayed lines when a move is entered where they begin.

The move is usually what was really played, and replaces the first of them. But in a game with
several decisions to a turn, a correction can also call for a decision that the record lacks, or
make one of its decisions unnecessary. Unplayed lines have no seat, so the rules tell these apart.
"""

from collections.abc import Iterator

from solver._model.nodes import Node, Unplayed, attach, replay_all
from solver._model.position import Position

DRAW_VERBS = ("draw", "roll")
MOST_POSITIONS = 500  # searched for a later place in the turn where an unplayed move is legal


def enter(parent: Node, nodes: list[Node]) -> Node:
    """Adds a line after a node, replays what is then legal, and returns the line's last node."""
    waiting = parent.children[0] if parent.children else None
    last = attach(parent, nodes)
    if isinstance(waiting, Unplayed) and last is not parent:
        parent.children[0] = parent.children.pop()
        node, lines = parent, [waiting]
        while node is not last:
            node = node.variations[0]
            if lines:
                lines = _lines_after(node, lines)
        last.children += lines
    replay_all(last)
    return last


def _lines_after(node: Node, lines: list[Unplayed]) -> list[Unplayed]:
    """The lines that follow a new node. `lines` are those that followed its parent."""
    parent, (line, *variations) = node.parent, lines
    assert parent
    unnecessary = _is_unnecessary(line, node)
    if not unnecessary and _comes_before(node, line):
        # The unplayed variations are alternatives to the line, so they go where it goes.
        variations += [one for one in parent.children if isinstance(one, Unplayed)]
        parent.children = list(parent.variations)
        return [line, *variations]
    parent.children += variations
    if line.sets_position or unnecessary:
        parent.comment = "\n".join(filter(None, [parent.comment, line.comment]))
        return _lines_after(node, line.children) if line.children else []
    node.comment = line.comment
    return list(line.children)


def _comes_before(node: Node, line: Unplayed) -> bool:
    """Whether the node is an extra decision or draw, with the unplayed line still to come."""
    parent = node.parent
    assert parent
    if line.is_legal(parent.position):
        return False
    if line.sets_position:
        return line.is_legal(node.position)
    if node.seat is None:
        return _verb(line) not in DRAW_VERBS
    if _is_offered(line, parent.position):
        # It is a wrong answer to the same question, unless the question is asked several times.
        positions = _rest_of_turn(node, _verb(line))
        return any(one.turn == node.seat and line.is_legal(one) for one in positions)
    # A correction never adds a whole turn. So the line can be the next seat's move only if
    # this seat's turn had begun.
    mid_turn = _is_mid_turn(parent)
    return any(
        _is_offered(line, one) if one.turn == node.seat else mid_turn and line.is_legal(one)
        for one in _rest_of_turn(node)
    )


def _rest_of_turn(node: Node, verb: str | None = None) -> Iterator[Position]:
    """The positions that the node's seat can reach in this turn, by any move or by one kind."""
    positions = [node.position]
    seen: set[Position] = set()
    for position in positions:
        if position in seen or len(seen) >= MOST_POSITIONS:
            continue
        seen.add(position)
        if position.turn is not None:
            yield position
        if position.turn == node.seat:
            moves = [move for move in position.moves() if verb in (None, _verb(move))]
            positions += map(position.play, moves)
        # In a solo game the turn never passes, so a later draw has to stand for its end.
        elif position.turn is None and (position.players > 1 or position is node.position):
            positions += map(position.play, position.moves()[:1])


def _is_unnecessary(line: Unplayed, node: Node) -> bool:
    """Whether the line is a decision that is no longer asked for, and the node is a later line."""
    parent = node.parent
    assert parent
    if not (_is_mid_turn(parent) or (parent.parent and _is_mid_turn(parent.parent))):
        return False  # a turn of one decision has none to spare
    later = line
    while later.children and not _is_offered(later, parent.position):
        has_draw = any(word in DRAW_VERBS for word in later.text.split())
        later = later.children[0]
        if has_draw:  # the lines beyond it may be another turn's
            break
    if later is line or not f"{later} ".startswith(f"{node.move} "):
        return False
    # The next seat may simply have made the same move, in which case the line is still to come.
    following = (
        one for one in _rest_of_turn(node) if one is node.position or one.turn != node.seat
    )
    return not any(map(line.is_legal, following))


def _verb(line: object) -> str:
    return str(line).partition(" ")[0]


def _is_offered(line: Unplayed, position: Position) -> bool:
    """Whether the position has a legal move of the line's kind."""
    return _verb(line) in map(_verb, position.moves())


def _is_mid_turn(node: Node) -> bool:
    """Whether the seat to move also made the last decision."""
    turn = node.position.turn
    while not node.move and node.parent and node.parent.position.turn in (turn, None):
        node = node.parent
    return turn is not None and node.seat == turn
