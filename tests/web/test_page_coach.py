"""The coach in the page: dropped games, progress, puzzles, comparisons and the advice."""

import re

import pytest
from imports import pages
from playwright.sync_api import expect
from terminal.games import self_play

import solver
from web.bare import jargon, words_in
from web.clicks import button, click_splendor_move, press, prompt, spot, visit
from web.games import lines, link, shelve, shelve_study, splendor
from web.lessons import OTHER_WIN, WIN, game, keep, last_chance, other_game, reviewed
from web.static_site import on_both_builds
from web.test_page_frame import PHONE, TOO_SMALL

MARKUP = "<img src=x onerror=alert(1)>"
LOST_GAME = "take ugr\nbuy 7w draw 7k\nbuy 3w7k"  # follows last_chance()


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


@on_both_builds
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
    expect(told.locator(".problem")).to_have_text(
        [re.compile("^huge.*limit of 1,000,000 bytes"), re.compile("^list")]
    )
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
    expect(page.locator("h2").first).to_have_text("Ann, Splendor: 4 games, 2 mistakes in 4 moves")
    chart = page.locator(".chart", has_text="Loss per move, game by game")
    heights = chart.locator(".rise").evaluate_all("all => all.map((one) => one.offsetHeight)")
    assert min(heights[:2]) > 10 * max(heights[2:])
    assert max(heights) == pytest.approx(chart.locator(".area").bounding_box()["height"], abs=1)
    expect(chart.locator(".column-name b")).to_have_text(["#1", "#2", "#3", "#4"])
    expect(page.locator(".bars li")).to_contain_text(["2 mistakes, which cost"])
    kinds = page.locator(".chart", has_text="by kind of move").locator("li")
    expect(kinds).to_have_text([re.compile(r"^Take2 moves\d\d"), re.compile("^Buy2 moves0.0")])
    assert_plain(page)
    assert_fits_a_phone(page)
    page.get_by_role("link", name="Worst move").first.click()
    expect(page.get_by_label("This move")).to_contain_text("Move 2: Blunder")


def test_progress_keeps_different_games_apart(page, client):
    glass = self_play("glass", 1, (2, 2))
    opening = "\n".join(map(str, glass.mainline()[:6]))
    keep(client, f"{glass.start}\np1: Ann\np2: Cy\n{opening}")
    for number in (1, 2):
        keep(client, game(number))
    visit(page, "/#coach/progress")
    expect(page.locator("h2").first).to_contain_text("Ann, Splendor: 2 games")
    page.get_by_text("City of Glass", exact=True).click()
    expect(page.locator("h2").first).to_contain_text("Ann, City of Glass: 1 game")
    expect(page.locator(".shelf li")).to_have_count(1)


def test_without_games_the_coach_says_how_to_add_them(page):
    visit(page, "/#coach/puzzles")
    page.get_by_role("link", name="Add or choose games").click()
    expect(page.get_by_label("Choose files")).to_be_attached()


def test_a_missed_puzzle_comes_back_and_a_solved_one_waits(page, client):
    names = [keep(client, text)["name"] for text in (game(), other_game())]
    puzzles = client.ask("puzzles", names=names, me="Ann", depth="normal")["puzzles"]
    first, second = (puzzle["best"] for puzzle in puzzles)
    assert {first, second} == {WIN, OTHER_WIN}
    page.evaluate("localStorage['solver.1.player'] = JSON.stringify('Ann')")
    visit(page, "/#coach/puzzles")
    expect(prompt(page)).to_contain_text("Puzzle 1 of 2: find the best move")
    assert page.locator(".pointed, .insight").count() == 0
    click_splendor_move(page, "take rr")
    expect(prompt(page)).to_contain_text(re.compile(r"Blunder. Cost: \d+%"))
    expect(page.get_by_label("Puzzle")).to_contain_text("You tried Take")
    press(page, "After the mistake")
    taken = page.locator("dialog .turns li").nth(1).get_by_role("img")
    expect(taken.first).to_have_accessible_name(re.compile("red"))
    press(page, "Close")
    expect(page.locator(".pointed")).to_have_attribute("data-spot", f"card:{first.split()[1]}")
    expect(page.locator(".reason")).to_contain_text("which wins")
    expect(page.locator(".due")).to_have_text("It will come back.")
    assert_plain(page)
    assert_fits_a_phone(page)
    for place, win in [("Puzzle 2 of 2", second), ("Once more", first)]:
        button(page, "Next").dblclick()
        expect(prompt(page)).to_contain_text(place)
        click_splendor_move(page, win)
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


@on_both_builds
def test_any_move_is_compared_and_played_out_but_never_played(page, folder):
    visit(page, shelve_study(folder, last_chance().replace("turn=2", "turn=1"), "take ugr"))
    press(page, "Compare…")
    box = page.locator("dialog")
    box.locator('[data-spot="card:3r"]').click()
    button(box, "Reserve").click()
    expect(box).to_contain_text(re.compile(r"lead in win chance: \u2212\d\d+\.\d% ±"))
    expect(box.get_by_label("The engine")).to_contain_text("Wins")
    expect(box.locator(".reason")).to_contain_text("which wins")
    press(page, "Play out 100 games")
    expect(box.locator(".ranges li").last).to_contain_text(re.compile(r"100 games\u2212\d\d"))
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
def test_a_hint_and_its_comparison_give_reason_and_plan_in_pictures(page, folder, name):
    positions = self_play(name, 1, (2, 2)).positions()
    choices = [one for one in positions if one.turn == 1 and len(one.moves()) > 3]
    shelve(folder, choices[len(choices) // 2])
    visit(page, "/#play/game")
    press(page, "Hint")
    expect(page.locator(".purpose .sentence")).to_be_in_viewport()
    expect(page.locator(".advice .reason")).to_be_hidden()
    press(page, "Why?")
    expect(page.locator(".advice .reason")).to_be_in_viewport()
    page.locator(".open-line").nth(1).click()
    page.get_by_label("Moves of the line").get_by_role("button").nth(6).click()
    assert_plain(page, "dialog")
    press(page, "Close")
    assert_plain(page)
    page.evaluate(
        """async () => {
            const { ask } = await import("./api.js");
            const { openComparison } = await import("./coach/compare.js");
            const game = await ask("game", { name: "game" });
            await openComparison(game, {}, game.view.moves.at(-1).move);
        }"""
    )
    expect(page.locator(".weighed")).to_have_count(2)
    assert_plain(page, "dialog")


def test_at_a_table_one_tap_gives_the_reason_and_a_threat_shows_only_if_there_is_one(page, folder):
    page.set_viewport_size(PHONE)
    visit(page, shelve_study(folder, splendor()))
    page.locator(".reason").wait_for(state="attached")
    expect(page.locator(".reason")).to_be_hidden()
    expect(page.locator(".threat")).to_be_empty()
    expect(page.locator(".purpose .sentence")).to_be_in_viewport()
    press(page, "Why?")
    expect(page.locator(".reason")).to_be_in_viewport()
    assert_fits_a_phone(page)
    visit(page, link(last_chance()))
    expect(page.locator(".threat")).to_contain_text("Threat: 1Player 1 can")
    expect(page.locator(".threat")).to_be_in_viewport()


def test_each_review_has_its_address_title_and_depth(page, files, folder):
    addresses = []
    for path in files({"Monday.txt": game(1), "Tuesday.txt": game(2, f"{WIN} draw 7k")}):
        visit(page, "/#review")
        page.get_by_label("Or a file").set_input_files(path)
        expect(page.locator(".story h2")).to_have_text(path.stem)
        addresses.append(page.url)
    assert len(list(folder.glob("*.txt"))) == 2
    page.goto(addresses[0])
    expect(page).to_have_title(re.compile("^Monday"))
    page.keyboard.press("End")
    press(page, "Deepen")
    expect(page.locator(".story")).to_contain_text("Depth: Deep")
    page.reload()
    expect(page.locator(".story")).to_contain_text(re.compile("Monday.*Depth: DeepDeepen"))
    expect(prompt(page)).to_contain_text("The record ends here")


def test_a_finished_review_tells_its_story_and_opens_annotated_in_study(page, client):
    visit(page, f"/#review/game/{keep(client, game(move=LOST_GAME))['name']}")
    story = page.get_by_label("Story")
    expect(story).to_contain_text(re.compile("Bob beat 2Ann.*Accuracy.*Turning point.*To practise"))
    expect(page.locator(".ledger")).to_be_hidden()
    page.keyboard.press("End")
    expect(page.get_by_label("Final score")).to_contain_text("Cards")
    press(page, "Show move 1")
    expect(page.locator(".turns [aria-current] .blunder")).to_have_text("??")
    press(page, "Annotate in Study")
    expect(page.locator(".tree")).to_contain_text(re.compile("Blunder.*The better line", re.S))


def remembered(page, review):
    page.evaluate("review => localStorage['solver.1.review'] = JSON.stringify(review)", review)
    visit(page, "/#review/last")
    return page.get_by_label("This move")


def test_a_mistake_shows_one_reason_and_lights_its_cause_and_its_lines_play(page, client):
    start = splendor(p1="3u/3w3g4u/9/-", p2="3w3k/4k/10/-")  # seat 2 can buy its last points
    name = keep(client, f"{start}\ntake ugr")["name"]
    (turn,) = client.ask("review", name=name, depth="normal")["turns"]
    visit(page, f"/#review/game/{name}")
    lesson = page.get_by_label("This move")
    expect(prompt(page)).to_contain_text("Blunder")
    assert page.locator(".lesson .sentence, .cause").count() == 0
    press(page, "Show the answer")
    expect(lesson).to_contain_text(re.compile("Better: .*Why: "))
    assert "±" not in page.locator("main").inner_text()
    lesson.get_by_text("Details").click()
    assert f"{turn['loss']:.1%} ±" in lesson.inner_text()
    expect(spot(page, "card:3w7k")).to_have_class(re.compile("cause"))
    assert_plain(page)
    press(page, "The better line")
    box = page.locator("dialog")
    for title, key in [("The better line", "better_line"), ("After the mistake", "played_line")]:
        steps = turn[key]["steps"]
        box.get_by_text(title).click()
        scores = ["{}\N{EN DASH}{}".format(*step["scores"]) for step in steps]
        expect(box.locator(".running-score")).to_have_text(["9\N{EN DASH}10", *scores])
        expect(box.locator(".turns i")).to_have_count(sum(step["example"] for step in steps))
        button(box, "Next move").click()
        page.keyboard.press("End")
        expect(box.locator(".player .score")).to_contain_text([*map(str, steps[-1]["scores"])])
    assert_plain(page, "dialog")
    assert_fits_a_phone(page)
    press(page, "Close")
    press(page, "Compare…")
    expect(page.get_by_label("Chosen move")).to_contain_text("Take")
    page.keyboard.press("End")
    press(page, "Close")
    expect(lesson).to_contain_text("Move 1")
    press(page, "Retry against the engine")
    expect(page.locator("main")).to_contain_text(f"Against level {solver.defaults.LEVELS[-1]}")


def test_a_loss_within_its_margin_is_uncertain_and_no_mistake(page, client):
    review = reviewed(client, game())
    position = solver.parse(review["turns"][0]["position"])
    grade = solver.Grade(*map(position.parse_move, ["take ugr", WIN]), loss=0.08, margin=0.11)
    review["turns"][0] |= grade.to_dict()
    lesson = remembered(page, review | {"costliest": [[], []]})
    expect(lesson).to_contain_text(re.compile(r"uncertain.*Perhaps.*may give up 8.0% ±\s11.0"))
    expect(page.locator(".turns li")).to_contain_text("~8%")
    expect(page.locator(".plot .uncertain")).to_have_count(1)
    expect(page.locator(".plot .inaccuracy")).to_have_count(0)


FIRST_RELEASE_KEYS = "number line position seat move words best best_words draws win loss luck"
LATER_KEYS = " margin uncertain reasons outlook parts best_parts"


@pytest.mark.parametrize("first", [True, False])
def test_a_review_that_an_earlier_release_remembered_still_opens(page, client, first):
    review = reviewed(client, game())
    keys = f"{FIRST_RELEASE_KEYS} mistake reason{'' if first else LATER_KEYS}".split()
    review["turns"] = [{key: turn[key] for key in keys} for turn in review["turns"]]
    for key in ["story", "title", *(["record", "comment"] if first else [])]:
        del review[key]
    lesson = remembered(page, review)
    press(page, "Show the answer")
    expect(lesson).to_contain_text(re.compile("Blunder.*Better: Buy.*Why: .*which wins"))
    expect(prompt(page)).to_contain_text(re.compile(r"Cost: \d+%"))
    assert not re.search("NaN|undefined", page.locator("main").inner_text())
