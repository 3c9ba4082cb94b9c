"""The coach in the page: dropped games, progress, puzzles, comparisons and the advice."""

import re

import pytest
from imports import pages
from playwright.sync_api import expect
from terminal.games import self_play

import solver
from web.bare import jargon, words_in
from web.clicks import button, click_splendor_move, press, prompt, visit
from web.games import lines, link, shelve, shelve_study, splendor
from web.lessons import WIN, game, keep, last_chance
from web.test_page_frame import PHONE, TOO_SMALL

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def files(tmp_path):
    """Writes texts by name into a folder of their own, and gives their paths."""

    def write(texts):
        (tmp_path / "dropped").mkdir(exist_ok=True)
        for name, text in texts.items():
            (tmp_path / "dropped" / name).write_text(text, "utf-8")
        return [tmp_path / "dropped" / name for name in texts]

    return write


def drop(page, *paths):
    """As from the desktop: a scripted event could not carry a folder."""
    browser = page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, paths)], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        browser.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})
    browser.detach()


def assert_plain(page, selector="main"):
    assert jargon(words_in(page.locator(selector))) == []


def assert_fits_a_phone(page):
    page.set_viewport_size(PHONE)
    assert page.evaluate(TOO_SMALL) == []
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]


def test_one_dropped_replay_opens_as_its_review(page, files, folder):
    shelve(folder, splendor())
    visit(page, "/#play/game")
    button(page, "Hint").wait_for()
    drop(page, *files({"replay.html": pages.replay(pages.game(2, turns=4))}))
    expect(page.locator(".turns li")).to_have_count(4)
    expect(page.locator(".legend")).to_contain_text("Борис")
    expect(page.locator("main")).to_contain_text("The page's log stops before the end")
    assert len(list(folder.glob("*.txt"))) == 2


def test_a_dropped_folder_accounts_for_every_file(page, client, files):
    keep(client, game(7, rival="Cy", player="Dee"))
    texts = {
        "a.txt": game(1),
        "a again.txt": game(1),
        f"{MARKUP}.txt": game(2, rival=MARKUP),
        "live.html": pages.page(pages.setup(pages.game(turns=0))),
        "list.txt": "eggs and milk",
        "huge.txt": "#" * 2**20,
    }
    visit(page, "/#coach")
    page.get_by_label("Player").select_option("Dee (1 game)")
    drop(page, files(texts)[0].parent)
    told = page.locator(".arrivals")
    expect(told).to_contain_text("2 games added. 1 was here already. 3 files gave no game.")
    expect(told.locator(".problem")).to_have_text([re.compile("^huge.*1 MB"), re.compile("^list")])
    expect(page.get_by_label("Player")).to_have_value("Ann (2 games)")
    expect(page.locator(".shelf b")).to_have_text([MARKUP, "a again"])
    assert page.locator("main img").count() == 0
    assert_fits_a_phone(page)
    told.get_by_role("link", name="Open it in Study").click()
    expect(prompt(page)).to_contain_text("to move")


@pytest.mark.parametrize(
    "way", ["folder", "page and folder", "its folder", "page and frame", "mht"]
)
def test_a_dropped_save_with_a_frame_is_one_game(page, tmp_path, way):
    played, saved = pages.game(2, turns=4), tmp_path / "saved"
    outer, inner = pages.save_complete(saved, played), saved / "Replay_files"
    (tmp_path / "game.mhtml").write_bytes(pages.single_file(played))
    paths = {
        "folder": [saved],
        "page and folder": [outer, inner],
        "its folder": [inner],
        "page and frame": [outer, inner / "frame.html"],
        "mht": [tmp_path / "game.mhtml"],
    }
    visit(page, "/#coach")
    page.get_by_text("Drop saved games").wait_for()
    drop(page, *paths[way])
    expect(page.locator(".turns li")).to_have_count(4)


def test_each_of_several_saves_gives_its_own_game_or_advice(page, tmp_path):
    for seed in 1, 2:
        pages.save_complete(tmp_path / "saved", pages.game(2, seed, turns=4), f"Replay {seed}")
    html_only = pages.outer_page("/archive/archive/frame.html", size=1_900_000)
    (tmp_path / "saved/only.html").write_text(html_only)
    visit(page, "/#coach")
    page.get_by_text("Drop saved games").wait_for()
    drop(page, tmp_path / "saved")
    expect(page.locator(".arrivals")).to_contain_text("2 games added. 1 file gave no game.")
    expect(page.locator(".arrivals .problem")).to_contain_text("Webpage, Complete")
    expect(page.locator(".shelf b")).to_have_text(["Replay 2", "Replay 1"])


@pytest.mark.parametrize("way", ["dropped", "chosen", "pasted"])
def test_the_moves_before_a_faulty_line_are_offered_for_review(page, files, way):
    text = f"{splendor()}\ntake wug\ntake wuk\ntake www\n"
    visit(page, "/#review")
    page.get_by_label("A record").wait_for()
    if way == "dropped":
        drop(page, *files({"typo.txt": text}))
    elif way == "chosen":
        page.get_by_label("Or a file").set_input_files(files({"typo.txt": text}))
    else:
        page.get_by_label("A record").fill(text)
        button(page, "Review").click()
    expect(page.locator(".problem", has_text="line 4")).to_be_visible()
    button(page, "Review the 2 moves before that line").click()
    expect(page.locator(".turns li")).to_have_count(2)
    expect(page.locator("main")).to_contain_text("Line 4 and all below it are left out")


def test_a_guessed_encoding_is_named_wherever_a_file_is_taken(page, tmp_path):
    (path := tmp_path / "old.txt").write_text(f"{splendor()}\np1: Zoë\ntake wug\n", "cp1252")
    visit(page, "/#review")
    page.get_by_label("Or a file").set_input_files(path)
    expect(page.locator("main")).to_contain_text("read as Windows-1252")
    drop(page, path)
    expect(page.locator("main .comment")).to_contain_text("read as Windows-1252")
    visit(page, "/#study")
    button(page, "Open…").click()
    page.get_by_label("A record from a file").set_input_files(path)
    expect(page.locator("dialog")).to_have_count(0)
    expect(page.locator("#alert")).to_contain_text("read as Windows-1252")


def test_games_that_cannot_be_saved_are_named_and_can_be_chosen_again(page, files, disk):
    paths = files({"a.txt": game(1), "b.txt": game(2)})
    visit(page, "/#review")
    disk.full = True
    page.get_by_label("Or a file").set_input_files(paths)
    expect(page.locator(".arrivals .problem")).to_have_text([re.compile("No space left")] * 2)
    disk.full = False
    page.get_by_label("Choose files").set_input_files(paths)
    expect(page.locator(".shelf li")).to_have_count(2)


def test_progress_charts_the_ticked_games_and_leads_to_a_mistake(page, client):
    for number, move in enumerate(["take ugr", "take wug", WIN, WIN, "take wug"], 1):
        text = game(number, f"take ugr\n{move}").replace("turn=2", "turn=1")
        keep(client, text, f"night {number}.txt")
    visit(page, "/#coach")
    page.get_by_label("Player").select_option("Ann (5 games)")
    page.get_by_role("checkbox", name="night 5").uncheck()
    page.get_by_role("link", name="See progress").click()
    expect(page.locator("h2").first).to_have_text("Ann: 4 games, 2 mistakes in 4 moves")
    chart = page.locator(".chart", has_text="Loss per move, game by game")
    heights = chart.locator(".rise").evaluate_all("all => all.map((one) => one.offsetHeight)")
    assert min(heights[:2]) > 10 * max(heights[2:])
    kinds = page.locator(".chart", has_text="by kind of move").locator("li")
    expect(kinds).to_have_text([re.compile(r"^Take2 moves\d\d"), re.compile("^Buy2 moves0.0")])
    assert_plain(page)
    assert_fits_a_phone(page)
    page.get_by_role("link", name="Worst move").first.click()
    expect(page.get_by_label("This move")).to_contain_text("Move 2: a mistake")


def test_without_games_the_coach_says_how_to_add_them(page):
    visit(page, "/#coach/puzzles")
    page.get_by_role("link", name="Add or choose games").click()
    expect(page.get_by_label("Choose files")).to_be_attached()


def test_a_missed_puzzle_comes_back_and_a_solved_one_waits(page, client):
    for number in (1, 2):
        keep(client, game(number, rival=f"Bob {number}"))
    visit(page, "/#coach/puzzles")
    expect(prompt(page)).to_contain_text("Puzzle 1 of 2: find the best move")
    assert page.locator(".pointed, .insight").count() == 0
    click_splendor_move(page, "take rr")
    expect(prompt(page)).to_contain_text(re.compile(r"It gives up \d+\.\d% ±\s"))
    expect(page.locator(".pointed")).to_have_attribute("data-spot", "card:3w7k")
    expect(page.locator(".reason")).to_contain_text("wins by force")
    expect(page.locator(".due")).to_have_text("It will come back.")
    assert_plain(page)
    assert_fits_a_phone(page)
    for place in ("Puzzle 2 of 2", "Once more"):
        button(page, "Next").dblclick()
        expect(prompt(page)).to_contain_text(place)
        click_splendor_move(page, WIN)
        expect(prompt(page)).to_contain_text("You found it")
    press(page, "Next")
    expect(page.locator("h2")).to_have_text("You solved 1 of 2 at the first try.")
    page.reload()
    expect(prompt(page)).to_contain_text("Puzzle 1 of 1")


def test_puzzles_go_on_when_their_schedule_is_damaged_and_leave_it_alone(page, client):
    keep(client, game(rival="level 2"))
    path = solver.PuzzleSchedule().path
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("{")
    visit(page, "/#coach/puzzles")
    press(page, "Show the answer")
    expect(page.locator(".note").first).to_contain_text("not being remembered")
    press(page, "Next")
    expect(prompt(page)).to_contain_text("Once more")
    assert path.read_text() == "{"


def test_any_move_is_compared_and_played_out_but_never_played(page, folder):
    visit(page, shelve_study(folder, last_chance().replace("turn=2", "turn=1"), "take ugr"))
    press(page, "Compare…")
    box = page.locator("dialog")
    box.locator('[data-spot="card:3r"]').click()
    button(box, "Reserve").click()
    expect(box).to_contain_text(re.compile(r"\u2212\d\d+\.\d ±.* for the chosen move over"))
    expect(box.get_by_label("The engine")).to_contain_text("Wins")
    expect(box.locator(".reason")).to_contain_text("wins by force")
    press(page, "Play out 100 games")
    expect(box.locator(".ranges li").last).to_contain_text(re.compile(r"Played out\u2212\d\d"))
    assert_plain(page, "dialog")
    assert_fits_a_phone(page)
    press(page, "Another move")
    box.locator('[data-spot="card:3w7k"]').click()
    button(box, "Buy").click()
    expect(box.get_by_label("The best other move")).to_be_visible()
    press(page, "Close")
    assert lines(folder) == ["take ugr"]


def test_closing_a_comparison_ends_its_rollouts_and_leaves_the_advice(page, client):
    visit(page, link(splendor()))
    press(page, "Compare…")
    page.click('dialog [data-spot="card:3r"]')
    press(page, "Reserve")
    press(page, "Play out 1000 games")
    expect(page.locator("dialog .meter")).to_contain_text("Playing")
    press(page, "Close")
    client.wait_until_idle()
    expect(page.locator(".ranking li").first).to_be_visible()


@pytest.mark.parametrize("name", solver.GAMES)
def test_a_hint_and_its_comparison_give_reason_plan_and_threat_in_pictures(page, folder, name):
    positions = self_play(name, 1, (2, 2)).positions()
    choices = [one for one in positions if one.turn == 1 and len(one.moves()) > 3]
    shelve(folder, choices[len(choices) // 2])
    visit(page, "/#play/game")
    press(page, "Hint")
    for part in (".advice .reason", ".advice .threat"):
        expect(page.locator(part)).to_be_in_viewport()
    expect(page.locator(".advice .insight")).to_contain_text("Plan: ")
    press(page, "Why?")
    assert_plain(page)
    page.evaluate(
        """async () => {
            const { ask } = await import("./api.js");
            const { openComparison } = await import("./coach/compare.js");
            const game = await ask("game", { name: "game" });
            await openComparison(game, null, game.view.moves.at(-1).move);
        }"""
    )
    expect(page.locator(".weighed")).to_have_count(2)
    assert_plain(page, "dialog")


def test_at_a_table_one_tap_gives_the_reason_and_the_plan(page, folder):
    page.set_viewport_size(PHONE)
    visit(page, shelve_study(folder, splendor()))
    page.locator(".threat > b").wait_for()
    expect(page.locator(".insight")).to_be_hidden()
    press(page, "Why?")
    for part in (".threat", ".reason"):
        expect(page.locator(part)).to_be_in_viewport()
    expect(page.locator(".insight")).to_contain_text("Plan: ")
    assert_fits_a_phone(page)


def remembered(page, review):
    page.evaluate("review => localStorage['solver.1.review'] = JSON.stringify(review)", review)
    visit(page, "/#review/last")
    return page.get_by_label("This move")


def test_a_mistake_shows_its_margin_and_then_its_reason_threat_and_plan(page, client):
    start = splendor(p1="3u/3w3g4u/9/-", p2="3w3k/4k/10/-")  # seat 2 can buy its last points
    review = client.ask("review", record=f"{start}\ntake ugr", depth="normal")
    (turn,) = review["turns"]
    lesson = remembered(page, review)
    expect(lesson).to_contain_text(f"{turn['loss']:.1%} ± ")
    assert lesson.locator(".sentence, button").count() == 0
    press(page, "Show the answer")
    expect(lesson).to_contain_text(re.compile("Better: .*Why: .*Threat: .*Plan: "))
    assert_plain(page)
    press(page, "Compare…")
    expect(page.get_by_label("Chosen move")).to_contain_text("Take")
    page.keyboard.press("End")
    press(page, "Close")
    expect(lesson).to_contain_text("Move 1")


def test_a_loss_within_its_margin_is_uncertain_and_no_mistake(page, client):
    review = client.ask("review", record=game(), depth="normal")
    position = solver.parse(review["turns"][0]["position"])
    grade = solver.Grade(*map(position.parse_move, ["take ugr", WIN]), loss=0.08, margin=0.11)
    review["turns"][0] |= grade.to_dict()
    lesson = remembered(page, review | {"costliest": [[], []]})
    expect(lesson).to_contain_text(re.compile(r"uncertain.*may give up 8.0% ±\s11.0.*Perhaps"))
    expect(page.locator(".turns li")).to_contain_text("8.0% ± 11.0")
    expect(page.locator(".plot .uncertain")).to_have_count(1)
    expect(page.locator(".plot .mistake")).to_have_count(0)


FIRST_RELEASE_KEYS = "number line position seat move words best best_words draws win loss luck"
LATER_KEYS = " margin uncertain reasons outlook parts best_parts"


@pytest.mark.parametrize("first", [True, False])
def test_a_review_that_an_earlier_release_remembered_is_converted_once(page, client, first):
    review = client.ask("review", record=game(), depth="normal")
    keys = f"{FIRST_RELEASE_KEYS} mistake reason{'' if first else LATER_KEYS}".split()
    review["turns"] = [{key: turn[key] for key in keys} for turn in review["turns"]]
    for key in ["ledger_words", *(["record", "comment"] if first else [])]:
        del review[key]
    lesson = remembered(page, review)
    press(page, "Show the answer")
    expect(lesson).to_contain_text(re.compile("a mistake.*Better: Buy.*wins by force"))
    expect(prompt(page)).to_contain_text(re.compile(r"% ±\s\?" if first else r"% ±\s\d"))
    assert not re.search("NaN|undefined", page.locator("main").inner_text())
    assert "ledger_words" in page.evaluate("localStorage['solver.1.review']")
