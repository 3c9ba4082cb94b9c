"""A game as a tree: a start, a main line, variations, comments and tags."""

import os
import random
from collections.abc import Mapping, Sequence
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeAlias

from solver._errors import InputError
from solver._files import MAX_FILE, protection, write_atomically
from solver._games.chance import Chance
from solver._games.set_versions import keep_version
from solver._model.changes import MAX_SWAPS, is_same_table, swapped_pieces
from solver._model.corrections import corrected_line, struck_out_note
from solver._model.nodes import (
    Node,
    Unplayed,
    enter,
    new_nodes,
    position_node,
    replay_line,
    replay_struck_out,
    unplayed_copy,
)
from solver._model.position import (
    Move,
    Position,
    chance_of,
    check_position,
    position_svg,
    read_position,
    unpack_position,
)
from solver._model.record_text import CommentPlace, PlacedComment, record_text
from solver._model.seats import declared_result, seats_of, with_names
from solver._model.sets import File
from solver._text import listing, plural, shorten, tidy

NOTEBOOK_MOVES = 6  # the latest moves, which a notebook lists under the board

# A comment in a pickle: its text, and the `CommentPlace` of each of its lines if it has them.
_PickledComment: TypeAlias = tuple[str, Sequence[tuple[str | int, bool]]]


class Record:
    """A game so far. Tags have keys in lower case, and carry what the moves do not show."""

    __module__ = "solver"  # pickles name the class, and only the public name is sure to stay

    def __init__(self, start: Position, tags: Mapping[str, str] | None = None) -> None:
        check_position("start", start)
        self.root = Node(None, start)
        self.tags = dict(tags or {})
        self.notes: list[str] = []  # warnings from reading it; they are no part of its text
        self._main_line_hint = self.root  # any node of the main line; `end` searches from it

    @property
    def start(self) -> Position:
        return self.root.position

    @property
    def end(self) -> Node:
        """The last node of the main line."""
        while self._main_line_hint.children and isinstance(self._main_line_hint.children[0], Node):
            self._main_line_hint = self._main_line_hint.children[0]
        return self._main_line_hint

    @property
    def position(self) -> Position:
        """The position at the end of the main line."""
        return self.end.position

    @property
    def resigned(self) -> int | None:
        """The seat that gave up, according to the `result` tag."""
        result = declared_result(self.tags, self.start.players)
        return result.resigned if result else None

    @property
    def over(self) -> bool:
        """Whether the game has ended, by the rules or by a `result` tag."""
        return self.position.winners is not None or "result" in self.tags

    @property
    def seats(self) -> tuple[int | str, ...]:
        """Who sat where, by its tags: a bot's level, "human" or a name. Empty where not given."""
        return seats_of(self.tags, self.start.players)

    def name_players(self, names: Sequence[str]) -> None:
        """Names each seat; "" for none. A result such as "Ann resigned" stays with its seat."""
        self.tags = with_names(self.tags, names, self.start.players)

    def mainline(self) -> list[Node]:
        """The nodes of the main line in order, without the root."""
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

        If a played move follows already, the new move becomes a variation. If an unplayed one
        follows, the new move replaces it and keeps the lines after it, or is inserted before it if
        it is a decision that the turn lacked. With `rng`, the chance that follows is settled too.
        """
        parent = self._node(at)
        return enter(parent, new_nodes(parent, move, chance_of(rng)))

    def set_position(self, position: Position, *, at: Node | None = None) -> Node:
        """Goes on from another position of the same game and seats. `at` is as for `play`."""
        check_position("position", position)
        parent = self._node(at)
        node = position_node(parent, position)
        following = parent.children[0] if parent.children else None
        if isinstance(following, Node):
            parent.children.append(node)
            return node
        if following and following.sets_position:  # the new position replaces that one
            node.comment, node.children = following.comment, list(following.children)
        elif following:
            node.children.append(following)
        parent.children[:1] = [node]
        replay_struck_out(node)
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
        is inserted as one set by hand. Later moves are played again, as for `correct`. If the
        position has another version of the custom set, the whole game first moves to that one.
        """
        if not self.is_same_table(position, at=at):
            cause = f"this is another game, or more than {MAX_SWAPS} cards differ"
            raise InputError("position", f"{cause}; start a new record from it")
        node = self._node(at)
        if position == node.position:
            return "Nothing is changed"
        route = node.route
        ours, theirs = self.start.component_set, position.component_set
        if ours and theirs and ours.id != theirs.id:
            moved = deepcopy(self)  # the correction may still be refused
            words = moved.change_set(theirs)
            if moved.follow(route).position != position:
                words = moved.correct_position(position, at=moved.follow(route))
            self.root = self._main_line_hint = moved.root
            return words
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
            inserted = position_node(node, position)
            inserted.children = [unplayed_copy(child) for child in node.children]
            node.children = [inserted]
            replay_struck_out(inserted)
            self._main_line_hint = self.root
        else:
            line = unplayed_copy(node)
            line.text = str(position)
            self._replace(node, line)
        where = f"the position after move {node.ply}" if node.parent else "the start"
        return self._with_struck_out(f"Corrected {where}")

    def change_set(self, components: File) -> str:
        """Plays the game again, in new nodes, with another version of its set. Says what it did.

        If the start or a move of any line would no longer be legal, it raises and changes nothing.
        """
        from solver._model.set_change import replayed_with  # most games have no component file

        old = unpack_position(self.start)[0].component_set
        if old is None:
            raise InputError("components", f"{self.start.game} takes no custom set")
        new = old.format.open_to_play(Path(components))
        self.root, renamed = replayed_with(self.root, old, new)
        self._main_line_hint = self.root
        changes = listing(f"{name} is now {renamed[name]}" for name in sorted(renamed))
        words = f"The game now uses {'the stand-in set' if new.stand_in else new.label}"
        return f"{words}, where {changes}" if changes else words

    def _with_struck_out(self, words: str) -> str:
        return ". ".join(filter(None, [words, self.struck_out]))

    def replace(self, node: Node, move: Move | str) -> Node:
        """Gives a node another move and draws, and plays what followed as `correct` does."""
        self._parent(node)  # raises for the root, and for a node of another record
        line = unplayed_copy(node)
        line.text = tidy(str(move))
        return self._replace(node, line)

    def _replace(self, node: Node, line: Unplayed) -> Node:
        """Puts the line in the node's place, and plays it and all that follows it."""
        if node.parent is None:
            start = read_position(line.text, self.start.components)
            last = self.root = Node(None, start, comment=line.comment, children=[*line.children])
        else:
            nodes = replay_line(node.parent, line)
            node.parent.children[node.parent.children.index(node)] = nodes[0]
            last = nodes[-1]
        replay_struck_out(last)
        self._main_line_hint = self.root
        return last

    def promote(self, node: Node) -> None:
        """Makes the line that leads to a node the main one."""
        for ancestor in self._path(node)[1:]:
            siblings = self._parent(ancestor).children
            siblings.insert(0, siblings.pop(siblings.index(ancestor)))
        self._main_line_hint = node

    def remove(self, node: Node) -> None:
        """Deletes a node and all that follows it."""
        self._parent(node).children.remove(node)
        self._main_line_hint = self.root

    def undo(self, node: Node) -> None:
        """Takes back a node and all that follows it, and keeps them for `redo`."""
        siblings = self._parent(node).children
        siblings[siblings.index(node)] = unplayed_copy(node, undone=True)
        self._main_line_hint = self.root

    def redo(self) -> Node | None:
        """Plays the next move that was taken back, if there is one."""
        parent = self.end
        line = parent.children[0] if parent.children else None
        if not (isinstance(line, Unplayed) and line.undone):
            return None
        nodes = replay_line(parent, line)
        parent.children[0] = nodes[0]
        replay_struck_out(nodes[-1])
        return nodes[-1]

    def _node(self, at: Node | None) -> Node:
        """The node that an `at` argument stands for, after checking that it is in this record."""
        return self.end if at is None else self._path(at)[-1]

    def _path(self, node: Node | None) -> list[Node]:
        """The nodes from the root to this one, or to the end of the main line."""
        path = [self.end if node is None else node]
        while isinstance(path[-1], Node) and (parent := path[-1].parent):
            if path[-1] not in parent.children:
                break
            path.append(parent)
        if path[-1] is not self.root:
            raise InputError("node", f"{node!r:.60} is not in this record, or no longer is")
        return path[::-1]

    def _parent(self, node: Node) -> Node:
        if (parent := self._node(node).parent) is None:
            raise InputError("node", "the root holds no move")
        return parent

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the file atomically. One that is read-only, or not in Unicode, is refused."""
        if cause := protection(path):
            raise InputError("save", f"{path} is never replaced, since {cause}; save to a new file")
        data = str(self).encode(errors="replace")
        if len(data) > MAX_FILE:
            raise InputError("record", f"larger than the limit of {MAX_FILE:,} bytes")
        if self.start.component_set:
            keep_version(self.start.component_set)
        write_atomically(path, data)

    def __str__(self) -> str:
        return record_text(self.root, self.tags)

    def __repr__(self) -> str:
        return f"<Record of {self.start.game} for {self.start.players}: {self.end.ply} moves>"

    def _repr_svg_(self) -> str:
        tags = [f"{key}: {shorten(value)}" for key, value in self.tags.items()]
        moves = [node for node in self.mainline() if node.moves]
        latest = [f"{node.ply}. {node}" for node in moves[-NOTEBOOK_MOVES:]]
        length = f"After {plural(self.end.ply, 'move')}" + ":" * bool(latest)
        return position_svg(self.position, caption=[*tags, length, *latest, *self.notes])

    def __eq__(self, other: object) -> bool:
        return str(self) == str(other) if isinstance(other, Record) else NotImplemented

    def __reduce__(self) -> tuple[Any, ...]:
        """The tree is flattened into rows, since a long game is deeper than Python may recurse.

        A row begins with the number of its parent's row, counted from 1. The root is number 0.
        """
        nodes: list[Node | Unplayed] = [self.root]
        rows = []
        for number, parent in enumerate(nodes):
            for node in parent.children:
                played, comment = isinstance(node, Node), _pickled_comment(node.comment)
                undone = isinstance(node, Unplayed) and node.undone
                rows.append((number, str(node), undone, comment, node.line, node.joined, played))
                nodes.append(node)
        arguments = self.start, self.tags, _pickled_comment(self.root.comment), rows
        return self._from_pickle, arguments, {"notes": list(self.notes)}

    @classmethod
    def _from_pickle(
        cls,
        start: Position,
        tags: Mapping[str, str],
        root_comment: _PickledComment,
        rows: Sequence[tuple[int, str, bool, _PickledComment, int, bool, bool]],
    ) -> "Record":
        """Pickles hold this name, so it must stay."""
        record = cls(start, tags)
        record.root.comment = _unpickled_comment(*root_comment)
        nodes: list[Node | Unplayed] = [record.root]
        for number, text, undone, comment, line_number, joined, played in rows:
            parent = nodes[number]
            line = Unplayed(text, undone, _unpickled_comment(*comment), line_number, joined)
            if isinstance(parent, Node) and played:
                parent.children += replay_line(parent, line)  # a row is one node
            else:
                parent.children.append(line)
            nodes.append(parent.children[-1])
        return record


def _pickled_comment(comment: str) -> _PickledComment:
    if not isinstance(comment, PlacedComment):
        return comment, ()
    return str(comment), [(anchor, inline) for anchor, inline in comment.places]


def _unpickled_comment(text: str, places: Sequence[tuple[str | int, bool]]) -> str:
    if not places:
        return text
    return PlacedComment.of(
        list(zip(text.split("\n"), map(CommentPlace._make, places), strict=True))
    )


def _correct_cards(record: Record, route: Sequence[int], position: Position) -> int:
    """Corrects each card in which the route's end differs from the position. Gives the count."""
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
