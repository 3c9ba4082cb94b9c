"""Takes a typed line apart: its labels, its moves and its remarks."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field

from solver._errors import NotationError
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.tags import REMARK, SEAT
from solver.text import quote, tidy

_ROUND = re.compile(r"[^\W\d]+\.? \d+[ab]?|(?:round|turn|move|r|t)\d*")
_OPENING = re.compile(r"\s*(?:[-*\u2022] +)?(?:(?:round|turn) ?\d+\b(?! ?:)[-.), ]*)?", re.I)
_NUMBER = re.compile(r"\s*\d+(?: ?[.)]+| (?=\s*[^\W\d]))")
_WORD = re.compile(r"[^\s,;|]+")
_GAP = re.compile(r"[,;|\t]|\s\s|\s[-/]\s")
_COST = re.compile(r"\s*\d[a-z]", re.IGNORECASE)
_LONGEST_NAME = 5  # words


@dataclass(slots=True)
class Part:
    """A run of moves, with the name before it and the remarks after it."""

    name: str = ""
    text: str = ""
    remarks: list[str] = field(default_factory=list)


def is_round(label: str) -> bool:
    return bool(_ROUND.fullmatch(label)) and not SEAT.fullmatch(label)


def parts_of(line: str, words: Vocabulary, names: Container[str]) -> list[Part]:
    """`names` are those known so far, tidied. No word of the line is lost but a round's label."""
    line = unicodedata.normalize("NFKC", line).replace("\u3001", ",")
    parts, at = [Part()], 0
    for remark in REMARK.finditer(line):
        _add_text(parts, line[at : remark.start()], words, names)
        at, said = remark.end(), _unwrapped(remark[0])
        first = tidy(said).partition(" ")[0]
        # `(pay 5k2y)` changes the move, so it cannot be left as a remark.
        is_tail = first in words.prompter.tails and words.likeness(tidy(said)) is Likeness.FULL
        if is_tail and remark[0][0] != "/":
            parts[-1].text += f" {said}"
        elif said:
            parts[-1].remarks.append(said)
    _add_text(parts, line[at:], words, names)
    return parts


def _unwrapped(remark: str) -> str:
    closing = {"(": ")", "[": "]", "{": "}"}.get(remark[0])
    return (remark[1:].removesuffix(closing) if closing else remark.removeprefix("//")).strip()


def _add_text(parts: list[Part], text: str, words: Vocabulary, names: Container[str]) -> None:
    if not (parts[-1].text or parts[-1].name):
        text = _OPENING.sub("", text, count=1)
    *labelled, rest = _cut_at_labels(text, words)
    for chunk in labelled:
        moves, label = _split_label(chunk, words, names)
        if label or parts[-1].text or parts[-1].name:
            moves = "" if _NUMBER.fullmatch(moves) and not parts[-1].name else moves
        _add_moves(parts, moves, words)
        if not label or tidy(label) in names or not (label.isdigit() or is_round(tidy(label))):
            _add_name(parts, label)
        elif parts[-1].text:
            parts.append(Part())
    _add_moves(parts, rest, words)


def _add_name(parts: list[Part], name: str) -> None:
    last = parts[-1]
    if last.text and name:
        parts.append(Part(name))
    elif last.name and name and not SEAT.fullmatch(tidy(last.name)):
        raise NotationError("move", f"none stands between {quote(last.name)} and {quote(name)}")
    else:
        last.name = last.name or name


def _add_moves(parts: list[Part], text: str, words: Vocabulary) -> None:
    if not (text := text.strip(" \t,;|")) or text in (".", "/"):
        return
    if parts[-1].text and tidy(text).partition(" ")[0] not in words.prompter.tails:
        parts.append(Part())
    parts[-1].text = f"{parts[-1].text} {text}".strip()


def _cut_at_labels(text: str, words: Vocabulary) -> list[str]:
    """At each colon but those of a card's name (`w5:3w7k`) and those after a verb."""
    first, *others = text.split(":")
    chunks = [first]
    for piece in others:
        *_, before, last = ["", "", *_WORD.findall(chunks[-1][-60:].lower())]
        close = not piece[:1].isspace() or words.is_verb(before)
        if close and words.is_term(last) and not last.isdigit() and _COST.match(piece):
            chunks[-1] += f":{piece}"
        elif words.is_verb(last) and last != "move" and not _starts_with_verb(piece, words):
            chunks[-1] += f" {piece}"
        else:
            chunks.append(piece)
    return chunks


def _starts_with_verb(text: str, words: Vocabulary) -> bool:
    return words.is_verb(tidy(text).partition(" ")[0])


def _split_label(chunk: str, words: Vocabulary, names: Container[str]) -> tuple[str, str]:
    """What stands before a colon, as the moves that come first and the label."""
    chunk = chunk.rstrip()
    number = _NUMBER.match(chunk)
    floor = max([number.end() if number else 0, *(gap.end() for gap in _GAP.finditer(chunk))])
    found = list(_WORD.finditer(chunk, floor))[-_LONGEST_NAME:]
    if not found:
        return chunk, ""
    start = next((word.start() for word in found if tidy(chunk[word.start() :]) in names), None)
    if start is None:
        start = found.pop().start()
        if found and is_round(tidy(chunk[found[-1].start() :])):
            # `take 2: ...` is no round.
            word = tidy(found[-1][0])
            start = found[-1].start() if word == "move" or not words.is_verb(word) else start
            found.clear()
        while found and _may_be_name(found[-1][0], words):
            start = found.pop().start()
    return chunk[:start].strip(" -"), chunk[start:]


def _may_be_name(word: str, words: Vocabulary) -> bool:
    """`Ruby Smith` is a name, and in `ruby Smith` a move ends before one."""
    plain = tidy(word)
    if words.is_verb(plain) or any(map(str.isdigit, word)) or "/" in word:
        return False
    return word.istitle() or not words.likeness(plain)
