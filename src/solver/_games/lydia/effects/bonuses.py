"""The bonuses that a Lydia turn earns, spends or forgoes, by bringing a resource to its limit."""

from collections.abc import Iterator, Sequence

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
    NOTABLE_POINTS,
    counting_card,
    gaining,
    goods_spots,
    is_near_limit,
    is_up_to_conversion,
    lets,
    only_here,
    prize_of,
    shared_conversion,
    tells_bonus_with_coins,
)
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import Turn
from solver._games.lydia.wording import amount_words, bonus_words
from solver._games.sentences import phrase, seat_name
from solver._text import listing, plural

STUCK_WORTH = 2.0  # lost for a colour that stays at the limit
SAVED_BONUS_WORTH = 0.6  # for a bonus that is put off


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
    gain = "more bonuses" if other.filled else bonus_words(count)
    yield Effect(
        "bonuses",
        BONUS_WORTH * count,
        merit=merit * (not tells_bonus_with_coins(this, other)),
        contrast=phrase("earns only {}", bonus_words(count) if count > 1 else "1 bonus"),
        concession=phrase("earns {}", gain) * (count > len(other.filled)),
        can_wait=can_wait,
        without=without_bonuses(this, other) if other.place == "fountain" else gains_as_in(other),
        count=count,
        spots=goods_spots(this, this.filled),
    )


def influence_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only this turn spends a bonus on influence."""
    step, track = this.player.influence, this.start.track
    # Before the bonus is earned, either move leaves the same choice of how to spend it.
    if this.start.phase != "bonus" or step <= other.player.influence:
        return
    below, stage = track[other.player.influence], track[step]
    points = stage.points - below.points
    gifts = [f"scores {plural(points, 'point')}"] * (points > 0)
    gifts += [f"allows {stage.limit or 'any number of'} cards"] * (stage.limit != below.limit)
    gifts += [f"pays {plural(stage.coins, 'coin')}"] * bool(stage.coins)
    gifts += ["frees a Lydian"] * stage.lydian
    is_first = this.first.action == "influence"
    reach = phrase(f"reaches step {step}") if is_first else lets(this, f"reach influence {step}")
    yield Effect(
        "influence",
        BONUS_WORTH,
        merit=[phrase("{}, which {}", reach, listing(gifts))] * bool(gifts) + [reach],
        without=mover_with(this, influence=other.player.influence),
        spots=(Spot("influence", "", this.seat),),
    )


def free_development_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """A bonus that develops a card saves its price, which is little if that is plain resources."""
    if this.start.phase != "bonus" or not (gains := only_here(this, other)):
        return
    move, card = gains[0]
    price, short = goods_words(card.cost), this.player.shortfall(card)
    counted = (each.scoring for each in this.before.cards if each.scoring)
    scored = sum(card.cost[c] for s in counted if s.counts == "goods" for c in s.of)
    saves = phrase("saves the {} that it would cost at the fountain", price)
    if scored:
        saves = phrase("{}. Such resources score while they are held", saves)
    elif short and not card.cost.coin:
        saves = phrase("{}, which {} will not have", saves, seat_name(this.seat))
    is_cheap = not (scored or card.cost.coin) and other.player.influence > this.player.influence
    yield Effect(
        "free development",
        -1 if is_cheap else GOOD_WORTH * max(card.cost.coin + scored, short),
        "waste" if is_cheap else "value",
        [saves] * (not gaining(this, other, move, card)),
        fault=[phrase("spends a bonus on what {} would buy at the fountain", price)] * is_cheap,
        without=gains_as_in(other),
    )


def stuck_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """A resource that stays at the limit earns no further bonus, and any more of it is lost."""
    if is_up_to_conversion(this, other):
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


def _stuck_words(turn: Turn, colours: Sequence[str]) -> str:
    limit, more = turn.start.resource_limit, colours[0] if len(colours) == 1 else "of them"
    return f"leaves {listing(colours)} at the cap of {limit}, so more {more} is wasted"


def bonus_saved_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Only the other turn fills a colour, which then stays at the limit and wastes its income."""
    limit = this.start.resource_limit
    full = [c for c in other.filled if other.player.goods[c] == limit and is_near_limit(this, c)]
    full = [colour for colour in full if colour not in this.filled]
    if full and set(this.filled) <= set(other.filled):
        kept, change = amount_words(this, full), goods_as_in(other, full)
        merit = phrase(f"leaves {kept} for a later bonus, and not stuck at the cap of {limit}")
        yield Effect("bonus saved", SAVED_BONUS_WORTH * len(full), "full", [merit], without=change)
