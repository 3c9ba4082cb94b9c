"""A position's fields, and their text as people type and paste it."""

import re

from solver._defaults import GAME as DEFAULT_GAME
from solver._errors import NotationError
from solver._games.registry import game_names
from solver._text import check_text, quote, shorten, suggestion, tidy

_SPACED_SIGN = re.compile(r" ?([=,/:]) ?")
_GLUED_FIELD = re.compile(r"[,;](?=[a-z]\w*=)")
_BROKEN_VALUE = re.compile(r"(?<=\w)\r?\n(?=[^\s=]*\d[^\s=]*(?!\S)(?!\s*=))")


def read_fields(text: str) -> tuple[str, dict[str, str]]:
    """A position's game, and its fields in lower case and without spaces."""
    check_text(text, "position")
    if "\n" in text:
        text = _BROKEN_VALUE.sub("", text.replace("\\\n", "\n").replace("\\\r\n", "\n"))
    line = tidy(text, "position")
    words = line.split()
    named = bool(words) and words[0] in game_names()
    if line.count("=") != len(words) - named or ", " in line or "; " in line or " =" in line:
        words = _GLUED_FIELD.sub(" ", _SPACED_SIGN.sub(r"\1", line.replace("; ", " "))).split()
    game, last = None, ""
    fields: dict[str, str] = {}
    for word in words:
        key, sign, value = word.partition("=")
        if not sign and game is None and word in game_names():
            game = word
        elif not sign or not key:
            raise _stray(word, last)
        elif key in fields:
            raise NotationError(shorten(key), "the field is given twice")
        elif "=" in value:
            raise NotationError(shorten(key), "give one value, then a space; - is for nothing")
        else:
            fields[last := key] = value
    if not fields:
        raise NotationError("position", "it has no fields; `solver new` prints one to start from")
    return game or DEFAULT_GAME, fields


def _stray(word: str, last: str) -> NotationError:
    if last:
        return NotationError(
            shorten(last),
            f"{quote(word)} stands loose after this field; "
            "a field is name=value, with commas between its items",
        )
    return NotationError(
        "position",
        f"{quote(word)} is neither a game ({', '.join(game_names())}) nor a name=value field"
        + suggestion(word, game_names()),
    )
