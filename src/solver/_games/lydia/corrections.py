"""A card that was entered for another."""

from collections.abc import Mapping
from typing import NamedTuple

from solver._errors import InputError, NotationError
from solver._games.game import Event
from solver._games.lydia.components import LydiaComponents
from solver._games.lydia.game import Lydia
from solver._games.lydia.notation import read_card
from solver._games.lydia.table import Step, Table, Verb

COUNTS = {"p": (0, 1), "gates": (0,), "fountain": (0,)}  # merchants and goods


class Card(NamedTuple):
    parts: LydiaComponents
    wrong: int
    right: int

    @property
    def words(self) -> str:
        return f"{self.parts.cards[self.wrong].name} is now {self.parts.cards[self.right].name}"

    def holds(self, game: Lydia, state: bytes) -> bool:
        return _holds(game.variant.unpack(state), self.wrong)

    def fields(self, game: Lydia, state: bytes) -> Mapping[str, object]:
        table = game.variant.unpack(state)
        if self.right != self.wrong and _holds(table, self.right):
            raise NotationError("new", f"{self.parts.cards[self.right].name} is in play already")
        seats = [
            seat._replace(cards=self._swap(seat.cards), developed=self._swap(seat.developed))
            for seat in table.seats
        ]
        table = table._replace(sides=tuple(map(self._swap, table.sides)), seats=tuple(seats))
        return game.fields(game.variant.rules.pack(table))

    def _swap(self, cards: int) -> int:
        return cards & ~(1 << self.wrong) | (cards >> self.wrong & 1) << self.right

    def spell(self, game: Lydia, event: Event, first: bool) -> str:
        verb, card, _ = Step.of(event.steps[0])
        words = game.spell(event.state, event.steps).split()
        if verb in (Verb.BUY, Verb.DEVELOP, Verb.DEVELOP_FREE) and card == self.wrong:
            words[1] = self.parts.cards[self.right].name
        return " ".join(words)


def find(game: Lydia, state: bytes, old: str, new: str) -> Card | None:
    parts = game.variant.parts
    try:
        wrong = read_card(parts, old.removesuffix("+"))
    except InputError:
        return None
    if not _holds(game.variant.unpack(state), wrong):
        return None
    return Card(parts, wrong, read_card(parts, new.removesuffix("+")))


def _holds(table: Table, card: int) -> bool:
    return any(cards >> card & 1 for cards in (*table.sides, *(s.cards for s in table.seats)))
