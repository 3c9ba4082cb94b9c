"""Who sits where, in the tags that `solver play` also writes."""

from solver._engine.levels import LEVELS, PERSON, seat_tag
from solver._formats.records import Record
from solver.text import shorten

_LEVELS = {seat_tag(level): level for level in LEVELS}
_SPELLINGS = {tag.replace(" ", ""): tag for tag in (PERSON, *_LEVELS)}


def seat_tags(players: int, person: int, level: int) -> dict[str, str]:
    seats = range(1, players + 1)
    return {f"p{seat}": seat_tag(None if seat == person else level) for seat in seats}


def sitters(record: Record) -> list[str]:
    """Each seat's tag. Ours are given their one spelling, and any other is kept as typed."""
    tags = (record.tags.get(f"p{seat}", "") for seat in range(1, record.start.players + 1))
    return [_SPELLINGS.get("".join(tag.lower().split()), tag) for tag in tags]


def level_of(record: Record, seat: int) -> int:
    return _LEVELS[sitters(record)[seat - 1]]


def person_of(record: Record) -> int | None:
    """The seat of the one person, if all the others are bots."""
    others = [(seat, tag) for seat, tag in enumerate(sitters(record), 1) if tag not in _LEVELS]
    return others[0][0] if [tag for _, tag in others] == [PERSON] else None


def seat_names(record: Record) -> list[str]:
    def name(seat: int, tag: str) -> str:
        if seat == person_of(record):
            return "You"
        if tag in _LEVELS:
            return tag.capitalize() if record.start.players == 2 else f"Bot {seat}"
        return f"Player {seat}" if tag in ("", PERSON) else shorten(tag)

    return [name(seat, tag) for seat, tag in enumerate(sitters(record), 1)]
