"""Reads the games to review from records, saved reviews, files and folders."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from solver._coach.mainline import date_of, moves_text
from solver._coach.players import Names, names_of, printable, seat_of
from solver._coach.report import Review
from solver._errors import InputError
from solver._formats.loading import load
from solver._model.record import Record
from solver._model.sets import Components, File
from solver.text import listing, shorten

Source: TypeAlias = Record | Review | File

SUFFIXES = ".txt", ".html", ".htm", ".mhtml", ".mht", ".json"
NOT_GAMES = ("match.json",)
MOST_NAMED = 5


class Entry(NamedTuple):
    source: str | None  # its file
    game: Record | Review

    @property
    def names(self) -> Names:
        return self.game.names if isinstance(self.game, Review) else names_of(self.game)

    @property
    def date(self) -> str | None:
        return self.game.date if isinstance(self.game, Review) else date_of(self.game)

    @property
    def notes(self) -> list[str]:
        """The warnings from reading its record."""
        notes = self.game.notes if isinstance(self.game, Record) else []
        return [printable(f"{self.source}: {note}" if self.source else note) for note in notes]


def read_games(
    sources: Source | Iterable[Source], components: Components
) -> tuple[list[Entry], list[InputError]]:
    """The games, by date if all have one, and the error of each file that gave none."""
    if isinstance(sources, str | bytes | os.PathLike) or not isinstance(sources, Iterable):
        sources = [sources]
    games: list[Entry] = []
    skipped: list[InputError] = []
    files: dict[str, str] = {}
    for source in sources:
        if isinstance(source, Record | Review):
            games.append(Entry(source.source if isinstance(source, Review) else None, source))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError("sources", f"give records, reviews or paths, not {source!r:.60}")
        for path in _files_in(os.fspath(source), skipped):
            if os.path.realpath(path) not in files:
                files[os.path.realpath(path)] = path
                try:
                    games += _read(path, components)
                except InputError as error:
                    skipped.append(error if error.source else error.at(path, error.line))
    games = _without_twins(games, skipped)
    if all(entry.date for entry in games):
        games.sort(key=lambda entry: entry.date or "")
    return games, skipped


def own_games(games: list[Entry], me: str | int, skipped: list[InputError]) -> list[Entry]:
    own = []
    for entry in games:
        try:
            seat_of(entry.names, me)
            own.append(entry)
        except InputError as error:
            skipped.append(error.at(entry.source))
    return own


def _read(path: str, components: Components) -> list[Entry]:
    from solver._coach.saved import is_saved_review, load_reviews

    if is_saved_review(path):
        games = load_reviews(path, components)
        return [Entry(path if len(games) == 1 else one.source, one) for one in games]
    return [Entry(path, load(path, components=components))]


def _files_in(source: str, skipped: list[InputError]) -> list[str]:
    """A folder's files by name, with game-2 before game-10, since the trend needs their order."""
    if not os.path.isdir(source):
        return [source]
    try:
        names = [name for name in os.listdir(source) if name[0] != "." and name not in NOT_GAMES]
    except OSError as error:
        skipped.append(InputError(str(error.strerror), source=source))
        return []
    names.sort(key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
    wanted = [name for name in names if Path(name).suffix.lower() in SUFFIXES]
    # A browser keeps a page's pictures in NAME_files.
    others = [shorten(n) for n in names if n not in wanted and not n.endswith("_files")]
    if others:
        more = [f"{len(others) - MOST_NAMED} more"] if others[MOST_NAMED:] else []
        cause = f"only {listing(SUFFIXES)} files are read from a folder, so not"
        named = listing([*others[:MOST_NAMED], *more], "or")
        skipped.append(InputError(f"{cause} {named}", source=source))
    elif not wanted:
        skipped.append(InputError("the folder holds no games", source=source))
    return [os.path.join(source, name) for name in wanted]


def _without_twins(games: list[Entry], skipped: list[InputError]) -> list[Entry]:
    """A page, its record and its review often lie side by side under one name."""
    first: dict[object, Entry] = {}
    for number, entry in enumerate(games):
        source, game = entry
        moves = game.main_line if isinstance(game, Review) else moves_text(game)
        key = (os.path.splitext(os.path.abspath(source))[0], moves) if source else number
        twin = first.setdefault(key, entry)
        if twin is not entry:
            skipped.append(InputError(f"it is the same game as {twin.source}", source=source))
    return list(first.values())
