"""Cuts a record's text into comments, positions and other lines."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from solver._errors import InputError
from solver._games import GAMES
from solver._model.position import read_position
from solver._model.record_text import TAG_KEY
from solver._model.sets import Components
from solver._model.tags import MARK, REMARK, holds_position
from solver.text import MAX_TEXT, tidy, uncoloured

_TAG = re.compile(rf"(?:{MARK})?{TAG_KEY.pattern} ?:", re.IGNORECASE)
_FIELD_NAME = re.compile(r"\b(\w++) ?=")
_LOOSE_VALUE = re.compile(r"(?=.*\d)[\w/:-]*+(?:, ?[\w/:-]*+)*+")
_TITLES = {**{game: game for game in GAMES}, "lions of lydia": "lydia", "city of glass": "glass"}
_NUMBER_SIGN = re.compile(r"^(\s*(?:round|turn|move) ?)#(?=\d)", re.IGNORECASE)
_RULED = re.compile(r"([-=*_~])\1")  # as around a heading
_LONGEST_TAIL = 2  # lines that the last field of a position may be wrapped over


class Statement(NamedTuple):
    line: int
    text: str  # as it was typed
    kind: Literal["position", "tag", "move", "comment"]  # a tag only by its shape, at first


def key_and_value(text: str) -> tuple[str, str]:
    key, *value = re.split("[:\uff1a\ufe55\ufe13]", text, maxsplit=1)
    return tidy(key[:MAX_TEXT]), "".join(value).strip()


def statements(text: str, components: Components) -> Iterator[Statement]:
    """The lines that say something, with a position that spans several joined into one."""
    held: list[Statement] = []  # the lines of an unfinished position, and its comments
    names: set[str] = set()
    title = last = ""
    for number, whole in enumerate(re.split(r"\r\n|\r|\n", uncoloured(text)), 1):
        raw, sign, comment = _NUMBER_SIGN.sub(r"\1", whole).partition("#")
        try:
            raw, line, remarks = _cleaned(raw.strip().lstrip("\ufeff"))
        except InputError as error:
            raise error.at(None, number) from None
        remarks += [comment.strip()] if sign else []
        comments = [Statement(number, remark, "comment") for remark in remarks]
        tagged = _TAG.match(line) and not (held and _LOOSE_VALUE.fullmatch(line) and "," in line)
        given = set(_FIELD_NAME.findall(REMARK.sub("", line))) if "=" in line else set()
        titled = bool(given) and line.split()[0] in GAMES
        more = held and line and not (tagged or titled or given & names)
        if more and (given or line[0] == "=" or _LOOSE_VALUE.fullmatch(line) or last in ",=/"):
            held.append(Statement(number, raw, "position"))
            names, last = names | given, raw[-1]
        elif line:
            yield from _joined(held, components)
            held = []
            if line in _TITLES:
                title = _TITLES[line]
            elif given and not tagged:
                # A title names the game of a position that does not.
                named = any(word in GAMES for word in line.split())
                held = [Statement(number, raw if named else f"{title} {raw}", "position")]
                names, title, last = given, "", raw[-1]
            else:
                yield Statement(number, raw, "tag" if tagged else "move")
        if held:
            held += comments
        else:
            yield from comments
    yield from _joined(held, components)


def _cleaned(raw: str) -> tuple[str, str, list[str]]:
    """A line without what stands around a position, the same tidied, and the remarks cut off."""
    if _RULED.match(raw) and raw.endswith(raw[:2]):
        raw = raw.strip(f"{raw[0]} ")
    line = tidy(raw[:MAX_TEXT] if _TAG.match(raw) else raw, "text")
    if _TAG.match(line) and holds_position(*(parts := key_and_value(raw))):
        raw = f"{parts[0]} {parts[1]}" if parts[0] in GAMES else parts[1]
        line = tidy(raw, "text")
    if "//" in raw and not _TAG.match(line) and ("=" in line or line.startswith("//")):
        # Two slashes without a space before them may be an empty part of a field.
        head, *remark = re.split(r"(?<!\S)//", raw, maxsplit=1)
        return head.strip(), tidy(head), [each.strip() for each in remark]
    return raw, line, []


def _joined(held: list[Statement], components: Components) -> Iterator[Statement]:
    """The position, then its comments, and any short moves that looked like more of it."""
    if not held:
        return
    lines = [one for one in held if one.kind == "position"]
    fields = max(at for at, one in enumerate(lines, 1) if "=" in one.text or at == 1)
    end = len(lines)
    if fields < end:
        for size in dict.fromkeys([end, *range(fields + _LONGEST_TAIL, fields - 1, -1)]):
            with suppress(InputError):
                read_position("\n".join(one.text for one in lines[:size]), components)
                end = min(size, end)
                break
    yield lines[0]._replace(text="\n".join(one.text for one in lines[:end]))
    for one in held:
        if one.kind == "comment":
            yield one
        elif one.line > lines[end - 1].line:
            yield one._replace(kind="tag" if _TAG.match(one.text) else "move")
