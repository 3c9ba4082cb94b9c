"""Cleans up typed text, and formats the parts of messages, for the library and the front ends."""

import re
import shlex
import sys
import unicodedata
from collections.abc import Iterable

from solver._errors import NotationError

MAX_TEXT = 20_000  # characters in a position or a move

_LOOKALIKES = {
    **dict.fromkeys([0xAD, 0xFEFF, 0x2060, *range(0x200B, 0x2010)], ""),  # invisible
    **dict.fromkeys([0x2212, *range(0x2010, 0x2016)], "-"),
    **dict.fromkeys([0xAB, 0xBB, *range(0x2018, 0x2020)], '"'),
}
_FENCE = re.compile(r"^ *```\w*[ \r]*$", re.MULTILINE)
_WRAPPING = " \"'`"
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
# C0, DEL and C1, except tab and newline.
_CONTROL_CODE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def tidy(text: str, field: str = "move") -> str:
    """One line in lower case, with single spaces and no quotes around it."""
    check_text(text, field)
    text = uncoloured(text)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)
    return " ".join(text.lower().split()).strip(_WRAPPING)


def unfenced(text: str) -> str:
    """The text without Markdown's code fences. Its lines keep their numbers."""
    return _FENCE.sub("", text) if "```" in text else text


def uncoloured(text: str) -> str:
    """The text without the colour codes that it keeps when copied from a terminal's log."""
    return _COLOUR_CODE.sub("", text) if "\x1b" in text else text


def escape_controls(text: str) -> str:
    r"""Spells out the codes that a terminal would obey, such as \x1b. Tabs and newlines stay."""
    return _CONTROL_CODE.sub(lambda code: f"\\x{ord(code[0]):02x}", text)


def check_text(text: object, field: str) -> None:
    if not isinstance(text, str):
        raise NotationError(field, f"give text, not {type(text).__name__}")
    if len(text) > MAX_TEXT:
        raise NotationError(field, f"{len(text):,} characters, and the limit is {MAX_TEXT:,}")


def whole_number(text: str, field: str, least: int, most: int) -> int:
    """The number that the text spells, which must be within the limits."""
    if not (text.isascii() and text.isdigit() and len(text) < 20 and least <= int(text) <= most):
        raise NotationError(field, f"give a whole number from {least} to {most}, not {quote(text)}")
    return int(text)


def shorten(text: str) -> str:
    """A user's text as a message may repeat it: brief, and free of control characters."""
    brief = text if len(text) <= 40 else text[:37] + "..."
    return "".join(letter if letter.isprintable() else "?" for letter in brief)


def quote(text: str) -> str:
    return f"'{shorten(text)}'"


def command_line(words: Iterable[str]) -> str:
    """Words quoted for this system's shell, to be copied and run."""
    if sys.platform == "win32":
        import mslex

        return mslex.join(list(words))
    return shlex.join(words)


def suggestion(word: str, choices: Iterable[str]) -> str:
    """The end of a message that offers the nearest choice, if one is near."""
    from difflib import get_close_matches

    near = get_close_matches(word[:40], list(choices), n=1, cutoff=0.7)
    return f"; did you mean {near[0]}?" if near else ""


def listing(items: Iterable[str], last: str = "and") -> str:
    """The items as a sentence lists them: "white, blue and green"."""
    *head, tail = list(items) or [""]
    return f"{', '.join(head)} {last} {tail}" if head else tail


def percent(share: float) -> str:
    """A share as a percentage. Only exactly 0 and 1 are shown as 0.0% and 100.0%."""
    return f"{min(max(share, 0.001), 0.999) if 0 < share < 1 else share:.1%}"


def give_or_take(margin: float) -> str:
    """The margin of a chance in percentage points, such as "+/- 6"."""
    return f"+/- {max(100 * margin, 1):.0f}"


def whole_percent(chance: float) -> str:
    """Such as "62%". An estimate never shows as certain."""
    return f"{min(max(chance, 0.01), 0.99):.0%}"


def plural(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"
