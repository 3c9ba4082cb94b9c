"""What a Lydia turn takes from rivals or leaves to them: cards, merchants and gates."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from statistics import fmean

from solver._games.explainer import Change, Effect, Spot
from solver._games.lydia.board import COLOURS, Board, Card, Merchant, Player
from solver._games.lydia.counterfactuals import board_change, card_as_in
from solver._games.lydia.effects.comparing import (
    BONUS_WORTH,
    GOOD_WORTH,
    NEAR_TURNS,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    STUCK_WORTH,
    counting_card,
    gaining,
    growth_of,
    lets,
    only_here,
    payout_words,
    prize_of,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    Turn,
    best_offer,
    can_end_game,
    card_pay,
    card_score,
    is_about_to_end,
)
from solver._games.lydia.wording import (
    bonus_words,
    merchant_name,
)
from solver._games.sentences import Span, joined, phrase, seat_name
from solver._text import plural

MAX_CARDS_NAMED = 2
SECOND_CARD_WORTH = 2  # for keeping more than one card from a rival


def merchant_denied_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    taken = this.first.merchant
    if this.start.phase != "take" or taken in this.end.fountain or taken not in other.end.fountain:
        return
    uses: list[tuple[float, int, list[Span]]] = []
    for rival in this.rivals:
        pay = card_pay(rival, taken)
        if card := counting_card(rival.cards, "bag", taken):
            uses.append((2, rival.seat, phrase("who scores for it with {}", prize_of(this, card))))
        elif pay.total > 1 and rival.bag.count(taken) < 2:
            use = phrase("whose cards pay {} for it", goods_words(pay))
            uses.append((0.3 * pay.total, rival.seat, use))
        elif taken == "lydian" and "lydian" not in rival.bag:
            uses.append((1, rival.seat, phrase("who has no Lydian to make coins with")))
    if uses:
        worth, seat, use = max(uses, key=lambda each: each[0])
        yield Effect(
            "merchant denied",
            worth,
            "denies",
            [phrase("keeps the last one from {}, {}", seat_name(seat), use)],
            without=board_change(this, lambda board: replace(board, fountain=this.end.fountain)),
            rival=seat,
            spots=(Spot("fountain", str(taken)),),
        )


def _is_wanted(card: Card, rival: Player, other: Turn) -> bool:
    """The rival soon buys the card in the other line, or can afford it and has good use for it."""
    won = other.option.won_in_line
    if won.get(other.claim(card, rival.seat), inf) <= NEAR_TURNS:
        return True
    # A mover who buys it later in that line has risked losing it, so a lesser score will do.
    least = NOTABLE_POINTS if other.claim(card, other.seat) in won else 2 * NOTABLE_POINTS
    scores_well = card_score(other.game, other.end, rival.seat, card) >= least
    return not rival.shortfall(card) and (scores_well or _suits_bag(card, rival))


def _suits_bag(card: Card, player: Player) -> bool:
    return 2 * sum(map(player.bag.count, card.merchants)) > len(player.bag)


def cards_denied_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The best card that only this turn buys, and that a rival would otherwise get."""
    denials = [
        (card_score(this.game, other.end, rival.seat, card), move, card, rival)
        for move, card in only_here(this, other)
        for rival in other.rivals
        if move.action == "buy" and (card.cost.coin or not rival.shortfall(card))
        if _is_wanted(card, rival, other)
    ]
    if denials:
        points, move, card, rival = max(denials, key=lambda denial: denial[0])
        name, subject = seat_name(rival.seat), gaining(this, other, move, card)
        start = phrase("{} before {} can", subject or "gets it", name)
        score = phrase("{}. {} would score {} with it", start, name, plural(points, "point"))
        merit = [score] * (points >= NOTABLE_POINTS) + [start]
        worth = 0.6 * points + this.card_gain(card) / 3
        if card.scoring:
            room, growth = growth_of(this, card)
            worth, now = worth + room, plural(this.card_gain(card), "point")
            if card in this.player.cards:
                grows = phrase("{}. It scores {} now, and {}", start, now, growth)
                merit.insert(0 if room >= NOTABLE_POINTS else -1, grows)
        elif card.pays:
            worth /= 2  # most income cards have a near twin on sale
            merit.insert(-1, phrase("{}. It will {}", start, payout_words(this, card)))
            if _suits_bag(card, rival):
                worth, most = worth + 1, "{}. It pays for most of the merchants in {}'s bag"
                merit.insert(0, phrase(most, start, name))
        cards = [each for _, _, each, taker in denials if taker is rival]
        worth += SECOND_CARD_WORTH * (len(cards) > 1)
        # A silver card's name is only its cost, which does not say why it matters.
        if len(named := [each for each in cards if each.kind != "silver"]) > 1:
            both = joined(prize_of(this, each) for each in named[:MAX_CARDS_NAMED])
            merit.insert(0, lets(this, phrase("buy {} before {} can", both, name)))
        yield Effect(
            "card denied",
            worth,
            "race",
            merit,
            also=phrase("takes a card that {} would buy", name) * (not subject),
            without=card_as_in(other, card),
            rival=rival.seat,
        )


def _convertible(board: Board, player: Player) -> tuple[int, str]:
    """The most that the player holds of a colour whose gate has a Lydian, and that colour."""
    gates = [gate.colour for gate in board.gates if "lydian" in gate.merchants]
    return max(((player.goods[colour], colour) for colour in gates), default=(0, ""))


def _gates_as_in(other: Turn) -> Change:
    return board_change(other, lambda board: replace(board, gates=other.end.gates))


def rivals_coins_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the next player can convert, at the gates where this turn leaves a Lydian."""
    if this.end.gates == other.end.gates or not this.rivals or not other.rivals:
        return
    rival, limit = this.rivals[0], this.start.resource_limit
    name = seat_name(rival.seat)
    held, colour = _convertible(this.end, rival)
    otherwise, other_colour = _convertible(other.end, rival)
    # A colour at the limit earns no bonus until some of it is converted or spent.
    is_freed = held == limit > otherwise and not this.end.trigger
    where = "there" if this.place == colour else f"at the {colour} gate"
    leaves, turning = f"leaves a Lydian {where}", f"turn {held} {colour} into coins"
    instead = f" rather than {otherwise} {other_colour}" * bool(otherwise)
    faults = [phrase("{}, where {} can {}{}", leaves, name, turning, instead)]
    if is_about_to_end(this.end, rival):
        ending = "{}. They score if {} ends the game, now 1 development away"
        faults.insert(0, phrase(ending, faults[0], name))
    elif is_freed:
        freeing = f"turn a full {limit} {colour} into coins, and refill it for a bonus"
        faults.insert(0, phrase("{}, where {} can {}", leaves, name, freeing))
    clears = f"clears the Lydian from the {other_colour} gate"
    merit = phrase("{}, where {} could convert {}", clears, name, f"{otherwise} {other_colour}")
    merits = [merit] * (this.place == other_colour and otherwise - held >= NOTABLE_GOODS)
    had_lydian = any(g.colour == this.place and "lydian" in g.merchants for g in this.start.gates)
    if had_lydian and other_colour and not colour:
        template = "clears the only Lydian from the gates, so {} cannot convert without placing one"
        merits.insert(0, phrase(template, name))
    yield Effect(
        "rival's coins",
        -0.3 * held - bool(colour) - STUCK_WORTH * is_freed,
        "gives",
        merits,
        fault=faults * (is_freed or (held >= NOTABLE_GOODS and held - otherwise > 1)),
        without=_gates_as_in(other),
        rival=rival.seat,
        spots=(Spot("gate", colour or other_colour),),
    )


def rivals_gates_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the next player can earn from the merchants that this turn leaves at the gates."""
    if this.end.gates == other.end.gates or not this.rivals or not other.rivals:
        return
    rival, change = this.rivals[0], _gates_as_in(other)
    name = seat_name(rival.seat)
    draws: list[Merchant] = list(rival.bag)
    offers = [[best_offer(t.game, t.end, rival.seat, m) for m in draws] for t in (this, other)]
    more, less = max(zip(*offers, strict=True), key=lambda pair: pair[0].bonuses - pair[1].bonuses)
    gates = (board.gates[COLOURS.index(more.gate)] for board in (this.end, other.end))
    faults = []
    if more.bonuses > less.bonuses and len(set(gates)) > 1:
        template = "lets {} earn {} at {} with a {}, instead of {}"
        parts = bonus_words(more.bonuses), place_words(more.gate), merchant_name(more.merchant)
        faults = [phrase(template, name, *parts, str(less.bonuses or "none"))]
        left = this.end.target - rival.developed
        if less.bonuses < left <= more.bonuses and can_end_game(this.end, rival):
            faults.insert(0, phrase("lets {} end the game with {} at {}", name, *parts[:2]))
    yield Effect(
        "rival's bonuses",
        -BONUS_WORTH * fmean(offer.bonuses for offer in offers[0]),
        "gives",
        fault=faults,
        without=change,
        rival=rival.seat,
        spots=(Spot("gate", more.gate),),
    )
    more, less = max(zip(*offers, strict=True), key=lambda pair: pair[0].goods - pair[1].goods)
    template = "lets {} collect {} at {} with a {}, instead of at most {}"
    parts = plural(more.goods, "good"), place_words(more.gate), merchant_name(more.merchant)
    is_richer = more.goods > less.goods and more.bonuses == less.bonuses
    yield Effect(
        "rival's income",
        -GOOD_WORTH * fmean(offer.goods for offer in offers[0]),
        "gives",
        fault=[phrase(template, name, *parts, str(less.goods))] * is_richer,
        without=change,
        rival=rival.seat,
        spots=(Spot("gate", more.gate),),
    )
