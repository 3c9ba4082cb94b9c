"""Reads the `date` tags of games, in their common spellings."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime
from typing import NamedTuple

from solver._text import quote

LONGEST_DATE = 100  # characters that are read of a tag
_NUMERIC = re.compile(r"(?<![\d:])(\d{1,4})[-./ ] ?(\d\d?)[-./ ] ?(\d{1,4})(?![\d:])")
# The parser fills what a text leaves out from a default. A whole date is the same with either.
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 3)


class GameDate(NamedTuple):
    played: datetime | None  # None if the tag is missing or cannot be read
    note: str | None = None

    @property
    def day(self) -> str | None:
        """As 2030-12-31."""
        return self.played.date().isoformat() if self.played else None


class _Readings(NamedTuple):
    """The two are equal unless the day and the month could be swapped."""

    day_first: datetime
    month_first: datetime
    shows_day_first: bool | None  # True for 28/08/2026, False for 08/28/2026, else None


def read_dates(tags: Sequence[str | None]) -> list[GameDate]:
    """Reads 03/04/2026 in the order that the other dates show, or else with the day first."""
    readings = [_read(tag[:LONGEST_DATE]) if tag else None for tag in tags]
    orders = {one.shows_day_first for one in readings if one} - {None}
    day_first = orders != {False}
    order = "the day first" if day_first else "the month first"
    basis = (
        ", as other games' dates have it" if len(orders) == 1 else "; 2030-12-31 leaves no doubt"
    )

    def date(tag: str | None, reading: _Readings | None) -> GameDate:
        if not tag:
            return GameDate(None)
        if reading is None:
            return GameDate(None, f"The date {quote(tag)} cannot be read; write it as 2030-12-31.")
        if reading.day_first == reading.month_first:
            return GameDate(reading.day_first)
        note = f"The date's day and month could be swapped. It is read with {order}{basis}."
        return GameDate(reading.day_first if day_first else reading.month_first, note)

    return list(map(date, tags, readings))


def _read(tag: str) -> _Readings | None:
    numbers = _NUMERIC.search(tag)
    # The numbers alone serve where words follow them, as in "2030-12-31, second game".
    for text in [tag, numbers[0]] if numbers else [tag]:
        year_first = len(numbers[1]) == 4 if numbers else re.match(r"\d{4}", tag)
        day_first, month_first = _parse(text, not year_first), _parse(text, False)
        if day_first and month_first:
            shown = None
            if numbers and not year_first and day_first.day > 12:
                shown = int(numbers[1]) == day_first.day
            return _Readings(day_first, month_first, shown)
    return None


def _parse(text: str, day_first: bool) -> datetime | None:
    from dateutil.parser import parse  # type: ignore[import-untyped, unused-ignore]

    with suppress(ValueError, ArithmeticError):
        one, other = (parse(text, default=d, dayfirst=day_first, ignoretz=True) for d in _DEFAULTS)
        found: datetime = one
        return found if one == other else None
    return None
