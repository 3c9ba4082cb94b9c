"""Finds one player among the names of a game, or of many."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from solver._errors import InputError, is_whole
from solver._model.record import Record
from solver._text import listing, quote

Names: TypeAlias = Sequence[str]  # by seat; empty where the record gives none

LONGEST_NAME = 60
_BOT = re.compile(r"bot|(level)?[1-8]")
_SIDE = re.compile(r"([ab])\((.+)\)")  # as a match names its seats: A (level5)
_SEAT = re.compile(r"p?([0-9]{1,3})")


class Choice(NamedTuple):
    me: str | int
    why: str
    clear: bool  # nobody else would have done as well


def names_of(record: Record) -> tuple[str, ...]:
    seats = range(1, record.start.players + 1)
    return tuple(printable(record.tags.get(f"p{seat}", ""))[:LONGEST_NAME] for seat in seats)


def printable(text: str) -> str:
    return "".join(letter for letter in " ".join(str(text).split()) if letter.isprintable())


def seat_of(names: Names, me: str | int) -> int:
    if not (isinstance(me, str) and _key(me)) and not is_whole(me):
        raise InputError("me", f"give a player's name or a seat, not {me!r:.60}")
    key = _key(str(me))
    if (seat := _SEAT.fullmatch(key)) and 1 <= int(seat[1]) <= len(names):
        return int(seat[1])
    seats = [seat for seat, name in enumerate(names, 1) if key in _aliases(name)]
    if len(seats) == 1 and isinstance(me, str):
        return seats[0]
    table = listing(f"p{n} ({name})" if name else f"p{n}" for n, name in enumerate(names, 1))
    fault = "has several seats, so give one" if seats[1:] else "does not play here"
    raise InputError("me", f"{quote(str(me))} {fault}; the players are {table}")


def plays_in(names: Names, me: str | int) -> bool:
    try:
        return bool(seat_of(names, me))
    except InputError:
        return False


def could_be_same(name: str, other: str) -> bool:
    """Whether two copies of a game may call one player so. An empty name fits any."""
    return not (name and other) or _key(name) == _key(other)


def usual_player(games: Sequence[Names]) -> Choice:
    """Whom a user who names nobody most likely means. A person counts before any bot."""
    tables = [[_key(name) for name in names] for names in games]
    spelled = {_key(name): name for names in games for name in names}
    counts = Counter(key for table in tables for key in table if key and table.count(key) == 1)
    people = Counter({key: count for key, count in counts.items() if not _BOT.fullmatch(key)})
    if not counts:
        return Choice(1, "no name tells the players apart", False)
    (key, count), *others = (people or counts).most_common(2)
    if people and not others and any(map(_BOT.fullmatch, spelled)):
        return Choice(spelled[key], "the one person among bots", True)
    if others and others[0][1] == count:
        return Choice(spelled[key], "the first of the names in most games", False)
    return Choice(spelled[key], "the name in most games", True)


def _key(name: str) -> str:
    key = "".join(printable(name).casefold().split())
    return "human" if key in ("me", "you") else key


def _aliases(name: str) -> tuple[str, ...]:
    side = _SIDE.fullmatch(_key(name))
    return _key(name), *(side.groups() if side else ())
