"""Drives the system's Firefox by its own protocol, Marionette. Playwright cannot drive it."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

PATIENCE = 120  # seconds; only a failing test waits this long
# Any free port, and no JSPI, which some browsers lack.
PREFERENCES = """
user_pref("marionette.port", 0);
user_pref("javascript.options.wasm_js_promise_integration", false);
"""


@contextmanager
def start_firefox(path, profile, environment):
    profile.mkdir()
    (profile / "user.js").write_text(PREFERENCES)
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", str(profile)]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, env=environment | {"HOME": str(profile)}, **quiet) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = int(wait_for(lambda: port_file.exists() and port_file.read_text()))
            with socket.create_connection(("127.0.0.1", port), 2 * PATIENCE) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        timeouts = {"implicit": 1000 * PATIENCE, "script": 1000 * PATIENCE}
        self.send("NewSession", timeouts=timeouts)
        self.send("SetWindowRect", width=1280, height=900)

    def _receive(self):
        length = b""
        while not length.endswith(b":"):
            byte = self._stream.read(1)
            assert byte, "Firefox has closed"
            length += byte
        return json.loads(self._stream.read(int(length[:-1])))

    def send(self, command, **parameters):
        message = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert not error, f"{command} {parameters}: {error['message']}"
        return result.get("value") if isinstance(result, dict) else result

    def goto(self, url):
        self.send("Navigate", url=url)

    def evaluate(self, function, argument=None):
        script = f"return ({function})(arguments[0])"
        return self.send("ExecuteScript", script=script, args=[argument])

    def find(self, xpath):
        """Waits for the element."""
        (reference,) = self.send("FindElement", using="xpath", value=xpath).values()
        return reference

    def click(self, xpath):
        self.send("ElementClick", id=self.find(xpath))
