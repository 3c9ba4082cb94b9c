"""The standard streams, made to fail in one way and to carry no control codes from users' text.

Everything written to `sys.stdout` or `sys.stderr` is escaped, even in a pipe, which may end on a
terminal. Only `render.console` and the prompt write codes of their own, through `unescaped`.
"""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from solver._text import escape_controls

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

PIPE_CLOSED = 141
STREAMS = {"stdin": "standard input", "stdout": "standard output", "stderr": "standard error"}


class _Stream(io.FileIO):
    def readinto(self, buffer: "WriteableBuffer", /) -> Any:
        try:
            return super().readinto(buffer)
        except OSError as error:
            raise self._named(error) from None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # What is printed on the way out, and Python's last flush, must not fail again.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            # Windows calls a closed pipe an invalid argument. Click and Rich would each turn
            # a BrokenPipeError into status 1.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise SystemExit(PIPE_CLOSED) from None
            raise self._named(error) from None

    def _named(self, error: OSError) -> OSError:
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        return OSError(error.errno, cause, list(STREAMS.values())[self.fileno()])


class _EscapedBytes(io.BufferedIOBase):
    """For the commands that write UTF-8 whatever the stream's encoding is."""

    def __init__(self, target: BinaryIO) -> None:
        self._target = target

    def writable(self) -> bool:
        return True

    def write(self, data: "ReadableBuffer", /) -> int:
        view = memoryview(data)
        self._target.write(escape_controls(str(view, "utf-8", "replace")).encode())
        return view.nbytes

    def flush(self) -> None:
        self._target.flush()


class _EscapedText(io.TextIOBase):
    """It has no `fileno`, with which Click would write straight to a Windows console."""

    def __init__(self, target: TextIO) -> None:
        self.target, self.buffer = target, _EscapedBytes(target.buffer)

    @property
    def encoding(self) -> str:  # type: ignore[override]
        return self.target.encoding

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return self.target.isatty()

    def write(self, text: str, /) -> int:
        self.target.write(escape_controls(text))
        return len(text)

    def flush(self) -> None:
        self.target.flush()


def unescaped(stream: TextIO) -> TextIO:
    """The stream behind `sys.stdout` or `sys.stderr`. Its writer must escape users' text itself."""
    stream = getattr(stream, "rich_proxied_file", stream)  # Rich wraps it during a progress bar
    return stream.target if isinstance(stream, _EscapedText) else stream


def prepare_streams() -> None:
    _reopen_streams()
    for name in "stdout", "stderr":
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            setattr(sys, name, _EscapedText(stream))


def _reopen_streams() -> None:
    for number, name in enumerate(STREAMS):
        stream = getattr(sys, name)
        if stream is None:
            # Opened the wrong way round, it fails only if it is used. Errors are just dropped.
            os.dup2(os.open(os.devnull, os.O_RDONLY if number == 1 else os.O_WRONLY), number)
        elif stream is not getattr(sys, f"__{name}__"):
            continue  # a program that called main() has put its own there
        elif stream.isatty():
            stream.reconfigure(errors="replace")  # a terminal may lack some characters
            continue
        raw = _Stream(number, "w" if number else "r", closefd=False)
        buffer = io.BufferedWriter(raw) if number else io.BufferedReader(raw)
        encoding = stream.encoding if stream else "utf-8"
        setattr(sys, name, io.TextIOWrapper(buffer, encoding, "replace", line_buffering=True))
