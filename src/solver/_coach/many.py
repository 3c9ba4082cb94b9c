"""Reviews several games, and goes on past any that cannot be used."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from threading import Event
from typing import Any, TypeAlias

from solver._coach.dates import read_dates
from solver._coach.players import usual_player
from solver._coach.report import Review
from solver._coach.review import review
from solver._coach.searches import Cancelled, Limit, Searches, check_limits
from solver._coach.sources import FoundGame, Source, find_games
from solver._coach.summary import Summary, summarise
from solver._errors import InputError
from solver._model.sets import Components

Progress: TypeAlias = Callable[[float, int], object]

THREADS_A_GAME = 4  # more would stand idle between its rounds of deeper looks


@dataclass(frozen=True, slots=True, repr=False)
class Reviews:
    """Some games, and one player's summary of them."""

    games: tuple[Review, ...]
    me: str | int
    chosen: str | None  # why that player, if none was asked for
    skipped: tuple[InputError, ...]  # each with its file as `source`
    complete: bool  # false if it was cancelled
    notes: tuple[str, ...] = ()  # about the games' dates; the summary repeats them

    @property
    def summary(self) -> Summary:
        return summarise(self.games, self.me, self.notes)

    def __repr__(self) -> str:
        return f"<Reviews: {len(self.games)} of {self.me!r}, {len(self.skipped)} skipped>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.summary.to_dict() | {"chosen": self.chosen},
            "skipped": [{"source": error.source, "error": str(error)} for error in self.skipped],
            "complete": self.complete,
            "games": [game.to_dict() for game in self.games],
        }


def review_many(
    sources: Source | Iterable[Source],
    time: float | None = None,
    nodes: int | None = None,
    *,
    me: str | int | None = None,
    components: Components = None,
    threads: int = 1,
    seed: int | None = None,
    cache: bool = False,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Reviews:
    """Reviews a player's games: records, saved reviews, their files, or folders of those.

    Copies of a game are skipped, and with `me` so are games without that player. `progress` is
    told the games done, with a fraction for those in hand, and the games in all. Setting `cancel`
    gives the games done.
    """
    check_limits(time, nodes, threads, seed)
    found = find_games(sources, me=me, components=components)
    chosen = None
    if me is None:
        me, chosen, _ = usual_player([one.names for one in found.games])
    reviews = graded(found.games, Limit(time, nodes), threads, seed, cache, progress, cancel)
    complete = len(reviews) == len(found.games)
    return Reviews(tuple(reviews), me, chosen, tuple(found.skipped), complete, tuple(found.notes))


def graded(
    games: Sequence[FoundGame],
    limit: Limit,
    threads: int,
    seed: int | None,
    cache: bool,
    progress: Progress | None,
    cancel: Event | None,
) -> list[Review]:
    """Reviews few games at a time, so that an interrupted run has finished games in the cache."""
    at_once = max(min(len(games), -(-threads // THREADS_A_GAME)), 1)
    parts, found = [0.0] * len(games), []

    def grade(number: int) -> Review:
        def step(done: int, steps: int) -> None:
            parts[number] = done / max(steps, 1)

        entry = games[number]
        game = entry.game
        if not isinstance(game, Review):
            options: dict[str, Any] = {"threads": -(-threads // at_once), "seed": seed}
            game = review(game, *limit, **options, cache=cache, progress=step, cancel=pool.stop)
        parts[number] = 1
        notes = game.notes
        if len(games) > 1:  # its date was read among the others, and the summary has the note
            (alone,) = read_dates([game.date_tag])
            notes = tuple(note for note in notes if note != alone.note)
        return replace(game, source=entry.source, line=entry.line, date=entry.date.day, notes=notes)

    def tell() -> None:
        if progress:
            progress(sum(parts), len(games))

    with Searches(at_once, 0, cancel) as pool, suppress(Cancelled):
        for one in pool.run((partial(grade, number) for number in range(len(games))), tell):
            found.append(one)
            tell()
    return found
