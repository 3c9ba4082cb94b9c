"""Plays a replay's turns by our rules, and checks each against the site's tokens and scores."""

from collections.abc import Sequence
from datetime import UTC, datetime

from solver._errors import InputError
from solver._formats.imports.bga.log import Log, Turn
from solver._formats.imports.bga.shapes import FIELD, Packet
from solver._formats.imports.bga.table import Table, check_score
from solver._formats.imports.documents import damaged
from solver._formats.imports.positions import board_of, counted
from solver._model.position import Position
from solver._model.record import Record
from solver.text import listing, plural

# The page does not name its house rules, so the game gets the fewest under which it is legal.
_RULES = ("", "fewer", "cap", "fewer,cap")
_PLAUSIBLE_TIMES = 1e9, 1e10  # seconds since 1970


def read_replay(table: Table, packets: Sequence[Packet]) -> Record:
    log = Log(table, packets)
    record = _played(table, log)
    if rules := record.start.rules:
        record.notes.append(f"The site allowed a move that needs the house rule rules={rules}.")
    if packets and _PLAUSIBLE_TIMES[0] < packets[0].time < _PLAUSIBLE_TIMES[1]:
        record.tags["date"] = datetime.fromtimestamp(packets[0].time, UTC).date().isoformat()
    played = log.turns[: record.end.ply]
    if blind := sorted({f"p{turn.seat}" for turn in played if turn.deck and not turn.card}):
        record.notes.append(
            f"The page does not show every card that {listing(blind)} reserved from a deck, "
            "so advice on their moves averages over what it may be."
        )
    _finish(record, log)
    return record


def _played(table: Table, log: Log) -> Record:
    faults = []
    for rules in _RULES:
        record = table.record(rules)
        try:
            _play_all(record, log)
        except InputError as error:
            faults.append((record.end.ply, error))
        else:
            return record
    raise max(faults, key=lambda fault: fault[0])[1]


def _play_all(record: Record, log: Log) -> None:
    for number, turn in enumerate(log.turns, 1):
        unfinished = number == len(log.turns) and not turn.ended and not record.over
        if turn.idle and (unfinished or record.over):
            return
        try:
            _check(record.position, turn, number)
        except InputError:
            # Our rules cannot skip a turn, or the part of one that an absent player left undone.
            if unfinished or _is_absent(record.position.turn, log, number):
                return
            raise
        record.play(str(turn))


def _is_absent(seat: int | None, log: Log, number: int) -> bool:
    """Whether the site says so, and the seat does nothing in that turn or nothing after it."""
    turn, *later = log.turns[number - 1 :]
    skipped = turn.idle or turn.seat != seat
    return seat in log.absent and (skipped or all(one.idle for one in later if one.seat == seat))


def _check(before: Position, turn: Turn, number: int) -> None:
    if before.turn not in (None, turn.seat):
        raise damaged(FIELD, f"turn {number} is p{before.turn}'s, and p{turn.seat} plays it")
    try:
        after = before.play(str(turn))
    except InputError as error:
        raise damaged(FIELD, f"turn {number}, `{turn}`: {error}") from None
    had, has = (board_of(one).players[turn.seat - 1].tokens.values() for one in (before, after))
    theirs = [a + b - c for a, b, c in zip(had, turn.gained, turn.lost, strict=True)]
    if theirs != list(has):
        raise damaged(
            FIELD,
            f"after turn {number} the site gives p{turn.seat} the tokens "
            f"{counted(theirs) or '-'}, and our rules give {counted(has) or '-'}",
        )
    check_score(after, turn.seat, turn.score, f"after turn {number}")


def _finish(record: Record, log: Log) -> None:
    """Checks the final scores, or gives the result that the moves do not show."""
    ending, mover = log.ending, record.position.turn
    if left_out := sum(not turn.idle for turn in log.turns[record.end.ply :]):
        record.notes.append(
            f"The record stops at a turn that p{mover} did not finish, "
            f"and leaves out {plural(left_out, 'move')} from there on."
        )
    if ending is None:
        if not record.over:
            record.notes.append("The page's log stops before the end of the game.")
        return
    # The site may replace the scores of a game that ends early.
    early = log.conceded or log.absent or ending.table.concede or ending.table.neutralized
    scored = any(one.score for one in ending.result)
    if record.over or (scored and not early):
        for one in ending.result:
            seat = log.table.seat(one.player or one.id)
            if seat not in log.absent:
                check_score(record.position, seat, one.score, "at the end")
    if record.over:
        return
    if log.absent and (not log.conceded or left_out):
        seat = mover if mover in log.absent else log.absent[0]
        record.tags["result"] = f"p{seat} left or ran out of time"
    elif len(set(log.conceded)) == 1:
        record.tags["result"] = f"p{log.conceded[0]} resigned"
    else:
        record.tags["result"] = "conceded" if log.conceded or ending.table.concede else "abandoned"
