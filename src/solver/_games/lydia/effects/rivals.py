"""What a Lydia turn takes from rivals or leaves to them: cards, merchants and gates."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf
from statistics import fmean, median_high

from solver._games.explainer import Change, Effect, Spot
from solver._games.lydia.board import COLOURS, Card, Gate, Merchant, Player
from solver._games.lydia.counterfactuals import board_change, card_as_in, goods_as_in
from solver._games.lydia.effects.comparing import (
    BONUS_WORTH,
    GOOD_WORTH,
    NEAR_TURNS,
    NOTABLE_GOODS,
    NOTABLE_POINTS,
    counting_card,
    gaining,
    growth_of,
    lets,
    new_card_words,
    only_here,
    payout_words,
    prize_of,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    GateOffer,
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
        elif pay.total > 1:
            use = phrase("whose cards pay {} for it", goods_words(pay))
            uses.append((0.8 * pay.total / (1 + rival.bag.count(taken)), rival.seat, use))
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
                is_own_gain = room >= NOTABLE_POINTS or this.card_gain(card) > points
                merit.insert(0 if is_own_gain else -1, grows)
        elif card.pays:
            # Most income cards have a near twin on sale, which the other turn may buy.
            worth /= 8 if other.card_moves else 3
            merit.insert(-1, phrase("{}. It will {}", start, payout_words(this, card)))
            if _suits_bag(card, rival):
                worth, most = worth + 1, "{}. It pays for most of the merchants in {}'s bag"
                merit.insert(0, phrase(most, start, name))
        if other.claim(card, rival.seat) not in other.option.won_in_line:
            worth /= 2
        cards = [each for _, _, each, taker in denials if taker is rival]
        if len(cards) > 1 and card.scoring:
            worth += SECOND_CARD_WORTH
        elif len(cards) > 1:
            worth += SECOND_CARD_WORTH / (4 if other.card_moves else 1)
            merit = [
                lets(this, phrase("take {} income cards that {} wants too", str(len(cards)), name))
            ] * all(each.pays for each in cards) or merit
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


def _convertible(turn: Turn, rival: Player) -> tuple[int, str]:
    """The most that a rival can convert next turn where a Lydian stands, and its colour.

    It counts what the rival would collect at that gate with at least half of its merchants.
    """
    colours = (gate.colour for gate in turn.end.gates if "lydian" in gate.merchants)
    limit = turn.end.resource_limit
    amounts = ((min(rival.goods[c] + _usual_income(turn, rival, c), limit), c) for c in colours)
    return max(amounts, default=(0, ""))


def _income_at(gate: Gate, player: Player, merchant: Merchant) -> int:
    """Of the gate's own colour."""
    colour = gate.colour
    cards = (c for c in player.cards if merchant in c.merchants and colour in c.gates)
    return 1 + [*gate.merchants, merchant].count(colour) + sum(card.pays[colour] for card in cards)


def _usual_income(turn: Turn, player: Player, colour: str) -> int:
    """Of a gate's own colour, with at least half of the player's merchants."""
    if not colour:
        return 0
    gate = turn.end.gates[COLOURS.index(colour)]
    return median_high(_income_at(gate, player, merchant) for merchant in player.bag)


def own_lydian_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """A Lydian stands at a gate where the mover collects much, to convert it turn after turn."""
    for gate, other_gate in zip(this.end.gates, other.end.gates, strict=True):
        colour, player = gate.colour, this.player
        # A Lydian from the bag converts at any gate, so it gains nothing from one that stands.
        merchants = [each for each in player.bag if each in COLOURS] or [colour]
        merchant = max(merchants, key=lambda each: _income_at(gate, player, each))
        income = _income_at(gate, player, merchant)
        is_only_here = "lydian" in gate.merchants and "lydian" not in other_gate.merchants
        if not is_only_here and not this.converted == colour != other.converted:
            continue
        start = phrase("leaves a Lydian at {}, where", place_words(colour))
        if not is_only_here:
            start = phrase("makes coins from {}, and at that gate", colour)
        collect = (
            f"{min(income, this.end.resource_limit)} {colour} with a {merchant_name(merchant)}"
        )
        use = new_card_words(this, merchant, colour, [colour]) + ", and convert it" * is_only_here
        merit = phrase("{} {} can then collect {}{}", start, seat_name(this.seat), collect, use)
        yield Effect(
            ("own Lydian", colour),
            (0.35 if is_only_here else 0.15) * (income + _usual_income(this, player, colour) - 4),
            "holdings",
            [merit] * (income > NOTABLE_GOODS and this.start.phase != "convert"),
            also=phrase(
                "leaves a Lydian where {} can keep converting {}", seat_name(this.seat), colour
            )
            * is_only_here,
            without=_gates_as_in(other) if is_only_here else goods_as_in(other, COLOURS),
            spots=(Spot("gate", colour),),
        )


def _gates_as_in(other: Turn) -> Change:
    return board_change(other, lambda board: replace(board, gates=other.end.gates))


def rivals_coins_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the next player can convert, at the gates where this turn leaves a Lydian."""
    if this.end.gates == other.end.gates or not this.rivals or not other.rivals:
        return
    rival, limit = this.rivals[0], this.start.resource_limit
    name = seat_name(rival.seat)
    held, colour = _convertible(this, rival)
    otherwise, other_colour = _convertible(other, rival)
    income = _usual_income(this, rival, colour)
    # A colour at the limit earns no bonus until some of it is converted or spent.
    is_freed = held == limit > otherwise and not this.end.trigger
    leaves = f"leaves a Lydian at the {colour} gate"
    turning = f"collect {colour} and turn {held} into coins"
    if colour and rival.goods[colour] == held:
        turning = f"turn {held} {colour} into coins"
    faults = [phrase("{}, where {} can {}", leaves, name, turning)]
    if is_about_to_end(this.end, rival):
        ending = "{}. They score if {} ends the game, now 1 development away"
        faults.insert(0, phrase(ending, faults[0], name))
    elif is_freed:
        freeing = f"fill {colour} for a bonus, turn it into coins, and fill it again"
        if rival.goods[colour] == limit:
            freeing = f"turn a full {limit} {colour} into coins, and refill it for a bonus"
        faults.insert(0, phrase("{}, where {} can {}", leaves, name, freeing))
    if otherwise >= max(held - 1, NOTABLE_GOODS):  # then only the income tells the gates apart
        suits = phrase(
            "{}, where {} can collect {} {} a visit to convert", leaves, name, str(income), colour
        )
        faults = [suits] * (
            income >= max(NOTABLE_GOODS, _usual_income(other, rival, other_colour) + 1)
        )
    clears = f"clears the Lydian from the {other_colour} gate"
    merit = phrase("{}, where {} could turn {} into coins", clears, name, other_colour)
    merits = [merit] * (this.place == other_colour and otherwise - held >= NOTABLE_GOODS)
    had_lydian = any(g.colour == this.place and "lydian" in g.merchants for g in this.start.gates)
    if had_lydian and other_colour and not colour:
        template = "clears the only Lydian from the gates, so {} cannot convert without placing one"
        merits.insert(0, phrase(template, name))
    yield Effect(
        "rival's coins",
        -0.25 * held - 0.6 * (bool(colour) + is_freed) - income / 4,
        "gives",
        merits,
        fault=faults * (held >= NOTABLE_GOODS),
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
        extra = more.bonuses - less.bonuses
        parts = bonus_words(more.bonuses), place_words(more.gate), merchant_name(more.merchant)
        gain = "an extra bonus" if extra == 1 else f"{extra} extra bonuses"
        faults = [phrase("lets {} earn {} at {} with a {}", name, gain, *parts[1:])]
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
    yield _rivals_income(this, other, *offers)
    yield from _own_gate(this, other)


def _own_gate(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn leaves its merchant at a gate where the mover's cards pay, and the rival's do not."""

    def cards_at(player: Player, place: str | None) -> int:
        return sum(place in card.gates for card in player.cards if len(card.gates) < len(COLOURS))

    place, merchant, rival = this.place, this.start.drawn, this.rivals[0]
    if place in COLOURS and other.place in COLOURS and merchant in COLOURS:
        lead = cards_at(this.player, place) - cards_at(rival, place)
        stays = merchant in this.end.gates[COLOURS.index(place)].merchants
        template = "leaves a {} at a gate that suits {}'s cards better than {}'s"
        parts = merchant_name(merchant), seat_name(this.seat), seat_name(rival.seat)
        yield Effect(
            "own gate",
            0.1 * lead * stays,
            "holdings",
            [phrase(template, *parts)] * (lead > 0 and stays),
            without=_gates_as_in(other),
            spots=(Spot("gate", place),),
        )


def _rivals_income(
    this: Turn, other: Turn, offers: Sequence[GateOffer], others: Sequence[GateOffer]
) -> Effect:
    """The merchant that this turn leaves at a gate is one more good for the next player."""
    rival, merchant = this.rivals[0], this.start.drawn
    worth = -1.2 * GOOD_WORTH * fmean(offer.goods for offer in offers)
    effect = Effect("rival's income", worth, "gives", without=_gates_as_in(other), rival=rival.seat)
    if this.place not in COLOURS or merchant not in COLOURS:
        return effect
    gate, other_gate = (t.end.gates[COLOURS.index(this.place)] for t in (this, other))
    pairs = zip(offers, others, strict=True)
    richer = [
        ours for ours, theirs in pairs if ours.gate == gate.colour and ours.goods > theirs.goods
    ]
    if not richer or gate.merchants.count(merchant) <= other_gate.merchants.count(merchant):
        return effect
    parts = merchant_name(merchant), place_words(gate.colour), seat_name(rival.seat), merchant
    fault = phrase("leaves a {} at {}, a good gate for {}, who then collects an extra {}", *parts)
    return replace(effect, fault=[fault], spots=(Spot("gate", gate.colour),))
