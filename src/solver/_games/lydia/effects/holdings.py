"""What a Lydia turn leaves the mover with: coins, resources, cards and merchants."""

from collections.abc import Iterator
from math import inf, sqrt

from solver._games.explainer import LIKELY_CHANCE, Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Card
from solver._games.lydia.counterfactuals import (
    card_as_in,
    gains_as_in,
    goods_as_in,
    mover_with,
)
from solver._games.lydia.effects.comparing import (
    COIN_WORTH,
    GOOD_WORTH,
    NEAR_END,
    NEAR_TURNS,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    cards_on_sale,
    counting_card,
    gaining,
    goods_spots,
    growth_of,
    is_near_limit,
    lets,
    only_here,
    payout_words,
    prize_of,
    shared_conversion,
    tells_bonus_with_coins,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    Turn,
    best_offer,
    card_pay,
    card_score,
    gate_offers,
    is_about_to_end,
    is_at_card_limit,
    same_gain,
)
from solver._games.lydia.wording import (
    MAX_CARDS_NAMED,
    bonus_words,
    merchant_name,
)
from solver._games.sentences import joined, phrase, seat_name
from solver._text import listing, plural


def _coin_use(this: Turn, other: Turn) -> tuple[float, Phrase]:
    """The best card that only this turn's coins pay for: its worth, and "enough to buy ..."."""
    player, board, fewer = this.player, this.end, other.player.goods.coin
    if player.goods.coin > this.before.goods.coin:  # what the mover could afford already is no gain
        fewer = max(fewer, this.before.goods.coin)
    who = seat_name(this.seat)
    if is_about_to_end(board, player) or this.ends_game_next_turn:
        return 2, phrase("which would score if {} ends the game", who)
    owned = [card for card in player.cards if not card.developed]
    on_sale = [] if is_at_card_limit(board, player) else cards_on_sale(board)
    uses = []
    for card in (card for card in (*owned, *on_sale) if card.cost.coin):
        claim = this.claim(card, this.seat, developing=card in owned)
        is_lost = any(this.claim(card, r.seat) in this.option.won_in_line for r in this.rivals)
        is_likely = this.option.chance(*claim) >= LIKELY_CHANCE
        if turn := this.option.won_in_line.get(claim):
            is_likely = this.pays_for(card) and turn < other.option.won_in_line.get(claim, inf)
        if is_lost or not is_likely or any(move.card == card for move in other.card_moves):
            continue
        price = card.cost.coin
        verbs = ["develop"] if card in owned else ["buy"] if fewer < price else ["buy", "develop"]
        if fewer < price * len(verbs) <= player.goods.coin:
            face = this.game.box.card(card.name, developed="develop" in verbs)
            # The merchant that is taken later in the turn is not counted.
            counts_bag = card.scoring and card.scoring.counts == "bag"
            boards = [board, this.start] if counts_bag else [board]
            points = min(card_score(this.game, each, this.seat, face) for each in boards)
            worth = f"{points} points"
            if points > max(
                NOTABLE_POINTS * len(verbs), other.points * (other.place == "fountain") - 1
            ):
                use = phrase(
                    "enough to {} {}, worth {}", listing(verbs), prize_of(this, card), worth
                )
                uses.append((claim in this.option.won_in_line, points, use))
    is_shown, points, use = max(uses, key=lambda each: each[:2], default=(False, 0, []))
    spending = sorted(this.next_spending(), key=lambda move: -move.payment.coin)
    if not is_shown and fewer < sum(move.payment.coin for move in spending) <= player.goods.coin:
        dearest = [move for move in spending if move.payment.coin][:MAX_CARDS_NAMED]
        cards = [*dict.fromkeys(prize_of(this, move.card) for move in dearest if move.card)]
        if sum(move.payment.coin for move in dearest) <= fewer:
            return 1, phrase(f"to spend on {len(spending)} purchases or developments in one visit")
        return max(points / 3, 1), phrase("to spend on {}", joined(cards))
    if use:
        return points / 3, use
    left = board.target - player.developed
    leads = all(player.points > rival.points for rival in this.rivals)
    if left <= NEAR_END and leads and player.developed >= other.player.developed:
        return 1, phrase(
            "and {}, who leads, can end the game with {}", who, plural(left, "more development")
        )
    later, made = this.next_spending(NEAR_TURNS), other.next_spending(NEAR_TURNS)
    paid = [m for m in later if m.payment.coin and m.action == "buy"]
    paid = [m for m in paid if not any(same_gain(m, each) for each in made)]
    move = max(paid, key=lambda each: each.payment.coin, default=None)
    if move and move.card and not other.makes(move) and fewer < sum(m.payment.coin for m in later):
        return 0, phrase("which later help to buy {}", prize_of(this, move.card))
    scores = {
        card: min(card_score(this.game, each, this.seat, card) for each in (board, this.start))
        for card in on_sale
        if fewer < card.cost.coin <= player.goods.coin and card in cards_on_sale(other.end)
        if not any(this.claim(card, r.seat) in this.option.won_in_line for r in this.rivals)
    }
    if max(scores.values(), default=0) <= 0:
        return 0, []
    card = max(scores, key=scores.__getitem__)
    return 0, phrase(
        "enough to buy {}, worth {}", prize_of(this, card), plural(scores[card], "point")
    )


def coin_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    coins, convert = this.player.goods.coin, this.move("convert")
    worth, use = _coin_use(this, other) if coins > other.player.goods.coin else (0, [])
    count, names = plural(coins, "coin"), ["coin"]
    start = phrase("brings {} to {}", seat_name(this.seat), count)
    if coins <= this.before.goods.coin:
        start = phrase(f"keeps {count}")
    elif not (this.is_settled or convert is this.first):
        start = lets(this, f"end with {count}")
    if this.filled and not (convert and convert.payment) and _coins_from_influence(this):
        earned = bonus_words(len(this.filled))
        start = phrase(
            "earns {}, and influence then brings {} to {}", earned, seat_name(this.seat), count
        )
    refills: list[str] = []
    if convert and convert.payment:
        names.append(colour := str(convert.place))
        if convert is not this.first:
            start = lets(this, f"convert {goods_words(convert.payment)} to reach {count}")
            if len(this.filled) > len(other.filled) and tells_bonus_with_coins(this, other):
                reach = lets(this, f"reach {count}") if use else start
                start = phrase("earns {} and {}", bonus_words(len(this.filled)), reach)
        elif not is_near_limit(this, colour) and (how := _refill_words(this, colour)):
            refills = [how, f"One turn can still refill {colour}"]
    merit = [phrase("{}, {}", start, use)] * bool(use) + [start] * (coins > this.before.goods.coin)
    # In one visit, the other move's coins may go on a later purchase, which it could do without.
    is_optional = this.start.phase == "shop" and this.card_moves and not other.first.payment.coin
    if shared_conversion(this, other) or is_optional:
        merit = []
    spent = sum(move.payment.coin for move in this.card_moves)
    # Coins that were spent on cards count in full against new coins, but not against saved ones.
    spent_worth = spent if other.player.goods.coin > this.before.goods.coin else spent / 2
    contrast = f"leaves only {count}" if coins else "leaves no coins"
    if spent:
        contrast = f"spends {plural(spent, 'coin')}, leaving {coins or 'none'}"
    yield Effect(
        "coins",
        COIN_WORTH * (coins + spent_worth) + worth,
        "nears" if any(span.prize for span in use) else "holdings",
        [phrase("{}. {}", first, refill) for first in merit[:1] for refill in refills] + merit,
        contrast=phrase(contrast),
        concession=phrase(f"ends with {count}") * (coins > this.before.goods.coin),
        without=goods_as_in(other, names),
        count=coins,
        spots=goods_spots(this, ["coin"]),
    )


def _coins_from_influence(turn: Turn) -> int:
    steps = turn.start.track[turn.before.influence + 1 : turn.player.influence + 1]
    return sum(step.coins for step in steps)


def _refill_words(turn: Turn, colour: str) -> str:
    """A sentence on how the next turn can bring a colour back to the limit; empty if it cannot."""
    for merchant in dict.fromkeys(turn.player.bag):
        for offer in gate_offers(turn.game, turn.end, turn.seat, merchant):
            if colour in offer.filled:
                where = f"A {merchant_name(merchant)} at {place_words(offer.gate)}"
                return f"{where} can still refill {colour} for a bonus"
    return ""


def goods_spent_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn spends resources that the other keeps, by stopping or by paying another way."""
    goods, kept = this.player.goods, other.player.goods
    spent = [
        colour for colour in COLOURS if goods[colour] < kept[colour] < this.start.resource_limit
    ]
    is_same_purchase = this.first.card and same_gain(this.first, other.first)
    if this.start.phase == "shop" and spent and (other.first.action == "stop" or is_same_purchase):
        drops = listing(
            f"{colour} at {goods[colour]} rather than {kept[colour]}" for colour in spent
        )
        yield Effect(
            "goods spent",
            -GOOD_WORTH * sum(kept[colour] - goods[colour] for colour in spent),
            "waste",
            fault=[phrase(f"leaves {drops}, further from a bonus at {this.start.resource_limit}")],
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
        yield Effect(
            "income",
            GOOD_WORTH * income.total,
            merit=[phrase(f"gives {words}{with_king}")] * bool(income),
            contrast=phrase(f"gives only {words}" if income else "gives no goods"),
            concession=phrase("gives {}", words) * bool(income and not this.move("convert")),
            without=goods_as_in(other, names),
            count=income.total,
            spots=(Spot("gate", this.place),) * (this.place in COLOURS),
        )


def card_income_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the cards that only this turn gets will pay."""
    bag, who = this.before.bag, seat_name(this.seat)

    def held(card: Card) -> int:
        return sum(map(bag.count, card.merchants))

    def worth(card: Card) -> float:
        return 0.3 * card.pays.total * (0.5 + held(card)) * sqrt(len(card.gates))

    if not (paying := [(move, card) for move, card in only_here(this, other) if card.pays]):
        return
    move, card = max(paying, key=lambda gain: worth(gain[1]))
    merchants = listing(map(merchant_name, card.merchants), "or")
    payout = payout_words(this, card)
    if subject := gaining(this, other, move, card):
        start = phrase("{}, which will {}", subject, payout)
    else:
        start = phrase("{} {}", "adds a card that will" if move.side else "makes that card", payout)
    such = plural(held(card), "such merchant")
    merit = [phrase("{}, and {}'s bag holds {}", start, who, such)] * bool(held(card))
    bought, otherwise = _income_cards(this), _income_cards(other)
    if bought > max(otherwise, 1) and not (this.start.phase == "shop" and other.card_moves):
        start = lets(this, f"add {bought} income cards this turn")
        merit = [phrase("{}, such as {}", start, prize_of(this, card))] * bool(
            subject and move.side
        )
    contrast = phrase("adds only {}", str(bought)) * (0 < bought < otherwise)
    if not held(card) and move.side and len(this.card_moves) == 1:
        contrast = phrase("gets a card that needs a {}, and {} has none", merchants, who)
    yield Effect(
        "card income",
        sum(worth(card) for _, card in paying),
        merit=[*merit, start],
        contrast=contrast,
        without=gains_as_in(other) if len(paying) > 1 else card_as_in(other, card),
    )


def purple_card_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What a scoring card that only this turn buys may grow to."""
    gains = only_here(this, other)
    purple = [(*growth_of(this, c), m, c) for m, c in gains if m.action == "buy" and c.scoring]
    # A card that is developed in the same turn has its growth counted in the score.
    if purple := [each for each in purple if each[3] in this.player.cards]:
        room, growth, move, card = max(purple, key=lambda each: each[0])
        now, subject = this.card_gain(card), gaining(this, other, move, card)
        worth = f"{plural(now, 'point')} now, and {growth}"
        merit = [phrase("{}, worth {}", subject, worth) if subject else phrase(f"scores {worth}")]
        if not subject and other.card_moves and now <= other.points:  # its score is then no merit
            merit = [phrase(f"adds a card that scores {growth}")] * (room > 1)
        contrast = phrase("gets {} instead", prize_of(this, card)) * bool(subject)
        change = card_as_in(other, card)
        yield Effect("purple card", room + now / 4, merit=merit, contrast=contrast, without=change)
    elif this.side and not any(move.card and move.card.scoring for move in this.card_moves):
        yield Effect("purple card", 0, contrast=phrase("gets no purple card"))


def _income_cards(turn: Turn) -> int:
    return sum(bool(m.card and m.card.pays) for m in turn.card_moves if m.action == "buy")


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

    if card := counting_card(player.cards, merchant):
        points = plural(this.points, "point")
        yield effect(
            "bag score", this.points, phrase("scores {} with {}", points, prize_of(this, card))
        )
    elif card := counting_card((m.card for m in this.next_spending() if m.card), merchant):
        later = phrase("will score with {}, which {} can buy next turn", prize_of(this, card), who)
        yield effect("bag score", NOTABLE_POINTS, later)
    offer = best_offer(this.game, this.end, this.seat, merchant)
    gain = bonus_words(offer.bonuses) if offer.bonuses else plural(offer.goods, "good")
    other_offer = best_offer(other.game, other.end, other.seat, other.first.merchant or merchant)
    if offer.bonuses == other_offer.bonuses > 0:
        gain += f" and {plural(offer.goods, 'good')}"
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
    if merchant == "lydian":
        most = max(player.goods[colour] for colour in COLOURS)
        piles = listing([f"{most} {c}" for c in COLOURS if player.goods[c] == most], "or")
        coins = player.goods.coin
        has = f"only {plural(coins, 'coin')}" if coins else "no coins"
        others = this.before.bag.count("lydian")
        way = "more chance" if others else "a way"
        merit = phrase("gives {} {} to turn {} into coins", who, way, piles)
        if coins < NOTABLE_GOODS:
            merit = phrase("{}, and {} has {}", merit, who, has)
        yield effect("lydian", 0.4 * most / (1 + others), merit)
    else:
        no_coins = phrase("brings coins only where a Lydian already stands")
        yield effect("lydian", 0, [], no_coins * (not pay.coin and merchant != "craftsman"))
    if merchant == "craftsman":
        yield effect("craftsman", 1, phrase("lets {} copy the best merchant at a gate", who))
