"""Takes a typed line apart: its labels, its moves and its remarks."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field

from solver._errors import NotationError
from solver._games.vocabulary import Likeness, Vocabulary
from solver._model.tags import REMARK, ROUND, SEAT
from solver.text import quote, tidy

_ROUND = re.compile(rf"[^\W\d]+\.? \d+[ab]?|(?:round|turn|move)s?|{ROUND.pattern}")
_OPENING = re.compile(
    r"\s*(?:[-*>\u2022] +)?"
    r"(?:(?:round|turn) ?\d++[ab]?+(?!\w| ?[:/]| of )[-.), ]*|\d+[ab][.)] |moves$)?",
    re.IGNORECASE,
)
# These could begin a move too, so they are labels only before a verb or a name.
_COUNTER = re.compile(r"\s*(?:move ?|[rt])\d+[-.), ]+(?=([^\W\d]+)(:?))", re.IGNORECASE)
_BARE_NAME = re.compile(
    r"(?<![^\s,;|])<?((?:player|seat) \d|[^\W\d][\w'.]*+)(\s*[>)]\s*| +-+ +|\t\s*| +)"
    r"(?=([^\s,;|/]+))",
    re.IGNORECASE,
)
_DASHES = dict.fromkeys(range(0x2010, 0x2016), "-")
_NUMBER = re.compile(r"\s*\d+(?: ?[.)]+| (?=\s*[^\W\d]))")
_WORD = re.compile(r"[^\s,;|]+")
_GAP = re.compile(r"[,;|\t]|\s\s|\s[-/]\s")
_LOOSE_DASH = re.compile(r"(?<=\s)-\s*$")  # before a remark, as in `take wug - 19:32`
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


def parts_of(line: str, words: Vocabulary, names: Container[str], early: bool) -> list[Part]:
    """No word of the line is lost but a round's label.

    `names` are those known so far, tidied. While it is `early`, a new one needs no colon.
    """
    line = unicodedata.normalize("NFKC", line).replace("\u3001", ",").replace("**", "")
    line = line.translate(_DASHES)
    parts, at, text = [Part()], 0, ""
    for remark in REMARK.finditer(line):
        text += line[at : remark.start()]
        at, said = remark.end(), _unwrapped(remark[0])
        if not line.startswith(":", at):  # or it is part of a label, as in `Ann (p1):`
            _add_text(parts, _with_colons(text, words, names, early), words, names)
            text = ""
        first = tidy(said).partition(" ")[0]
        # `(pay 5k2y)` changes the move, so it cannot be left as a remark.
        is_tail = first in words.prompter.tails and words.likeness(tidy(said)) is Likeness.FULL
        if is_tail and remark[0][0] != "/":
            parts[-1].text += f" {said}"
        elif said:
            parts[-1].remarks.append(said)
    _add_text(parts, _with_colons(text + line[at:], words, names, early), words, names)
    return parts


def _with_colons(text: str, words: Vocabulary, names: Container[str], early: bool) -> str:
    """`Ann takes wug` and `p1 - wug`, as `Ann: take wug` and `p1: wug`."""

    def labelled(found: re.Match[str]) -> str:
        name, sign, following = found[1], found[2].strip(" "), tidy(found[3])
        known = tidy(name) in names or SEAT.fullmatch(tidy(name))
        new = early and (sign or not name.islower()) and not words.is_known(tidy(name))
        # A word before a short form may be a mistyped verb, so a new name needs a sign there.
        verb = words.is_verb(following) and following not in words.prompter.tails
        begins = verb or (words.is_term(following) and (known or sign))
        is_name = (known and not words.is_term(tidy(name))) or new
        return f"{name}: " if is_name and begins and ":" not in found[3] else found[0]

    text = words.uninflected(text)
    if (count := _COUNTER.match(text)) and (count[2] or words.is_verb(count[1].lower())):
        text = text[count.end() :]
    return _BARE_NAME.sub(labelled, text)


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
    if (text := _LOOSE_DASH.sub("", text).strip(" \t,;|")) in ("", ".", "/"):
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
    if ROUND.fullmatch(tidy(chunk)):
        return "", chunk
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
