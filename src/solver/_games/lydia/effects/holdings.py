"""What a Lydia turn leaves the mover with: resources, cards and merchants."""

from collections.abc import Iterator
from itertools import product
from math import sqrt

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Card, Merchant
from solver._games.lydia.counterfactuals import (
    card_as_in,
    gains_as_in,
    goods_as_in,
    mover_with,
)
from solver._games.lydia.effects.comparing import (
    GOOD_WORTH,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    cards_on_sale,
    coins_at_the_end,
    counting_card,
    gaining,
    goods_spots,
    growth_of,
    is_closing_in,
    lets,
    only_here,
    payout_words,
    prize_of,
)
from solver._games.lydia.pieces import goods_words, merchant_words, place_words
from solver._games.lydia.turns import (
    Turn,
    best_offer,
    card_pay,
    is_about_to_end,
    same_gain,
)
from solver._games.lydia.wording import (
    bonus_words,
    counted_words,
    merchant_name,
)
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural


def goods_spent_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn spends resources that the other keeps, by stopping or by paying another way."""
    goods, kept = this.player.goods, other.player.goods
    spent = [colour for colour in COLOURS if goods[colour] < kept[colour]]
    scoring = [colour for colour in spent if counting_card(this.before.cards, "goods", colour)]
    spent = [c for c in spent if c in scoring or kept[c] < this.start.resource_limit]
    is_same_purchase = this.first.card and same_gain(this.first, other.first)
    is_plain = other.first.action == "stop" or is_same_purchase
    if (
        this.start.phase == "shop"
        and spent
        and (is_plain or any(this.first.payment[c] for c in scoring))
    ):
        drops = listing(
            f"{colour} at {goods[colour]} rather than {kept[colour]}" for colour in spent
        )
        fault = [phrase(f"leaves {drops}, further from a bonus at {this.start.resource_limit}")]
        for colour in spent:
            if card := counting_card(this.before.cards, "goods", colour):
                fault.insert(
                    0, phrase("spends {}, which scores on {}", colour, prize_of(this, card))
                )
        yield Effect(
            "goods spent",
            -GOOD_WORTH * sum(kept[colour] - goods[colour] for colour in spent + 2 * scoring),
            "waste",
            fault=fault,
            without=goods_as_in(other, spent),
            spots=goods_spots(this, spent),
        )


def income_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    income, words = this.income, goods_words(this.income)
    if this.place == "fountain" and not this.card_moves and this.first.action == "place":
        cards = cards_on_sale(this.start)
        cards += [card for card in this.before.cards if not card.developed]
        if len(this.game.rules.moves(this.option.after)) == 1:
            is_poor = all(this.before.shortfall(card) for card in cards)
            obstacle = "has nothing to spend there" if is_poor else "can take no more cards"
            fault = phrase("earns nothing, as {} {}", seat_name(this.seat), obstacle)
            spots = (Spot("fountain", ""),)
            change = mover_with(this, goods=this.player.goods)
            yield Effect("empty visit", -10, "waste", fault=[fault], without=change, spots=spots)
    if this.place:
        king = this.move("accept")
        with_king = ", counting the king's" * bool(king and king.income and king is not this.first)
        names = [name for name, count in income.items() if count > other.income[name]]
        merit = [phrase(f"gives {words}{with_king}")]
        coins = min(this.before.goods.coin, this.player.goods.coin)
        if other.place == "fountain" and coins - other.player.goods.coin >= NOTABLE_GOODS:
            merit.insert(0, phrase("{}, and saves {} coins for later", merit[0], str(coins)))
        yield Effect(
            "income",
            0.7 * GOOD_WORTH * income.total,
            merit=merit * bool(income),
            contrast=phrase(f"gives only {words}" if income else "gives no goods"),
            concession=phrase("gives {}", words) * bool(income and not this.move("convert")),
            without=goods_as_in(other, names),
            count=income.total,
            spots=(Spot("gate", this.place),) * (this.place in COLOURS),
        )


def scoring_goods_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The other turn's gate makes coins from a colour for which a purple card scores."""
    convert = other.move("convert")
    if not convert or convert is other.first or this.converted in (None, convert.place):
        return
    colour = str(convert.place)
    held, left = this.player.goods[colour], other.player.goods[colour]
    owned = counting_card(this.player.cards, "goods", colour)
    affordable = (card for card in cards_on_sale(this.end) if not this.player.shortfall(card))
    card = owned or (counting_card(affordable, "goods", colour) if left < held else None)
    if (
        card
        and held >= NOTABLE_GOODS
        and not counting_card(this.player.cards, "goods", this.converted)
    ):
        template = "makes coins from {}, and not from {}, which {} with {}"
        yield Effect(
            "scoring goods",
            max(held - left, NOTABLE_GOODS) * (0.6 if owned else 0.2),
            "holdings",
            [
                phrase(
                    template,
                    str(this.converted),
                    colour,
                    "scores" if owned else "would score",
                    prize_of(this, card),
                )
            ],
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
        yield Effect("spread", 0.08, "holdings", merit, without=change, spots=spots)


def bag_fit_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """How many of the merchants in the mover's bag the turn's new cards pay for."""

    def suited(turn: Turn, otherwise: Turn) -> list[Merchant]:
        cards = [card for move, card in only_here(turn, otherwise) if move.action == "buy"]
        return [m for m in turn.before.bag if any(m in card.merchants for card in cards)]

    ours, theirs = suited(this, other), suited(other, this)
    if this.start.phase == "shop" and len(ours) > max(len(theirs), 1) and _income_cards(this) > 1:
        kinds = listing(merchant_words(m).removesuffix(" merchant") for m in dict.fromkeys(ours))
        template = "gets cards that pay for the {} merchants in {}'s bag"
        yield Effect(
            ("card income", "bag"),
            len(ours) - len(theirs),
            merit=[phrase(template, kinds, seat_name(this.seat))],
            contrast=phrase("gets cards that suit {} of them", "fewer" if theirs else "none")
            * bool(_income_cards(other)),
            without=gains_as_in(other),
        )


def card_income_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the cards that only this turn gets will pay."""
    bag, who = this.before.bag, seat_name(this.seat)

    def held(card: Card) -> int:
        return sum(map(bag.count, card.merchants))

    def worth(card: Card) -> float:
        return 0.5 * card.pays.total * (0.3 + held(card)) * sqrt(len(card.gates))

    if not (paying := [(move, card) for move, card in only_here(this, other) if card.pays]):
        return
    # If the other turn gets a card that pays as much for the same merchants, that is no merit.
    twins = {(c.merchants, c.pays.total) for _, c in only_here(other, this)}
    telling = [gain for gain in paying if (gain[1].merchants, gain[1].pays.total) not in twins]
    move, card = max(
        telling or paying,
        key=lambda g: worth(g[1]) * (1 + 2 * (g[0] is this.first or g[1].kind == "gold")),
    )
    payout = payout_words(this, card)
    if subject := gaining(this, other, move, card):
        start = phrase("{}, which will {}", subject, payout)
    else:
        start = phrase("{} {}", "adds a card that will" if move.side else "makes that card", payout)
    such = plural(held(card), "such merchant")
    merit = [phrase("{}, and {}'s bag holds {}", start, who, such)] * bool(held(card))
    bought, otherwise = _income_cards(this), _income_cards(other)
    if bought > max(otherwise, 1) and not (this.start.phase == "shop" and otherwise):
        start = lets(this, f"add {bought} income cards this turn")
        merit = [phrase("{}, such as {}", start, prize_of(this, card))] * bool(
            subject and move.side
        )
    yield Effect(
        "card income",
        sum(worth(card) for _, card in paying),
        merit=[*merit, start] * bool(telling),
        without=gains_as_in(other) if len(paying) > 1 else card_as_in(other, card),
    )


def idle_card_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The move buys a card that no merchant in the mover's bag would make pay."""

    def is_idle(turn: Turn, card: Card) -> bool:
        return bool(card.pays) and not set(card.merchants) & {*turn.before.bag, *turn.player.bag}

    bought = [card for move, card in only_here(this, other) if move is this.first and move.side]
    others = [card for move, card in only_here(other, this) if move.action == "buy"]
    if not bought or not is_idle(this, bought[0]):
        return
    if any(is_idle(other, card) for card in others):
        return
    card, who = bought[0], seat_name(this.seat)
    merchants = listing(map(merchant_name, card.merchants), "or")
    template = "gets a card that pays only for a {}, and {}'s bag has none"
    fault = [phrase(template, merchants, who)]
    yield Effect("idle card", -1, "waste", fault=fault, without=gains_as_in(other))


def card_teamwork_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Several of the mover's cards pay for the same merchant at the same gate."""
    if this.start.phase != "shop" or not any(card.pays for _, card in only_here(this, other)):
        return
    goods, count, merchant, gate = max(_card_payouts(this))
    template = "brings {} to {} cards that pay for a {} at {}"
    parts = str(count), merchant_name(merchant), place_words(gate)
    is_ahead = count > 1 and (goods, count) > max(_card_payouts(other))[:2]
    yield Effect(
        "card teamwork",
        2 * GOOD_WORTH * (goods - max(_card_payouts(other))[0]) * is_ahead,
        "chain",
        [phrase(template, seat_name(this.seat), *parts)] * is_ahead,
        without=gains_as_in(other),
        spots=(Spot("gate", gate),),
    )


def _card_payouts(turn: Turn) -> Iterator[tuple[int, int, str, str]]:
    """(goods, cards that pay them, merchant, gate) for each kind of merchant at each gate."""
    for merchant, gate in product((*COLOURS, "lydian"), COLOURS):
        cards = [c for c in turn.player.cards if merchant in c.merchants and gate in c.gates]
        yield sum(card.pays.total for card in cards), len(cards), merchant, gate


def purple_card_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What a scoring card that only this turn buys may grow to."""
    gains = only_here(this, other)
    purple = [(*growth_of(this, c), m, c) for m, c in gains if m.action == "buy" and c.scoring]
    # A card that is developed in the same turn has its growth counted in the score.
    if purple := [each for each in purple if each[3] in this.player.cards]:
        room, growth, move, card = max(purple, key=lambda each: each[0])
        now, subject = this.card_gain(card), gaining(this, other, move, card)
        is_steady = len(this.card_moves) == 1 and card.scoring and card.scoring.counts != "bag"
        worth = f"{plural(now, 'point')} {'now' if is_steady else 'after this turn'}, and {growth}"
        merit = [phrase("{}, worth {}", subject, worth) if subject else phrase(f"scores {worth}")]
        if not subject and other.card_moves and now <= other.points:  # its score is then no merit
            merit = [phrase(f"adds a card that scores {growth}")] * (room > 1)
        contrast = _lesser_card(this, other, card)
        change = card_as_in(other, card)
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


def _income_cards(turn: Turn) -> int:
    return sum(bool(m.card and m.card.pays) for m in turn.card_moves if m.action == "buy")


def _next_purchases(turn: Turn) -> list[Card]:
    """What the line buys next turn, and near the end also what the mover can afford."""
    cards = [move.card for move in turn.next_spending() if move.card]
    if any(is_about_to_end(turn.end, player) for player in turn.end.players):
        cards += [card for card in cards_on_sale(turn.end) if not turn.player.shortfall(card)]
    return cards


def merchant_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchant that is taken will do from the mover's bag."""
    merchant, player = this.first.merchant, this.player
    if this.start.phase != "take" or not merchant or merchant == other.first.merchant:
        return
    who, spots = seat_name(this.seat), (Spot("fountain", merchant),)

    def effect(topic: str, worth: float, merit: Phrase, contrast: Phrase = ()) -> Effect:
        change = mover_with(this, bag=other.player.bag)
        return Effect(
            topic,
            worth,
            "holdings",
            [merit] * bool(merit),
            contrast=contrast,
            without=change,
            spots=spots,
        )

    if card := counting_card(player.cards, "bag", merchant):
        points = plural(this.points, "point")
        yield effect(
            "bag score", this.points, phrase("scores {} with {}", points, prize_of(this, card))
        )
    elif card := counting_card(_next_purchases(this), "bag", merchant):
        later = phrase("will score with {}, which {} can buy next turn", prize_of(this, card), who)
        yield effect("bag score", NOTABLE_POINTS, later)
    offer = best_offer(this.game, this.end, this.seat, merchant)
    gain = bonus_words(offer.bonuses) if offer.bonuses else plural(offer.goods, "good")
    other_offer = best_offer(other.game, other.end, other.seat, other.first.merchant or merchant)
    if offer.bonuses == other_offer.bonuses:
        gain = plural(offer.goods, "good")
    gate = place_words(offer.gate)
    yield effect(
        "merchant's offer",
        offer.bonuses + GOOD_WORTH * offer.goods,
        phrase("would earn {} at {}, as the gates stand", gain, gate),
        phrase("would earn only {}", gain) if offer.goods else phrase("would earn nothing"),
    )
    pay = card_pay(player, merchant)
    full = [c for c in COLOURS if pay[c] and player.goods[c] == this.start.resource_limit]
    is_lost = bool(full) and sum(pay[colour] for colour in full) == pay.total
    less = f"gets only {goods_words(pay)} from them" if pay else "gets nothing from them"
    yield effect(
        "merchant's pay",
        0 if is_lost else 0.4 * pay.total,
        phrase("suits {}'s cards, which pay up to {} for it", who, goods_words(pay)),
        phrase(
            f"makes them pay only {listing(full)}, of which no more can be held"
            if is_lost
            else less
        ),
    )
    standing = [gate.colour for gate in this.end.gates if "lydian" in gate.merchants]
    if merchant == "lydian":
        # Where a Lydian stands already, any merchant can convert.
        colours = [gate.colour for gate in this.end.gates if gate.colour not in standing]
        colours = [c for c in colours if not counting_card(player.cards, "goods", c)] or [*COLOURS]
        most = max(player.goods[colour] for colour in colours)
        piles = listing([c for c in colours if player.goods[c] == most], "or")
        most = min(most, this.end.coin_limit - player.goods.coin)
        coins = player.goods.coin
        has = f"only {plural(coins, 'coin')}" if coins else "no coins"
        others = this.before.bag.count("lydian")
        way = "more chance" if others else "a way"
        merit = phrase("gives {} {} to turn {} into coins", who, way, piles)
        if is_closing_in(this):
            merit = phrase("{}, {}", merit, coins_at_the_end(this))
        elif coins < NOTABLE_GOODS:
            has += " for purple cards" * any(each.scoring for each in cards_on_sale(this.end))
            merit = phrase("{}, and {} has {}", merit, who, has)
        others += len(standing)
        yield effect("lydian", 0.4 * most / (1 + others), merit)
    else:
        no_coins = phrase("brings no coins, as no Lydian stands at a gate")
        yield effect("lydian", 0, [], no_coins * (not pay.coin and not standing))
    if merchant == "craftsman":
        yield effect("craftsman", 1, phrase("lets {} copy the best merchant at a gate", who))
