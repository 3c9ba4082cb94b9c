import re

import pytest
from playwright.sync_api import expect

import solver
from web.clicks import click_splendor_move, press, prompt, spot, visit
from web.games import greedy, saved, shelve, splendor
from web.static_site import on_both_builds
from web.taps import tap_glass


def start(page, game, players=2):
    visit(page, "/")
    page.get_by_role("radio", name=game).check()
    page.get_by_role("group", name="Players").get_by_label(str(players)).check()
    if players > 1:
        page.get_by_role("group", name="Level").get_by_label("1").check()
    press(page, "Start the game")


def next_turn(page, folder, played):
    """Reads the saved game, once `played` moves are in the log and the bots have finished."""
    expect(page.locator(".log li").nth(played - 1)).to_have_count(min(played, 1))
    page.locator(".table.live, .result:visible").wait_for()
    return saved(folder)


def play_on(page, folder, click):
    """Checks that each move clicked is the move saved."""
    record = next_turn(page, folder, 0)
    for _ in range(500):
        if record.position.winners is not None:
            break
        move, played = greedy(record.position), len(record.mainline())
        click(page, move)
        record = next_turn(page, folder, played + 1)
        assert str(record.mainline()[played].move) == move
    return record


@on_both_builds
def test_a_whole_game_of_splendor_by_clicks_and_then_its_review(page, folder):
    start(page, "Splendor")
    record = play_on(page, folder, click_splendor_move)
    verdicts = {(1,): "You win", (2,): "Level 1 wins", (1, 2): "share the win"}
    expect(prompt(page)).to_contain_text(verdicts[record.position.winners])
    with page.expect_download() as download:
        press(page, "Save the record")
    assert download.value.path().read_text() == str(record)
    page.evaluate("localStorage['solver.1.depth'] = JSON.stringify('quick')")
    page.get_by_role("link", name="Review this game").click()
    expect(page.locator(".turns li")).to_have_count(len(record.mainline()))
    page.keyboard.press("End")
    expect(page.get_by_label("Final score")).to_contain_text("Cards")
    expect(page.get_by_label("Final score")).not_to_contain_text("Before the record")


def test_a_whole_solo_game_of_glass_on_the_board(page, folder):
    def tap(page, move):
        tap_glass(page, saved(folder).position.parse_move(move))

    start(page, "City of Glass", players=1)
    expect(page.locator(".note")).to_contain_text("stand-in")
    record = play_on(page, folder, tap)
    expect(prompt(page)).to_contain_text("You win" if record.position.winners else "is lost")


@pytest.mark.parametrize(
    ("p1", "move"),
    [
        ("2w2u2g2r2k/-/0/-", "take wug return wrk"),
        ("2w2u2g2r2k/-/0/-", "reserve L3 return y"),
        ("3k2y/-/0/-", "buy 3k pay 1k2y"),
        ("3k1y/3w3u3g3k/0/-", "buy 1w2u1g1r noble 3w3u3g"),
    ],
)
def test_the_page_asks_for_what_is_still_open(page, folder, p1, move):
    shelve(folder, splendor(p1))
    visit(page, "/#play/game")
    click_splendor_move(page, move)
    assert str(next_turn(page, folder, 1).mainline()[0].move) == move


@pytest.mark.parametrize(("target", "action"), [("card:7w", "7w"), ("deck:L3", "L3")])
def test_the_card_comes_before_the_return_and_a_reload_takes_nothing_back(
    page, folder, target, action
):
    shelve(folder, splendor("2w2u2g2r2k/-/0/-"))
    visit(page, "/#play/game")
    spot(page, target).click()
    press(page, "Reserve")
    expect(prompt(page)).to_contain_text("Too many tokens")
    page.reload()
    card = solver.Session.open(folder / "game.txt").pending.draws[0].parts.card.name
    expect(spot(page, f"card:{card}")).to_be_visible()
    expect(prompt(page).get_by_role("button", name="Cancel")).to_have_count(0)
    press(page, "Hint")
    expect(page.locator(".ranked")).to_contain_text(["return"] * 3)
    page.click('[data-answer="return k"]')
    assert str(next_turn(page, folder, 1).mainline()[0]) == f"reserve {action} return k draw {card}"


def test_an_illegal_choice_is_answered_with_its_rule(page, folder):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    with pytest.raises(ValueError) as rule:
        solver.parse(splendor()).play("take y")
    spot(page, "gem:y").click()
    expect(prompt(page)).to_contain_text(rule.value.cause, ignore_case=True)
    spot(page, "card:7w").click()
    expect(prompt(page).get_by_role("button")).to_have_text(["Reserve", "Cancel"])


@on_both_builds
def test_hint_undo_and_resign(page, folder):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    press(page, "Hint")
    page.locator(".pointed").first.wait_for()
    expect(page.locator(".ranked:visible")).to_have_count(1)
    expect(page.locator(".purpose")).to_have_text(re.compile(r"^[^.]+\.$"))
    assert "%" not in page.locator(".advice").inner_text()
    page.locator(".ranked").first.click()
    assert len(next_turn(page, folder, 1).mainline()) == 2
    press(page, "Undo")
    expect(page.locator(".log li")).to_have_count(0)
    press(page, "Redo")
    expect(page.locator(".log li")).to_have_count(2)
    press(page, "Undo")
    expect(page.locator(".log li")).to_have_count(0)
    press(page, "Resign")
    press(page, "Yes, resign")
    expect(prompt(page)).to_contain_text("You resigned")
    assert saved(folder).mainline() == []


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_a_bots_move_is_lit_and_its_new_card_dealt(page, folder, motion):
    only_move_is_to_buy_3k = splendor(p2="3w3u4k/-/0/7k,7u,7g", turn=2) + " rules=cap"
    shelve(folder, only_move_is_to_buy_3k)
    page.emulate_media(reduced_motion=motion)
    visit(page, "/")
    page.evaluate("() => { window.setTimeout = (call) => (window.endPause = call) }")
    page.get_by_role("link", name="Continue").click()
    expect(page.locator(".pointed")).to_have_attribute("data-spot", "card:3k")
    page.evaluate("endPause()")
    expect(spot(page, "card:3k")).to_have_count(0)
    drawn = str(saved(folder).mainline()[0]).split()[-1]
    expect(spot(page, f"card:{drawn}")).to_be_visible()


def test_neither_a_reload_nor_a_restart_loses_the_game(page, folder, client, serve):
    shelve(folder, splendor(), "take wug", "reserve L2 draw 6g")
    visit(page, "/#play/game")
    page.reload()
    expect(page.get_by_role("img", name="An unseen level 2 card")).to_be_visible()
    client.stop()
    click_splendor_move(page, "take rr")
    expect(page.locator("#alert")).to_contain_text("does not answer")
    serve(client.server.port)
    click_splendor_move(page, "take rr")
    assert len(next_turn(page, folder, 3).mainline()) == 4


def test_the_keyboard_is_enough(page, folder):
    def tab_to(locator):
        for _ in range(60):
            page.keyboard.press("Tab")
            if locator.evaluate("element => element === document.activeElement"):
                return
        pytest.fail("Tab never got there")

    def keys(*names):
        for name in names:
            page.keyboard.press(name)

    visit(page, "/")
    page.get_by_text("A new game").wait_for()
    tab_to(page.get_by_role("button", name="Start the game"))
    keys("Enter")
    page.locator(".table.live").wait_for()
    tab_to(spot(page, "gem:w"))
    keys("Enter", "Escape")
    expect(page.locator(".chosen")).to_have_count(0)
    keys("Enter", "ArrowDown", "Space", "ArrowDown", "ArrowDown", "Enter")
    expect(page.get_by_role("button", name="Take", exact=True)).to_be_focused()
    keys("Enter")
    assert str(next_turn(page, folder, 1).mainline()[0]) == "take wur"
    keys("ArrowUp")
    expect(page.locator(".table :focus")).to_have_count(1)


def test_every_table_fits_a_phone(page, folder):
    page.set_viewport_size({"width": 340, "height": 700})
    for game, players in [("splendor", 2), ("splendor", 4), ("lydia", 4), ("glass", 6)]:
        shelve(folder, solver.new(game, players, seed=1), name=f"{game}{players}")
        visit(page, f"/#play/{game}{players}")
        expect(page.locator(f".{game} .player")).to_have_count(players)
        edges = page.locator("main button").evaluate_all(
            "all => all.map((one) => one.getBoundingClientRect()).flatMap((b) => [b.left, b.right])"
        )
        assert min(edges) >= 0 and max(edges) <= 340
        assert page.evaluate("document.documentElement.scrollWidth") <= 340


def test_each_gem_has_its_own_shape_and_both_themes_apply(page, folder):
    def background():
        return page.evaluate("getComputedStyle(document.body).backgroundColor")

    shelve(folder, splendor())
    visit(page, "/#play/game")
    stones = page.locator(".bank .stone")
    expect(stones).to_have_count(6)
    assert len({stone.get_attribute("points") for stone in stones.all()}) == 6
    light = background()
    page.emulate_media(color_scheme="dark")
    assert background() != light
    press(page, "Switch between light and dark")
    page.reload()
    expect(stones).to_have_count(6)
    assert background() == light
