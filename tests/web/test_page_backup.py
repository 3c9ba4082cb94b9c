"""Taking things to another device: everything in a backup, or a position in a link."""

import io
import random
import zipfile
from base64 import b64encode
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import expect

import solver
from web.clicks import alert, copy_link, press, text_box, visit
from web.games import lines, link, shelve_study, splendor
from web.static_site import on_both_builds

SAMPLE = Path(__file__).parents[1] / "samples" / "backup-1.zip"


@on_both_builds
def test_a_backup_is_imported_beside_what_is_here_and_exported_whole(page, folder, tmp_path):
    def choose(path):
        page.get_by_label("A backup").set_input_files(path)

    shelve_study(folder, splendor(), "take rr", name="game")
    visit(page, "/")
    choose(__file__)
    expect(page.locator(".backup .problem")).to_contain_text("This is no backup")
    choose(SAMPLE)
    expect(page.locator(".backup [role=status]")).to_have_text("Added 1 game, 1 set and 1 puzzle.")
    page.reload()
    expect(page.locator(".saved li a")).to_have_count(2)
    assert lines(folder, "game") == ["take rr"]
    with page.expect_download() as download:
        press(page, "Export everything")
    choose(exported := download.value.path())
    expect(page.locator(".backup [role=status]")).to_contain_text("was here already")
    with zipfile.ZipFile(SAMPLE) as sample, zipfile.ZipFile(exported) as new:
        assert set(new.namelist()) == {*sample.namelist(), "games/game-2.txt"}
    added = solver.import_backup(exported.read_bytes(), solver.GameStore(tmp_path / "elsewhere"))
    assert sorted(added.games) == ["game", "game-2"]
    page.get_by_role("radio", name="Lions of Lydia").check()
    press(page, "Start the game")
    press(page, "Hint")
    page.locator(".ranked").first.wait_for()
    expect(page.locator(".in-force")).to_contain_text(solver.SetStore().open("lydia-1").title)


def test_a_link_brings_its_custom_set_to_another_device(page, visitor):
    """From the server to the static build. A link that is cut off says so."""
    store = solver.SetStore()
    own_set = store.open(store.add(solver.load_set(SAMPLE.with_name("lydia-set-2.toml"))))
    position = str(solver.new("lydia", seed=1, components=own_set.path))
    visit(page, link(position))
    address = urlsplit(copy_link(page)).fragment
    visit(visitor, f"/#{address[:200]}")
    expect(alert(visitor)).to_contain_text("Its set of cards is damaged or cut off")
    visit(visitor, f"/#{address}")
    expect(text_box(visitor)).to_have_value(position)
    visitor.locator(".ranking li").first.wait_for()


def test_a_backup_may_be_larger_than_any_other_request(client):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr("backup.json", '{"format": 1, "saved": {"a": 0}}')
        archive.writestr("games/a.txt", random.Random(1).randbytes(9 << 20))
    assert client.ask("import_backup", data=b64encode(buffer.getvalue()).decode())["games"] == 1
