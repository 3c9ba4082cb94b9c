"""A move or a draw as data: `Parts` is all that it does, and `WrittenMove` what notation says."""

from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

from solver._games.splendor.board import Card, Gems, Noble
from solver._games.splendor.gems import counted, repeated

Action: TypeAlias = Literal["take", "reserve", "buy", "pass", "draw"]
Source: TypeAlias = Literal["market", "reserved", "deck"]
NO_GEMS = Gems()


@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    card: Card | None = None
    source: Source | None = None  # where the card comes from
    level: int | None = None
    slot: int | None = None  # in the level's row, or among the reserved cards
    gems: Gems = NO_GEMS  # from the bank, a reserve's gold included
    payment: Gems = NO_GEMS
    returned: Gems = NO_GEMS
    noble: Noble | None = None


class WrittenMove(NamedTuple):
    """The clauses of a move's notation, as typed or as printed. One that is left out is None."""

    action: Action
    taken: Gems | None = None
    card: Card | None = None
    deck: int | None = None  # the level of a blind reserve
    payment: Gems | None = None  # printed only if it spends more gold than needed
    returned: Gems | None = None
    noble: Noble | None = None  # printed only if there is a choice

    def action_text(self) -> str:
        """The notation without `pay`, `return` and `noble`."""
        if self.taken:
            return f"take {repeated(self.taken)}"
        if self.card:
            return f"{self.action} {self.card.name}"
        if self.deck:
            return f"reserve L{self.deck}"
        return "draw -" if self.action == "draw" else self.action

    def __str__(self) -> str:
        text = self.action_text()
        if self.payment is not None:
            text += f" pay {counted(self.payment)}"
        if self.returned:
            text += f" return {repeated(self.returned)}"
        if self.noble:
            text += f" noble {self.noble.name}"
        return text
