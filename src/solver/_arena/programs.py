"""Runs external programs as players. Each is kept alive between games, and never left running."""

import atexit
import json
import shlex
import shutil
import subprocess
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from io import BufferedReader
from queue import Empty, SimpleQueue
from subprocess import PIPE
from time import monotonic
from typing import Any, Literal, TypeAlias, TypeVar, cast, get_args

from solver._engine.clock import Delays
from solver._errors import InputError

Cause: TypeAlias = Literal["exit", "timeout", "illegal move", "bad reply"]
CAUSES: tuple[Cause, ...] = get_args(Cause)

# On Windows, Ctrl-C does not interrupt a wait on a lock, so a long wait is made of short ones.
POLL_SECONDS = 0.1

T = TypeVar("T")

MAX_REPLY = 4 << 20  # bytes
STDERR_TAIL = 300  # bytes of standard error quoted after a crash
EXIT_SECONDS = 0.5  # for a program to exit by itself once its input is closed
# An idle program is stopped after this long: a cluster's worker is not told of a killed match.
IDLE_SECONDS = 600.0


class Forfeit(Exception):
    """A player loses a game by its conduct. `reason` completes the sentence "The player ..."."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(cause, reason)
        self.cause, self.reason = cause, reason


def get_interruptibly(queue: SimpleQueue[T], seconds: float = float("inf")) -> T:
    """The queue's next item. Raises Empty if none comes in time."""
    deadline = monotonic() + seconds
    while True:
        left = deadline - monotonic()
        try:
            return queue.get(timeout=min(max(left, 0), POLL_SECONDS))
        except Empty:
            if left <= POLL_SECONDS:
                raise


def split_command(line: str) -> list[str]:
    """Splits by this system's rules of quoting. Raises ValueError for a line that breaks them."""
    if sys.platform == "win32":
        import mslex

        return mslex.split(line, like_cmd=False, ucrt=True)
    return shlex.split(line)


def join_command(words: Sequence[str]) -> str:
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)


def _resolved(command: Sequence[str]) -> list[str]:
    """Finds the program on PATH. Windows would first try the base interpreter's folder."""
    return [shutil.which(command[0]) or command[0], *command[1:]]


if sys.platform == "win32":
    import _winapi
    import ctypes
    from ctypes import wintypes

    CREATE_SUSPENDED, EXTENDED_LIMITS, KILL_ON_JOB_CLOSE = 0x4, 9, 0x2000

    class _Limits(ctypes.Structure):
        """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, of which only the flags are set."""

        _fields_ = (
            ("times", ctypes.c_int64 * 2),
            ("flags", wintypes.DWORD),
            ("rest", ctypes.c_byte * (124 if sys.maxsize > 2**32 else 92)),
        )

    _kernel = ctypes.WinDLL("kernel32", use_last_error=True)
    _kernel.CreateJobObjectW.restype = wintypes.HANDLE

    def _check(succeeded: object) -> None:
        if not succeeded:
            raise ctypes.WinError(ctypes.get_last_error())

    class ProcessGroup:
        """A job object. Its members are killed when its handle closes, even if we crash."""

        def __init__(self) -> None:
            self._job = _kernel.CreateJobObjectW(None, None)
            _check(self._job)
            limits = _Limits(flags=KILL_ON_JOB_CLOSE)
            setting = EXTENDED_LIMITS, ctypes.byref(limits), ctypes.sizeof(limits)
            _check(_kernel.SetInformationJobObject(wintypes.HANDLE(self._job), *setting))

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            # It starts suspended, so that it joins the job before it can start children. It has
            # its own console group, so that our Ctrl-C does not end it and count as a forfeit.
            flags = CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP
            process = subprocess.Popen(
                _resolved(command), stdin=PIPE, stdout=PIPE, stderr=PIPE, creationflags=flags
            )
            handle = _winapi.OpenProcess(_winapi.PROCESS_ALL_ACCESS, False, process.pid)
            try:
                job, member = wintypes.HANDLE(self._job), wintypes.HANDLE(handle)
                _check(_kernel.AssignProcessToJobObject(job, member))
                ctypes.WinDLL("ntdll").NtResumeProcess(member)
            except BaseException:
                process.kill()
                raise
            finally:
                _winapi.CloseHandle(handle)
            return process

        def kill(self) -> None:
            job, self._job = self._job, None
            if job:
                _winapi.CloseHandle(job)

else:
    WATCHDOG = ("/bin/sh", "-c", "read _; kill -s KILL 0")

    class ProcessGroup:
        """Led by a shell that kills the group when our pipe to it closes, even if we crash."""

        def __init__(self) -> None:
            self._watchdog = subprocess.Popen(WATCHDOG, stdin=PIPE, process_group=0)

        def start(self, command: Sequence[str]) -> subprocess.Popen[bytes]:
            group = self._watchdog.pid
            return subprocess.Popen(
                _resolved(command), stdin=PIPE, stdout=PIPE, stderr=PIPE, process_group=group
            )

        def kill(self) -> None:
            if self._watchdog.returncode is None:
                self._watchdog.communicate()


class Program:
    """One running program that speaks the engine protocol."""

    def __init__(self, command: Sequence[str]) -> None:
        self.answered = 0
        self.stopped = False
        self.delays = Delays()  # beyond the `time` that it is sent on a clock
        self._stderr_tail = b""
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._replies: SimpleQueue[bytes] = SimpleQueue()
        self._group = ProcessGroup()
        try:
            self._process = self._group.start(command)
        except OSError as error:
            self._group.kill()
            raise InputError("cmd", f"cannot run {command[0]!r}: {error.strerror}") from None
        # Either pipe can block for ever, so threads use the pipes, and `ask` waits on a queue.
        threading.Thread(target=self._exchange_lines, daemon=True).start()
        self._stderr_reader = threading.Thread(target=self._read_stderr, daemon=True)
        self._stderr_reader.start()

    def ask(self, request: dict[str, Any], seconds: float) -> dict[str, Any] | None:
        """The reply to a request, or None if it is late. Raises Forfeit for a malformed one."""
        number = self.answered + 1
        self._requests.put(json.dumps({"id": number, **request}).encode() + b"\n")
        try:
            line = get_interruptibly(self._replies, seconds)
        except Empty:
            return None
        if not line:
            raise Forfeit("exit", self._exit_reason())
        reply = _read_reply(line, number)
        self.answered = number
        return reply

    def stop(self, wait_seconds: float = 0.0) -> None:
        self.stopped = True
        self._requests.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(wait_seconds)
        self._group.kill()
        self._process.kill()
        self._process.wait()

    def _exchange_lines(self) -> None:
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        with stdout:
            with suppress(OSError), stdin:
                for request in iter(self._requests.get, b""):
                    stdin.write(request)
                    stdin.flush()
                    self._replies.put(stdout.readline(MAX_REPLY))
            self._replies.put(b"")

    def _read_stderr(self) -> None:
        with cast(BufferedReader, self._process.stderr) as stderr:
            for chunk in iter(stderr.read1, b""):
                self._stderr_tail = (self._stderr_tail + chunk)[-STDERR_TAIL:]

    def _exit_reason(self) -> str:
        try:
            ending = f"exited with status {self._process.wait(EXIT_SECONDS)}"
        except subprocess.TimeoutExpired:
            ending = "closed its pipe"
        self._stderr_reader.join(EXIT_SECONDS)
        words = " ".join(self._stderr_tail.decode(errors="replace").split())
        return f"{ending} after printing {words!r}" if words else ending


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


Owner: TypeAlias = tuple[str, int]  # a match's token, and a side

_idle: dict[Program, tuple[Owner, threading.Timer]] = {}
_lock = threading.Lock()


@contextmanager
def borrow_program(command: Sequence[str], owner: Owner) -> Iterator[Program]:
    """A process for one seat of one game: an idle one of this owner, or else a new one."""
    with _lock:
        program = next((program for program, (last, _) in _idle.items() if last == owner), None)
        if program:
            _idle.pop(program)[1].cancel()
    program = program or Program(command)
    try:
        yield program
    except BaseException:
        program.stop()
        raise
    if not program.stopped:
        timer = threading.Timer(IDLE_SECONDS, _stop_if_idle, [program])
        timer.daemon = True
        with _lock:
            _idle[program] = owner, timer
            timer.start()


def _stop_if_idle(program: Program) -> None:
    with _lock:
        if program not in _idle:
            return
        _idle.pop(program)[1].cancel()
    program.stop(EXIT_SECONDS)


@atexit.register
def stop_idle_programs(match: str | None = None) -> None:
    """Stops this process's programs that are between games: those of one match, or all."""
    for program, (owner, _) in list(_idle.items()):
        if match in (None, owner[0]):
            _stop_if_idle(program)
