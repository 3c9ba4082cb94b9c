"""Builds a record's tree from the lines that follow its first position."""

import re
from contextlib import suppress
from dataclasses import dataclass

from solver._errors import InputError, NotationError
from solver._formats.labels import Part, parts_of
from solver._formats.players import Players
from solver._formats.shorthand import Shorthand
from solver._formats.statements import Statement
from solver._formats.tags import read_tag
from solver._games.vocabulary import Vocabulary
from solver._model.nodes import Node, Unplayed, attach, nodes_of, set_by_hand
from solver._model.position import read_position
from solver._model.record import Record
from solver._model.record_text import UNDONE, UNPLAYED
from solver._model.sets import Components
from solver.text import quote, tidy

_MOVE_NUMBER = re.compile(r"\d+ ?[.):]+ ?|\d+[ ;]|\d+,(?=[a-z]{2})|[-*\u2022] ")


@dataclass(frozen=True, slots=True)
class _Place:
    node: Node  # the last one played
    last: Node | Unplayed  # the last line read
    before: "_Place | None" = None  # where an alternative to that line starts


class Reader:
    def __init__(
        self, record: Record, components: Components, words: Vocabulary, players: Players
    ) -> None:
        self._record, self._components = record, components
        self._words, self._players, self._shorthand = words, players, Shorthand(words)
        self._place = _Place(record.root, record.root)
        self._moved: set[int] = set()  # seats
        self._comments: dict[Node | Unplayed, list[str]] = {}
        self._outer: list[tuple[int, _Place]] = []  # each open variation's line and way back

    def read(self, statement: Statement, counted: bool) -> None:
        """`counted` says that a move's line begins with the next number of a series."""
        line, text, kind = statement
        if kind == "comment":
            self.comment(text)
        elif kind == "tag":
            self._read_tag(statement)
        elif kind == "position":
            position = read_position(text, self._components)
            self._add([set_by_hand(self._place.node, position, line)])
        elif (plain := tidy(text)) == "(":
            if (before := self._place.before) is None:
                raise NotationError("a variation follows the move that it is in place of")
            self._outer.append((line, self._place))
            self._place = _Place(before.node, before.last)
        elif plain == ")":
            if not self._outer:
                raise NotationError("no variation is open")
            self._place = self._outer.pop()[1]
        elif not self._read_notation(line, plain):
            self._read_typed(line, text, counted)

    def comment(self, text: str) -> None:
        if text or self._place.last in self._comments:
            self._comments.setdefault(self._place.last, []).append(text)

    def finish(self) -> None:
        if self._outer:
            cause = "this variation is never closed; end it with a line of `)`"
            raise NotationError(cause, line=self._outer[-1][0])
        for node, lines in self._comments.items():
            node.comment = "\n".join(lines)
        for seat, name in sorted(self._players.typed.items()):
            self._record.tags.setdefault(f"p{seat}", name)

    def _read_tag(self, statement: Statement) -> None:
        place = self._place
        for key, value in read_tag(statement.text).items():
            if key not in (UNPLAYED, UNDONE):
                self._record.tags[key] = value
                continue
            line = Unplayed(value, key == UNDONE, line=statement.line)
            place.last.children.append(line)
            self._place = _Place(place.node, line, place)

    def _read_notation(self, line: int, text: str) -> bool:
        """Plays the line if it is in full notation."""
        number, node = _MOVE_NUMBER.match(text), self._place.node
        move = text[number.end() :] if number else text
        try:
            nodes = nodes_of(node, move, None, line)
        except InputError:
            return self._amend(line, move)
        self._add(nodes)
        return True

    def _amend(self, line: int, text: str) -> bool:
        """A draw that nothing waits for, such as a blind reserve's, belongs to the line above."""
        node, word = self._place.node, text.partition(" ")[0]
        if node.parent and node.moves and not node.children and word in self._words.prompter.tails:
            with suppress(InputError):
                first, *rest = nodes_of(node.parent, f"{node} {text}", None, line)
                node.position, node.move, node.draws = first.position, first.move, first.draws
                return not rest or self._read_notation(line, " ".join(map(str, rest)))
        return False

    def _read_typed(self, line: int, text: str, counted: bool) -> None:
        self._shorthand.spend()
        early = len(self._moved) < self._record.start.players
        parts = parts_of(text, self._words, self._players.seats, early)
        if not any(part.text for part in parts):
            for remark in parts[0].remarks:
                if not text.startswith("//") and self._words.likeness(tidy(remark)):
                    raise NotationError(
                        "move",
                        f"{quote(remark)} may be a move or a remark; write a move without "
                        "brackets, a remark after #, and a variation between lines of ( and )",
                    )
        for part in parts:
            if part.text:
                self._read_part(line, part, counted)
            elif part.name and len(parts) > 1:
                raise NotationError("move", f"none follows {quote(part.name)}")
            if part.remarks:
                self.comment(" ".join(part.remarks))

    def _read_part(self, line: int, part: Part, counted: bool) -> None:
        position = self._place.node.position
        texts = self._without_number(part.text, counted and not part.name)
        if len(texts) == 1 and self._amend(line, tidy(texts[0])):
            return
        if part.name and position.turn:
            self._players.check(part.name, position.turn)
        for move in self._shorthand.read(position, texts).lines:
            self._add(nodes_of(self._place.node, move, None, line), part.name)

    def _without_number(self, text: str, counted: bool) -> list[str]:
        """What the text may mean, as `2.3` and `1 4 7` only look as if they had a number."""
        if not (number := _MOVE_NUMBER.match(text)) or not (rest := text[number.end() :].strip()):
            return [text]
        first = tidy(text).split()[0].rstrip(",;")
        if not (first.isdigit() or self._words.is_compact(first)):
            return [rest]
        if counted or (first.isdigit() and not rest[0].isdigit()):
            return [rest, text]
        return [text] if self._words.is_term(first) else [text, rest]

    def _add(self, nodes: list[Node], name: str = "") -> None:
        for seat in (node.seat for node in nodes if node.seat):
            self._moved.add(seat)
            if name:
                self._players.check(name, seat)
        parent, place = self._place.node, self._place
        last = attach(parent, nodes)
        if last is parent:
            return
        if place.last is not parent:
            # Someone has typed on below unplayed lines. Their move leads, and a redo is void.
            kept = [
                one for one in parent.children if not (isinstance(one, Unplayed) and one.undone)
            ]
            parent.children = [kept[-1], *kept[:-1]]
        assert last.parent
        self._place = _Place(last, last, _Place(last.parent, last.parent))
