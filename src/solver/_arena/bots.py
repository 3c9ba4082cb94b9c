"""Programs that speak the protocol, kept alive between games and never left behind."""

import atexit
import json
import subprocess
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from typing import Any, TypeAlias, cast

from solver._arena.forfeits import Forfeit
from solver._arena.programs import ProcessGroup
from solver._arena.waiting import take
from solver._errors import InputError

MAX_REPLY = 4 << 20  # bytes
LAST_WORDS = 300  # bytes of standard error quoted after a crash
EXIT_SECONDS = 0.5  # for a bot to leave by itself once its input ends
IDLE_SECONDS = 600.0  # a cluster's worker outlives a killed match, and is never told of it


class Bot:
    """One running program."""

    def __init__(self, command: Sequence[str]) -> None:
        self.answered = 0
        self.stopped = False
        self._last_words = b""
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._group = ProcessGroup()
        try:
            self._process = self._group.start(command)
        except OSError as error:
            self._group.kill()
            raise InputError("cmd", f"cannot run {command[0]!r}: {error.strerror}") from None
        # Either pipe can block for ever, so the referee only waits on a queue.
        threading.Thread(target=self._relay, daemon=True).start()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        """The reply, with its id checked."""
        number = self.answered + 1
        self._requests.put(json.dumps({"id": number, **request}).encode() + b"\n")
        try:
            line = take(self._replies, seconds)
        except Empty:
            option = "--grace" if self.answered else "--startup"
            reason = f"gave no answer in {seconds:g} s ({option} allows more)"
            raise Forfeit("timeout", reason) from None
        if not line:
            raise Forfeit("exit", self._obituary())
        reply = _read_reply(line, number)
        self.answered = number
        return reply

    def stop(self, patience: float = 0.0) -> None:
        self.stopped = True
        self._requests.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(patience)
        self._group.kill()
        self._process.kill()
        self._process.wait()

    def _relay(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        with stdout:
            with suppress(OSError), stdin:
                for request in iter(self._requests.get, b""):
                    stdin.write(request)
                    stdin.flush()
                    self._replies.put(stdout.readline(MAX_REPLY))
            self._replies.put(b"")

    def _listen(self) -> None:
        with cast(BufferedReader, self._process.stderr) as stderr:
            for chunk in iter(stderr.read1, b""):
                self._last_words = (self._last_words + chunk)[-LAST_WORDS:]

    def _obituary(self) -> str:
        try:
            fate = f"exited with status {self._process.wait(EXIT_SECONDS)}"
        except subprocess.TimeoutExpired:
            fate = "closed its pipe"
        self._listener.join(EXIT_SECONDS)
        words = " ".join(self._last_words.decode(errors="replace").split())
        return f"{fate} after printing {words!r}" if words else fate


def _read_reply(line: bytes, number: int) -> dict[str, Any]:
    if len(line) >= MAX_REPLY:
        raise Forfeit("bad reply", f"flooded its output with a line of over {MAX_REPLY >> 20} MB")
    try:
        reply = json.loads(line)
    except (ValueError, RecursionError):
        reply = None
    if not isinstance(reply, dict):
        text = line.decode(errors="replace").strip()
        reason = f"printed {text!r:.80}, not a JSON object (logs belong on standard error)"
        raise Forfeit("bad reply", reason)
    if reply.get("id") != number:
        raise Forfeit("bad reply", f"answered request {number} with id {reply.get('id')!r:.40}")
    return reply


Role: TypeAlias = tuple[str, int]  # a match's token, and a side

_idle: dict[Bot, tuple[Role, threading.Timer]] = {}
_lock = threading.Lock()


@contextmanager
def hired(command: Sequence[str], role: Role) -> Iterator[Bot]:
    """A bot for one seat of one game: one that last had this role if it is free, or a new one."""
    with _lock:
        bot = next((bot for bot, (last, _) in _idle.items() if last == role), None)
        if bot:
            _idle.pop(bot)[1].cancel()
    bot = bot or Bot(command)
    try:
        yield bot
    except BaseException:
        bot.stop()
        raise
    if not bot.stopped:
        timer = threading.Timer(IDLE_SECONDS, _dismiss, [bot])
        timer.daemon = True
        with _lock:
            _idle[bot] = role, timer
            timer.start()


def _dismiss(bot: Bot) -> None:
    with _lock:
        if bot not in _idle:
            return
        _idle.pop(bot)[1].cancel()
    bot.stop(EXIT_SECONDS)


@atexit.register
def dismiss_bots(match: str | None = None) -> None:
    """Stops this process's bots that are between games: those of one match, or all."""
    for bot, (role, _) in list(_idle.items()):
        if match in (None, role[0]):
            _dismiss(bot)
