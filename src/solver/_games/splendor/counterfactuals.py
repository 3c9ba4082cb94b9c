"""Changes of one thing in a Splendor position, for testing whether that thing is a cause."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from typing import Any

from solver._core.games.splendor import rules as core
from solver._games.explainer import Change
from solver._games.splendor.board import Card, Gems, Noble, Player, Reserved, face_up_cards
from solver._games.splendor.cards import CARD_NUMBERS, LEVELS, RESERVED_BY_CODE
from solver._games.splendor.game import Splendor

SLOTS_PER_LEVEL = 4
_CODES_OF_RESERVED = {held: code for code, held in RESERVED_BY_CODE.items()}


class Counterfactuals:
    """The changes for any state that follows one move from `start`."""

    def __init__(self, game: Splendor, start: bytes) -> None:
        self._game, self._start = game, start
        self._seat = game.rules.to_decide(start)

    def dull(self, card: Card) -> Change:
        """Swaps the card, in the market or in a hand, for one that nobody is near."""

        def change(state: bytes) -> bytes:
            dull = self._dull_card(state, card.level)
            players = [_swapped(player, card, dull) for player in self._game.board(state).players]
            return self._packed(state, players, replaced=card)

        return change

    def secured(self, card: Card) -> Change:
        """Puts a face-up card in the mover's hand, with no gold. A full hand loses its worst."""

        def change(state: bytes) -> bytes:
            board, mover = self._game.board(state), self._mover(state)
            if card not in face_up_cards(board):
                return state
            hand = mover.reserved
            if len(hand) == board.hand_limit:
                hand = (*sorted(hand, key=partial(_usefulness, mover))[1:],)
            hand += (RESERVED_BY_CODE[CARD_NUMBERS[card.name]],)
            return self._packed(state, [replace(mover, reserved=hand)], replaced=card)

        return change

    def bank_at_most(self, piles: Gems) -> Change:
        return lambda state: self._game.rules.with_bank_at_most(state, piles.counts())

    def dull_draw(self, state: bytes) -> bytes:
        """Fills the slot that waits for a draw, if one does, with a card that nobody is near."""
        slot = self._game.rules.waiting_slot(state)
        dull = None if slot is None else self._dull_card(state, slot // SLOTS_PER_LEVEL + 1)
        return self._game.rules.after_draw(state, CARD_NUMBERS[dull.name]) if dull else state

    def without_nobles(self, nobles: Iterable[Noble]) -> Change:
        return lambda state: self._packed(state, nobles=nobles)

    def mover_with(self, **holdings: Any) -> Change:
        """Sets fields of the mover's `Player`."""
        return lambda state: self._packed(state, [replace(self._mover(state), **holdings)])

    def with_full_hand(self, state: bytes) -> bytes:
        """Fills a free place in the mover's hand with a card that nobody is near."""
        mover, dull = self._mover(state), self._dull_card(state, LEVELS[-1])
        if not dull or len(mover.reserved) == self._game.board(state).hand_limit:
            return state
        held = RESERVED_BY_CODE[CARD_NUMBERS[dull.name]]
        return self._packed(state, [replace(mover, reserved=(*mover.reserved, held))])

    def without_new_reserve(self) -> Change:
        """Takes from the mover's hand the card that the move put there."""
        held = len(self._mover(self._start).reserved)
        return lambda state: self.mover_with(reserved=self._mover(state).reserved[:held])(state)

    def _mover(self, state: bytes) -> Player:
        return self._game.board(state).players[self._seat]

    def _dull_card(self, state: bytes, level: int) -> Card | None:
        """It is judged by the position before the move, so both moves get the same one."""
        if self._game.board(state).decks[level - 1] < 2:  # a draw may be due
            return None
        players = self._game.board(self._start).players
        return max(
            self._game.unseen_cards(state, level),
            key=lambda card: min(player.shortfall(card) for player in players) - card.points,
        )

    def _packed(
        self,
        state: bytes,
        players: Iterable[Player] = (),
        replaced: Card | None = None,
        nobles: Iterable[Noble] = (),
    ) -> bytes:
        """With these players changed, a dull card for a face-up one, and these nobles gone."""
        market, noble_numbers, seats, turn, passes, gone = self._game.rules.unpack(state)
        for player in players:
            hand = [_CODES_OF_RESERVED[held] for held in player.reserved]
            counts = player.tokens.counts(), player.bonuses.counts()
            seats[player.seat - 1] = *counts, player.points, hand
        if replaced:
            number, dull = CARD_NUMBERS[replaced.name], self._dull_card(state, replaced.level)
            code = CARD_NUMBERS[dull.name] if dull else core.EMPTY
            market = [code if each == number else each for each in market]
            if number not in gone and not any(number in hand for *_, hand in seats):
                gone.append(number)
        left = [n for n in noble_numbers if self._game.variant.nobles[n] not in nobles]
        packed = self._game.rules.pack(market, left, seats, turn, passes, gone)
        # Tokens that a player loses do not go to the bank, where they would help a rival.
        return self.bank_at_most(self._game.board(state).bank)(packed)


def _swapped(player: Player, card: Card, new: Card | None) -> Player:
    """With another card, or none, in place of one that the player may have reserved."""
    kept = (held for held in player.reserved if new or held.card != card)
    hand = (replace(held, card=new) if held.card == card else held for held in kept)
    return replace(player, reserved=tuple(hand))


def _usefulness(player: Player, held: Reserved) -> int:
    return held.card.points - player.shortfall(held.card) if held.card else 0
