"""A game as a tree: a start, a main line, variations, comments and tags."""

import os
import random
from collections.abc import Mapping
from typing import Any, TypeAlias

from solver._errors import InputError
from solver._files import MAX_FILE, protection, write_atomically
from solver._games.chance import Chance
from solver._model import corrections
from solver._model.nodes import (
    Node,
    Unplayed,
    attach,
    lifted,
    nodes_of,
    replayed,
    resume,
    set_by_hand,
)
from solver._model.position import (
    Move,
    Position,
    chance_of,
    check_position,
    read_position,
)
from solver._model.record_text import record_text
from solver._model.seats import resigned_seat, seats_of
from solver.text import tidy

_Row: TypeAlias = tuple[int, str, bool, str, int, bool]


class Record:
    """A game so far. Tags have keys in lower case, and carry what the moves do not show."""

    def __init__(self, start: Position, tags: Mapping[str, str] | None = None) -> None:
        check_position("start", start)
        self.root = Node(None, start)
        self.tags = dict(tags or {})
        self.notes: list[str] = []  # warnings from reading it; they are not saved
        self._known = self.root  # on the main line, and near its end

    @property
    def start(self) -> Position:
        return self.root.position

    @property
    def end(self) -> Node:
        """The last node of the main line."""
        while self._known.children and isinstance(self._known.children[0], Node):
            self._known = self._known.children[0]
        return self._known

    @property
    def position(self) -> Position:
        """At the end of the main line."""
        return self.end.position

    @property
    def resigned(self) -> int | None:
        return resigned_seat(self.tags, self.start.players)

    @property
    def over(self) -> bool:
        """By the rules, or by a result that the moves do not show."""
        return self.position.winners is not None or "result" in self.tags

    @property
    def seats(self) -> tuple[int | str, ...]:
        """Who sat where, by its tags: a bot's level, "human" or a name. Empty where not given."""
        return seats_of(self.tags, self.start.players)

    def mainline(self) -> list[Node]:
        """Its nodes in order, without the root."""
        return self._path(None)[1:]

    def positions(self) -> list[Position]:
        """The start, then the position after each move of the main line and its draws."""
        return [node.position for node in self._path(None)]

    @property
    def unplayed(self) -> list[str]:
        """The rest of the main line, from a move that a correction made illegal."""
        lines, children = [], self.end.children[:1]
        while children and isinstance(children[0], Unplayed) and not children[0].undone:
            lines.append(children[0].text)
            children = [*children[0].children[:1]]
        return lines

    def play(
        self, move: Move | str, rng: random.Random | Chance | None = None, *, at: Node | None = None
    ) -> Node:
        """Adds a move after a node, or at the end. An illegal one raises and changes nothing.

        Where a move follows already, this one is a variation. Where one that is unplayed or undone
        follows, this takes its place and the rest are kept. With `rng`, the chance that follows
        is settled too.
        """
        parent = self.end if at is None else self._path(at)[-1]
        return self._add(parent, nodes_of(parent, move, chance_of(rng)))

    def set_position(self, position: Position, *, at: Node | None = None) -> Node:
        """Goes on from another position of the same game and seats. `at` is as for `play`."""
        check_position("position", position)
        parent = self.end if at is None else self._path(at)[-1]
        node = set_by_hand(parent, position)
        following = parent.children[0] if parent.children else None
        if isinstance(following, Node):
            parent.children.append(node)
            return node
        if following and not following.undone:
            node.children.append(following)
        parent.children[:1] = [node]
        resume(node)
        return node

    def _add(self, parent: Node, nodes: list[Node]) -> Node:
        waiting = parent.children[0] if parent.children else None
        last = attach(parent, nodes)
        if isinstance(waiting, Unplayed) and last is not parent:
            parent.children[0] = parent.children.pop()
            last.comment, last.children = waiting.comment, list(waiting.children)
        resume(last)
        return last

    def correct(self, old: str, new: str, *, at: Node | None = None) -> str:
        """Puts right a card, a noble or a draw that was entered wrongly, and says what it did.

        The latest `old` up to `at`, or up to the end, is changed where it came into the game.
        Later moves are played again, in new nodes, and any that are now illegal are kept unplayed.
        """
        origin, line, words = corrections.rewrite(self._path(at), old, new)
        self._replace(origin, line)
        return words

    def replace(self, node: Node, move: Move | str) -> Node:
        """Gives a node another move and draws, and plays what followed as `correct` does."""
        self._parent(node)
        line = lifted(node, corrections.unchanged)
        line.text, line.changes = tidy(str(move)), None
        return self._replace(node, line)

    def _replace(self, node: Node, line: Unplayed) -> Node:
        if node.parent is None:
            start = read_position(line.text, self.start.components)
            last = self.root = Node(None, start, comment=line.comment, children=[*line.children])
        else:
            nodes = replayed(node.parent, line)
            node.parent.children[node.parent.children.index(node)] = nodes[0]
            last = nodes[-1]
        resume(last)
        self._known = self.root
        return last

    def promote(self, node: Node) -> None:
        """Makes the line that leads to a node the main one."""
        for step in self._path(node)[1:]:
            siblings = self._parent(step).children
            siblings.insert(0, siblings.pop(siblings.index(step)))
        self._known = node

    def remove(self, node: Node) -> None:
        """Deletes a node and all that follows it."""
        self._parent(node).children.remove(node)
        self._known = self.root

    def undo(self, node: Node) -> None:
        """Takes back a node and all that follows it, and keeps them for `redo`."""
        siblings = self._parent(node).children
        siblings[siblings.index(node)] = lifted(node, lambda one: Unplayed(str(one), undone=True))
        self._known = self.root

    def redo(self) -> Node | None:
        """Plays the next move that was taken back, if there is one."""
        parent = self.end
        line = parent.children[0] if parent.children else None
        if not (isinstance(line, Unplayed) and line.undone):
            return None
        nodes = replayed(parent, line)
        parent.children[0] = nodes[0]
        resume(nodes[-1])
        return nodes[-1]

    def _path(self, node: Node | None) -> list[Node]:
        path = [self.end if node is None else node]
        while isinstance(path[-1], Node) and (parent := path[-1].parent):
            if path[-1] not in parent.children:
                break
            path.append(parent)
        if path[-1] is not self.root:
            raise InputError("node", f"{node!r:.60} is not in this record, or no longer is")
        return path[::-1]

    def _parent(self, node: Node) -> Node:
        if self._path(node)[-1].parent is None:
            raise InputError("node", "the root holds no move")
        assert node.parent
        return node.parent

    def save(self, path: str | os.PathLike[str]) -> None:
        """Replaces the file whole or not at all. A protected one is refused."""
        if cause := protection(path):
            raise InputError("save", f"{path} is never replaced, since {cause}; save to a new file")
        data = str(self).encode(errors="replace")
        if len(data) > MAX_FILE:
            raise InputError("record", f"larger than the limit of {MAX_FILE:,} bytes")
        write_atomically(path, data)

    def __str__(self) -> str:
        return record_text(self.root, self.tags)

    def __repr__(self) -> str:
        return f"<Record of {self.start.game} for {self.start.players}: {self.end.ply} moves>"

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Record) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        """Flat, since a long game is deeper than Python may recurse."""
        nodes: list[Node | Unplayed] = [self.root]
        rows: list[_Row] = []
        for place, parent in enumerate(nodes):
            for node in parent.children:
                undone = isinstance(node, Unplayed) and node.undone
                rows.append((place, str(node), undone, node.comment, node.line, node.joined))
                nodes.append(node)
        return _restore_record, (self.start, self.tags, self.root.comment, rows)


def _restore_record(
    start: Position, tags: Mapping[str, str], comment: str, rows: list[_Row]
) -> Record:
    lines = [Unplayed("")]
    for place, *fields in rows:
        lines.append(Unplayed(*fields))  # type: ignore[arg-type]
        lines[place].children.append(lines[-1])
    record = Record(start, tags)
    record.root.comment, record.root.children = comment, list(lines[0].children)
    resume(record.root)
    return record


_restore_record.__module__ = "solver._position"
