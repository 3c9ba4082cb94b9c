"""How a player can lose a game by its conduct."""

from typing import Literal, TypeAlias, get_args

Cause: TypeAlias = Literal["exit", "timeout", "illegal move", "bad reply"]
CAUSES: tuple[Cause, ...] = get_args(Cause)


class Forfeit(Exception):
    """The reason completes "The player ..."."""

    def __init__(self, cause: Cause, reason: str) -> None:
        super().__init__(cause, reason)
        self.cause, self.reason = cause, reason
