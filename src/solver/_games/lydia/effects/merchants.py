"""What the merchant that a Lydia turn takes does for the mover, or would do for a rival."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Card, Merchant
from solver._games.lydia.counterfactuals import board_change, mover_with
from solver._games.lydia.effects.comparing import (
    COIN_WORTH,
    GOOD_WORTH,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    cards_on_sale,
    coins_at_the_end,
    counting_card,
    is_closing_in,
    lets,
    prize_of,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import Turn, best_offer, card_pay, is_about_to_end, lydian_gates
from solver._games.lydia.wording import bonus_words
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural

PAY_WORTH = 0.4  # for each good that a player's cards pay for a merchant


def merchant_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchant that is taken will do from the mover's bag."""
    merchant = this.first.merchant
    if this.start.phase != "take" or not merchant or merchant == other.first.merchant:
        return
    effects = [*_bag_score(this, merchant), _offer(this, other, merchant), _pay(this, merchant)]
    effects.append(_lydian(this) if merchant == "lydian" else _no_lydian(this, merchant))
    if merchant == "craftsman":
        copying = lets(this, "copy the best merchant at a gate")
        effects.append(Effect("craftsman", 1, merit=[copying]))
    change, spots = mover_with(this, bag=other.player.bag), (Spot("fountain", merchant),)
    yield from (replace(each, kind="holdings", without=change, spots=spots) for each in effects)


def _bag_score(turn: Turn, merchant: Merchant) -> Iterator[Effect]:
    if card := counting_card(turn.player.cards, "bag", merchant):
        now = phrase("scores {} with {}", plural(turn.points, "point"), prize_of(turn, card))
        yield Effect("bag score", turn.points, merit=[now])
    elif card := counting_card(_next_purchases(turn), "bag", merchant):
        template = "will score with {}, which {} can buy next turn"
        later = phrase(template, prize_of(turn, card), seat_name(turn.seat))
        yield Effect("bag score", NOTABLE_POINTS, merit=[later])


def _next_purchases(turn: Turn) -> list[Card]:
    """What the line buys next turn, and near the end also what the mover can afford."""
    cards = [move.card for move in turn.next_spending() if move.card]
    if any(is_about_to_end(turn.end, player) for player in turn.end.players):
        cards += [card for card in cards_on_sale(turn.end) if not turn.player.shortfall(card)]
    return cards


def _offer(this: Turn, other: Turn, merchant: Merchant) -> Effect:
    offer = best_offer(this.game, this.end, this.seat, merchant)
    theirs = best_offer(other.game, other.end, other.seat, other.first.merchant or merchant)
    tells_bonuses = offer.bonuses not in (0, theirs.bonuses)
    gain = bonus_words(offer.bonuses) if tells_bonuses else plural(offer.goods, "good")
    return Effect(
        "merchant's offer",
        offer.bonuses + GOOD_WORTH * offer.goods,
        merit=[phrase("would earn {} at {}, as the gates stand", gain, place_words(offer.gate))],
        contrast=phrase(f"would earn only {gain}" if offer.goods else "would earn nothing"),
    )


def _pay(turn: Turn, merchant: Merchant) -> Effect:
    """What the mover's cards pay for the merchant, unless all of that is lost at the limit."""
    pay = card_pay(turn.player, merchant)
    worth, words = PAY_WORTH * pay.total, goods_words(pay)
    less = f"gets only {words} from them" if pay else "gets nothing from them"
    full = [c for c in COLOURS if pay[c] and turn.player.goods[c] == turn.start.resource_limit]
    if full and sum(pay[colour] for colour in full) == pay.total:
        worth, less = 0, f"makes them pay only {listing(full)}, of which no more can be held"
    merit = phrase("suits {}'s cards, which pay up to {} for it", seat_name(turn.seat), words)
    return Effect("merchant's pay", worth, merit=[merit], contrast=phrase(less))


def _lydian(turn: Turn) -> Effect:
    """It can convert the mover's largest pile, which counts for less with each other Lydian."""
    player, who, standing = turn.player, seat_name(turn.seat), lydian_gates(turn.end)
    # Where a Lydian stands already, any merchant can convert.
    colours = [colour for colour in COLOURS if colour not in standing]
    colours = [c for c in colours if not counting_card(player.cards, "goods", c)] or [*COLOURS]
    most, coins = max(player.goods[colour] for colour in colours), player.goods.coin
    piles = listing([colour for colour in colours if player.goods[colour] == most], "or")
    in_bag = turn.before.bag.count("lydian")
    way = "more chance" if in_bag else "a way"
    merit = phrase("gives {} {} to turn {} into coins", who, way, piles)
    if is_closing_in(turn):
        merit = phrase("{}, {}", merit, coins_at_the_end(turn))
    elif coins < NOTABLE_GOODS:
        has = f"only {plural(coins, 'coin')}" if coins else "no coins"
        has += " for purple cards" * any(each.scoring for each in cards_on_sale(turn.end))
        merit = phrase("{}, and {} has {}", merit, who, has)
    worth = COIN_WORTH * min(most, turn.end.coin_limit - coins) / (1 + in_bag + len(standing))
    return Effect("lydian", worth, merit=[merit])


def _no_lydian(turn: Turn, merchant: Merchant) -> Effect:
    has_coins = card_pay(turn.player, merchant).coin or lydian_gates(turn.end)
    contrast = phrase("brings no coins, as no Lydian stands at a gate") * (not has_coins)
    return Effect("lydian", 0, contrast=contrast)


def merchant_denied_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn takes the fountain's last merchant of a kind that a rival has a use for."""
    taken = this.first.merchant
    if this.start.phase != "take" or taken in this.end.fountain or taken not in other.end.fountain:
        return
    uses: list[tuple[float, int, Phrase]] = []  # (worth, rival, clause)
    for rival in this.rivals:
        pay = card_pay(rival, taken)
        if card := counting_card(rival.cards, "bag", taken):
            uses.append((2, rival.seat, phrase("who scores for it with {}", prize_of(this, card))))
        elif pay.total > 1:
            use = phrase("whose cards pay {} for it", goods_words(pay))
            uses.append((2 * PAY_WORTH * pay.total / (1 + rival.bag.count(taken)), rival.seat, use))
        elif taken == "lydian" and "lydian" not in rival.bag:
            uses.append((1, rival.seat, phrase("who has no Lydian to make coins with")))
    if uses:
        worth, seat, clause = max(uses, key=lambda each: each[0])
        yield Effect(
            "merchant denied",
            worth,
            "denies",
            [phrase("keeps the last one from {}, {}", seat_name(seat), clause)],
            without=board_change(this, lambda board: replace(board, fountain=this.end.fountain)),
            rival=seat,
            spots=(Spot("fountain", str(taken)),),
        )
