"""`solver serve` itself."""

import json
import re
import signal
import socket
import subprocess
import sys
from contextlib import ExitStack
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from arena.processes import POLITELY, WINDOWS, start, stop

from web.games import splendor

SERVE = ["-m", "solver", "serve", "--port", "0", "--no-browser"]
BY_SIGNAL = 3 if WINDOWS else -signal.SIGTERM  # the status after a signal that is raised again


@pytest.mark.parametrize("text", ["game = ", "format = 1", 'game = "glass"', 'game = "chess"'])
def test_a_bad_set_stops_the_command(command, tmp_path, text):
    (path := tmp_path / "set.toml").write_text(text)
    result = command("serve", "--port", 0, "--no-browser", "--components", path)
    assert result.exit_code == 2 and result.stderr.startswith("Error: ")


def test_a_busy_port_gets_a_clear_message(command, client):
    result = command("serve", "--port", client.server.port, "--no-browser")
    assert result.exit_code == 2
    assert f"{client.server.port} is in use" in result.stderr and "--port 0" in result.stderr


@pytest.mark.parametrize("arguments", [["--help"], ["serve", "--help"]])
def test_help_does_not_import_the_server(arguments):
    line = [sys.executable, "-X", "importtime", "-m", "solver", *arguments]
    imports = subprocess.run(line, capture_output=True, text=True, check=True).stderr
    assert "click" in imports and not re.search("starlette|uvicorn", imports)


@pytest.mark.parametrize("how", POLITELY)
@pytest.mark.slow
def test_it_prints_its_address_keeps_quiet_and_stops_while_busy(folder, how):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with ExitStack() as stack:
        process = start([sys.executable, *SERVE, "--folder", folder], how, **pipes)
        stack.enter_context(process)
        stack.callback(process.kill)
        address = process.stdout.readline()
        found = re.fullmatch(r"(http://127\.0\.0\.1:(\d+))/(\?key=\w+)\n", address)
        origin, fetch = found[1], build_opener(ProxyHandler({})).open
        assert b"<title>" in stack.enter_context(fetch(address)).read()
        stalled = stack.enter_context(socket.create_connection(("127.0.0.1", int(found[2]))))
        stalled.sendall(b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n{")
        body = json.dumps({"position": splendor(), "time": 60}).encode()
        headers = {"Origin": origin, "Content-Type": "application/json"}
        request = Request(f"{origin}/_page/analyse{found[3]}", body, headers)
        search = stack.enter_context(fetch(request))
        assert b"progress" in search.readline()
        stop(process, how)
        # Sooner than the stalled request would be given up on, or the search end.
        said = process.communicate(timeout=15)
    assert said == ("", f"Games are saved in {folder}. Ctrl-C stops the server.\n")
    assert process.returncode == (0 if how == "interrupt" else BY_SIGNAL)
