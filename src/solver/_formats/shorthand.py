"""Writes out a run of short forms, and refuses one that can be read in two ways."""

import re
from contextlib import suppress
from typing import NamedTuple

from solver._errors import InputError, NotationError
from solver._games.vocabulary import Vocabulary
from solver._model.pending import PositionPrompter
from solver._model.position import Position, play_line
from solver._text import quote, tidy

MOST_TRIES = 10_000  # for one file; a long game needs a tenth of it
_LONGEST_MOVE = 16  # words
# What people put between two moves: two spaces, a tab, ` / `, or the space before `red/red`.
_WIDE_GAP = re.compile(r"\s\s+|\t|\s[-/|]\s| (?=\w+/\w)")
_GAP_AND_WORD = re.compile(r"([\s,;/|]*)([^\s,;/|]+)")


class Reading(NamedTuple):
    """One way to understand a run of short forms."""

    position: Position  # after its moves
    lines: tuple[str, ...] = ()  # in full notation

    def __str__(self) -> str:
        return " ".join(self.lines)


class TooManyTries(Exception):
    """The file takes too long to read. It is no InputError, which rules out only one reading."""


class Shorthand:
    """Reads the short forms of one file."""

    def __init__(self, words: Vocabulary) -> None:
        self._words, self._tries = words, 0

    def read(self, position: Position, texts: list[str]) -> Reading:
        """The only legal reading of any of `texts`. With none, it raises the first's error."""
        found: list[Reading] = []
        errors = []
        for text in texts:
            try:
                found += self._readings(position, text)
            except InputError as error:
                errors.append(error)
        if not found:
            raise errors[0]
        first, *others = {str(reading): reading for reading in found}.values()
        if others:
            cause = (
                f"this may mean {quote(str(first))} or {quote(str(others[0]))}; write it in full"
            )
            raise NotationError("move", cause)
        return first

    def count_try(self) -> None:
        self._tries += 1
        if self._tries > MOST_TRIES:
            raise TooManyTries

    def _readings(self, position: Position, text: str) -> list[Reading]:
        """As `table` would read it, or else in every way that it can be cut into moves."""
        text, gaps = _WIDE_GAP.subn(" | ", text)
        text = tidy(text).rstrip(".")
        if not gaps and (clauses := self._words.prompter.clauses(text)):
            with suppress(InputError):
                reading = Reading(position)
                for clause in clauses:
                    reading = self._extended(reading, clause)
                return [reading]
        return self._readings_of_all_cuts(position, text)

    def _extended(self, reading: Reading, text: str) -> Reading:
        """The reading with one more move."""
        self.count_try()
        if reading.position.winners is None:
            text = PositionPrompter(reading.position).expand(text)
        after, moves = play_line(reading.position, text)
        return Reading(after, (*reading.lines, " ".join(map(str, moves))))

    def _readings_of_all_cuts(self, position: Position, text: str) -> list[Reading]:
        if not (items := _GAP_AND_WORD.findall(text)):
            raise NotationError("move", f"{quote(text)} holds none")
        cuts = [at for at in range(1, len(items)) if self._may_cut(*items[at])] + [len(items)]
        # The legal readings of the first n words, by n.
        reached: dict[int, dict[str, Reading]] = {0: {"": Reading(position)}}
        too_long = NotationError("move", f"{quote(text)} is too long for one")
        failure: InputError = too_long
        for place, start in enumerate([0, *cuts[:-1]]):
            # Two readings are enough to refuse the line.
            for reading in list(reached.get(start, {}).values())[:2]:
                for end in cuts[place : place + _LONGEST_MOVE]:
                    try:
                        piece = " ".join(word for _, word in items[start:end])
                        longer = self._extended(reading, piece)
                        reached.setdefault(end, {})[str(longer)] = longer
                    except InputError as error:
                        # Prefer the error of a piece that begins as a move does.
                        if not start or self._may_cut("", items[start][1]) or failure is too_long:
                            failure = error
                    if end < len(items) and self._must_cut(*items[end]):
                        break
        if len(items) not in reached:
            raise failure
        return list(reached[len(items)].values())

    def _must_cut(self, gap: str, word: str) -> bool:
        return ";" in gap or (self._words.is_verb(word) and not self._words.continues_move(word))

    def _may_cut(self, gap: str, word: str) -> bool:
        """Plain words such as `white blue red` stay together, unless a sign separates them."""
        words = self._words
        return bool(gap.strip()) or words.is_verb(word) or len(word) < 3 or words.is_notation(word)
