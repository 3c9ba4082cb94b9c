"""The positions where a player went clearly wrong, to be tried again."""

import json
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from solver._coach.cache import cache_file, keep
from solver._coach.duel import duel
from solver._coach.grade import grade
from solver._coach.many import Source, graded, names_in, own_games, read_games
from solver._coach.passes import LONGEST_NODES
from solver._coach.players import usual_player
from solver._coach.report import Grade, Turn
from solver._coach.searches import Cancelled, Limit, Searches, check_limits
from solver._errors import InputError
from solver._files import read_json
from solver._model.position import Move, Position
from solver._model.sets import Components

CLEAR_LOSS = 0.08
DEEPER = 2  # the confirming search, against the review's longest
ANSWER_NODES = 200_000


@dataclass(frozen=True, slots=True, kw_only=True)
class Puzzle:
    position: Position  # in the mover's view
    played: Move
    best: Move
    loss: float
    margin: float
    reason: str
    outlook: tuple[str, ...]
    number: int  # of the move in its game
    source: str | None

    def grade(
        self,
        answer: Move | str,
        time: float | None = None,
        nodes: int | None = None,
        *,
        seed: int | None = None,
    ) -> Grade:
        """Any legal move, against the best. It solves the puzzle if the grade is `sound`."""
        move = self.position.parse_move(answer)
        if self.position.play(move) == self.position.play(self.played):
            return Grade(move, self.best, self.loss, self.margin, self.reason)
        if time is None and nodes is None:
            nodes = ANSWER_NODES
        return grade(self.position, move, time, nodes, best=self.best, seed=seed)

    def to_dict(self) -> dict[str, Any]:
        return {
            "position": str(self.position),
            "seat": self.position.turn,
            "best": str(self.best),
            "played": str(self.played),
            "loss": self.loss,
            "margin": self.margin,
            "reason": self.reason,
            "outlook": list(self.outlook),
            "number": self.number,
            "source": self.source,
        }


def puzzles(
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
    note: Callable[[InputError | str], object] | None = None,
) -> list[Puzzle]:
    """A player's clear mistakes that a fresh, deeper search confirms, the costliest first.

    It reviews the games as `review_many` does. `note` is told whose mistakes these are, if `me`
    leaves that open, and given the error of each game that is left out.
    """
    check_limits(time, nodes, threads, seed)
    games, skipped = read_games(sources, components)
    notes = []
    if me is None and games:
        name, why, clear = usual_player([names_in(game) for _, game in games])
        me = name if clear else None
        notes = [f"These are the mistakes of {f'{name}, {why}' if clear else 'every player'}."]
    if me is not None:
        games = own_games(games, me, skipped)
    if skipped and not games:
        raise skipped[0]
    for item in (*skipped, *notes) if note else ():
        note(item)
    tell = progress or (lambda *_: None)
    reviews = graded(
        games, time, nodes, threads, seed, cache, lambda n, of: tell(n, 2 * of), cancel
    )
    suspects: dict[Position, tuple[Turn, str | None]] = {}
    for review in reviews:
        for turn in review.turns:
            own = me is None or turn.seat == review.seat_of(me)
            if own and turn.mistake and turn.loss >= CLEAR_LOSS:
                suspects.setdefault(turn.position.view(turn.seat), (turn, review.source))
    limit = Limit(time, LONGEST_NODES if time is None and nodes is None else nodes)
    found: list[Puzzle | None] = []
    # Another seed than the review's, so that its noise does not confirm itself.
    with Searches(threads, (seed or 0) + 2, cancel) as searches, suppress(Cancelled):
        confirm = partial(_confirmed, limit=limit, searches=searches, cache=cache)
        for puzzle in searches.run(partial(confirm, *one) for one in suspects.values()):
            found.append(puzzle)
            tell(len(games) * (1 + len(found) / len(suspects)), 2 * len(games))
    return sorted(filter(None, found), key=lambda puzzle: -puzzle.loss)


_Finding = tuple[str, float, float, str, tuple[str, ...]]  # best, loss, margin, reason, outlook


def _confirmed(
    turn: Turn, source: str | None, limit: Limit, searches: Searches, cache: bool
) -> Puzzle | None:
    view = turn.position.view(turn.seat)
    played, path = view.parse_move(turn.move), None
    if cache:
        key = str(view), str(played), str(turn.best), limit, searches.seed
        path = cache_file("puzzles", view, *key)
    finding = path and _recalled(path, view)
    if not finding:
        second = duel(view, played, searches, limit, limit.times(DEEPER), turn.best)
        again = second.explained()
        outlook = second.outlook(view) if again.mistake else ()
        finding = str(again.best), again.loss, again.margin, again.why, outlook
        if path:
            keep(path, json.dumps(finding))
    again = Grade(played, view.parse_move(finding[0]), *finding[1:4])
    if not again.mistake or again.loss < CLEAR_LOSS:
        return None
    return Puzzle(
        position=view,
        played=played,
        best=again.best,
        loss=again.loss,
        margin=again.margin,
        reason=again.why,
        outlook=finding[4],
        number=turn.number,
        source=source,
    )


def _recalled(path: Path, view: Position) -> _Finding | None:
    with suppress(InputError):
        finding = read_json(path, _Finding, "not a puzzle")
        view.parse_move(finding[0])
        return finding
    return None
