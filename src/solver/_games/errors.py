"""Errors whose cause names some of their fields, so that the message need not lead with them."""

from solver._errors import IllegalMoveError, InputError, NotationError

# For a move that the core does not list, when no rule worded in Python accounts for that.
NO_REASON = "the rules do not allow it here"


class ClashError(NotationError):
    """Fields of a position that cannot all be right. The message leads with the first."""

    def __str__(self) -> str:
        return str(InputError(self.fields[:1], self.cause, source=self.source, line=self.line))


class RefusalError(IllegalMoveError):
    """The message is a whole sentence, such as "cannot buy rrb: it is not in the market"."""

    def __str__(self) -> str:
        return str(InputError(self.cause, source=self.source, line=self.line))
