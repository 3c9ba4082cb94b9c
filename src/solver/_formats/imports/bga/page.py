"""Finds the game in a saved page, or says what the page is instead."""

import re

from solver._errors import InputError
from solver._formats.imports.bga.live import read_live
from solver._formats.imports.bga.replay import read_replay
from solver._formats.imports.bga.shapes import FIELD, Logs, Setup
from solver._formats.imports.bga.table import Table, expansion_error
from solver._formats.imports.documents import shaped, value_at
from solver._formats.imports.wrappers import page_in_source_view
from solver._model.record import Record
from solver.text import listing, quote

_CALL = re.compile(r"""completesetup\(\s*["'](\w+)["']""")
_SETUP = re.compile(r'\{\s*"players"')
_LOGS = re.compile(r'g_gamelogs\s*=\s*(?=\{\s*")')
_REPLAY = re.compile(r"g_archive_mode\s*=\s*true")
_EXPANSIONS = {
    "expansion_cities": "Cities",
    "expansion_tradings_post": "Trading Posts",
    "expansion_orient": "Orient",
    "expansion_strongholds": "Strongholds",
}
_OFF = ("2", "0")
_ADVICE = "open the finished game's replay, let it load, and save that page as HTML (Ctrl+S)"


def read_page(text: str) -> Record:
    page = page_in_source_view(text)
    call = _CALL.search(page)
    if call and call[1].lower() != "splendor":
        raise InputError(
            FIELD,
            f"this is a Board Game Arena table of another game, {quote(call[1])}; "
            "only Splendor can be imported, so give the replay of a Splendor game",
        )
    if not (call and (found := _SETUP.search(page, call.end()))):
        raise InputError(FIELD, f"{_what_it_is(page)}; {_ADVICE}")
    setup = value_at(page, found.start(), FIELD)
    if used := [name for key, name in _EXPANSIONS.items() if str(setup.get(key, 2)) not in _OFF]:
        raise expansion_error(listing(used))
    table = Table(shaped(setup, Setup, FIELD))
    if logs := _LOGS.search(page):
        return read_replay(table, shaped(value_at(page, logs.end(), FIELD), Logs, FIELD).data.data)
    if _REPLAY.search(page):
        raise InputError(FIELD, f"this replay's moves are missing or cut off; {_ADVICE}")
    return read_live(table)


def _what_it_is(page: str) -> str:
    lower = page.lower()
    ours = re.search("boardgamearena|g_archive_mode|g_gamelogs|completesetup", lower)
    if "</html" not in lower[-2_000:] and (ours or "</html" not in lower):
        return "this web page is cut off before any game that it may hold"
    if "game_play_area" in lower:
        return "this table was saved without the scripts that hold the game, as MHTML often is"
    if ours:
        return "this Board Game Arena page is not a game's table or replay"
    return "this web page is not a Board Game Arena table"
