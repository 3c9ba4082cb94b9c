"""Puzzles: the positions where a player went clearly wrong, and when each is next to be asked."""

import hashlib
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from threading import Event
from typing import Annotated, Any

import msgspec

from solver._coach.grades import CLEAR_LOSS, Grade, Turn, grade_fields
from solver._coach.grading import choice_after_draw, grade, search_matchup
from solver._coach.passes import budget_for
from solver._coach.records import default_player, player_names
from solver._coach.report import Review
from solver._coach.review import Progress, check_depth, review_games, skipped_json
from solver._coach.saved import cache_file, cached_grade, write_cache
from solver._coach.searches import Cancelled, Limit, SearchPool
from solver._coach.sources import Source, find_games, games_of_player
from solver._defaults import data_folder
from solver._engine.settings import check_options
from solver._errors import InputError
from solver._files import locked, read_json, write_atomically
from solver._jobs import blocking, pause, resumable
from solver._model.pending import pending_move
from solver._model.position import Move, Position
from solver._model.sets import Components, File

CONFIRMING_LENGTH = 2  # of the search that confirms a puzzle, in the review's longest searches
ANSWER_NODES = 150_000  # by default, for grading an answer
MIN_LIKENESS = 0.7  # the share of their items that two positions of one puzzle have in common

SCHEDULE_FORMAT = 1
WAIT_DAYS = 0, 1, 3, 7, 21, 60, 180  # by step: solving a puzzle takes a step, and a miss resets it
SOLVED_AT_ONCE_STEP = 5
MAX_SCHEDULED = 8_000  # so that the file stays small enough to be read


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle(Grade):
    """The grade of the move that was played, as its review has it."""

    position: Position  # in the mover's view
    number: int  # of the move in its game
    source: str | None
    names: tuple[str, ...] = ()  # what its sentences call each seat

    @property
    def played(self) -> Move:
        return self.move

    def explain(
        self,
        answer: Move | str,
        time: float | None = None,
        nodes: int | None = None,
        *,
        seed: int | None = None,
        cancel: Event | None = None,
    ) -> Grade:
        """Grades any legal move against the best. It solves the puzzle if the grade is `sound`.

        The reason and the lines are those of the answer, and not of the move that was played.
        """
        move = self.position.parse_move(answer)
        if self.position.play(move) == self.position.play(self.played):
            return replace(Grade(**grade_fields(self)), move=move)
        if time is None and nodes is None:
            nodes = ANSWER_NODES
        graded = grade(self.position, move, time, nodes, review=self, seed=seed, cancel=cancel)
        return graded.with_names(self.names) if self.names else graded

    # On a puzzle, `grade` is this method. The name of its own grade is in `grade_words` and JSON.
    grade = explain  # type: ignore[assignment]

    def to_dict(self) -> dict[str, Any]:
        return {
            "position": str(self.position),
            "seat": self.position.turn,
            "played": str(self.played),
            **Grade.to_dict(self),
            "number": self.number,
            "source": self.source,
        }


@dataclass(frozen=True, slots=True)
class Puzzles:
    """The puzzles of some games, the costliest first. It can be used as a list of them."""

    found: tuple[Puzzle, ...]
    me: str | int | None  # None for every player
    chosen: str | None  # why that player was taken, if none was asked for
    games: int  # that were looked through
    skipped: tuple[InputError, ...]  # each with its file as `source`
    complete: bool  # false if it was cancelled
    notes: tuple[str, ...]  # from reading the records, each after its file's name

    def __iter__(self) -> Iterator[Puzzle]:
        return iter(self.found)

    def __len__(self) -> int:
        return len(self.found)

    def __getitem__(self, index: int) -> Puzzle:
        return self.found[index]

    def to_dict(self) -> dict[str, Any]:
        return {
            "puzzles": [puzzle.to_dict() for puzzle in self.found],
            "me": self.me,
            "chosen": self.chosen,
            "games": self.games,
            "skipped": skipped_json(self.skipped),
            "complete": self.complete,
            "notes": list(self.notes),
        }


@blocking
async def puzzles(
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
) -> Puzzles:
    """A player's clear mistakes that a fresh, deeper search confirms.

    It reviews the games as `review_many` does. Without `me`, and with no one player who stands
    out, it takes everyone's mistakes. `progress` is told the steps done and in all.
    """
    check_options(time=time, nodes=nodes, threads=threads, seed=seed)
    check_depth(depth, time, nodes)
    games, skipped, _ = await resumable(find_games)(sources, me=me, components=components)
    chosen = None
    if me is None and (default := default_player([game.names for game in games])).clear:
        me, chosen = default.me, default.why
        games = games_of_player(games, me, skipped)

    def report_progress(done: float, _: int = 0) -> None:
        """The reviews are the first half of the work, and confirming the puzzles is the second."""
        if progress:
            progress(done, 2 * len(games))

    options = {"time": time, "nodes": nodes, "depth": depth, "seed": seed, "cache": cache}
    reviews = await review_games(games, options, threads, report_progress, cancel)
    candidates: dict[Position, tuple[Turn, Review]] = {}
    for review in reviews:
        for turn in review.turns:
            if (me is None or turn.seat == review.seat_of(me)) and _is_clear_mistake(turn):
                candidates.setdefault(turn.position.view(turn.seat), (turn, review))
    limit = budget_for(1, time, nodes, threads, depth or 1).longest.scaled(CONFIRMING_LENGTH)
    checked: list[Puzzle | None] = []

    def keep(puzzle: Puzzle | None) -> None:
        checked.append(puzzle)
        report_progress(len(games) * (1 + len(checked) / len(candidates)))

    # Another seed than the review's, so that its noise does not confirm itself.
    pool = SearchPool(threads, ((seed or 0) + 2) % 2**63, cancel)
    with closing(pool), suppress(Cancelled):
        confirm = partial(_confirm, limit=limit, pool=pool, cache=cache)
        await pool.run((partial(confirm, *candidate) for candidate in candidates.values()), keep)
    costliest_first = sorted(filter(None, checked), key=lambda puzzle: -puzzle.loss)
    confirmed = await _without_repeats(costliest_first)
    complete = len(reviews) == len(games) and len(checked) == len(candidates)
    if complete:
        report_progress(2 * len(games))
    notes = tuple(note for game in games for note in game.notes)
    return Puzzles(confirmed, me, chosen, len(reviews), tuple(skipped), complete, notes)


def _is_clear_mistake(graded: Grade) -> bool:
    return graded.mistake and graded.loss >= CLEAR_LOSS


async def _confirm(
    turn: Turn, review: Review, limit: Limit, pool: SearchPool, cache: bool
) -> Puzzle | None:
    """The turn as a puzzle, if a deeper search also finds its better move clearly better.

    The puzzle keeps the review's figures and reason, so that the two agree. Only a turn from a
    review of format 1, which names no cause, takes those of the deeper search.
    """
    view = turn.position.view(turn.seat)
    played, best = view.parse_move(turn.move), view.parse_move(turn.best)
    key = str(view), str(played), str(best), limit, pool.seed, turn.cause is None, turn.draw_words
    path = cache_file("puzzles", view, *key) if cache else None
    regraded = path and cached_grade(path, view, played)
    if not regraded:
        if pending := pending_move(view, played, turn.seen_draws):
            analysis = await pool.analyse_pending(pending, limit)
            matchup = choice_after_draw(pending, analysis, played, best).matchup
        else:
            matchup = await search_matchup(played, [best], partial(pool.analyse, view, limit))
        regraded = matchup.grade if turn.cause else await matchup.explained_grade()
        if path:
            write_cache(path, json.dumps(regraded.to_dict()))
    if not _is_clear_mistake(regraded):
        return None
    names = player_names(review.names)
    graded = replace(turn, move=played, best=best) if turn.cause else regraded.with_names(names)
    return Puzzle(
        **grade_fields(graded), position=view, number=turn.number, source=review.source, names=names
    )


async def _without_repeats(found: Sequence[Puzzle]) -> tuple[Puzzle, ...]:
    """Leaves out each puzzle that repeats an earlier one, or repeats a repeat of it."""
    groups: list[list[Puzzle]] = []
    for puzzle in found:
        alike = [group for group in groups if any(_is_repeat(puzzle, other) for other in group)]
        for group in alike[1:]:
            alike[0] += group
            groups.remove(group)
        if alike:
            alike[0].append(puzzle)
        else:
            groups.append([puzzle])
        await pause()
    return tuple(group[0] for group in groups)


def _is_repeat(puzzle: Puzzle, other: Puzzle) -> bool:
    """Whether one seat missed the same thing in two positions that are much alike."""
    if puzzle.position.turn != other.position.turn or not _lessons(puzzle) & _lessons(other):
        return False
    first, second = (Counter(re.split("[ ,/=]", str(each.position))) for each in (puzzle, other))
    return (first & second).total() >= MIN_LIKENESS * max(first.total(), second.total())


def _lessons(puzzle: Puzzle) -> set[tuple[str, ...]]:
    """The answer without its payment or returned tokens, and the cause if that is a piece."""
    lessons: set[tuple[str, ...]] = {tuple(str(puzzle.best).split()[:2])}
    if puzzle.cause and puzzle.cause.prize:
        lessons.add((puzzle.cause.kind, puzzle.cause.prize.face.name, puzzle.best.parts.action))
    return lessons


_PuzzleKey = Annotated[str, msgspec.Meta(max_length=16)]  # a digest of the position


class _ScheduleEntry(msgspec.Struct):
    step: int
    due: date

    @property
    def last_tried(self) -> int:
        """The day's ordinal."""
        return self.due.toordinal() - WAIT_DAYS[min(max(self.step, 0), len(WAIT_DAYS) - 1)]


class _ScheduleFile(msgspec.Struct):
    format: int
    puzzles: dict[_PuzzleKey, _ScheduleEntry] = {}


class PuzzleSchedule:
    """Brings missed puzzles back at growing intervals. By default it uses the user's own file."""

    def __init__(self, path: File | None = None) -> None:
        self.path = Path(path or data_folder() / "puzzles.json")

    def due(self, puzzles: Iterable[Puzzle], today: date | None = None) -> list[Puzzle]:
        """The puzzles to ask today: those at the lowest step first, and the new ones last."""
        entries, today = self._read(), today or date.today()
        new = _ScheduleEntry(len(WAIT_DAYS), today)
        scheduled = [(entries.get(_puzzle_key(puzzle), new), puzzle) for puzzle in puzzles]
        scheduled.sort(key=lambda pair: pair[0].step)
        return [puzzle for entry, puzzle in scheduled if entry.due <= today]

    def mark(self, puzzle: Puzzle, solved: bool, today: date | None = None) -> date:
        """Records the first try at a puzzle, and gives the day when it is next due."""
        today, key = today or date.today(), _puzzle_key(puzzle)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            entries = self._read()
            last = entries.pop(key, None)
            if not solved:
                step = 0
            elif last is None:
                step = SOLVED_AT_ONCE_STEP
            else:
                step = min(max(last.step + 1, 0), len(WAIT_DAYS) - 1)
            entries[key] = _ScheduleEntry(step, today + timedelta(WAIT_DAYS[step]))
            self._write(entries)
        return entries[key].due

    def merge(self, other: "PuzzleSchedule") -> int:
        """Takes the puzzles that only `other` has or that it has seen later. Says how many."""
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with locked(self.path):
            own = self._read()
            taken = {
                key: entry
                for key, entry in other._read().items()  # noqa: SLF001
                if key not in own or entry.last_tried > own[key].last_tried
            }
            if taken:  # new ones come first, so that a full schedule drops them and not its own
                self._write({key: taken[key] for key in taken if key not in own} | own | taken)
            return sum(key in taken for key in self._read())

    def _write(self, entries: dict[str, _ScheduleEntry]) -> None:
        kept = _ScheduleFile(SCHEDULE_FORMAT, dict(list(entries.items())[-MAX_SCHEDULED:]))
        write_atomically(self.path, msgspec.json.encode(kept) + b"\n")

    def _read(self) -> dict[str, _ScheduleEntry]:
        """A file that cannot be read raises, and so is never written over."""
        if not self.path.exists():
            return {}
        saved = read_json(self.path, _ScheduleFile, "not a schedule of puzzles")
        if saved.format != SCHEDULE_FORMAT:
            cause = f"this version reads only {SCHEDULE_FORMAT}"
            raise InputError("format", cause, source=self.path)
        return saved.puzzles


def _puzzle_key(puzzle: Puzzle) -> str:
    return hashlib.sha256(str(puzzle.position).encode()).hexdigest()[:16]
