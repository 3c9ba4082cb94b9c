"""Splits a text that holds several games into one text for each.

A later position in a record usually corrects the table. It begins a new game if it has a header of
its own, such as the players' names, or if it is a fresh deal that follows moves.
"""

from collections.abc import Sequence

from solver._errors import InputError
from solver._formats.statements import (
    FIRST_SEAT_FIELD,
    Statement,
    key_and_value,
    position_or_none,
    split_lines,
    statements,
)
from solver._games.vocabulary import Likeness
from solver._model.changes import field_items
from solver._model.position import Position, fields_of, new
from solver._model.record_text import SEAT, vocabulary_for
from solver._model.sets import Components
from solver._text import MAX_TEXT, unfenced

_HEADER_KEYS = "format", "date", "event", "site", "title", "result"  # and the seats' names


def split_games(text: str, components: Components) -> list[str]:
    """Each game's text, after enough blank lines that its line numbers are those of the file."""
    firsts = _first_lines(text, components)
    if len(firsts) == 1:
        return [text]
    lines = split_lines(text)
    return [
        "\n" * (first - 1) + "\n".join(lines[first - 1 : following - 1])
        for first, following in zip(firsts, [*firsts[1:], len(lines) + 1], strict=True)
    ]


def check_one_game(text: str, components: Components) -> None:
    """Refuses several games, since one record would mix their players and moves."""
    if len(games := split_games(text, components)) > 1:
        raise InputError(
            f"a second game begins here, of {len(games)} in all; give each a file of its own, or "
            "give the whole file to `solver review` or `solver puzzles`",
            line=first_line(games[1]),
        )


def first_line(game: str) -> int:
    """The number of the first line that is not blank."""
    return game[: len(game) - len(game.lstrip())].count("\n") + 1


def _first_lines(text: str, components: Components) -> list[int]:
    if len(FIRST_SEAT_FIELD.findall(text)) < 2:
        return [1]
    try:
        lines = list(statements(unfenced(text), components))
    except InputError:  # the record's reader reports it
        return [1]
    places = [at for at, line in enumerate(lines) if line.kind == "position"]
    positions = {at: position_or_none(lines[at].text, components) for at in places}
    readable = [position for position in positions.values() if position]
    if not readable:
        return [1]
    firsts, game = [1], _Game(positions[places[0]] or readable[0], lines[: places[0]])
    for previous, at, following in zip(places, places[1:], [*places[2:], len(lines)], strict=False):
        between = lines[previous + 1 : at]
        own = game.read(between, lines[at])
        above, below = between[own:], lines[at + 1 : following]
        later = _Game(positions[at] or game.start, above)
        if game.is_followed_by(later, positions[at], below):
            last = lines[previous + own]
            firsts.append(last.line + last.text.count("\n") + 1)
            game = later
    return firsts


class _Game:
    """What has been read of one game."""

    def __init__(self, start: Position, above: Sequence[Statement]) -> None:
        self.start = start
        self._words = vocabulary_for(start)
        self._keys = {key for line in above if (key := self._header_key(line))}
        self._has_moves = False
        self._open_variations = 0

    def read(self, lines: Sequence[Statement], position: Statement) -> int:
        """Takes in the lines up to the next position. Gives how many are surely this game's.

        The rest stand above that position: the paragraph that holds it, or from the first tag
        that this game has already.
        """
        moved = max((at + 1 for at, line in enumerate(lines) if self._is_move(line)), default=0)
        self._has_moves |= moved > 0
        self._open_variations += sum((one.text == "(") - (one.text == ")") for one in lines)
        keys, seen, own = [self._header_key(line) for line in lines], set(self._keys), len(lines)
        for at, key in enumerate(keys):
            if at >= moved and key and key in seen:
                own = at
                break
            seen.add(key)
        numbers = [*(line.line for line in lines), position.line]
        after_blank = (
            at for at in range(own, max(moved, 1) - 1, -1) if numbers[at] > numbers[at - 1] + 1
        )
        own = next(after_blank, own)
        self._keys.update(filter(None, keys[:own]))
        return own

    def is_followed_by(
        self, later: "_Game", position: Position | None, below: Sequence[Statement]
    ) -> bool:
        """Whether a position, which is None if it cannot be read, begins another game."""
        if self._open_variations > 0:
            return False
        header, has_moves = later.header(below)
        repeated = header & self._keys
        if "format" in repeated or len(repeated) > 1:
            return True
        if position is None or not self._has_moves:
            return False
        if (position.game, position.players) != (self.start.game, self.start.players):
            return has_moves
        if position != self.start and not _is_another_deal(position, self.start):
            return False
        # A saved record has a `format` tag, and may hold any position that was set by hand.
        return bool(header - {"result"}) or (has_moves and "format" not in self._keys)

    def header(self, below: Sequence[Statement]) -> tuple[set[str], bool]:
        """The keys of the header tags above its first move, and whether it has a move."""
        keys = set(self._keys)
        for line in below:
            if self._is_move(line):
                return keys, True
            keys.update(filter(None, [self._header_key(line)]))
        return keys, False

    def _header_key(self, line: Statement) -> str:
        """Empty unless the line is a tag that a game has only once."""
        if line.kind != "tag" or self._is_move(line):
            return ""
        key = key_and_value(line.text)[0]
        if seat := SEAT.fullmatch(key):
            return f"p{seat[1]}"
        return key if key in _HEADER_KEYS else ""

    def _is_move(self, line: Statement) -> bool:
        """A title has the shape of a move, and `Ann: take wug` that of a tag."""
        if line.kind == "move":
            return line.text in "()" or bool(self._words.likeness(line.text))
        if line.kind != "tag":
            return False
        key, value = key_and_value(line.text[:MAX_TEXT])
        if key in _HEADER_KEYS:
            return False
        in_full = self._words.likeness(value) is Likeness.FULL
        return in_full or self._words.is_only_a_move(value)


def _is_another_deal(position: Position, start: Position) -> bool:
    """Whether most of the table differs from the start, and the seats are as in a new game."""
    fresh = new(
        position.game, position.players, 0, rules=position.rules, components=position.components
    )
    if position.scores != fresh.scores or _holdings(position) != _holdings(fresh):
        return False
    table = _table_items(position)
    return 2 * len(table & _table_items(start)) < len(table)


def _table_items(position: Position) -> set[tuple[str, int, str]]:
    """The items of the fields that belong to no seat."""
    return {item for item in field_items(position) if not SEAT.fullmatch(item[0])}


def _holdings(position: Position) -> list[list[int]]:
    """For each seat, how many items each part of its field has. Which they are may be dealt."""
    fields = fields_of(position)
    return [
        [0 if part == "-" else part.count(",") + 1 for part in fields[f"p{seat}"].split("/")]
        for seat in range(1, position.players + 1)
    ]
