"""An action happens once, on the position that was seen."""

import pytest
from playwright.sync_api import expect

from web.clicks import alert, button, click_splendor_move, press, prompt, spot, visit
from web.games import lines, saved, shelve, shelve_study, splendor
from web.static_site import on_both_builds

TURNS = ["take wug", "take wug", "take rr", "take kk"]


@pytest.fixture
def asked(page):
    """The routes that the page has asked."""
    routes = []

    def sent(request):
        routes.append(request.url.rpartition("/")[2])

    page.on("request", sent)
    yield routes
    page.remove_listener("request", sent)


def double_click(page, control, done):
    """The slow kind, whose second click lands on whatever the first has brought."""
    control.click()
    done()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.evaluate("fetch('icon.svg')")  # any request that it made has been seen by then


def log(page):
    return page.locator(".log li")


def test_a_double_click_starts_one_game(page, folder):
    visit(page, "/")
    button(page, "Start the game").dblclick()
    page.locator(".table.live").wait_for()
    assert len(list(folder.iterdir())) == 1


@pytest.mark.parametrize("slow", [False, True])
def test_a_double_click_undoes_one_turn(page, folder, asked, slow):
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    if slow:
        double_click(page, button(page, "Undo"), lambda: expect(log(page)).to_have_count(2))
    else:
        button(page, "Undo").dblclick()
    expect(log(page)).to_have_count(2)
    assert asked.count("undo") == 1 and lines(folder, "game") == TURNS[:2]


def test_a_held_key_undoes_one_turn(page, folder, asked):
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    button(page, "Undo").focus()
    page.keyboard.down("Enter")
    expect(log(page)).to_have_count(2)
    page.keyboard.down("Enter")
    page.keyboard.up("Enter")
    page.evaluate("fetch('icon.svg')")
    assert asked.count("undo") == 1


def test_a_double_click_plays_one_ranked_move(page, folder, asked):
    def ranked_again():
        expect(prompt(page)).not_to_contain_text("Player 1 to move")
        page.locator(".ranked").first.wait_for()

    # With three cards in hand and nothing to pay with, every move takes gems.
    visit(page, shelve_study(folder, splendor("-/-/0/7k,7u,7g", "-/-/0/7r,6g,6r")))
    double_click(page, page.locator(".ranked").first, ranked_again)
    assert asked.count("study_play") == len(lines(folder)) == 1


@pytest.mark.parametrize("target", ["card:3r", "deck:L1"])
def test_a_double_click_picks_no_card(page, folder, target):
    visit(page, shelve_study(folder, splendor()))
    spot(page, target).click()
    press(page, "Reserve")
    page.locator(".finder .tile:enabled").first.hover()
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.locator('.finder [data-name="4g"]').click()
    expect(prompt(page)).to_contain_text("Player 2 to move")
    assert lines(folder) == [f"reserve {target[5:]} draw 4g"]


def test_a_double_click_on_a_pile_still_takes_two(page, folder):
    visit(page, shelve_study(folder, splendor()))
    spot(page, "gem:r").dblclick()
    press(page, "Take")
    expect(prompt(page)).to_contain_text("Player 2 to move")
    assert lines(folder) == ["take rr"]


@on_both_builds
def test_undo_in_a_stale_tab_deletes_nothing(page, other_tab, folder):
    shelve(folder, splendor(), *TURNS[:2])
    visit(page, "/#play/game")
    expect(log(page)).to_have_count(2)
    visit(other_tab, "/#play/game")
    click_splendor_move(other_tab, "take rr")
    expect(log(other_tab)).to_have_count(4)
    page.bring_to_front()
    press(page, "Undo")
    expect(alert(page)).to_contain_text("moved on")
    expect(log(page)).to_have_count(4)
    assert len(saved(folder).mainline()) == 4


def test_undo_in_a_stale_study_deletes_nothing(page, other_tab, folder):
    address = shelve_study(folder, splendor())
    for tab, move, turn in [(page, "take wug", 2), (other_tab, "take rr", 1)]:
        visit(tab, address)
        click_splendor_move(tab, move)
        expect(prompt(tab)).to_contain_text(f"Player {turn} to move")
    page.bring_to_front()
    press(page, "Undo")
    expect(alert(page)).to_contain_text("changed elsewhere")
    expect(button(page, "Undo")).to_be_disabled()
    assert lines(folder) == ["take wug", "take rr"]
