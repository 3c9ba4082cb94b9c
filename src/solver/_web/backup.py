"""The routes that export all the user's data as one file, and import such a file."""

from base64 import b64encode
from typing import TypedDict

import solver
from solver import InputError
from solver._web.requests import Request, UploadRequest
from solver._web.saved import SavedGames


class BackupCounts(TypedDict):
    games: int
    known_games: int
    sets: int
    puzzles: int


class BackupRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._store = saved.store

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
