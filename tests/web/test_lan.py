"""`solver serve --lan`: its key, and a phone on another host."""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import segno

from solver._web.guards import NO_KEY, loopback_key
from web.conftest import CHROMIUM_FLAGS
from web.games import saved

LAPTOP, PHONE = "192.168.77.2", "192.168.77.3"
FETCH = """import sys, http.client
connection = http.client.HTTPConnection(sys.argv[1], timeout=50)
connection.request("GET", "/?key=" + sys.argv[2])
print(connection.getresponse().status)"""


@pytest.fixture
def hosts():
    """Two new network namespaces, joined only to each other. Gives what runs a program in each."""

    def ip(line, check=True):
        return subprocess.run(["ip", *line.split()], capture_output=True, check=check)

    names = [f"solver-{os.getpid()}-{host}" for host in ("laptop", "phone")]
    with ExitStack() as stack:
        for name in names:
            if not shutil.which("ip") or ip(f"netns add {name}", check=False).returncode:
                pytest.skip("needs Linux, `ip`, and the right to make network namespaces")
            stack.callback(ip, f"netns delete {name}")
        ip(f"-n {names[0]} link add wire type veth peer name wire netns {names[1]}")
        for name, address in zip(names, (LAPTOP, PHONE), strict=True):
            # An IPv6 address would come seconds later, and Chromium drops its requests on a change.
            ip(f"-n {name} link set wire addrgenmode none")
            for line in (
                f"address add {address}/24 dev wire",
                "link set wire up",
                "link set lo up",
            ):
                ip(f"-n {name} {line}")
        yield [["ip", "netns", "exec", name, sys.executable] for name in names]


@pytest.fixture
def serve_there(hosts, folder):
    with ExitStack() as stack:

        def start(*options):
            line = [*hosts[0], "-m", "solver", "serve", "--no-browser", "--folder", folder]
            pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "encoding": "utf-8"}
            server = stack.enter_context(subprocess.Popen([*line, *options], **pipes))
            stack.callback(server.kill)
            return server

        yield start


def fetch(python, host):
    """Asks with the key that lasts."""
    line = [*python, "-c", FETCH, host, loopback_key().key]
    return subprocess.run(line, capture_output=True, text=True)


@pytest.mark.slow
def test_by_default_another_host_cannot_connect(hosts, serve_there):
    assert serve_there().stdout.readline() == f"http://127.0.0.1:8765/?key={loopback_key().key}\n"
    assert fetch(hosts[0], "127.0.0.1:8765").stdout == "200\n"
    assert "ConnectionRefusedError" in fetch(hosts[1], f"{LAPTOP}:8765").stderr


def test_a_phone_opens_the_printed_address_and_enters_a_turn(hosts, serve_there, folder, chromium):
    server = serve_there("--lan")
    address = server.stdout.readline().strip()
    key = re.fullmatch(rf"http://{LAPTOP}:8765/\?key=([0-9a-f]{{32}})", address)[1]
    assert fetch(hosts[0], "127.0.0.1:8765").stdout == "403\n"
    line = [*hosts[1], Path(__file__).with_name("phone.py"), address, chromium, *CHROMIUM_FLAGS]
    plain = {name: value for name, value in os.environ.items() if name != "LD_PRELOAD"}
    run = subprocess.run([*line, "--no-proxy-server"], capture_output=True, text=True, env=plain)
    assert run.returncode == 0, run.stderr
    seen = json.loads(run.stdout)
    assert (seen["without key"], seen["told"]) == (403, NO_KEY)
    assert seen["link"].startswith(f"http://{LAPTOP}:8765/#study/") and key not in seen["link"]
    assert [str(node) for node in saved(folder).mainline()] == ["take wug"]
    server.terminate()
    wanted = [list(row) for row in segno.make_qr(address).matrix_iter(border=2)]
    assert dark_modules(server.communicate()[1])[: len(wanted)] == wanted


def dark_modules(printed):
    """A character is two modules, one above the other, and its ink is light."""
    rows = [line for line in printed.splitlines() if line and set(line) <= set("█▀▄ ")]
    return [[int(cell in dark) for cell in row] for row in rows for dark in ("▄ ", "▀ ")]
