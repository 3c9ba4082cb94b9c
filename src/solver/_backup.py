"""A user's games, component sets and puzzle schedule as one file, to keep or to take elsewhere.

A backup is a zip archive of `backup.json`, `games/NAME.txt`, `sets/PATH.toml` and `puzzles.json`.
"""

import io
import os
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain, count
from pathlib import Path
from typing import Annotated

import msgspec

from solver._coach.puzzles import PuzzleSchedule
from solver._errors import InputError
from solver._files import locked, read_bytes, write_atomically
from solver._model.set_store import SetStore
from solver._session.file import used_names
from solver._session.store import GameStore
from solver._text import quote

FORMAT = 1
INDEX, GAMES, SETS, PUZZLES = "backup.json", "games/", "sets/", "puzzles.json"
MAX_BYTES = 64_000_000  # unpacked
MAX_FILES = 50_000
MAX_NAME_BYTES = 150
LATEST_TIME = 2**33  # seconds since 1970; any file system can hold it

# What some system forbids in a file's name, or would take for a folder, a device or a hidden file.
_UNSAFE_IN_NAME = re.compile(
    r'[\x00-\x1f\x7f<>:"/\\|?*]|^[. ]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.I
)
# A backup that macOS has unpacked and packed again has these too.
_FINDER_FILE = re.compile(r"__MACOSX/.*|(.*/)?\.DS_Store")
_ZIP_ERRORS = zipfile.BadZipFile, zlib.error, EOFError, OverflowError, RuntimeError, ValueError


class _Version(msgspec.Struct):
    format: int


class _Index(_Version):
    saved: dict[str, Annotated[float, msgspec.Meta(ge=0, le=LATEST_TIME)]]  # by the game's name


@dataclass(frozen=True, slots=True)
class ImportedBackup:
    """What an import has added."""

    games: tuple[str, ...]  # their names here
    known_games: int  # that were here already
    sets: tuple[str, ...]
    puzzles: int  # that were new to the schedule, or had been answered more recently


def export_backup(games: GameStore | None = None) -> bytes:
    """Everything in the data folder. The games are those of `games`, if it is given."""
    files, saved, used = dict[str, Path](), dict[str, float](), set[str]()
    for game in (games or GameStore()).games():
        name = next(_free_names(game.name, used))
        files[f"{GAMES}{name}.txt"], saved[name] = game.path, min(max(game.saved, 0), LATEST_TIME)
    sets = SetStore().folder
    for path in sorted(sets.rglob("*.toml")):
        files[SETS + path.relative_to(sets).as_posix()] = path
    if (schedule := PuzzleSchedule().path).exists():
        files[PUZZLES] = schedule
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(INDEX, msgspec.json.encode(_Index(FORMAT, saved)))
        for name, path in files.items():
            archive.writestr(name, read_bytes(path, MAX_BYTES))
        _check_size(archive)  # a backup that could not be imported would be no backup
    return buffer.getvalue()


def import_backup(data: bytes, games: GameStore | None = None) -> ImportedBackup:
    """Adds a backup to the data folder, and its games to `games` if it is given.

    Nothing is replaced: a game or a set whose name is taken gets another, and one that is here
    already is skipped. A faulty backup raises InputError before anything is written.
    """
    if not isinstance(data, bytes):
        raise InputError("data", f"give the file's bytes, not {type(data).__name__}")
    files = _unpack(data)
    saved = _read_index(files.pop(INDEX)).saved
    records = {name: files.pop(f"{GAMES}{name}.txt", None) for name in saved}
    sets = {name[len(SETS) :]: files.pop(name) for name in list(files) if name.startswith(SETS)}
    puzzles = files.pop(PUZZLES, None)
    for name in files:
        raise InputError(f"the backup holds {quote(name)}, which its index does not list")
    complete = {name: record for name, record in records.items() if record is not None}
    for name in records.keys() - complete.keys():
        raise InputError(f"the backup lacks the game {quote(name)}, which its index lists")
    with _schedule_from(puzzles) as schedule:
        added_sets = SetStore().merge(sets)
        added_games = _add_games(games or GameStore(), complete, saved)
        merged = PuzzleSchedule().merge(schedule) if schedule else 0
    return ImportedBackup(added_games, len(saved) - len(added_games), tuple(added_sets), merged)


def _unpack(data: bytes) -> dict[str, bytes]:
    """The files by their paths from the folder that holds the index."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            _check_size(archive)
            members = [
                member
                for member in archive.infolist()
                if not member.filename.endswith("/") and not _FINDER_FILE.fullmatch(member.filename)
            ]
            indexes = [m.filename for m in members if f"/{m.filename}".endswith(f"/{INDEX}")]
            if not indexes:
                raise InputError(f"this is no backup of solver's, since it has no {INDEX}")
            top = min(indexes, key=len).removesuffix(INDEX)
            files = {m.filename.removeprefix(top): _read_member(archive, m) for m in members}
    except InputError:
        raise
    except _ZIP_ERRORS as error:
        raise InputError(f"this is no backup, or it is damaged or cut off ({error})") from None
    if len(files) < len(members):
        raise InputError("the backup holds two files of the same name")
    return files


def _check_size(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_FILES or sum(member.file_size for member in members) > MAX_BYTES:
        limit = f"{MAX_FILES:,} files and {MAX_BYTES // 10**6} MB"
        raise InputError(f"this is too much for a backup, which holds at most {limit}")


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """Its stated size may be false, and only these two methods can stop unpacking at a size."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile("unknown compression")
    with archive.open(member) as file:
        return file.read(member.file_size + 1)


def _read_index(content: bytes) -> _Index:
    try:
        if (version := msgspec.json.decode(content, type=_Version).format) != FORMAT:
            cause = f"the backup has format {version}, and this version reads only {FORMAT}"
            raise InputError(f"{cause}; upgrade solver")
        return msgspec.json.decode(content, type=_Index)
    except (msgspec.DecodeError, RecursionError, UnicodeError) as error:
        raise InputError(f"the backup's index is damaged ({error})") from None


@contextmanager
def _schedule_from(content: bytes | None) -> Iterator[PuzzleSchedule | None]:
    """Checks that both this schedule and the user's own can be read."""
    if content is None:
        yield None
        return
    with tempfile.TemporaryDirectory() as folder:
        schedule = PuzzleSchedule(Path(folder, PUZZLES))
        schedule.path.write_bytes(content)
        try:
            schedule.due([])
        except InputError as error:
            raise error.at(f"the backup's {PUZZLES}") from None
        PuzzleSchedule().due([])
        yield schedule


def _add_games(
    store: GameStore, records: Mapping[str, bytes], saved: Mapping[str, float]
) -> tuple[str, ...]:
    """A record is copied as it is, even if it is faulty: the list of games will name its fault."""
    known = {read_bytes(game.path, MAX_BYTES) for game in store.games()}
    store.folder.mkdir(parents=True, exist_ok=True)
    used, added = {name.casefold() for name in used_names(store.folder)}, []
    for wanted, record in records.items():
        if record in known:
            continue
        for name in _free_names(wanted, used):
            with locked(path := store.folder / f"{name}.txt"):
                if os.path.lexists(path):  # another program has just made it
                    continue
                write_atomically(path, record)
                os.utime(path, (saved[wanted], saved[wanted]))  # the coach dates a game by it
            added.append(name)
            break
    return tuple(added)


def _free_names(wanted: str, used: set[str]) -> Iterator[str]:
    """NAME, NAME-2 and so on, made safe on every system. Each is added to `used`, case folded."""
    short = wanted.encode(errors="replace")[:MAX_NAME_BYTES].decode(errors="ignore")
    safe = _UNSAFE_IN_NAME.sub("_", short) or "_"
    for name in chain([safe], (f"{safe}-{number}" for number in count(2))):
        if name.casefold() not in used:
            used.add(name.casefold())
            yield name
