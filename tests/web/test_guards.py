import json
import socket

import pytest

import solver
from solver._web import server as server_module
from solver._web.searches import MAX_SEARCHES, Searches
from solver._web.server import MAX_BODY, PREFIX, STATIC
from web.client import Refused
from web.games import saved, shelve, splendor

OPENING = str(solver.new(seed=1))


def status(client, *request, **more):
    with client.send(*request, **more) as response:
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
    for path in filter(lambda path: path.is_file(), STATIC.rglob("*")):
        with client.send("GET", f"/{path.relative_to(STATIC).as_posix()}") as response:
            assert response.read() == path.read_bytes()


@pytest.mark.parametrize(
    "path",
    [
        *("/../server.py", "/%2e%2e/server.py", "/..%2fserver.py", "/..\\server.py", "/styles/"),
        *("/styles/../../server.py", "/main.js%00", f"{STATIC}/main.js", PREFIX + "setup"),
    ],
)
def test_nothing_else_is_served(client, path):
    assert status(client, "GET", path) == 404


@pytest.mark.parametrize("host", ["other.invalid:{}", "localhost.other.invalid:{}", "", None])
def test_another_host_name_is_refused(client, host):
    headers = {"Host": host and host.format(client.server.port)}
    headers["Origin"] = f"http://{headers['Host']}"
    assert status(client, "GET", "/", headers=headers) == 403
    assert status(client, "POST", PREFIX + "setup", b"{}", headers) == 403


def test_localhost_is_this_host_too(client):
    host = f"localhost:{client.server.port}"
    headers = {"Host": host, "Origin": f"http://{host}"}
    assert status(client, "POST", PREFIX + "setup", b"{}", headers) == 200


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


@pytest.mark.parametrize("length", [None, "-1", "two", "9" * 30])
def test_size_must_be_given(client, length):
    assert status(client, "POST", PREFIX + "setup", None, {"Content-Length": length}) == 411


def test_a_silent_connection_is_dropped(client, monkeypatch):
    monkeypatch.setattr(server_module._Handler, "timeout", 0.05)
    with socket.create_connection(client.server.server_address, timeout=50) as silent:
        assert silent.recv(1) == b""


@pytest.mark.parametrize("body", [b"", b"[]", b"{", b"\xff", b"[" * 100_000], ids=range(5))
def test_a_request_is_one_json_object(client, body):
    with pytest.raises(Refused, match="one JSON object"):
        client.finish(client.send("POST", PREFIX + "position", body))


@pytest.mark.parametrize("seconds", [61, 1e999, float("nan"), 0, -1, "1", True])
def test_thinking_time_is_limited(client, seconds):
    with pytest.raises(Refused, match=r"^time: "):
        client.ask("analyse", position=OPENING, time=seconds)


@pytest.mark.parametrize("odd", [None, 1.5, [], "", "\ud800\0", "../x", 10**30], ids=range(7))
def test_no_field_of_any_route_can_make_the_engine_fail(client, folder, odd):
    shelve(folder, OPENING)
    good = {
        **{"position": OPENING, "move": "take wug", "best": "take wuk", "record": OPENING},
        **{"name": "game", "game": "splendor", "players": 2, "rules": "", "seat": 1, "level": 1},
        **{"data": "", "page": "a", "serial": 1},
    }
    for route in client.server.routes:
        for field in good:
            with client.begin(route, **good | {field: odd}, time=0.001) as response:
                assert response.status in (200, 400), (route, field)
                assert b"The engine failed" not in response.read(), (route, field)


def long_search(client, **ticket):
    """Returns once the search has reported some progress."""
    response = client.begin("analyse", position=OPENING, time=60, **ticket)
    assert json.loads(response.readline())["progress"]["moves"]
    return response


def test_a_new_request_cancels_the_search_that_it_replaces(client):
    first = long_search(client, page="a", serial=1)
    client.ask("analyse", position=OPENING, time=0.01, page="a", serial=2)
    assert client.finish(first)["seconds"] < 45


def test_a_page_that_leaves_cancels_its_search(client):
    long_search(client).close()
    client.wait_until_idle()


def test_a_cancelled_bot_plays_nothing(client, folder):
    shelve(folder, splendor(), "take wug", level=8)
    body = json.dumps({"name": "game", "time": 60, "page": "a", "serial": 1}).encode()
    with client.server.searches.begin("a", 2):
        client.finish(client.send("POST", PREFIX + "bot", body))
    assert len(saved(folder).entries) == 1


def test_only_the_newest_request_of_a_page_survives():
    searches = Searches()
    with (
        searches.begin("a", 1) as old,
        searches.begin("b", 1) as other_page,
        searches.begin("a", 3) as newest,
        searches.begin("a", 2) as overtaken,
    ):
        cancelled = [event.is_set() for event in (old, other_page, newest, overtaken)]
    assert cancelled == [True, False, False, True]


def test_many_pages_cannot_pile_up_searches():
    searches = Searches()
    held = [searches.begin(str(page), 1) for page in range(MAX_SEARCHES + 2)]
    events = [search.__enter__() for search in held]
    assert [event.is_set() for event in events] == [True, True] + [False] * MAX_SEARCHES
