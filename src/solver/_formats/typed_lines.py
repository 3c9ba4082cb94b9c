"""Takes a typed line, such as `Round 2: Ann: wug! Bob: rr`, apart into names, moves and remarks."""

import re
import unicodedata
from collections.abc import Container
from dataclasses import dataclass, field

from solver._errors import NotationError
from solver._games.vocabulary import REMARK, Likeness, Vocabulary
from solver._model.record_text import SEAT
from solver._text import quote, tidy

# `round one`, `turn 3 of 9`, `r3`, `t12b` or `2nd round`.
ROUND = re.compile(
    r"(?:round|turn|move)(?: \S+| ?\d+ of \d+)|(?:round|turn|move|r|t)\d+[ab]?"
    r"|\d+(?:st|nd|rd|th) (?:round|turn|move)"
)
# The same, or `moves`, or any word with a number, which covers other languages: `runde 3`.
_ANY_ROUND = re.compile(rf"{ROUND.pattern}|(?:round|turn|move)s?|[^\W\d]+\.? \d+[ab]?")
# A bullet, and a round without a colon: `- `, `Round 3.`, `3a) ` or `Moves`.
_LINE_PREFIX = re.compile(
    r"\s*(?:[-*>\u2022] +)?"
    r"(?:(?:round|turn) ?\d++[ab]?+(?!\w| ?[:/]| of )[-.), ]*|\d+[ab][.)] |moves$)?",
    re.IGNORECASE,
)
# `move 3` and `r3` can begin a move too, so they number one only before a verb or a name.
_MOVE_COUNT = re.compile(
    r"\s*(?:move ?|[rt])\d+[-.), ]+(?=(?P<next>[^\W\d]+)(?P<colon>:?))", re.IGNORECASE
)
# `Ann takes`, `Ann - wug`, `<Ann> wug` or `p1) wug`.
_NAME_WITHOUT_COLON = re.compile(
    r"(?<![^\s,;|])<?(?P<name>(?:player|seat) \d|[^\W\d][\w'.]*+)"
    r"(?P<sign>\s*[>)]\s*| +-+ +|\t\s*| +)(?=(?P<next>[^\s,;|/]+))",
    re.IGNORECASE,
)
_PLAIN_PUNCTUATION = {
    **dict.fromkeys(range(0x2010, 0x2016), "-"),
    **{0xFEE0 + code: chr(code) for code in range(0x21, 0x7F)},  # the full-width forms of ASCII
    ord("\N{IDEOGRAPHIC COMMA}"): ",",
}
_MOVE_NUMBER = re.compile(r"\s*\d+(?: ?[.)]+| (?=\s*[^\W\d]))")
_WORD = re.compile(r"[^\s,;|]+")
_SEPARATOR = re.compile(r"[,;|\t]|\s\s|\s[-/]\s")  # no name runs across one
_DASH_BEFORE_REMARK = re.compile(r"(?<=\s)-\s*$")  # as in `take wug - 19:32`
_CARD_COST = re.compile(r"\s*\d[a-z]", re.IGNORECASE)
_LONGEST_NAME = 5  # words


@dataclass(slots=True)
class Part:
    """A run of moves, with the name before it and the remarks after it."""

    name: str = ""
    moves: str = ""
    remarks: list[str] = field(default_factory=list)


def is_round(label: str) -> bool:
    return bool(_ANY_ROUND.fullmatch(label)) and not SEAT.fullmatch(label)


def split_line(line: str, words: Vocabulary, names: Container[str]) -> list[Part]:
    """Only the label of a round is left out. `names` are the players' known names, tidied."""
    return _Splitter(words, names).split(line)


class _Splitter:
    def __init__(self, words: Vocabulary, names: Container[str]) -> None:
        self._words, self._names = words, names
        self._parts = [Part()]

    def split(self, line: str) -> list[Part]:
        # Only single characters are replaced here, so that remarks can be cut from what was typed.
        typed = line.replace("**", "")
        line = typed.translate(_PLAIN_PUNCTUATION)
        at, text = 0, ""
        for remark in REMARK.finditer(line):
            text += line[at : remark.start()]
            at = remark.end()
            if not line.startswith(":", at):  # or the remark is in a label, as in `Ann (p1):`
                self._add_text(text)
                text = ""
            self._add_remark(remark[0], typed[remark.start() : at])
        self._add_text(text + line[at:])
        return self._parts

    def _add_remark(self, remark: str, typed: str) -> None:
        closing = {"(": ")", "[": "]", "{": "}"}.get(remark[0])
        start = 1 if closing else 2 if remark.startswith("//") else 0
        text = typed[start : -1 if remark[-1] == closing else None].strip()
        # `(pay 5k2y)` changes the move, so it cannot be left as a remark.
        words = self._words
        if closing and words.continues_move(text) and words.likeness(text) is Likeness.FULL:
            self._parts[-1].moves += f" {text}"
        elif text:
            self._parts[-1].remarks.append(text)

    def _add_text(self, text: str) -> None:
        parts = self._parts
        text = self._with_colons(unicodedata.normalize("NFKC", text))
        if not (parts[-1].moves or parts[-1].name):
            text = _LINE_PREFIX.sub("", text, count=1)
        *before_colons, rest = self._cut_at_labels(text)
        for chunk in before_colons:
            moves, label = self._split_label(chunk)
            is_number = _MOVE_NUMBER.fullmatch(moves) and not parts[-1].name
            if not (is_number and (label or parts[-1].moves)):
                self._add_moves(moves)
            counts_rounds = label.isdigit() or is_round(tidy(label))
            if not counts_rounds or tidy(label) in self._names:
                self._add_name(label)
            elif parts[-1].moves:
                parts.append(Part())
        self._add_moves(rest)

    def _add_name(self, name: str) -> None:
        last = self._parts[-1]
        if last.moves and name:
            self._parts.append(Part(name))
        elif last.name and name and not SEAT.fullmatch(tidy(last.name)):
            raise NotationError("move", f"none stands between {quote(last.name)} and {quote(name)}")
        else:
            last.name = last.name or name

    def _add_moves(self, text: str) -> None:
        text = _DASH_BEFORE_REMARK.sub("", text).strip(" \t,;|")
        if text in ("", ".", "/"):
            return
        if self._parts[-1].moves and not self._words.continues_move(text):
            self._parts.append(Part())
        self._parts[-1].moves = f"{self._parts[-1].moves} {text}".strip()

    def _with_colons(self, text: str) -> str:
        """Rewrites `Ann takes wug` as `Ann: take wug`, and `p1 - wug` as `p1: wug`."""
        text = self._words.with_base_verbs(text)
        count = _MOVE_COUNT.match(text)
        if count and (count["colon"] or self._words.is_verb(count["next"].lower())):
            text = text[count.end() :]
        return _NAME_WITHOUT_COLON.sub(
            lambda found: f"{found['name']}: " if self._is_name_before_move(found) else found[0],
            text,
        )

    def _is_name_before_move(self, found: re.Match[str]) -> bool:
        words, name, following = self._words, tidy(found["name"]), tidy(found["next"])
        has_sign = bool(found["sign"].strip(" "))
        is_known = name in self._names or bool(SEAT.fullmatch(name))
        if is_known:
            is_name = not words.is_argument(name)
        else:
            is_name = (has_sign or not found["name"].islower()) and not words.is_move_word(name)
        before_verb = words.is_verb(following) and not words.continues_move(following)
        # An unknown word before a short form may be a mistyped verb, so it needs a sign there.
        before_short_form = words.is_argument(following) and (is_known or has_sign)
        return is_name and (before_verb or before_short_form) and ":" not in following

    def _cut_at_labels(self, text: str) -> list[str]:
        """Cuts at each colon, except in a card's name (`w5:3w7k`) or after a verb (`take: wug`)."""
        words = self._words
        first, *pieces = text.split(":")
        chunks = [first]
        for piece in pieces:
            *_, second_last, last = ["", "", *_WORD.findall(chunks[-1][-60:].lower())]
            is_card = words.is_argument(last) and not last.isdigit() and _CARD_COST.match(piece)
            verb_follows = words.is_verb(tidy(piece).partition(" ")[0])
            if is_card and (not piece[:1].isspace() or words.is_verb(second_last)):
                chunks[-1] += f":{piece}"
            elif words.is_verb(last) and last != "move" and not verb_follows:
                chunks[-1] += f" {piece}"
            else:
                chunks.append(piece)
        return chunks

    def _split_label(self, chunk: str) -> tuple[str, str]:
        """Splits what stands before a colon into the moves that come first, and the label."""
        chunk = chunk.rstrip()
        number = _MOVE_NUMBER.match(chunk)
        separators = [found.end() for found in _SEPARATOR.finditer(chunk)]
        earliest = max([number.end() if number else 0, *separators])
        last_words = list(_WORD.finditer(chunk, earliest))[-_LONGEST_NAME:]
        if not last_words:
            return chunk, ""
        start = 0 if ROUND.fullmatch(tidy(chunk)) else self._label_start(chunk, last_words)
        return chunk[:start].strip(" -"), chunk[start:]

    def _label_start(self, chunk: str, last_words: list[re.Match[str]]) -> int:
        for word in last_words:
            if tidy(chunk[word.start() :]) in self._names:
                return word.start()
        *earlier, first = last_words
        if earlier and is_round(tidy(chunk[earlier[-1].start() :])):
            before_number = tidy(earlier[-1][0])
            is_move = self._words.is_verb(before_number) and before_number != "move"  # `take 2:`
            return (first if is_move else earlier[-1]).start()
        while earlier and self._may_be_in_name(earlier[-1][0]):
            first = earlier.pop()
        return first.start()

    def _may_be_in_name(self, word: str) -> bool:
        """`Ruby Smith` is a name, but `ruby Smith` is the end of a move and then a name."""
        if self._words.is_verb(tidy(word)) or any(map(str.isdigit, word)) or "/" in word:
            return False
        return word.istitle() or not self._words.likeness(word)
