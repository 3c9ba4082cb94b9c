"""Entering a box on a phone, and following a game with it."""

import random
from pathlib import Path

import pytest
from playwright.sync_api import expect

import solver
from web.bare import jargon, words_in
from web.clicks import button, press, prompt, spot, text_box, visit
from web.games import link
from web.static_site import on_both_builds
from web.taps import tap_glass, tap_lydia
from web.test_page_build import enter_lydia, follow, pick, pick_glass, towards_a_contract

SAMPLES = Path(__file__).parents[1] / "samples"
KINDS = "start", "silver", "gold", "purple"
# Counts presses, and notes any on a control that a thumb could miss.
COUNT_TAPS = """() => {
    Object.assign(window, { taps: 0, small: [] });
    addEventListener("click", ({ target }) => {
        const control = target.closest("button, a, label");
        const { width, height } = control.getBoundingClientRect();
        taps++;
        if (Math.min(width, height) < 43.9) small.push(control.outerHTML);
    }, true);
}"""


@pytest.fixture
def phone(page):
    page.set_viewport_size({"width": 390, "height": 760})
    return page


@pytest.fixture
def store(own_folders):
    return solver.SetStore()


def kept(store, game):
    """The sample of a partial set, kept in the store."""
    return store.open(store.add(solver.load_set(SAMPLES / f"{game}-set-2.toml")))


def key(page, name):
    return page.locator(f'.set-form [data-key="{name}"]')


def tap_counts(page, row, counts):
    for name, count in counts.items():
        for _ in range(count):
            key(page, f"{row} {name}").click()


def tap_toggles(page, row, names, most):
    for name in ["any"] if len(names) == most else names:
        key(page, f"{row} {name}").click()


def choose(page, row, name):
    """A key that is on already needs no tap."""
    if key(page, f"{row} {name}").get_attribute("aria-pressed") == "false":
        key(page, f"{row} {name}").click()


def tap_lydia_card(page, card):
    choose(page, "Colour", card["colour"] or "none")
    tap_counts(page, "Cost", card["cost"])
    if scoring := card["scoring"]:
        choose(page, "At the end it counts", scoring["counts"])
        tap_toggles(page, "Only", scoring["of"], 9)
        choose(page, "Points it earns", scoring["value"])
        choose(page, "For every", scoring["every"])
    choose(page, "Printed points", card["points"])
    tap_toggles(page, "When you place", card["merchants"], 5)
    tap_toggles(page, "At gate", card["gates"], 4)
    tap_counts(page, "It pays", card["pays"])


def tap_contract(page, contract):
    tap_counts(page, "Costs", contract["cost"])
    tap_counts(page, "Gives", contract["experience"])


def enter_list(page, noun, pieces, tap):
    press(page, f"Add a {noun}")
    for number, piece in enumerate(pieces, 1):
        expect(page.locator(".set-form h2")).to_have_text(f"{noun.capitalize()} {number}")
        tap(page, piece)
        press(page, "Save, and add another" if number < len(pieces) else "Save")
    expect(page.locator("dialog")).to_have_count(0)


def without_names(cards):
    return [card | {"name": ""} for card in cards]


def test_a_lydia_box_of_44_cards_takes_under_500_taps(phone, store):
    wanted = solver.built_in_set("lydia").pieces()
    visit(phone, "/#play")
    phone.evaluate(COUNT_TAPS)
    phone.get_by_role("link", name="Sets").click()
    press(phone, "Lions of Lydia")
    for kind in KINDS:
        enter_list(phone, f"{kind} card", wanted[kind], tap_lydia_card)
    phone.get_by_text("Every card of the box is entered").click()
    expect(phone.get_by_text("Only part of the box")).to_have_count(0)
    taps, small = phone.evaluate("[taps, small]")
    assert (taps < 500, small) == (True, [])
    entered = store.open("lydia-1")
    assert (entered.card_count, entered.partial) == (44, False)
    for kind in KINDS:
        assert without_names(entered.pieces()[kind]) == without_names(wanted[kind])
    assert jargon(words_in(phone.locator("main"))) == []
    assert phone.evaluate("document.documentElement.scrollWidth") == 390


def test_a_card_is_drawn_as_it_is_entered_and_a_refusal_keeps_it(phone, store):
    visit(phone, f"/#sets/{store.add(solver.blank_set('lydia'))}")
    press(phone, "Add a gold card")
    press(phone, "Save")
    expect(phone.locator(".set-form .problem")).to_have_text("Enter the card first.")
    tap_counts(phone, "Cost", {"coin": 2})
    expect(phone.locator(".set-preview .gold-card .price").get_by_label("2 coin")).to_be_visible()
    key(phone, "At gate red").click()
    press(phone, "Save")
    expect(phone.locator(".set-form .problem")).to_contain_text("needs a merchant, a gate")
    key(phone, "At gate red").click()
    key(phone, "Name").fill("Pay")
    press(phone, "Save")
    expect(phone.locator(".set-form .problem")).to_contain_text("Moves use this word")
    key(phone, "Name").fill("Old mill")
    press(phone, "Save, and add another")
    expect(phone.locator(".set-form h2")).to_have_text("Gold card 2")
    expect(phone.locator(".set-form").get_by_role("status")).to_have_text("Gold card 1 is saved.")
    key(phone, "Cost same").click()
    press(phone, "Save")
    expect(phone.locator(".set-card")).to_have_count(2)
    phone.reload()
    press(phone, "Proofread")
    expect(phone.locator(".set-card").first).to_contain_text("old-mill: nothing; costs 2 coins")
    assert store.open("lydia-1").entries()["gold"][1] == {"name": "gold2", "cost": "2c"}


def test_the_track_the_materials_and_the_die_are_changed(phone, store):
    visit(phone, f"/#sets/{store.add(solver.blank_set('lydia'))}")
    press(phone, "Change the influence track")
    phone.get_by_label("Step 0: limit").select_option("4")
    press(phone, "Add a step")
    phone.get_by_label("Step 9: points").select_option("15")
    press(phone, "Save")
    expect(phone.locator("dialog")).to_have_count(0)
    track = store.open("lydia-1").entries()["track"]
    assert (track[0], track[1], track[9]) == (
        {"limit": 4},
        {"limit": 5, "lydian": True},
        {"points": 15},
    )

    visit(phone, f"/#sets/{store.add(solver.blank_set('glass'))}")
    press(phone, "Change materials")
    phone.get_by_label("Name 1").fill("Amber")
    press(phone, "Remove 2")
    press(phone, "Save")
    press(phone, "Change the faces of a die")
    key(phone, "Faces amber").click()
    press(phone, "Save")
    expect(phone.locator("dialog")).to_have_count(0)
    assert store.open("glass-1").entries()["die"] == [*"aaedpg"]


def test_a_set_is_exported_imported_and_offered_on_the_start_screen(phone, store, folder):
    original = kept(store, "lydia")
    visit(phone, "/#sets/lydia-1")
    phone.get_by_label("Name of the set").fill("<b>Ann's</b> box")
    with phone.expect_download() as download:
        press(phone, "Export")
    exported = download.value.path().read_bytes()
    phone.get_by_role("link", name="All sets").click()
    press(phone, "Delete <b>Ann's</b> box")
    press(phone, "Yes, delete")
    expect(phone.get_by_text("Your sets")).to_have_count(0)
    file = {"name": "box.toml", "mimeType": "text/plain", "buffer": exported}
    phone.locator("input[type=file]").set_input_files(file)
    expect(phone.locator(".set-card")).to_have_count(22)
    phone.get_by_role("link", name="Play", exact=True).click()
    phone.get_by_text("Lions of Lydia").click()
    expect(phone.get_by_label("<b>Ann's</b> box")).to_be_checked()
    press(phone, "Start the game")
    expect(phone.locator(".in-force")).to_contain_text("<b>Ann's</b> box")
    assert solver.load(next(folder.glob("*.txt"))).start.component_set.id == original.id


def test_a_lydia_game_is_followed_with_a_card_that_the_set_lacked(phone, store, folder):
    partial = kept(store, "lydia")
    gold = {"colour": "b", "cost": "1c", "points": 4}
    grown = partial.edited(gold=[*partial.entries()["gold"], gold])
    opening = solver.new("lydia", 2, 1, components=partial)
    visit(phone, "/#sets/lydia-1")
    press(phone, "Follow a game")
    press(phone, "Enter the table")

    def pick_or_enter(page, name):
        if name != "gold2":
            return pick(page, name)
        press(page, "A new card…")
        tap_lydia_card(page, grown.pieces()["gold"][-1])
        return press(page, "Add it to the set")

    enter_lydia(phone, opening.board, pick_or_enter)
    press(phone, "Analyse it")
    wanted = solver.parse(str(opening).replace("gold2", "gold5").replace(partial.id, grown.id))
    expect(text_box(phone)).to_have_value(str(wanted))
    rng = random.Random(1)
    reached = follow(phone, wanted, tap_lydia, lambda now: rng.choice(now.moves()), "take draw")
    assert solver.load(next(folder.glob("*.txt"))).position == reached
    assert store.open("lydia-1").id == grown.id


def test_a_glass_game_begins_with_its_table_and_a_new_card_turns_up(phone, store, folder):
    pieces = solver.load_set(SAMPLES / "glass-set-2.toml").pieces()

    def tap_noble(page, piece):
        tap_counts(page, "Asks for", piece["noble"]["needs"])
        choose(page, "Fame", piece["noble"]["fame"])

    visit(phone, "/#sets")
    press(phone, "City of Glass")
    enter_list(phone, "noble", pieces["nobles"], tap_noble)
    expect(phone.get_by_text("needs at least one noble and one contract")).to_be_visible()
    expect(button(phone, "Follow a game")).to_have_count(0)
    enter_list(phone, "contract", [each["front"] for each in pieces["contracts"]], tap_contract)
    expect(phone.get_by_text("63 contracts from the 9 entered")).to_be_visible()
    start = solver.new("glass", 2, 1, components=store.open("glass-1"))
    press(phone, "Follow a game")
    press(phone, "Enter the table")
    for card in (*start.board.nobles, *start.board.contracts):
        pick_glass(phone, card)
    press(phone, "Analyse it")
    waiting = follow(phone, start, tap_glass, towards_a_contract, "complete")

    # It costs the same as a card on the table, so both names must now say what they give.
    twin = next(filter(None, waiting.board.contracts))
    press(prompt(phone), "A new card…")
    tap_contract(phone, {"cost": twin.cost, "experience": {"crown": 3}})
    press(phone, "Add it to the set")
    expect(prompt(phone)).to_contain_text("Player 2 to move")
    record = solver.load(next(folder.glob("*.txt")))
    assert record.start.component_set.id == store.open("glass-1").id != start.component_set.id
    assert str(record.end.draws[-1]) == f"draw {twin.name}:3C"
    assert record.position.board.players == waiting.board.players


@on_both_builds
def test_a_set_and_its_versions_outlast_the_page(phone):
    visit(phone, "/#sets")
    press(phone, "City of Glass")
    enter_list(phone, "noble", [{"ring": 2}], lambda page, n: tap_counts(page, "Asks for", n))
    enter_list(phone, "contract", [{"cost": {"ruby": 2}, "experience": {"ring": 1}}], tap_contract)
    press(phone, "Play with it")
    press(phone, "Start the game")
    expect(phone.locator(".in-force")).to_contain_text("My City of Glass")
    phone.get_by_role("link", name="Sets").click()
    phone.locator(".set-card").last.click()
    key(phone, "Costs pearl").click()
    press(phone, "Save")
    expect(phone.get_by_text("Earlier games")).to_be_visible()
    phone.get_by_role("link", name="Play", exact=True).click()
    expect(phone.locator(".glass")).to_be_visible()
    phone.reload()
    first = spot(phone, "contract:1")
    expect(first).to_have_attribute("aria-label", "Number 1, the contract of 2 rubies for 1 ring")


def test_after_a_correction_a_game_moves_only_if_its_moves_stay_legal(phone, store, folder):
    old = kept(store, "lydia")
    start = solver.new("lydia", 2, 1, components=old)
    card = next(card for card in start.board.market[0] if card.name.startswith("silver"))
    rich = solver.parse(str(start).replace("/-/0/", "/3r3b3g3y/0/")).play("place fountain")
    folder.mkdir()
    (folder / "bought.txt").write_text(f"{rich}\nbuy {card.name}\n")
    for name in "fresh", "open":
        (folder / f"{name}.txt").write_text(f"{start}\n")
    visit(phone, "/#sets/lydia-1")
    phone.locator(f'[data-key="silver {int(card.name[6:]) - 1}"]').click()
    key(phone, "Cost coin").click()
    press(phone, "Save")
    press(phone, "Move bought")
    expect(phone.get_by_text(f"move 1, 'buy {card.name}', is not possible")).to_be_visible()
    press(phone, "Move fresh")
    expect(phone.get_by_text("The game now uses Kitchen table.")).to_be_visible()
    visit(phone, "/#study/game/open")
    press(phone, "Use it here")
    expect(button(phone, "Use it here")).to_have_count(0)
    new = store.open("lydia-1")
    ids = {path.stem: solver.load(path).start.component_set.id for path in folder.glob("*.txt")}
    assert ids == {"bought": old.id, "fresh": new.id, "open": new.id}
    visit(phone, link(start))
    expect(text_box(phone)).to_have_value(str(start))
