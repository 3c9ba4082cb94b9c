"""What the page calls the players, and the result."""

import re
from collections.abc import Sequence

from solver import Record, Session
from solver._text import listing, shorten

PERSON = "human"


def person_of(session: Session) -> int:
    """The seat that the page plays: that of the only person in a dealt game, or else 0."""
    return session.people[0] if session.dealt and len(session.people) == 1 else 0


def seat_names(record: Record) -> list[str]:
    seats = record.seats
    people = [seat for seat in seats if isinstance(seat, str)]

    def name(number: int, seat: int | str) -> str:
        if isinstance(seat, int):
            return f"Level {seat}" if len(seats) == 2 else f"Bot {number}"
        if people == [PERSON]:
            return "You"
        return f"Player {number}" if seat in ("", PERSON) else shorten(seat)

    return [name(number, seat) for number, seat in enumerate(seats, 1)]


def with_names(note: str, names: Sequence[str]) -> str:
    """Notes and result tags call a seat p1, which a newcomer has not met."""
    seats = {f"p{seat}": name for seat, name in enumerate(names, 1)}
    return re.sub(r"\bp\d\b(?!=)", lambda seat: seats.get(seat[0], seat[0]), note)


def result_of(session: Session) -> str | None:
    you, winners, names = person_of(session), session.winners, seat_names(session.record)
    if winners is None:
        return session.record.tags.get("result")
    if session.resigned:  # the tag says how: a resignation, a loss on time or a forfeit
        names = ["You" if seat == you else name for seat, name in enumerate(names, 1)]
        return with_names(session.record.tags["result"], names)
    verb = "won" if len(winners) == 1 else "shared the win"
    if you:
        result = f"You {verb if you in winners else 'lost'}"
    else:
        result = f"{listing(names[seat - 1] for seat in winners)} {verb}" if winners else "Lost"
    return f"{result} at the round limit" if session.at_round_limit else result
