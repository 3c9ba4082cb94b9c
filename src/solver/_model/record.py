"""A game as a tree: a start, a main line, variations, comments and tags."""

import os
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from typing import Any, NamedTuple

from solver._errors import InputError
from solver._files import MAX_FILE, protection, write_atomically
from solver._games.chance import Chance
from solver._model.changes import MOST_SWAPS, is_same_table, swapped_pieces
from solver._model.corrections import corrected_line, struck_out_note
from solver._model.entering import enter
from solver._model.nodes import (
    Node,
    Unplayed,
    nodes_of,
    replay_all,
    replay_line,
    set_by_hand,
    unplayed_copy,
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
from solver._text import plural, tidy


class Record:
    """A game so far. Tags have keys in lower case, and carry what the moves do not show."""

    def __init__(self, start: Position, tags: Mapping[str, str] | None = None) -> None:
        check_position("start", start)
        self.root = Node(None, start)
        self.tags = dict(tags or {})
        self.notes: list[str] = []  # warnings from reading it; they are no part of its text
        self._near_end = self.root  # a node of the main line, from which `end` starts looking

    @property
    def start(self) -> Position:
        return self.root.position

    @property
    def end(self) -> Node:
        """The last node of the main line."""
        while self._near_end.children and isinstance(self._near_end.children[0], Node):
            self._near_end = self._near_end.children[0]
        return self._near_end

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

    def follow(self, route: Sequence[int]) -> Node:
        """The node at the end of a `Node.route`, or the last one on it that is still played."""
        node = self.root
        for index in route:
            if index >= len(node.children) or not isinstance(child := node.children[index], Node):
                break
            node = child
        return node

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

    @property
    def struck_out(self) -> str:
        """In words, how many moves of any line are no longer legal, and why. Empty if none."""
        return struck_out_note(self.root)

    def play(
        self, move: Move | str, rng: random.Random | Chance | None = None, *, at: Node | None = None
    ) -> Node:
        """Adds a move after a node, or at the end. An illegal one raises and changes nothing.

        Where a move follows already, this one is a variation. Where one that is unplayed or undone
        follows, this takes its place and the rest are kept, unless this is an extra decision that
        has to come before it. With `rng`, the chance that follows is settled too.
        """
        parent = self._node(at)
        return enter(parent, nodes_of(parent, move, chance_of(rng)))

    def set_position(self, position: Position, *, at: Node | None = None) -> Node:
        """Goes on from another position of the same game and seats. `at` is as for `play`."""
        check_position("position", position)
        parent = self._node(at)
        node = set_by_hand(parent, position)
        following = parent.children[0] if parent.children else None
        if isinstance(following, Node):
            parent.children.append(node)
            return node
        if following and following.sets_position:  # the new position replaces that one
            node.comment, node.children = following.comment, list(following.children)
        elif following:
            node.children.append(following)
        parent.children[:1] = [node]
        replay_all(node)
        return node

    def correct(self, old: str, new: str, *, at: Node | None = None) -> str:
        """Corrects a card, a noble or a draw that was entered wrongly, and says what it did.

        The latest `old` up to `at`, or up to the end, is changed where it came into the game.
        Later moves are played again, in new nodes, and any that are now illegal are kept unplayed.
        """
        origin, line, words = corrected_line(self._path(at), old, new)
        self._replace(origin, line)
        return self._with_struck_out(words)

    def is_same_table(self, position: Position, *, at: Node | None = None) -> bool:
        """Whether a position could be a correction of the one at `at`, or at the end."""
        check_position("position", position)
        return is_same_table(self._node(at).position, position)

    def correct_position(self, position: Position, *, at: Node | None = None) -> str:
        """Corrects the position at `at`, or at the end, and says what it did.

        If only cards and nobles differ, each is changed where it came into the game. Otherwise
        the start, or a position that was set by hand, is replaced, and after a move the position
        is inserted as one set by hand. Later moves are played again, as for `correct`.
        """
        if not self.is_same_table(position, at=at):
            cause = f"this is another game, or more than {MOST_SWAPS} cards differ"
            raise InputError("position", f"{cause}; start a new record from it")
        node = self._node(at)
        if position == node.position:
            return "Nothing is changed"
        route = node.route
        with suppress(InputError):
            # Tried on a copy, as one card may be refused after another has been corrected.
            trial = deepcopy(self)
            _correct_cards(trial, route, position)
            if trial.follow(route).position == position or node is self.root:
                count = _correct_cards(self, route, position)
                node = self.follow(route)
                if node.position == position:
                    return self._with_struck_out(f"Corrected {plural(count, 'card')}")
        if node.moves:
            step = set_by_hand(node, position)
            step.children = [unplayed_copy(child) for child in node.children]
            node.children = [step]
            replay_all(step)
            self._near_end = self.root
        else:
            line = unplayed_copy(node)
            line.text = str(position)
            self._replace(node, line)
        where = f"the position after move {node.ply}" if node.parent else "the start"
        return self._with_struck_out(f"Corrected {where}")

    def _with_struck_out(self, words: str) -> str:
        return ". ".join(filter(None, [words, self.struck_out]))

    def replace(self, node: Node, move: Move | str) -> Node:
        """Gives a node another move and draws, and plays what followed as `correct` does."""
        self._parent(node)
        line = unplayed_copy(node)
        line.text = tidy(str(move))
        return self._replace(node, line)

    def _replace(self, node: Node, line: Unplayed) -> Node:
        if node.parent is None:
            start = read_position(line.text, self.start.components)
            last = self.root = Node(None, start, comment=line.comment, children=[*line.children])
        else:
            nodes = replay_line(node.parent, line)
            node.parent.children[node.parent.children.index(node)] = nodes[0]
            last = nodes[-1]
        replay_all(last)
        self._near_end = self.root
        return last

    def promote(self, node: Node) -> None:
        """Makes the line that leads to a node the main one."""
        for step in self._path(node)[1:]:
            siblings = self._parent(step).children
            siblings.insert(0, siblings.pop(siblings.index(step)))
        self._near_end = node

    def remove(self, node: Node) -> None:
        """Deletes a node and all that follows it."""
        self._parent(node).children.remove(node)
        self._near_end = self.root

    def undo(self, node: Node) -> None:
        """Takes back a node and all that follows it, and keeps them for `redo`."""
        siblings = self._parent(node).children
        siblings[siblings.index(node)] = unplayed_copy(node, undone=True)
        self._near_end = self.root

    def redo(self) -> Node | None:
        """Plays the next move that was taken back, if there is one."""
        parent = self.end
        line = parent.children[0] if parent.children else None
        if not (isinstance(line, Unplayed) and line.undone):
            return None
        nodes = replay_line(parent, line)
        parent.children[0] = nodes[0]
        replay_all(nodes[-1])
        return nodes[-1]

    def _node(self, at: Node | None) -> Node:
        return self.end if at is None else self._path(at)[-1]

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
        """The tree is flattened, since a long game is deeper than Python may recurse."""
        nodes: list[Node | Unplayed] = [self.root]
        rows = []
        for place, parent in enumerate(nodes):
            for node in parent.children:
                played = isinstance(node, Node)
                undone = isinstance(node, Unplayed) and node.undone
                rows.append(
                    (place, str(node), undone, node.comment, node.line, node.joined, played)
                )
                nodes.append(node)
        arguments = self.start, self.tags, self.root.comment, rows
        return _restore_record, arguments, {"notes": list(self.notes)}


def _correct_cards(record: Record, route: Sequence[int], position: Position) -> int:
    """Corrects each card that a position has in place of the route's, and returns how many."""
    swaps = swapped_pieces(record.follow(route).position, position)
    for old, new, slot in swaps:
        at = record.follow(route)
        try:
            record.correct(old, new, at=at)
        except InputError as error:
            if error.field != "slot":
                raise
            record.correct(str(slot), new, at=at)  # the card has copies, so its name is not enough
    return len(swaps)


class _PickledLine(NamedTuple):
    parent: int  # 0 is the root, and n is the nth of these lines
    text: str
    undone: bool
    comment: str
    line: int
    joined: bool
    played: bool = False


def _restore_record(
    start: Position, tags: Mapping[str, str], comment: str, rows: list[tuple[Any, ...]]
) -> Record:
    record = Record(start, tags)
    record.root.comment = comment
    nodes: list[Node | Unplayed] = [record.root]
    for row in (_PickledLine(*values) for values in rows):
        parent = nodes[row.parent]
        line = Unplayed(row.text, row.undone, row.comment, row.line, row.joined)
        if isinstance(parent, Node) and row.played:
            (node,) = replay_line(parent, line)
            parent.children.append(node)
            nodes.append(node)
        else:
            parent.children.append(line)
            nodes.append(line)
    if rows and len(rows[0]) < len(_PickledLine._fields):
        replay_all(record.root)  # older pickles do not say which lines are played
    return record


_restore_record.__module__ = "solver._position"
