"""What the coach reads from a record: its decisions, its result, its players and its date."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import Any, NamedTuple, TypeAlias

from solver._errors import InputError, is_whole
from solver._model.explaining import positions_with_hindsight
from solver._model.position import Move, Position, leaders
from solver._model.record import Record
from solver._model.score_sheet import ROUND_LIMIT
from solver._model.seats import declared_result
from solver._text import escape_controls, listing, quote

Names: TypeAlias = Sequence[str]  # by seat; empty where the record gives none

MAX_NAME, MAX_DATE = 60, 100  # characters that are read of a tag
_BOT = re.compile(r"bot|(level)?[1-8]")
_MATCH_SIDE = re.compile(r"([ab])\((.+)\)")  # as a match names its seats: A (level5)
_SEAT = re.compile(r"p?([0-9]{1,3})")
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4})[-./ ] ?(\d\d?)[-./ ] ?(\d{1,4})(?![\d:])")
# The parser fills what a text leaves out from a default. A whole date is the same with either.
_DEFAULT_DATES = datetime(2000, 1, 1), datetime(2004, 3, 3)


class Decision(NamedTuple):
    """One move of the main line, with the draws up to the next."""

    position: Position  # before the move, with the hidden cards that came out later filled in
    move: Move
    seat: int
    draws: tuple[Move, ...]
    line: int

    def turn_fields(self) -> dict[str, Any]:
        """The fields that a `Turn` takes from its decision."""
        return {key: getattr(self, key) for key in ("position", "seat", "draws", "line")}


def decisions_of(record: Record) -> tuple[tuple[Move, ...], list[Decision]]:
    """The draws before the first move, and the decisions."""
    positions = positions_with_hindsight(record)
    opening_draws: tuple[Move, ...] = ()
    decisions: list[Decision] = []
    for node in record.mainline():
        if node.move and node.seat:
            before = positions[node.ply - 1]
            decisions.append(Decision(before, node.move, node.seat, node.draws, node.line))
        elif decisions:
            decisions[-1] = decisions[-1]._replace(draws=decisions[-1].draws + node.draws)
        else:
            opening_draws += node.draws
    return opening_draws, decisions


def main_line_text(record: Record) -> str:
    """The main line alone, as a record: no tags, comments or variations."""
    return "\n".join(map(str, [record.start, *record.mainline()]))


def winners_of(record: Record) -> tuple[int, ...] | None:
    """By the rules, or by the `result` tag. None if neither tells."""
    declared = declared_result(record.tags, record.start.players)
    if declared and (declared.resigned or record.position.winners is None):
        return declared.winners
    if record.tags.get("result") == ROUND_LIMIT:
        return leaders(record.position)
    return record.position.winners


def printable(text: str) -> str:
    """Text from a file, with control codes and invalid Unicode spelled out."""
    return escape_controls(text).encode(errors="backslashreplace").decode()


def printable_line(text: str) -> str:
    return printable(" ".join(str(text).split()))


# Players.


class DefaultPlayer(NamedTuple):
    me: str | int
    why: str
    clear: bool  # False if it was a tie


def names_of(record: Record) -> tuple[str, ...]:
    seats = range(1, record.start.players + 1)
    return tuple(printable_line(record.tags.get(f"p{seat}", ""))[:MAX_NAME] for seat in seats)


def player_names(names: Names) -> tuple[str, ...]:
    """What sentences call each seat: its name, "you" for the one unnamed person, or else p1."""
    keys = list(map(_name_key, names))
    return tuple(
        f"p{seat}" if not key or keys.count(key) > 1 else "you" if key == "human" else name
        for seat, (name, key) in enumerate(zip(names, keys, strict=True), 1)
    )


def seat_of(names: Names, me: str | int) -> int:
    """The seat of a player who is given by name, or as a seat: 2, "2" or "p2"."""
    if not (isinstance(me, str) and _name_key(me)) and not is_whole(me):
        raise InputError("me", f"give a player's name or a seat, not {me!r:.60}")
    key = _name_key(str(me))
    if (seat := _SEAT.fullmatch(key)) and 1 <= int(seat[1]) <= len(names):
        return int(seat[1])
    seats = [seat for seat, name in enumerate(names, 1) if key in _aliases(name)]
    if len(seats) == 1 and isinstance(me, str):
        return seats[0]
    players = listing(f"p{n} ({name})" if name else f"p{n}" for n, name in enumerate(names, 1))
    fault = "has several seats, so give one" if len(seats) > 1 else "does not play here"
    raise InputError("me", f"{quote(str(me))} {fault}; the players are {players}")


def could_be_same_player(name: str, other: str) -> bool:
    """An empty name could be anyone's."""
    return not (name and other) or _name_key(name) == _name_key(other)


def default_player(games: Sequence[Names]) -> DefaultPlayer:
    """Whom a user who names nobody most likely means. A person counts before any bot."""
    keys_by_game = [[_name_key(name) for name in names] for names in games]
    spellings = {_name_key(name): name for names in games for name in names}
    counts = Counter(key for keys in keys_by_game for key in keys if key and keys.count(key) == 1)
    people = Counter({key: count for key, count in counts.items() if not _BOT.fullmatch(key)})
    if not counts:
        return DefaultPlayer(1, "no name tells the players apart", False)
    (key, count), *others = (people or counts).most_common(2)
    if people and not others and any(map(_BOT.fullmatch, spellings)):
        return DefaultPlayer(spellings[key], "the one person among bots", True)
    if others and others[0][1] == count:
        return DefaultPlayer(spellings[key], "the first of the names in most games", False)
    return DefaultPlayer(spellings[key], "the name in most games", True)


def _name_key(name: str) -> str:
    """Names compare without letter case, spaces or invisible characters."""
    key = "".join(filter(str.isprintable, printable_line(name).casefold().replace(" ", "")))
    return "human" if key in ("me", "you") else key


def _aliases(name: str) -> tuple[str, ...]:
    side = _MATCH_SIDE.fullmatch(_name_key(name))
    return _name_key(name), *(side.groups() if side else ())


# Dates.


class GameDate(NamedTuple):
    played: datetime | None  # None if the tag is missing or cannot be read
    note: str | None = None

    @property
    def day(self) -> str | None:
        """As 2030-12-31."""
        return self.played.date().isoformat() if self.played else None


class _DateReadings(NamedTuple):
    """The two are equal unless the day and the month could be swapped."""

    day_first: datetime
    month_first: datetime
    shows_day_first: bool | None  # True for 28/08/2026, False for 08/28/2026, else None


def read_dates(tags: Sequence[str | None]) -> list[GameDate]:
    """Reads 03/04/2026 in the order that the other dates show, or else with the day first."""
    all_readings = [_date_readings(tag[:MAX_DATE]) if tag else None for tag in tags]
    orders = {readings.shows_day_first for readings in all_readings if readings} - {None}
    day_first = orders != {False}
    order = "the day first" if day_first else "the month first"
    basis = (
        ", as other games' dates have it" if len(orders) == 1 else "; 2030-12-31 leaves no doubt"
    )

    def date(tag: str | None, readings: _DateReadings | None) -> GameDate:
        if not tag:
            return GameDate(None)
        if readings is None:
            return GameDate(None, f"The date {quote(tag)} cannot be read; write it as 2030-12-31.")
        if readings.day_first == readings.month_first:
            return GameDate(readings.day_first)
        note = f"The date's day and month could be swapped. It is read with {order}{basis}."
        return GameDate(readings.day_first if day_first else readings.month_first, note)

    return list(map(date, tags, all_readings))


def _date_readings(tag: str) -> _DateReadings | None:
    numbers = _NUMERIC_DATE.search(tag)
    # The numbers alone serve where words follow them, as in "2030-12-31, second game".
    for text in [tag, numbers[0]] if numbers else [tag]:
        year_first = len(numbers[1]) == 4 if numbers else re.match(r"\d{4}", tag)
        day_first, month_first = _parse_date(text, not year_first), _parse_date(text, False)
        if day_first and month_first:
            shows_day_first = None
            if numbers and not year_first and day_first.day > 12:
                shows_day_first = int(numbers[1]) == day_first.day
            return _DateReadings(day_first, month_first, shows_day_first)
    return None


def _parse_date(text: str, day_first: bool) -> datetime | None:
    """None unless the text gives a year, a month and a day."""
    from dateutil.parser import parse  # type: ignore[import-untyped, unused-ignore]

    with suppress(ValueError, ArithmeticError):
        dates: list[datetime] = [
            parse(text, default=default, dayfirst=day_first, ignoretz=True)
            for default in _DEFAULT_DATES
        ]
        return dates[0] if dates[0] == dates[1] else None
    return None
