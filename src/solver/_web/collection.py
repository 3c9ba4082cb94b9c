"""The routes for the coach's collection: the games that can be reviewed, and importing more."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import PurePath
from threading import Lock
from typing import NamedTuple, NotRequired, TypedDict

import solver
from solver import InputError, Record, SavedGame, Session
from solver._defaults import HUMAN
from solver._jobs import finish, pause, resumable
from solver._text import plural, shorten
from solver._web.requests import Request, UploadRequest
from solver._web.saved import (
    MAX_TITLE,
    TITLE_TAG,
    SavedGames,
    notes_with_names,
    seat_names,
)
from solver._web.studies import as_study

PERSON, UNNAMED_SEAT, BOT = range(3)  # from the likeliest to be the user


class ImportFileRequest(UploadRequest):
    file: str  # its name, which becomes the game's title


class ImportRecordRequest(UploadRequest):
    until_error: bool = False  # keep the moves above a faulty line


class CollectedGame(TypedDict):
    name: str
    title: str
    names: list[str]
    date: str | None
    scores: list[int]


class CollectedPlayer(TypedDict):
    me: str | int  # the name or the seat, as the library's `me` takes it
    label: str
    games: list[str]


class Collection(TypedDict):
    games: list[CollectedGame]  # the earliest first
    players: list[CollectedPlayer]  # the likeliest to be the user first
    others: int  # the saved games that are left out


class ImportResult(TypedDict):
    name: str | None  # of the file's first game; None if it has no moves
    notes: list[str]
    known: NotRequired[bool]  # all its games were saved already
    position: NotRequired[str]  # of a file without moves


class _Player(NamedTuple):
    me: str | int
    label: str
    kind: int


class CollectionRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        self._cache: dict[SavedGame, Record | None] = {}  # saves replaying every file each time
        self._import_lock = Lock()  # or two tabs could both find that a game is new

    async def collection(self, request: Request) -> Collection:
        records, unusable = await self._records()
        by_identity = {id(record): (name, record) for name, record in records.items()}
        found = await resumable(solver.find_games)(records.values())
        games: list[CollectedGame] = []
        players: dict[str, tuple[_Player, list[str]]] = {}
        for source in found.games:
            name, record = by_identity[id(source.game)]
            title = record.tags.get(TITLE_TAG) or solver.game_info(record.start.game).title
            names, scores = seat_names(record), list(record.position.scores)
            date = source.date.day
            games.append(
                CollectedGame(name=name, title=title, names=names, date=date, scores=scores)
            )
            for player in _players(record):
                players.setdefault(_normalised(player.me), (player, []))[1].append(name)
            await pause()
        ranked = sorted(players.values(), key=lambda pair: (pair[0].kind, -len(pair[1])))
        return {
            "games": games,
            "players": [{"me": me, "label": label, "games": own} for (me, label, _), own in ranked],
            "others": unusable + len(found.copies),
        }

    async def import_file(self, request: ImportFileRequest) -> ImportResult:
        """Saves each of a file's games as a study, unless it is a copy of a saved game."""
        file, components = BytesIO(request.data), self._saved.components
        found = await resumable(solver.find_games)(file, components=components)
        records = [source.game for source in found.games if isinstance(source.game, Record)]
        if not records:
            raise found.skipped[0]
        played = list(filter(_has_moves, records))
        notes = [note for record in records for note in _notes(record)]
        notes += [f"Left out: {error}" for error in found.skipped]
        if not played:
            return {"name": None, "position": str(records[-1].position), "notes": notes}
        if len(records) > 1:
            notes.append(f"It holds {plural(len(played), 'game')} with moves.")
        await self._records()  # fills the cache in slices, which `_save` cannot do under the lock
        saved = []
        for record in played:
            with self._import_lock:
                saved.append(self._save(record, request.file))
            await pause()
        return {"name": saved[0][0], "known": all(known for _, known in saved), "notes": notes}

    def import_record(self, request: ImportRecordRequest) -> str:
        """Saves one record as it was given, so that its review has an address. Gives its name."""
        file, components = BytesIO(request.data), self._saved.components
        record = solver.load(file, components=components, until_error=request.until_error)
        check_has_moves(record)
        with self._import_lock:
            return self._saved.add_once(_study_with_notes(record))

    def _save(self, record: Record, file_name: str) -> tuple[str, bool]:
        """Gives the game's name, and whether it was saved already."""
        records = finish(self._records())[0]
        for copy, original in solver.find_games([*records.values(), record]).copies:
            if copy.game is record:
                return next(name for name in records if records[name] is original.game), True
        title = "".join(filter(str.isprintable, PurePath(file_name).stem))
        if title := " ".join(title.split())[:MAX_TITLE]:
            record.tags.setdefault(TITLE_TAG, title)
        return self._saved.add(_study_with_notes(record)), False

    async def _records(self) -> tuple[dict[str, Record], int]:
        """The games that can be reviewed, by name and oldest first, and the number of others."""
        cache, read = self._cache, {}
        for file in reversed(self._saved.store.games()):
            read[file] = cache[file] if file in cache else self._read(file)
            await pause()
        self._cache = read
        records = {file.name: record for file, record in read.items() if record}
        return records, len(read) - len(records)

    def _read(self, file: SavedGame) -> Record | None:
        """None for a game that is still being played, has no move, or cannot be read."""
        try:
            record = self._saved.open_record(file.name)
        except InputError:
            return None
        return record if _has_moves(record) else None


def check_has_moves(record: Record) -> None:
    if not _has_moves(record):
        raise InputError("record", "it holds a position but no moves; open it in Study")


def _study_with_notes(record: Record) -> Session:
    """A record's file has no other place than a comment for the notes on what was left out."""
    record.root.comment = "\n".join(filter(None, [record.root.comment, *_notes(record)]))
    return as_study(record)


def _notes(record: Record) -> list[str]:
    return notes_with_names(dict.fromkeys(record.notes), record)


def _has_moves(record: Record) -> bool:
    return any(node.move for node in record.mainline())


def _players(record: Record) -> Iterator[_Player]:
    """A person without a unique name goes by their seat. Bots of the same level are left out."""
    tags = [record.tags.get(f"p{seat}", "") for seat in range(1, record.start.players + 1)]
    for seat, (tag, player) in enumerate(zip(tags, record.seats, strict=True), 1):
        unique = tag and [*map(_normalised, tags)].count(_normalised(tag)) == 1
        if isinstance(player, int):
            if unique:
                yield _Player(tag, f"Level {player}", BOT)
        elif unique:
            yield _Player(tag, "You" if player == HUMAN else shorten(tag), PERSON)
        else:
            yield _Player(seat, f"Seat {seat}", UNNAMED_SEAT)


def _normalised(name: str | int) -> str:
    return "".join(str(name).casefold().split())
