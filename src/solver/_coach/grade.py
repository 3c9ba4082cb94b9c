"""Walks through a record, and weighs each move against the best one."""

import threading
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from math import hypot, inf
from typing import NamedTuple

from solver._coach.luck import fortunes
from solver._coach.report import DIGITS, Review, Shares, Turn, rounded, totals
from solver._engine.report import Analysis, RankedMove
from solver._engine.run import search
from solver._engine.settings import Settings
from solver._formats.records import Entry, Record
from solver._games.contract import Event
from solver._games.guide import guide_to
from solver._model.position import Position, position_of

# With no limit given, the searches of one game share this many seconds.
GAME_SECONDS = 36.0
LONGEST_SEARCH = 0.5
# A search's own error leaves out what its evaluator misjudges on every run alike.
LEAST_MISTAKE = 0.04


class _Decision(NamedTuple):
    position: Position  # with all that the mover knew
    move: Event
    entries: list[Entry]  # the move's own, then those that hold only draws or corrections


def review(
    record: Record,
    settings: Settings,
    progress: Callable[[int, int], None] | None = None,
    cancel: threading.Event | None = None,
) -> Review:
    """Grades every move. The limits bear on each search, and a move takes two at most.

    `progress` is told the moves done and the moves in all. Setting `cancel` gives a review of
    the game as far as it was graded.
    """
    opening, decisions = _decisions(record)
    settings = _limited(settings, len(decisions))
    turns: list[Turn] = []
    final = record.position
    for number, decision in enumerate(decisions, 1):
        if progress:
            progress(number - 1, len(decisions))
        turn = _grade(number, decision, settings, cancel)
        if cancel and cancel.is_set():
            final = turn.position
            break
        turns.append(turn)
    if progress:
        progress(len(turns), len(decisions))
    ending = search(final, settings, cancel=cancel)
    start = search(record.start, settings, cancel=cancel) if opening or not turns else None
    return Review(
        turns=tuple(turns),
        start=rounded(start.win) if start else turns[0].win,
        opening_luck=_fortune(opening, settings, record.start.players),
        final=final,
        result=rounded(ending.win),
        complete=len(turns) == len(decisions),
        notes=tuple(_notes(record, ending, settings)),
    )


def _limited(settings: Settings, decisions: int) -> Settings:
    settings = replace(settings, thorough=True, seed=settings.seed or 0)
    if settings.time is None and settings.nodes is None:
        return replace(settings, time=min(LONGEST_SEARCH, GAME_SECONDS / (2 * decisions + 1)))
    return settings


def _decisions(record: Record) -> tuple[list[Entry], list[_Decision]]:
    """The entries before the first move, and then the moves."""
    entries = [part for entry in record.entries for part in _one_move_each(entry)]
    opening: list[Entry] = []
    decisions: list[_Decision] = []
    for entry, known in zip(entries, _with_hindsight(entries), strict=True):
        if entry.played and entry.played.events[0].seat is not None:
            decisions.append(_Decision(known, entry.played.events[0], [entry]))
        else:
            (decisions[-1].entries if decisions else opening).append(entry)
    return opening, decisions


def _with_hindsight(entries: list[Entry]) -> list[Position]:
    """The position before each entry, with the secrets that came out later put back.

    Luck must not be told them: only the hidden cards that proved useful ever come out.
    """
    known = [entry.after for entry in entries[-1:]]
    for entry in reversed(entries):
        game, later = entry.before._game, known[-1]
        state = guide_to(game).recall(entry.before._state, entry.played, later._state)
        known.append(position_of(game, state))
    return known[:0:-1]


def _one_move_each(entry: Entry) -> Iterator[Entry]:
    """A line may hold several decisions, or begin with a draw."""
    events = entry.played.events if entry.played else ()
    starts = [index for index, event in enumerate(events) if event.seat is not None]
    if starts in ([], [0]):
        yield entry
        return
    cuts = sorted({0, *starts, len(events)})
    record = Record(entry.before)
    for first, last in pairwise(cuts):
        yield record.play(" ".join(event.text for event in events[first:last]), line=entry.line)


def _grade(
    number: int, decision: _Decision, settings: Settings, cancel: threading.Event | None
) -> Turn:
    position, move, entries = decision
    assert move.seat is not None
    report = search(position, settings, cancel=cancel)
    pair = _better_and_played(report, move.text, settings, cancel)
    loss, noise, reason = 0.0, inf, None
    if pair:
        loss, noise = round(pair[0].win - pair[1].win, DIGITS), _noise(*pair)
        if loss > noise:
            reason = _reason(position.view(move.seat), *pair)
    events = [event for part in entries if part.played for event in part.played.events]
    return Turn(
        number=number,
        line=entries[0].line,
        position=position,
        seat=move.seat,
        move=move.text,
        words=move.words,
        draws=tuple(event.text for event in events[1:]),
        best=str(pair[0].move) if pair else move.text,
        best_words=pair[0].move.words if pair else move.words,
        win=rounded(report.win),
        loss=loss,
        noise=noise,
        fortune=_fortune(entries, settings, position.players),
        reason=reason,
    )


def _better_and_played(
    report: Analysis, played: str, settings: Settings, cancel: threading.Event | None
) -> tuple[RankedMove, RankedMove] | None:
    """Both moves as one search of just those two finds them; None if the played one holds up.

    The first search is not used for the gap: it looks little at a weak move, and its favourite
    is partly the one whose noise happened to be kind.
    """
    rival = next((ranked.move for ranked in report.moves if str(ranked.move) == played), None)
    if rival is None or report.best is None or rival == report.best:
        return None
    afresh = replace(settings, seed=((settings.seed or 0) + 1) % 2**63)
    duel = search(report.position, afresh, only=[report.best, rival], cancel=cancel).moves
    found = {ranked.move: ranked for ranked in duel}
    better, chosen = found[report.best], found[rival]
    return (better, chosen) if better.win > chosen.win else None


def _noise(*moves: RankedMove) -> float:
    errors = (0.0 if one.proven else inf if one.error is None else one.error for one in moves)
    return hypot(LEAST_MISTAKE, *errors)


def _reason(view: Position, better: RankedMove, played: RankedMove) -> str:
    guide = guide_to(view._game)
    facts = guide.reasons(view._state, better.move._steps, played.move._steps)
    if better.proven == "win":
        facts.insert(0, "it wins by force")
    elif played.proven == "loss":
        facts.insert(0, "the move played loses by force")
    if not facts and len(better.line) > 1:
        facts = [f"it leads to {', '.join(str(move) for move in better.line[1:4])}"]
    if not facts:
        facts = [f"search gives it {better.win:.0%} against {played.win:.0%}"]
    sentence = "; ".join(facts[:2])
    return f"{sentence[0].upper()}{sentence[1:]}."


def _fortune(entries: list[Entry], settings: Settings, seats: int) -> Shares:
    gains = [
        gain
        for entry in entries
        if entry.played
        for gain in fortunes(entry.before, entry.played.events, settings)
    ]
    return totals(gains, seats)


def _notes(record: Record, ending: Analysis, settings: Settings) -> Iterator[str]:
    if "result" in record.tags:
        yield f"The record gives the result as: {record.tags['result']}."
    if ending.position.winners is None:
        yield "The game is not played out, so the result is the last position's win chances."
    if any(entry.played is None for entry in record.entries):
        yield "The record corrects its position; what that changed is in the residue."
    # A finished position has nothing to warn of, so ask about the first.
    yield from search(record.start, replace(settings, nodes=1)).notes
