"""The errors that bad input causes. Each holds its field, cause, file and line as data.

Pickles of errors name this module, so its classes must stay here.
"""

from collections.abc import Sequence
from copy import copy
from numbers import Integral
from typing import Self, TypeGuard


class InputError(ValueError):
    """Something given to the engine cannot be used.

    Call it as `InputError(cause)` or `InputError(field, cause)`. If several fields contradict each
    other, give a list of them as the field.
    """

    def __init__(
        self, *parts: str | Sequence[str], source: object = None, line: int | None = None
    ) -> None:
        *fields, cause = parts or [""]
        self.cause = str(cause)
        self.fields = tuple(
            name for part in fields for name in ([part] if isinstance(part, str) else part)
        )
        self.source = str(source) if source else None  # the file
        self.line = line  # in the file or the record, from 1
        super().__init__(str(self))

    @property
    def field(self) -> str | None:
        """The argument, or the part of a position, move or file, that is at fault."""
        return self.fields[0] if self.fields else None

    def within(self, field: str) -> Self:
        """The same error for an enclosing field. The whole message becomes the cause."""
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


class ClashError(NotationError):
    """Fields of a position that cannot all be right. The message names only the first."""

    def __str__(self) -> str:
        return str(InputError(self.fields[:1], self.cause, source=self.source, line=self.line))


class RefusalError(IllegalMoveError):
    """The message is a whole sentence, such as "cannot buy rrb: it is not in the market"."""

    def __str__(self) -> str:
        return str(InputError(self.cause, source=self.source, line=self.line))


def is_whole(value: object) -> TypeGuard[int]:
    """Whether it is an integer, NumPy's included. True and False do not count."""
    return isinstance(value, Integral) and not isinstance(value, bool)


def check_whole(field: str, value: object, least: int, most: int) -> None:
    if not (is_whole(value) and least <= value <= most):
        raise InputError(field, f"give a whole number from {least:,} to {most:,}, not {value!r}")
