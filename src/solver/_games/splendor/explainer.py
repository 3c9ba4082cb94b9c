"""What advice and reviews can say of Splendor: its prizes, and facts that a player can count."""

from bisect import bisect_left
from collections.abc import Hashable, Iterator, Sequence

from solver._games.explainer import Decision, Explainer, Prize
from solver._games.game import Played, Steps
from solver._games.splendor.board import (
    Card,
    Noble,
    buyable_cards,
    face_up_cards,
    known_cards,
    location_of,
)
from solver._games.splendor.cards import CARD_NUMBERS, CARDS
from solver._games.splendor.game import Splendor, action_of
from solver._games.splendor.gems import in_words
from solver._text import plural

FIRST_NOBLE = len(CARDS)  # a prize's number is a card's number, or this plus a noble's index
BONUS_WORTH = 0.7  # in points


class SplendorExplainer(Explainer):
    game: Splendor

    def choice_key(self, steps: Steps) -> Hashable:
        return steps[0]

    def prizes(self, state: bytes) -> dict[int, Prize]:
        board, nobles = self.game.board(state), self.game.variant.nobles
        cards = face_up_cards(board) + [c for player in board.players for c in known_cards(player)]
        return {CARD_NUMBERS[card.name]: _card_prize(card) for card in cards} | {
            FIRST_NOBLE + nobles.index(noble): _noble_prize(noble) for noble in board.nobles
        }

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

    def is_opening(self, state: bytes) -> bool:
        return not any(player.bonuses or player.points for player in self.game.board(state).players)

    def after_null_move(self, state: bytes) -> bytes:
        return self.game.rules.after_null_move(state)

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        game, move = self.game, self.game.parts(state, steps)
        if move.source == "deck":
            return [f"reserve the top card of deck {move.level}"]
        if move.card is None:
            return [f"take {in_words(move.gems)}"] if move.gems else []
        points = game.scores(game.rules.after(state, steps))[game.rules.to_decide(state)]
        reaches_target = move.action == "buy" and points >= game.variant.target
        verb = f"reach {points} points by buying " if reaches_target else f"{move.action} "
        phrase: list[str | Prize] = [verb, _card_prize(move.card)]
        return [*phrase, " with ", _noble_prize(move.noble)] if move.noble else phrase

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        game, seat = self.game, self.game.rules.to_decide(state)
        after_better, after_played = (
            game.board(game.rules.after(state, steps)).players[seat] for steps in (better, played)
        )
        gold = after_better.tokens.gold - after_played.tokens.gold
        tokens = after_better.tokens.total - after_played.tokens.total
        facts = {
            "adds a lasting bonus": after_better.bonuses.total > after_played.bonuses.total,
            f"keeps {gold} more gold": gold > 0,
            f"leaves {plural(tokens, 'more token')}": tokens > 0,
            "keeps a place in hand free": len(after_better.reserved) < len(after_played.reserved),
        }
        return [fact for fact, holds in facts.items() if holds]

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


def _card_prize(card: Card) -> Prize:
    kind = f"{card.points}-point {card.bonus}" if card.points else card.bonus
    words = f"the {kind} card that costs {in_words(card.cost)}"
    detail = f"{card.bonus}, {plural(card.points, 'point')}"
    return Prize("card", card, words, card.name, detail, card.points + BONUS_WORTH, "token")


def _noble_prize(noble: Noble) -> Prize:
    words = f"the noble who needs {in_words(noble.needs)}"
    return Prize("noble", noble, words, f"noble {noble.name}", "", noble.points, "card")
