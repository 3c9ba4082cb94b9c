"""Following a real table of Splendor from a phone."""

import re

import pytest
from playwright.sync_api import expect
from splendor.tables import text as position_text

import solver
from web.bare import jargon, words_in
from web.clicks import click_splendor_move, press, prompt, spot, visit
from web.games import lines, link, shelve_study, splendor
from web.static_site import on_both_builds

# Counts presses, and notes any on a control that a thumb would have to scroll to or could miss.
COUNT_TAPS = """() => {
    document.documentElement.style.scrollPadding = 0; // or Playwright scrolls to what is in sight
    Object.assign(window, { taps: 0, awkward: [] });
    addEventListener("click", ({ target }) => {
        const control = target.closest("button, a, label");
        const { width, height } = control.getBoundingClientRect();
        taps++;
        if (Math.min(width, height) < 43.9) awkward.push(control.outerHTML);
    }, true);
    addEventListener("scroll", ({ target }) => awkward.push(`scroll in ${target.nodeName}`), true);
}"""


def at_table(page, position):
    page.set_viewport_size({"width": 390, "height": 760})
    visit(page, link(position))
    page.locator(".table.live").wait_for()
    page.evaluate(COUNT_TAPS)


def pick(page, name):
    page.click(f'[data-name="{name}"]')


def shows(page, position):
    expect(page.get_by_label("Position text")).to_have_value(str(position))


@on_both_builds
def test_a_table_is_entered_at_one_tap_a_piece_later_nobles_included(page):
    wanted = solver.parse(splendor(nobles="3u3g3k,4w4r,4r4k"))
    at_table(page, solver.new(seed=2))
    press(page, "Build…")
    press(page, "Enter a new table")
    press(page, "Yes, clear it")
    for piece in (*wanted.board.nobles, *(c for row in wanted.board.market[::-1] for c in row)):
        pick(page, piece.name)
    press(page, "Analyse it")
    shows(page, wanted)
    assert page.evaluate("[taps, awkward]") == [4 + 15, []]


@pytest.mark.parametrize(
    ("p1", "turn", "taps"),
    [
        ("-/-/0/-", "take wug", 4),
        ("-/-/0/-", "take rr", 3),
        ("2w2u2g2r/-/0/-", "take wug return r", 4),
        ("-/-/0/-", "reserve 5g draw 6g", 3),
        ("3k/-/0/-", "buy 3k draw 4r", 3),
        ("3k1y/-/0/-", "buy 3k draw 4r", 4),
    ],
)
def test_a_turn_takes_three_or_four_taps(page, p1, turn, taps):
    at_table(page, splendor(p1))
    move, _, card = turn.partition(" draw ")
    click_splendor_move(page, move)
    if card:
        pick(page, card)
    shows(page, solver.parse(splendor(p1)).play(turn))
    assert page.evaluate("[taps, awkward]") == [taps, []]


@pytest.mark.parametrize(
    ("target", "card"), [("card:5g", "6g"), ("deck:L2", "6g"), ("deck:L2", "")]
)
def test_the_card_is_asked_for_before_the_return(page, target, card):
    position = solver.parse(splendor("2w2u2g2r2k/-/0/-"))
    at_table(page, position)
    spot(page, target).click()
    press(page, "Reserve")
    if card:
        pick(page, card)
        expect(prompt(page)).to_contain_text("Best now")
    else:
        press(page, "I did not see it")
    page.click('[data-answer="return k"]')
    move = f"reserve {target.partition(':')[2]} return k"
    shows(page, position.play(f"{move} draw {card}" if card else move))


def test_what_came_up_is_found_by_colour_and_points(page):
    at_table(page, solver.parse(splendor()).play("reserve 5g"))
    names = (
        page.get_by_label("green cards")
        .get_by_role("button")
        .evaluate_all("all => all.map((one) => one.ariaLabel)")
    )
    points = [int(re.match(r"Level 2 green card, (\d)", name)[1]) for name in names]
    assert points == [1, 1, 2, 3]
    assert jargon(words_in(prompt(page))) == []


def test_a_rivals_unseen_reserve_is_bought_by_naming_it(page):
    position = solver.parse(splendor(p2="3w3k/-/0/h1", turn=2))
    at_table(page, position)
    page.get_by_role("button", name="An unseen level 1 card").click()
    expect(prompt(page).locator("[data-name]")).to_have_count(2)
    pick(page, "3w")
    shows(page, position.play("buy 3w"))


def test_ones_own_blind_reserve_is_marked_hidden(page):
    at_table(page, splendor(p1="1y/-/0/6g"))
    press(page, "Build…")
    page.get_by_label("Player 1 reserved card 1 is hidden").check()
    press(page, "Analyse it")
    shows(page, splendor(p1="1y/-/0/h6g"))
    expect(spot(page, "card:6g")).to_contain_text("hidden")


def test_an_empty_slot_asks_whether_the_deck_has_run_out(page):
    waiting = solver.parse(splendor()).play("reserve 3r")
    at_table(page, waiting)
    press(page, "Build…")
    press(page, "Analyse it")
    expect(page.locator("dialog")).to_contain_text("Has deck 1 run out?")
    press(page, "No, pick the card")
    page.keyboard.press("Escape")
    press(page, "Analyse it")
    press(page, "Yes, it has run out")
    shows(page, str(waiting).replace(",x ", ",- "))


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("Player 2 red tokens", "9", "Check Player 2: 9 red tokens, and a game for 2 has only 4."),
        ("Player 1 blue cards", "20", "Check Player 1: 20 blue bonuses, and the box has only 18"),
    ],
)
def test_builds_messages_speak_of_its_own_fields(page, field, value, message):
    at_table(page, splendor())
    press(page, "Build…")
    page.get_by_label(field).select_option(value)
    press(page, "Analyse it")
    expect(page.locator(".builder .problem")).to_contain_text(message)


def test_too_few_nobles_for_the_seats_are_questioned(page):
    at_table(page, splendor())
    press(page, "Build…")
    page.get_by_role("group", name="Players").get_by_label("3").check()
    press(page, "Analyse it")
    expect(page.locator("dialog")).to_contain_text("starts with 4 nobles, and this table has 3")
    press(page, "No, pick the card")
    press(page, "No noble here")
    press(page, "Analyse it")
    press(page, "Yes, won already")
    shows(page, splendor().replace(" turn", " p3=-/-/0/- turn"))


def test_nobles_that_the_game_has_won_are_not_questioned(page):
    at_table(page, splendor(p1="-/4r4k/3/-", nobles="3w3u3k,3w3u3g"))
    press(page, "Build…")
    page.get_by_label("Player 2 red tokens").select_option("1")
    press(page, "Analyse it")
    shows(page, splendor(p1="-/4r4k/3/-", p2="1r/-/0/-", nobles="3w3u3k,3w3u3g"))


@pytest.mark.parametrize("name", ["Enter a new table", "Cancel"])
def test_build_asks_before_it_wipes_what_was_entered(page, name):
    at_table(page, splendor())
    press(page, "Build…")
    page.get_by_label("Player 2 red tokens").select_option("1")
    press(page, name)
    page.locator("dialog").get_by_role("button", name="Cancel").click()
    press(page, "Analyse it")
    shows(page, splendor(p2="1r/-/0/-"))


@pytest.mark.parametrize(("tokens", "move"), [("-", "take wu"), ("2w2u2g2r1k", "take wu return k")])
def test_a_rivals_short_take_offers_the_house_rule(page, folder, tokens, move):
    visit(page, shelve_study(folder, splendor(p2=f"{tokens}/-/0/-"), "take ugk"))
    for gem in "wu":
        spot(page, f"gem:{gem}").click()
    press(page, "No more…")
    expect(page.locator("dialog")).to_contain_text("Take fewer")
    press(page, "Yes, allow it")
    if "return" in move:
        page.click('[data-answer="return k"]')
    expect(prompt(page)).to_contain_text("Player 1 to move")
    before, changed, after = lines(folder)
    assert (before, solver.parse(changed).rules, after) == ("take ugk", "fewer", move)


def test_a_draft_of_the_second_format_still_opens(page):
    wanted = solver.parse(position_text(L1="3k,-,-,-", p1="2w1y/1u/0/h5r"))
    board = wanted.to_dict()
    board["players"][0]["reserved"].insert(0, None)
    rows = [
        {"level": level, "cards": row, "out": None in row}
        for level, row in enumerate(board["market"], 1)
    ]
    draft = {"format": 2, "from": "", "rows": rows[::-1], "nobles": board["nobles"]}
    draft |= {"seats": board["players"], "turn": 1, "gone": [], "target": 15, "rules": ""}
    at_table(page, solver.new(seed=2))
    page.evaluate("draft => localStorage['solver.1.draft'] = JSON.stringify(draft)", draft)
    page.reload()
    press(page, "Analyse it")
    shows(page, wanted)


def test_a_draft_that_a_release_stored_still_opens(page):
    wanted = solver.parse(position_text(L1="3k,-,-,-", p1="2w1y/1u/0/h5r,h1"))
    letters = {"white": "w", "blue": "u", "green": "g", "red": "r", "black": "k"}

    def piece(face, gems):
        cost = {letters[colour]: count for colour, count in gems.items() if count}
        return {"name": face.name, "points": face.points, "cost": cost}

    def card(face):
        return piece(face, face.cost) | {"level": face.level, "bonus": letters[face.bonus]}

    board = wanted.board
    hand = [card(board.players[0].reserved[0].card), {"name": None, "level": 1}]
    hand = [held | {"hidden": True} for held in hand]
    rows = [
        {"level": level, "cards": [card(face) for face in row if face], "out": None in row}
        for level, row in enumerate(board.market, 1)
    ]
    draft = {"from": "", "rows": rows[::-1], "turn": 1, "gone": [], "target": 15, "rules": ""}
    draft["nobles"] = [piece(noble, noble.needs) for noble in board.nobles]
    draft["seats"] = [
        {"tokens": {"w": 2, "y": 1}, "bonuses": {"u": 1}, "points": 0, "reserved": hand},
        {"tokens": {}, "bonuses": {}, "points": 0, "reserved": []},
    ]
    at_table(page, solver.new(seed=2))
    page.evaluate("draft => localStorage['solver.1.draft'] = JSON.stringify(draft)", draft)
    page.reload()
    press(page, "Analyse it")
    shows(page, wanted)
