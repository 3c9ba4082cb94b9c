"""Reviews games: every move of one record's main line, or all the games of one player."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from math import ceil
from pathlib import Path
from threading import Event
from typing import Any, TypeAlias

from solver._coach.grades import Turn, grade_fields, rounded
from solver._coach.passes import MAX_DEPTH, ReviewPasses, budget_for
from solver._coach.records import (
    Decision,
    decisions_of,
    default_player,
    main_line_text,
    names_of,
    player_names,
    printable_line,
    read_dates,
    winners_of,
)
from solver._coach.report import FORMAT, Review
from solver._coach.saved import cache_file, cached_review, write_cache
from solver._coach.searches import Cancelled, SearchPool
from solver._coach.sources import FoundGame, Source, find_games
from solver._coach.summary import Summary, summarise
from solver._engine.engine import InternalEngine, Shares, analyse
from solver._engine.settings import check_options
from solver._errors import InputError, check_whole
from solver._jobs import blocking, pause, resumable
from solver._model.position import Position
from solver._model.record import Record
from solver._model.sets import Components
from solver._text import plural

Progress: TypeAlias = Callable[[float, int], object]  # is given the work done, and the work in all

THREADS_PER_GAME = 4  # more would stand idle between a game's batches of rechecks


@blocking
async def review(
    record: Record | Review,
    time: float | None = None,
    nodes: int | None = None,
    *,
    depth: int | None = None,
    threads: int = 1,
    seed: int | None = None,
    cache: bool = False,
    progress: Callable[[int, int], object] | None = None,
    cancel: Event | None = None,
) -> Review:
    """Grades every move. The limits apply to each search, and a game takes about two a move.

    Without limits, `depth` sets the effort: 1 by default, and each step searches four times as
    much. Given a review, it grades that game again, which is how a review is deepened.

    Unless `time` is given, the result is the same on every run and with any number of threads.
    `progress` is told the steps done and in all: one for each move, then more for the rechecks.
    Setting `cancel` gives a review of the game as far as it was graded.
    """
    earlier = record if isinstance(record, Review) else None
    record = record.record if isinstance(record, Review) else record
    if not isinstance(record, Record):
        raise InputError("record", f"give a Record, as from load(), not {record!r:.60}")
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    check_depth(depth, time, nodes)
    decisions = decisions_of(record)[1]
    budget = budget_for(len(decisions), time, nodes, threads, depth or 1)
    key = FORMAT, main_line_text(record), budget, seed or 0
    path = cache_file("reviews", record.start, *key) if cache else None
    await pause()  # the first name of a cache file takes a hash of the whole engine
    graded = path and _cached_review(path, record, decisions)
    if not graded:
        passes = ReviewPasses(budget, SearchPool(threads, seed or 0, cancel))
        graded = await _search_game(record, passes, progress or _ignore)
        if path and graded.complete:
            write_cache(path, json.dumps(graded.to_dict()))
    await pause()
    # What comes from the tags is added last, as the cache knows a game only by its moves.
    date_tag = printable_line(record.tags.get("date", "")) or None
    (date,) = read_dates([date_tag])
    names = names_of(record)
    graded = replace(
        graded,
        turns=tuple(turn.with_names(player_names(names)) for turn in graded.turns),
        depth=None if time or nodes else depth or 1,
        time=time,
        nodes=nodes,
        names=names,
        date=date.day,
        date_tag=date_tag,
        resigned=record.resigned,
        winners=winners_of(record),
        notes=(*_notes(record, graded.final), *filter(None, [date.note])),
    )
    return _with_origin(graded, earlier) if earlier else graded


def check_depth(depth: int | None, time: float | None, nodes: int | None) -> None:
    if depth is not None:
        check_whole("depth", depth, 1, MAX_DEPTH)
        if time or nodes:
            raise InputError("depth", "give a depth, or limits of time and nodes, but not both")


def _with_origin(graded: Review, earlier: Review) -> Review:
    """Adds what an earlier review knows of the game's file, which its main line does not tell."""
    lines = {turn.number: turn.line for turn in earlier.turns}
    return replace(
        graded,
        turns=tuple(replace(turn, line=lines.get(turn.number, 0)) for turn in graded.turns),
        notes=earlier.notes if earlier.complete else graded.notes,
        source=earlier.source,
        line=earlier.line,
        date=earlier.date,
    )


def _ignore(done: float, total: int) -> None:
    pass


def _cached_review(path: Path, record: Record, decisions: Sequence[Decision]) -> Review | None:
    """The line numbers are taken from this record, as the cached one may have had others."""
    cached = cached_review(path, record.start.components)
    if not cached or cached.main_line != main_line_text(record):
        return None
    if len(cached.turns) != len(decisions):
        return None
    pairs = zip(cached.turns, decisions, strict=True)
    return replace(cached, turns=tuple(replace(turn, line=d.line) for turn, d in pairs))


async def _search_game(
    record: Record, passes: ReviewPasses, progress: Callable[[int, int], object]
) -> Review:
    """If it is cancelled, the review ends at the first move that was not searched."""
    opening_draws, decisions = decisions_of(record)
    moves, seats, pool = len(decisions), record.start.players, passes.pool
    steps = moves + passes.budget.recheck_steps
    start, result = _unsearched_shares(record.start), _unsearched_shares(record.position)
    opening_luck, explained = (0.0,) * seats, None
    with closing(pool), suppress(Cancelled):
        progress(0, steps)
        await passes.first_pass(decisions, lambda done: progress(done, steps))
        ends = [partial(passes.value, end) for end in (record.start, record.position)]
        opening = partial(passes.luck, opening_draws, seats)
        start, result, opening_luck = await pool.run([*ends, opening])
        await passes.recheck(
            result, lambda spent: progress(moves + int(spent * (steps - moves)), steps)
        )
        tasks = [matchup.explained_grade for matchup, _ in passes.assessments(result)]
        explained = await pool.run(tasks)
        progress(steps, steps)
    final = record.position
    if unsearched := decisions[len(passes.searched) :]:
        final = unsearched[0].position
        result = _unsearched_shares(final)
    matchups = [matchup for matchup, _ in passes.assessments(result)]
    grades = explained or [matchup.grade for matchup in matchups]
    turns = tuple(
        Turn(
            **grade_fields(
                replace(grades[index], hard_find=searched.is_hard_find(matchups[index]))
            ),
            **searched.decision.turn_fields(),
            number=index + 1,
            win=rounded(matchups[index].shares_before),
            lucks=searched.luck,
            first_loss=searched.first_loss,
            level_losses=searched.level_losses,
        )
        for index, searched in enumerate(passes.searched)
    )
    return Review(
        turns=turns,
        start=turns[0].win if turns and not opening_draws else rounded(start),
        opening_luck=opening_luck,
        final=final,
        result=rounded(result),
        complete=explained is not None,
        notes=(),
        names=("",) * seats,
        main_line=main_line_text(record),
    )


def _unsearched_shares(position: Position) -> Shares:
    """For a review that is cancelled before it has searched the position."""
    return analyse(position, nodes=1, seed=0).win


def _notes(record: Record, final: Position) -> Iterator[str]:
    yield from map(printable_line, record.notes)
    if "result" in record.tags:
        yield f"The record gives the result as: {printable_line(record.tags['result'])}."
    if final.winners is None:
        yield "The game is not played out, so the result is the last position's win chances."
    if not all(node.moves for node in record.mainline()):
        yield "The record corrects its position; what that changed is in the residue."
    if lines := record.unplayed:
        yield f"The record ends with {plural(len(lines), 'unplayed move')}, from `{lines[0]}` on."
    # A finished position has nothing to warn of, so the warnings are those of the first.
    yield from record.start.notes
    yield from InternalEngine().warnings(record.start)


@dataclass(frozen=True, slots=True, repr=False)
class Reviews:
    """The reviews of some games, and one player's summary of them."""

    games: tuple[Review, ...]
    me: str | int
    chosen: str | None  # why that player was taken, if none was asked for
    skipped: tuple[InputError, ...]  # each with its file as `source`
    complete: bool  # false if it was cancelled
    notes: tuple[str, ...] = ()  # about the games' dates; the summary repeats them

    @property
    def summary(self) -> Summary:
        return summarise(self.games, self.me, self.notes)

    @property
    def summaries(self) -> dict[str, Summary]:
        """A summary for each game that the player played, such as "splendor", by that name."""
        names = dict.fromkeys(review.final.game for review in self.games)
        summaries = {name: summarise(self.games, self.me, self.notes, name) for name in names}
        return {name: summary for name, summary in summaries.items() if summary.games}

    def __repr__(self) -> str:
        return f"<Reviews: {len(self.games)} of {self.me!r}, {len(self.skipped)} skipped>"

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.summary.to_dict() | {"chosen": self.chosen},
            "summaries": {name: summary.to_dict() for name, summary in self.summaries.items()},
            "skipped": skipped_json(self.skipped),
            "complete": self.complete,
            "games": [game.to_dict() for game in self.games],
        }


def skipped_json(errors: Iterable[InputError]) -> list[dict[str, str | None]]:
    return [{"source": error.source, "error": str(error)} for error in errors]


@blocking
async def review_many(
    sources: Source | Iterable[Source],
    time: float | None = None,
    nodes: int | None = None,
    *,
    depth: int | None = None,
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
    told the games done, with a fraction for those under way, and the games in all. Setting `cancel`
    gives the games done.
    """
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    check_depth(depth, time, nodes)
    found = await resumable(find_games)(sources, me=me, components=components)
    chosen = None
    if me is None:
        me, chosen, _ = default_player([game.names for game in found.games])
    options = {"time": time, "nodes": nodes, "depth": depth, "seed": seed, "cache": cache}
    reviews = await review_games(found.games, options, threads, progress or _ignore, cancel)
    complete = len(reviews) == len(found.games)
    return Reviews(tuple(reviews), me, chosen, tuple(found.skipped), complete, tuple(found.notes))


async def review_games(
    games: Sequence[FoundGame],
    options: dict[str, Any],
    threads: int,
    progress: Progress,
    cancel: Event | None,
) -> list[Review]:
    """Reviews few games at a time, so that an interrupted run has finished games in the cache.

    `options` are arguments of `review`. A saved review is searched again only if they ask for a
    greater depth than it has.
    """
    at_once = max(min(len(games), ceil(threads / THREADS_PER_GAME)), 1)
    options = options | {"threads": ceil(threads / at_once)}
    fractions_done = [0.0] * len(games)

    async def review_game(index: int) -> Review:
        def note_progress(done: int, steps: int) -> None:
            fractions_done[index] = done / max(steps, 1)

        found, game = games[index], games[index].game
        if not isinstance(game, Review) or (options.get("depth") or 0) > (game.depth or 0):
            game = await resumable(review)(
                game, **options, progress=note_progress, cancel=pool.stop
            )
        fractions_done[index] = 1
        notes = game.notes
        if len(games) > 1:  # its date was read among the others, and the summary has that note
            (alone,) = read_dates([game.date_tag])
            notes = tuple(note for note in notes if note != alone.note)
        return replace(game, source=found.source, line=found.line, date=found.date.day, notes=notes)

    reviews: list[Review] = []
    reported = None

    def report_progress() -> None:
        nonlocal reported
        if (done := sum(fractions_done)) != reported:
            reported = done
            progress(done, len(games))

    def keep(finished: Review) -> None:
        reviews.append(finished)
        report_progress()

    with closing(SearchPool(at_once, 0, cancel)) as pool, suppress(Cancelled):
        tasks = [partial(review_game, index) for index in range(len(games))]
        await pool.run(tasks, keep, report_progress)
    return reviews
