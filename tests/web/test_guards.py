import gzip
import json
import socket
import time
from contextlib import ExitStack
from threading import Event

import pytest

import solver
from solver._web import guards
from solver._web.guards import HEADERS, MAX_BODY
from solver._web.requests import MAX_SEARCHES, Searches
from solver._web.server import PREFIX
from solver._web.views import STATIC
from web.client import Refused
from web.games import saved, shelve, splendor

OPENING = str(solver.new(seed=1))


def status(client, *request, **more):
    """Also checks what every answer must have, and every refusal."""
    with client.send(*request, **more) as response:
        assert {name: response.headers[name] for name in HEADERS} == HEADERS
        assert response.status == 200 or list(json.loads(response.read())) == ["error"]
        return response.status


def test_it_listens_on_loopback_only(client):
    assert client.server.socket.getsockname()[0] == "127.0.0.1"


def test_the_page_comes_with_a_strict_policy(client):
    with client.send("GET", "/") as response:
        policy = response.headers["Content-Security-Policy"]
        assert b"<title>" in response.read()
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_every_file_of_the_page_is_served(client):
    # The browser needs no type declarations, and the server adds to index.html.
    files = [path for path in STATIC.rglob("*.*") if path.suffix not in (".ts", ".html")]
    for path in files:
        with client.send("GET", f"/{path.relative_to(STATIC).as_posix()}") as response:
            assert response.read() == path.read_bytes()
    with client.send("GET", "/main.js?fresh") as response:
        assert response.headers["Content-Type"] == "text/javascript; charset=utf-8"


def test_each_games_folder_is_linked_in(client):
    with client.send("GET", "/") as index, client.send("GET", "/games/folders.js") as modules:
        links, exports = index.read().decode(), modules.read().decode()
    for game in solver.GAMES:
        assert f'<link rel="stylesheet" href="games/{game}/style.css">' in links
        assert f'"./{game}/game.js"' in exports


@pytest.mark.slow
@pytest.mark.parametrize(
    "path",
    [
        *("/../server.py", "/%2e%2e/server.py", "/..%2fserver.py", "/..\\server.py", "/styles/"),
        *("/styles/../../server.py", "/main.js%00", f"{STATIC}/main.js", PREFIX + "setup"),
    ],
)
def test_nothing_else_is_served(client, path):
    assert status(client, "GET", path) == 404


@pytest.mark.slow
@pytest.mark.parametrize(
    "host", ["other.invalid:{}", "localhost.other.invalid:{}", "", "localhost", "localhost:1"]
)
def test_another_host_name_is_refused(client, host):
    headers = {"Host": host.format(client.server.port)}
    headers["Origin"] = f"http://{headers['Host']}"
    assert status(client, "GET", "/", headers=headers) == 403
    assert status(client, "POST", PREFIX + "setup", b"{}", headers) == 403


@pytest.mark.slow
@pytest.mark.parametrize(
    "headers", [{"Host": None}, *({"Content-Length": size} for size in ("-1", "two", "9" * 30))]
)
def test_what_is_not_http_is_refused_quietly(client, headers, caplog):
    assert status(client, "GET", "/", headers=headers) == 400
    assert status(client, "POST", PREFIX + "setup", None, headers) == 400
    assert caplog.text == ""


def test_other_routes_and_methods_are_refused(client):
    for path in ("/setup", "/", PREFIX + "nothing", PREFIX + "setup/"):
        assert status(client, "POST", path, b"{}") == 404
    assert status(client, "OPTIONS", PREFIX + "setup") == 501


def test_localhost_is_this_host_too(client):
    host = f"localhost:{client.server.port}"
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert status(client, "POST", PREFIX + "setup", b"{}", headers) == 200


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["http://other.invalid", "http://127.0.0.1", "null", None])
def test_another_origin_changes_nothing(client, folder, origin):
    body = json.dumps({"seat": 1, "level": 1}).encode()
    assert status(client, "POST", PREFIX + "start", body, {"Origin": origin}) == 403
    assert not folder.exists()


def test_a_form_is_refused(client):
    assert status(client, "POST", PREFIX + "setup", b"{}", {"Content-Type": "text/plain"}) == 415


def test_size_is_limited(client):
    assert status(client, "POST", PREFIX + "setup", b"{}".ljust(MAX_BODY)) == 200
    assert status(client, "POST", PREFIX + "setup", b"{}".ljust(MAX_BODY + 1)) == 413
    assert status(client, "POST", PREFIX + "setup", b"{}".ljust(8 * MAX_BODY)) == 413


@pytest.mark.slow
@pytest.mark.parametrize(("size", "expected"), [(MAX_BODY, 200), (MAX_BODY + 1, 413)])
def test_size_is_limited_in_chunks_too(client, size, expected):
    chunks = b"{}", b" " * (size - 2), b""
    body = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)
    headers = {"Content-Length": None, "Transfer-Encoding": "chunked"}
    assert status(client, "POST", PREFIX + "setup", body, headers) == expected


def test_size_must_be_given(client):
    assert status(client, "POST", PREFIX + "setup", None, {"Content-Length": None}) == 411


@pytest.mark.parametrize("sent", [b"", b"GET / HTTP/1.1\r\nHo"])
@pytest.mark.slow
def test_a_silent_connection_is_dropped(client, monkeypatch, sent):
    monkeypatch.setattr(guards, "READ_TIMEOUT", 0.5)
    with socket.create_connection(client.address, timeout=15) as silent:
        silent.sendall(sent)
        assert silent.recv(1) == b""


@pytest.mark.slow
def test_a_body_that_never_arrives_is_given_up_on(client, monkeypatch):
    monkeypatch.setattr(guards, "READ_TIMEOUT", 0.5)
    assert status(client, "POST", PREFIX + "setup", b"{", {"Content-Length": 2}) == 408


@pytest.mark.slow
def test_an_answer_may_take_longer_than_a_request_may(client, monkeypatch):
    monkeypatch.setattr(guards, "READ_TIMEOUT", 0.5)
    assert client.ask("analyse", position=OPENING, time=1)["seconds"] > 0.5


def test_an_internal_error_is_told_only_to_the_terminal(client, monkeypatch, capsys):
    def broken(*_, **__):
        raise RuntimeError("a hidden card")

    monkeypatch.setattr(solver, "new", broken)
    assert status(client, "POST", PREFIX + "deal", b"{}") == 500
    with pytest.raises(Refused, match="The engine failed"):
        client.ask("deal")
    assert "hidden" not in client.heard[-1] and "a hidden card" in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize(
    ("route", "fields", "field"),
    [
        ("game", {}, "name"),
        ("start", {"seat": 3, "level": 1}, "seat"),
        ("start", {"seat": 1, "level": 9}, "level"),
        ("start", {"seat": 1, "level": 1, "players": 5}, "players"),
        ("position", {"position": OPENING, "seat": 3}, "seat"),
        ("retry", {"position": OPENING, "move": "take wug", "best": "take y"}, "best"),
        ("review", {}, "name"),
        ("review", {"name": "game", "depth": 1.5}, "depth"),
        ("migrate_review", {"review": {"turns": [{}]}}, "review"),
        ("decode", {"data": "?"}, "data"),
        ("stop", {"serial": -1}, "serial"),
    ],
)
def test_an_error_begins_with_its_field(client, route, fields, field):
    with pytest.raises(Refused, match=f"^{field}: "):
        client.ask(route, **fields)


@pytest.mark.slow
@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_request_is_one_json_object(client, body):
    with pytest.raises(Refused, match="one JSON object"):
        client.finish(client.send("POST", PREFIX + "position", body))


@pytest.mark.slow
@pytest.mark.parametrize("seconds", [61, 1e999, float("nan"), 0, -1, "1", True])
def test_thinking_time_is_limited(client, seconds):
    with pytest.raises(Refused, match=r"^time: "):
        client.ask("analyse", position=OPENING, time=seconds)


@pytest.mark.slow
@pytest.mark.parametrize("odd", [None, 1.5, [], "", "\ud800\0", "../x", 10**30], ids=range(7))
def test_no_field_of_any_route_can_make_the_engine_fail(client, folder, odd):
    shelve(folder, OPENING)
    good = {
        **{"position": OPENING, "move": "take wug", "best": "take wuk", "record": OPENING},
        **{"name": "game", "game": "splendor", "players": 2, "rules": "", "seat": 1, "level": 1},
        **{"data": "", "page": "a", "serial": 1},
    }
    for route in client.routes.by_name:
        for field in good:
            with client.begin(route, **good | {field: odd}, time=0.001) as response:
                assert response.status in (200, 400), (route, field)
                assert b"The engine failed" not in response.read(), (route, field)


def long_search(client, **ticket):
    """Returns once the search has reported some progress."""
    response = client.begin("analyse", position=OPENING, time=60, **ticket)
    assert json.loads(response.readline())["progress"]["moves"]
    return response


@pytest.mark.slow
def test_a_new_request_cancels_the_search_that_it_replaces(client):
    first = long_search(client, page="a", serial=1)
    client.ask("analyse", position=OPENING, time=0.01, page="a", serial=2)
    assert client.finish(first)["seconds"] < 45


@pytest.mark.slow
def test_a_page_that_leaves_cancels_its_search(client):
    long_search(client).close()
    client.wait_until_idle()


def test_a_page_that_leaves_cancels_its_bot_which_sends_no_progress(client, folder):
    shelve(folder, splendor(), "take wug", level=8)
    body, host = json.dumps({"name": "game", "time": 60}), client.server.hosts[0]
    with socket.create_connection(client.address, timeout=50) as page:
        page.sendall(
            f"POST {PREFIX}bot HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{host}\r\n"
            f"Authorization: Bearer {client.key}\r\n"
            f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
        )
        deadline = time.monotonic() + 40
        while not len(client.server.searches):
            assert time.monotonic() < deadline
            time.sleep(0.01)
    client.wait_until_idle()
    assert len(saved(folder).mainline()) == 1


@pytest.mark.slow
def test_a_fifth_search_cancels_the_oldest(client):
    with ExitStack() as pages:
        first, *_ = [pages.enter_context(long_search(client, page=page)) for page in "abcde"]
        assert client.finish(first)["seconds"] < 45
        assert len(client.server.searches) == MAX_SEARCHES


def test_a_cancelled_bot_plays_nothing(client, folder):
    shelve(folder, splendor(), "take wug", level=8)
    body = json.dumps({"name": "game", "time": 60, "page": "a", "serial": 1}).encode()
    with client.server.searches.begin("a", 2, Event()):
        client.finish(client.send("POST", PREFIX + "bot", body))
    assert len(saved(folder).mainline()) == 1


def cancelled(tickets):
    searches, events = Searches(), [Event() for _ in tickets]
    with ExitStack() as running:
        for ticket, event in zip(tickets, events, strict=True):
            running.enter_context(searches.begin(*ticket, event))
        return [event.is_set() for event in events]


def test_only_the_newest_request_of_a_page_survives():
    assert cancelled([("a", 1), ("b", 1), ("a", 3), ("a", 2)]) == [True, False, False, True]


def test_many_pages_cannot_pile_up_searches():
    tickets = [(str(page), 1) for page in range(MAX_SEARCHES + 2)]
    assert cancelled(tickets) == [True, True] + [False] * MAX_SEARCHES


def test_a_packed_request_is_limited_once_unpacked(client):
    def packed(body):
        return status(client, "POST", PREFIX + "setup", body, {"Content-Encoding": "gzip"})

    assert packed(gzip.compress(b"{}".ljust(guards.MAX_DECOMPRESSED))) == 200
    assert packed(gzip.compress(b"{}".ljust(guards.MAX_DECOMPRESSED + 1))) == 413
    assert packed(b"{}") == 400
