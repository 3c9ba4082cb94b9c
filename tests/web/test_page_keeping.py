"""Nothing that was entered in Study is lost: to another action, a restart or a failed save."""

import json
from pathlib import Path

import pytest
from playwright.sync_api import expect

import solver
from web.clicks import alert, click_splendor_move, press, prompt, spot, text_box, visit
from web.games import lines, link, saved, shelve_study, splendor

TURNS = ["reserve 5g draw 6g", "take wug", "take rr"]


def moves(page):
    return page.locator(".tree button:has(.badge)")


def comment(page):
    return page.get_by_label("Comment")


@pytest.fixture
def study(page, folder):
    visit(page, shelve_study(folder, splendor(), *TURNS))
    expect(moves(page)).to_have_count(3)
    return page


def test_turns_a_variation_a_comment_and_a_name_outlast_a_restart(page, folder, client, serve):
    visit(page, link(splendor()))
    for count, move in enumerate(["take wug", "take rr"], 1):
        click_splendor_move(page, move)
        expect(moves(page)).to_have_count(count)
    press(page, "Back")
    expect(prompt(page)).to_contain_text("Player 2 to move")
    click_splendor_move(page, "take kk")
    expect(page.locator(".variation")).to_have_count(1)
    page.get_by_label("Name", exact=True).fill("Club night")
    comment(page).fill("<b>Better</b>")
    press(page, "Export…")
    with page.expect_download() as download:
        press(page, "Save as a file")
    assert download.value.suggested_filename == "Club-night.txt"
    assert solver.load(download.value.path()) == saved(folder)
    client.stop()
    serve(client.server.port)
    page.evaluate("localStorage.clear()")
    page.reload()
    expect(page.locator(".variation .comment")).to_have_text("<b>Better</b>")
    visit(page, "/#play")
    page.get_by_role("link", name="Club night").click()
    expect(moves(page)).to_have_count(3)
    assert [str(node) for node in saved(folder).mainline()] == ["take wug", "take rr"]


def test_correcting_a_refill_keeps_the_turns(study, folder):
    moves(study).first.click()
    press(study, "Change draw")
    study.click('.prompt [data-name="6r"]')
    expect(spot(study, "card:6r")).to_be_visible()
    assert lines(folder) == ["reserve 5g draw 6r", *TURNS[1:]]


def test_correcting_a_move_keeps_the_turns(study, folder):
    moves(study).nth(1).click()
    expect(prompt(study)).to_contain_text("Player 1 to move")
    press(study, "Change move")
    expect(prompt(study)).to_contain_text("Which move was it?")
    click_splendor_move(study, "take wuk")
    expect(prompt(study)).to_contain_text("Player 1 to move")
    assert lines(folder) == [TURNS[0], "take wuk", TURNS[2]]


def test_correcting_a_card_in_build_keeps_the_turns_and_a_reload_keeps_the_draft(study, folder):
    press(study, "Build…")
    spot(study, "Level 3 card 1").click()
    study.click('dialog [data-name="7k"]')
    study.reload()
    press(study, "Analyse it")
    expect(spot(study, "card:7k")).to_be_visible()
    assert lines(folder) == TURNS and "L3=7k," in str(saved(folder).start)


def test_enter_in_the_position_box_keeps_the_turns(study, folder):
    text_box(study).press("Enter")
    text_box(study).fill(other := str(solver.new(seed=7)))
    study.reload()
    expect(text_box(study)).to_have_value(other)
    text_box(study).press("Enter")
    expect(moves(study)).to_have_count(0)
    study.get_by_role("link", name="The last study").click()
    expect(moves(study)).to_have_count(3)
    assert lines(folder) == TURNS


def test_a_link_keeps_the_turns_whole_or_cut_off(study, folder):
    for cut in (link(splendor())[:60], "/#study/game/stu"):
        visit(study, cut)
        expect(alert(study)).to_contain_text("does not open")
        expect(moves(study)).to_have_count(3)
    visit(study, link(solver.new(seed=7)))
    study.get_by_role("link", name="The last study").click()
    expect(moves(study)).to_have_count(3)
    assert lines(folder) == TURNS


def test_a_review_opens_its_whole_game_and_keeps_the_last_study(study, folder):
    visit(study, "/#review")
    study.get_by_label("A record").fill(f"{splendor()}\ntake kk\ntake ww")
    press(study, "Review")
    study.locator(".turns").wait_for()
    study.keyboard.press("End")
    expect(prompt(study)).to_contain_text("ends here")
    press(study, "Study")
    expect(moves(study)).to_have_count(2)
    assert lines(folder) == TURNS


def test_a_wrong_file_leaves_the_pasted_record(page, tmp_path):
    visit(page, "/#review")
    page.get_by_label("A record").fill(pasted := f"{splendor()}\ntake kk")
    for text, problem in [
        ("a shopping list", "begins with a position"),
        ("#" * 2**20, "the limit"),
    ]:
        (tmp_path / "wrong.txt").write_text(text)
        page.get_by_label("Or a file").set_input_files(tmp_path / "wrong.txt")
        expect(page.locator(".problem")).to_contain_text(problem)
    page.reload()
    expect(page.get_by_label("A record")).to_have_value(pasted)


def test_a_deletion_asks_first_and_its_undo_outlasts_a_reload(study, folder):
    moves(study).nth(1).click()
    expect(prompt(study)).to_contain_text("Player 1 to move")
    press(study, "Delete from here")
    expect(study.get_by_role("dialog")).to_contain_text("this move and the 1 move after it")
    press(study, "Cancel")
    assert lines(folder) == TURNS
    press(study, "Delete from here")
    for action, count in [("Yes, delete", 1), ("Undo", 3), ("Redo", 1)]:
        press(study, action)
        expect(moves(study)).to_have_count(count)
        assert lines(folder) == TURNS[:count]
        study.reload()


def test_a_move_that_cannot_be_saved_says_so_and_can_be_made_again(study, folder, disk):
    disk.full = True
    click_splendor_move(study, "take kk")
    expect(alert(study)).to_contain_text("No space left")
    expect(moves(study)).to_have_count(3)
    disk.full = False
    click_splendor_move(study, "take kk")
    expect(moves(study)).to_have_count(4)
    expect(alert(study)).to_be_empty()
    assert lines(folder) == [*TURNS, "take kk"]


def test_a_comment_that_cannot_be_saved_waits_even_over_a_reload(study, folder, disk):
    disk.full = True
    comment(study).fill("Keep this")
    expect(alert(study)).to_contain_text("No space left")
    study.reload()
    expect(alert(study)).to_contain_text("No space left")
    expect(comment(study)).to_have_value("Keep this")
    disk.full = False
    press(study, "Back")
    expect(comment(study)).to_have_value("")
    assert saved(folder).end.comment == "Keep this"


def test_a_comment_typed_while_the_server_is_away_is_saved_when_it_is_back(
    study, folder, client, serve
):
    client.stop()
    comment(study).fill("Keep this")
    expect(alert(study)).to_contain_text("does not answer")
    serve(client.server.port)
    expect(study.locator(".comment").last).to_have_text("Keep this")
    expect(alert(study)).to_be_empty()
    assert saved(folder).end.comment == "Keep this"


def test_two_tabs_that_comment_on_one_move_keep_both_texts(study, other_tab, folder):
    visit(other_tab, "/#study/game/study")
    comment(other_tab).fill("Theirs")
    expect(other_tab.locator(".comment").last).to_have_text("Theirs")
    study.bring_to_front()
    comment(study).fill("Ours")
    expect(study.locator(".comment").last).to_contain_text("Ours")
    assert saved(folder).end.comment.split() == ["Theirs", "Ours"]


def test_the_line_that_the_first_release_kept_in_the_browser_becomes_a_study(page, folder):
    trail = [solver.parse(splendor())]
    for move in ("reserve 5g", "draw 6g", "take wug", "take rr"):
        trail.append(trail[-1].play(move))
    page.evaluate("text => localStorage['solver.1.trail'] = text", json.dumps([*map(str, trail)]))
    visit(page, "/#analyse")
    expect(moves(page)).to_have_count(3)
    assert [str(node) for node in saved(folder).mainline()] == TURNS
    assert page.evaluate("localStorage['solver.1.trail']") is None


def test_a_link_from_the_first_release_opens_its_position(page):
    expected = json.loads((Path(__file__).parents[1] / "released/0.1.0/expected.json").read_text())
    for address, text in expected["links"].items():
        visit(page, f"/{address}")
        expect(text_box(page)).to_have_value(text)
