"""Records that a user has put in the games folder."""

import os
import sys

import pytest
from playwright.sync_api import expect

from web.clicks import alert, click_splendor_move, visit
from web.client import Refused
from web.games import shelve, splendor

NAMES = ["Ann vs Bob.txt", "partie-été.txt", "a.TXT", "50% #2.txt", "plain", "1+1 %2F.txt"]
if sys.platform == "linux":
    NAMES.append(os.fsdecode(b"caf\xe9.txt"))
TYPED = f"{splendor()}\np1: Zoë\np2: Renée\ntake wug\n#2 take kk\ntake rr\n"


def contents(folder):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.iterdir()}


def test_any_name_is_listed_opened_and_reviewed_and_no_file_changes(page, client, folder):
    folder.mkdir()
    for name in NAMES:
        (folder / name).write_text(f"{TYPED}reserve 3w7k\n", encoding="utf-8")
    before = contents(folder)
    names = [game["name"] for game in client.ask("games")]
    assert len(names) == len(NAMES)
    for name in names:
        visit(page, "/#play")
        row = page.locator(".saved a", has_text=f"{name} · ")
        expect(row).to_contain_text("Line 5 is read as a comment")
        row.click()
        expect(page.get_by_text("Renée").first).to_be_visible()
        page.reload()
        expect(page.get_by_text("Renée").first).to_be_visible()
        expect(alert(page)).to_be_empty()
        assert "draw" not in client.ask("study", name=name)["record"]
        assert client.ask("review", name=name, depth="quick")
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("encoding", "mode", "cause"), [("utf-8", 0o444, "read-only"), ("cp1252", 0o644, "guessed")]
)
def test_an_edit_to_a_protected_study_says_why_it_is_refused(page, folder, encoding, mode, cause):
    folder.mkdir()
    (path := folder / "study.txt").write_text(TYPED, encoding=encoding)
    path.chmod(mode)
    before = contents(folder)
    visit(page, "/#study/game/study")
    click_splendor_move(page, "take wuk")
    expect(page.get_by_text(cause).first).to_be_visible()
    assert contents(folder) == before


def test_so_does_a_move_in_a_protected_game(client, folder):
    shelve(folder, splendor())
    (folder / "game.txt").chmod(0o444)
    before = contents(folder)
    with pytest.raises(Refused, match="read-only"):
        client.move("take wug")
    assert contents(folder) == before
