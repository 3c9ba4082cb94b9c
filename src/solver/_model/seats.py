"""Who sits where, as the tags `p1`, `p2` and so on give it."""

from collections.abc import Mapping, Sequence

from solver._errors import InputError, check_whole, is_whole
from solver.defaults import LEVEL, LEVELS

PERSON = "human"
_SPELLINGS: dict[str, int | str] = {
    **{f"{word}{level}": level for level in LEVELS for word in ("level", "")},
    **dict.fromkeys([PERSON, "me", "you"], PERSON),
    "bot": LEVEL,
}


def seat_tags(seats: Sequence[int | str], players: int) -> dict[str, str]:
    if isinstance(seats, str) or not isinstance(seats, Sequence):
        raise InputError("seats", 'give a list of levels and names, as in ["human", 4]')
    if len(seats) != players:
        raise InputError("seats", f"{len(seats)} are named, and the game has {players}")
    for seat in seats:
        if not isinstance(seat, str):
            check_whole("seats", seat, LEVELS[0], LEVELS[-1])
    return {f"p{n}": f"level {s}" if is_whole(s) else str(s) for n, s in enumerate(seats, 1)}


def seats_of(tags: Mapping[str, str], players: int) -> tuple[int | str, ...]:
    """A level, or a name: empty where the record gives none."""
    given = (tags.get(f"p{seat}", "") for seat in range(1, players + 1))
    return tuple(_SPELLINGS.get("".join(tag.lower().split()), tag) for tag in given)


def resigned_seat(tags: Mapping[str, str], players: int) -> int | None:
    return next((n for n in range(1, players + 1) if tags.get("result") == f"p{n} resigned"), None)
