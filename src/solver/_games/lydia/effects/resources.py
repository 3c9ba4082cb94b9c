"""The resources that a Lydia turn collects, spends or keeps."""

from collections.abc import Iterator

from solver._games.explainer import Effect, Spot
from solver._games.lydia.board import COLOURS
from solver._games.lydia.counterfactuals import card_as_in, goods_as_in, mover_with
from solver._games.lydia.effects.comparing import (
    GOOD_WORTH,
    NOTABLE_GOODS,
    cards_on_sale,
    counting_card,
    goods_spots,
    prize_of,
)
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import Turn, same_gain
from solver._games.sentences import phrase, seat_name
from solver._text import listing

TURN_WORTH = 3.5  # a wasted turn outweighs all else
INCOME_WORTH = 0.7 * GOOD_WORTH  # what the goods lead to has topics of its own
SCORING_GOOD_FACTOR = 3  # for a resource that a purple card counts
SPREAD_WORTH = 0.08  # so that it is told only if little else differs


def goods_spent_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn spends resources that the other keeps, by stopping or by paying another way."""
    goods, kept, limit = this.player.goods, other.player.goods, this.start.resource_limit
    fewer = [colour for colour in COLOURS if goods[colour] < kept[colour]]
    scoring = {c: card for c in fewer if (card := counting_card(this.before.cards, "goods", c))}
    spent = [colour for colour in fewer if colour in scoring or kept[colour] < limit]
    is_same_purchase = this.first.card and same_gain(this.first, other.first)
    pays_scoring = any(this.first.payment[colour] for colour in scoring)
    is_avoidable = other.first.action == "stop" or is_same_purchase or pays_scoring
    if this.start.phase != "shop" or not spent or not is_avoidable:
        return
    drops = listing(f"{colour} at {goods[colour]} rather than {kept[colour]}" for colour in spent)
    fault = [phrase(f"leaves {drops}, further from a bonus at {limit}")]
    for colour, card in scoring.items():
        fault.insert(0, phrase("spends {}, which scores on {}", colour, prize_of(this, card)))
    lost = sum((kept[c] - goods[c]) * (SCORING_GOOD_FACTOR if c in scoring else 1) for c in spent)
    yield Effect(
        "goods spent",
        -GOOD_WORTH * lost,
        "waste",
        fault=fault,
        without=goods_as_in(other, spent),
        spots=goods_spots(this, spent),
    )


def empty_visit_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The merchant goes to the fountain, where the mover can only stop."""
    is_visit = this.place == "fountain" and this.first.action == "place"
    if not is_visit or len(this.game.rules.moves(this.option.after)) > 1:
        return
    cards = cards_on_sale(this.start) + [card for card in this.before.cards if not card.developed]
    is_poor = all(this.before.shortfall(card) for card in cards)
    obstacle = "has nothing to spend there" if is_poor else "can take no more cards"
    fault = [phrase("earns nothing, as {} {}", seat_name(this.seat), obstacle)]
    change, spots = mover_with(this, goods=this.player.goods), (Spot("fountain", ""),)
    yield Effect("empty visit", -TURN_WORTH, "waste", fault=fault, without=change, spots=spots)


def income_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    if not this.place:
        return
    income, words, king = this.income, goods_words(this.income), this.move("accept")
    with_king = ", counting the king's" * bool(king and king.income and king is not this.first)
    merit = [phrase(f"gives {words}{with_king}")]
    coins = min(this.before.goods.coin, this.player.goods.coin)
    if other.place == "fountain" and coins - other.player.goods.coin >= NOTABLE_GOODS:
        merit.insert(0, phrase("{}, and saves {} coins for later", merit[0], str(coins)))
    yield Effect(
        "income",
        INCOME_WORTH * income.total,
        merit=merit * bool(income),
        contrast=phrase(f"gives only {words}" if income else "gives no goods"),
        concession=phrase("gives {}", words) * bool(income and not this.move("convert")),
        without=goods_as_in(other, [name for name, n in income.items() if n > other.income[name]]),
        count=income.total,
        spots=(Spot("gate", this.place),) * (this.place in COLOURS),
    )


def scoring_goods_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The other turn's gate makes coins from a colour for which a purple card scores."""
    convert, cards = other.move("convert"), this.player.cards
    if not convert or convert is other.first or this.converted in (None, convert.place):
        return
    colour = str(convert.place)
    held, left = this.player.goods[colour], other.player.goods[colour]
    owned = counting_card(cards, "goods", colour)
    affordable = (card for card in cards_on_sale(this.end) if not this.player.shortfall(card))
    card = owned or (counting_card(affordable, "goods", colour) if left < held else None)
    if not card or held < NOTABLE_GOODS or counting_card(cards, "goods", this.converted):
        return
    making = f"makes coins from {this.converted}, and not from {colour}"
    scores, worth = ("scores", 0.6) if owned else ("would score", 0.2)  # for each resource
    yield Effect(
        "scoring goods",
        worth * max(held - left, NOTABLE_GOODS),
        "holdings",
        [phrase("{}, which {} with {}", making, scores, prize_of(this, card))],
        without=goods_as_in(other, [colour, "coin"]) if owned else card_as_in(other, card),
        spots=goods_spots(this, [colour]),
    )


def spread_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The gate gives the colour of which the other gate leaves the mover shortest."""
    goods, theirs = this.player.goods, other.player.goods
    colour = min(COLOURS, key=theirs.__getitem__)
    is_more_even = min(goods[each] for each in COLOURS) > theirs[colour]
    if is_more_even and other.place in COLOURS and this.income[colour] > other.income[colour]:
        merit = [phrase("gives {}, of which {} has least", colour, seat_name(this.seat))]
        change, spots = goods_as_in(other, COLOURS), goods_spots(this, [colour])
        yield Effect("spread", SPREAD_WORTH, "holdings", merit, without=change, spots=spots)
