"""Decides whether a line such as `Ann: take wug` is a move or a tag, and whose move it is.

A label is a player's name only where the record shows that it is one: by a seat's tag
(`p1: Ann`), by a move number before it (`3. Ann: wug`), or by labels on the moves throughout.
"""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property

from solver._errors import IllegalMoveError, InputError
from solver._formats.statements import Statement, key_and_value
from solver._formats.typed_lines import ROUND, Part, is_round, split_line
from solver._games.vocabulary import Vocabulary
from solver._model.record_text import (
    SEAT,
    TEXT_KEY,
    UNDONE,
    UNPLAYED,
    begins_with_move,
    resembles_move,
)
from solver._text import MAX_TEXT, quote, tidy

# Moves are labelled throughout if this many have a label for each one that has none.
_LABELLED_PER_OTHER = 4
_FEWEST_MOVES_OF_A_GAME = 3  # fewer `label: move` lines may be the candidate moves of a puzzle
_NO_LABEL, _ROUND_LABEL = "<none>", "<round>"  # `Turn 1` and `Turn 2` count as one label
_FIRST_ROUND = {"round 1", "turn 1", "move 1"}
_NUMBERED = re.compile(r"\d+ ?[.)]")
# Labels of a move that was not played. They are names only if a seat's tag says so.
_ANALYSIS_LABEL = re.compile(
    r"(?:best|better|worse|also|or|instead|alt|alternative|idea|threat|hint|answer|solution)"
    r"(?: move)?"
)


class Labels:
    """What one record's labels stand for."""

    def __init__(self, lines: list[Statement], start: int, players: int, words: Vocabulary) -> None:
        """`start` is the line of the first position. No move stands above it."""
        self._words, self._players = words, players
        self._tags = {one.line: key_and_value(one.text) for one in lines if one.kind == "tag"}
        self._below = [one for one in lines if one.line > start and one.kind in ("tag", "move")]
        self._parts: dict[str, list[Part]] = {}  # of lines split before all names were known
        self._keys = {key for key, _ in self._tags.values()}
        # The lines that have the shape of a tag, but could be moves.
        self._candidates = {
            line for line, pair in self._tags.items() if line > start and self._may_be_move(*pair)
        }
        self._seats_by_name = _seats_by_name(
            pair for line, pair in self._tags.items() if line not in self._candidates
        )

    def _may_be_move(self, key: str, value: str) -> bool:
        if "/" in key or key in (UNPLAYED, UNDONE) or TEXT_KEY.fullmatch(key):
            return False
        if SEAT.fullmatch(key) and tidy(value[:MAX_TEXT]) in self._keys:
            return False  # `p1: ruby` gives a name, if `ruby:` labels another line
        return resembles_move(self._words, key, value)

    def seats(self, name: str) -> set[int]:
        """The seats that the tags give to a tidied name, or that it numbers. It may have none."""
        numbered = SEAT.fullmatch(name)
        return self._seats_by_name.get(name) or ({int(numbered[1])} if numbered else set())

    @cached_property
    def _labels_by_line(self) -> dict[int, list[str]]:
        """The tidied labels of the moves on each line that seems to hold any."""
        found = {}
        for line, text, kind in self._below:
            if kind == "move" or line in self._candidates:
                with suppress(InputError):
                    found[line] = self._labels_of(line, text)
        return {line: labels for line, labels in found.items() if labels}

    def _labels_of(self, line: int, text: str) -> list[str]:
        words, (key, value) = self._words, key_and_value(text)
        parts = self._parts[text] = split_line(text, words, self._seats_by_name)
        moves = [part for part in parts if part.moves and words.likeness(part.moves)]
        labels = [tidy(part.name) or _NO_LABEL for part in moves]
        names = [label for label in labels if label != _NO_LABEL]
        if labels and value and is_round(key):
            return [_ROUND_LABEL, *names]
        if line in self._tags and not begins_with_move(words, key, value):
            return names or [key]
        is_draw_alone = labels == [_NO_LABEL] and words.continues_move(moves[0].moves)
        return [] if is_draw_alone else labels

    @cached_property
    def _move_labels(self) -> set[str]:
        """The labels that stand before moves. This is the rule at the top of the module."""
        by_line = self._labels_by_line
        uses = Counter(label for labels in by_line.values() for label in labels)
        tagged = uses.keys() & self._seats_by_name
        numbered = {
            by_line[line][0]
            for line, text, _ in self._below
            if line in by_line and _NUMBERED.match(text)
        } - {_NO_LABEL}
        seats_and_rounds = {one for one in uses if one == _ROUND_LABEL or SEAT.fullmatch(one)}
        shown = tagged | numbered | seats_and_rounds
        # The commonest of the other labels, one for each seat that no tag accounts for.
        free_seats = self._players - len({seat for name in tagged for seat in self.seats(name)})
        commonest = [
            label
            for label, _ in uses.most_common()
            if label not in tagged | seats_and_rounds | {_NO_LABEL}
            and not _ANALYSIS_LABEL.fullmatch(label)
        ]
        throughout = shown.union(commonest[: max(free_seats, 0)])
        labelled = sum(uses[label] for label in throughout)
        unlabelled = sum(labels[0] == _NO_LABEL for labels in by_line.values())
        # One label shows nothing, unless it begins the count of rounds.
        is_enough = labelled > 1 or (_ROUND_LABEL in uses and self._keys & _FIRST_ROUND)
        if is_enough and labelled >= _LABELLED_PER_OTHER * unlabelled:
            return throughout
        return shown if tagged or numbered else set()

    @cached_property
    def names(self) -> set[str]:
        """Every name that the record shows to be a player's, tidied."""
        return (self._seats_by_name.keys() | self._move_labels) - {_ROUND_LABEL}

    def split(self, text: str) -> list[Part]:
        """The names, moves and remarks of a line."""
        names, parts = self.names, self._parts.get(text, [])
        if len(parts) == 1 and tidy(parts[0].name) in names:
            return parts
        return split_line(text, self._words, names)

    def is_name(self, label: str) -> bool:
        return bool(self.seats(tidy(label))) or tidy(label) in self.names

    @cached_property
    def moves_shaped_like_tags(self) -> set[int]:
        """The lines that have the shape of a tag, and are moves."""
        if not self._candidates:
            return set()
        moves = self._labels_by_line or [0]
        first, last = min(moves), max(moves)
        tags = (one.line for one in self._below if one.kind == "tag")
        return {line for line in tags if self._is_move(line, first < line < last)}

    def _is_move(self, line: int, is_between_moves: bool) -> bool:
        key, value = self._tags[line]
        if line not in self._labels_by_line:
            # `Ann: zzq` between two moves is a mistyped move, which has to be refused.
            label = _ROUND_LABEL if ROUND.fullmatch(key) else key
            return is_between_moves and label in self._move_labels
        label = self._labels_by_line[line][0]
        if label == _NO_LABEL or label in self._move_labels:
            return True
        # `p1: take wug` is a move, but `p1: wug` may give a name.
        return bool(SEAT.fullmatch(label)) and self._words.is_verb(value.lower().partition(" ")[0])

    def is_typed_game(self, refused_line: int) -> bool:
        """Whether the moves that are shaped like tags are surely moves, despite that refusal."""
        lines = self.moves_shaped_like_tags & self._labels_by_line.keys()
        labels = [self._labels_by_line[line][0] for line in lines]
        # It takes twice as many to be sure if not even the first of them could be played.
        fewest = _FEWEST_MOVES_OF_A_GAME * (1 if refused_line > min(lines, default=0) else 2)
        is_series = len(labels) >= fewest and len(set(labels)) < len(labels)
        has_tagged_name = not self._seats_by_name.keys().isdisjoint(labels)
        other_moves = sum(one.kind == "move" for one in self._below)
        return (is_series or has_tagged_name) and len(lines) > other_moves


def _seats_by_name(tags: Iterable[tuple[str, str]]) -> dict[str, set[int]]:
    """`Ann` stands for `Ann Smith` too, unless it is the whole name of another seat."""
    whole_names: dict[str, set[int]] = {}
    single_words: dict[str, set[int]] = {}
    for key, value in tags:
        seat = SEAT.fullmatch(key.rpartition("/")[2])
        if seat and (name := tidy(value[:MAX_TEXT])):
            whole_names.setdefault(name, set()).add(int(seat[1]))
            for word in name.split():
                single_words.setdefault(word, set()).add(int(seat[1]))
    return single_words | whole_names


class TurnOrder:
    """Checks each name against the seat to move. A name with no tag takes its first seat."""

    def __init__(self, labels: Labels) -> None:
        self._labels = labels
        self.names: dict[int, str] = {}  # by seat, as typed before its moves

    def check(self, name: str, seat: int) -> None:
        """Raises unless it is that player's turn."""
        plain = tidy(name)
        seats = self._labels.seats(plain) or {
            taken for taken, known in self.names.items() if tidy(known) == plain
        }
        is_in_turn = seat in seats if seats else seat not in self.names
        if not is_in_turn:
            mover = quote(self.names[seat]) if seat in self.names else f"p{seat}"
            raise IllegalMoveError(
                "move",
                f"it is the turn of {mover}, not of {quote(name)}; "
                "a move is missing before this one, or the name is wrong",
            )
        if not SEAT.fullmatch(plain):
            self.names.setdefault(seat, name)
