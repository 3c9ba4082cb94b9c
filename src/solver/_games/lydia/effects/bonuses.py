"""The bonuses that a Lydia turn earns, spends or sets up, by bringing a resource to its limit."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS
from solver._games.lydia.counterfactuals import (
    gains_as_in,
    goods_as_in,
    mover_with,
    without_bonuses,
)
from solver._games.lydia.effects.comparing import (
    BONUS_WORTH,
    GOOD_WORTH,
    STUCK_WORTH,
    gaining,
    goods_spots,
    is_near_limit,
    leads_with_coins,
    lets,
    only_here,
    shared_conversion,
    tells_bonus_with_coins,
)
from solver._games.lydia.pieces import goods_words, place_words
from solver._games.lydia.turns import (
    GateOffer,
    Turn,
    best_offer,
    can_end_game,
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
    worth = phrase("{}, for {} in all", filling, plural(this.points, "point"))
    waiting = [colour for colour in this.filled if colour not in other.filled]
    can_wait: Phrase = []
    if waiting and all(is_near_limit(other, colour) for colour in waiting):
        can_wait = phrase(f"{listing(waiting)} can still reach {limit} later")
    yield Effect(
        "bonuses",
        BONUS_WORTH * count,
        merit=[worth] * (this.points >= 2 * count) + [filling]
        if not tells_bonus_with_coins(this, other)
        else (),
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
        is_cheap = not scored and not card.cost.coin and other.player.influence > step
        yield Effect(
            "free development",
            -1 if is_cheap else GOOD_WORTH * (card.cost.coin + scored),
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
    limit, goods, theirs = this.start.resource_limit, this.player.goods, other.player.goods
    # A colour that only one turn fills is that turn's bonus, and no fault.
    colours = [c for c in COLOURS if (c in this.filled) == (c in other.filled)]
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
    if full and not any(c not in other.filled for c in this.filled):
        keeping = f"keeps {_amounts(this, full)}, so that a bonus can still come later"
        change = goods_as_in(other, full)
        yield Effect("bonus saved", 0.6 * len(full), "full", [phrase(keeping)], without=change)
    full = [c for c in this.filled if this.player.goods[c] == limit and is_near_limit(other, c)]
    if full and not any(c not in this.filled for c in other.filled):
        yield Effect("bonus saved", 0, contrast=phrase(_stuck_words(this, full)))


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
    if this.start.phase == "take" or not (near or far):
        return
    is_converting = this.start.phase == "convert"
    goal = "a bonus" if len(near) == 1 else "bonuses"
    keeping = f"{_amounts(this, near)}, close to {goal} at {limit}" if near else ""
    merit = phrase(f"leaves {keeping}") if this.is_settled else lets(this, f"end with {keeping}")
    yield Effect(
        "near limit",
        0.4 * len(near),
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


def next_bonus_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the merchants in the mover's bag would earn next turn, from the gates and its cards."""
    # After several different purchases, what is left depends more on those than on the first move.
    is_open = this.start.phase == "shop" and min(len(t.card_moves) for t in (this, other)) > 1
    is_open = is_open and bool(only_here(this, other) and only_here(other, this))
    if this.start.phase == "take" or other.end.trigger or is_open:
        return
    bag, who = this.before.bag, seat_name(this.seat)
    pairs = [[best_offer(t.game, t.end, t.seat, m) for t in (this, other)] for m in bag]
    effect = Effect("next bonus", NEXT_BONUS_WORTH * fmean(ours.bonuses for ours, _ in pairs))

    def lead(one: GateOffer, two: GateOffer) -> tuple[int, int]:
        return one.bonuses - two.bonuses, bag.count(one.merchant)

    ours, theirs = max(pairs, key=lambda pair: lead(*pair))
    # A bonus that the other turn collects at once is not won by putting it off.
    collected = sum(c in other.filled and c not in this.filled for c in ours.filled)
    if ours.bonuses - collected > theirs.bonuses:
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
        merchant, gate = f"a {merchant_name(ours.merchant)}", place_words(ours.gate)
        held = phrase("({} in {}'s bag)", str(bag.count(ours.merchant)), who)
        filling = f"at {gate} could bring {listing(ours.filled)} to {limit} next turn"
        merit = [
            phrase("{}: {} {} {}", start, merchant, held, filling),
            phrase("{} next turn, with {} at {}", start, merchant, gate),
        ]
        differing = [c for c in ours.filled if this.player.goods[c] != other.player.goods[c]]
        effect = replace(
            effect,
            kind="nears",
            merit=merit,
            also=phrase("sets up {} next turn, with {} at {}", count, merchant, gate),
            without=goods_as_in(other, differing) if differing else gains_as_in(other),
            spots=(Spot("gate", ours.gate), *goods_spots(this, ours.filled)),
        )
        if _ends_game(this, ours) and not _ends_game(other, theirs):
            ending = phrase("{}, enough to end the game", merit[-1])
            effect = replace(effect, merit=[ending, *merit])
            if leads_with_coins(this):
                effect = replace(effect, kind="count", worth=effect.worth + BONUS_WORTH)
    ours, theirs = max(pairs, key=lambda pair: lead(*pair[::-1]))
    fewer = {0: "no bonus", 1: "at most 1 bonus"}.get(
        ours.bonuses, f"at most {ours.bonuses} bonuses"
    )
    goods, other_goods = this.player.goods, other.player.goods
    if why := [c for c in theirs.filled if c not in ours.filled and goods[c] != other_goods[c]]:
        fewer = f"{_amounts(this, why)}, so that merchant earns {fewer}"
    fewer += " for that merchant" * (not why) + " at any gate" * bool(ours.bonuses)
    convert = this.move("convert")
    if convert and convert is not this.first and convert.payment and convert.place in theirs.filled:
        fewer += f", once {goods_words(convert.payment)} is converted"
    yield replace(effect, contrast=phrase(f"leaves {fewer}"))
