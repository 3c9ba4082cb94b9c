"""The names before moves, and the seats that they stand for."""

from collections.abc import Mapping

from solver._errors import IllegalMoveError
from solver._model.tags import SEAT
from solver.text import MAX_TEXT, quote, tidy


class Players:
    """A name that no tag gives belongs to the seat that first moves under it."""

    def __init__(self, tags: Mapping[str, str]) -> None:
        self.seats: dict[str, set[int]] = {}  # by tidied name
        self.typed: dict[int, str] = {}  # the name before each seat's moves
        self._parts: dict[str, set[int]] = {}  # by one word of a tag's name
        for key, value in tags.items():
            if (seat := SEAT.fullmatch(key)) and (name := tidy(value[:MAX_TEXT])):
                self.seats.setdefault(name, set()).add(int(seat[1]))
                for word in name.split():
                    self._parts.setdefault(word, set()).add(int(seat[1]))

    def check(self, name: str, seat: int) -> None:
        """Raises unless it is that player's turn."""
        key = tidy(name)
        numbered = SEAT.fullmatch(key)
        known = self.seats.get(key) or ({int(numbered[1])} if numbered else self._parts.get(key))
        if seat not in known if known else seat in self.typed:
            mover = quote(self.typed[seat]) if seat in self.typed else f"p{seat}"
            raise IllegalMoveError(
                "move",
                f"it is the turn of {mover}, not of {quote(name)}; "
                "a move is missing before this one, or the name is wrong",
            )
        if not numbered:
            self.typed.setdefault(seat, name)
            self.seats.setdefault(key, known or {seat})
