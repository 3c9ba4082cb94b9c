"""Tidies text as people type and paste it."""

import re
import unicodedata
from collections.abc import Iterable

from solver._errors import NotationError
from solver._games import DEFAULT_GAME, GAMES

MAX_TEXT = 20_000  # characters in a position or a move

_LOOKALIKES = {
    **dict.fromkeys([0xAD, 0xFEFF, 0x2060, *range(0x200B, 0x2010)], ""),  # invisible
    **dict.fromkeys([0x2212, *range(0x2010, 0x2016)], "-"),
    **dict.fromkeys([0xAB, 0xBB, *range(0x2018, 0x2020)], '"'),
}
_WRAPPING = " \"'`"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
_SPACED_SIGN = re.compile(r" ?([=,/:]) ?")
_GLUED_FIELD = re.compile(r"[,;](?=[a-z]\w*=)")
_BROKEN_VALUE = re.compile(r"(?<=\w)\r?\n(?=[^\s=]*\d[^\s=]*(?!\S)(?!\s*=))")


def tidy(text: str, field: str = "move") -> str:
    """One line in lower case, with single spaces and no quotes around it."""
    check_text(text, field)
    if "\x1b" in text:
        text = _COLOUR_CODE.sub("", text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return " ".join(text.lower().split()).strip(_WRAPPING)


def check_text(text: object, field: str) -> None:
    if not isinstance(text, str):
        raise NotationError(f"{field}: give text, not {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise NotationError(f"{field}: {len(text):,} characters, and the limit is {MAX_TEXT:,}")


def read_fields(text: str) -> tuple[str, dict[str, str]]:
    """A position's game, and its fields in lower case and without spaces."""
    check_text(text, "position")
    if "\n" in text:
        text = _BROKEN_VALUE.sub("", text.replace("\\\n", "\n").replace("\\\r\n", "\n"))
    line = tidy(text, "position")
    words = line.split()
    named = bool(words) and words[0] in GAMES
    if line.count("=") != len(words) - named or ", " in line or "; " in line or " =" in line:
        words = _GLUED_FIELD.sub(" ", _SPACED_SIGN.sub(r"\1", line.replace("; ", " "))).split()
    game, last = None, ""
    fields: dict[str, str] = {}
    for word in words:
        key, sign, value = word.partition("=")
        if not sign and game is None and word in GAMES:
            game = word
        elif not sign or not key:
            raise _stray(word, last)
        elif key in fields:
            raise NotationError(f"{shorten(key)}: the field is given twice")
        elif "=" in value:
            raise NotationError(f"{shorten(key)}: give one value, then a space; - is for nothing")
        else:
            fields[last := key] = value
    if not fields:
        raise NotationError("position: it has no fields; `solver new` prints one to start from")
    return game or DEFAULT_GAME, fields


def _stray(word: str, last: str) -> NotationError:
    if last:
        return NotationError(
            f"{shorten(last)}: {quote(word)} stands loose after this field; "
            "a field is name=value, with commas between its items"
        )
    return NotationError(
        f"position: {quote(word)} is neither a game ({', '.join(GAMES)}) nor a name=value field"
        + suggestion(word, GAMES)
    )


def whole_number(text: str, field: str, least: int, most: int) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise NotationError(
            f"{field}: give a whole number from {least} to {most}, not {quote(text)}"
        )
    return int(text)


def shorten(text: str) -> str:
    """Input made fit to repeat in a message: brief, and free of control characters."""
    brief = text if len(text) <= 40 else text[:37] + "..."
    return "".join(letter if letter.isprintable() else "?" for letter in brief)


def quote(text: str) -> str:
    return f"'{shorten(text)}'"


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that offers the nearest choice, if one is near."""
    from difflib import get_close_matches

    near = get_close_matches(word[:40], list(choices), n=1, cutoff=0.7)
    return f"; did you mean {near[0]}?" if near else ""


def listing(items: Iterable[str], last: str = "and") -> str:
    """As a sentence lists them: "white, blue and green"."""
    *head, tail = list(items) or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
