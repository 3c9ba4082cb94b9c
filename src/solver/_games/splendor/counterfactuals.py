"""Splendor positions with one thing changed, for testing whether that thing is a cause."""

from collections.abc import Iterable
from dataclasses import replace
from math import inf

from solver._core.games.splendor import rules as core
from solver._games.explainer import Option
from solver._games.splendor.board import Card, Gems, Noble, Player
from solver._games.splendor.cards import CARD_NUMBERS, RESERVED_BY_CODE
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import COLOURS

_CODES_OF_RESERVED = {held: code for code, held in RESERVED_BY_CODE.items()}


class Outcome:
    """One move and the position after it. Its `with` methods give that state with one change."""

    def __init__(self, game: Splendor, before: bytes, option: Option) -> None:
        self.game, self.option, self._before = game, option, before
        self.move = game.parts(before, option.steps)
        self.board = game.board(option.after)
        self.mover = self.board.players[game.rules.to_decide(before)]

    @property
    def bought(self) -> Card | None:
        return self.move.card if self.move.action == "buy" else None

    def chance(self, card: Card, player: Player) -> float:
        """That the player goes on to buy the card."""
        return self.option.chance(CARD_NUMBERS[card.name], player.seat - 1)

    def turn_bought(self, card: Card, player: Player) -> float:
        """On which of its turns the player buys the card, on average."""
        claim = self.option.claims.get((CARD_NUMBERS[card.name], player.seat - 1))
        return claim.turn if claim else inf

    def with_dull_card(self, card: Card) -> bytes:
        """The card, in the market or in a hand, is swapped for one that nobody is near."""
        dull = self._dull_card(card.level)
        players = [
            replace(
                player,
                reserved=tuple(
                    replace(held, card=dull) if held.card == card else held
                    for held in player.reserved
                    if dull or held.card != card
                ),
            )
            for player in self.board.players
        ]
        return self._packed(players, replaced=card)

    def with_card_in_hand(self, card: Card) -> bytes | None:
        """The mover has a face-up card reserved, without the gold. None if there is no room."""
        if len(self.mover.reserved) == self.board.hand_limit:
            return None
        held = RESERVED_BY_CODE[CARD_NUMBERS[card.name]]
        return self._packed([replace(self.mover, reserved=(*self.mover.reserved, held))], card)

    def without_reserved(self, index: int) -> bytes:
        hand = self.mover.reserved
        return self._packed([replace(self.mover, reserved=hand[:index] + hand[index + 1 :])])

    def without_nobles(self, nobles: Iterable[Noble]) -> bytes:
        """If one of them has just visited the mover, its points go too."""
        nobles, visitor = list(nobles), self.move.noble
        lost = visitor.points if visitor and visitor in nobles else 0
        return self._packed([replace(self.mover, points=self.mover.points - lost)], nobles=nobles)

    def with_points(self, points: int) -> bytes:
        return self._packed([replace(self.mover, points=points)])

    def with_bonuses(self, bonuses: Gems) -> bytes:
        return self._packed([replace(self.mover, bonuses=bonuses)])

    def with_tokens(self, tokens: Gems) -> bytes:
        """Beyond the limit, the mover gives back tokens of the colours that did not grow."""
        counts, held = dict(tokens), self.mover.tokens
        while sum(counts.values()) > self.board.token_limit:
            spare = [colour for colour in COLOURS if 0 < counts[colour] <= held[colour]]
            counts[max(spare or COLOURS, key=lambda c: (c != "gold", counts[c]))] -= 1
        return self._packed([replace(self.mover, tokens=Gems(**counts))])

    def after_dull_draw(self) -> bytes:
        """The position in which the next player chooses."""
        if self.board.waiting is None:
            return self.option.after
        dull = self._dull_card(self.board.waiting[0])
        return self.game.rules.after_draw(self.option.after, _market_code(dull))

    def _dull_card(self, level: int) -> Card | None:
        """It is chosen in the position before the move, so both moves get the same one."""
        board = self.game.board(self._before)
        if board.decks[level - 1] < 2:  # the move itself may take one
            return None
        return max(
            self.game.unseen_cards(self._before, level),
            key=lambda card: min(player.shortfall(card) for player in board.players) - card.points,
        )

    def _packed(
        self, players: Iterable[Player], replaced: Card | None = None, nobles: Iterable[Noble] = ()
    ) -> bytes:
        """With these players changed, a dull card for a face-up one, and these nobles gone."""
        market, noble_numbers, seats, turn, passes, gone = self.game.rules.unpack(self.option.after)
        for player in players:
            hand = [_CODES_OF_RESERVED[held] for held in player.reserved]
            counts = player.tokens.counts(), player.bonuses.counts()
            seats[player.seat - 1] = *counts, player.points, hand
        if replaced:
            number = CARD_NUMBERS[replaced.name]
            dull = _market_code(self._dull_card(replaced.level))
            market = [dull if code == number else code for code in market]
            if number not in gone and not any(number in hand for *_, hand in seats):
                gone.append(number)
        left = [n for n in noble_numbers if self.game.variant.nobles[n] not in nobles]
        return self.game.rules.pack(market, left, seats, turn, passes, gone)


def _market_code(card: Card | None) -> int:
    return CARD_NUMBERS[card.name] if card else core.EMPTY
