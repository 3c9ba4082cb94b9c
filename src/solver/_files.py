"""Reads text files, and writes files that are never left half done."""

import errno
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from time import monotonic, sleep
from typing import IO, TypeVar

from solver._errors import InputError
from solver.text import MAX_FILE as MAX_FILE
from solver.text import decode

LOCK_SECONDS = 10.0
BUSY_SECONDS = 2.0  # for a reader, a virus scanner or an indexer to let go of a file
BUSY_ERRORS = 5, 32  # Windows: access denied, and sharing violation

T = TypeVar("T")


def read_text(path: str | os.PathLike[str]) -> str:
    try:
        _refuse_folder(path)
        with open(path, "rb") as file:
            return read_stream(file, os.fspath(path))
    except OSError as error:
        raise InputError(error.strerror or str(error), source=os.fspath(path)) from None


def read_stream(stream: IO[bytes], name: str) -> str:
    return decode(stream.read(MAX_FILE + 1), name)


def read_json(path: Path, kind: type[T], fault: str) -> T:
    """`fault` says what a file of another shape is not."""
    import msgspec

    try:
        return msgspec.json.decode(read_text(path), type=kind)
    except msgspec.ValidationError as error:
        raise InputError(f"{fault}: {error}", source=path) from None
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"not valid JSON ({error})", source=path) from None


@contextmanager
def locked(path: Path, seconds: float = LOCK_SECONDS) -> Iterator[None]:
    """Keeps other writers, in this process or another, away from a file."""
    from filelock import FileLock, Timeout

    target = Path(os.path.realpath(path))
    lock = FileLock(target.with_name(f".{target.name[:100]}.lock"))
    try:
        target.parent.stat()  # the lock would make a missing folder
        lock.acquire(seconds)
    except Timeout:
        raise InputError("another program is writing to it", source=path) from None
    except OSError as error:  # in the words that opening the file would give, on Windows too
        raise OSError(error.errno, os.strerror(error.errno or 0), os.fspath(path)) from None
    try:
        yield
    finally:
        # Safe while it is held: whoever then gets the deleted file's lock notices, and tries again.
        with suppress(OSError):
            os.unlink(lock.lock_file)
        lock.release()


def write_atomically(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Replaces the file whole or not at all. Text is written as UTF-8."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    _refuse_folder(path)
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(content)  # a device or a pipe must stay what it is
        return
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode)
        _when_free(lambda: os.replace(draft, target), path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):  # it is gone, unless there is an error to report already
            draft.chmod(0o600)  # Windows deletes no read-only file
            draft.unlink()


def remove(path: Path) -> None:
    _when_free(lambda: path.unlink(missing_ok=True), path)


def _refuse_folder(path: str | os.PathLike[str]) -> None:
    """Windows would say only that permission is denied."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))


def _when_free(change: Callable[[], None], path: str | os.PathLike[str]) -> None:
    """Windows neither replaces nor deletes a file while another program has it open."""
    deadline = monotonic() + BUSY_SECONDS
    while True:
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in BUSY_ERRORS:
                raise
            if monotonic() > deadline:
                cause = "another program has it open, or it is read-only"
                raise PermissionError(error.errno, cause, os.fspath(path)) from None
        sleep(0.02)
