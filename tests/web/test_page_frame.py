"""Around the board: the list of games, messages, focus, and what is in view."""

import re

import pytest
from playwright.sync_api import expect

from web.clicks import alert, button, click_splendor_move, press, prompt, spot, visit
from web.games import lines, shelve, shelve_study, splendor
from web.lessons import reviewed

PHONE = {"width": 390, "height": 700}
TURNS = ["reserve 5g draw 6g", "take wug", "take rr", "reserve 6g draw 5u"]
NOTATION = re.compile(r"\b(\d[wugrky])+\b|\bp[12]\b|\b(take|buy|reserve) [wugrky]{2,3}\b")
TOO_SMALL = """() => [...document.querySelectorAll("body *")].filter((one) => {
    const text = [...one.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
    const small = text && !one.closest("svg") && parseFloat(getComputedStyle(one).fontSize) < 12;
    const low = one.matches("button, .button, select") && one.offsetHeight < 44;
    return one.checkVisibility() && (small || low);
}).map((one) => one.outerHTML.slice(0, 80))"""


def best_move(page):
    return page.locator(".ranked").first


def test_the_list_shows_a_games_facts_and_deletes_it_when_told_twice(page, folder):
    shelve(folder, splendor(p1="-/1w/2/-") + " rules=cap", level=3)
    visit(page, "/")
    row = page.locator(".saved li")
    expect(row).to_contain_text(re.compile("Seat 1 of 2.*Level 3.*No returns.*Continue 2.0"))
    press(page, "Delete game")
    press(page, "Cancel")
    assert (folder / "game.txt").exists()
    press(page, "Delete game")
    press(page, "Yes, delete")
    expect(row).to_have_count(0)
    assert list(folder.glob("*.txt")) == []


def test_at_a_table_a_turn_takes_three_taps_and_the_advice_is_in_view(page, folder):
    page.set_viewport_size(PHONE)
    visit(page, shelve_study(folder, splendor()))
    for control in (spot(page, "card:3r"), button(page, "Reserve"), '[data-name="4g"]'):
        control = page.locator(control) if isinstance(control, str) else control
        expect(control).to_be_in_viewport(ratio=0.99)
        box = control.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(prompt(page)).to_contain_text("Player 2 to move")
    for part in (best_move(page), page.locator(".threat"), page.locator(".bank")):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert lines(folder) == ["reserve 3r draw 4g"]
    assert page.evaluate("scrollY") == 0


def test_on_a_phone_the_hint_is_in_view_and_nothing_is_too_small(page, folder):
    page.set_viewport_size(PHONE)
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    press(page, "Hint")
    expect(page.locator(".ranked").first).to_be_in_viewport(ratio=0.99)
    assert page.evaluate(TOO_SMALL) == []
    study = shelve_study(folder, splendor(), *TURNS)
    for address, last in [
        (study, ".ranking li"),
        ("/#play", ".option"),
        ("/#review", ".saved"),
        ("/#review/game/study", ".player"),
    ]:
        visit(page, address)
        page.locator(last).first.wait_for()
        assert page.evaluate(TOO_SMALL) == []
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_a_laptop_shows_the_steps_and_no_notation(page, folder):
    visit(page, shelve_study(folder, splendor(), *TURNS))
    for part in (button(page, "Back"), button(page, "Forward"), best_move(page), prompt(page)):
        expect(part).to_be_in_viewport(ratio=0.99)
    assert not NOTATION.search(page.locator(".column").text_content())
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    press(page, "Hint")
    best_move(page).wait_for()
    assert not NOTATION.search(page.locator("main").inner_text())


@pytest.mark.parametrize("mode", ["play", "study"])
def test_focus_stays_in_sight_from_turn_to_turn(page, folder, mode):
    position = splendor("-/-/0/7k,7u,7g")
    if mode == "play":
        shelve(folder, position)
        visit(page, "/#play/game")
        button(page, "Hint").press("Enter")
    else:
        visit(page, shelve_study(folder, position))
    best_move(page).wait_for()
    page.locator(".ranked").first.press("Enter")
    expect(page.locator(".log li, .tree li")).to_have_count(2)
    expect(prompt(page)).to_be_focused()
    expect(prompt(page)).to_have_css("outline-style", "solid")
    button(page, "Undo").press("Enter")
    expect(button(page, "Undo")).to_be_disabled()
    expect(button(page, "Undo")).to_be_focused()


def test_a_failed_hint_leaves_no_panel_and_the_warning_goes_by_itself(page, folder, client, serve):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    button(page, "Hint").wait_for()
    client.stop()
    press(page, "Hint")
    expect(alert(page)).to_contain_text("does not answer")
    expect(page.locator(".advice")).to_be_hidden()
    serve(client.server.port)
    expect(alert(page)).to_be_empty()


def test_a_move_in_play_that_cannot_be_saved_says_so_and_can_be_made_again(page, folder, disk):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    disk.full = True
    click_splendor_move(page, "take rr")
    expect(alert(page)).to_contain_text(re.compile("^Nothing was changed.*No space left"))
    disk.full = False
    click_splendor_move(page, "take rr")
    expect(page.locator(".log li")).to_have_count(2)
    assert lines(folder, "game")[0] == "take rr"


def test_resigning_at_once_offers_no_review(page, folder):
    shelve(folder, splendor())
    shelve_study(folder, splendor(), "take rr")
    visit(page, "/#play/game")
    press(page, "Resign")
    press(page, "Yes, resign")
    expect(prompt(page)).to_have_text("You resigned.")
    visit(page, "/#review")
    expect(page.locator(".saved a")).to_have_attribute("href", "#review/game/study")


def test_a_luck_mark_opens_its_own_move(page, client):
    review = reviewed(client, "\n".join([splendor(), *TURNS]), "quick")
    for turn in review["turns"]:
        turn.update(mistake=False, luck=0.2 if turn["number"] == 2 else 0)
    page.evaluate("review => localStorage['solver.1.review'] = JSON.stringify(review)", review)
    visit(page, "/#review/last")
    page.locator(".plot .luck").click()
    expect(page.locator(".turns button").nth(1)).to_have_attribute("aria-current", "step")


def test_a_record_just_within_the_limit_is_read(page, tmp_path):
    remarks = "".join(f'# "{number:07}" é\n' for number in range(66_000))
    (path := tmp_path / "long.txt").write_text(f"{splendor()}\ntake wug\n{remarks}", "utf-8")
    assert 990_000 < path.stat().st_size < 1_000_000
    visit(page, "/#review")
    page.get_by_label("Or a file").set_input_files(path)
    expect(page.locator(".turns li")).to_have_count(1)
