import errno
import os
import random
import shutil
from types import SimpleNamespace

import pytest

from solver import Record
from solver._web import reviews
from solver._web.guards import new_key
from solver._web.routes import Routes
from web.client import Client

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
KEY = new_key()
# As in a browser that has opened the printed address, even after a test has cleared its storage.
KNOWN_KEY = f"""if (location.host) localStorage["solver.1.key"] = JSON.stringify("{KEY}");"""
PATIENCE = 60_000  # milliseconds; only a failing test waits this long


@pytest.hookimpl(tryfirst=True)  # before -m selects
def pytest_collection_modifyitems(items):
    for item in items:
        if "chromium" in item.fixturenames:
            item.add_marker(pytest.mark.slow)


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
def folder(tmp_path):
    return tmp_path / "games"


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


@pytest.fixture(scope="package")
def chromium():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the browser tests need `chromium` on PATH (Debian: apt install chromium)")
    return path


# Playwright keeps an event loop running in this thread, which other packages' tests must not meet.
@pytest.fixture(scope="package")
def tab(chromium):
    """One for the whole run, since starting a renderer costs more than most tests."""
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=PATIENCE)
    # Chromium hangs under the sanitizer that a checked run preloads.
    plain = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(
            executable_path=chromium, args=CHROMIUM_FLAGS, env=plain
        )
        # Fewer pixels to paint without a GPU; the layout is the same.
        context = launched.new_context(
            device_scale_factor=0.25, permissions=["clipboard-read", "clipboard-write"]
        )
        context.add_init_script(SHORT_PAUSES)
        context.add_init_script(KNOWN_KEY)
        yield context.new_page()
        launched.close()


@pytest.fixture
def page(tab, client):
    """Fails the test on a script error, a breach of the content policy, or a foreign request."""
    faults = []

    def logged(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    def failed(error):
        faults.append(error.stack)

    def sent(request):
        if f"{client.origin}/" not in request.url:
            faults.append(request.url)

    tab.set_default_timeout(PATIENCE)
    tab.set_viewport_size({"width": 1280, "height": 800})
    tab.emulate_media(color_scheme="light", reduced_motion="reduce")
    tab.context.clear_cookies()  # each server sets its own
    tab.goto(f"{client.origin}/icon.svg?key={client.key}")
    tab.evaluate(SHORT_SEARCHES)
    listeners = {"console": logged, "pageerror": failed, "request": sent}
    for event, listener in listeners.items():
        tab.on(event, listener)
    yield tab
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    tab.unroute_all(behavior="ignoreErrors")
    tab.goto("about:blank")  # or it would go on asking for a server that has stopped
    assert faults == []


@pytest.fixture
def other_tab(page):
    with page.context.new_page() as other:
        other.set_default_timeout(PATIENCE)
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
