"""Recognises other sites' files, and hands each to its reader.

The readers are imported only when needed, so that opening a plain record stays fast.
"""

import re

from solver._errors import InputError
from solver._formats.statements import FIRST_SEAT_FIELD
from solver._model.record import Record

HEAD = 4_000  # characters that are enough to recognise a page, even behind MHTML's headers

# No record begins the way a web page or a JSON document does.
_HTML = re.compile(r"<(?:!doctype|!--|\?xml|html|head|meta|body|script|plist)", re.IGNORECASE)
_MHTML = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type: *multipart/", re.IGNORECASE)
_JSON = re.compile(r"""["'`]?(?:\[\s*)?\{\s*\\?"\w""")
_LEADING_COMMENTS = re.compile(r"\A(?:(?://|#).*+\s*+)*+")
_LEADING_BLANKS = "\ufeff \t\r\n"
_LINK = re.compile(
    r"""\A["'<]?(?:(?:view-source:)?https?://|(?:\w+\.)?boardgamearena\.com/)\S*\s*\Z"""
    r"|^\[(?:InternetShortcut|Desktop Entry)\]",
    re.IGNORECASE | re.MULTILINE,
)
_CSPLENDOR = re.compile(r"^format: *splendor kifu", re.IGNORECASE | re.MULTILINE)
_BGA_SCRIPT = re.compile(r"^[^#\n]*(?:gameui\.completesetup\(|g_gamelogs *=)", re.MULTILINE)


def refuse_link(name: str) -> None:
    """Raises an error if what was given as a file's name is a web address."""
    if _LINK.match(name):
        raise InputError("file", _link_refusal(), source=name)


def _link_refusal() -> str:
    from solver._formats.imports.conversion import HOW_TO_SAVE

    return f"this is a link, and solver never contacts a site; {HOW_TO_SAVE}"


def is_web_page(text: str) -> bool:
    """Whether the text begins as HTML or MHTML does."""
    head = text.lstrip(_LEADING_BLANKS)[:HEAD]
    return bool(_HTML.match(head) or _MHTML.match(head))


def imported(text: str) -> Record | None:
    """The game in another site's file, or None if the text is not such a file."""
    text = text.lstrip(_LEADING_BLANKS)
    if _JSON.match(document := _LEADING_COMMENTS.sub("", text)):
        return _read_json(document)
    if _MHTML.match(text, 0, HEAD):
        from solver._formats.imports.bga_page import html_in_mhtml

        text = html_in_mhtml(text) or text
    if not _HTML.match(text):
        if FIRST_SEAT_FIELD.search(text) and not _CSPLENDOR.match(text):
            return None  # it is a record, even if a tag or a comment mentions a site
        if _LINK.search(text):
            raise InputError("file", _link_refusal())
        if _CSPLENDOR.search(text):
            raise InputError(
                "format",
                "this is a csplendor record, which cannot be read: its draws depend on that "
                "engine's shuffle; type the game as a record, with the card of each draw",
            )
        if not _BGA_SCRIPT.search(text):
            return None
    if "<plist" in text[:HEAD]:  # a .webloc file, which is how macOS saves a link
        raise InputError("file", _link_refusal())
    from solver._formats.imports.bga_page import read_page

    return read_page(text)


def _read_json(text: str) -> Record:
    from solver._formats.imports import bga_table, spendee
    from solver._formats.imports.conversion import HOW_TO_SAVE, json_at

    # A browser's console may print the document in quotes, with or without escapes.
    if text.startswith(('"{\\', '"[{\\')):
        text = json_at(text, 0, spendee.FIELD)
    document = json_at(text.lstrip("\"'`"), 0, spendee.FIELD)
    match document:
        case {"ledger": _} | {"summary": {"loss_per_move": _}}:
            cause = (
                "this is a saved review, not a record; `solver review FILE`, `solver puzzles FILE` "
                "and solver.load_review open it, by its file's name"
            )
        case {"games": [_, *_] as games} | ([{"data": {"bank": _}}, *_] as games):
            return spendee.read_games(games)
        case {"data": {"bank": _}}:
            return spendee.read_games([document])
        case {"bank": _, "players": _}:
            return spendee.read_games([{"data": document}])
        case {"gamedatas": dict(gamedatas)} | ({"players": _, "gamestate": _} as gamedatas):
            return bga_table.read_gamedatas(gamedatas)
        case (
            {"data": {"logs": _}}
            | {"data": {"data": [{"channel": _}, *_]}}
            | {"logs": [{"channel": _}, *_]}
            | [{"channel": _}, *_]
        ):
            cause = (
                "this is Board Game Arena's log of a game's moves, which lacks the opening cards "
                f"and nobles, so the game cannot be rebuilt from it; {HOW_TO_SAVE}"
            )
        case _:
            cause = (
                "this is JSON, but not a Spendee game or Board Game Arena's gamedatas; give a "
                "record, a saved Board Game Arena page, or what JSON.stringify(Games.findOne()) "
                "prints with a Spendee game open"
            )
    raise InputError(spendee.FIELD, cause)
