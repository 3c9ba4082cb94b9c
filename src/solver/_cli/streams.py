"""Wraps the standard streams, so that every command treats them alike.

- A closed pipe ends the command quietly, and any other failure names the stream.
- Control codes in a user's text, such as a player's name, are printed as visible escapes. This
  holds for a pipe too, which may end on a terminal. Only `render.console` and the prompt write
  real codes, through `unescaped`.
"""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, Any, BinaryIO, TextIO

from solver._cli import PIPE_CLOSED
from solver._text import escape_controls

if TYPE_CHECKING:
    from _typeshed import ReadableBuffer, WriteableBuffer

STREAMS = {"stdin": "standard input", "stdout": "standard output", "stderr": "standard error"}


class _RawStream(io.FileIO):
    """A standard stream's file descriptor, whose errors say which stream failed."""

    def readinto(self, buffer: "WriteableBuffer", /) -> Any:
        try:
            return super().readinto(buffer)
        except OSError as error:
            raise self._with_stream_name(error) from None

    def write(self, data: "ReadableBuffer", /) -> int:
        try:
            return super().write(data)
        except OSError as error:
            # Discard further output, or the error message and the flush at exit would fail too.
            os.dup2(os.open(os.devnull, os.O_WRONLY), self.fileno())
            # Windows reports a closed pipe as EINVAL. Exit here, because Click and Rich would
            # each turn a BrokenPipeError into status 1.
            if error.errno in (errno.EPIPE, errno.EINVAL):
                raise SystemExit(PIPE_CLOSED) from None
            raise self._with_stream_name(error) from None

    def _with_stream_name(self, error: OSError) -> OSError:
        cause = "it is closed" if error.errno == errno.EBADF else error.strerror
        return OSError(error.errno, cause, list(STREAMS.values())[self.fileno()])


class _EscapedBytes(io.BufferedIOBase):
    """The `buffer` of an escaped stream, for commands that always write UTF-8, as `engine` does."""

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
    """Escapes control codes. It has no `fileno`, or Click would bypass it on a Windows console."""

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
    """Puts a _RawStream under each stream that is a pipe, a file, or closed."""
    for number, name in enumerate(STREAMS):
        stream = getattr(sys, name)
        if stream is None:
            # The stream was closed at start-up. Open the null device in the wrong direction, so
            # that only a command that uses the stream fails. Writes to stderr are discarded.
            os.dup2(os.open(os.devnull, os.O_RDONLY if number == 1 else os.O_WRONLY), number)
        elif stream is not getattr(sys, f"__{name}__"):
            continue  # a program that called main() has replaced this stream
        elif stream.isatty():
            stream.reconfigure(errors="replace")  # a terminal may lack some characters
            continue
        raw = _RawStream(number, "w" if number else "r", closefd=False)
        buffer = io.BufferedWriter(raw) if number else io.BufferedReader(raw)
        encoding = stream.encoding if stream else "utf-8"
        setattr(sys, name, io.TextIOWrapper(buffer, encoding, "replace", line_buffering=True))
