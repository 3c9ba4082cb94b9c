"""The standard streams, made to fail in one way whichever library uses them."""

import errno
import io
import os
import sys
from typing import TYPE_CHECKING, Any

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


def prepare_streams() -> None:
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
