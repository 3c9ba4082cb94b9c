"""What the coins of a Lydia turn are for, if the other turn has fewer."""

from itertools import combinations
from math import inf
from typing import NamedTuple

from solver._games.explainer import LIKELY_CHANCE, Phrase
from solver._games.lydia.board import Card
from solver._games.lydia.effects.comparing import (
    NEAR_END,
    NEAR_TURNS,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    cards_on_sale,
    coins_at_the_end,
    is_closing_in,
    prize_of,
)
from solver._games.lydia.parts import Parts
from solver._games.lydia.turns import Turn, card_score, is_about_to_end, is_at_card_limit
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural

POINT_WORTH = 1 / 4  # for a point that is still to be bought


class CoinUse(NamedTuple):
    """A clause that follows the number of coins, as "enough to buy the purple card ..."."""

    worth: float
    words: Phrase
    brief: Phrase = ()  # without the card's name
    is_shown: bool = True  # by the line


def coin_use(this: Turn, other: Turn, fewer: int) -> CoinUse | None:
    """`fewer` is the most coins that the other move allows, which must not do for this use."""
    if this.player.goods.coin < NOTABLE_GOODS:  # too few for any card
        is_closing = this.player.goods.coin > 1 and is_closing_in(this)
        return CoinUse(1, coins_at_the_end(this)) if is_closing else None
    is_near = this.end.target - this.player.developed <= NEAR_END
    if is_about_to_end(this.end, this.player) or (is_near and this.ends_game_within(1)):
        return CoinUse(2, coins_at_the_end(this))
    if use := _purchase_in_line(this, other, fewer):
        return use
    if other.place != "fountain" and (use := _pair_in_reach(this, fewer)):
        return use
    if is_closing_in(this):
        return CoinUse(1, coins_at_the_end(this))
    return _purchase_in_reach(this, other, fewer)


def _purchase_in_line(this: Turn, other: Turn, fewer: int) -> CoinUse | None:
    """The best card that the line soon pays coins for, and the other line gets later or never."""

    def is_sooner(card: Card, move: Parts) -> bool:
        claim = this.claim(card, this.seat, developing=move.action == "develop")
        turn, otherwise = (each.option.won_in_line.get(claim, inf) for each in (this, other))
        return turn < otherwise

    spending = this.next_spending() or this.next_spending(NEAR_TURNS)
    paid = [(move.card, move) for move in spending if move.card and move.payment.coin]
    gains = [(card, move.action) for card, move in paid if card.cost.coin and is_sooner(card, move)]
    if not gains or sum(move.payment.coin for _, move in paid) <= fewer:
        return None
    card, verb = max(gains, key=lambda gain: _points(this, gain[0], [gain[1]]))
    verbs, coins = _verbs(this, card, fewer), this.player.goods.coin
    if sum(each.name == card.name for each, _ in paid) > 1:
        verbs = ["buy", "develop"]
    worth, prize = max(POINT_WORTH * _points(this, card, [verb]), 1), prize_of(this, card)
    cards = list(dict.fromkeys(each for each, _ in paid if each.cost.coin))
    if len(cards) > 1 and fewer < sum(each.cost.coin for each in cards) <= coins:
        both = phrase("enough to pay for {} gold or purple cards", str(len(cards)))
        if this.next_spending():
            return CoinUse(worth, phrase("{}, including {}", both, prize), both)
    if fewer < card.cost.coin * len(verbs) <= coins:
        best = max(_points(this, each, verbs) for each in (card, *cards_on_sale(this.end)))
        is_small = _points(this, card, verbs) < max(best - 1, NOTABLE_POINTS + 1)
        is_small &= card not in this.player.cards
        if is_small and (use := _denial(this, card) or _purchase_in_reach(this, other, fewer)):
            return use._replace(worth=worth)
        return CoinUse(worth, *_enough_for(this, card, verbs))
    return None


def _denial(this: Turn, card: Card) -> CoinUse | None:
    """For a card that is bought because a rival would score much with it."""
    for rival in this.rivals:
        if (points := card_score(this.game, this.end, rival.seat, card)) >= 2 * NOTABLE_POINTS:
            template = "enough to take {}, with which {} would score {}"
            words = phrase(template, prize_of(this, card), seat_name(rival.seat), str(points))
            return CoinUse(0, words)
    return None


def _pair_in_reach(this: Turn, fewer: int) -> CoinUse | None:
    """Two cards on one side, for which only these coins are enough and the fewer pay for one."""
    limit, coins = this.end.track[this.player.influence].limit, this.player.goods.coin
    if limit and len(this.player.cards) + 2 > limit:
        return None
    pairs = [
        (sum(_points(this, card, ["buy"]) for card in pair), side)
        for side, cards in enumerate(this.end.market, 1)
        for pair in combinations((card for card in cards if card.cost.coin), 2)
        if max(card.cost.coin for card in pair) <= fewer < sum(c.cost.coin for c in pair) <= coins
    ]
    points, side = max(pairs, default=(0, 0))
    words = phrase(f"enough for two gold or purple cards on side {side}, worth {points} points")
    return CoinUse(1, words, is_shown=False) if points >= 2 * NOTABLE_POINTS else None


def _purchase_in_reach(this: Turn, other: Turn, fewer: int) -> CoinUse | None:
    """The best card on sale that only these coins pay for, unless a rival gets it in the line."""
    if is_at_card_limit(this.end, this.player):
        return None
    uses = []
    for card in cards_on_sale(this.end):
        verbs = _verbs(this, card, fewer)
        is_lost = any(this.claim(card, r.seat) in this.option.won_in_line for r in this.rivals)
        is_open = card in cards_on_sale(other.end) and not is_lost
        is_gained = fewer < card.cost.coin * len(verbs) <= this.player.goods.coin
        if is_open and is_gained and (points := _points(this, card, verbs)) > 0:
            uses.append((points / len(verbs), card, verbs))
    if not uses:
        return None
    rate, card, verbs = max(uses, key=lambda each: each[0])
    claim, (named, brief) = this.claim(card, this.seat), _enough_for(this, card, verbs)
    if claim in other.option.won_in_line:  # so the card itself is not what the coins win
        return CoinUse(0, named, brief, is_shown=False)
    is_likely = this.option.chance(*claim) >= LIKELY_CHANCE
    worth = POINT_WORTH * rate * len(verbs) * (is_likely and rate > NOTABLE_POINTS)
    return CoinUse(worth, named, brief, is_shown=False)


def _verbs(turn: Turn, card: Card, fewer: int) -> list[str]:
    """The least that may be done with the card beyond what `fewer` coins pay for."""
    if card in turn.player.cards:
        return ["develop"]
    return ["buy"] if fewer < card.cost.coin else ["buy", "develop"]


def _points(turn: Turn, card: Card, verbs: list[str]) -> int:
    """At the end of the turn, but without the merchant that is taken, which is a later choice."""
    face = turn.game.box.card(card.name, developed="develop" in verbs)
    counts_bag = card.scoring and card.scoring.counts == "bag"
    boards = [turn.end, turn.start] if counts_bag else [turn.end]
    return min(card_score(turn.game, board, turn.seat, face) for board in boards)


def _enough_for(turn: Turn, card: Card, verbs: list[str]) -> tuple[Phrase, Phrase]:
    """With the card's name, and without."""
    points, enough = _points(turn, card, verbs), f"enough to {listing(verbs)}"
    # A gold card scores more than its own points if a purple card counts it.
    worth = f"{'worth' if card.scoring else 'and so gain'} {plural(points, 'point')}"
    named, brief = phrase("{} {}", enough, prize_of(turn, card)), f"{enough} a {card.kind} card"
    if points < NOTABLE_POINTS:
        return named, phrase(brief)
    return phrase("{}, {}", named, worth), phrase("{} {}", brief, worth)
