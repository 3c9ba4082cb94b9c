"""The column beside the board in Play and Study: the moves, the advice strip and the result."""

import json

import pytest
from playwright.sync_api import expect

import solver
from web.clicks import button, click_splendor_move, press, prompt, spot, text_box, visit
from web.client import Refused
from web.games import greedy, lines, shelve, shelve_study, splendor

PHONE = {"width": 390, "height": 700}
TURNS = ["take wug", "reserve L2 draw 6g", "take rr", "take kk"]
WIN_IN_ONE = splendor(p1="-/7w/14/-") + " rules=cap"
ROWS_IN_VIEW = """list => [...list.children].filter((row) => {
    const [inner, outer] = [row, list].map((each) => each.getBoundingClientRect());
    return inner.top >= outer.top - 1 && inner.bottom <= Math.min(outer.bottom + 1, innerHeight);
}).length"""


def greedy_game(game, moves):
    """The start and the lines of a game, at least that long, in which seat 1 is to move."""
    session = solver.Session.new(game, 2, seed=3)
    while session.record.end.ply < moves or session.turn != 1:
        session.play(greedy(session.position))
    return session.record.start, *map(str, session.record.mainline())


def result(page):
    return page.get_by_role("region", name="Result")


@pytest.mark.parametrize("game", solver.GAMES)
def test_a_laptop_shows_ten_moves_beside_the_ranking(page, folder, game):
    visit(page, shelve_study(folder, *greedy_game(game, 20)))
    expect(page.locator(".ranked").nth(1)).to_be_in_viewport(ratio=0.9)
    assert page.locator(".tree").evaluate(ROWS_IN_VIEW) >= 10


def test_players_are_named_on_the_board_the_strip_and_in_the_file(page, folder):
    page.set_viewport_size(PHONE)
    visit(page, shelve_study(folder, splendor(), "take wug"))
    press(page, "Players…")
    page.get_by_role("textbox", name="Player 2").fill(name := "<b>Zoë #2")
    page.keyboard.press("Enter")
    expect(page.locator(".player header b")).to_have_text(["Player 1", name])
    expect(page.locator(".mover")).to_contain_text(f"{name}\u2019s turn")
    assert solver.load(folder / "study.txt").seats == ("", name)
    visit(page, "/#play")
    expect(page.locator(".saved li")).to_contain_text(f"Player 1 and {name}")


@pytest.mark.parametrize("mode", ["play", "study"])
def test_at_a_gate_a_phone_shows_whose_turn_it_is_the_hint_and_undo(page, folder, mode):
    page.set_viewport_size(PHONE)
    start, *moves = greedy_game("lydia", 4)
    if mode == "play":
        shelve(folder, start, *moves)
        visit(page, "/#play/game")
        expect(button(page, "Hint")).to_be_in_viewport(ratio=0.99)
        press(page, "Hint")
    else:
        visit(page, shelve_study(folder, start, *moves))
    strip = [page.locator(".mover"), page.locator(".ranked").first, button(page, "Undo")]
    for part in [*strip, spot(page, "place:red"), spot(page, "place:green")]:
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(strip[0]).to_contain_text("Your turn" if mode == "play" else "Player 1")
    page.locator(".player").last.scroll_into_view_if_needed()
    for part in strip:
        expect(part).to_be_in_viewport(ratio=0.99)


def test_the_arrow_keys_step_through_a_study_after_a_move_by_mouse(page, folder):
    visit(page, shelve_study(folder, splendor()))
    click_splendor_move(page, "take wug")
    expect(prompt(page)).to_contain_text("Player 2 to move")
    for key, seat in [("ArrowLeft", 1), ("ArrowRight", 2), ("Home", 1), ("End", 2)]:
        page.keyboard.press(key)
        expect(prompt(page)).to_contain_text(f"Player {seat} to move")


def test_the_log_shows_earlier_positions_and_the_game_goes_on_from_its_last(page, folder):
    shelve(folder, splendor(), *TURNS)
    visit(page, "/#play/game")
    hidden_card = page.get_by_role("img", name="An unseen level 2 card")
    page.locator('.log [data-key="move 2"]').click()
    expect(prompt(page)).to_contain_text("After move 2")
    expect(page.locator(".log [aria-current]")).to_have_attribute("data-key", "move 2")
    expect(hidden_card).to_be_visible()
    expect(page.locator(".table.live")).to_have_count(0)
    page.keyboard.press("ArrowLeft")
    expect(hidden_card).to_have_count(0)
    page.keyboard.press("Home")
    expect(prompt(page)).to_contain_text("The start")
    press(page, "Back to the game")
    click_splendor_move(page, "take wug")
    expect(page.locator(".log li")).to_have_count(6)
    page.keyboard.press("ArrowLeft")
    expect(prompt(page)).to_contain_text("After move 5")
    assert lines(folder, "game")[:5] == [*TURNS, "take wug"]


def test_a_bots_move_leaves_an_earlier_position_on_show(page, folder):
    shelve(folder, splendor(), *TURNS[:3])
    held = []
    page.route("**/_page/bot", lambda route: held.append(route))
    with page.expect_request("**/_page/bot"):
        visit(page, "/#play/game")
    page.locator('.log [data-key="move 1"]').click()
    expect(prompt(page)).to_contain_text("After move 1")
    held[0].continue_()
    expect(page.locator(".log li")).to_have_count(4)
    expect(prompt(page)).to_contain_text("After move 1")
    page.keyboard.press("End")
    expect(prompt(page)).to_contain_text("Your move")


def test_no_earlier_position_depends_on_a_hidden_card(client, folder):
    def answers(card):
        shelve(folder, splendor(), *(turn.replace("6g", card) for turn in TURNS))
        return [client.ask("past_position", name="game", moves=moves) for moves in range(5)]

    seen = answers("6g")
    assert seen == answers("6r") and '"6g"' not in json.dumps(seen)
    assert [view["turn"] for view in seen] == [1, 2, 1, 2, 1]
    with pytest.raises(Refused, match="moved on"):
        client.ask("past_position", name="game", moves=5)


def test_a_rematch_has_the_same_rules_and_bot_and_the_other_seat(page, folder):
    page.set_viewport_size(PHONE)
    shelve(folder, WIN_IN_ONE, level=2)
    visit(page, "/#play/game")
    click_splendor_move(page, "buy 7w")
    expect(result(page).get_by_role("heading")).to_have_text("You win")
    for part in page.get_by_label("Final score"), button(page, "Rematch"):
        expect(part).to_be_in_viewport(ratio=0.99)
    press(page, "Rematch")
    expect(prompt(page)).to_contain_text("Your move")
    expect(result(page)).to_be_hidden()
    (path,) = folder.glob("splendor-*.txt")
    rematch = solver.load(path)
    assert (rematch.seats, rematch.start.rules, rematch.start.scores) == (
        (2, "human"),
        "cap",
        (0, 0),
    )


@pytest.mark.parametrize("game", solver.GAMES)
def test_a_rematch_keeps_every_option(client, folder, game):
    for option in solver.game_info(game).offered:
        players = option.players[0] if option.players else 2
        shelve(folder, start := solver.new(game, players, seed=1, rules=option.name))
        rematch = solver.load(folder / f"{client.ask('rematch', name='game')}.txt").start
        assert (rematch.players, rematch.rulebook.options) == (players, start.rulebook.options)


@pytest.mark.parametrize("mode", ["play", "study"])
def test_the_round_limit_has_a_winner_a_score_sheet_and_a_tie_break(page, folder, mode):
    shelve(folder, splendor(p1="-/2w/3/-", p2="-/1w/3/-"), "take wug", "take rr")
    record = solver.load(folder / "game.txt")
    record.tags["result"] = "round limit"
    if mode == "study":
        record.tags["deal seed"] = "none"
    record.save(folder / "game.txt")
    visit(page, "/#play/game" if mode == "play" else "/#study/game/game")
    expect(result(page).get_by_role("heading")).to_have_text("Level 1 wins")
    expect(result(page)).to_contain_text("round limit")
    expect(result(page).locator("tr.winner")).to_contain_text("Level 1")
    expect(result(page)).to_contain_text("Tie-break")
    page.get_by_role("link", name="Review this game").click()
    expect(page.locator(".turns li")).to_have_count(2)
    page.keyboard.press("End")
    expect(prompt(page)).to_contain_text("Level 1 wins at the round limit")
    expect(page.get_by_label("Final score").locator("tr.winner")).to_contain_text("Level 1")


def test_a_resignation_has_no_tie_break(page, folder):
    shelve(folder, splendor(p1="-/1w/3/-", p2="-/2w/3/-"))
    visit(page, "/#play/game")
    press(page, "Resign")
    press(page, "Yes, resign")
    expect(result(page)).to_contain_text("Level 1 winsYou resigned.")
    expect(result(page)).not_to_contain_text("Tie-break")


def test_a_studys_result_goes_with_its_last_move(page, folder):
    visit(page, shelve_study(folder, WIN_IN_ONE, "buy 7w draw 7k", "take wug"))
    expect(result(page).get_by_role("heading")).to_have_text("Player 1 wins")
    expect(page.get_by_label("Final score")).to_have_count(1)
    press(page, "Back")
    expect(text_box(page)).to_have_value(str(solver.parse(WIN_IN_ONE).play("buy 7w draw 7k")))
    expect(result(page)).to_be_hidden()


def test_a_rematch_at_a_table_is_entered_and_keeps_the_names_and_the_old_game(page, folder):
    folder.mkdir()
    text = f"{WIN_IN_ONE}\np1: Ann\np2: Bob\nbuy 7w draw 7k\ntake wug\n"
    (folder / "study.txt").write_text(text)
    visit(page, "/#study/game/study")
    press(page, "Rematch")
    opening = solver.new(seed=4, rules="cap")
    board = opening.board
    for piece in (*board.nobles, *(card for row in board.market[::-1] for card in row)):
        page.locator(f'dialog [data-name="{piece.name}"]').click()
    press(page, "Analyse it")
    expect(prompt(page)).to_contain_text("Ann to move")
    (path,) = folder.glob("splendor-*.txt")
    assert (solver.load(path).start, solver.load(path).seats) == (opening, ("Ann", "Bob"))
    assert (folder / "study.txt").read_text() == text
