"""The key that the server always needs, and the file that keeps it."""

import os
import random
import stat
import sys
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from queue import Queue
from threading import Barrier
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from solver._web import server
from solver._web.guards import NO_KEY, loopback_key, new_key
from solver._web.routes import Routes
from solver._web.server import PREFIX
from web.client import Client
from web.games import shelve, splendor

POSIX = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
START = "POST", PREFIX + "start", b'{"seat": 1, "level": 1}'


@pytest.fixture
def key_file(tmp_path):
    return tmp_path / "data" / "solver" / "server-key"


def test_without_the_key_nothing_is_served_or_done(client, folder):
    requests = [("GET", path, None) for path in ("/", "/main.js", "/icon.svg", "/nothing")]
    for method, path, body in [*requests, START, ("OPTIONS", "/", None)]:
        for wrong in ("", client.key[:-1], client.key + "0", "%C3%A9"):
            cookie = f"solver-{client.server.port}={wrong}"
            headers = {"Cookie": cookie, "Authorization": f"Bearer {wrong}".strip()}
            for query in "", f"?key={wrong}":
                with client.send(method, path + query, body, headers) as response:
                    assert (response.status, response.headers["Set-Cookie"]) == (403, None)
                    assert client.key.encode() not in response.read()
    assert not folder.exists()


def test_the_cookie_which_other_ports_receive_opens_only_the_files_of_the_page(client, folder):
    with client.send("GET", f"/?key={client.key}", None, {"Authorization": None}) as response:
        cookie, *terms = response.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Lax"} <= set(terms) and client.key not in cookie
    headers = {"Cookie": cookie, "Authorization": f"Bearer {cookie.partition('=')[2]}"}
    for request, status in [
        (("GET", "/", None), 200),
        (("GET", f"/?key={new_key()}", None), 403),
        (START, 403),
    ]:
        with client.send(*request, headers) as response:
            assert response.status == status
    assert not folder.exists()


@POSIX
def test_the_key_lasts_in_a_file_that_only_its_owner_can_read(key_file):
    umask = os.umask(0)
    try:
        key, note = loopback_key()
    finally:
        os.umask(umask)
    assert note is None and loopback_key() == (key, None)
    assert (key_file.read_text(), stat.S_IMODE(key_file.stat().st_mode)) == (f"{key}\n", 0o600)


def test_servers_that_start_together_get_one_key():
    together = Barrier(8)

    def start(_):
        together.wait()
        return loopback_key()

    with ThreadPoolExecutor(8) as threads:
        assert set(threads.map(start, range(8))) == {loopback_key()}


def give_away(path):
    if os.geteuid():
        pytest.skip("only the superuser can give a file away")
    os.chown(path, 12345, 12345)


FAULTS = {
    "readable": lambda path: path.chmod(0o640),
    "writable": lambda path: path.chmod(0o602),
    "another's": give_away,
    "link": lambda path: path.symlink_to(path.rename(path.with_name("elsewhere"))),
    "pipe": lambda path: path.unlink() or os.mkfifo(path, 0o600),
    "empty": lambda path: path.write_text(""),
    "short": lambda path: path.write_text("abc"),
}


@POSIX
@pytest.mark.parametrize("fault", FAULTS)
def test_a_key_file_that_cannot_be_trusted_is_replaced(key_file, fault):
    old = loopback_key().key
    FAULTS[fault](key_file)
    key, note = loopback_key()
    assert len(key) == 32 and key != old and str(key_file) in note
    assert loopback_key() == (key, None)
    assert all(key not in path.read_text() for path in key_file.parent.glob("elsewhere"))


def test_a_key_that_cannot_be_saved_serves_for_one_run(key_file):
    key_file.mkdir(parents=True)
    first, second = loopback_key(), loopback_key()
    assert first.key != second.key and "for this run only" in first.note


@pytest.fixture
def run_serve(command, monkeypatch):
    """Runs the command on loopback, and stops it once it has opened a browser."""
    arguments, pages = Queue(), []

    def run(_server, _sockets):
        url = arguments.get(timeout=60)
        path = Path(url2pathname(urlsplit(url).path))
        mode = stat.S_IMODE(path.parent.stat().st_mode)
        pages.append(SimpleNamespace(url=url, path=path, text=path.read_text(), folder_mode=mode))

    monkeypatch.setenv("DISPLAY", ":0")
    monkeypatch.setattr(webbrowser, "open", arguments.put)
    monkeypatch.setattr(server, "EVERY_ADDRESS", server.LOOPBACK)

    def run_command(*options):
        with monkeypatch.context() as patch:
            patch.setattr(server.Server, "run", run)
            return command("serve", "--port", 0, *options).stdout.strip(), pages[-1]

    return run_command


def test_the_printed_key_lasts_except_with_lan(run_serve):
    runs = [], ["--lan"], [], ["--lan"]
    keys = [run_serve(*options)[0].partition("/?key=")[2] for options in runs]
    assert keys[0] == keys[2] == loopback_key().key and len(set(keys)) == 3


@POSIX
def test_the_key_is_not_among_the_arguments_of_the_browser(run_serve):
    address, page = run_serve()
    assert loopback_key().key not in page.url and f"url={address}" in page.text
    assert page.folder_mode == 0o700 and not page.path.parent.exists()


def test_a_browser_is_let_in_once_and_its_bookmark_outlasts_a_restart(tab, run_serve, folder):
    address, opener = run_serve()
    shelve(folder, splendor(), "take wug", "take rr")
    bookmark = address.partition("?")[0] + "#play/game"
    (redirect := folder.with_name("open.html")).write_text(opener.text)
    with tab.context.browser.new_context() as profile:
        for restarted in False, True:
            routes = Routes(folder, (), random.Random(1))
            client = Client(urlsplit(address).port, routes, loopback_key().key)
            try:
                with profile.new_page() as page:
                    if not restarted:
                        assert page.goto(bookmark).status == 403
                        assert page.inner_text("body") == NO_KEY
                        page.goto(redirect.as_uri(), wait_until="commit")
                        page.get_by_text("A new game").wait_for()
                        assert "key" not in page.url
                    page.goto(bookmark)
                    page.get_by_role("button", name="Undo").wait_for()
            finally:
                client.stop()
