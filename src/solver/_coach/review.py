"""Grades every move of a record's main line."""

import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from solver._coach.cache import cache_file, keep
from solver._coach.dates import read_dates
from solver._coach.mainline import Decision, decisions_of, moves_text, winners_of
from solver._coach.passes import Effort, Passes, Study, Verdict, effort_for
from solver._coach.players import names_of, printable
from solver._coach.report import FORMAT, Review, Shares, Turn, parts_of, rounded
from solver._coach.searches import Cancelled, Searches, check_limits
from solver._engine.engine import analyse
from solver._engine.workspace import Workspace
from solver._errors import InputError
from solver._model.position import Position, unpacked
from solver._model.record import Record
from solver._text import plural

Progress = Callable[[int, int], object]


def review(
    record: Record,
    time: float | None = None,
    nodes: int | None = None,
    *,
    threads: int = 1,
    seed: int | None = None,
    cache: bool = False,
    progress: Progress | None = None,
    cancel: Event | None = None,
) -> Review:
    """Grades every move. The limits bear on each search, and a game takes about two a move.

    Unless `time` is given, the result is the same on every run and with any number of threads.
    `progress` is told the steps done and in all: one for each move, then more for the deeper
    looks. Setting `cancel` gives a review of the game as far as it was graded.
    """
    if not isinstance(record, Record):
        raise InputError("record", f"give a Record, as from load(), not {record!r:.60}")
    check_limits(time, nodes, threads, seed)
    decisions = decisions_of(record)[1]
    effort = effort_for(len(decisions), time, nodes, threads)
    path = None
    if cache:
        path = cache_file("reviews", record.start, FORMAT, moves_text(record), effort, seed or 0)
    found = path and _recalled(path, record, decisions)
    if not found:
        found = _graded(record, effort, Searches(threads, seed or 0, cancel), progress)
        if path and found.complete:
            keep(path, json.dumps(found.to_dict()))
    date_tag = printable(record.tags.get("date", "")) or None
    (date,) = read_dates([date_tag])
    return replace(
        found,
        names=names_of(record),
        date=date.day,
        date_tag=date_tag,
        resigned=record.resigned,
        winners=winners_of(record),
        notes=(*_notes(record, found.final), *filter(None, [date.note])),
    )


def _recalled(path: Path, record: Record, decisions: Sequence[Decision]) -> Review | None:
    """The same moves may stand on other lines of another file."""
    from solver._coach.saved import load_review

    with suppress(InputError):
        found = load_review(path, components=record.start.components)
        if found.main_line == moves_text(record) and len(found.turns) == len(decisions):
            pairs = zip(found.turns, decisions, strict=True)
            return replace(found, turns=tuple(replace(a, line=b.line) for a, b in pairs))
    return None


def _graded(
    record: Record, effort: Effort, searches: Searches, progress: Progress | None
) -> Review:
    opening, decisions = decisions_of(record)
    moves, seats, passes = len(decisions), record.start.players, Passes(effort, searches)
    tell, steps = progress or (lambda *_: None), moves + effort.deeper_steps
    start, result, luck = (
        _unsearched_win(record.start),
        _unsearched_win(record.position),
        (0.0,) * seats,
    )

    def assembled() -> tuple[Review, list[Verdict]]:
        left = decisions[len(passes.studies) :]
        final, end = (
            (left[0].position, _unsearched_win(left[0].position))
            if left
            else (record.position, result)
        )
        verdicts = passes.verdicts(end)
        turns = tuple(map(_turn, range(1, moves + 1), passes.studies, verdicts))
        return Review(
            turns=turns,
            start=turns[0].win if turns and not opening else rounded(start),
            opening_luck=luck,
            final=final,
            result=rounded(end),
            complete=False,
            notes=(),
            names=("",) * seats,
            main_line=moves_text(record),
        ), verdicts

    with searches, suppress(Cancelled):
        tell(0, steps)
        for done in passes.first(decisions):
            tell(done, steps)
        ends = [partial(passes.value, end) for end in (record.start, record.position)]
        start, result, luck = searches.run([*ends, partial(passes.luck, opening, seats)])
        for part in passes.deeper(result):
            tell(moves + int(part * (steps - moves)), steps)
        found, verdicts = assembled()
        grades = searches.run(verdict.duel.explained for verdict in verdicts)
        turns = tuple(
            replace(turn, **parts_of(grade))
            for turn, grade in zip(found.turns, grades, strict=True)
        )
        tell(steps, steps)
        return replace(found, turns=turns, complete=True)
    return assembled()[0]


def _unsearched_win(position: Position) -> Shares:
    """For a review that is cancelled before it has searched the position."""
    return analyse(position, nodes=1, seed=0).win


def _turn(number: int, study: Study, verdict: Verdict) -> Turn:
    decision, grade = study.decision, verdict.duel.grade
    return Turn(
        **parts_of(grade),
        number=number,
        line=decision.line,
        position=decision.position,
        seat=decision.seat,
        draws=decision.draws,
        win=rounded(verdict.win),
        lucks=study.luck,
        first_loss=study.first_loss,
        level_losses=study.level_losses,
    )


def _notes(record: Record, final: Position) -> Iterator[str]:
    yield from map(printable, record.notes)
    if "result" in record.tags:
        yield f"The record gives the result as: {printable(record.tags['result'])}."
    if final.winners is None:
        yield "The game is not played out, so the result is the last position's win chances."
    if not all(node.moves for node in record.mainline()):
        yield "The record corrects its position; what that changed is in the residue."
    if lines := record.unplayed:
        yield f"The record ends with {plural(len(lines), 'unplayed move')}, from `{lines[0]}` on."
    # A finished position has nothing to warn of, so ask about the first.
    yield from record.start.notes
    yield from Workspace().warnings(unpacked(record.start)[0], None)
