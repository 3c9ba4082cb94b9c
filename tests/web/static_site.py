"""Hosts the static build as a plain file server would, and reaches the games that it stores."""

import mimetypes
import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest

SUB_PATH = "/some/where/"
_SITE = pytest.param("site", marks=pytest.mark.site)
# These choose what the `page` fixture opens. Without either, it is the server.
on_both_builds = pytest.mark.parametrize("build", ["server", _SITE])
on_the_site = pytest.mark.parametrize("build", [_SITE])

# This spells out the format in which users' browsers hold their games, so it must go on working.
EXCHANGE_GAMES = """async (written) => {
    const result = (request) => new Promise((resolve, reject) => {
        request.onsuccess = () => resolve(request.result);
        request.onerror = () => reject(request.error);
    });
    const opening = indexedDB.open("solver", 1);
    opening.onupgradeneeded = () =>
        ["data", "cache"].map((s) => opening.result.createObjectStore(s));
    const database = await result(opening);
    const store = database.transaction("data", "readwrite").objectStore("data");
    for (const [name, text] of Object.entries(written)) {
        const [path, bytes] = [`games/${name}`, new TextEncoder().encode(text)];
        store.delete(IDBKeyRange.bound([path], [path, []]));
        store.put({ bytes, modified: Date.now() }, [path, Math.random()]);
    }
    const [keys, files] = await Promise.all([store.getAllKeys(), store.getAll()].map(result));
    await new Promise((oncomplete, onabort) =>
        Object.assign(store.transaction, { oncomplete, onabort }));
    database.close();
    const texts = keys.map(([path], index) => [path, new TextDecoder().decode(files[index].bytes)]);
    return texts.filter(([path]) => path.startsWith("games/"));
}"""


def read_site(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def stored_games(page, written=None):
    """The text of each game in the browser, by file name, after adding or replacing some."""
    texts = page.evaluate(EXCHANGE_GAMES, written or {})
    return {path.removeprefix("games/"): text for path, text in texts}


class Host(ThreadingHTTPServer):
    """Serves files under a sub-path, with no compression and no special header."""

    request_queue_size = 128

    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files = files
        self.origin = f"http://127.0.0.1:{self.server_port}"
        self.url = self.origin + SUB_PATH
        self.asked = []  # the files' names
        self.faults = {}  # from a part of a name to "drop", "cut", "damage" or an Event to wait for
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def server_close(self):
        self.shutdown()
        super().server_close()

    def handle_error(self, request, client_address):
        """A browser may hang up at any time."""


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        host = self.server
        name = urlsplit(self.path).path.removeprefix(SUB_PATH) or "index.html"
        host.asked.append(name)
        fault = next((fault for part, fault in list(host.faults.items()) if part in name), None)
        if isinstance(fault, threading.Event):
            fault.wait()
        if fault == "drop":
            return
        if (content := host.files.get(name)) is None:
            self.send_error(404)
            return
        half = len(content) // 2
        self.send_response(200)
        self.send_header("Content-Type", mimetypes.guess_type(name)[0] or "text/plain")
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        faulty = {"cut": content[:half], "damage": content[:half].ljust(len(content))}
        self.wfile.write(faulty.get(fault, content))

    def log_message(self, *_):
        pass


class MirroredFolder(os.PathLike):
    """Stands for the games folder. Before each use, it and the browser exchange their changes."""

    def __init__(self, path):
        self._path, self._known, self.page = path, {}, None
        path.mkdir()

    def exchange(self):
        here = {path.name: path.read_text("utf-8") for path in self._path.glob("*.txt")}
        self._known = stored_games(self.page, dict(here.items() - self._known.items()))
        for name in here.keys() - self._known.keys():
            (self._path / name).unlink()
        for name, text in self._known.items() - here.items():
            (self._path / name).write_text(text, "utf-8")
        return self._path

    def __fspath__(self):
        return str(self._path)

    def __truediv__(self, name):
        return self.exchange() / name

    def __getattr__(self, name):
        return getattr(self.exchange(), name)


# Notes each request and answer in `traffic`, and defines `ask`, which bypasses the screens.
LISTEN = """() => {
    const [post, answers] = [Worker.prototype.postMessage, new Map()];
    let [worker, lastId] = [null, 0];
    window.traffic = [];
    const hear = ({ data: { kind, id, text, last } }) => {
        const request = kind === "line" && traffic.find((each) => each.id === id);
        if (!request) return;
        request.lines++;
        if (last) Object.assign(request, JSON.parse(text), { answered: performance.now() });
        if (last) answers.get(id)?.(request);
    };
    Worker.prototype.postMessage = function (message) {
        (worker = this).addEventListener("message", hear);
        if (message.route) traffic.push({ ...message, sent: performance.now(), lines: 0 });
        post.call(this, message);
    };
    window.ask = (route, fields = {}) => new Promise((resolve) => {
        answers.set(--lastId, resolve);
        worker.postMessage({ kind: "request", id: lastId, route, body: JSON.stringify(fields) });
    });
    dispatchEvent(new Event("hashchange")); // a request of the page's own gives away the worker
}"""
