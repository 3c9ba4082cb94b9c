"""The user's own component sets, which are kept in the data folder with all their versions."""

import os
from collections.abc import Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePosixPath
from typing import IO, Any, NamedTuple

from solver._errors import InputError
from solver._files import MAX_FILE, decode, locked, read_text, remove, write_atomically
from solver._games.components import ComponentFormat, ComponentSet, parse_toml
from solver._games.registry import find_definition, game_names
from solver._games.set_versions import (
    FROM_FILES,
    keep_version,
    sets_folder,
    version_path,
    versions_folder,
    write_version,
)
from solver._model.sets import File, game_of_text
from solver._text import listing, quote, shorten


def built_in_set(game: str) -> ComponentSet[Any]:
    """A game's stand-in set. Its `text` is the template for a set of your own."""
    return _format_of(game).open(None)


def blank_set(game: str) -> ComponentSet[Any]:
    """A partial set with no cards yet. Its other pieces are the stand-in's."""
    file_format = _format_of(game)
    return file_format.from_table({"partial": True, **file_format.blank_entries()})


def load_set(file: File | IO[bytes], name: str = "") -> ComponentSet[Any]:
    """The set in a file, for whichever game it names. Errors call an open file `name`."""
    if isinstance(file, str | os.PathLike):
        return _format_of(game_of_text(read_text(file), file)).open(Path(file))
    return _read_bytes(file.read(MAX_FILE + 1), name)


def _read_bytes(data: bytes, name: str) -> ComponentSet[Any]:
    text = decode(data, name).text
    return _format_of(game_of_text(text, name)).from_text(text, name)


def _format_of(game: str) -> ComponentFormat[Any]:
    game_class = find_definition(game).game
    if game_class.set_format is None:
        others = [name for name in game_names() if find_definition(name).game.set_format]
        cause = f"{game_class.title} has one set of cards; only {listing(others)} take others"
        raise InputError("game", cause)
    return game_class.set_format


class SavedSet(NamedTuple):
    name: str
    path: Path  # of the set as it stands, which may be edited by hand
    saved: float  # when, in seconds since 1970


class SetStore:
    """The sets in the user's data folder, by name. A position finds its own set here."""

    def __init__(self) -> None:
        self.folder = sets_folder()

    def sets(self) -> list[SavedSet]:
        """The most recently saved first."""
        listed = []
        for path in self.folder.glob("[!.]*.toml"):
            with suppress(FileNotFoundError):  # it was deleted just now
                listed.append(SavedSet(path.stem, path, path.stat().st_mtime))
        return sorted(listed, key=lambda saved: (saved.saved, saved.name), reverse=True)

    def matching(self, name: str) -> list[SavedSet]:
        """The set with that name, or else those with that title, in any case."""
        sets = self.sets()
        return [saved for saved in sets if saved.name == name] or [
            saved for saved in sets if name and _title_of(saved).casefold() == name.casefold()
        ]

    def find(self, name: str) -> SavedSet:
        """The one matching set. No name leads out of the store."""
        found = self.matching(name)
        if len(found) > 1:
            names = listing((saved.name for saved in found), "or")
            raise InputError("name", f"{quote(name)} could be {names}")
        if not found:
            raise InputError("name", f"no set is called {quote(name)}")
        return found[0]

    def open(self, name: str) -> ComponentSet[Any]:
        """The set as it stands. Its `path` is that of this version, which no correction changes."""
        saved = self.find(name)
        current = load_set(saved.path)
        version = version_path(saved.name, current.game, current.id)
        if not version.is_file() or read_text(version) != current.text:  # it was edited by hand
            write_version(saved.name, current)
        return current.format.open(version)

    def add(self, component_set: ComponentSet[Any], title: str = "") -> str:
        """Keeps a new set, and returns its name. `title` is for a set that has none."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with locked(self.folder):
            name = self._new_name(component_set.game)
            usual = f"My {find_definition(component_set.game).game.title}"
            title = self._free_title(component_set.title or _fit_for_title(title) or usual)
            if title != component_set.title:
                component_set = component_set.titled(title)
            self._write(name, component_set)
        return name

    def save(
        self,
        name: str,
        component_set: ComponentSet[Any],
        *,
        replacing: ComponentSet[Any] | None = None,
    ) -> ComponentSet[Any]:
        """Replaces a set with a corrected version, and returns that as `open` would.

        It is an error if `replacing` is given, and is no longer what the store holds.
        """
        saved = self.find(name)
        with locked(self.folder):
            current = self.open(saved.name)  # keeps a version that was edited by hand
            if replacing is not None and replacing.text != current.text:
                raise InputError("name", "the set was changed elsewhere, so that was not saved")
            if component_set.game != current.game:
                cause = f"{saved.name} is for {current.game}, and this set for {component_set.game}"
                raise InputError("game", cause)
            if current.title and not component_set.title:
                component_set = component_set.titled(current.title)
            self._write(saved.name, component_set)
            return self.open(saved.name)

    def add_card(
        self, version: ComponentSet[Any], key: str, entry: Mapping[str, object]
    ) -> tuple[ComponentSet[Any], dict[str, Any]]:
        """Adds a card to the set that has had this version, or else to a new copy of the version.

        `entry` is for the file's list `key`. Returns the set, and the card as JSON.
        """
        if key not in (lists := version.format.card_lists):
            raise InputError("key", f"give {listing(lists, 'or')}, not {quote(key)}")
        name = self.name_of(version)
        current = self.open(name) if name else version
        grown = current.edited(**{key: [*current.entries()[key], dict(entry)]})
        grown = self.save(name or self.add(version), grown, replacing=current if name else None)
        return grown, grown.last_card(key)

    def keep(self, version: ComponentSet[Any]) -> None:
        """Lets the positions of someone else's set open here, without putting it on the list."""
        keep_version(version)

    def remove(self, name: str) -> None:
        """Takes a set off the list. Its versions stay, so that its games still open."""
        remove(self.find(name).path)

    def versions(self, name: str) -> set[str]:
        """The id of each version that the set has had."""
        paths = versions_folder(self.find(name).name).glob("[!.]*.toml")
        return {path.stem.rpartition("-")[2] for path in paths}

    def name_of(self, version: ComponentSet[Any]) -> str | None:
        """The set that has had this version. One that still stands at it comes first."""
        names = [
            saved.name
            for saved in self.sets()
            if version_path(saved.name, version.game, version.id).is_file()
        ]
        for name in names:
            with suppress(InputError):
                if self.open(name).id == version.id:
                    return name
        return names[0] if names else None

    def corrected(self, version: ComponentSet[Any]) -> ComponentSet[Any] | None:
        """The set as it stands, if it has been changed since this version."""
        name = self.name_of(version)
        current = None if name is None else self.open(name)
        return current if current and current.id != version.id else None

    def merge(self, files: Mapping[str, bytes]) -> list[str]:
        """Adds another store's sets and versions, given by their paths within its folder.

        Returns the names of the sets that were new here. If a file is faulty, nothing is added.
        """
        read = {PurePosixPath(path): _read_bytes(data, path) for path, data in files.items()}
        added, names = [], {}  # from a set's name there to its name here
        for path, component_set in read.items():
            if len(path.parts) == 1:
                name = self.name_of(component_set)
                if name is None:
                    added.append(name := self.add(component_set))
                names[path.stem] = name
        for path, version in read.items():
            name = names.get(path.parent.name, FROM_FILES)
            if len(path.parts) > 1 and not version_path(name, version.game, version.id).exists():
                write_version(name, version)
        return added

    def _new_name(self, game: str) -> str:
        """A deleted set has left its versions, so its name is never given again."""
        names = (f"{game}-{number}" for number in count(1))
        taken = {saved.name for saved in self.sets()}
        return next(n for n in names if n not in taken and not versions_folder(n).exists())

    def _free_title(self, wanted: str) -> str:
        """A title that another set has gains a number."""
        taken = {_title_of(saved).casefold() for saved in self.sets()}
        titles = chain([wanted], (f"{_fit_for_title(wanted)} {number}" for number in count(2)))
        return next(title for title in titles if title.casefold() not in taken)

    def _write(self, name: str, component_set: ComponentSet[Any]) -> None:
        write_version(name, component_set)
        write_atomically(self.folder / f"{name}.toml", component_set.text)


def _fit_for_title(text: str) -> str:
    """Any text, such as a file's name, made short and printable."""
    return " ".join(shorten(text).split())


def _title_of(saved: SavedSet) -> str:
    """Empty if it has none, or cannot be read."""
    with suppress(InputError):
        if isinstance(title := parse_toml(read_text(saved.path), saved.path).get("title"), str):
            return title
    return ""
