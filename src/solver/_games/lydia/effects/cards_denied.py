"""The cards that a Lydia turn buys before a rival can."""

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

from solver._games.explainer import Effect, Phrase
from solver._games.lydia.board import Card, Player
from solver._games.lydia.counterfactuals import card_as_in
from solver._games.lydia.effects.comparing import (
    NEAR_TURNS,
    NOTABLE_POINTS,
    gaining,
    growth_of,
    lets,
    only_here,
    payout_words,
    prize_of,
    triggers_in_bag,
)
from solver._games.lydia.parts import Parts
from solver._games.lydia.turns import Turn, card_score
from solver._games.sentences import joined, phrase, seat_name
from solver._text import plural

MAX_CARDS_NAMED = 2
SECOND_CARD_WORTH = 2  # for keeping more than one card from a rival


class _Denial(NamedTuple):
    points: int  # that the rival would score with the card
    move: Parts
    card: Card
    rival: Player


def cards_denied_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The best card that only this turn buys, and that a rival wants."""
    denials = [
        _Denial(card_score(this.game, other.end, rival.seat, card), move, card, rival)
        for move, card in only_here(this, other)
        for rival in other.rivals
        if move.action == "buy" and (card.cost.coin or not rival.shortfall(card))
        if _is_wanted(card, rival, other)
    ]
    if not denials:
        return
    best = max(denials, key=lambda denial: denial.points)
    cards = [denial.card for denial in denials if denial.rival is best.rival]
    name, merit = seat_name(best.rival.seat), _merit(this, other, best)
    if len(cards) > 1 and all(card.pays for card in cards):
        template = "take {} income cards that {} wants too"
        merit = [lets(this, phrase(template, str(len(cards)), name))]
    # A silver card's name is only its cost, which does not say why it matters.
    if len(named := [card for card in cards if card.kind != "silver"]) > 1:
        both = joined(prize_of(this, card) for card in named[:MAX_CARDS_NAMED])
        merit.insert(0, lets(this, phrase("buy {} before {} can", both, name)))
    is_named = not gaining(this, other, best.move, best.card)
    is_shown = other.claim(best.card, best.rival.seat) in other.option.won_in_line
    takes = phrase("takes a card that {} {}", name, "would buy" if is_shown else "could use")
    yield Effect(
        "card denied",
        _worth(this, other, best, len(cards)),
        "race",
        merit,
        also=takes * is_named,
        without=card_as_in(other, best.card),
        rival=best.rival.seat,
    )


def _worth(this: Turn, other: Turn, denial: _Denial, card_count: int) -> float:
    points, _, card, rival = denial
    worth = 0.6 * points + this.card_gain(card) / 3  # the mover's gain has its own topic too
    if card.scoring:
        worth += growth_of(this, card)[0]
    elif card.pays:  # most income cards have a near twin on sale, which the other turn may buy
        worth = worth / (8 if other.card_moves else 3) + _suits_bag(card, rival)
    if other.claim(card, rival.seat) not in other.option.won_in_line:
        worth /= 2
    if card_count > 1:
        worth += SECOND_CARD_WORTH / (4 if other.card_moves and not card.scoring else 1)
    return worth


def _merit(this: Turn, other: Turn, denial: _Denial) -> list[Phrase]:
    """That the mover gets the card first, with each thing that it is good for, the best first."""
    points, move, card, rival = denial
    name, gain = seat_name(rival.seat), this.card_gain(card)
    start = phrase("{} before {} can", gaining(this, other, move, card) or "gets it", name)
    scores = phrase("{} would score {} points with it", name, str(points))
    uses = [scores] if points >= NOTABLE_POINTS else []
    if card.scoring and card in this.player.cards:
        room, growth = growth_of(this, card)
        grows = phrase("It scores {} now, and {}", plural(gain, "point"), growth)
        uses = [grows, *uses] if room >= NOTABLE_POINTS or gain > points else [*uses, grows]
    elif card.pays:
        uses.append(phrase("It will {}", payout_words(this, card)))
        if _suits_bag(card, rival):
            uses.insert(0, phrase("It pays for most of the merchants in {}'s bag", name))
    return [*(phrase("{}. {}", start, use) for use in uses), start]


def _is_wanted(card: Card, rival: Player, other: Turn) -> bool:
    """The rival soon buys the card in the other line, or has good use for it."""
    won = other.option.won_in_line
    if won.get(other.claim(card, rival.seat), inf) <= NEAR_TURNS:
        return True
    # A mover who buys it later in that line has risked losing it, so a lesser score will do.
    least = NOTABLE_POINTS if other.claim(card, other.seat) in won else 2 * NOTABLE_POINTS
    scores_well = card_score(other.game, other.end, rival.seat, card) >= least
    if card.scoring and _outscores_other_purchases(card, rival, other):
        return True  # even if the rival lacks the coins, which are only one conversion away
    return not rival.shortfall(card) and (scores_well or _suits_bag(card, rival))


def _outscores_other_purchases(card: Card, rival: Player, other: Turn) -> bool:
    """Whether a purple card is worth far more to the rival than those that the other turn buys."""

    def worth(each: Card) -> float:
        return card_score(other.game, other.start, rival.seat, each) + growth_of(other, each)[0]

    bought = [m.card for m in other.card_moves if m.action == "buy" and m.card and m.card.scoring]
    return bool(bought) and worth(card) >= max(map(worth, bought)) + 2


def _suits_bag(card: Card, player: Player) -> bool:
    return 2 * triggers_in_bag(player, card) > len(player.bag)
