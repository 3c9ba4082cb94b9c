"""What advice and reviews say of Lions of Lydia: the cards to be won, and how two moves differ."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence

from solver._core.games.lydia import rules as core
from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Steps
from solver._games.lydia.board import Board, Card, cards_in_play
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import goods_words, merchant_words
from solver._text import listing, plural

_WORTH = {"start": 1.0, "silver": 1.5, "gold": 3.0, "purple": 4.0}  # roughly, in points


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
                number = _prize_number(box.numbers[card.name], developing)
                prizes[number] = _prize(box.card(card.name, developing))
        return dict(sorted(prizes.items()))

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        for decision in decisions:
            if gained := core.card_gained(decision[2]):
                yield _prize_number(*gained), decision

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        board, (developing, number) = self.game.board(state), divmod(prize, core.CARD_LIMIT)
        player, card = board.players[seat], self.game.box.cards[number]
        within_reach = [player.cards] if developing else board.market
        return player.shortfall(card) if any(card in cards for cards in within_reach) else None

    def is_opening(self, state: bytes) -> bool:
        players = self.game.board(state).players
        return not any(len(player.cards) > 1 or player.developed for player in players)

    def after_null_move(self, state: bytes) -> bytes:
        """A turn cannot be dropped halfway, since the bag must be refilled. It is spent idly."""
        rules, start = self.game.rules, self.game.board(state)
        while rules.to_act(state) == start.mover - 1:
            moves = rules.moves(state)
            idle = [steps for steps in moves if _is_idle(self.game.parts(state, steps), start)]
            state = rules.after(state, idle[0] if idle else rules.greedy_move(state, 0))
        return state

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, seat = self.game, self.game.rules.to_act(state)
        better_move, played_move = game.parts(state, better), game.parts(state, played)
        with_better = game.board(game.rules.after(state, better)).players[seat]
        with_played = game.board(game.rules.after(state, played)).players[seat]
        facts = []
        if better_move.triggers_end != played_move.triggers_end:
            ends = better_move.triggers_end
            facts.append("triggers the end" if ends else "does not end the game yet")
        if better_move.bonuses > played_move.bonuses:
            facts.append(f"brings a resource to {core.RESOURCE_LIMIT}, for a bonus")
        if with_better.influence > with_played.influence:
            facts.append(f"reaches influence {with_better.influence}")
        if with_better.bag != with_played.bag:
            bag, other_bag = _bag_words(with_better.bag), _bag_words(with_played.bag)
            facts.append(f"makes the bag {bag}, not {other_bag}")
        if with_better.goods != with_played.goods:
            goods, other_goods = goods_words(with_better.goods), goods_words(with_played.goods)
            facts.append(f"leaves {goods} in hand, not {other_goods}")
        return facts


def _prize_number(card: int, developed: bool) -> int:
    return card + core.CARD_LIMIT * developed


def _prize(card: Card) -> Prize:
    words = f"the {card.kind} card that costs {goods_words(card.cost)} ({card.words})"
    if not card.developed:
        return Prize("card", card, words, card.name, "", _WORTH[card.kind], "good")
    words, label = f"the developed side of {words}", f"{card.name} developed"
    return Prize("development", card, words, label, "", _WORTH[card.kind], "good")


def _is_idle(move: Parts, start: Board) -> bool:
    """Whether the move gains nothing. The merchant goes to the fountain and is taken back."""
    if move.action in ("place", "take"):
        return move.place == "fountain" and move.merchant == start.drawn
    return move.action in ("keep", "decline", "stop", "convert") and not move.payment


def _bag_words(bag: Iterable[str]) -> str:
    counts = Counter(bag).items()
    return listing(plural(count, merchant_words(merchant)) for merchant, count in counts)
