import re

from playwright.sync_api import expect

import solver
from web.clicks import click_splendor_move, copy_link, press, prompt, spot, text_box, visit
from web.games import link, shelve_study, splendor
from web.static_site import on_both_builds

MARKUP = "<img src=x onerror=alert(1)>"
# Buying 3w7k wins at once. After anything else, the rival buys 7w and wins.
WIN_IN_ONE = splendor(p1="-/7w/14/-", p2="3w4k/3k/11/-", turn=2)


def clipboard(page):
    return page.evaluate("navigator.clipboard.readText()")


def test_the_ranking_updates_while_the_engine_thinks(page, client):
    visit(page, link(splendor()))
    page.get_by_label("Thinking time").select_option("60 s")
    status = page.get_by_text(re.compile(r"nodes in (0\.[2-9]|[1-9])"))
    expect(status).not_to_have_text(status.inner_text())
    expect(page.get_by_label("Win chances")).to_contain_text("%")
    assert len(client.server.searches) >= 1
    press(page, "Stop")
    client.wait_until_idle()


def test_a_ranked_move_is_shown_then_played_with_its_draw(page):
    visit(page, link(splendor()))
    page.get_by_role("button", name=re.compile("Show all")).click()
    row = page.locator('.ranking [data-key="reserve 5g"]')
    row.hover()
    expect(page.locator(".pointed")).to_have_attribute("data-spot", "card:5g")
    row.click()
    expect(prompt(page)).to_contain_text("What came up?")
    page.click('.prompt [data-name="6g"]')
    after = str(solver.parse(splendor()).play("reserve 5g draw 6g"))
    expect(text_box(page)).to_have_value(after)
    page.reload()
    expect(text_box(page)).to_have_value(after)
    click_splendor_move(page, "reserve 3r")
    press(page, "Pick at random")
    expect(prompt(page)).to_contain_text("Player 1 to move")


def test_a_blind_reserve_asks_for_its_card(page):
    visit(page, link(splendor()))
    click_splendor_move(page, "reserve L2")
    page.locator("dialog").get_by_role("button", name="Cancel").click()
    click_splendor_move(page, "reserve L2")
    page.click('dialog [data-name="6g"]')
    expect(text_box(page)).to_have_value(re.compile("p1=1y/-/0/h6g "))
    click_splendor_move(page, "reserve L3")
    press(page, "I did not see it")
    expect(text_box(page)).to_have_value(re.compile("p2=1y/-/0/h3 "))


@on_both_builds
def test_a_position_is_pasted_and_copied_back_as_text_or_a_link(page):
    visit(page, "/#analyse")
    for game in ("glass", "lydia", "splendor"):
        position = str(solver.new(game, 3, seed=2))
        text_box(page).fill(f"  {position.upper()}\n")
        press(page, "Load")
        expect(text_box(page)).to_have_value(position)
        page.locator(".ranking li").first.wait_for()
    press(page, "Copy")
    assert clipboard(page) == position
    address = copy_link(page)
    page.evaluate("localStorage.clear()")
    visit(page, "/icon.svg")
    page.goto(address)
    expect(text_box(page)).to_have_value(position)


def test_a_position_is_built_by_picking_cards(page):
    visit(page, link(splendor()))
    press(page, "Build…")
    spot(page, "Level 2 card 4").click()
    page.click('dialog [data-name="6g"]')
    spot(page, "Player 2 reserved card 1").click()
    page.get_by_role("group", name="Level").get_by_label("2").check()
    page.click('dialog [data-name="5g"]')
    page.get_by_label("Player 1 red tokens").select_option("9")
    press(page, "Analyse it")
    expect(page.locator(".problem")).to_contain_text("red")
    page.get_by_label("Player 1 red tokens").select_option("2")
    press(page, "Analyse it")
    wanted = splendor(p1="2r/-/0/-").replace(",5g ", ",6g ").replace("/0/- turn", "/0/5g turn")
    expect(text_box(page)).to_have_value(wanted)


def test_building_keeps_the_bought_cards_the_target_and_the_house_rules(page):
    position = str(solver.parse(splendor(p1="-/1w/1/-") + " gone=4g target=21 rules=fewer,cap"))
    visit(page, link(position))
    press(page, "Build…")
    page.get_by_label("Player 2 red tokens").select_option("1")
    press(page, "Analyse it")
    expect(text_box(page)).to_have_value(position.replace("p2=-/", "p2=1r/"))


def test_a_count_corrected_at_the_start_says_which_move_it_strikes_out(page, folder):
    visit(page, shelve_study(folder, splendor(), "take rr", "take wug"))
    page.get_by_role("button", name="The start").click()
    expect(text_box(page)).to_have_value(splendor())
    text_box(page).fill(splendor(p2="1r/-/0/-"))
    press(page, "Load")
    expect(page.locator(".said")).to_contain_text("Corrected the start. 2 moves are struck out")
    expect(page.locator(".unplayed .why")).to_contain_text("red")
    click_splendor_move(page, "take kk")
    expect(page.locator(".unplayed")).to_have_count(0)
    expect(text_box(page)).to_have_value(splendor(p1="2k/-/0/-", p2="1r/-/0/-", turn=2))


def test_pointing_at_a_workers_move_lights_both_its_contracts(page):
    position = solver.new("glass", 1, seed=1).play("bid 1 2 3 roll rrr take pass")
    move = position.parse_move("move 2 to 5")
    visit(page, link(str(position)))
    page.hover(f'.ranking [data-key="{move}"]')
    lit = page.locator(".pointed").evaluate_all("all => all.map((one) => one.dataset.spot)")
    assert lit == ["contract:2", "contract:5"]


def test_bad_input_is_named_and_kept_and_stays_text(page):
    bad = splendor().replace("7g3r", "7g9r")
    visit(page, link(bad))
    expect(page.locator(".problem")).to_contain_text("No card costs 7g9r")
    expect(text_box(page)).to_have_value(bad)
    text_box(page).fill(splendor().replace("turn=1", "turn=<i>x</i>"))
    press(page, "Load")
    expect(page.locator(".problem")).to_contain_text("<i>x</i>")
    visit(page, "/#review")
    page.get_by_label("A record").fill(f"{splendor()}\ntake wug\ntake yy")
    press(page, "Review")
    expect(page.locator(".problem")).to_contain_text("line 3")
    page.get_by_label("A record").fill(f"{splendor()}\np1: {MARKUP}\nresult: {MARKUP}\ntake wug")
    press(page, "Review")
    expect(page.locator(".player b").first).to_have_text(MARKUP)
    expect(page.locator(".note", has_text=MARKUP)).to_have_count(1)
    assert page.locator("main img").count() == 0


@on_both_builds
def test_a_mistake_is_marked_and_retried_before_the_answer_shows(page, tmp_path):
    record = tmp_path / "record.txt"
    record.write_text(f"{WIN_IN_ONE}\r\ntake ugr\r\nbuy 7w draw 7k\r\nbuy 3w7k\r\n", "utf-16")
    visit(page, "/#review")
    page.get_by_label("Or a file").set_input_files(record)
    expect(page.locator(".turns li")).to_have_count(3)
    expect(page.locator(".plot .blunder").first).to_be_visible()
    expect(prompt(page)).to_contain_text("Cost:")
    expect(prompt(page)).not_to_contain_text("Better")
    page.keyboard.press("End")
    expect(prompt(page)).to_contain_text("Player 1 wins")
    page.reload()
    expect(prompt(page)).to_contain_text("Player 1 wins")
    page.keyboard.press("Home")
    press(page, "Try again")
    click_splendor_move(page, "take ugr")
    expect(prompt(page)).to_contain_text("the move that was played")
    click_splendor_move(page, "take rr")
    expect(prompt(page)).to_contain_text("Blunder. Cost:")
    click_splendor_move(page, "buy 3w7k")
    expect(prompt(page)).to_contain_text("You found it")
    expect(page.locator(".pointed")).to_have_attribute("data-spot", "card:3w7k")
