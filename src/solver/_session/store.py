"""The folder of saved games: one ordinary record each."""

import re
from contextlib import suppress
from datetime import date
from itertools import count
from pathlib import Path
from typing import NamedTuple

from solver._errors import InputError
from solver._files import locked
from solver._model.sets import Components, File
from solver._session.session import Session
from solver.text import quote

_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,99}")


class SavedGame(NamedTuple):
    name: str
    path: Path
    saved: float  # when, in seconds since 1970


class GameStore:
    """The games in a folder, by name. The default is the user's data folder.

    The default store also shows the games in the settings folder, where the first release kept
    them. They are saved where they lie.
    """

    def __init__(self, folder: File | None = None, *, components: Components = None) -> None:
        self._components = components
        if folder is not None:
            self._folders = [Path(folder)]
            return
        from platformdirs import user_config_path, user_data_path

        homes = user_data_path("solver", False), user_config_path("solver", False, roaming=True)
        self._folders = list(dict.fromkeys(home / "games" for home in homes))

    @property
    def folder(self) -> Path:
        """Where new games go."""
        return self._folders[0]

    def games(self) -> list[SavedGame]:
        """The one saved last comes first."""
        found: dict[str, SavedGame] = {}
        for folder in self._folders:
            for path in folder.glob("*.txt"):
                name = f"{path.stem}-old" if path.stem in found else path.stem
                with suppress(FileNotFoundError):
                    if _NAME.fullmatch(path.stem) and path.is_file():
                        found[name] = SavedGame(name, path, path.stat().st_mtime)
        return sorted(found.values(), key=lambda game: game.saved, reverse=True)

    def path(self, name: str) -> Path:
        """The file of a game that is there. No name can lead out of the store."""
        if not _NAME.fullmatch(name):
            raise InputError("name", f"no game is called {quote(name)}")
        paths = [folder / f"{name}.txt" for folder in self._folders]
        paths += [folder / f"{name.removesuffix('-old')}.txt" for folder in self._folders[1:]]
        for path in paths:
            if path.is_file():
                return path
        raise InputError("name", f"no game in {self.folder} is called {quote(name)}")

    def open(self, name: str) -> Session:
        return Session.open(self.path(name), components=self._components)

    def remove(self, name: str) -> None:
        """Deletes a game's file."""
        path = self.path(name)
        with locked(path):
            path.unlink()

    def new_path(self, game: str) -> Path:
        """A file that no game has yet. The folder is made, if it can be."""
        with suppress(OSError):  # saving will say why
            self.folder.mkdir(parents=True, exist_ok=True)
        taken = {saved.name for saved in self.games()}
        names = (f"{game}-{date.today()}-{number}" for number in count(1))
        return self.folder / f"{next(name for name in names if name not in taken)}.txt"

    def add(self, session: Session) -> str:
        """Gives a session a new file here, and returns its name."""
        session.save(self.new_path(session.position.game), renumber=True)
        assert session.path
        return session.path.stem
