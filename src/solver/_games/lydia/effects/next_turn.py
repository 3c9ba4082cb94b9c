"""The bonuses that a Lydia turn sets up for the mover's next one."""

from collections.abc import Iterator
from dataclasses import replace
from statistics import fmean

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Merchant
from solver._games.lydia.counterfactuals import gains_as_in, goods_as_in
from solver._games.lydia.effects.comparing import (
    BONUS_WORTH,
    goods_spots,
    is_near_limit,
    is_up_to_conversion,
    leads_with_coins,
    lets,
    new_card_words,
    only_here,
    shared_conversion,
)
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import GateOffer, Turn, best_offer, can_end_game, gate_offers
from solver._games.lydia.wording import amount_words, bonus_words, offer_words
from solver._games.sentences import phrase, seat_name
from solver._text import listing

NEXT_BONUS_WORTH = 1.8  # for a bonus that the next turn would earn
NEAR_LIMIT_WORTH = 0.3  # for a colour just below the limit


def near_limit_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Resources just below the limit. Those that only one turn fills are left to other topics."""

    def nearer(one: Turn, two: Turn) -> list[str]:
        ours, theirs = one.player.goods, two.player.goods
        colours = (c for c in COLOURS if (c in one.filled) == (c in two.filled))
        return [c for c in colours if is_near_limit(one, c) and theirs[c] < ours[c]]

    near, far = nearer(this, other), nearer(other, this)
    if this.start.phase == "bonus" or not (near or far) or not _is_next_turn_known(this, other):
        return
    kept, goal = amount_words(this, near), "a bonus" if len(near) == 1 else "bonuses"
    close = f"{kept}, close to {goal} at {this.start.resource_limit}"
    merit = phrase(f"leaves {close}") if this.is_settled else lets(this, f"end with {close}")
    yield Effect(
        ("next bonus", "near"),
        NEAR_LIMIT_WORTH * len(near),
        "nears",
        [merit] * (bool(near) and shared_conversion(this, other) not in near),
        contrast=phrase(f"leaves {amount_words(this, far)}") if far else [],
        concession=phrase(f"keeps {kept}") if near and this.start.phase == "convert" else [],
        without=goods_as_in(other, near),
        spots=goods_spots(this, near),
    )


def refill_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only this turn leaves enough of a colour for one placement to bring it to the limit."""
    if not _is_next_turn_known(this, other):
        return
    bag, limit = _next_merchants(this, other), this.start.resource_limit
    ours, theirs = (
        [offer for merchant in bag for offer in gate_offers(t.game, t.end, t.seat, merchant)]
        for t in (this, other)
    )
    # A colour is no gain if the other turn fills it too, or differs only by a later conversion.
    no_gain = [shared_conversion(this, other), *other.filled]
    no_gain += [colour for offer in theirs for colour in offer.filled]
    if other.first.action != "convert":
        no_gain.append(other.converted)
    for colour in COLOURS:
        held, offers = this.player.goods[colour], [each for each in ours if colour in each.filled]
        if not offers or held <= other.player.goods[colour] or colour in no_gain:
            continue
        first, drawn = offers[0], {offer.merchant for offer in offers}
        refill = f"{held} {colour}, so {offer_words(first)} can bring that to {limit} for a bonus"
        helped = new_card_words(this, first.merchant, first.gate, [colour])
        yield Effect(
            ("next bonus", colour),
            0.2 + 0.7 * fmean(merchant in drawn for merchant in bag),  # by the chance of the draw
            "nears",
            [phrase("leaves {} with {}{}", seat_name(this.seat), refill, helped)],
            without=goods_as_in(other, [colour]),
            spots=goods_spots(this, [colour]),
        )


def next_bonus_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchants in the mover's bag would earn next turn, from the gates and its cards."""
    if not _is_next_turn_known(this, other):
        return
    bag = _next_merchants(this, other)
    pairs = [[best_offer(t.game, t.end, t.seat, m) for t in (this, other)] for m in bag]

    def new_bonuses(offer: GateOffer) -> int:
        """A bonus that the other turn collects at once is not won by putting it off."""
        return sum(c in this.filled or c not in other.filled for c in offer.filled)

    effect = Effect("next bonus", NEXT_BONUS_WORTH * fmean(new_bonuses(ours) for ours, _ in pairs))
    ours, theirs = max(pairs, key=lambda p: (p[0].bonuses - p[1].bonuses, bag.count(p[0].merchant)))
    if min(ours.bonuses, new_bonuses(ours)) > theirs.bonuses:
        effect = _with_merit(effect, this, other, ours)
        if _ends_game(this, ours) and not _ends_game(other, theirs):
            ending = phrase("{}, enough to end the game", effect.merit[-1])
            effect = replace(effect, merit=[ending, *effect.merit])
            if leads_with_coins(this):
                effect = replace(effect, kind="count", worth=effect.worth + BONUS_WORTH)
    yield effect


def _with_merit(effect: Effect, this: Turn, other: Turn, offer: GateOffer) -> Effect:
    start, where = _setting_up(this, other, offer), offer_words(offer)
    helped = new_card_words(this, offer.merchant, offer.gate, offer.filled)
    filling = f"could bring {listing(offer.filled)} to {this.start.resource_limit} next turn"
    brief = f"next turn, with {where}{helped}"
    differing = [c for c in offer.filled if this.player.goods[c] != other.player.goods[c]]
    return replace(
        effect,
        kind="nears",
        merit=[phrase("{}: {} {}{}", start, where, filling, helped), phrase("{} {}", start, brief)],
        also=phrase("sets up {} {}", bonus_words(offer.bonuses), brief),
        without=goods_as_in(other, differing) if differing else gains_as_in(other),
        spots=(Spot("gate", offer.gate), *goods_spots(this, offer.filled)),
    )


def _setting_up(this: Turn, other: Turn, offer: GateOffer) -> Phrase:
    """Such as "leaves red at 4, which sets up a bonus"."""
    count, limit = bonus_words(offer.bonuses), this.start.resource_limit
    theirs = other.player.goods
    if this.conversion and this.first.action != "convert":
        if not shared_conversion(this, other) or this.converted in offer.filled:
            return lets(this, f"convert {goods_words(this.conversion)} now and set up {count}")
    elif len(this.filled) > len(other.filled):
        return phrase(f"earns {bonus_words(len(this.filled))} and sets up {offer.bonuses} more")
    elif freed := [c for c in offer.filled if theirs[c] == this.before.goods[c] == limit]:
        return lets(this, f"spend {listing(freed)} below {limit} and set up {count}")
    elif kept := [c for c in offer.filled if this.player.goods[c] > theirs[c]]:
        leaving = f"{amount_words(this, kept)}, which sets up {count}"
        return phrase(f"leaves {leaving}") if this.is_settled else lets(this, f"keep {leaving}")
    return phrase(f"sets up {count}")


def _ends_game(turn: Turn, offer: GateOffer) -> bool:
    left = turn.end.target - turn.player.developed
    return can_end_game(turn.end, turn.player) and left <= offer.bonuses


def _is_next_turn_known(this: Turn, other: Turn) -> bool:
    """Whether the first moves settle what the mover starts its next turn with."""
    # After several different purchases, what is left depends more on those than on the first move.
    is_open = this.start.phase == "shop" and min(len(t.card_moves) for t in (this, other)) > 1
    is_open = is_open and bool(only_here(this, other) and only_here(other, this))
    # If both first moves are paid in coins alone, any resources are spent by later choices.
    payments = [turn.first.payment for turn in (this, other) if turn.first.card]
    is_open |= len(payments) == 2 and all(0 < each.coin == each.total for each in payments)
    is_over = this.start.phase == "take" or other.end.trigger
    return not (is_over or is_open or is_up_to_conversion(this, other))


def _next_merchants(this: Turn, other: Turn) -> list[Merchant]:
    """The mover's bag, and what the turns take from the fountain, which either could take."""
    taken = (turn.moves[-1].merchant for turn in (this, other))
    return [*this.before.bag, *(m for m in taken if m and m in this.start.fountain)]
