"""Corrects a card or a noble that was entered in place of another."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import ClassVar, NamedTuple

from solver._errors import InputError
from solver._games.corrections import Correction, Corrections
from solver._games.game import Event
from solver._games.splendor.board import Card, Noble, location_of
from solver._games.splendor.cards import card_words, read_noble
from solver._games.splendor.game import Splendor
from solver._games.splendor.moves import read_card_or_label
from solver._games.splendor.notation import SEAT_FIELDS, SplendorNotation


class CardCorrection(NamedTuple):
    wrong: Card
    right: Card

    @property
    def words(self) -> str:
        return f"{self.wrong.name} is now {card_words(self.right)}"

    def holds(self, game: Splendor, state: bytes) -> bool:
        return location_of(game.board(state), self.wrong) is not None

    def fields(self, game: Splendor, state: bytes) -> dict[str, object]:
        fields = dict(SplendorNotation(game).fields(state))
        names = {hidden + self.wrong.name: hidden + self.right.name for hidden in ("", "h")}
        for field in fields.keys() & {"L1", "L2", "L3", "gone", *SEAT_FIELDS}:
            # In a seat's field only the last part lists cards; its gems may look like a card.
            gems, slash, cards = str(fields[field]).rpartition("/")
            fields[field] = gems + slash + ",".join(names.get(n, n) for n in cards.split(","))
        return fields

    def spell(self, game: Splendor, event: Event, first: bool) -> str:
        move = game.written(event.state, event.steps)
        return str(move._replace(card=self.right) if move.card == self.wrong else move)


class NobleCorrection(NamedTuple):
    wrong: Noble
    right: Noble

    @property
    def words(self) -> str:
        return f"{self.wrong.name} is now {self.right.name}"

    def holds(self, game: Splendor, state: bytes) -> bool:
        return self.wrong in game.board(state).nobles

    def fields(self, game: Splendor, state: bytes) -> dict[str, str]:
        nobles = (self.right if n == self.wrong else n for n in game.board(state).nobles)
        return {"nobles": ",".join(noble.name for noble in nobles)}

    def spell(self, game: Splendor, event: Event, first: bool) -> str:
        move = game.written(event.state, event.steps)
        return str(move._replace(noble=self.right) if move.noble == self.wrong else move)


class SplendorCorrections(Corrections[Splendor]):
    counted_parts: ClassVar[Mapping[str, Collection[int]]] = {"p": (0, 1)}  # tokens and bonuses

    def find(self, state: bytes, old: str, new: str) -> Correction | None:
        game, board = self.game, self.game.board(state)
        noble = card = None
        with suppress(InputError):
            noble = read_noble(old, "old")
        with suppress(InputError):
            card = read_card_or_label(game, state, old, "old")
        if noble and noble in board.nobles:
            return NobleCorrection(noble, read_noble(new, "new"))
        if card and location_of(board, card):
            return CardCorrection(card, read_card_or_label(game, state, new, "new"))
        if card is None and "." in old:
            # A label such as `2.3` cannot mean an earlier position, so its error is raised now.
            read_card_or_label(game, state, old, "slot")
        return None
