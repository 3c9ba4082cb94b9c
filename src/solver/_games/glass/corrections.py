"""Replaces a contract or a noble that was entered by mistake.

A card may have several copies, so the wrong one is known by its slot.
"""

from collections.abc import Collection, Mapping
from contextlib import suppress
from typing import ClassVar, NamedTuple

from solver._errors import InputError, NotationError
from solver._games.corrections import Corrections
from solver._games.game import Event
from solver._games.glass.board import Card, RowName
from solver._games.glass.game import Glass
from solver._games.glass.notation import GlassNotation
from solver._games.notation import normalised
from solver._text import quote


class CardCorrection(NamedTuple):
    row_name: RowName
    slot: int
    wrong: Card | None  # None stands for an empty slot
    right: Card | None

    @property
    def words(self) -> str:
        old = self.wrong.name if self.wrong else "The empty slot"
        return f"{old} is now {self.right.words if self.right else 'empty'}"

    @property
    def right_name(self) -> str:
        return self.right.name if self.right else "-"

    def holds(self, game: Glass, state: bytes) -> bool:
        board = game.board(state)
        is_waiting = self.slot in board.waiting(self.row_name)
        return board.row(self.row_name)[self.slot - 1] == self.wrong and not is_waiting

    def fields(self, game: Glass, state: bytes) -> dict[str, str]:
        fields = normalised(GlassNotation(game).fields(state))
        names = fields[self.row_name].split(",")
        names[self.slot - 1] = self.right_name.lower()
        fields[self.row_name] = ",".join(names)
        # A bid may have named the wrong card, so all are given by slot instead.
        for player in game.board(state).players:
            key, bids = f"p{player.seat}", ",".join(map(str, player.bids)) or "-"
            fields[key] = f"{fields[key].rpartition('/')[0]}/{bids}"
        return fields

    def spell(self, game: Glass, event: Event, first: bool) -> str:
        """Cards on show are given by slot, which the correction does not change."""
        move = game.parts(event.state, event.steps)
        if move.action == "move":
            return f"move {move.from_slot} to {move.slot}"
        if move.slot and move.action != "draw":
            return f"{move.action} {move.slot}"
        if first and (move.row, move.slot) == (self.row_name, self.slot):
            return f"draw {self.right_name}"
        return GlassNotation(game).spell(event.state, event.steps)


class GlassCorrections(Corrections[Glass]):
    counted_parts: ClassVar[Mapping[str, Collection[int]]] = {"p": (0, 1)}  # materials, experience

    def find(self, state: bytes, old: str, new: str) -> CardCorrection | None:
        """`old` is a card's name, a contract's slot, or a noble's slot as `n2`."""
        board, matches = self.game.board(state), []
        for deck, prefix in (self.game.contracts, ""), (self.game.nobles, "n"):
            names = []
            with suppress(InputError):
                names = [deck.names[number] for number in deck.find(old)]
            for slot, card in enumerate(board.row(deck.row_name), 1):
                if old == f"{prefix}{slot}" or (card and card.name in names):
                    matches.append((deck, slot, card))
        if not matches:
            return None
        if len(matches) > 1:
            advice = "give a contract's number, or a noble's as n2"
            raise NotationError("slot", f"{quote(old)} fits several cards; {advice}")
        deck, slot, card = matches[0]
        if slot in board.waiting(deck.row_name) or (card is None and new == "-"):
            raise NotationError("slot", f"there is no card at {old}")
        return CardCorrection(deck.row_name, slot, card, None if new == "-" else deck.read(new))
