"""Walks through a record's main line, and grades every move."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from threading import Event

from solver._coach.grade import Search, weigh
from solver._coach.luck import luck_of
from solver._coach.report import Review, Shares, Turn, rounded, totals
from solver._engine.engine import Engine
from solver._errors import InputError
from solver._games.contract import Played
from solver._games.explainer import explainer_for
from solver._model.nodes import Node
from solver._model.position import Position, event_of, position_of, unpacked
from solver._model.record import Record
from solver.text import plural

# With no limit given, the searches of one game share this many seconds.
GAME_SECONDS = 36.0
LONGEST_SEARCH = 0.5


def review(
    record: Record,
    time: float | None = None,
    nodes: int | None = None,
    *,
    threads: int = 1,
    seed: int | None = None,
    progress: Callable[[int, int], object] | None = None,
    cancel: Event | None = None,
) -> Review:
    """Grades every move. The limits bear on each search, and a move takes two at most.

    `progress` is told the moves done and the moves in all. Setting `cancel` gives a review of
    the game as far as it was graded.
    """
    if not isinstance(record, Record):
        raise InputError("record", f"give a Record, as from load(), not {record!r:.60}")
    opening, *decisions = _by_decision(record.mainline())
    if time is None and nodes is None:
        time = min(LONGEST_SEARCH, GAME_SECONDS / (2 * len(decisions) + 1))
    known = _with_hindsight(record)
    turns: list[Turn] = []
    final = record.position
    with Engine(threads=threads, seed=seed or 0) as engine:
        search = partial(engine.analyse, time=time, nodes=nodes, cancel=cancel)
        for number, group in enumerate(decisions, 1):
            if progress:
                progress(number - 1, len(decisions))
            position = known[group[0].ply - 1]
            turn = _turn(number, group, partial(search, position), seed or 0, nodes)
            if cancel and cancel.is_set():
                final = position
                break
            turns.append(turn)
        if progress:
            progress(len(turns), len(decisions))
        # A finished position has nothing to warn of, so ask about the first.
        warnings = engine.analyse(record.start, nodes=1, thorough=False).notes
        return Review(
            turns=tuple(turns),
            start=rounded(search(record.start).win) if opening or not turns else turns[0].win,
            opening_luck=_luck(opening, nodes, final.players),
            final=final,
            result=rounded(search(final).win),
            complete=len(turns) == len(decisions),
            notes=(*_notes(record, final), *warnings),
        )


def _by_decision(nodes: Sequence[Node]) -> list[list[Node]]:
    """What precedes the first move, then each move with the draws and positions set after it."""
    groups: list[list[Node]] = [[]]
    for node in nodes:
        if node.move:
            groups.append([])
        groups[-1].append(node)
    return groups


def _with_hindsight(record: Record) -> list[Position]:
    """The main line's positions, with the secrets that came out later put back.

    Luck must not be told them: only the hidden cards that proved useful ever come out.
    """
    known = [record.position]
    for node in reversed(record.mainline()):
        assert node.parent
        game, before = unpacked(node.parent.position)
        events = tuple(map(event_of, node.moves))
        played = Played(unpacked(node.position)[1], events) if events else None
        state = explainer_for(game).recall(before, played, unpacked(known[-1])[1])
        known.append(position_of(game, state))
    return known[::-1]


def _turn(number: int, group: list[Node], search: Search, seed: int, nodes: int | None) -> Turn:
    first, analysis = group[0], search()
    assert first.move and first.seat
    searched = first.move in [ranked.move for ranked in analysis.moves]
    grade = weigh(first.move, analysis.moves[0].move if searched else first.move, search, seed)
    return Turn(
        *(grade.move, grade.best, grade.loss, grade.noise, grade.why),
        number=number,
        line=first.line,
        position=analysis.position,
        seat=first.seat,
        draws=tuple(draw for node in group for draw in node.draws),
        win=rounded(analysis.win),
        lucks=_luck(group, nodes, analysis.position.players),
    )


def _luck(group: list[Node], nodes: int | None, seats: int) -> Shares:
    return totals(list(luck_of((draw for node in group for draw in node.draws), nodes)), seats)


def _notes(record: Record, final: Position) -> Iterator[str]:
    if "result" in record.tags:
        yield f"The record gives the result as: {record.tags['result']}."
    if final.winners is None:
        yield "The game is not played out, so the result is the last position's win chances."
    if not all(node.moves for node in record.mainline()):
        yield "The record corrects its position; what that changed is in the residue."
    if lines := record.unplayed:
        yield f"The record ends with {plural(len(lines), 'unplayed move')}, from `{lines[0]}` on."
