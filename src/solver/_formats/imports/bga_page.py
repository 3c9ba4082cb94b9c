"""Finds the game in a saved Board Game Arena page, or says why there is none.

The game's data is in inline scripts. The site shows the game in an iframe of a much larger outer
page, and a browser's "complete" save puts that frame in a folder beside the outer page's file:

    NAME.html               the outer page, with <iframe src="./NAME_files/frame.html">
    NAME_files/frame.html   the game

Older pages have no frame, and read just as a frame saved alone does.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from email import message_from_bytes
from html.parser import HTMLParser
from pathlib import Path, PureWindowsPath
from urllib.parse import unquote

from solver._errors import InputError
from solver._files import MAX_WEB_PAGE, Decoded, read_file
from solver._formats.imports.bga_replay import read_replay
from solver._formats.imports.bga_table import FIELD, read_live_page
from solver._formats.imports.conversion import HOW_TO_SAVE, json_at
from solver._model.record import Record
from solver._text import listing, quote

PAGE_SUFFIXES = ".html", ".htm", ".mhtml", ".mht"

_SETUP_CALL = re.compile(r"""completesetup\(\s*["'](\w+)["']""")
_GAMEDATAS = re.compile(r'\{\s*"players"')
_GAMELOGS = re.compile(r'g_gamelogs\s*=\s*(?=\{\s*")')
_REPLAY_FLAG = re.compile(r"""(?:g_archive_mode|isArchiveMode)["']?\s*[=:]\s*true""")
_SITE_WORDS = re.compile("boardgamearena|g_archive_mode|bgagamedata|g_gamelogs|completesetup")
# The markup of a `view-source:` tab in Chrome, and in Firefox.
_SOURCE_VIEW = re.compile(r"""<(?:td class=["']?line-content|body[^<>]* id=["']?viewsource)""")
# The address of a frame that shows a game, whether on the site or in a complete save.
_GAME_FRAME = re.compile(r"/archive/|[?&]table=|/frame\.html?\b")
_MHTML_MARK = "<!-- MHTML -->"
_SAVE_FRAME = 'right-click the board and choose "Save Frame As" (in Firefox, under "This Frame")'


class _Document(HTMLParser):
    """An HTML document's text without its tags, and the addresses of its frames."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.text: list[str] = []
        self.frames: list[str] = []
        with suppress(AssertionError):  # how html.parser gives up on a malformed `<![`
            self.feed(html)
            self.close()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "iframe" and (address := dict(attrs).get("src")):
            self.frames.append(address.strip())

    def handle_endtag(self, tag: str) -> None:
        if tag == "tr":  # Chrome's source view has a table row for each line
            self.text.append("\n")

    def handle_data(self, data: str) -> None:
        self.text.append(data)


def read_page(html: str) -> Record:
    """The game in a page's own scripts."""
    if _SOURCE_VIEW.search(html):
        html = "".join(_Document(html).text)
    call = _SETUP_CALL.search(html)
    if call and call[1].lower() != "splendor":
        raise InputError(
            FIELD,
            f"this is a Board Game Arena table of another game, {quote(call[1])}; "
            "only Splendor can be imported, so give the replay of a Splendor game",
        )
    if not (call and (found := _GAMEDATAS.search(html, call.end()))):
        raise InputError(FIELD, _why_no_game(html))
    gamedatas = json_at(html, found.start(), FIELD)
    if logs := _GAMELOGS.search(html):
        return read_replay(gamedatas, json_at(html, logs.end(), FIELD))
    if _REPLAY_FLAG.search(html):
        raise InputError(FIELD, f"this replay's moves are missing or cut off; {HOW_TO_SAVE}")
    return read_live_page(gamedatas)


def _why_no_game(html: str) -> str:
    """What the page is, and what to do instead."""
    lower = html.lower()
    from_site = _SITE_WORDS.search(lower)
    if "</html" not in lower[-2_000:] and (from_site or "</html" not in lower):
        return f"this web page is cut off before any game that it may hold; {HOW_TO_SAVE}"
    frames = _Document(html).frames
    if "game_play_area" in lower and (not frames or html.startswith(_MHTML_MARK)):
        cause = "this table was saved without the scripts that hold the game, as MHTML often is"
        return f"{cause}; {HOW_TO_SAVE}"
    game_frames = [address for address in frames if _GAME_FRAME.search(address)]
    if saved := [address for address in game_frames or frames if _is_relative(address)]:
        return (
            f"this page holds no game itself, and shows the file {unquote(saved[0])!r:.200} in a "
            "frame; give the page together with that folder, under the name it was saved with, or "
            f"give the frame's file alone; if that fails, {_SAVE_FRAME}"
        )
    if game_frames or (frames and from_site):
        return (
            'this page shows the game in a frame, which an "HTML only" save leaves out; save it '
            'again as "Webpage, Complete" and keep the folder that comes with it, or '
            f"{_SAVE_FRAME}"
        )
    if from_site:
        return f"this Board Game Arena page is not a game's table or replay; {HOW_TO_SAVE}"
    return f"this web page is not a Board Game Arena table; {HOW_TO_SAVE}"


def html_in_mhtml(mhtml: str) -> str:
    """The HTML of a single-file save: the part that holds a game, or else all its HTML parts."""
    try:
        parts = list(message_from_bytes(mhtml.encode(errors="replace")).walk())
    except RecursionError:
        return ""
    bodies = (p.get_payload(decode=True) for p in parts if p.get_content_type() == "text/html")
    # The game's data is ASCII, so the page's own encoding does not matter.
    pages = [body.decode(errors="replace") for body in bodies if isinstance(body, bytes)]
    pages = [page for page in pages if _SETUP_CALL.search(page)][:1] or pages
    return _MHTML_MARK + "\n".join(pages) if pages else ""


def game_frame(path: Path, page: Decoded) -> Decoded | None:
    """The file that holds a saved page's game: the page itself, or a frame of it at any depth."""
    pages, seen = [(path, page)], set[Path]()
    for file, decoded in pages:
        if _SETUP_CALL.search(decoded.text):
            return decoded
        for frame in _saved_frames(file, decoded.text, path.parent):
            if frame not in seen:
                seen.add(frame)
                with suppress(InputError):  # a frame may also show a picture or a PDF
                    pages.append((frame, read_file(frame, MAX_WEB_PAGE)))
    return None


def _saved_frames(file: Path, html: str, folder: Path) -> Iterator[Path]:
    """The files that a page's frames name. No address or symbolic link leads out of `folder`."""
    inside, start = os.path.realpath(folder), os.path.realpath(file.parent)
    for address in filter(_is_relative, _Document(html).frames):
        # Browsers differ in whether they percent-encode a saved frame's name.
        for name in unquote(re.split("[?#]", address)[0]), address:
            frame = os.path.normpath(os.path.join(start, name))
            # The name is checked before the disk is asked, since it could be a network path.
            if Path(frame).is_relative_to(inside) and os.path.isfile(frame):
                target = Path(os.path.realpath(frame))
                if target.is_relative_to(inside):
                    yield target


def _is_relative(address: str) -> bool:
    """Whether a frame's address is a relative path, and neither a URL nor a path from a root."""
    return not (PureWindowsPath(address).anchor or re.match(r"[a-zA-Z][\w+.-]*:", address))


def only_page_in(folder: Path) -> Path | None:
    """The page that holds a folder's one saved game, or None if it has no saved game."""
    try:
        files = sorted(path for path in folder.iterdir() if path.suffix.lower() in PAGE_SUFFIXES)
    except OSError:
        return None
    pages = {}  # by the text of the game, since a page and its frame may lie side by side
    for path in filter(os.path.isfile, files):
        with suppress(InputError):
            page = read_file(path, MAX_WEB_PAGE)
            if path.suffix.lower().startswith(".mht"):
                page = page._replace(text=html_in_mhtml(page.text))
            if frame := game_frame(path, page):
                pages[frame.text] = path
    if len(pages) > 1:
        names = listing([quote(path.name) for path in pages.values()][:3], "or")
        cause = f"this folder holds {len(pages)} saved games; give one of them, such as {names}"
        raise InputError(cause, source=folder)
    # A single page without a game is returned too, so that its error says what is wrong with it.
    return next(iter(pages.values()), files[0] if len(files) == 1 else None)
