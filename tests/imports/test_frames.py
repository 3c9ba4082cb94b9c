"""Board Game Arena shows a game in a frame, which each way of saving keeps differently."""

import io
import json
import sys
from urllib.parse import quote

import pytest
from imports.pages import frame, game, outer_page, replay, save_complete, single_file

from solver import InputError, Session, load, loads
from solver._formats.loading import is_page_folder

GAME = game(turns=6)
RECORD = loads(replay(GAME))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Replay", "Ann & Zoë • 100% #1"])
def test_a_complete_save_opens_from_any_of_its_parts(tmp_path, name):
    outer = save_complete(tmp_path, GAME, name)
    inner = tmp_path / f"{name}_files"
    assert outer.stat().st_size > 1_900_000
    assert [load(path) for path in (outer, tmp_path, inner, inner / "frame.html")] == [RECORD] * 4


def test_a_frames_address_may_be_encoded_and_its_folder_named_in_any_language(tmp_path):
    (tmp_path / "été 1-Dateien").mkdir()
    (tmp_path / "été 1-Dateien/a.html").write_text(outer_page("a.html", "b.html"))
    (tmp_path / "été 1-Dateien/b.html").write_text(frame(GAME), "utf-8")
    (tmp_path / "page.htm").write_text(outer_page(quote("été 1-Dateien/a.html") + "?table=1"))
    assert load(tmp_path / "page.htm") == RECORD


@pytest.mark.slow
def test_a_single_file_save_gives_the_game_in_its_frame(tmp_path):
    (tmp_path / "game.mhtml").write_bytes(data := single_file(GAME))
    assert load(tmp_path / "game.mhtml") == load(io.BytesIO(data)) == load(tmp_path) == RECORD


def test_a_frame_without_its_moves_is_not_taken_for_a_live_page():
    with pytest.raises(InputError, match="moves are missing"):
        loads(frame(GAME).replace("g_gamelogs", "other"))


@pytest.mark.slow
@pytest.mark.parametrize("address", ["/archive/archive/frame.html", "https://x.invalid/1?table=2"])
def test_an_html_only_save_says_how_to_save_the_frame(tmp_path, address):
    (path := tmp_path / "game.html").write_text(outer_page(address, size=1_900_000))
    for given in path, tmp_path:
        with pytest.raises(InputError, match=r"HTML only.*Webpage, Complete.*Save Frame As"):
            load(given)


@pytest.mark.slow
def test_an_outer_page_without_its_folder_names_the_missing_file(tmp_path):
    outer = save_complete(tmp_path, GAME)
    (tmp_path / "Replay_files").rename(tmp_path / "elsewhere")
    for given in outer, io.BytesIO(outer.read_bytes()):
        with pytest.raises(InputError, match=r"Replay_files/frame\.html.*together with"):
            load(given)


@pytest.mark.parametrize(
    "address",
    ["../out.html", "a_files/../../out.html", "%2e%2e/out.html", "{path}", "{uri}", "%00", "link"],
)
def test_no_frame_is_read_from_outside_the_pages_folder(tmp_path, address):
    (outside := tmp_path / "out.html").write_text(frame(GAME), "utf-8")
    (tmp_path / "saved/a_files").mkdir(parents=True)
    if sys.platform != "win32":
        (tmp_path / "saved/link").symlink_to(outside)
    text = outer_page(address.format(path=outside, uri=outside.as_uri()))
    (tmp_path / "saved/a.html").write_text(text)
    with pytest.raises(InputError, match="frame"):
        load(tmp_path / "saved/a.html")


@pytest.mark.slow
def test_a_folder_of_several_saves_is_not_one_game(tmp_path):
    save_complete(tmp_path, GAME, "first")
    assert "'first.html' was read" in load(tmp_path).notes[-1]
    save_complete(tmp_path, game(seed=2, turns=4), "second")
    with pytest.raises(InputError, match=r"2 saved games.*'first.html' or 'second.html'"):
        load(tmp_path)


def test_a_pages_own_folder_is_told_from_a_folder_of_games(tmp_path):
    save_complete(tmp_path, GAME)
    (tmp_path / "my_files").mkdir()
    folders = tmp_path / "Replay_files", tmp_path / "my_files", tmp_path
    assert [is_page_folder(folder) for folder in folders] == [True, False, False]


def test_only_a_web_page_may_be_larger_than_a_record():
    with pytest.raises(InputError, match="limit of 1,000,000 bytes"):
        load(io.BytesIO(b"#" * 1_000_001))
    with pytest.raises(InputError, match="limit of 50,000,000 bytes"):
        load(io.BytesIO(b"<html>" + b" " * 50_000_000))


@pytest.mark.slow
def test_import_opens_a_complete_save(command, tmp_path):
    outer = save_complete(folder := tmp_path / "saved", GAME)
    for given in outer, folder, folder / "Replay_files":
        assert command("import", given).stdout == str(RECORD)


@pytest.mark.slow
def test_a_review_counts_a_complete_save_once(command, tmp_path):
    outer = save_complete(folder := tmp_path / "saved", GAME)
    options = "--me", "Ann", "--nodes", 20, "--json", "--fresh"
    done = command("review", folder, *options)
    assert (json.loads(done.stdout)["summary"]["games"], "Left out" in done.stderr) == (1, False)
    for given in outer, folder / "Replay_files":
        assert len(json.loads(command("review", given, *options).stdout)["turns"]) == 6
    piped = command("review", "-", *options, input=single_file(GAME))
    assert len(json.loads(piped.stdout)["turns"]) == 6


def test_a_session_opens_a_complete_save_and_never_writes_to_it(tmp_path):
    session = Session.open(save_complete(tmp_path, GAME))
    assert (session.position, session.path) == (RECORD.position, None)
