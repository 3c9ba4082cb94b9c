"""Tells other sites' files from records. Their readers are imported only when one is met."""

import re

from solver._errors import InputError
from solver._model.record import Record

# No record begins as a page or a JSON document does.
_PAGE = re.compile(r"<(?:!doctype|!--|\?xml|html|head|meta|body|script|plist)", re.IGNORECASE)
_JSON = re.compile(r"""["'`]?(?:\[\s*)?\{\s*\\?"\w""")
_COMMENTS = re.compile(r"\A(?:(?://|#).*+\s*+)*+")
_MIME = re.compile(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?content-type: *multipart/", re.IGNORECASE)
_POSITION = re.compile(r"\bp1\s*=", re.IGNORECASE)
_LINK = re.compile(
    r"""\A["'<]?(?:(?:view-source:)?https?://|(?:\w+\.)?boardgamearena\.com/)\S*\s*\Z"""
    r"|^\[(?:InternetShortcut|Desktop Entry)\]",
    re.IGNORECASE | re.MULTILINE,
)
_CSPLENDOR = re.compile(r"^format: *splendor kifu", re.IGNORECASE | re.MULTILINE)
_SCRIPT = re.compile(r"^[^#\n]*(?:gameui\.completesetup\(|g_gamelogs *=)", re.MULTILINE)
_HEADERS = 4_000  # characters, enough for those of an MHTML file

_IS_A_LINK = (
    "this is a link, and solver never contacts a site; open the finished game's replay in a "
    "browser, save the page as HTML (Ctrl+S), and give that file"
)


def refuse_link(name: str) -> None:
    """For the name of a file that is not there."""
    if _LINK.match(name):
        raise InputError("file", _IS_A_LINK, source=name)


def imported(text: str) -> Record | None:
    """The game in another site's file; None if the text is no such file."""
    text = text.lstrip("\ufeff \t\r\n")
    if _JSON.match(document := _COMMENTS.sub("", text)):
        from solver._formats.imports.spendee import read_document

        return read_document(document)
    if _MIME.match(text, 0, _HEADERS):
        from solver._formats.imports.wrappers import page_in_mhtml

        text = page_in_mhtml(text) or text
    if not _PAGE.match(text):
        if _POSITION.search(text) and not _CSPLENDOR.match(text):
            return None  # a record, whatever its tags and comments hold
        if _LINK.search(text):
            raise InputError("file", _IS_A_LINK)
        if _CSPLENDOR.search(text):
            raise InputError(
                "format",
                "this is a csplendor record, which cannot be read: its draws depend on that "
                "engine's shuffle; type the game as a record, with the card of each draw",
            )
        if not _SCRIPT.search(text):
            return None
    if "<plist" in text[:_HEADERS]:  # a .webloc file
        raise InputError("file", _IS_A_LINK)
    from solver._formats.imports.bga.page import read_page

    return read_page(text)
