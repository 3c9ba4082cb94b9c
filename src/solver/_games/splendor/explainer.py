"""What advice and reviews can say of Splendor: its prizes, and facts that a player can count."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence

from solver._games.explainer import Account, Choice, Decision, Explainer, Option, Prize
from solver._games.game import Played, Steps
from solver._games.sentences import Sentence, say
from solver._games.splendor.board import (
    buyable_cards,
    location_of,
)
from solver._games.splendor.cards import CARD_NUMBERS, CARDS
from solver._games.splendor.effects.account import account
from solver._games.splendor.game import Splendor, action_of
from solver._games.splendor.gems import in_words
from solver._games.splendor.outcome import FIRST_NOBLE
from solver._games.splendor.prizes import card_prize, cards_in_sight, noble_prize
from solver._text import plural


class SplendorExplainer(Explainer):
    game: Splendor

    def choice_key(self, steps: Steps) -> Hashable:
        return steps[0]

    def prizes(self, state: bytes) -> dict[int, Prize]:
        board, nobles = self.game.board(state), self.game.variant.nobles
        return {
            CARD_NUMBERS[card.name]: card_prize(board, card) for card in cards_in_sight(board)
        } | {FIRST_NOBLE + nobles.index(noble): noble_prize(board, noble) for noble in board.nobles}

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        for decision in decisions:
            move = action_of(decision[2])
            if move.action == "buy" and move.card:
                yield CARD_NUMBERS[move.card.name], decision
        # A noble may come without a step of its own, so look for the first state that lacks it.
        for noble in self._nobles_left(decisions[0][3]) - self._nobles_left(end):
            first = bisect_left(decisions, True, key=lambda d: noble not in self._nobles_left(d[3]))
            yield FIRST_NOBLE + noble, decisions[first - 1]

    def _nobles_left(self, state: bytes) -> set[int]:
        """Their indices. Playouts have too many states to build a board for each."""
        return set(self.game.rules.unpack(state)[1])

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        board = self.game.board(state)
        player = board.players[seat]
        if prize >= FIRST_NOBLE:
            noble = self.game.variant.nobles[prize - FIRST_NOBLE]
            return (noble.needs - player.bonuses).total if noble in board.nobles else None
        card = CARDS[prize]
        return player.shortfall(card) if card in buyable_cards(board, player) else None

    def account(self, choice: Choice) -> Account:
        return account(self.game, choice)

    def purpose(self, state: bytes, option: Option) -> Sentence | None:
        board, move = self.game.board(state), self.game.parts(state, option.steps)
        if move.noble:
            return say("It brings {}.", noble_prize(board, move.noble))
        if move.card and move.action == "buy":
            score = f"scores {plural(move.card.points, 'point')} and " * bool(move.card.points)
            return say("It {}makes {} 1 cheaper from now on.", score, move.card.bonus)
        gold = ", and brings a gold" * move.gems.gold
        if move.card:
            return say("It makes sure of {}{}.", card_prize(board, move.card), gold)
        if move.source == "deck":
            return say("It takes a card that no rival can see{}.", gold)
        return super().purpose(state, option)

    def is_opening(self, state: bytes) -> bool:
        return not any(player.bonuses or player.points for player in self.game.board(state).players)

    def after_null_move(self, state: bytes) -> bytes:
        return self.game.rules.after_null_move(state)

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        game, board, move = self.game, self.game.board(state), self.game.parts(state, steps)
        if move.source == "deck":
            return [f"reserve the top card of deck {move.level}"]
        if move.card is None:
            return [f"take {in_words(move.gems)}"] if move.gems else []
        points = game.scores(game.rules.after(state, steps))[game.rules.to_decide(state)]
        reaches_target = move.action == "buy" and points >= game.variant.target
        verb = f"reach {points} points by buying " if reaches_target else f"{move.action} "
        phrase: list[str | Prize] = [verb, card_prize(board, move.card)]
        return [*phrase, " with ", noble_prize(board, move.noble)] if move.noble else phrase

    def with_later_secrets(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        game, move = self.game, action_of(played.events[0].steps[0]) if played else None
        bought = move.card if move and move.action == "buy" else None
        state = game.reveal_bought(before, bought) if bought else before
        for player, later_player in zip(
            game.board(state).players, game.board(later).players, strict=True
        ):
            # A hand keeps its order, so the cards that were not bought line up with the later ones.
            hand = player.reserved
            kept = [i for i, held in enumerate(hand) if not bought or held.card != bought]
            for index, later_held in zip(kept, later_player.reserved, strict=False):
                held, card = hand[index], later_held.card
                same_card = not held.card and later_held.hidden and held.level == later_held.level
                if card and same_card and not location_of(game.board(state), card):
                    state = game.reveal(state, player, index, card)
        return state
