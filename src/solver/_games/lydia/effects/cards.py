"""What the cards that a Lydia turn buys or develops will pay and score."""

from collections.abc import Iterator
from itertools import product
from math import sqrt

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Card
from solver._games.lydia.counterfactuals import card_as_in, gains_as_in
from solver._games.lydia.effects.comparing import (
    GOOD_WORTH,
    bought_only_here,
    gaining,
    growth_of,
    lets,
    only_here,
    payout_words,
    prize_of,
    triggers_in_bag,
)
from solver._games.lydia.parts import Parts
from solver._games.lydia.pieces import merchant_words, place_words
from solver._games.lydia.turns import Turn, cards_paying
from solver._games.lydia.wording import counted_words, merchant_name, trigger_words
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural


def bag_fit_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """How many of the merchants in the mover's bag the turn's new cards pay for."""
    ours, theirs = (
        [merchant for merchant in this.before.bag if any(merchant in c.merchants for c in cards)]
        for cards in (bought_only_here(this, other), [m.card for m in other.card_moves if m.card])
    )
    new = [merchant for merchant in dict.fromkeys(ours) if merchant not in theirs]
    if this.start.phase == "shop" and len(ours) > max(len(theirs), 1) and _income_cards(this) > 1:
        kinds = listing(merchant_words(merchant).removesuffix(" merchant") for merchant in new)
        template = "gets cards that pay for the {} merchants in {}'s bag"
        contrast = phrase("gets no card that does")
        yield Effect(
            ("card income", "bag"),
            len(ours) - len(theirs),
            merit=[phrase(template, kinds, seat_name(this.seat))],
            contrast=contrast * bool(_income_cards(other)),
            without=gains_as_in(other),
        )


def card_income_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the cards that only this turn gets will pay."""

    def worth(card: Card) -> float:
        draws = 0.3 + triggers_in_bag(this.before, card)  # the bag may gain such a merchant
        return 0.5 * card.pays.total * draws * sqrt(len(card.gates))

    def prominence(gain: tuple[Parts, Card]) -> float:
        """The card to name is the move's own or a gold one, unless another pays far more."""
        move, card = gain
        return worth(card) * (3 if move is this.first or card.kind == "gold" else 1)

    if not (paying := [(move, card) for move, card in only_here(this, other) if card.pays]):
        return
    # If the other turn gets a card that pays as much for the same merchants, that is no merit.
    twins = {(c.merchants, c.pays.total) for _, c in only_here(other, this)}
    telling = [(move, c) for move, c in paying if (c.merchants, c.pays.total) not in twins]
    move, card = max(telling or paying, key=prominence)
    yield Effect(
        "card income",
        sum(worth(card) for _, card in paying),
        merit=_income_merit(this, other, move, card) if telling else [],
        without=gains_as_in(other) if len(paying) > 1 else card_as_in(other, card),
    )


def _income_merit(this: Turn, other: Turn, move: Parts, card: Card) -> list[Phrase]:
    subject, payout = gaining(this, other, move, card), payout_words(this, card)
    bought, otherwise = _income_cards(this), _income_cards(other)
    if bought > max(otherwise, 1) and not (this.start.phase == "shop" and otherwise):
        adds = lets(this, f"add {bought} income cards this turn")
        example = phrase("{}, such as {}", adds, prize_of(this, card))
        return [example, adds] if subject and move.side else [adds]
    if subject:
        pays = phrase("{}, which will {}", subject, payout)
    else:
        pays = phrase("{} {}", "adds a card that will" if move.side else "makes that card", payout)
    held, who = triggers_in_bag(this.before, card), seat_name(this.seat)
    with_bag = phrase("{}, and {}'s bag holds {}", pays, who, plural(held, "such merchant"))
    return [with_bag, pays] if held else [pays]


def _income_cards(turn: Turn) -> int:
    return sum(bool(m.card and m.card.pays) for m in turn.card_moves if m.action == "buy")


def idle_card_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The move buys a card that no merchant in the mover's bag would make pay."""

    def is_idle(turn: Turn, card: Card) -> bool:
        return bool(card.pays) and not set(card.merchants) & {*turn.before.bag, *turn.player.bag}

    card = this.first.card
    if not card or card not in bought_only_here(this, other) or not is_idle(this, card):
        return
    if not any(is_idle(other, each) for each in bought_only_here(other, this)):
        template = "gets a card that pays only for a {}, and {}'s bag has none"
        fault = [phrase(template, trigger_words(card), seat_name(this.seat))]
        yield Effect("idle card", -1, "waste", fault=fault, without=gains_as_in(other))


def card_teamwork_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Several of the mover's cards pay for the same merchant at the same gate."""
    if this.start.phase != "shop" or not any(card.pays for _, card in only_here(this, other)):
        return
    goods, count, merchant, gate = max(_card_payouts(this))
    other_goods, other_count, *_ = max(_card_payouts(other))
    cards = f"{count} cards that pay for a {merchant_name(merchant)} at {place_words(gate)}"
    is_ahead = count > 1 and (goods, count) > (other_goods, other_count)
    yield Effect(
        "card teamwork",
        2 * GOOD_WORTH * (goods - other_goods) * is_ahead,  # for about two such placements
        "chain",
        [phrase("brings {} to {}", seat_name(this.seat), cards)] * is_ahead,
        without=gains_as_in(other),
        spots=(Spot("gate", gate),),
    )


def _card_payouts(turn: Turn) -> Iterator[tuple[int, int, str, str]]:
    """(goods, cards that pay them, merchant, gate) for each kind of merchant at each gate."""
    for merchant, gate in product((*COLOURS, "lydian"), COLOURS):
        cards = cards_paying(turn.player, merchant, gate)
        yield sum(card.pays.total for card in cards), len(cards), merchant, gate


def purple_card_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What a scoring card that only this turn buys may grow to."""
    bought = [(m, c) for m, c in only_here(this, other) if m.action == "buy" and c.scoring]
    # A card that is developed in the same turn has its growth counted in the score.
    if not (basic := [(move, card) for move, card in bought if card in this.player.cards]):
        return
    move, card = max(basic, key=lambda gain: growth_of(this, gain[1])[0])
    room, growth = growth_of(this, card)
    now, subject = this.card_gain(card), gaining(this, other, move, card)
    is_steady = len(this.card_moves) == 1 and card.scoring and card.scoring.counts != "bag"
    worth = f"{plural(now, 'point')} {'now' if is_steady else 'after this turn'}, and {growth}"
    merit = [phrase("{}, worth {}", subject, worth) if subject else phrase(f"scores {worth}")]
    if not subject and other.card_moves and now <= other.points:  # its score is then no merit
        merit = [phrase(f"adds a card that scores {growth}")] * (room > 1)
    contrast, change = _lesser_card(this, other, card), card_as_in(other, card)
    yield Effect("purple card", room + now / 4, merit=merit, contrast=contrast, without=change)


def _lesser_card(this: Turn, other: Turn, card: Card) -> Phrase:
    """How a purple card falls short of those that the other turn buys."""
    assert card.scoring
    now, counts = this.card_gain(card), card.scoring.counts
    if any(each.scoring and other.card_gain(each) > now for _, each in only_here(other, this)):
        return phrase("gets a purple card worth only {}", plural(now, "point"))
    if counts in ("influence", "goods"):  # these rise in the course of play, or are at their limit
        return []
    return phrase("gets a purple card that needs more {} to grow", counted_words(card.scoring))
