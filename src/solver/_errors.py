"""Errors caused by input. They are data, and the message is made from their parts."""

from collections.abc import Sequence
from copy import copy
from numbers import Integral
from typing import Self, TypeGuard


class InputError(ValueError):
    """Something given to the engine cannot be used.

    Make one from a cause, or from a field and a cause. Fields that clash come as a list.
    """

    def __init__(
        self, *parts: str | Sequence[str], source: object = None, line: int | None = None
    ) -> None:
        *named, cause = parts or [""]
        self.cause = str(cause)
        self.fields = tuple(
            name for part in named for name in ([part] if isinstance(part, str) else part)
        )
        self.source = str(source) if source else None  # the file
        self.line = line  # in the file or the record, from 1
        super().__init__(str(self))

    @property
    def field(self) -> str | None:
        """The argument, or the part of a position, move or file, that is at fault."""
        return self.fields[0] if self.fields else None

    def within(self, field: str) -> Self:
        """The same error, as a fault of an enclosing field."""
        return type(self)(field, str(self))

    def at(self, source: object, line: int | None = None) -> Self:
        """The same error, with the file and the line where it was found."""
        located = copy(self)
        located.source, located.line = str(source) if source else None, line
        located.args = (str(located),)
        return located

    def __str__(self) -> str:
        place = ", ".join(filter(None, [self.source, f"line {self.line}" if self.line else None]))
        return ": ".join(filter(None, [place, ", ".join(self.fields), self.cause]))


class NotationError(InputError):
    """Text is malformed, ambiguous, or describes something impossible."""


class IllegalMoveError(InputError):
    """A well-formed move breaks a rule in this position."""


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_whole(field: str, value: object, least: int, most: int) -> None:
    if not (is_whole(value) and least <= value <= most):
        raise InputError(field, f"give a whole number from {least:,} to {most:,}, not {value!r}")
