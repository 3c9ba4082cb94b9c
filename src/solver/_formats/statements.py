"""Cuts a record's text into statements: positions, tags, moves and comments."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from solver._errors import InputError
from solver._games.registry import game_names, name_for_title
from solver._games.vocabulary import REMARK
from solver._model.position import Position, read_position
from solver._model.record_text import JSON_COMMENT, JSON_PREFIX, TAG_KEY, TAG_PREFIX, holds_position
from solver._model.sets import Components
from solver._text import MAX_TEXT, tidy, uncoloured

FIRST_SEAT_FIELD = re.compile(r"\bp1\s*=", re.IGNORECASE)  # every position has one
_TAG = re.compile(rf"(?:{TAG_PREFIX}|{JSON_PREFIX})?{TAG_KEY.pattern} ?:", re.IGNORECASE)
_COLON = re.compile("[:\uff1a\ufe55\ufe13]")  # with its full-width, small and vertical forms
# A tag up to the end of its JSON string, inside which `#` begins no comment.
_JSON_TAG = re.compile(rf'\s*{JSON_PREFIX}[^:#]*: *"(?:[^"\\]|\\.)*+"')
_FIELD_NAME = re.compile(r"\b(\w++) ?=")
# The rest of a field that was wrapped onto the next line, such as `3w7k,5u3g`.
_WRAPPED_VALUE = re.compile(r"(?=.*\d)[\w/:-]*+(?:, ?[\w/:-]*+)*+")
_MOST_WRAPPED_LINES = 2  # after the last field of a position begins
_ROUND_NUMBER_SIGN = re.compile(r"^(\s*(?:round|turn|move) ?)#(?=\d)", re.IGNORECASE)  # Round #3
_HEADING_RULE = re.compile(r"([-=*_~])\1")  # as in `== Round 3 ==`


class Statement(NamedTuple):
    line: int
    text: str  # as it was typed
    # A "tag" has the shape of one, and a "move" is any other text. `Labels` has the last word.
    kind: Literal["position", "tag", "move", "comment"]


def split_lines(text: str) -> list[str]:
    """Unlike `str.splitlines`, it breaks only where an editor does, so line numbers agree."""
    return re.split(r"\r\n|\r|\n", text)


def key_and_value(text: str) -> tuple[str, str]:
    """The key is tidied, and keeps any prefix."""
    key, *value = _COLON.split(text, maxsplit=1)
    return tidy(key[:MAX_TEXT]), "".join(value).strip()


def json_string(text: str) -> str | None:
    """The string that the text spells in JSON, if it spells one."""
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else None
    return None


def statements(text: str, components: Components) -> Iterator[Statement]:
    """The lines that say something, with a position that spans several joined into one."""
    lines = split_lines(uncoloured(text))
    found = list(_statements(lines, None, components))
    label = _position_label(found, components)
    return _statements(lines, label, components) if label else iter(found)


def _position_label(found: list[Statement], components: Components) -> str | None:
    """The key of a line such as `Position: ...`, if the record has no other start than that one.

    Anywhere else such a line is a tag.
    """
    label = None
    for _, text, kind in found:
        if kind == "tag" and not label and holds_position(*key_and_value(text)):
            label = key_and_value(text)[0]
        elif kind == "position":
            return None if not label or position_or_none(text, components) else label
        elif kind == "move" and label:
            break
    return label


def _statements(lines: list[str], label: str | None, components: Components) -> Iterator[Statement]:
    """A line with the key `label` may hold a position."""
    unfinished: list[Statement] = []  # the lines of a position so far, and its comments
    fields_so_far: set[str] = set()
    game = last_character = ""
    for number, whole in enumerate(lines, 1):
        try:
            text, comment_texts = _split_comments(whole)
            if label and (pair := key_and_value(text))[0] == label and holds_position(*pair):
                text = f"{label} {pair[1]}" if label in game_names() else pair[1]
                text, slashed = _split_slash_comment(text)
                comment_texts = slashed + comment_texts
            plain = tidy(text[:MAX_TEXT] if _TAG.match(text) else text, "text")
        except InputError as error:
            raise error.at(None, number) from None
        is_wrapped = bool(unfinished and _WRAPPED_VALUE.fullmatch(plain))
        is_tag = _TAG.match(plain) and not (is_wrapped and "," in plain)
        fields = set(_FIELD_NAME.findall(REMARK.sub("", plain))) if "=" in plain else set()
        is_new = is_tag or fields & fields_so_far or (fields and plain.split()[0] in game_names())
        fits = fields or is_wrapped or plain.startswith("=") or last_character in ",=/"
        if unfinished and plain and fits and not is_new:
            unfinished.append(Statement(number, text, "position"))
            fields_so_far, last_character = fields_so_far | fields, text[-1]
        elif plain:
            yield from _finish_position(unfinished, components)
            unfinished = []
            if titled := name_for_title(plain):
                game = titled
            elif fields and not is_tag:
                # A title names the game of a position that does not.
                has_game = any(word in game_names() for word in plain.split())
                unfinished = [Statement(number, text if has_game else f"{game} {text}", "position")]
                fields_so_far, game, last_character = fields, "", text[-1]
            else:
                yield Statement(number, text, "tag" if is_tag else "move")
        comments = [Statement(number, comment, "comment") for comment in comment_texts]
        if unfinished:
            unfinished += comments
        else:
            yield from comments
    yield from _finish_position(unfinished, components)


def _split_comments(line: str) -> tuple[str, list[str]]:
    """A line without its comments or a heading's rules, and the comments."""
    line = _ROUND_NUMBER_SIGN.sub(r"\1", line)
    json_tag = _JSON_TAG.match(line)
    sign = line.find("#", json_tag.end() if json_tag else 0)
    text = (line if sign < 0 else line[:sign]).strip().lstrip("\ufeff")
    if _HEADING_RULE.match(text) and text.endswith(text[:2]):
        text = text.strip(f"{text[0]} ")
    text, comments = _split_slash_comment(text)
    if sign >= 0:
        comment = line[sign:].rstrip()
        decoded = json_string(comment.removeprefix(JSON_COMMENT))
        comments.append(comment[1:].removeprefix(" ") if decoded is None else decoded)
    return text, comments


def _split_slash_comment(text: str) -> tuple[str, list[str]]:
    """Cuts `// ...` off a position or an empty line. After a move it is left as a remark."""
    may_have_one = "//" in text and ("=" in text or text.startswith("//"))
    if not may_have_one or _TAG.match(text) or _TAG.match(tidy(text, "text")):
        return text, []
    # Two slashes without a space before them may be an empty part of a field.
    head, *comment = re.split(r"(?<!\S)//", text, maxsplit=1)
    return head.strip(), [each.strip() for each in comment]


def _finish_position(held: list[Statement], components: Components) -> Iterator[Statement]:
    """The position, then its comments, and any short moves that looked like more of it."""
    if not held:
        return
    lines = [one for one in held if one.kind == "position"]
    texts = [one.text for one in lines]
    fewest = max(count for count, text in enumerate(texts, 1) if "=" in text or count == 1)
    end = len(lines)
    if fewest < end:
        counts = [end, *range(min(end - 1, fewest + _MOST_WRAPPED_LINES), fewest - 1, -1)]
        end = next((n for n in counts if position_or_none("\n".join(texts[:n]), components)), end)
    yield lines[0]._replace(text="\n".join(texts[:end]))
    for one in held:
        if one.kind == "comment":
            yield one
        elif one.line > lines[end - 1].line:
            yield one._replace(kind="tag" if _TAG.match(one.text) else "move")


def position_or_none(text: str, components: Components) -> Position | None:
    with suppress(InputError):
        return read_position(text, components)
    return None
