"""Gathers games from records, saved reviews, files and folders: each once, and in order."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import NamedTuple, TypeAlias

from solver._coach.records import (
    GameDate,
    Names,
    could_be_same_player,
    main_line_text,
    names_of,
    printable_line,
    read_dates,
    seat_of,
    winners_of,
)
from solver._coach.report import Review
from solver._coach.saved import is_saved_review, load_reviews
from solver._errors import InputError
from solver._files import MAX_WEB_PAGE, Decoded
from solver._formats.loading import (
    decode_game_file,
    is_page_folder,
    load,
    read_decoded,
    read_game_file,
)
from solver._formats.splitting import first_line, split_games
from solver._jobs import blocking, pause
from solver._model.record import Record
from solver._model.sets import Components, File
from solver._text import listing, plural, shorten

Source: TypeAlias = Record | Review | File | BytesIO

_SINGLE_SOURCE = str, bytes, BytesIO  # these are iterable, but not over sources
SUFFIXES = ".txt", ".html", ".htm", ".mhtml", ".mht", ".json"
NOT_GAMES = ("match.json",)
MAX_NAMED = 5  # files in one message
# Games that share this many moves and draws are one game, even if their dates differ.
CONCLUSIVE_MOVES = 20


@dataclass(frozen=True)
class FoundGame:
    """A game, and where it was found."""

    game: Record | Review
    source: str | None = None  # its file
    line: int | None = None  # where it begins, if the file holds several games
    date: GameDate = GameDate(None)  # noqa: RUF009

    @property
    def names(self) -> Names:
        return self.game.names if isinstance(self.game, Review) else names_of(self.game)

    @property
    def date_tag(self) -> str | None:
        if isinstance(self.game, Review):
            return self.game.date_tag or self.game.date
        return self.game.tags.get("date")

    @property
    def winners(self) -> tuple[int, ...] | None:
        return self.game.winners if isinstance(self.game, Review) else winners_of(self.game)

    @cached_property
    def main_line(self) -> list[str]:
        """The start, then each move with its draws."""
        game = self.game
        return (game.main_line if isinstance(game, Review) else main_line_text(game)).split("\n")

    @property
    def place(self) -> str | None:
        return f"{self.source}, line {self.line}" if self.source and self.line else self.source

    @property
    def notes(self) -> list[str]:
        """The warnings from reading its record."""
        notes = self.game.notes if isinstance(self.game, Record) else []
        return [printable_line(f"{self.place}: {note}" if self.place else note) for note in notes]

    def is_copy_of(self, other: "FoundGame") -> bool:
        """Whether it is the other game, or the other as it was saved before its end."""
        *earlier, last = self.main_line
        moves = len(earlier)
        if other.main_line[:moves] != earlier or moves >= len(other.main_line):
            return False
        if not f"{other.main_line[moves]} ".startswith(f"{last} "):  # a draw may be still to come
            return False
        if self.winners is not None:
            whole = len(other.main_line) == len(self.main_line)
            if not whole or other.winners not in (None, self.winners):
                return False
        if _differ(self.date.day, other.date.day) and moves < CONCLUSIVE_MOVES:
            return False
        # Two games of a match can go exactly same_start.
        if _differ(_match_game(self.game), _match_game(other.game)):
            return False
        return all(map(could_be_same_player, self.names, other.names))


class FoundGames(NamedTuple):
    games: list[FoundGame]  # from the earliest
    skipped: list[InputError]  # for each file or game that was left out, why
    copies: list[tuple[FoundGame, FoundGame]]  # each copy that was left out, and the game kept

    @property
    def notes(self) -> list[str]:
        """Each doubt about dates once, after the games that it is about."""
        places = defaultdict(list)
        for found in self.games:
            if found.date.note:
                places[found.date.note].append(found.place)
        return [f"{_files_in_words(games)}: {note}" for note, games in places.items()]


@blocking
async def find_games(
    sources: Source | Iterable[Source],
    *,
    me: str | int | None = None,
    components: Components = None,
) -> FoundGames:
    """The games that `review_many` would review. With `me`, only that player's.

    Of several copies, the fullest is kept. Games with a date are put in order of it. One without
    keeps its place among the sources, and a folder's files go by name.
    """
    skipped: list[InputError] = []
    games = []
    for found in _read_all(sources, components, skipped):
        games.append(found)
        await pause()
    dates = read_dates([found.date_tag for found in games])
    games = [replace(found, date=date) for found, date in zip(games, dates, strict=True)]
    if me is not None:
        games = games_of_player(games, me, skipped)
    games, copies = await _without_copies(games)
    for copy, kept in copies:
        cause = f"it is the same game as {kept.place or 'another that was given'}"
        skipped.append(InputError(cause, source=copy.source, line=copy.line))
    # The dated games are sorted among their own places in the list, and the others stay put.
    dates_and_places = [(g.date.played, index) for index, g in enumerate(games) if g.date.played]
    by_date = (games[index] for _, index in sorted(dates_and_places))
    games = [next(by_date) if found.date.played else found for found in games]
    return FoundGames(games, skipped, copies)


def games_of_player(
    games: list[FoundGame], me: str | int, skipped: list[InputError]
) -> list[FoundGame]:
    """Adds an error to `skipped` for each game that the player is not in."""
    kept = []
    for found in games:
        try:
            seat_of(found.names, me)
            kept.append(found)
        except InputError as error:
            skipped.append(error.at(found.source, found.line))
    return kept


def _read_all(
    sources: Source | Iterable[Source], components: Components, skipped: list[InputError]
) -> Iterator[FoundGame]:
    if not isinstance(sources, Iterable) or isinstance(sources, _SINGLE_SOURCE):
        sources = [sources]
    seen: set[str] = set()
    for source in sources:
        if isinstance(source, Review):
            yield FoundGame(source, source.source, source.line)
        elif isinstance(source, Record):
            yield FoundGame(source)
        elif isinstance(source, BytesIO):
            file = decode_game_file(source.read(MAX_WEB_PAGE + 1))
            yield from _read_text(file, None, components, skipped)
        elif isinstance(source, str | os.PathLike):
            for path in _files_in(os.fspath(source), skipped):
                if os.path.realpath(path) not in seen:
                    seen.add(os.path.realpath(path))
                    try:
                        yield from _read_file(path, components, skipped)
                    except InputError as error:
                        skipped.append(error if error.source else error.at(path, error.line))
        else:
            raise InputError("sources", f"give records, reviews or paths, not {source!r:.60}")


def _read_file(path: str, components: Components, skipped: list[InputError]) -> Iterable[FoundGame]:
    if not os.path.exists(path):  # `load` says whether it is a link or a record's text instead
        return [FoundGame(load(path, components=components), path)]
    if not is_saved_review(path):
        return _read_text(read_game_file(path), path, components, skipped)
    reviews = load_reviews(path, components)
    if len(reviews) == 1:
        return [FoundGame(reviews[0], path)]
    return [FoundGame(review, review.source, review.line) for review in reviews]


def _read_text(
    file: Decoded, path: str | None, components: Components, skipped: list[InputError]
) -> Iterator[FoundGame]:
    """A fault in one game of a file does not cost the others."""
    texts = split_games(file.text, components)
    for text in texts:
        try:
            record = read_decoded(file._replace(text=text), components, path or "")
        except InputError as error:
            skipped.append(error)
        else:
            yield FoundGame(record, path, first_line(text) if len(texts) > 1 else None)


def _files_in(source: str, skipped: list[InputError]) -> list[str]:
    """A folder's files by name, with game-2 before game-10, since the trend needs their order."""
    if not os.path.isdir(source) or is_page_folder(source):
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
        more = [f"{len(others) - MAX_NAMED} more"] if others[MAX_NAMED:] else []
        cause = f"only {listing(SUFFIXES)} files are read from a folder, so not"
        named = listing([*others[:MAX_NAMED], *more], "or")
        skipped.append(InputError(f"{cause} {named}", source=source))
    elif not wanted:
        skipped.append(InputError("the folder holds no games", source=source))
    return [os.path.join(source, name) for name in wanted]


async def _without_copies(
    games: Sequence[FoundGame],
) -> tuple[list[FoundGame], list[tuple[FoundGame, FoundGame]]]:
    """The games to keep, and each copy with the game that is kept for it."""
    by_start = defaultdict(list)
    for index, found in enumerate(games):
        game = found.game
        by_start[str(game.start) if isinstance(game, Record) else found.main_line[0]].append(index)
    originals: dict[int, FoundGame] = {}  # by the index of the copy
    for same_start in (indices for indices in by_start.values() if len(indices) > 1):
        kept: list[FoundGame] = []
        for index in sorted(
            same_start, key=lambda index: _completeness(games[index]), reverse=True
        ):
            if original := next(filter(games[index].is_copy_of, kept), None):
                originals[index] = original
            else:
                kept.append(games[index])
        await pause()
    copies = [(games[index], originals[index]) for index in sorted(originals)]
    return [found for index, found in enumerate(games) if index not in originals], copies


def _completeness(found: FoundGame) -> tuple[int, ...]:
    """Ranks the copies of a game. Of equal ones, `game.txt` is kept before `game (1).txt`."""
    return (
        sum(map(len, found.main_line)),
        found.winners is not None,
        not isinstance(found.game, Review) or found.game.complete,
        sum(map(bool, found.names)),
        found.date.played is not None,
        isinstance(found.game, Review),  # it needs no search
        -len(Path(found.source or "").stem),
    )


def _match_game(game: Record | Review) -> str | None:
    return game.tags.get("match game") if isinstance(game, Record) else None


def _differ(one: str | None, other: str | None) -> bool:
    """Whether both are known, and are not the same."""
    return bool(one and other and one != other)


def _files_in_words(places: Sequence[str | None]) -> str:
    if len(places) > MAX_NAMED or not all(places):
        return plural(len(places), "game")
    return listing(shorten(Path(place or "").name) for place in places)
