"""What a file is taken for, however it was saved and whatever is wrong with it."""

import copy
import html
import io
import json
import plistlib
import random
import subprocess
import sys
from email.message import EmailMessage

import pytest
from imports.pages import document, event, game, log, opening, packet, page, replay, setup

import solver
from solver import InputError, loads

PAGE = replay(game(turns=6))
LINK = "https://boardgamearena.com/table?table=1"
START = str(solver.new(seed=1))


def mhtml(text, encoding):
    message = EmailMessage()
    message["From"], message["Snapshot-Content-Location"] = "Saved by a browser", LINK
    message.add_related(text, subtype="html", cte=encoding)
    return message.as_bytes()


def source_view(text):
    cells = (
        f'<tr><td class="line-content">{html.escape(row)}</td></tr>' for row in text.split("\n")
    )
    return f"<html><body><table>{''.join(cells)}</table></body></html>".encode()


SAVED = {
    "marked": PAGE.encode("utf-8-sig"),
    "crlf": PAGE.replace("\n", "\r\n").encode(),
    "utf-16": PAGE.encode("utf-16"),
    "cp1252": PAGE.encode("cp1252"),
    "complete": f"<!-- saved from url=(0040){LINK}&p1=2 -->\n{PAGE}".encode(),
    "script alone": PAGE.partition("<script>")[2].encode(),
    "mhtml": mhtml(PAGE, "quoted-printable"),
    "mhtml in base64": mhtml(PAGE, "base64"),
    "view-source": source_view(PAGE),
}


@pytest.mark.parametrize("way", SAVED)
def test_a_page_opens_however_it_was_saved(way):
    found = solver.load(io.BytesIO(SAVED[way]))
    assert (found, found.end.ply) == (loads(PAGE), 6)


def with_card(number):
    table = opening(game())
    table["market"]["row_1"]["cards"] = [{"type": number}]
    return table


REFUSED = [
    (page(opening(game()) | {"expansion_orient": "1"}, []), r"expansion \(Orient\).*base game"),
    (page(with_card("201")), "uses an expansion"),
    (page(opening(game()), [packet(event("gameStateChange", id=55))]), "uses an expansion"),
    (page({"players": {}}, name="splendorduel"), "another game, 'splendorduel'"),
    (f'<html><a href="{LINK}">Games</a></html>', "not a game's table"),
    ("<html><p>Hello</p></html>", "not a Board Game Arena table"),
    ('<html><div id="game_play_area"></div></html>', "without the scripts"),
    (PAGE.replace("g_gamelogs", "other"), "moves are missing"),
    (LINK, "a link.*save the page"),
    ("boardgamearena.com/archive/replay/1\n", "a link"),
    (f"[InternetShortcut]\r\nURL={LINK}\r\n", "a link"),
    (plistlib.dumps({"URL": LINK}).decode(), "a link"),
    ("Format: Splendor KIFU v1.0\nPlayers: P0=a P1=b\n", "csplendor.*shuffle"),
    (json.dumps({"status": 1, "data": {"logs": log(game(turns=2))}}), "log of.*lacks the opening"),
    (json.dumps({"status": 1, "data": {"data": log(game(turns=2))}}), "log of.*lacks the opening"),
    ('{"gamedatas": {"hand": 1}}', "no Splendor table"),
    ('{"moves": []}', "not a Spendee game"),
    ('{"a":' * 100_000, "cut off"),
]


@pytest.mark.parametrize(("text", "words"), REFUSED, ids=range(len(REFUSED)))
def test_what_cannot_be_read_is_named(text, words):
    with pytest.raises(InputError, match=words):
        loads(text)


@pytest.mark.parametrize("text", [PAGE, page(setup(game())), json.dumps(document(game()))], ids=len)
def test_a_file_that_is_cut_off_says_so(text):
    for length in range(20, len(text) - 40, len(text) // 50):
        with pytest.raises(InputError, match="cut off"):
            loads(text[:length])


@pytest.mark.parametrize(
    "line",
    [
        f"# {LINK}",
        f"source: {LINK}",
        '# <html> gameui.completesetup( "splendor", {"players"',
        "note: <html> g_gamelogs = {",
        "# Format: Splendor KIFU v1.0",
        "content-type: multipart/related",
    ],
)
def test_a_record_may_mention_a_site(line):
    assert loads(f"{line}\n{START}\n{line}\ntake wug\n").end.ply == 1


def test_a_record_loads_no_reader_of_other_files():
    code = f"import solver, sys; solver.loads({START!r}); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if "msgspec" in name or ".imports." in name] == []


JUNK = [
    None,
    [],
    {},
    "",
    "x\x1b",
    "\ud800",
    -1,
    0,
    3,
    99,
    10**30,
    1e999,
    True,
    [[]],
    {"1": {}},
    "7",
]


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list) and key != "carddb":
            yield from places(value[key])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("whole", "written"),
    [
        ([opening(game(3)), log(game(3))[:14] + log(game(3))[-1:]], lambda parts: page(*parts)),
        ([setup(game(3, turns=40))], lambda parts: page(*parts)),
        ([document(game(3, turns=40))], lambda parts: json.dumps(*parts)),
    ],
    ids=["replay", "live", "spendee"],
)
def test_damage_gives_a_record_or_a_printable_error(whole, written):
    rng, errors = random.Random(1), []
    for _ in range(200):
        parts = copy.deepcopy(whole)
        holder, key = rng.choice([*places(rng.choice(parts))])
        if rng.random() < 0.2:
            del holder[key]
        else:
            holder[key] = rng.choice(JUNK)
        try:
            found = loads(written(parts))
        except InputError as error:
            errors.append(str(error))
        else:
            assert loads(str(found)) == found
    assert len(errors) > 60
    assert all(map(str.isprintable, errors))
