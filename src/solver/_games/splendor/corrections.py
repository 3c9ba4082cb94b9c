"""A card or a noble that was entered for another."""

from contextlib import suppress
from typing import NamedTuple

from solver._core.games.splendor.rules import HIDDEN
from solver._errors import InputError
from solver._games.game import Event
from solver._games.splendor.cards import NAMES, card_words, read_noble
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import Gems, counted
from solver._games.splendor.moves import turn_of
from solver._games.splendor.notation import fields_of
from solver._games.splendor.referee import named_card

COUNTS = {"p": (0, 1)}  # tokens and bonuses


class Card(NamedTuple):
    wrong: int
    right: int

    @property
    def words(self) -> str:
        return f"{NAMES[self.wrong]} is now {card_words(self.right)}"

    def holds(self, game: Splendor, state: bytes) -> bool:
        return game.table(state).place_of(self.wrong) is not None

    def fields(self, game: Splendor, state: bytes) -> dict[str, object]:
        table = game.table(state)
        swaps = {self.wrong: self.right, HIDDEN + self.wrong: HIDDEN + self.right}
        table = table._replace(
            market=[self.right if card == self.wrong else card for card in table.market],
            gone=[self.right if card == self.wrong else card for card in table.gone],
            seats=[
                seat._replace(reserved=[swaps.get(held, held) for held in seat.reserved])
                for seat in table.seats
            ],
        )
        return fields_of(game.variant, table)

    def spell(self, game: Splendor, event: Event, first: bool) -> str:
        turn = turn_of(game.variant, game.table(event.state), event.steps)
        return (
            turn._replace(card=self.right).spelled()
            if turn.card == self.wrong
            else game.spell(event.state, event.steps)
        )


class Noble(NamedTuple):
    wrong: Gems
    right: Gems

    @property
    def words(self) -> str:
        return f"{counted(self.wrong)} is now {counted(self.right)}"

    def holds(self, game: Splendor, state: bytes) -> bool:
        return self.wrong in _nobles(game, state)

    def fields(self, game: Splendor, state: bytes) -> dict[str, str]:
        nobles = (self.right if noble == self.wrong else noble for noble in _nobles(game, state))
        return {"nobles": ",".join(map(counted, nobles))}

    def spell(self, game: Splendor, event: Event, first: bool) -> str:
        turn = turn_of(game.variant, game.table(event.state), event.steps)
        return (
            turn._replace(noble=self.right).spelled()
            if turn.noble == self.wrong
            else game.spell(event.state, event.steps)
        )


def find(game: Splendor, state: bytes, old: str, new: str) -> Card | Noble | None:
    table, noble, card = game.table(state), None, None
    with suppress(InputError):
        noble = read_noble(old, "old")
    with suppress(InputError):
        card = named_card(table, old, "old")
    if noble is not None and noble in _nobles(game, state):
        return Noble(noble, read_noble(new, "new"))
    if card is not None and table.place_of(card):
        return Card(card, named_card(table, new, "new"))
    if card is None and "." in old:
        named_card(table, old, "slot")  # a label means this position, and no earlier one
    return None


def _nobles(game: Splendor, state: bytes) -> list[Gems]:
    return [game.variant.nobles[place] for place in game.table(state).nobles]
