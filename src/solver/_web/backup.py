"""The routes that take things to another device: everything in a backup, or a set in a link."""

import zlib
from base64 import b64encode, urlsafe_b64decode, urlsafe_b64encode
from contextlib import suppress
from io import BytesIO
from typing import TypedDict

import solver
from solver import InputError
from solver._web.positions import PositionRequest
from solver._web.requests import Request, UploadRequest
from solver._web.saved import SavedGames

MAX_LINKED_SET = 100_000  # bytes, unpacked


class PackedSetRequest(Request):
    packed: str


class BackupCounts(TypedDict):
    games: int
    known_games: int
    sets: int
    puzzles: int


class BackupRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._store, self._components = saved.store, saved.components

    def export_backup(self, request: Request) -> str:
        """In base 64."""
        return b64encode(solver.export_backup(self._store)).decode()

    def import_backup(self, request: UploadRequest) -> BackupCounts:
        try:
            added = solver.import_backup(request.data, self._store)
        except OSError as error:
            cause = f"the import stopped, since a file cannot be written: {error.strerror or error}"
            raise InputError(f"{cause}. Importing again adds whatever is missing") from None
        return {
            "games": len(added.games),
            "known_games": added.known_games,
            "sets": len(added.sets),
            "puzzles": added.puzzles,
        }

    def pack_set(self, request: PositionRequest) -> str:
        """A position's custom set, as a part of a link. Empty for the built-in set."""
        own_set = solver.parse(request.position, components=self._components).component_set
        packed = zlib.compress(own_set.text.encode(), 9) if own_set else b""
        return urlsafe_b64encode(packed).decode()

    def keep_packed_set(self, request: PackedSetRequest) -> None:
        unpacker = zlib.decompressobj()
        with suppress(ValueError, zlib.error):
            text = unpacker.decompress(urlsafe_b64decode(request.packed), MAX_LINKED_SET)
        if not unpacker.eof:
            raise InputError("its set of cards is damaged or cut off")
        solver.SetStore().keep(solver.load_set(BytesIO(text), "its set"))
