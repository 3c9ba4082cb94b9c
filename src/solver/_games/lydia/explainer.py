"""What advice and reviews say of Lions of Lydia: the cards to be won, and what a move is for."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from solver._core.games.lydia import rules as core
from solver._games.explainer import Account, Choice, Decision, Explainer, Option, Prize
from solver._games.game import Steps
from solver._games.lydia.board import Board, Card, Merchant, cards_in_play
from solver._games.lydia.effects.account import account
from solver._games.lydia.effects.comparing import NOTABLE_POINTS
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import (
    Turn,
    card_pay,
    card_score,
    is_about_to_end,
    prize_number,
    rivals_to_move,
)
from solver._games.lydia.wording import bonus_words, card_prize, merchant_name
from solver._games.sentences import Sentence, Span, phrase, say, seat_name
from solver._text import listing, plural

# Roughly, in points. A silver card counts for little, as one much like it is usually on sale.
_LEAST_WORTH = {"start": 1.0, "silver": 0.5, "gold": 2.5, "purple": 3.0}


class LydiaExplainer(Explainer):
    """A prize is a card in the market, or the development of a card that is owned already."""

    game: Lydia

    own_outcomes = core.DRAW_STEPS

    def choice_key(self, steps: Steps) -> Hashable:
        return core.card_gained(steps[0]) or steps

    def prizes(self, state: bytes) -> dict[int, Prize]:
        board, box, prizes = self.game.board(state), self.game.box, {}
        on_sale = {card.name for side in board.market for card in side}
        for card in cards_in_play(board):
            if not card.developed:
                developing = card.name not in on_sale
                number = prize_number(box.numbers[card.name], developing)
                prizes[number] = self._prize(board, box.card(card.name, developing))
        return dict(sorted(prizes.items()))

    def _prize(self, board: Board, card: Card) -> Prize:
        """A purple card is worth what it would now score for the seat that can use it best."""
        prize, worth = card_prize(self.game, card), _LEAST_WORTH[card.kind]
        if card.scoring:
            players = [p for p in board.players if not card.developed or prize.face in p.cards]
            worth = max(worth, *(card_score(self.game, board, p.seat, card) for p in players))
        if not card.developed:
            return replace(prize, worth=worth)
        return Prize(
            "development", card, f"the development of {prize.words}", worth=worth, unit="good"
        )

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        for decision in decisions:
            if gained := core.card_gained(decision[2]):
                yield prize_number(*gained), decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        board, (developing, number) = self.game.board(state), divmod(prize, core.CARD_LIMIT)
        player, card = board.players[seat], self.game.box.cards[number]
        within_reach = [player.cards] if developing else board.market
        return player.shortfall(card) if any(card in cards for cards in within_reach) else None

    def account(self, choice: Choice) -> Account:
        return account(self.game, choice)

    def purpose(self, state: bytes, option: Option) -> Sentence | None:
        turn = Turn(self.game, state, option)
        move, mover, convert = turn.first, seat_name(turn.start.mover), turn.move("convert")
        if turn.ends_game:
            return say("It lets {} end the game with {} points.", mover, str(turn.player.points))
        if turn.filled:
            filling = f"{listing(turn.filled)} to {turn.start.resource_limit}"
            return say("It brings {}, which earns {}.", filling, bonus_words(len(turn.filled)))
        if move.action == "influence":
            return say("It raises {}'s influence, which only a bonus can do.", mover)
        if cards := [each.card for each in turn.card_moves if each.card]:
            card = move.card or max(cards, key=turn.card_gain)
            verb = next(each.action for each in turn.card_moves if each.card == card)
            points, name = turn.card_gain(card), card_prize(self.game, card)
            gain = f", for {plural(points, 'point')}" * (points > 0)
            gain += " and more income" * bool(gain and card.pays and not turn.end.trigger)
            return say("It lets {} {} {}{}.", mover, verb, name, gain)
        if turn.end.trigger:
            return None
        if convert and convert.payment:
            return say(
                "It turns {} into coins, which pay for any card.", goods_words(convert.payment)
            )
        if turn.income:
            return say("It earns {}.", goods_words(turn.income))
        if move.action == "take" and (pay := card_pay(turn.player, move.merchant)):
            merchant = merchant_name(move.merchant)
            gives = "{}'s cards can give {} when a {} is placed."
            return say(gives, mover, goods_words(pay), merchant)
        if move.action == "take" and move.merchant == "lydian":
            return say("A Lydian lets {} turn resources into coins.", mover)
        return None

    def is_opening(self, state: bytes) -> bool:
        players = self.game.board(state).players
        return not any(len(player.cards) > 1 or player.developed for player in players)

    def threat_phrase(self, state: bytes, seat: int) -> list[Span]:
        """A rival threatens only to end the game, or to buy a card that would score well for it.

        All else that it gains is only what any lost turn would cost the mover.
        """
        board = self.game.board(state)
        rival, name = board.players[seat], seat_name(seat + 1)
        if rival not in rivals_to_move(board, board.mover):
            return []
        if is_about_to_end(board, rival):
            return phrase("{} needs only one more developed card to end the game", name)
        on_sale = [card for side in board.market for card in side if not rival.shortfall(card)]
        scores = {card: card_score(self.game, board, rival.seat, card) for card in on_sale}
        if max(scores.values(), default=0) < NOTABLE_POINTS:
            return []
        card = max(scores, key=scores.__getitem__)
        prize = card_prize(self.game, card)
        return phrase("{} can afford {}, worth {} points", name, prize, str(scores[card]))

    def after_null_move(self, state: bytes) -> bytes:
        """The rest of the turn earns nothing, but the bag must still be refilled.

        A merchant in hand goes to the fountain and is taken back. If it has been placed already,
        the mover takes the commonest merchant, which changes least what a rival can take.
        """
        game, start = self.game, self.game.board(state)
        if start.gate:  # The king stays where he is, and bonuses lapse.
            state = game.pack(replace(start, phase="convert", bonuses=0))
        wanted = start.drawn or max(start.fountain, key=start.fountain.count, default=None)
        while game.rules.to_act(state) == start.mover - 1:
            moves = game.rules.moves(state)
            idle = (steps for steps in moves if _is_idle(game.parts(state, steps), wanted))
            state = game.rules.after(state, next(idle, moves[0]))
        return state


def _is_idle(move: Parts, merchant_to_take: Merchant | None) -> bool:
    if move.action == "take":
        return move.merchant == merchant_to_take
    if move.action == "place":
        return move.place == "fountain"
    return move.action in ("keep", "stop", "convert") and not move.payment
