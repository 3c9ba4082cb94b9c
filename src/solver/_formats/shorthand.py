"""Writes out a run of short forms, and refuses one that can be read in two ways."""

import re
from contextlib import suppress
from typing import NamedTuple

from solver._errors import InputError, NotationError
from solver._games.prompter import prompter_for
from solver._games.vocabulary import Vocabulary
from solver._model.position import Position, advance, unpacked
from solver.text import quote, tidy

MOST_TRIES = 10_000  # for one file; a long game needs a tenth of it
_LONGEST_MOVE = 16  # words
_WIDE_GAP = re.compile(r"\s\s+|\t|\s[-/|]\s| (?=\w+/\w)")
_WORD = re.compile(r"([\s,;/|]*)([^\s,;/|]+)")


class Reading(NamedTuple):
    position: Position  # after it
    lines: tuple[str, ...] = ()  # in full notation

    def __str__(self) -> str:
        return " ".join(self.lines)


class Overworked(Exception):
    """No InputError, since those only rule out one reading."""


class Shorthand:
    """Reads the short forms of one file."""

    def __init__(self, words: Vocabulary) -> None:
        self._words, self._tries = words, 0

    def read(self, position: Position, texts: list[str]) -> Reading:
        """The one reading of texts that may each be what was meant. The first one's error shows."""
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

    def spend(self) -> None:
        self._tries += 1
        if self._tries > MOST_TRIES:
            raise Overworked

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
        return self._cuttings(position, text)

    def _extended(self, reading: Reading, text: str) -> Reading:
        self.spend()
        game, state = unpacked(reading.position)
        if reading.position.winners is None:
            text = prompter_for(game).expand(state, text)
        after, played = advance(reading.position, text, None)
        return Reading(after, (*reading.lines, played.line))

    def _cuttings(self, position: Position, text: str) -> list[Reading]:
        if not (items := _WORD.findall(text)):
            raise NotationError("move", f"{quote(text)} holds none")
        cuts = [at for at in range(1, len(items)) if self._may_cut(*items[at])] + [len(items)]
        reached: dict[int, dict[str, Reading]] = {0: {"": Reading(position)}}
        blamed = NotationError("move", f"{quote(text)} is too long for one")
        failure: InputError = blamed
        for place, start in enumerate([0, *cuts[:-1]]):
            # Two readings are enough to refuse the line.
            for reading in list(reached.get(start, {}).values())[:2]:
                for end in cuts[place : place + _LONGEST_MOVE]:
                    try:
                        piece = " ".join(word for _, word in items[start:end])
                        longer = self._extended(reading, piece)
                        reached.setdefault(end, {})[str(longer)] = longer
                    except InputError as error:
                        if not start or self._may_cut("", items[start][1]) or failure is blamed:
                            failure = error
                    if end < len(items) and self._must_cut(*items[end]):
                        break
        if len(items) not in reached:
            raise failure
        return list(reached[len(items)].values())

    def _must_cut(self, gap: str, word: str) -> bool:
        words = self._words
        return ";" in gap or (words.is_verb(word) and word not in words.prompter.tails)

    def _may_cut(self, gap: str, word: str) -> bool:
        """Plain words such as `white blue red` stay together, unless something parts them."""
        words = self._words
        return bool(gap.strip()) or words.is_verb(word) or len(word) < 3 or words.is_compact(word)
