"""Errors caused by input. Each message names the field and the cause."""


class InputError(ValueError):
    """Something given to the engine cannot be used."""


class NotationError(InputError):
    """Text is malformed, ambiguous, or describes something impossible."""


class IllegalMoveError(InputError):
    """A well-formed move breaks a rule in this position."""
