"""The positions where a player went clearly wrong, to be tried again."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from solver._coach.cache import cache_file, keep
from solver._coach.duel import duel
from solver._coach.grade import grade
from solver._coach.many import Progress, graded
from solver._coach.passes import LONGEST_NODES
from solver._coach.players import usual_player
from solver._coach.report import Grade, Turn, parts_of
from solver._coach.searches import Cancelled, Limit, Searches, check_limits
from solver._coach.sources import Source, find_games, own_games
from solver._coach.stored import StoredGrade
from solver._errors import InputError
from solver._files import read_json
from solver._model.position import Move, Position
from solver._model.sets import Components

CLEAR_LOSS = 0.08
DEEPER = 2  # the confirming search, against the review's longest
ANSWER_NODES = 150_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle(Grade):
    """The grade of the move that was played, by the confirming search."""

    position: Position  # in the mover's view
    number: int  # of the move in its game
    source: str | None

    @property
    def played(self) -> Move:
        return self.move

    def grade(
        self,
        answer: Move | str,
        time: float | None = None,
        nodes: int | None = None,
        *,
        seed: int | None = None,
        cancel: Event | None = None,
    ) -> Grade:
        """Any legal move, against the best. It solves the puzzle if the grade is `sound`."""
        move = self.position.parse_move(answer)
        if self.position.play(move) == self.position.play(self.played):
            return replace(Grade(**parts_of(self)), move=move)
        if time is None and nodes is None:
            nodes = ANSWER_NODES
        return grade(self.position, move, time, nodes, best=self.best, seed=seed, cancel=cancel)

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
    chosen: str | None  # why that player, if none was asked for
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
            "skipped": [{"source": error.source, "error": str(error)} for error in self.skipped],
            "complete": self.complete,
            "notes": list(self.notes),
        }


def puzzles(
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
) -> Puzzles:
    """A player's clear mistakes that a fresh, deeper search confirms.

    It reviews the games as `review_many` does. Without `me`, and with no one player who stands
    out, it takes everyone's mistakes. `progress` is told the steps done and in all.
    """
    check_limits(time, nodes, threads, seed)
    games, skipped, _ = find_games(sources, me=me, components=components)
    chosen = None
    if me is None and (usual := usual_player([entry.names for entry in games])).clear:
        me, chosen = usual.me, usual.why
        games = own_games(games, me, skipped)
    tell, limit = progress or (lambda *_: None), Limit(time, nodes)
    reviews = graded(games, limit, threads, seed, cache, lambda n, of: tell(n, 2 * of), cancel)
    suspects: dict[Position, tuple[Turn, str | None]] = {}
    for review in reviews:
        for turn in review.turns:
            own = me is None or turn.seat == review.seat_of(me)
            if own and turn.mistake and turn.loss >= CLEAR_LOSS:
                suspects.setdefault(turn.position.view(turn.seat), (turn, review.source))
    limit = Limit(time, LONGEST_NODES if time is None and nodes is None else nodes)
    found: list[Puzzle | None] = []
    # Another seed than the review's, so that its noise does not confirm itself.
    with Searches(threads, ((seed or 0) + 2) % 2**63, cancel) as searches, suppress(Cancelled):
        confirm = partial(_confirmed, limit=limit, searches=searches, cache=cache)
        for puzzle in searches.run(partial(confirm, *one) for one in suspects.values()):
            found.append(puzzle)
            tell(len(games) * (1 + len(found) / len(suspects)), 2 * len(games))
    confirmed = tuple(sorted(filter(None, found), key=lambda puzzle: -puzzle.loss))
    complete = len(reviews) == len(games) and len(found) == len(suspects)
    if complete:
        tell(2 * len(games), 2 * len(games))
    notes = tuple(note for entry in games for note in entry.notes)
    return Puzzles(confirmed, me, chosen, len(reviews), tuple(skipped), complete, notes)


def _confirmed(
    turn: Turn, source: str | None, limit: Limit, searches: Searches, cache: bool
) -> Puzzle | None:
    view = turn.position.view(turn.seat)
    played, path = view.parse_move(turn.move), None
    if cache:
        key = str(view), str(played), str(turn.best), limit, searches.seed
        path = cache_file("puzzles", view, *key)
    again = path and _recalled(path, view, played)
    if not again:
        scan = searches.analyse(view, limit)
        again = duel(scan, played, searches, limit.times(DEEPER), turn.best).explained()
        if path:
            keep(path, json.dumps(again.to_dict()))
    if not again.mistake or again.loss < CLEAR_LOSS:
        return None
    return Puzzle(**parts_of(again), position=view, number=turn.number, source=source)


def _recalled(path: Path, view: Position, played: Move) -> Grade | None:
    with suppress(InputError):
        return read_json(path, StoredGrade, "not a grade").restored(view, played)
    return None
