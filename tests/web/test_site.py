"""The static build's own promises: a quick start, offline use, updates, and nothing lost."""

import gzip
import json
import random
import runpy
from pathlib import Path
from threading import Event

from playwright.sync_api import expect

import solver
from web.clicks import alert, button, click_splendor_move, press, prompt, text_box, visit
from web.conftest import CHROMIUM_FLAGS, PATIENCE, browser_environment
from web.firefox import wait_for
from web.games import link, splendor
from web.lessons import WIN, game
from web.static_site import LISTEN, on_the_site, stored_games

BOT_TO_MOVE = f"{splendor()}\np1: human\np2: level {solver.defaults.LEVELS[-1]}\ndeal seed: 1\n"
BOT_TO_MOVE += "take wug\n"
IS_INSTALLED = "async () => (await navigator.serviceWorker.ready).active.state === 'activated'"
FILL_STORE = """async () => {
    const opening = indexedDB.open("filling");
    opening.onupgradeneeded = () => opening.result.createObjectStore("bytes");
    await new Promise((resolve) => (opening.onsuccess = resolve));
    const add = (size) => new Promise((resolve) => {
        const adding = opening.result.transaction("bytes", "readwrite");
        const bytes = crypto.getRandomValues(new Uint8Array(size));
        adding.objectStore("bytes").add(bytes, Math.random());
        adding.oncomplete = adding.onabort = ({ type }) => resolve(type === "complete");
    });
    for (const size of [60_000, 2000]) while (await add(size));
}"""


def notice(page):
    return page.locator(".site-notices")


def log(page):
    return page.locator(".log li")


def networks(host):
    return [Path(name).name for name in host.asked if ".npz" in name]


def open_lobby(page):
    visit(page, "/")
    button(page, "Export everything").wait_for()


def start_game(page):
    page.get_by_role("group", name="Level").get_by_label("1").check()
    press(page, "Start the game")


def get_hint(page):
    """It always needs the network, which a weak bot's move may not."""
    press(page, "Hint")
    page.locator(".ranked").first.wait_for()


def play_a_turn(page, move, turn):
    click_splendor_move(page, move)
    expect(log(page)).to_have_count(2 * turn)
    expect(prompt(page)).to_contain_text("Your move")


def reserve_blind(page, turn):
    """A move that is legal in any deal."""
    play_a_turn(page, "reserve L1", turn)


def test_the_first_screen_waits_for_no_engine_and_the_site_then_starts_offline(visitor, host):
    host.faults["engine/"] = engine_may_come = Event()
    visit(visitor, "/")
    expect(visitor.get_by_role("progressbar", name="Loading the engine")).to_be_visible()
    start_game(visitor)
    engine_may_come.set()
    expect(prompt(visitor)).to_contain_text("Your move")
    expect(visitor.get_by_role("progressbar")).to_have_count(0)
    assert networks(host) == []
    get_hint(visitor)
    reserve_blind(visitor, 1)
    wait_for(lambda: visitor.evaluate(IS_INSTALLED))
    assert networks(host) == ["splendor-2.npz.bin"]
    engine = [name for name in host.asked if name.startswith("engine/")]
    assert len(engine) == len(set(engine))
    assert sum(len(host.files.get(name, "")) for name in host.asked) < 11_000_000

    host.faults = {"": "drop"}
    visitor.context.new_cdp_session(visitor).send("Network.clearBrowserCache")
    visitor.reload()
    get_hint(visitor)
    reserve_blind(visitor, 2)
    visit(visitor, link(solver.new("glass", 2, seed=1)))
    expect(notice(visitor)).to_contain_text("this game's neural network failed")
    host.faults.clear()
    press(visitor, "Try again")
    visitor.locator(".ranking li").first.wait_for()
    expect(notice(visitor)).to_have_text("")


def test_it_can_be_added_to_a_home_screen_and_forbids_other_sites(visitor, host):
    host.faults = {"engine/": "drop"}
    visit(visitor, "/")
    found = visitor.context.new_cdp_session(visitor).send("Page.getAppManifest")
    assert found["errors"] == []
    assert (found["manifest"]["startUrl"], found["manifest"]["scope"]) == (host.url, host.url)
    icons = json.loads(found["data"])["icons"]
    assert {icon["sizes"] for icon in icons} == {"192x192", "512x512"}
    for icon in icons:
        width = int.from_bytes(host.files[icon["src"]][16:20])  # in a PNG's header
        assert icon["sizes"] == f"{width}x{width}"
    with visitor.context.new_page() as page:  # not watched, since it breaches the policy
        page.goto(host.url)
        host.asked.clear()
        same_host_as_another_site = host.url.replace("127.0.0.1", "localhost") + "elsewhere"
        blocked = "(url) => fetch(url, { mode: 'no-cors' }).then(() => false, () => true)"
        assert page.evaluate(blocked, same_host_as_another_site)
        assert "elsewhere" not in host.asked


def test_a_failed_or_cut_off_download_gives_a_message_and_a_retry(visitor, host):
    host.faults = {"modes/play.js": "cut"}
    visit(visitor, link(splendor()))
    expect(alert(visitor)).to_contain_text("The download of the page failed")
    host.faults = {"worker/storage.js": "drop"}
    press(visitor, "Try again")
    expect(notice(visitor)).to_contain_text("The engine could not be downloaded")
    for fault in "cut", "damage":
        host.faults = {"packages.zip": fault}
        press(visitor, "Try again")
        expect(notice(visitor)).to_contain_text("The download of the engine failed")
    host.faults = {}
    press(visitor, "Try again")
    expect(text_box(visitor)).to_have_value(splendor())
    expect(notice(visitor)).to_have_text("")
    assert sum("pyodide.asm.wasm" in name for name in host.asked) == 1


def next_version(files):
    """The site with a changed script and a changed network."""
    script = runpy.run_path(str(Path(__file__).parents[2] / ".ci" / "site_page.py"))
    page, weights = script["read_page"](), script["read_networks"]()
    page["main.js"] += b"document.body.dataset.version = 'next';"
    weights = {name: data + b"\0" for name, data in weights.items() if "splendor-2" in name}
    packed = {Path(name).stem: data for name, data in files.items() if name.startswith("engine/")}
    engine = {name: gzip.decompress(packed[name]) for name in script["ENGINE_FILES"]}
    return script["make_site"](page, engine, weights)


def test_a_new_version_arrives_whole_and_by_itself_and_interrupts_no_game(visitor, host):
    def has_next_version():
        return visitor.evaluate("document.body.dataset.version") == "next"

    open_lobby(visitor)
    start_game(visitor)
    get_hint(visitor)
    reserve_blind(visitor, 1)
    wait_for(lambda: visitor.evaluate(IS_INSTALLED))

    host.files, host.faults = next_version(host.files), {"modes/play.js": "damage"}
    failed_update = """async () => {
        const { installing } = await (await navigator.serviceWorker.ready).update();
        while (installing?.state === "installing") await new Promise((go) => setTimeout(go, 400));
    }"""
    visitor.evaluate(failed_update)
    visitor.reload()
    reserve_blind(visitor, 2)
    assert not has_next_version()

    host.faults = {}
    visitor.context.new_cdp_session(visitor).send("Network.clearBrowserCache")
    visitor.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(notice(visitor)).to_contain_text("A new version is ready")
    reserve_blind(visitor, 3)
    assert not has_next_version()

    host.faults = {"": "drop"}
    visitor.wait_for_timeout(2100)  # a reload waits until no request has been made for two seconds
    visitor.get_by_role("link", name="New game").click()
    expect(visitor.locator("body")).to_have_attribute("data-version", "next")
    visitor.get_by_role("link", name="Continue").click()
    expect(log(visitor)).to_have_count(6)
    get_hint(visitor)
    kept = visitor.evaluate(
        "async (home) => (await (await caches.open(home)).keys()).map((each) => each.url)", host.url
    )
    assert {url.removeprefix(host.url) for url in kept} <= host.files.keys()


def test_two_tabs_overwrite_nothing_and_a_closed_tab_loses_nothing(visitor, host):
    stored_games(visitor, {"game.txt": BOT_TO_MOVE})
    other = visitor.context.new_page()
    other.goto(visitor.url)
    for page in visitor, other:
        open_lobby(page)
        page.evaluate(LISTEN)
    # The bot reads the game when it begins to think. It is resigned before the bot saves its move.
    visitor.evaluate("(position) => ask('analyse', { position, time: 0.01 })", splendor())
    visitor.evaluate("() => { window.bot = ask('bot', { name: 'game', time: 3 }) }")
    visitor.evaluate("ask('games')")
    other.evaluate("ask('resign', { name: 'game' })")
    assert visitor.evaluate("bot")["result"]["result"] == "You resigned"
    assert solver.loads(stored_games(visitor)["game.txt"]).resigned == 1

    start_five = """() => {
        const start = () => ask("start", { seat: 1, level: 1 });
        window.names = Promise.all(Array.from({ length: 5 }, start));
    }"""
    for page in visitor, other:
        page.evaluate(start_five)
    names = {answer["result"] for page in (visitor, other) for answer in page.evaluate("names")}
    assert len(names) == 10
    assert stored_games(visitor).keys() == {f"{name}.txt" for name in [*names, "game"]}

    visit(other, f"/#play/{(name := min(names))}")
    reserve_blind(other, 1)
    shown = solver.loads(stored_games(visitor)[f"{name}.txt"]).mainline()
    click_splendor_move(other, "reserve L2")
    other.close()
    kept = solver.loads(stored_games(visitor)[f"{name}.txt"]).mainline()
    assert [*map(str, kept[:2])] == [*map(str, shown)]
    visit(visitor, f"/#play/{name}")
    expect(prompt(visitor)).to_contain_text("Your move")


def test_a_full_store_refuses_the_move_and_keeps_the_game(visitor, host):
    text = f"{BOT_TO_MOVE}take wug\n# {random.Random(1).randbytes(20_000).hex()}\n"
    session = visitor.context.new_cdp_session(visitor)
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin, "quotaSize": 2_000_000})
    stored_games(visitor, {"game.txt": text})
    visit(visitor, "/#play/game")
    expect(log(visitor)).to_have_count(2)
    visitor.evaluate(FILL_STORE)
    click_splendor_move(visitor, "take rr")
    expect(alert(visitor)).to_contain_text("Nothing was changed, since the browser has no room")
    expect(log(visitor)).to_have_count(2)
    assert stored_games(visitor) == {"game.txt": text}
    session.send("Storage.overrideQuotaForOrigin", {"origin": host.origin})
    play_a_turn(visitor, "take rr", 2)


def test_a_forbidden_store_is_reported_at_once_and_play_goes_on_only_if_asked(
    driver, chromium, host, tmp_path
):
    (tmp_path / "Default").mkdir()
    no_site_data = {"profile": {"default_content_setting_values": {"cookies": 2}}}
    (tmp_path / "Default" / "Preferences").write_text(json.dumps(no_site_data))
    options = {"executable_path": chromium, "args": CHROMIUM_FLAGS, "env": browser_environment()}
    with driver.chromium.launch_persistent_context(tmp_path, **options) as context:
        context.set_default_timeout(PATIENCE)
        page = context.new_page()
        page.goto(host.url)
        expect(notice(page)).to_contain_text("no game can be saved")
        start_game(page)
        expect(page.locator(".problem").first).to_contain_text("Nothing was changed")
        press(page, "Go on without saving")
        expect(notice(page)).to_contain_text("Nothing is being saved")
        start_game(page)
        reserve_blind(page, 1)
        page.get_by_role("link", name="New game").click()
        with page.expect_download() as download:
            press(page, "Export everything")
        assert len(solver.import_backup(download.value.path().read_bytes()).games) == 1


@on_the_site
def test_dropped_games_give_puzzles_whose_schedule_outlasts_a_reload(page):
    files = [
        {"name": f"{day}.txt", "mimeType": "text/plain", "buffer": game(day).encode()}
        for day in (1, 2)
    ]
    visit(page, "/#coach")
    page.locator("input[type=file]").first.set_input_files(files)
    expect(page.locator(".arrivals")).to_contain_text("2 games added")
    page.get_by_label("Player").select_option("Ann (2 games)")
    visit(page, "/#coach/progress")
    expect(page.locator(".coach.progress")).to_contain_text("2 games")
    visit(page, "/#coach/puzzles")
    expect(prompt(page)).to_contain_text("Puzzle 1 of 1")
    click_splendor_move(page, WIN)
    expect(page.locator(".due")).not_to_be_empty()
    page.reload()
    expect(page.locator("main h2")).to_contain_text("due")


@on_the_site
def test_no_message_names_a_folder_or_a_command(page):
    two_people = f"{splendor()}\np1: Ann\np2: Bob\ndeal seed: 1\n"
    stored_games(page, {"two.txt": two_people, "bad.txt": f"{BOT_TO_MOVE}take yy\n"})
    open_lobby(page)
    expect(page.locator(".saved .note")).to_have_count(2)
    for problem in page.locator(".saved .note").all_inner_texts():
        assert "/" not in problem and "solver" not in problem
    visit(page, "/#study/game/mine")
    expect(alert(page)).to_contain_text("No game in this browser is called")


def test_firefox_plays_studies_and_reviews_without_jspi_and_starts_offline(firefox, host, tmp_path):
    def press(name):
        firefox.click(f"//button[normalize-space() = '{name}']")

    def take(gems):
        for gem in gems:
            firefox.click(f"//*[contains(@class, 'live')]//*[@data-spot = 'gem:{gem}']")
        press("Take")

    firefox.goto(host.url)
    assert firefox.evaluate("() => typeof WebAssembly.Suspending") == "undefined"
    press("Start the game")
    press("Hint")
    firefox.find("//*[contains(@class, 'pointed')]")
    take("wug")
    firefox.find("//ol[contains(@class, 'log')]/li[2]")
    wait_for(lambda: firefox.evaluate(IS_INSTALLED))

    host.faults = {"": "drop"}
    address = firefox.send("GetCurrentURL")
    firefox.goto("about:blank")
    firefox.goto(address)
    firefox.find("//ol[contains(@class, 'log')]/li[2]")
    check_search_gives_way(firefox, take)

    (record := tmp_path / "record.txt").write_text(game())
    firefox.goto(f"{host.url}#review")
    field = firefox.find("//input[@type = 'file']")
    firefox.send("ElementSendKeys", id=field, text=str(record))
    firefox.find("//*[contains(@class, 'plot')]//*[contains(@class, 'blunder')]")


@on_the_site
def test_a_search_lets_other_requests_in_and_stops_when_told(page):
    open_lobby(page)
    check_search_gives_way(page, lambda gems: click_splendor_move(page, f"take {gems}"))


def check_search_gives_way(page, take):
    """`page` is either browser's. The search would go on for a minute."""

    def last(route):
        return page.evaluate("(route) => traffic.findLast((each) => each.route === route)", route)

    page.evaluate("() => { localStorage['solver.1.seconds'] = 60 }")
    page.evaluate(LISTEN)
    page.evaluate("(hash) => { location.hash = hash }", link(splendor())[1:])
    wait_for(lambda: (last("analyse") or {}).get("lines"))
    assert page.evaluate("() => ask('start', { seat: 1, level: 1 })")["result"]
    assert "answered" not in last("analyse")
    take("rr")
    wait_for(lambda: "turn=2" in last("analyse")["body"] and last("analyse")["lines"])
    page.evaluate("() => document.querySelector('[data-key=Stop]').click()")
    wait_for(lambda: "answered" in last("stop"))
    stopped = last("analyse")
    other = page.evaluate("(position) => ask('analyse', { position, time: 1 })", splendor())
    assert other["lines"] > 1
    assert stopped in page.evaluate("() => traffic")  # it has sent no more progress meanwhile
