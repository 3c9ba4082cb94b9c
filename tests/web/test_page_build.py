"""Building a table of Lions of Lydia or City of Glass on a phone, and following the game."""

import random

import pytest
from boards.playouts import playouts
from glass.tables import SAMPLE_SET as GLASS_SET
from glass.tables import table as glass_table
from lydia.tables import CUSTOM as LYDIA_SET
from lydia.tables import table as lydia_table
from playwright.sync_api import expect

import solver
from web.bare import jargon, words_in
from web.clicks import button, press, prompt, spot, text_box, visit
from web.games import lines, link, saved, shelve, shelve_study
from web.static_site import on_both_builds
from web.taps import tap_glass, tap_lydia

PHONE = {"width": 390, "height": 760}


@pytest.fixture
def client(serve):
    return serve(components=[LYDIA_SET, GLASS_SET])


@pytest.fixture
def phone(page):
    page.set_viewport_size(PHONE)
    return page


def build(page, address):
    visit(page, address)
    press(page, "Build…")
    page.locator(".builder").wait_for()


def new_table(page, position, players):
    """Opens Build on another deal of the position's game and set, and clears the table."""
    other = solver.new(position.game, 2, 99, rules=position.rules, components=position.components)
    build(page, link(other))
    page.get_by_role("group", name="Players").get_by_label(str(players)).check()
    press(page, "Enter a new table")
    press(page, "Yes, clear it")


def pick(page, name):
    page.locator(f'dialog [data-name="{name}"]').click()


def finish(page, position):
    press(page, "Analyse it")
    expect(text_box(page)).to_have_value(str(position))


def find_glass_card(area, card):
    """Taps one thing that the card asks for, which is enough to list it."""
    asked = card.needs if hasattr(card, "needs") else card.cost
    name = next(name for name, count in asked.items() if count)
    area.locator(f'.sorts [data-key="{name}"]').click()


def pick_glass(page, card):
    find_glass_card(page.locator("dialog"), card)
    pick(page, card.name)


def enter_lydia(page, board, pick=pick):
    for gate in board.gates:
        pick(page, gate.merchants[0])
    for gate in board.gates:
        if gate.king:
            pick(page, gate.colour)
    for side in board.market:
        for kind in "gold", "purple", "silver":
            for card in side:
                if card.kind == kind:
                    pick(page, card.name)
    for player in board.players:
        pick(page, player.cards[0].name)
    pick(page, board.drawn)


def tap_chance(page, move):
    parts = move.parts
    if parts.action == "roll":
        for name in parts.dice:
            prompt(page).locator(f'[data-key="{name}"]').click()
        return
    if move.position.game == "glass":
        find_glass_card(prompt(page), parts.noble or parts.contract)
    prompt(page).locator(f'[data-move="{move}"]').click()


def towards_a_contract(position):
    """The move or roll that leaves the mover least short of a contract that it has bid on."""

    def distance(move):
        if rank := {"complete": -1, "take": -1, "bribe": 99}.get(move.parts.action):
            return rank
        board = position.play(f"{move} take" if move.parts.action == "roll" else move).board
        player = board.players[position.board.mover - 1]
        cards = [board.contracts[slot - 1] for slot in player.bids]
        return min((player.lacks(card).total for card in cards if card), default=0)

    return min(position.moves(), key=distance)


def follow(page, position, tap, choose, actions):
    """Enters moves and draws until each of the actions is made. Gives the position reached."""
    unmade = set(actions.split())
    for _ in range(40):
        move = choose(position)
        (tap if position.turn else tap_chance)(page, move)
        position = position.play(move)
        expect(text_box(page)).to_have_value(str(position))
        if not (unmade := unmade - {move.parts.action}):
            return position
    pytest.fail(f"the game never came to {unmade}")


@pytest.mark.parametrize(
    ("players", "rules", "components"),
    [(2, "", None), (3, "croesus,courtyards,guild", LYDIA_SET)],
)
def test_a_lydia_opening_takes_one_tap_a_piece_and_the_game_is_followed(
    phone, folder, players, rules, components
):
    wanted = solver.new("lydia", players, 1, rules=rules, components=components)
    new_table(phone, wanted, players)
    enter_lydia(phone, wanted.board)
    expect(phone.locator("dialog")).to_have_count(0)
    assert jargon(words_in(phone.locator(".builder"))) == []
    finish(phone, wanted)
    rng = random.Random(1)
    reached = follow(
        phone, wanted, tap_lydia, lambda position: rng.choice(position.moves()), "place take draw"
    )
    assert solver.load(next(folder.glob("*.txt")), components=components).position == reached


@pytest.mark.parametrize(("players", "components"), [(2, None), (1, GLASS_SET)])
def test_a_glass_opening_takes_two_taps_a_card_and_the_game_is_followed(
    phone, folder, players, components
):
    wanted = solver.new("glass", players, 1, components=components)
    new_table(phone, wanted, players)
    for card in (*wanted.board.nobles, *wanted.board.contracts):
        pick_glass(phone, card)
    assert jargon(words_in(phone.locator(".builder"))) == []
    finish(phone, wanted)
    reached = follow(phone, wanted, tap_glass, towards_a_contract, "bid roll take complete draw")
    assert solver.load(next(folder.glob("*.txt")), components=components).position == reached


def test_a_real_table_begins_empty_and_back_corrects_a_wrong_tap(phone):
    wanted = solver.new("lydia", 2, 1, components=LYDIA_SET)
    visit(phone, link(solver.new("lydia", 2, 2, components=LYDIA_SET)))
    press(phone, "New…")
    press(phone, "Enter a real table")
    pick(phone, "lydian")
    press(phone, "Close")
    press(phone, "Pick the rest")
    press(phone, "Back")
    enter_lydia(phone, wanted.board)
    finish(phone, wanted)


def test_a_real_table_asks_before_it_replaces_an_unfinished_one(phone):
    build(phone, link(glass_table()))
    phone.get_by_label("Player 1 rubies").select_option("2")
    visit(phone, link(glass_table(turn=2)))
    press(phone, "New…")
    press(phone, "Enter a real table")
    phone.get_by_role("dialog", name="Clear this table?").get_by_text("Cancel").click()
    finish(phone, glass_table(p1="2r/-/0/-"))


def test_a_lydia_game_under_way_is_entered(phone):
    wanted = lydia_table(
        gates="bg,-,y,r",
        side1="rrg,mint-r,land-r,crew-r",
        p1="rbgy/2r3c/1/rrr+,rrb",
        p2="rrgL/6b/0/bbb",
        turn=2,
        round=7,
    )
    build(phone, link(lydia_table()))
    phone.get_by_role("group", name="To move").get_by_label("2").check()
    counts = {"Round": 7, "Player 1 red resources": 2, "Player 1 coins": 3}
    for label, count in (counts | {"Player 1 influence": 1, "Player 2 blue resources": 6}).items():
        phone.get_by_label(label, exact=True).select_option(str(count))
    for place, answer in [
        ("Blue gate merchant 1", "Nobody"),
        ("Side 1 silver card 1", "Bought already"),
    ]:
        spot(phone, place).click()
        press(phone, answer)
    for place, name in [
        ("Red gate merchant 2", "green"),
        ("Player 2 bag merchant 2", "red"),
        ("Player 2 bag merchant 4", "lydian"),
        ("Player 1 card 1", "rrb"),
    ]:
        spot(phone, place).click()
        pick(phone, name)
    press(phone, "Close")
    phone.get_by_label("Player 1 start card is developed").check()
    fountain = phone.locator(".city-line", has_text="Fountain").get_by_role("img")
    expect(fountain).to_have_count(len(wanted.board.fountain))
    finish(phone, wanted)


def test_a_glass_game_under_way_is_entered(phone):
    wanted = glass_table(p1="2r1g/1R/0/1,4", p2="-/3R/1/4", turn=2, dice="taken", gone="3r2g")
    build(phone, link(glass_table()))
    phone.get_by_role("group", name="To move").get_by_label("2").check()
    phone.get_by_role("radio", name="Action").check()
    counts = {"1 rubies": 2, "1 gold": 1, "1 rings": 1, "2 rings": 3, "2 Fame": 1}
    for label, count in counts.items():
        phone.get_by_label(f"Player {label}").select_option(str(count))
    for seat, slots in (1, "14"), (2, "4"):
        spot(phone, f"Player {seat} worker 1").click()
        for slot in slots:
            pick(phone, slot)
        press(phone, "Close")
    spot(phone, "Completed contract 1").click()
    phone.locator('dialog .sorts [data-key="ruby"]').click()
    expect(phone.locator('dialog [data-name="2r1s"]')).to_be_disabled()
    pick(phone, "3r2g")
    press(phone, "Close")
    finish(phone, wanted)


@pytest.mark.parametrize("game", ["lydia", "glass"])
def test_build_gives_back_any_moment_of_a_game_unchanged(page, game):
    moments = {}
    for position, _, _ in playouts(game, 2, 250, 1):
        moments[position.board.phase, position.rules, position.components] = position
    # A slot that waits for a draw is asked about.
    positions = [one for (phase, *_), one in moments.items() if phase != "drawing"]
    assert len({position.board.phase for position in positions}) >= 5
    visit(page, "/")
    page.get_by_text("A new game").wait_for()
    built = page.evaluate(
        """async (positions) => {
            const { ask } = await import("./api.js");
            const { gameModule } = await import("./games/games.js");
            const results = [];
            for (const position of positions) {
                const view = await ask("position", { position });
                const { promise, resolve } = Promise.withResolvers();
                const element = await gameModule(view.game).builder(view, resolve);
                element.querySelector(".primary").click();
                results.push(await promise);
            }
            return results;
        }""",
        list(map(str, positions)),
    )
    assert built == list(map(str, positions))


def test_lydias_first_merchant_is_chosen_or_left_to_be_drawn(phone):
    opening = lydia_table()
    build(phone, link(opening.play("draw r")))
    spot(phone, "Merchant drawn by Player 1").click()
    pick(phone, "green")
    finish(phone, opening.play("draw g"))
    press(phone, "Build…")
    spot(phone, "Merchant drawn by Player 1").click()
    press(phone, "Not drawn yet")
    finish(phone, opening)


@on_both_builds
def test_a_lydia_card_is_corrected_in_the_middle_of_a_turn_and_the_moves_are_kept(phone, folder):
    start = lydia_table(p1="rbgy/2r1b/0/rrr")
    build(phone, shelve_study(folder, start, "draw r", "place fountain", "buy rrb"))
    moves = lines(folder)
    spot(phone, "Side 2 gold card").click()
    pick(phone, "lion-r")
    phone.reload()
    press(phone, "Analyse it")
    expect(spot(phone, "card:lion-r")).to_be_visible()
    assert lines(folder) == moves and "lion-r" in str(saved(folder).start)


@on_both_builds
def test_a_glass_card_is_corrected_and_its_worker_stays(phone, folder):
    build(phone, shelve_study(folder, glass_table(), "bid 1 2 3 roll rrs"))
    spot(phone, "Contract 2").click()
    phone.locator('dialog .sorts [data-key="ruby"]').click()
    pick(phone, "3r2g")
    press(phone, "Analyse it")
    expect(phone.locator(".said")).to_contain_text("Corrected 1 card")
    assert lines(folder)[1] == "bid 3r2g" and saved(folder).position.board.dice


def test_too_many_merchants_and_too_few_cards_are_named_in_words(phone):
    build(phone, link(solver.new("lydia", 2, 1)))
    spot(phone, "Side 3 gold card").click()
    press(phone, "Bought already")
    spot(phone, "Player 2 bag merchant 1").click()
    pick(phone, "lydian")
    press(phone, "Analyse it")
    expect(phone.locator("dialog")).to_contain_text("Leave out 1 card?")
    press(phone, "Yes, go on")
    problem = phone.locator(".builder .problem")
    expect(problem).to_contain_text("Check the bags and gates: the position has 1 Lydian merchant")
    assert jargon(words_in(problem)) == []


def test_a_glass_table_with_too_few_nobles_is_questioned(phone):
    build(phone, link(glass_table()))
    phone.get_by_role("group", name="Players").get_by_label("3").check()
    press(phone, "Analyse it")
    expect(phone.locator("dialog")).to_contain_text("A game for 3 has 4 nobles on show")


def test_a_double_click_fills_one_place(phone):
    new_table(phone, lydia_table(), 2)
    phone.locator('dialog [data-name="green"]').dblclick()
    expect(phone.locator("dialog h2")).to_have_text("Blue gate merchant 1")


@pytest.mark.parametrize("mode", ["play", "study"])
def test_goods_hint_and_undo_are_in_view_while_a_gate_is_chosen(phone, folder, mode):
    start = lydia_table(p1="rbgy/2r1b3c/0/rrr")
    turns = ["draw r", "place y", "take g draw b", "place r", "take y"]
    if mode == "play":
        shelve(folder, start, *turns, "draw g")
        visit(phone, "/#play/game")
        press(phone, "Hint")
    else:
        visit(phone, shelve_study(folder, start, *turns))
        draw = prompt(phone).locator('[data-move="draw g"]')
        draw.wait_for()
        phone.evaluate("scrollTo(0, 150)")  # the red gate is now behind the advice
        draw.click()
    goods = prompt(phone).get_by_role("img", name="3 coin")
    hint = phone.locator(".advice .ranked").first
    gates = [spot(phone, f"place:{gate.colour}") for gate in start.board.gates]
    for element in hint, goods, button(phone, "Undo"), *gates:
        expect(element).to_be_in_viewport(ratio=1)
        assert element.evaluate(
            """(element) => {
                const { x, y, width, height } = element.getBoundingClientRect();
                return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
            }"""
        )
