"""The three boards: every move is made on them, and nothing on them is notation."""

import json
import re

import pytest
from boards.playouts import SAMPLES, playouts
from glass.tables import table as glass_table
from lydia.tables import table as lydia_table
from playwright.sync_api import expect

import solver
from solver._web.views import view_of, view_of_move
from web.bare import explore, jargon, mount, played, present, words_in
from web.clicks import press, prompt, spot, visit
from web.games import saved, shelve, splendor
from web.static_site import on_both_builds
from web.taps import tap_glass, tap_lydia

PHONE = {"width": 390, "height": 760}
LYDIA_SET = SAMPLES / "lydia-set-1.toml"
ACTIONS = {
    "lydia": "draw keep swap place accept decline king influence convert buy develop stop take",
    "glass": "bid move stay roll take reroll complete befriend bribe pay pass draw",
    "splendor": "take reserve buy draw",
}
RICH = "rbg/4r4b4g4y5c/0/rrr"


@pytest.fixture
def board(page):
    mount(page)
    return page


def one_of_each(game):
    """For each action, with each set, the position with the fewest moves that offers a choice."""
    found = {}
    for position, _, _ in playouts(game, 2, 250, 1 if game == "glass" else 16):
        moves = position.moves()
        for move in moves:
            key = move.parts.action, bool(position.components)
            size = len(moves) if len(moves) > 2 else 30
            found[key] = min(found.get(key, (999,)), (size, position), key=lambda one: one[0])
    assert {action for action, _ in found} >= set(ACTIONS[game].split())
    return dict.fromkeys(position for _, position in found.values())


@pytest.mark.parametrize("game", ["lydia", "glass"])
def test_taps_reach_every_legal_move_and_no_other_and_meet_no_notation(board, game):
    for position in one_of_each(game):
        taps, words = explore(board, position)
        assert set(taps) - {"draw -"} == set(map(str, position.moves())) - {"draw -"}
        assert jargon(words) == []


@pytest.mark.parametrize(
    "fields",
    [
        {
            "phase": "place",
            "drawn": "C",
            "gates": "bg,g,-,r",
            "p1": "bgy/-/0/rrr",
            "rules": "guild",
        },
        {"phase": "take", "gates": "rb,gy,rby,gy", "fountain": "-", "p1": "rbg/-/0/rrr"},
        {"phase": "shop", "p1": "rbg/2r1b2g1y3c/0/rrr"},
    ],
)
def test_lydias_rarer_choices_are_reached_too(board, fields):
    position = lydia_table(**fields)
    taps, words = explore(board, position)
    assert set(taps) == set(map(str, position.moves())) and len(taps) > 4
    assert jargon(words) == []


@pytest.mark.parametrize("game", ACTIONS)
def test_every_kind_of_move_is_drawn_without_notation(board, game):
    kinds = {}
    for position, move, _ in playouts(game, 2, 250, 16):
        shape = [part for part, value in move.to_dict()["parts"].items() if value]
        kinds.setdefault((move.parts.action, *shape, bool(position.components)), move)
    pairs = [[view_of_move(one), view_of(one.position, with_moves=False)] for one in kinds.values()]
    drawn = board.evaluate(
        """async (pairs) => {
            const { sketch } = await import("./board/sketch.js");
            return JSON.parse(pairs).map((pair) => wordsIn(sketch(...pair)).join(" ").trim());
        }""",
        json.dumps(pairs),
    )
    assert len(drawn) >= len(ACTIONS[game].split()) and all(drawn)
    assert jargon(drawn) == []


@pytest.mark.parametrize("game", ACTIONS)
def test_the_coachs_sentences_name_seats_and_draw_cards(board, game):
    position = solver.new(game, 2, 1)
    outlook = solver.outlook(solver.analyse(position, nodes=50, seed=1))
    sentences = [sentence.to_dict() for sentence in outlook.sentences()]
    assert jargon(one["text"] for one in sentences)
    present(board, position)
    board.evaluate(
        """async (sentences) => {
            const { sketchSentence } = await import("./board/sketch.js");
            board.say(sentences.map((one) => sketchSentence(one, board.view, ["Ann", "Bo"])));
        }""",
        sentences,
    )
    seats = {span["seat"] for one in sentences for span in one["spans"] if "seat" in span}
    assert seats
    for seat in seats:
        expect(prompt(board)).to_contain_text(["Ann", "Bo"][seat - 1])
    assert prompt(board).get_by_role("img").count() > 0
    assert jargon(words_in(prompt(board))) == []


def test_lydias_shop_asks_for_a_card_and_then_for_its_payment(board):
    position = lydia_table(phase="shop", p1=RICH)
    assert len(position.moves()) > 30
    present(board, position)
    expect(prompt(board).get_by_role("button")).to_have_text(["Done"])
    spot(board, "card:rrb").click()
    expect(prompt(board).locator(".primary")).to_have_attribute("data-move", "buy rrb")
    prompt(board).get_by_label("Pay a coin in place of blue").click()
    prompt(board).locator(".primary").click()
    assert [position.parse_move(*played(board))] == [position.parse_move("buy rrb pay 2r1c")]


def test_lydias_cards_show_their_colour_and_whether_they_can_be_afforded(board):
    position = lydia_table(phase="shop", p1="rbg/2r1b/0/rrr")
    present(board, position)
    ticked = board.locator(".estate:has(.buyable)")
    expect(ticked).to_have_attribute("data-spot", "card:rrb")
    for card in position.board.market[0]:
        mark = spot(board, f"card:{card.name}").locator(f".title .swatch.{card.colour}")
        expect(mark).to_be_visible()
    spot(board, "card:rrg").click()
    expect(prompt(board)).to_contain_text("You are 1 short")


def test_a_card_that_pays_and_scores_shows_both_and_the_track_its_steps(board):
    openings = (solver.new("lydia", 4, seed, components=LYDIA_SET) for seed in range(20))
    present(board, next(one for one in openings if "v8" in str(one)))
    expect(spot(board, "card:v8").locator(".payout")).to_be_visible()
    expect(spot(board, "card:v8").locator(".scoring")).to_contain_text("per developed")
    expect(board.locator(".stage .limit")).to_have_text(["2 cards", "4 cards", "", "no limit", ""])
    expect(board.locator(".stage .reward")).to_have_text(["", "L", "51★", "L3★", "7★"])
    expect(board.get_by_label("Options in force")).to_contain_text(LYDIA_SET.name)


def test_a_purple_card_and_the_rules_say_which_cards_are_counted(board):
    position = lydia_table(side1="-", p1="rbgy/-/2/rrr,rrb,mint-r,land-r,crew-r", fountain=None)
    present(board, position)
    card = spot(board, "card:land-r")
    expect(card.locator(".scoring")).to_have_text(re.compile("2★ per +silver or gold card"))
    expect(card.locator(".scoring .swatch.red")).to_be_visible()
    # The start card, the silver one and the gold one count, and neither red purple card does.
    expect(card).to_have_accessible_name(re.compile("per red silver or gold card.*now scores 6"))
    (rules,) = (one for one in position.rulebook.sections if one.heading == "Purple cards")
    assert "counts no purple card" in " ".join(rules.paragraphs)


@pytest.mark.parametrize("width", [390, 1280])
@pytest.mark.parametrize("rivals", ["", " p3=-/-/0/- p4=-/-/0/-"])
def test_a_tick_hides_neither_the_colour_nor_the_points_of_a_reserved_card(board, width, rivals):
    board.set_viewport_size({"width": width, "height": 800})
    present(board, solver.parse(splendor(p1="-/7k6g/0/7k,h6g") + rivals))
    for name in "7k", "6g":
        card = spot(board, f"card:{name}")
        tick, points, gem = (
            card.locator(part).bounding_box() for part in (".buyable", ".head b", ".head .gem")
        )
        assert points["x"] + points["width"] <= tick["x"] + 1
        assert tick["x"] + tick["width"] <= gem["x"] + 1


def test_a_double_click_on_a_token_to_return_gives_back_one(board):
    present(board, solver.parse(splendor(p1="2w2u2g2r2k/-/0/-")))
    spot(board, "gem:w").click()
    spot(board, "gem:u").dblclick()
    spot(board, "gem:g").click()
    board.click('[data-answer="return r"]')
    board.dblclick('[data-answer="return w"]')
    expect(prompt(board)).to_contain_text("Return 1 more")
    assert played(board) == []


def test_a_double_click_enters_one_die_and_picks_a_worker_once(board):
    present(board, glass_table(dice="xx"))
    prompt(board).locator('[data-key="ruby"]').dblclick()
    expect(prompt(board)).to_contain_text("So far")
    assert played(board) == []
    present(board, glass_table(p1="-/-/0/1,2,3"))
    spot(board, "contract:1").dblclick()
    expect(prompt(board)).to_contain_text("Move this worker")


# For each piece on its way: the nearest labelled things under the two ends of its flight.
FLIGHTS = """(view) => {
    present(JSON.parse(view));
    return [...document.querySelectorAll(".travelling")].map((piece) => {
        const [flight] = piece.getAnimations();
        const { delay, duration } = flight.effect.getTiming();
        flight.pause();
        return [0, delay + duration - 1].map((time) => {
            flight.currentTime = time;
            const { x, y, width, height } = piece.getBoundingClientRect();
            const under = document.elementFromPoint(x + width / 2, y + height / 2);
            return (under.closest(".player") ?? under.closest("[data-spot], .corner, .side"))
                ?.dataset.spot ?? "";
        }).join(" to ");
    }).sort();
}"""


@pytest.mark.parametrize(
    ("position", "move", "flights"),
    [
        (solver.parse(splendor()), "take rr", ["gem:r to player:1"] * 2),
        (
            solver.parse(splendor(p1="3k/-/0/-")),
            "buy 3k draw 4r",
            ["card:4r to player:1", "deck:L1 to card:4r", *["player:1 to gem:k"] * 3],
        ),
        (lydia_table(phase="take", p1="rbg/-/0/rrr"), "take y", ["place:fountain to player:1"]),
        (glass_table(), "bid 4", ["player:1 to contract:4"]),
        (glass_table(dice="2r1s"), "take", ["dice to player:1"] * 3),
    ],
)
def test_pieces_travel_unless_motion_is_reduced(board, position, move, flights):
    after = json.dumps(view_of(position.play(move)))
    board.set_viewport_size({"width": 1280, "height": 1200})
    for motion, wanted in ("no-preference", flights), ("reduce", []):
        board.emulate_media(reduced_motion=motion)
        present(board, position)
        expect(board.locator(".travelling")).to_have_count(0)
        assert board.evaluate(FLIGHTS, after) == wanted


def play_on(page, folder, tap, decisions):
    """Checks that each move tapped is the move saved."""
    visit(page, "/#play/game")
    for _ in range(decisions):
        page.locator(".table.live").wait_for()
        record = saved(folder)
        number, move = len(record.mainline()), solver.analyse(record.position, nodes=20).best
        tap(page, move)
        expect(page.locator(".log li").nth(number)).to_be_attached()
        assert saved(folder).mainline()[number].move == move
        assert jargon(words_in(page.locator("main"))) == []


@on_both_builds
def test_lydia_is_played_from_a_phone_and_a_draw_is_logged_under_its_player(page, folder):
    page.set_viewport_size(PHONE)
    shelve(folder, lydia_table(phase="shop", p1=RICH))
    play_on(page, folder, tap_lydia, 6)
    mine = page.locator(".log button:has(> .seat-1):has(.drawn)")
    expect(mine.first.locator(".drawn .badge")).to_have_text("2")


@on_both_builds
def test_glass_is_played_from_a_phone(page, folder):
    page.set_viewport_size(PHONE)
    shelve(folder, glass_table(p1="5r5s5e5d/-/0/-"))
    play_on(page, folder, tap_glass, 7)
    assert "complete" in str(saved(folder))


def test_the_last_die_is_shown(page, folder):
    shelve(folder, glass_table(), "bid 1 2 3 roll rrr reroll roll ss")
    visit(page, "/#play/game")
    page.click('[data-move="reroll"]')
    expect(spot(page, "dice")).to_contain_text("taken")
    (die,) = saved(folder).end.draws[0].parts.dice
    expect(spot(page, "dice")).to_have_accessible_name(f"Dice taken: {die}")


def test_options_are_explained_cannot_clash_and_show_in_play_and_in_the_rules(page):
    visit(page, "/")
    page.get_by_role("radio", name="City of Glass").check()
    easy, hard = (page.get_by_role("checkbox", name=re.compile(at)) for at in ("^Easy", "^Hard"))
    expect(easy).to_be_disabled()
    expect(easy).to_have_accessible_name(re.compile("Solo only. Reach 3 Fame"))
    players = page.get_by_role("group", name="Players")
    players.get_by_label("1").check()
    easy.check()
    expect(hard).to_be_disabled()
    players.get_by_label("2").check()
    expect(easy).not_to_be_checked()
    page.get_by_role("radio", name="Splendor").check()
    page.get_by_role("checkbox", name="Play to 21").check()
    press(page, "Start the game")
    expect(page.get_by_label("Options in force")).to_have_text("Play to 21")
    press(page, "Rules")
    expect(page.locator("dialog")).to_contain_text("The race is to 21 points")
    assert jargon(words_in(page.locator("dialog"))) == []


def test_the_end_shows_nobles_parts_and_the_tie_break_and_no_waiting_slot(page, folder):
    start = splendor(p1="-/10r/15/-", p2="3k/3w2u3k/12/-", turn=2)
    shelve(folder, start, "buy 3k")
    visit(page, "/#play/game")
    sheet = page.get_by_label("Final score")
    expect(sheet.get_by_role("columnheader", name="Nobles")).to_be_visible()
    expect(sheet).to_contain_text(
        re.compile(r"Tie-break, by .*cards.*You \(10\) and Level 1 \(9\)")
    )
    won = page.get_by_label("Level 1").get_by_label("Nobles won").get_by_role("img").first
    expect(won).to_have_accessible_name("Noble, for 3 white, 3 blue, 3 black cards")
    expect(page.locator(".table")).not_to_contain_text("?")
    assert jargon(words_in(page.locator("main"))) == []


def test_a_review_has_no_notation(page):
    position = splendor(p1="-/7w/14/-", p2="3w4k/3k/11/-", turn=2)
    visit(page, "/#review")
    page.get_by_label("A record").fill(f"{position}\ntake ugr\nbuy 7w draw 7k\nbuy 3w7k")
    press(page, "Review")
    press(page, "Show the answer")
    expect(page.locator(".lesson .sentence").first).to_contain_text("which wins")
    expect(page.locator("main code")).to_have_count(0)
    expect(page.locator(".turns .sketch")).to_have_count(3)
    assert jargon(words_in(page.locator("main"))) == []


@pytest.mark.parametrize(("game", "players"), [("splendor", 4), ("lydia", 4), ("glass", 6)])
def test_on_a_phone_no_text_is_small_and_no_piece_is_hard_to_hit(board, game, players):
    board.set_viewport_size(PHONE)
    *_, (position, _, _) = playouts(game, players, 90, 99)
    present(board, position)
    least_text, least_side, width = board.evaluate(
        """() => {
            const all = [...board.element.querySelectorAll(":not(svg *)")];
            const texts = all.filter((one) => [...one.childNodes].some((n) => n.data?.trim()));
            const boxes = all.filter((one) => one.matches("button"))
                .map((one) => one.getBoundingClientRect());
            return [
                Math.min(...texts.map((one) => parseFloat(getComputedStyle(one).fontSize))),
                Math.min(...boxes.flatMap((box) => [box.width, box.height])),
                document.documentElement.scrollWidth,
            ];
        }"""
    )
    assert least_text >= 12 and least_side >= 44 and width <= PHONE["width"]
