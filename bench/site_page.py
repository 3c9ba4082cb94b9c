"""Measures the static site as a visitor meets it: its start, its waits during searches, its memory.

    .ci/site DIR && python bench/site_page.py DIR chromium firefox

While each long request runs, Stop's request and a saved move are timed again and again. Memory is
the peak of what the tab's process alone holds (RssAnon and RssShmem), so this needs Linux.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from statistics import median

import solver

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from terminal.games import self_play
from web.conftest import CHROMIUM_FLAGS
from web.firefox import start_firefox
from web.static_site import LISTEN, Host, read_site, stored_games

# Milliseconds from the navigation until the element is there; more, if it came before this ran.
APPEARS = """async (selector) => {
    while (!document.querySelector(selector)) await new Promise((go) => setTimeout(go, 5));
    return performance.now();
}"""
WAITS_DURING = """async ([route, fields]) => {
    const timed = async (route, fields) => {
        const answer = await ask(route, fields);
        if (answer.error) throw new Error(answer.error);
        return { result: answer.result, wait: answer.answered - answer.sent };
    };
    const name = (await timed("start", { seat: 1, level: 1 })).result;
    const position = (await timed("game", { name })).result.view.text;
    const [long, stops, moves] = [timed(route, { ...fields, page: "long" }), [], []];
    let running = true;
    long.finally(() => (running = false));
    for (let round = 0; running; round++) {
        stops.push((await timed("stop", {})).wait);
        if (round % 20 === 10) {
            moves.push((await timed("move", { name, position, move: "take wug" })).wait);
            await timed("undo", { name });
        }
        await new Promise((go) => setTimeout(go, 30));
    }
    return [(await long).wait, stops, moves];
}"""


class Chromium:
    """Driven through its debugging pipe. Under Playwright, a tab keeps a copy of each download."""

    def __init__(self, process):
        self._process, self._session = process, {}
        target = self._send("Target.createTarget", url="about:blank")
        self._session = self._send("Target.attachToTarget", **target, flatten=True)

    def _send(self, method, **params):
        request = {"id": 1, "method": method, "params": params, **self._session}
        self._process.stdin.write(json.dumps(request).encode() + b"\0")
        self._process.stdin.flush()
        while True:
            message = bytearray()
            while (byte := self._process.stdout.read(1)) not in (b"\0", b""):
                message += byte
            if "id" in (answer := json.loads(message)):
                return answer["result"]

    def goto(self, url):
        self._send("Page.navigate", url=url)

    def evaluate(self, function, argument=None):
        call = f"({function})({json.dumps(argument)})"
        answer = self._send(
            "Runtime.evaluate", expression=call, awaitPromise=True, returnByValue=True
        )
        if "exceptionDetails" in answer:
            raise RuntimeError(answer["result"])
        return answer["result"].get("value")


@contextmanager
def chromium():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        flags = "--headless", "--no-sandbox", "--remote-debugging-pipe", *CHROMIUM_FLAGS
        pipes_as_3_and_4 = 'exec chromium "$@" 3<&0 4>&1 >/dev/null 2>&1'
        command = ["sh", "-c", pipes_as_3_and_4, "sh", *flags, f"--user-data-dir={profile}"]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
            yield Chromium(process)


@contextmanager
def firefox():
    with tempfile.TemporaryDirectory() as folder:
        path, profile = shutil.which("firefox-esr"), Path(folder, "profile")
        with start_firefox(path, profile, dict(os.environ)) as browser:
            yield browser


def tab_megabytes(process):
    """The most that any tab's process holds, among this process and its descendants."""
    sizes, folder = [0], Path(f"/proc/{process}")
    with suppress(OSError):  # it has just ended
        for children in folder.glob("task/*/children"):
            sizes += map(tab_megabytes, children.read_text().split())
        command = (folder / "cmdline").read_text()
        if "--type=renderer" in command or "-isForBrowser" in command:
            lines = (folder / "status").read_text().splitlines()
            own = (line.split()[1] for line in lines if line.startswith(("RssAnon", "RssShmem")))
            sizes.append(sum(map(int, own)) * 1024 / 1e6)
    return max(sizes)


@contextmanager
def sampling_memory():
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.25):
            samples.append(tab_megabytes(os.getpid()))

    threading.Thread(target=sample).start()
    try:
        yield samples
    finally:
        done.set()


def long_requests(game, record, seconds):
    position = next(node.position for node in record.mainline()[10:] if node.position.turn)
    position = position.view(position.turn)
    best, move = (str(ranked.move) for ranked in solver.analyse(position, nodes=2000).moves[:2])
    moves = {"position": str(position), "move": move, "best": best}
    yield "analyse", {"position": str(position), "time": seconds}
    yield "compare", moves | {"time": 2}
    yield "rollouts", moves | {"games": 200, "gap": 0, "margin": 0}
    yield "review", {"name": game, "depth": "normal"}


def visit(page, url, label):
    page.goto(f"{url}licences.txt")
    time.sleep(3)  # a browser that has just started is still busy
    page.goto(url)
    screen, engine = (page.evaluate(APPEARS, part) for part in ("main h2", ".backup"))
    print(f"{label}: first screen {screen:.0f} ms, engine {engine:.0f} ms")
    page.evaluate("() => navigator.serviceWorker.ready.then(() => null)")


def measure_searches(page, seconds):
    records = {game: self_play(game, 1, (4, 4)) for game in solver.GAMES}
    stored_games(page, {f"{game}.txt": str(record) for game, record in records.items()})
    page.evaluate(LISTEN)
    with sampling_memory() as megabytes:
        for game, record in records.items():
            for route, fields in long_requests(game, record, seconds):
                total, stops, moves = page.evaluate(WAITS_DURING, [route, fields])
                print(
                    f"{game:8} {route:8} {total / 1000:5.1f} s: Stop {median(stops):3.0f} ms,",
                    f"at most {max(stops):4.0f}; a move at most {max(moves, default=0):4.0f} ms;",
                    f"{max(megabytes):.0f} MB so far",
                    flush=True,
                )


def main():
    browsers = {"chromium": chromium, "firefox": firefox}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("site", type=Path)
    parser.add_argument("browsers", nargs="+", choices=browsers)
    parser.add_argument("--seconds", type=float, default=10, help="of each analysis")
    arguments = parser.parse_args()
    for name in arguments.browsers:
        print(name)
        with Host(read_site(arguments.site)) as host, browsers[name]() as page:
            visit(page, host.url, "first visit")
            measure_searches(page, arguments.seconds)
            visit(page, host.url, "later visit")


if __name__ == "__main__":
    main()
