"""Reads records: a position, then one move a line, with tags, comments and variations."""

import re
from collections import Counter
from collections.abc import Set
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from solver._errors import IllegalMoveError, InputError, NotationError
from solver._formats.labels import Labels, TurnOrder
from solver._formats.shorthand import Shorthand, TooManyTries
from solver._formats.statements import Statement, json_string, key_and_value, statements
from solver._formats.typed_lines import Part
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.changes import field_items
from solver._model.nodes import Node, Unplayed, attach, new_nodes, position_node
from solver._model.position import Position, read_position
from solver._model.record import Record
from solver._model.record_text import (
    ABOVE,
    FORMAT,
    JSON_PREFIX,
    OWN_LINE,
    REMARK_KEY,
    SEAT,
    SINGLE_VALUE_KEY,
    TAG_PREFIX,
    UNDONE,
    UNPLAYED,
    Anchor,
    CommentPlace,
    PlacedComment,
    holds_position,
    is_common_key,
    resembles_move,
    vocabulary_for,
)
from solver._model.sets import Components
from solver._text import listing, quote, tidy

# `12.`, `12)`, `12 `, `12,` before a word, or a bullet.
_MOVE_NUMBER = re.compile(r"\d+ ?[.):]+ ?|\d+[ ;]|\d+,(?=[a-z]{2})|[-*\u2022] ")
_LEADING_NUMBER = re.compile(r"(\d{1,4})[ .]+\S")
_NUMBERED_COMMENT = re.compile(r"\d+[.):]? (.{1,80})$")  # as in `#1 take wug`
_VERSUS = re.compile(r" (?:vs?\.?|versus|against) ", re.IGNORECASE)
_MOST_LISTED = 20  # line numbers in a note
_MOST_CORRECTED_FIELDS = 4  # of a position that directly follows another


def read_notation(text: str, components: Components) -> Record | None:
    """The record that text in our own notation spells; None if it holds no position."""
    lines = list(statements(text, components))
    first = next((one for one in lines if one.kind == "position"), None)
    if first is None:
        if stray := next((one for one in lines if one.kind == "move"), None):
            raise _move_above_position(stray)
        return None
    try:
        start = read_position(first.text, components)
    except InputError as error:
        raise error.at(None, first.line) from None
    words = vocabulary_for(start)
    labels = Labels(lines, first.line, start.players, words)

    def read(moves_shaped_like_tags: Set[int]) -> Record:
        sorted_lines = [
            one._replace(kind="move")
            if one.kind == "tag" and one.line in moves_shaped_like_tags
            else one
            for one in lines
        ]
        return _Reader(start, sorted_lines, components, words, labels).read()

    try:
        return read(labels.moves_shaped_like_tags)
    except InputError as error:
        if labels.moves_shaped_like_tags and not labels.is_typed_game(error.line or 0):
            # A few lines that only looked like moves must not keep the record from opening.
            with suppress(InputError):
                record = read(set())
                record.notes.append(f"With those lines as moves, the game is refused at {error}.")
                return record
        raise


def _move_above_position(line: Statement) -> NotationError:
    cause = f"a record begins with a position, not {quote(tidy(line.text))}; # starts a comment"
    return NotationError(cause, line=line.line)


@dataclass(frozen=True, slots=True)
class _Cursor:
    """Where in the tree the next line goes."""

    played: Node  # the last node that was played
    last: Node | Unplayed  # the last one that was read, played or not
    before: "_Cursor | None" = None  # where an alternative to `last` starts


class _Reader:
    """Builds one record from its statements."""

    def __init__(
        self,
        start: Position,
        lines: list[Statement],
        components: Components,
        words: Vocabulary,
        labels: Labels,
    ) -> None:
        self._record, self._lines, self._components = Record(start), lines, components
        self._words, self._labels = words, labels
        self._turn_order, self._shorthand = TurnOrder(labels), Shorthand(words)
        self._numbered_lines = _consecutively_numbered(lines)
        self._cursor = _Cursor(self._record.root, self._record.root)
        self._open_variations: list[tuple[int, _Cursor]] = []  # the line, and the way back

        keys = [_split_tag(one.text)[1] for one in lines if one.kind == "tag"]
        self._uses_left = Counter(keys)
        self._repeated_keys = {key for key, uses in self._uses_left.items() if uses > 1}
        self._tag_values: dict[str, list[str]] = {}
        self._has_format_line = False
        self._doubtful_tags: list[int] = []  # the lines that a note names
        self._doubtful_comments: list[int] = []
        self._replaced_tags: list[int] = []

        self._comments: dict[Node | Unplayed, list[tuple[str, CommentPlace]]] = {}
        self._anchor: Anchor = ABOVE  # what the next comment follows
        self._anchor_line = 0
        self._variation_comments: list[str] = []  # those that wait for a variation's first move

    def read(self) -> Record:
        for statement in self._lines:
            try:
                self._read_statement(statement)
            except TooManyTries:
                cause = "too many short forms for one game; write the moves in full, one a line"
                raise NotationError("record", cause, line=statement.line) from None
            except InputError as error:
                raise self._with_hint(error).at(None, statement.line) from None
        if self._open_variations:
            cause = "this variation is never closed; end it with a line of `)`"
            raise NotationError(cause, line=self._open_variations[-1][0])
        record = self._record
        for node, lines in self._comments.items():
            node.comment = PlacedComment.of(lines)
        record.tags = {key: "\n".join(values) for key, values in self._tag_values.items()}
        for seat, name in sorted(self._turn_order.names.items()):
            record.tags.setdefault(f"p{seat}", name)
        record.notes += _not_a_move_notes("tag", self._doubtful_tags)
        record.notes += _not_a_move_notes("comment", self._doubtful_comments)
        if self._replaced_tags:
            record.notes.append(
                "Where a tag is given again, its last value counts. The earlier ones are kept as "
                f"comments: see line {_listed(self._replaced_tags)}."
            )
        record.notes += position_notes(record)
        return record

    def _with_hint(self, error: InputError) -> InputError:
        """A move may be illegal only because an earlier one was taken for a tag."""
        doubtful = [*self._doubtful_tags, *self._doubtful_comments]
        if not (doubtful and isinstance(error, IllegalMoveError)):
            return error
        hint = (
            f"line {max(doubtful)} was not read as a move; "
            "if it is one, check its spelling, and name its player in a tag: `p1: NAME`"
        )
        return IllegalMoveError(error.fields, f"{error.cause} ({hint})")

    @property
    def _is_above_position(self) -> bool:
        return self._anchor == ABOVE and not self._open_variations

    @property
    def _is_in_header(self) -> bool:
        """Whether no move has been read yet."""
        return not self._record.root.children

    def _read_statement(self, statement: Statement) -> None:
        line, text, kind = statement
        if kind == "comment":
            numbered = line != self._anchor_line and _NUMBERED_COMMENT.match(text)
            if numbered and self._words.likeness(numbered[1]):
                self._doubtful_comments.append(line)
            self._add_comment(line, text)
        elif kind == "tag":
            self._read_tag(line, text)
        elif self._is_above_position and kind == "position":
            self._set_anchor(OWN_LINE, line)
        elif self._is_above_position:
            if _is_more_than_title(text, self._words):
                raise _move_above_position(statement)
            self._add_comment(line, text)
        elif kind == "position":
            position = read_position(text, self._components)
            self._add_nodes([position_node(self._cursor.played, position, line)])
        elif (plain := tidy(text)) == "(":
            self._open_variation(line)
        elif plain == ")":
            self._close_variation(line)
        elif not self._read_full_notation(line, plain):
            self._read_typed_line(line, text)

    # Comments and variations.

    def _set_anchor(self, anchor: Anchor, line: int) -> None:
        self._anchor, self._anchor_line = anchor, line

    def _add_comment(self, line: int, text: str) -> None:
        if self._anchor == ABOVE and self._open_variations:
            self._variation_comments.append(text)
            return
        inline = line == self._anchor_line and self._anchor != ABOVE
        place = CommentPlace(self._anchor, inline)
        self._comments.setdefault(self._cursor.last, []).append((text, place))

    def _move_to(self, cursor: _Cursor, first: Node | Unplayed, line: int) -> None:
        """Goes on after a line that has added the nodes from `first` to `cursor.last`."""
        if self._variation_comments:
            above = [(text, CommentPlace(ABOVE)) for text in self._variation_comments]
            self._comments[first], self._variation_comments = above, []
        self._cursor = cursor
        self._set_anchor(OWN_LINE, line)

    def _open_variation(self, line: int) -> None:
        if (before := self._cursor.before) is None:
            raise NotationError("a variation follows the move that it is in place of")
        self._open_variations.append((line, self._cursor))
        self._cursor = _Cursor(before.played, before.last)
        self._set_anchor(ABOVE, line)

    def _close_variation(self, line: int) -> None:
        if not self._open_variations:
            raise NotationError("no variation is open")
        _, self._cursor = self._open_variations.pop()
        assert self._cursor.before
        alternatives = len(self._cursor.before.last.children) - 1
        self._set_anchor(alternatives or OWN_LINE, line)
        waiting, self._variation_comments = self._variation_comments, []
        for text in waiting:  # the variation was empty
            self._add_comment(line, text)

    # Tags.

    def _read_tag(self, line: int, text: str) -> None:
        has_prefix, key, value = _split_tag(text)
        self._uses_left[key] -= 1
        if key in (UNPLAYED, UNDONE):
            self._add_unplayed(Unplayed(value, key == UNDONE, line=line))
            return
        if SEAT.fullmatch(key) and not has_prefix and self._is_legal_move(value):
            raise NotationError(f"this may be a move or a name; begin a name with `{TAG_PREFIX}`")
        is_doubtful = not has_prefix and self._is_doubtful(key, value)
        if key == "format":
            _check_format(value)
            self._has_format_line = True
        elif self._stays_as_comment(key):
            if SINGLE_VALUE_KEY.fullmatch(key):
                self._replaced_tags.append(line)
            self._doubtful_comments += [line] * is_doubtful
            self._add_comment(line, text)
            return
        else:
            self._doubtful_tags += [line] * is_doubtful
            self._tag_values.setdefault(key, []).append(value)
        if self._is_in_header and not self._is_above_position:
            self._set_anchor(key, line)

    def _is_legal_move(self, text: str) -> bool:
        if self._is_above_position or self._words.likeness(text) is not Likeness.FULL:
            return False
        try:
            new_nodes(self._cursor.played, text, None)
        except InputError:
            return False
        return True

    def _stays_as_comment(self, key: str) -> bool:
        """Whether the next tag with this key would lose its value, or its move, as a tag."""
        if SINGLE_VALUE_KEY.fullmatch(key):
            return self._uses_left[key] > 0  # the last value counts
        belongs_to_move = REMARK_KEY.fullmatch(key) or key in self._repeated_keys
        return bool(belongs_to_move or self._open_variations) and not self._is_in_header

    def _is_doubtful(self, key: str, value: str) -> bool:
        """Whether a tag could have been meant as a move or a position."""
        if holds_position(key, value) or resembles_move(self._words, key, value):
            return True
        if SEAT.fullmatch(key) and key in self._repeated_keys and not self._is_in_header:
            return True
        if self._labels.moves_shaped_like_tags and key in self._labels.names:
            return not SEAT.fullmatch(key)
        # Among the moves, an unknown key may be a name before a move in another language.
        is_saved_header = self._has_format_line and self._is_in_header
        is_among_moves = not (self._is_above_position or is_saved_header)
        return is_among_moves and bool(value) and not is_common_key(key)

    def _add_unplayed(self, node: Unplayed) -> None:
        cursor = self._cursor
        cursor.last.children.append(node)
        if self._is_above_position:
            self._cursor = _Cursor(cursor.played, node, cursor)
        else:
            self._move_to(_Cursor(cursor.played, node, cursor), node, node.line)

    # Moves.

    def _read_full_notation(self, line: int, text: str) -> bool:
        """Plays the line and gives True, if it is in full notation."""
        number = _MOVE_NUMBER.match(text)
        move = text[number.end() :] if number else text
        try:
            nodes = new_nodes(self._cursor.played, move, None, line)
        except InputError:
            return self._extend_last_move(line, move)
        self._add_nodes(nodes)
        return True

    def _extend_last_move(self, line: int, text: str) -> bool:
        """Gives True if the text is the rest of the move above it, as a blind reserve's draw is."""
        node = self._cursor.played
        if node.parent and node.moves and not node.children and self._words.continues_move(text):
            with suppress(InputError):
                first, *rest = new_nodes(node.parent, f"{node} {text}", None, line)
                node.position, node.move, node.draws = first.position, first.move, first.draws
                self._anchor_line = line
                return not rest or self._read_full_notation(line, " ".join(map(str, rest)))
        return False

    def _read_typed_line(self, line: int, text: str) -> None:
        self._shorthand.count_try()
        parts = self._labels.split(text)
        if not any(part.moves for part in parts):
            for remark in parts[0].remarks:
                if not text.startswith("//") and self._words.likeness(remark):
                    raise NotationError(
                        "move",
                        f"{quote(remark)} may be a move or a remark; write a move without "
                        "brackets, a remark after #, and a variation between lines of ( and )",
                    )
        for part in parts:
            if part.moves and part.name and not self._labels.is_name(part.name):
                self._doubtful_comments.append(line)
                if part is parts[0]:
                    self._add_comment(line, text)
                    return
                self._add_comment(line, f"{part.name}: {part.moves}")
            elif part.moves:
                self._read_part(line, part)
            elif part.name and len(parts) > 1:
                raise NotationError("move", f"none follows {quote(part.name)}")
            if part.remarks:
                self._add_comment(line, " ".join(part.remarks))

    def _read_part(self, line: int, part: Part) -> None:
        position = self._cursor.played.position
        texts = self._possible_texts(part.moves, line in self._numbered_lines and not part.name)
        if len(texts) == 1 and self._extend_last_move(line, tidy(texts[0])):
            return
        if part.name and position.turn:
            self._turn_order.check(part.name, position.turn)
        for move in self._shorthand.read(position, texts).lines:
            self._add_nodes(new_nodes(self._cursor.played, move, None, line), part.name)

    def _possible_texts(self, text: str, is_numbered: bool) -> list[str]:
        """The text without its move number, or with it, since `2.3` and `1 4 7` are whole moves."""
        if not (number := _MOVE_NUMBER.match(text)) or not (rest := text[number.end() :].strip()):
            return [text]
        first = tidy(text).split()[0].rstrip(",;")
        if not (first.isdigit() or self._words.is_notation(first)):
            return [rest]
        if is_numbered or (first.isdigit() and not rest[0].isdigit()):
            return [rest, text]
        return [text] if self._words.is_argument(first) else [text, rest]

    def _add_nodes(self, nodes: list[Node], name: str = "") -> None:
        for node in nodes:
            if name and node.seat:
                self._turn_order.check(name, node.seat)
        parent, line = self._cursor.played, nodes[0].line
        last = attach(parent, nodes)
        if last is parent:  # only draws, which have joined their move
            self._anchor_line = line
            return
        added = parent.children[-1]
        if self._cursor.last is not parent:
            # A move typed below unplayed lines leads, and they become its alternative.
            parent.children.insert(0, parent.children.pop())
        assert last.parent
        self._move_to(_Cursor(last, last, _Cursor(last.parent, last.parent)), added, line)


def _split_tag(text: str) -> tuple[bool, str, str]:
    """Whether a tag has a prefix, then its key and its value."""
    prefixed, value = key_and_value(text)
    key = prefixed.removeprefix(TAG_PREFIX).removeprefix(JSON_PREFIX)
    if prefixed.startswith(JSON_PREFIX) and (decoded := json_string(value)) is not None:
        value = decoded
    if key == "format" and not re.fullmatch(r"\d+", value):
        key = "game format"
    return "/" in prefixed, key, value


def _check_format(version: str) -> None:
    if version not in map(str, range(1, FORMAT + 1)):
        cause = f"this release reads formats 1 to {FORMAT}, not {quote(version)}; upgrade solver"
        raise InputError("format", cause)


def _is_more_than_title(text: str, words: Vocabulary) -> bool:
    """Whether a line above the position could be a move."""
    if _VERSUS.search(text):
        return words.likeness(text) is Likeness.FULL
    pieces = re.sub(r"^\d+[.)] ?(?=\D)", "", text).split(":")
    return text in "()" or any(map(words.likeness, pieces))


def _consecutively_numbered(lines: list[Statement]) -> set[int]:
    """The lines of moves that begin with a number one apart from that of a neighbouring move."""
    moves = [(one.line, _LEADING_NUMBER.match(one.text)) for one in lines if one.kind == "move"]
    found: set[int] = set()
    for (line, number), (next_line, next_number) in pairwise(moves):
        if number and next_number and int(next_number[1]) == int(number[1]) + 1:
            found |= {line, next_line}
    return found


def _not_a_move_notes(kind: str, lines: list[int]) -> list[str]:
    if not lines:
        return []
    if len(lines) == 1:
        return [f"Line {lines[0]} is read as a {kind}, not as a move."]
    return [f"Lines {_listed(lines)} are read as {kind}s, not as moves."]


def _listed(lines: list[int]) -> str:
    more = [f"{len(lines) - _MOST_LISTED} more"] * (len(lines) > _MOST_LISTED)
    return listing([*map(str, lines[:_MOST_LISTED]), *more])


def position_notes(record: Record) -> list[str]:
    """Warns of a position that is no correction of the one before it, which then goes unused."""
    nodes = [node for node in record.mainline() if not node.moves and _is_unrelated(node)]
    if not nodes:
        return []
    return [
        f"The record holds {len(nodes) + 1} unrelated positions, and only the last, "
        f"on line {nodes[-1].line}, is used. `solver analyse --each` answers for them all."
    ]


def _is_unrelated(node: Node) -> bool:
    """Whether most of the table changes, or much of it with no move since the last position."""
    assert node.parent
    old, new = field_items(node.parent.position), field_items(node.position)
    if 2 * len(old & new) < len(old):
        return True
    changed_fields = {field for field, *_ in old ^ new}
    return not node.parent.moves and len(changed_fields) > _MOST_CORRECTED_FIELDS
