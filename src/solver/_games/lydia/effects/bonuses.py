"""The bonuses that a Lydia turn earns, spends or sets up, by bringing a resource to its limit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Merchant
from solver._games.lydia.counterfactuals import (
    gains_as_in,
    goods_as_in,
    mover_with,
    without_bonuses,
)
from solver._games.lydia.effects.comparing import (
    BONUS_WORTH,
    GOOD_WORTH,
    NOTABLE_POINTS,
    STUCK_WORTH,
    counting_card,
    gaining,
    goods_spots,
    is_near_limit,
    leads_with_coins,
    lets,
    new_card_words,
    only_here,
    prize_of,
    shared_conversion,
    tells_bonus_with_coins,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    GateOffer,
    Turn,
    best_offer,
    can_end_game,
    gate_offers,
)
from solver._games.lydia.wording import (
    bonus_words,
    merchant_name,
)
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural

NEXT_BONUS_WORTH = 1.8  # for a bonus that the next turn would earn


def bonus_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    count, limit = len(this.filled), this.start.resource_limit
    if not count:
        yield Effect("bonuses", 0, contrast=phrase("earns no bonus"), count=0)
        return
    filling = phrase(f"brings {listing(this.filled)} to {limit}, earning {bonus_words(count)}")
    merit = [filling]
    if this.points >= other.points + NOTABLE_POINTS:
        merit.insert(0, phrase("{}, for {} in all", filling, plural(this.points, "point")))
    elif count == 1 and not other.filled and (free := [m.card for m in this.card_moves if m.card]):
        merit.insert(0, phrase("{} that can develop {} free", filling, prize_of(this, free[0])))
    waiting = [colour for colour in this.filled if colour not in other.filled]
    can_wait: Phrase = []
    # For a colour that stays full, `bonus_saved_effects` says the same.
    if waiting and all(is_near_limit(other, c) and this.player.goods[c] < limit for c in waiting):
        can_wait = phrase(f"{listing(waiting)} can still reach {limit} later")
    yield Effect(
        "bonuses",
        BONUS_WORTH * count,
        merit=merit * (not tells_bonus_with_coins(this, other)),
        contrast=phrase("earns only {}", bonus_words(count) if count > 1 else "1 bonus"),
        concession=phrase("earns {}", "more bonuses" if other.filled else bonus_words(count)),
        can_wait=can_wait,
        without=without_bonuses(this, other) if other.place == "fountain" else gains_as_in(other),
        count=count,
        spots=goods_spots(this, this.filled),
    )


def influence_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """How the same bonuses are spent. A development saves its price, and influence has none."""
    if this.start.phase != "bonus":  # before that, either move leaves the same choice
        return
    step, track = this.player.influence, this.start.track
    if step > other.player.influence:
        below, stage = track[other.player.influence], track[step]
        points = stage.points - below.points
        gifts = [f"scores {plural(points, 'point')}"] * (points > 0)
        gifts += [f"allows {stage.limit or 'any number of'} cards"] * (stage.limit != below.limit)
        gifts += [f"pays {plural(stage.coins, 'coin')}"] * bool(stage.coins)
        gifts += ["frees a Lydian"] * stage.lydian
        reach = phrase(f"reaches step {step}") if this.first.action == "influence" else []
        reach = reach or lets(this, f"reach influence {step}")
        yield Effect(
            "influence",
            2,
            merit=[phrase("{}, which {}", reach, listing(gifts))] * bool(gifts) + [reach],
            without=mover_with(this, influence=other.player.influence),
            spots=(Spot("influence", "", this.seat),),
        )
    for move, card in only_here(this, other)[:1]:
        price, subject = goods_words(card.cost), gaining(this, other, move, card)
        saves = phrase("saves the {} that it would cost at the fountain", price)
        cheap = phrase("spends a bonus on what {} would buy at the fountain", price)
        counted = (each.scoring for each in this.before.cards if each.scoring)
        scored = sum(card.cost[c] for s in counted if s.counts == "goods" for c in s.of)
        saves = phrase("{}{}", saves, ". Such resources score while they are held" * bool(scored))
        if (short := this.player.shortfall(card)) and not card.cost.coin and not scored:
            saves = phrase("{}, which {} will not have", saves, seat_name(this.seat))
        is_cheap = not scored and not card.cost.coin and other.player.influence > step
        yield Effect(
            "free development",
            -1 if is_cheap else GOOD_WORTH * max(card.cost.coin + scored, short),
            "waste" if is_cheap else "value",
            [saves] * (not subject),
            fault=[cheap] * is_cheap,
            without=gains_as_in(other),
        )


def _stuck_words(turn: Turn, colours: Sequence[str]) -> str:
    limit, more = turn.start.resource_limit, colours[0] if len(colours) == 1 else "of them"
    return f"leaves {listing(colours)} at the cap of {limit}, so more {more} is wasted"


def stuck_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """A resource that stays at the limit earns no further bonus, and any more of it is lost."""
    if _is_up_to_conversion(this, other):
        return
    limit, goods, theirs = this.start.resource_limit, this.player.goods, other.player.goods
    # A colour that only one turn fills is that turn's bonus, and no fault. Nor is one that scores.
    colours = [c for c in COLOURS if (c in this.filled) == (c in other.filled)]
    colours = [c for c in colours if not counting_card(this.player.cards, "goods", c)]
    stuck = [c for c in colours if goods[c] == limit > theirs[c]]
    freed = [c for c in colours if goods[c] < limit == theirs[c]]
    merit: list[Phrase] = []
    if freed and shared_conversion(this, other) not in freed:
        again = f"so that {'they' if len(freed) > 1 else 'it'} can earn another bonus"
        taking = f"{listing(freed)} below the cap of {limit}, {again}"
        merit = [phrase(f"takes {taking}") if this.is_settled else lets(this, f"get {taking}")]
        if this.place in freed and this.converted:
            turning = f"turn {this.place} into coins, which takes it below the cap of {limit}"
            merit.insert(0, lets(this, f"{turning} for another bonus"))
    yield Effect(
        "stuck",
        -STUCK_WORTH * len(stuck),
        "full",
        merit,
        fault=[phrase(_stuck_words(this, stuck))] if stuck else (),
        without=goods_as_in(other if freed else this, freed or stuck),
        spots=goods_spots(this, freed or stuck),
    )


def bonus_saved_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only the other turn fills a colour, which then stays at the limit and wastes its income."""
    limit = this.start.resource_limit
    full = [c for c in other.filled if other.player.goods[c] == limit and is_near_limit(this, c)]
    full = [colour for colour in full if colour not in this.filled]
    if full and not any(c not in other.filled for c in this.filled):
        keeping = (
            f"leaves {_amounts(this, full)} for a later bonus, and not stuck at the cap of {limit}"
        )
        change = goods_as_in(other, full)
        yield Effect("bonus saved", 0.6 * len(full), "full", [phrase(keeping)], without=change)


def _amounts(turn: Turn, colours: Sequence[str]) -> str:
    return listing(f"{colour} at {turn.player.goods[colour]}" for colour in colours)


def near_limit_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Resources just below the limit. Those that either turn fills are left to other topics."""
    limit = this.start.resource_limit

    def nearer(one: Turn, two: Turn) -> list[str]:
        ours, theirs = one.player.goods, two.player.goods
        colours = (c for c in COLOURS if (c in one.filled) == (c in two.filled))
        return [c for c in colours if is_near_limit(one, c) and theirs[c] < ours[c]]

    near, far = nearer(this, other), nearer(other, this)
    if this.start.phase == "bonus" or not (near or far) or not _is_next_turn_known(this, other):
        return
    is_converting = this.start.phase == "convert"
    goal = "a bonus" if len(near) == 1 else "bonuses"
    keeping = f"{_amounts(this, near)}, close to {goal} at {limit}" if near else ""
    merit = phrase(f"leaves {keeping}") if this.is_settled else lets(this, f"end with {keeping}")
    yield Effect(
        ("next bonus", "near"),
        0.3 * len(near),
        "nears",
        [merit] * (bool(near) and shared_conversion(this, other) not in near),
        contrast=phrase(f"leaves {_amounts(this, far)}") if far else [],
        concession=phrase(f"keeps {_amounts(this, near)}") if near and is_converting else [],
        without=goods_as_in(other, near),
        spots=goods_spots(this, near),
    )


def _ends_game(turn: Turn, offer: GateOffer) -> bool:
    left = turn.end.target - turn.player.developed
    return can_end_game(turn.end, turn.player) and left <= offer.bonuses


def _is_up_to_conversion(this: Turn, other: Turn) -> bool:
    """Whether the resources differ by a later conversion that either first move leaves open."""
    return this.start.phase == "bonus" and this.conversion != other.conversion


def _is_next_turn_known(this: Turn, other: Turn) -> bool:
    """Whether the first moves settle what the mover starts its next turn with."""
    # After several different purchases, what is left depends more on those than on the first move.
    is_open = this.start.phase == "shop" and min(len(t.card_moves) for t in (this, other)) > 1
    is_open = is_open and bool(only_here(this, other) and only_here(other, this))
    is_over = this.start.phase == "take" or other.end.trigger
    return not (is_over or is_open or _is_up_to_conversion(this, other))


def _next_merchants(this: Turn, other: Turn) -> list[Merchant]:
    """The mover's bag, and what the turns take from the fountain, which either could take."""
    taken = (turn.moves[-1].merchant for turn in (this, other))
    return [*this.before.bag, *(m for m in taken if m and m in this.start.fountain)]


def refill_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only this turn leaves enough of a colour for one placement to bring it to the limit."""
    if not _is_next_turn_known(this, other):
        return
    merchants, limit = _next_merchants(this, other), this.start.resource_limit
    ours, theirs = (
        [offer for m in merchants for offer in gate_offers(turn.game, turn.end, turn.seat, m)]
        for turn in (this, other)
    )
    for colour in COLOURS:
        held, fewer = this.player.goods[colour], other.player.goods[colour]
        offers = [offer for offer in ours if colour in offer.filled]
        is_gain = (
            held > fewer and colour not in other.filled and shared_conversion(this, other) != colour
        )
        is_gain &= other.converted != colour or other.first.action == "convert"
        if offers and is_gain and not any(colour in offer.filled for offer in theirs):
            where = f"a {merchant_name(offers[0].merchant)} at {place_words(offers[0].gate)}"
            template = "leaves {} with {} {}, so {} can bring that to {} for a bonus"
            merit = phrase(template, seat_name(this.seat), str(held), colour, where, str(limit))
            merit += phrase(new_card_words(this, offers[0].merchant, offers[0].gate, [colour]))
            drawn = {offer.merchant for offer in offers}
            yield Effect(
                ("next bonus", colour),
                0.2 + 0.7 * fmean(merchant in drawn for merchant in merchants),
                "nears",
                [merit],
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

    def lead(one: GateOffer, two: GateOffer) -> tuple[int, int]:
        return one.bonuses - two.bonuses, bag.count(one.merchant)

    ours, theirs = max(pairs, key=lambda pair: lead(*pair))
    if min(ours.bonuses, new_bonuses(ours)) > theirs.bonuses:
        count, limit = bonus_words(ours.bonuses), this.start.resource_limit
        start, convert = phrase(f"sets up {count}"), this.move("convert")
        if convert and convert.payment and convert is not this.first:
            payment = goods_words(convert.payment)
            if not shared_conversion(this, other) or convert.place in ours.filled:
                start = lets(this, f"convert {payment} now and set up {count}")
        elif len(this.filled) > len(other.filled):
            start = phrase(f"earns {bonus_words(len(this.filled))} and sets up {ours.bonuses} more")
        elif freed := [
            c for c in ours.filled if other.player.goods[c] == this.before.goods[c] == limit
        ]:
            start = lets(this, f"spend {listing(freed)} below {limit} and set up {count}")
        elif kept := [c for c in ours.filled if this.player.goods[c] > other.player.goods[c]]:
            start = phrase(f"leaves {_amounts(this, kept)}, which sets up {count}")
        merchant, gate = f"a {merchant_name(ours.merchant)}", place_words(ours.gate)
        filling = f"at {gate} could bring {listing(ours.filled)} to {limit} next turn"
        helped = new_card_words(this, ours.merchant, ours.gate, ours.filled)
        merit = [
            phrase("{}: {} {}{}", start, merchant, filling, helped),
            phrase("{} next turn, with {} at {}{}", start, merchant, gate, helped),
        ]
        differing = [c for c in ours.filled if this.player.goods[c] != other.player.goods[c]]
        effect = replace(
            effect,
            kind="nears",
            merit=merit,
            also=phrase("sets up {} next turn, with {} at {}{}", count, merchant, gate, helped),
            without=goods_as_in(other, differing) if differing else gains_as_in(other),
            spots=(Spot("gate", ours.gate), *goods_spots(this, ours.filled)),
        )
        if _ends_game(this, ours) and not _ends_game(other, theirs):
            ending = phrase("{}, enough to end the game", merit[-1])
            effect = replace(effect, merit=[ending, *merit])
            if leads_with_coins(this):
                effect = replace(effect, kind="count", worth=effect.worth + BONUS_WORTH)
    yield effect
