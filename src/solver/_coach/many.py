"""Reviews several games, and goes on past any that cannot be used."""

import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any, TypeAlias

from solver._coach.players import Names, names_of, seat_of, usual_player
from solver._coach.report import Review
from solver._coach.review import review
from solver._coach.searches import check_limits
from solver._coach.summary import Summary, summarise
from solver._errors import InputError
from solver._formats.records import load
from solver._model.record import Record
from solver._model.sets import Components, File

Source: TypeAlias = Record | Review | File
_Game: TypeAlias = tuple[str | None, Record | Review]  # with its file

SUFFIXES = ".txt", ".html", ".htm", ".json"
NOT_GAMES = ("match.json",)


@dataclass(frozen=True, slots=True, repr=False)
class Reviews:
    """One player's games."""

    games: tuple[Review, ...]
    me: str | int
    chosen: str | None  # why that player, if none was asked for
    skipped: tuple[InputError, ...]  # each with its file as `source`

    @property
    def summary(self) -> Summary:
        return summarise(self.games, self.me)

    def __repr__(self) -> str:
        return f"<Reviews: {len(self.games)} of {self.me!r}, {len(self.skipped)} skipped>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.summary.to_dict() | {"chosen": self.chosen},
            "skipped": [{"source": error.source, "error": str(error)} for error in self.skipped],
            "games": [game.to_dict() for game in self.games],
        }


def review_many(
    sources: Iterable[Source],
    time: float | None = None,
    nodes: int | None = None,
    *,
    me: str | int | None = None,
    components: Components = None,
    threads: int = 1,
    seed: int | None = None,
    cache: bool = False,
    progress: Callable[[float, int], object] | None = None,
    cancel: Event | None = None,
) -> Reviews:
    """Reviews a player's games: records, saved reviews, their files, or folders of those.

    `progress` is told the games done, with a fraction for the one in hand, and the games in all.
    """
    check_limits(time, nodes, threads, seed)
    games, skipped = read_games(sources, components)
    chosen = None
    if me is None:
        me, chosen, _ = usual_player([names_in(game) for _, game in games])
    games = own_games(games, me, skipped)
    found = graded(games, time, nodes, threads, seed, cache, progress, cancel)
    return Reviews(tuple(found), me, chosen, tuple(skipped))


def read_games(
    sources: Iterable[Source], components: Components
) -> tuple[list[_Game], list[InputError]]:
    from solver._coach.saved import is_saved_review, load_reviews

    if isinstance(sources, str | os.PathLike | Record | Review):
        sources = [sources]
    games: list[_Game] = []
    skipped: list[InputError] = []
    seen: set[str] = set()
    for source in sources:
        if isinstance(source, Record | Review):
            games.append((source.source if isinstance(source, Review) else None, source))
            continue
        if not isinstance(source, str | os.PathLike):
            raise InputError("sources", f"give records, reviews or paths, not {source!r:.60}")
        for path in _files_in(os.fspath(source), skipped):
            if os.path.realpath(path) in seen:
                continue
            seen.add(os.path.realpath(path))
            try:
                if is_saved_review(path):
                    games += [(one.source or path, one) for one in load_reviews(path, components)]
                else:
                    games.append((path, load(path, components=components)))
            except InputError as error:
                skipped.append(error if error.source else error.at(path, error.line))
    return games, skipped


def _files_in(source: str, skipped: list[InputError]) -> list[str]:
    """A folder's files by name, with game-2 before game-10, since the trend needs their order."""
    if not os.path.isdir(source):
        return [source]
    try:
        names = [name for name in os.listdir(source) if name[0] != "." and name not in NOT_GAMES]
    except OSError as error:
        skipped.append(InputError(str(error.strerror), source=source))
        return []
    names = [name for name in names if Path(name).suffix.lower() in SUFFIXES]
    if not names:
        skipped.append(
            InputError(f"the folder has no file in {', '.join(SUFFIXES)}", source=source)
        )
    names.sort(key=lambda name: (re.sub(r"\d+", lambda run: run[0].zfill(20), name), name))
    return [os.path.join(source, name) for name in names]


def names_in(game: Record | Review) -> Names:
    return game.names if isinstance(game, Review) else names_of(game)


def own_games(games: list[_Game], me: str | int, skipped: list[InputError]) -> list[_Game]:
    own = []
    for source, game in games:
        try:
            seat_of(names_in(game), me)
            own.append((source, game))
        except InputError as error:
            skipped.append(error.at(source))
    return own


def graded(
    games: list[_Game],
    time: float | None,
    nodes: int | None,
    threads: int,
    seed: int | None,
    cache: bool,
    progress: Callable[[float, int], object] | None,
    cancel: Event | None,
) -> Iterator[Review]:
    """One after another, so that the cache has each as early as it can."""

    def tell(number: int, done: int, steps: int) -> None:
        if progress:
            progress(number + done / max(steps, 1), len(games))

    grade = partial(review, threads=threads, seed=seed, cache=cache, cancel=cancel)
    for number, (source, game) in enumerate(games):
        if cancel and cancel.is_set():
            return
        if isinstance(game, Record):
            game = grade(game, time, nodes, progress=partial(tell, number))
        tell(number, 1, 1)
        yield replace(game, source=source)
