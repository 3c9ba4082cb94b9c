"""Asks a test's own server as the page would."""

import json
import threading
import time
from http.client import HTTPConnection
from typing import get_type_hints

import msgspec

from solver._web.server import PREFIX, Server


class Refused(Exception):
    pass


class Client:
    def __init__(self, port, routes, key):
        self.key = key
        self.routes, self.server = routes, Server(port, routes, self.key)
        self.origin = f"http://{self.server.hosts[0]}"
        self.address = self.server.socket.getsockname()
        self.heard = []  # every answer's text
        sockets = [self.server.socket]
        self._thread = threading.Thread(target=self.server.run, args=[sockets], daemon=True)
        self._thread.start()

    def stop(self):
        self.server.should_exit = True
        self._thread.join(40)
        assert not self._thread.is_alive()

    def wait_until_idle(self):
        """Fails well before a search of 60 seconds would have ended by itself."""
        deadline = time.monotonic() + 40
        while len(self.server.searches):
            assert time.monotonic() < deadline
            time.sleep(0.01)

    def send(self, method, path, body=None, headers=None):
        """A header given as None is left out."""
        usual = {
            "Host": self.server.hosts[0],
            "Origin": self.origin,
            "Authorization": f"Bearer {self.key}",
            "Content-Type": "application/json",
            "Content-Length": len(body or b""),
        }
        connection = HTTPConnection(*self.address, timeout=50)
        connection.putrequest(method, path, skip_host=True)
        for name, value in (usual | (headers or {})).items():
            if value is not None:
                connection.putheader(name, value)
        connection.endheaders(body)
        return connection.getresponse()

    def begin(self, route, **fields):
        return self.send("POST", PREFIX + route, json.dumps(fields).encode())

    def finish(self, response):
        with response:
            self.heard.append(response.read().decode())
        last = json.loads(self.heard[-1].splitlines()[-1])
        if "error" in last:
            raise Refused(last["error"])
        return last["result"]

    def ask(self, route, **fields):
        """Also checks the answer against the type from which the page's own is generated."""
        result = self.finish(self.begin(route, **fields))
        msgspec.convert(result, get_type_hints(self.routes.by_name[route])["return"])
        return result

    def move(self, text, name="game"):
        position = self.ask("game", name=name)["view"]["text"]
        return self.ask("move", name=name, move=text, position=position)
