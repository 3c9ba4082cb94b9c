"""Reads records: a position, then one move a line, with tags, comments and variations."""

import re
from itertools import pairwise

from solver._errors import InputError, NotationError
from solver._formats.notes import comment_notes, position_notes, tag_notes
from solver._formats.players import Players
from solver._formats.reader import Reader
from solver._formats.shorthand import Overworked
from solver._formats.statements import Statement, key_and_value, statements
from solver._formats.tags import read_tag, sort_tags
from solver._games.prompter import prompter_for
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.position import read_position, unpacked
from solver._model.record import Record
from solver._model.sets import Components
from solver._model.tags import MARK, SEAT, text_likeness
from solver.text import quote, tidy

_VERSUS = re.compile(r" (?:vs?\.?|versus|against) ", re.IGNORECASE)
_COUNT = re.compile(r"(\d{1,4})[ .]+\S")


def read_notation(text: str, components: Components) -> Record | None:
    """The record that text in our own notation spells; None if it holds no position."""
    lines = list(statements(text, components))
    start = next((one for one in lines if one.kind == "position"), None)
    if start is None:
        if stray := next((one for one in lines if one.kind == "move"), None):
            raise _too_early(stray)
        return None
    try:
        record = Record(read_position(start.text, components))
    except InputError as error:
        raise error.at(None, start.line) from None
    words = Vocabulary(prompter_for(unpacked(record.start)[0]))
    shaped = {one.line for one in lines if one.kind == "tag"}
    doubts, counted = sort_tags(lines, words), _counted(lines)
    reader = Reader(record, components, words, Players(_seat_tags(lines)))
    for one in lines:
        try:
            if one.kind == "move" and one.line < start.line:
                if one.line in shaped or _might_be_move(one.text, words):
                    raise _too_early(one)
                reader.comment(one.text)
            elif one is not start:
                reader.read(one, one.line in counted)
        except Overworked:
            cause = "too many short forms for one game; write the moves in full, one a line"
            raise NotationError("record", cause, line=one.line) from None
        except InputError as error:
            if one.line in shaped and one.kind == "move" and isinstance(error, NotationError):
                hint = f"if this line is a tag, begin it with `{MARK.strip()}`"
                error = NotationError(error.fields, f"{error.cause} ({hint})")
            raise error.at(None, one.line) from None
    reader.finish()
    record.root.comment = record.root.comment.strip()
    record.notes += tag_notes(doubts) + comment_notes(lines, words) + position_notes(record)
    return record


def _too_early(line: Statement) -> NotationError:
    cause = f"a record begins with a position, not {quote(tidy(line.text))}; # starts a comment"
    return NotationError(cause, line=line.line)


def _might_be_move(text: str, words: Vocabulary) -> bool:
    """Whether a line above the position could be more than a title."""
    if _VERSUS.search(text):
        return text_likeness(words, text) is Likeness.FULL
    pieces = re.sub(r"^\d+[.)] ?(?=\D)", "", text).split(":")
    return text in "()" or any(text_likeness(words, piece) for piece in pieces)


def _seat_tags(lines: list[Statement]) -> dict[str, str]:
    """Read ahead, since they may stand below the moves."""
    tags = [one.text for one in lines if one.kind == "tag"]
    seats = [text for text in tags if SEAT.search(key_and_value(text)[0])]
    return {key: value for text in seats for key, value in read_tag(text).items()}


def _counted(lines: list[Statement]) -> set[int]:
    """The lines of moves that begin with a number one apart from that of the next or the last."""
    moves = [(one.line, _COUNT.match(one.text)) for one in lines if one.kind == "move"]
    found: set[int] = set()
    for (line, count), (later, following) in pairwise(moves):
        if count and following and int(following[1]) == int(count[1]) + 1:
            found |= {line, later}
    return found
