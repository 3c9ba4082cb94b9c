"""Replaces a card of Lions of Lydia that was entered by mistake."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import ClassVar, NamedTuple

from solver._errors import InputError, NotationError
from solver._games.corrections import Corrections
from solver._games.game import Event
from solver._games.lydia.board import Card, cards_in_play
from solver._games.lydia.game import Lydia
from solver._games.lydia.moves import spell_move
from solver._games.lydia.notation import LydiaNotation


class CardCorrection(NamedTuple):
    wrong: Card
    right: Card

    @property
    def words(self) -> str:
        return f"{self.wrong.name} is now {self.right.name}"

    def holds(self, game: Lydia, state: bytes) -> bool:
        return _in_play(game, state, self.wrong)

    def fields(self, game: Lydia, state: bytes) -> Mapping[str, object]:
        if self.right != self.wrong and _in_play(game, state, self.right):
            raise NotationError("new", f"{self.right.name} is in play already")

        def corrected(cards: tuple[Card, ...]) -> tuple[Card, ...]:
            return tuple(
                game.box.card(self.right.name, card.developed)
                if card.name == self.wrong.name
                else card
                for card in cards
            )

        board = game.board(state)
        players = tuple(replace(player, cards=corrected(player.cards)) for player in board.players)
        board = replace(board, market=tuple(map(corrected, board.market)), players=players)
        return LydiaNotation(game).fields(game.pack(board))

    def spell(self, game: Lydia, event: Event, first: bool) -> str:
        move = game.parts(event.state, event.steps)
        return spell_move(replace(move, card=self.right) if move.card == self.wrong else move)


class LydiaCorrections(Corrections[Lydia]):
    # A player's bag and goods, and the merchants at each place.
    counted_parts: ClassVar[Mapping[str, Collection[int]]] = {
        "p": (0, 1),
        "gates": (0,),
        "fountain": (0,),
    }

    def find(self, state: bytes, old: str, new: str) -> CardCorrection | None:
        read_card = self.game.box.read_card
        try:
            wrong = read_card(old.removesuffix("+"))
        except InputError:
            return None
        if not _in_play(self.game, state, wrong):
            return None
        return CardCorrection(wrong, read_card(new.removesuffix("+")))


def _in_play(game: Lydia, state: bytes, card: Card) -> bool:
    return any(other.name == card.name for other in cards_in_play(game.board(state)))
