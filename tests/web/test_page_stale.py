"""What the page shows stays true: after a deletion, a change elsewhere, or a later success."""

import os
import random

import pytest
from playwright.sync_api import expect

import solver
from web.clicks import alert, click_splendor_move, copy_link, press, prompt, text_box, visit
from web.games import lines, link, saved, shelve, shelve_study, splendor

TURNS = ["take wug", "take rr"]


def come_back(page):
    """As when the user returns from another tab or program."""
    page.evaluate("dispatchEvent(new Event('focus'))")


def play_elsewhere(path, *moves):
    record = solver.load(path)
    for move in moves:
        record.play(move)
    record.save(path)


@pytest.fixture
def study(page, folder):
    visit(page, shelve_study(folder, splendor(), *TURNS))
    expect(page.locator(".tree li")).to_have_count(3)
    return page


def test_deleting_the_open_study_leaves_its_position_to_go_on_from(study, folder):
    position = saved(folder).position
    press(study, "Open…")
    press(study, "Delete study")
    press(study, "Yes, delete")
    expect(study.locator(".said")).to_contain_text("deleted")
    press(study, "Cancel")
    study.reload()
    click_splendor_move(study, "take kk")
    expect(study.locator(".tree li")).to_have_count(2)
    expect(alert(study)).to_be_empty()
    assert saved(folder).start == position and saved(folder).end.ply == 1


@pytest.mark.parametrize(
    "action",
    [
        come_back,
        lambda page: press(page, "Back"),
        lambda page: click_splendor_move(page, "take kk"),
        lambda page: page.get_by_label("Comment").fill("Too late"),
    ],
    ids=["return", "step", "move", "comment"],
)
def test_a_study_that_was_deleted_elsewhere_can_be_restored(study, folder, action):
    (folder / "study.txt").unlink()
    action(study)
    press(study, "Restore it")
    expect(study.locator(".tree li")).to_have_count(3)
    expect(alert(study)).to_be_empty()
    assert [str(node) for node in saved(folder).mainline()] == TURNS


def test_no_tab_leads_to_a_deleted_game(study):
    study.get_by_role("link", name="Play", exact=True).click()
    press(study, "Delete study")
    press(study, "Yes, delete")
    expect(study.locator(".saved li")).to_have_count(0)
    study.get_by_role("link", name="Study", exact=True).click()
    expect(prompt(study)).to_contain_text("Player 1 to move")
    expect(alert(study)).to_be_empty()


def test_the_pages_own_links_can_be_pasted(study, folder):
    own_address, other = study.url, str(solver.new("glass", 3, seed=2))
    text_box(study).fill(f" http://192.0.2.7:8000/?key=other{link(other)[1:]}\n")
    press(study, "Load")
    expect(text_box(study)).to_have_value(other)
    text_box(study).fill(own_address)
    press(study, "Load")
    expect(text_box(study)).to_have_value(str(saved(folder).position))
    copied = copy_link(study)
    visit(study, link(other))
    expect(text_box(study)).to_have_value(other)
    text_box(study).fill(copied)
    press(study, "Load")
    expect(text_box(study)).to_have_value(str(saved(folder).position))
    assert lines(folder) == TURNS


def test_a_refusal_goes_with_the_next_action(study, folder, disk):
    text_box(study).fill("nonsense")
    press(study, "Load")
    expect(study.locator(".problem")).to_contain_text("nonsense")
    disk.full = True
    click_splendor_move(study, "take kk")
    expect(alert(study)).to_contain_text("No space left")
    expect(study.locator(".problem")).to_be_empty()
    disk.full = False
    text_box(study).fill(other := str(solver.new(seed=7)))
    text_box(study).press("Enter")
    expect(study.locator(".tree li")).to_have_count(1)
    expect(text_box(study)).to_have_value(other)
    expect(alert(study)).to_be_empty()


def test_a_refused_undo_in_play_is_forgotten_after_one_that_works(page, folder, disk):
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    disk.full = True
    press(page, "Undo")
    expect(alert(page)).to_contain_text("No space left")
    disk.full = False
    press(page, "Undo")
    expect(page.locator(".log li")).to_have_count(0)
    expect(alert(page)).to_be_empty()


def test_a_hint_in_a_stale_tab_is_for_the_game_as_it_stands(page, folder):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    page.locator(".table.live").wait_for()
    play_elsewhere(folder / "game.txt", *TURNS)
    press(page, "Hint")
    expect(page.locator(".ranked").first).to_be_visible()
    expect(page.locator(".log li")).to_have_count(2)
    expect(alert(page)).to_be_empty()


def test_a_game_a_study_and_the_lists_catch_up_when_the_user_returns(study, folder):
    play_elsewhere(folder / "study.txt", "take kk")
    come_back(study)
    expect(study.locator(".tree li")).to_have_count(4)
    shelve(folder, splendor())
    visit(study, "/#play/game")
    study.locator(".table.live").wait_for()
    play_elsewhere(folder / "game.txt", *TURNS)
    come_back(study)
    expect(study.locator(".log li")).to_have_count(2)
    for count, (mode, rows) in enumerate([("review", ".saved li"), ("coach", ".shelf li")], 1):
        visit(study, f"/#{mode}")
        expect(study.locator(rows)).to_have_count(count)
        shelve_study(folder, solver.new(seed=count), "take wug", name=mode)
        come_back(study)
        expect(study.locator(rows)).to_have_count(count + 1)


def test_a_refused_deletion_refreshes_the_list_and_says_so_in_its_dialog(study, folder):
    shelve_study(folder, splendor(), name="other")
    press(study, "Open…")
    expect(study.locator(".saved li")).to_have_count(2)
    play_elsewhere(folder / "other.txt", "take kk")
    os.utime(folder / "other.txt", (1, 1))
    press(study, "Delete other")
    press(study, "Yes, delete")
    expect(study.get_by_role("dialog")).to_contain_text("has changed since it was listed")
    expect(study.locator(".saved li").last).to_contain_text("1 move")
    press(study, "Delete other")
    press(study, "Yes, delete")
    expect(study.locator(".saved li")).to_have_count(1)
    expect(study.get_by_role("dialog")).not_to_contain_text("has changed")


@pytest.mark.parametrize("size", [1000, 3_000_000])
def test_a_photograph_of_any_size_is_called_a_picture(page, tmp_path, size):
    (path := tmp_path / "table.jpg").write_bytes(b"\xff\xd8\xff" + random.Random(1).randbytes(size))
    visit(page, "/#review")
    page.get_by_label("Or a file").set_input_files(path)
    expect(page.locator(".problem")).to_have_text("This is a picture (JPG), not plain text.")
