import errno
import os
import random
import shutil
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

import pytest

from solver import Record
from solver._web import reviews
from solver._web.guards import new_key
from solver._web.routes import Routes
from web.client import Client
from web.firefox import start_firefox
from web.static_site import Host, MirroredFolder, read_site

CHROMIUM_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
SHORT_SEARCHES = """() => {
    localStorage.clear();
    localStorage["solver.1.seconds"] = 0.05;
}"""
SHORT_PAUSES = """{
    const wait = window.setTimeout;
    window.setTimeout = (call, delay = 0) => wait(call, delay / 20);
}"""
FORGET_GAMES = """() => new Promise((resolve) => {
    indexedDB.deleteDatabase("solver").onsuccess = () => resolve();
})"""
KEY = new_key()
# As in a browser that has opened the printed address, even after a test has cleared its storage.
KNOWN_KEY = f"""if (location.host) localStorage["solver.1.key"] = JSON.stringify("{KEY}");"""
PATIENCE = 60_000  # milliseconds; only a failing test waits this long


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if {"chromium", "firefox"} & {*item.fixturenames}:
            item.add_marker(pytest.mark.slow)
        if "site" in item.fixturenames:
            item.add_marker(pytest.mark.site)


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """Keeps the default store away from the user's games."""
    for name in "XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA":
        monkeypatch.setenv(name, str(tmp_path / "data"))
    for name in "XDG_CONFIG_HOME", "WIN_PD_OVERRIDE_APPDATA":
        monkeypatch.setenv(name, str(tmp_path / "config"))


@pytest.fixture(autouse=True)
def short_reviews(monkeypatch):
    nodes = {"quick": 10, "normal": 300, "deep": 600, "deepest": 900}
    monkeypatch.setattr(reviews, "LIMITS", {depth: {"nodes": n} for depth, n in nodes.items()})


@pytest.fixture
def build():
    """What `page` opens. `on_both_builds` adds "site", the static build."""
    return "server"


@pytest.fixture
def folder(tmp_path, build):
    return MirroredFolder(tmp_path / "games") if build == "site" else tmp_path / "games"


@pytest.fixture
def serve(folder):
    """Starts a server on loopback, and gives a client for it."""
    clients = []

    def start(port=0, components=(), folder=folder):
        routes = Routes(folder, components, random.Random(1 + len(clients)))
        clients.append(Client(port, routes, KEY))
        return clients[-1]

    yield start
    for client in clients:
        client.stop()


@pytest.fixture
def client(serve):
    return serve()


def missing(what):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(what)


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    return path or missing("the browser tests need `chromium` on PATH (apt install chromium)")


@pytest.fixture(scope="package")
def site():
    """The folder of the static build."""
    folder = os.environ.get("SOLVER_SITE")
    return Path(folder or missing("build the site with `.ci/site DIR`, and set SOLVER_SITE=DIR"))


@pytest.fixture
def host(site):
    """It has a port of its own, so to a browser it is a site that has never been visited."""
    with Host(read_site(site)) as started:
        yield started


@pytest.fixture(scope="package")
def visited_host(site):
    """One for the whole run, so that the engine is downloaded once."""
    with Host(read_site(site)) as started:
        yield started


# Playwright keeps an event loop running in this thread, which other packages' tests must not meet.
@pytest.fixture(scope="package")
def driver():
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield playwright


def browser_environment():
    """A browser hangs under the sanitizer that a checked run preloads."""
    return {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}


@pytest.fixture(scope="package")
def browser(chromium, driver):
    options = {"executable_path": chromium, "args": CHROMIUM_FLAGS, "env": browser_environment()}
    with driver.chromium.launch(**options) as launched:
        yield launched


@pytest.fixture
def firefox(tmp_path):
    path = shutil.which("firefox-esr") or missing("this test needs `firefox-esr` on PATH")
    with start_firefox(path, tmp_path / "profile", browser_environment()) as started:
        yield started


def new_context(browser):
    # Fewer pixels to paint without a GPU; the layout is the same.
    context = browser.new_context(
        device_scale_factor=0.25, permissions=["clipboard-read", "clipboard-write"]
    )
    context.set_default_timeout(PATIENCE)
    context.add_init_script(SHORT_PAUSES)
    return context


@pytest.fixture(scope="package")
def tab(browser):
    """One for the whole run, since starting a renderer costs more than most tests."""
    context = new_context(browser)
    context.add_init_script(KNOWN_KEY)
    return context.new_page()


@contextmanager
def watching(page, home):
    """Lists script errors, breaches of the content policy, and foreign requests."""
    faults = []

    def logged(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def failed(error):
        faults.append(error.stack)

    def sent(request):
        if not request.url.startswith((home, f"blob:{urljoin(home, '/')}")):
            faults.append(request.url)

    listeners = {"console": logged, "pageerror": failed, "request": sent}
    for event, listener in listeners.items():
        page.on(event, listener)
    yield faults
    for event, listener in listeners.items():
        page.remove_listener(event, listener)


@pytest.fixture
def page(tab, build, folder, request, monkeypatch):
    """It stands at a file of the build, with nothing stored. Any fault fails the test."""
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    if build == "site":
        home = request.getfixturevalue("visited_host").url
        tab.goto(f"{home}licences.txt")
        tab.evaluate(FORGET_GAMES)
        folder.page, goto = tab, tab.goto
        monkeypatch.setattr(tab, "goto", lambda url: (folder.exchange(), goto(url)))
    else:
        client = request.getfixturevalue("client")
        home = f"{client.origin}/"
        tab.context.clear_cookies()  # each server sets its own
        tab.goto(f"{home}icon.svg?key={client.key}")
    tab.evaluate(SHORT_SEARCHES)
    with watching(tab, home) as faults:
        yield tab
    tab.unroute_all(behavior="ignoreErrors")
    tab.goto("about:blank")  # or it would go on asking for a server that has stopped
    assert faults == []


@pytest.fixture
def visitor(browser, host):
    """A page in a new profile. It stands at a file of `host`, and has not opened the site."""
    with new_context(browser) as context:
        page = context.new_page()
        page.goto(f"{host.url}licences.txt")
        page.evaluate(SHORT_SEARCHES)
        host.asked.clear()
        with watching(page, host.url) as faults:
            yield page
    assert faults == []


@pytest.fixture
def other_tab(page):
    with page.context.new_page() as other:
        other.goto(page.url)
        yield other


@pytest.fixture
def disk(monkeypatch):
    """No record can be saved while `disk.full` is set."""
    state, save = SimpleNamespace(full=False), Record.save

    def saving(record, path):
        if state.full:
            raise OSError(errno.ENOSPC, "No space left on device")
        save(record, path)

    monkeypatch.setattr(Record, "save", saving)
    return state
