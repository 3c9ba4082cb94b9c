"""The nodes of a record's tree, and how lines are attached, made unplayed and replayed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from solver._errors import InputError
from solver._games.chance import Chance
from solver._games.game import Event
from solver._model.changes import Change
from solver._model.position import Move, Position, advance, move_of, position_of, read_position


@dataclass(eq=False, repr=False, slots=True)
class Node:
    """A decision with its draws. The root, and a position set by hand, have neither."""

    parent: "Node | None"
    position: Position  # after it
    seat: int | None = None  # who moved
    move: Move | None = None
    draws: tuple[Move, ...] = ()
    comment: str = ""
    line: int = 0  # of the text that it was read from; 0 if it was not
    joined: bool = False  # it is written on its parent's line
    children: "list[Node | Unplayed]" = field(default_factory=list)  # the main line first
    ply: int = field(init=False)  # the nodes between the root and it, itself included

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
        """Which child to take at each step from the root. Unlike a node, it survives a replay."""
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
    undone: bool = False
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


def nodes_of(parent: Node, move: Move | str, chance: Chance | None, line: int = 0) -> list[Node]:
    """A node for each decision of a line, each the child of the last. None is attached yet."""
    after, played = advance(parent.position, move, chance)
    nodes: list[Node] = []
    for event in played.events:
        seat = event.seat
        made = move_of(*event, listed=seat is not None)
        if seat is None and nodes:
            nodes[-1].draws += (made,)
            continue
        node = Node(nodes[-1] if nodes else parent, after, seat, line=line, joined=bool(nodes))
        node.move, node.draws = (made, ()) if seat else (None, (made,))
        if nodes:
            nodes[-1].position = _before(event)
            nodes[-1].children.append(node)
        nodes.append(node)
    return nodes


def _before(event: Event) -> Position:
    return position_of(event.game, event.state)


def attach(parent: Node, nodes: Sequence[Node]) -> Node:
    """Adds a line as the parent's last child, and returns its end. Draws join their move."""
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


def set_by_hand(parent: Node, position: Position, line: int = 0) -> Node:
    """A node that goes on from another position. It is not attached yet."""
    before = parent.position
    if (position.game, position.players) != (before.game, before.players):
        raise InputError(
            "position",
            f"the record is of {before.game} for {before.players}, "
            f"and this is {position.game} for {position.players}",
        )
    return Node(parent, position, line=line)


def line_text(node: Node) -> str:
    """A node's text as an unplayed line.

    A position set by hand gives only what it changed, so that it undoes no earlier correction.
    """
    if node.moves or node.parent is None:
        return str(node)
    return str(Change.between(node.parent.position, node.position))


def unplayed_copy(
    top: Node | Unplayed, text_of: Callable[[Node], str] = line_text, *, undone: bool = False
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


def descendants(top: Node | Unplayed) -> list[Node | Unplayed]:
    """A node and all that follows it, breadth first."""
    found = [top]
    for node in found:
        found += node.children
    return found


def replay_line(parent: Node, line: Unplayed) -> list[Node]:
    """The nodes of one line, with what followed it still unplayed. An illegal one raises."""
    before = parent.position
    if (change := Change.parse(line.text)) is not None:
        nodes = [set_by_hand(parent, change.applied_to(before), line.line)]
    elif line.sets_position:
        nodes = [set_by_hand(parent, read_position(line.text, before.components), line.line)]
    else:
        nodes = nodes_of(parent, line.text, None, line.line)
    nodes[0].joined = line.joined
    nodes[-1].comment, nodes[-1].children = line.comment, list(line.children)
    return nodes


def replay_all(top: Node) -> None:
    """Plays the struck-out lines that follow a node, each as far as it is legal."""
    queue = [top]
    for parent in queue:
        for place, child in enumerate(parent.children):
            if isinstance(child, Unplayed) and not child.undone:
                with suppress(InputError):
                    nodes = replay_line(parent, child)
                    parent.children[place] = nodes[0]
                    queue.append(nodes[-1])
