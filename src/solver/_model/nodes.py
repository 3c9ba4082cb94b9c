"""The nodes of a record's tree, and how lines are added to it, taken back and played again.

A `Node` is a move that was played, and has a position. An `Unplayed` is only text: a move that was
taken back ("undone"), or one that a correction has made illegal ("struck out"). A struck-out line
is played again as soon as it is legal.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from solver._errors import InputError
from solver._games.chance import Chance
from solver._games.notation import DRAW_VERBS
from solver._model.changes import Change
from solver._model.position import (
    Move,
    Position,
    make_move,
    make_position,
    play_events,
    read_position,
)

MAX_TURN_POSITIONS = 500  # searched for a later point of a turn at which an unplayed move is legal


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A decision with its draws. The root, and a position set by hand, have neither."""

    parent: "Node | None"
    position: Position  # after the move and its draws
    seat: int | None = None  # who moved
    move: Move | None = None
    draws: tuple[Move, ...] = ()
    comment: str = ""
    line: int = 0  # its line number in the text that it was read from, or else 0
    joined: bool = False  # whether it is written on the same line as its parent
    children: "list[Node | Unplayed]" = field(default_factory=list)  # the main line first
    ply: int = field(init=False)  # its depth in the tree; the root's is 0

    def __post_init__(self) -> None:
        self.ply = self.parent.ply + 1 if self.parent else 0

    @property
    def moves(self) -> tuple[Move, ...]:
        """The move, then its draws."""
        return self.draws if self.move is None else (self.move, *self.draws)

    @property
    def variations(self) -> "list[Node]":
        """The children that are played."""
        return [child for child in self.children if isinstance(child, Node)]

    @property
    def route(self) -> tuple[int, ...]:
        """The index of the child to take at each step from the root.

        A correction replaces nodes with new ones, and `Record.follow` then finds a node by this.
        """
        node, route = self, []
        while node.parent:
            route.append(node.parent.children.index(node))
            node = node.parent
        return tuple(reversed(route))

    def why_illegal(self, line: "Unplayed") -> str:
        """The rule that an unplayed line would break if it came next; empty if it is legal."""
        try:
            replay_line(self, line)
        except InputError as error:
            return str(error) if line.sets_position else error.cause
        return ""

    def __str__(self) -> str:
        return " ".join(map(str, self.moves)) or str(self.position)

    def __repr__(self) -> str:
        return f"<Node {self}>"


@dataclass(eq=False, repr=False, slots=True)
class Unplayed:
    """A line that was taken back, or that a correction made illegal. It has no position."""

    text: str  # a move with its draws, a `Change`, or a whole position
    undone: bool = False  # taken back, as opposed to struck out
    comment: str = ""
    line: int = 0
    joined: bool = False
    children: "list[Unplayed]" = field(default_factory=list)

    @property
    def sets_position(self) -> bool:
        """Whether it is a position set by hand, and not a move."""
        return "=" in self.text or Change.parse(self.text) is not None

    def is_legal(self, position: Position) -> bool:
        return not Node(None, position).why_illegal(self)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Unplayed {self}>"


def descendants(top: Node | Unplayed) -> list[Node | Unplayed]:
    """A node and all that follows it, breadth first."""
    nodes = [top]
    for node in nodes:
        nodes += node.children
    return nodes


# Making and attaching nodes.


def new_nodes(parent: Node, move: Move | str, chance: Chance | None, line: int = 0) -> list[Node]:
    """Plays a line, and makes a chain of nodes, one for each decision. `attach` adds the chain."""
    after, (_, events) = play_events(parent.position, move, chance)
    nodes: list[Node] = []
    for event in events:
        seat = event.seat
        played = make_move(*event, listed=seat is not None)
        if seat is None and nodes:
            nodes[-1].draws += (played,)
            continue
        node = Node(nodes[-1] if nodes else parent, after, seat, line=line, joined=bool(nodes))
        node.move, node.draws = (played, ()) if seat else (None, (played,))
        if nodes:
            nodes[-1].position = make_position(event.game, event.state)
            nodes[-1].children.append(node)
        nodes.append(node)
    return nodes


def position_node(parent: Node, position: Position, line: int = 0) -> Node:
    """A node for a position that is set by hand. `attach` adds it."""
    before = parent.position
    if (position.game, position.players) != (before.game, before.players):
        raise InputError(
            "position",
            f"the record is of {before.game} for {before.players}, "
            f"and this is {position.game} for {position.players}",
        )
    return Node(parent, position, line=line)


def attach(parent: Node, nodes: Sequence[Node]) -> Node:
    """Adds a chain of nodes as the parent's last child, and returns the chain's end.

    If the chain begins with draws alone, they are added to the parent's move, which caused them.
    """
    first, *rest = nodes
    if first.move or not first.draws or not parent.moves or parent.variations:
        parent.children.append(first)
        return nodes[-1]
    parent.position, parent.draws = first.position, parent.draws + first.draws
    if not rest:
        return parent
    rest[0].parent, rest[0].joined = parent, False
    for node in rest:
        node.ply -= 1
    return attach(parent, rest)


# Taking lines back, and playing them again.


def _unplayed_text(node: Node) -> str:
    """A position set by hand gives only what it changed, so it undoes no earlier correction."""
    if node.moves or node.parent is None:
        return str(node)
    return str(Change.between(node.parent.position, node.position))


def unplayed_copy(
    top: Node | Unplayed, text_of: Callable[[Node], str] = _unplayed_text, *, undone: bool = False
) -> Unplayed:
    """A copy of a node and all that follows it, as unplayed lines."""
    holder = Unplayed("")
    queue: list[tuple[Unplayed, Node | Unplayed]] = [(holder, top)]
    for parent, node in queue:
        if isinstance(node, Node):
            copy = Unplayed(text_of(node), undone)
        else:
            copy = Unplayed(node.text, node.undone)
        copy.comment, copy.line, copy.joined = node.comment, node.line, node.joined
        parent.children.append(copy)
        queue += [(copy, child) for child in node.children]
    return holder.children[0]


def replay_line(parent: Node, line: Unplayed) -> list[Node]:
    """The nodes of one line, with what followed it still unplayed. An illegal line raises."""
    before = parent.position
    if (change := Change.parse(line.text)) is not None:
        nodes = [position_node(parent, change.applied_to(before), line.line)]
    elif line.sets_position:
        nodes = [position_node(parent, read_position(line.text, before.components), line.line)]
    else:
        nodes = new_nodes(parent, line.text, None, line.line)
    nodes[0].joined = line.joined
    nodes[-1].comment, nodes[-1].children = line.comment, list(line.children)
    return nodes


def replay_struck_out(top: Node) -> None:
    """Plays the struck-out lines that follow a node, each as far as it is legal."""
    queue = [top]
    for parent in queue:
        for index, child in enumerate(parent.children):
            if isinstance(child, Unplayed) and not child.undone:
                with suppress(InputError):
                    nodes = replay_line(parent, child)
                    parent.children[index] = nodes[0]
                    queue.append(nodes[-1])


# Entering a move where unplayed lines begin.
#
# The new move is usually what was really played, and replaces the first unplayed line. But in a
# game with several decisions to a turn, a correction can also call for a decision that the record
# lacks, or make one of its decisions unnecessary. Unplayed lines do not record their seat, so the
# rules have to tell these three cases apart.


def enter(parent: Node, nodes: list[Node]) -> Node:
    """Attaches a chain of nodes, replays what is then legal, and returns the chain's end."""
    following = parent.children[0] if parent.children else None
    last = attach(parent, nodes)
    if isinstance(following, Unplayed) and last is not parent:
        parent.children[0] = parent.children.pop()  # the new chain becomes the main line
        node, lines = parent, [following]
        while node is not last:
            node = node.variations[0]
            if lines:
                lines = _lines_after(node, lines)
        last.children += lines
    replay_struck_out(last)
    return last


def _lines_after(node: Node, lines: list[Unplayed]) -> list[Unplayed]:
    """The unplayed lines that follow a new node. `lines` are those that followed its parent."""
    parent, (line, *variations) = node.parent, lines
    assert parent
    unnecessary = _is_unnecessary(line, node)
    if not unnecessary and _comes_before(node, line):
        # The unplayed variations are alternatives to the line, so they go where it goes.
        variations += [child for child in parent.children if isinstance(child, Unplayed)]
        parent.children = list(parent.variations)
        return [line, *variations]
    parent.children += variations
    if line.sets_position or unnecessary:  # the line is dropped, but its comment is kept
        parent.comment = "\n".join(filter(None, [parent.comment, line.comment]))
        return _lines_after(node, line.children) if line.children else []
    node.comment = line.comment  # the node replaces the line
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
    if _has_move_with_verb(parent.position, line):
        # The line is a wrong choice in the same decision, unless that decision comes again.
        return any(
            later.turn == node.seat and line.is_legal(later)
            for later in _rest_of_turn(node, _verb(line))
        )
    # A correction never adds a whole turn. So the line can be the next seat's move only if
    # this seat's turn had begun.
    mid_turn = _is_mid_turn(parent)
    return any(
        _has_move_with_verb(later, line)
        if later.turn == node.seat
        else mid_turn and line.is_legal(later)
        for later in _rest_of_turn(node)
    )


def _is_unnecessary(line: Unplayed, node: Node) -> bool:
    """Whether the line is a decision that the rules now skip, and the node repeats a later line."""
    parent = node.parent
    assert parent
    if not (_is_mid_turn(parent) or (parent.parent and _is_mid_turn(parent.parent))):
        return False  # a turn of one decision cannot do without it
    later_line = line
    while later_line.children and not _has_move_with_verb(parent.position, later_line):
        has_draw = any(word in DRAW_VERBS for word in later_line.text.split())
        later_line = later_line.children[0]
        if has_draw:  # the lines beyond it may be another turn's
            break
    if later_line is line or not f"{later_line} ".startswith(f"{node.move} "):
        return False
    # The next seat may simply have made the same move, in which case the line is still to come.
    return not any(
        line.is_legal(later)
        for later in _rest_of_turn(node)
        if later is node.position or later.turn != node.seat
    )


def _rest_of_turn(node: Node, verb: str | None = None) -> Iterator[Position]:
    """The positions that the node's seat can reach in this turn, and those that end the turn.

    With `verb`, only moves of that kind are followed. Of each draw, only one outcome is.
    """
    positions = [node.position]
    seen: set[Position] = set()
    for position in positions:
        if position in seen or len(seen) >= MAX_TURN_POSITIONS:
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


def _verb(move: Move | Unplayed) -> str:
    return str(move).partition(" ")[0]


def _has_move_with_verb(position: Position, line: Unplayed) -> bool:
    """Whether some legal move begins with the same verb as the line."""
    return _verb(line) in map(_verb, position.moves())


def _is_mid_turn(node: Node) -> bool:
    """Whether the seat to move also made the last decision."""
    turn = node.position.turn
    while not node.move and node.parent and node.parent.position.turn in (turn, None):
        node = node.parent
    return turn is not None and node.seat == turn
