"""Reads text files within a size limit, locks files, and writes them atomically."""

import errno
import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from math import inf
from pathlib import Path
from time import monotonic, sleep
from typing import NamedTuple, TypeVar

from solver._errors import InputError

MAX_FILE = 1_000_000  # bytes
MAX_WEB_PAGE = 50_000_000  # a page saved as a single file holds its pictures too
READ_ONLY = "it is read-only"
LOCK_SECONDS = 10.0
BUSY_SECONDS = 2.0  # for a reader, a virus scanner or an indexer to let go of a file
BUSY_ERRORS = 5, 32  # Windows: access denied, and sharing violation

# Bytes show these encodings beyond doubt. UTF-16 and UTF-32 do so by a byte order mark.
_UNICODE = "ascii", "utf_8", "utf_16", "utf_32"
# A record is nearly all ASCII, which fits any of a hundred encodings, so only a few are tried.
_GUESSES = {
    "utf_16_le": "UTF-16",
    "utf_16_be": "UTF-16",
    "cp1252": "Windows-1252",
    "cp1251": "Windows-1251",
    "cp932": "Shift JIS",
}

_MEDIA_WORDS = {"image": "a picture", "video": "a video", "audio": "a sound recording"}
# These formats may hold only ASCII, and no text file begins as they do.
_DOCUMENT_WORDS = {"pdf": "a PDF document", "rtf": "a rich text (RTF) document"}

T = TypeVar("T")


class Decoded(NamedTuple):
    """A file's text, with plain line ends."""

    text: str
    guess: str | None  # the encoding's name, if the file did not show which one it has

    @property
    def notes(self) -> list[str]:
        """A warning for the user, if the encoding had to be guessed."""
        advice = "If a name or a comment looks wrong, save the file as UTF-8."
        note = f"The file is not UTF-8, and was read as {self.guess}. {advice}"
        return [note] if self.guess else []


def decode(data: bytes, name: str = "file", limit: int = MAX_FILE) -> Decoded:
    """The text of a file's bytes, in the likeliest encoding. Errors call the file `name`."""
    from charset_normalizer import from_bytes

    if kind := _other_format(data):
        raise InputError(f"this is {kind}, not plain text", source=name)
    if len(data) > limit:
        raise InputError(f"larger than the limit of {limit:,} bytes", source=name)
    # The threshold rules out no encoding for giving odd characters. The likeliest comes first.
    readings = from_bytes(
        data, threshold=inf, cp_isolation=[*_UNICODE, *_GUESSES], preemptive_behaviour=False
    )
    texts = (reading for reading in readings if "\0" not in str(reading))
    best = min(texts, key=lambda reading: reading.encoding not in _UNICODE, default=None)
    if best is None:
        raise InputError("this is not plain text; save it as UTF-8", source=name)
    # Old Windows tools end a file with Ctrl-Z.
    text = str(best).replace("\r\n", "\n").replace("\r", "\n").rstrip("\x1a")
    return Decoded(text, _GUESSES.get(best.encoding))


def _other_format(data: bytes) -> str | None:
    """Such as "a picture (PNG)", if the data is in a known format that is not plain text."""
    import filetype

    kind = filetype.guess(data)
    if kind and kind.extension in _DOCUMENT_WORDS:
        return _DOCUMENT_WORDS[kind.extension]
    # Text may have a signature by chance: "BMW" begins as a bitmap does.
    if not kind or b"\0" not in data:
        return None
    media = _MEDIA_WORDS.get(kind.mime.partition("/")[0])
    return f"{media} ({kind.extension.upper()})" if media else f"a .{kind.extension} file"


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    """Reads one byte past the limit at most, which is enough to tell that a file is too large."""
    try:
        _refuse_folder(path)
        with open(path, "rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise InputError(error.strerror or str(error), source=os.fspath(path)) from None


def read_file(path: str | os.PathLike[str], limit: int = MAX_FILE) -> Decoded:
    return decode(read_bytes(path, limit), os.fspath(path), limit)


def read_text(path: str | os.PathLike[str]) -> str:
    return read_file(path).text


def read_json(path: Path, kind: type[T], fault: str) -> T:
    """The file's JSON as that type. `fault` begins the error if the JSON has another shape."""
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


def protection(path: str | os.PathLike[str]) -> str | None:
    """Why a user's text file must not be replaced, if there is a reason."""
    if not os.path.isfile(path):
        return None
    if _is_read_only(path):
        return READ_ONLY
    with suppress(InputError):
        if guess := read_file(path).guess:
            return f"its encoding had to be guessed ({guess})"
    return None


def _is_read_only(path: str | os.PathLike[str]) -> bool:
    """The mode is checked too, since `os.access` lets the superuser write to every file."""
    return not (os.stat(path).st_mode & stat.S_IWUSR and os.access(path, os.W_OK))


def write_atomically(path: str | os.PathLike[str], data: str | bytes) -> None:
    """Replaces the file whole or not at all. Text is written as UTF-8."""
    content = data.encode(errors="replace") if isinstance(data, str) else data
    _refuse_folder(path)
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(content)  # a device or a pipe must stay what it is
        return
    target = Path(os.path.realpath(path))
    if target.exists() and _is_read_only(target):  # its folder would allow the replacement
        raise PermissionError(errno.EACCES, READ_ONLY, os.fspath(path))
    temporary = target.with_name(f".{target.name[:100]}.{os.urandom(4).hex()}.tmp")
    try:
        with open(temporary, "xb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            temporary.chmod(target.stat().st_mode)
        _retry_while_busy(lambda: os.replace(temporary, target), path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, os.fspath(path)) from None
    finally:
        with suppress(OSError):  # it is gone, unless there is an error to report already
            temporary.chmod(0o600)  # Windows deletes no read-only file
            temporary.unlink()


def remove(path: Path) -> None:
    _retry_while_busy(lambda: path.unlink(missing_ok=True), path)


def _refuse_folder(path: str | os.PathLike[str]) -> None:
    """Raises if the path is a folder. Windows would say only that permission is denied."""
    if os.path.isdir(path):
        raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR), os.fspath(path))


def _retry_while_busy(change: Callable[[], None], path: str | os.PathLike[str]) -> None:
    """Windows neither replaces nor deletes a file that another program has open, so retry."""
    deadline = monotonic() + BUSY_SECONDS
    while True:
        try:
            return change()
        except PermissionError as error:
            if getattr(error, "winerror", None) not in BUSY_ERRORS:
                raise
            if monotonic() > deadline:
                cause = "another program has it open"
                raise PermissionError(error.errno, cause, os.fspath(path)) from None
        sleep(0.02)
