"""The coins that a Lydia turn makes, keeps or spends. coin_uses.py says what they are for."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import Change, Effect, Phrase
from solver._games.lydia.counterfactuals import card_as_in, coins_at_most, goods_as_in
from solver._games.lydia.effects.coin_uses import CoinUse, coin_use
from solver._games.lydia.effects.comparing import (
    COIN_WORTH,
    NOTABLE_GOODS,
    goods_spots,
    lets,
    shared_conversion,
    tells_bonus_with_coins,
)
from solver._games.lydia.pieces import goods_words
from solver._games.lydia.turns import Turn, gate_offers, same_gain
from solver._games.lydia.wording import bonus_words, offer_words
from solver._games.sentences import phrase, seat_name
from solver._text import plural


def coin_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    coins, before = this.player.goods.coin, this.before.goods.coin
    spent = sum(move.payment.coin for move in this.card_moves)
    # Coins that were spent on cards count in full against new coins, but not against saved ones.
    spent_worth = spent if other.player.goods.coin > before else spent / 2
    effect = Effect(
        "coins",
        COIN_WORTH * (coins + spent_worth),
        "holdings",
        contrast=_shortage(this, other, spent),
        concession=phrase("ends with {}", plural(coins, "coin")) * (coins > before),
        without=_without_coins(this, other),
        count=coins,
        spots=goods_spots(this, ["coin"]),
    )
    # What the mover could afford already is no gain.
    fewer = max(other.most_coins, before) if coins > before else other.most_coins
    if shared_conversion(this, other) or coins <= fewer:
        yield effect
    else:
        yield _with_merit(effect, this, other, coin_use(this, other, fewer))


def coins_spent_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn starts by paying coins for a card that the other turn does without."""
    move, coins, kept = this.first, this.player.goods.coin, other.player.goods.coin
    if not move.card or not move.payment.coin or other.makes(move) or other.end.trigger:
        return
    if move.action == "develop" and move.card.cost.coin:
        spent = plural(move.payment.coin, "coin")
        fault = phrase(f"spends {spent} on what a later bonus could do free")
        change = card_as_in(other, move.card)
        yield Effect("paid development", -1, "waste", fault=[fault], without=change)
    if kept - coins >= NOTABLE_GOODS:
        left = f"{plural(coins, 'coin') if coins else 'no coins'} for later cards"
        yield Effect(
            "coins spent",
            -0.3,
            "waste",
            fault=[phrase(f"leaves {left}, rather than {kept}")],
            without=goods_as_in(other, ["coin"]),
            spots=goods_spots(this, ["coin"]),
        )


def _with_merit(effect: Effect, this: Turn, other: Turn, use: CoinUse | None) -> Effect:
    """It tells the coins, their use, and that the converted colour comes back."""
    gain, refills = _gain(this, other, is_brief=bool(use)), _refills(this)
    coins = this.player.goods.coin
    is_gain = coins > this.before.goods.coin
    also = lets(this, f"reach {plural(coins, 'coin')}") * is_gain
    if not use and this.first.card and same_gain(this.first, other.first):
        return replace(effect, merit=[phrase("keeps a coin, which can stand for any resource")])
    if not use:
        plain = [*(phrase("{}. {}", gain, refill) for refill in refills), gain]
        return replace(effect, merit=plain * is_gain, also=also)
    uses = [phrase("{}, {}", gain, each) for each in (use.words, use.brief) if each]
    merit = [*(phrase("{}. {}", each, refill) for each in uses for refill in refills), *uses]
    is_for_card = use.is_shown and any(span.prize for span in use.words)
    return replace(
        effect,
        worth=effect.worth + use.worth,
        kind="nears" if is_for_card else effect.kind,
        merit=merit,
        also=also,
    )


def _without_coins(this: Turn, other: Turn) -> Change:
    """Against a visit to the fountain only the gain goes, as the visit has cards for its coins."""
    converted = [this.converted] if this.converted else []
    if other.place != "fountain":
        return goods_as_in(other, ["coin", *converted])
    restore, cap = goods_as_in(other, converted), coins_at_most(this, this.before.goods.coin)
    return lambda state: cap(restore(state))


def _shortage(this: Turn, other: Turn, spent: int) -> Phrase:
    """The answer to the other turn's coins."""
    coins, convert = this.player.goods.coin, this.move("convert")
    if spent:
        return phrase(f"spends {plural(spent, 'coin')}, leaving {coins or 'none'}")
    left = f"leaves only {plural(coins, 'coin')}" if coins else "leaves no coins"
    if convert and this.most_coins > coins:
        left += f" ({this.most_coins} at most)"
    return phrase(left)


def _gain(this: Turn, other: Turn, *, is_brief: bool) -> Phrase:
    """Such as "brings p1 to 5 coins"."""
    coins, who = this.player.goods.coin, seat_name(this.seat)
    count, earned = plural(coins, "coin"), bonus_words(len(this.filled))
    if this.first.action == "convert" and this.converted:
        return phrase("brings {} to {}", who, count)
    if this.converted:
        converting = lets(this, f"convert {goods_words(this.conversion)} to reach {count}")
        if len(this.filled) > len(other.filled) and tells_bonus_with_coins(this, other):
            reach = lets(this, f"reach {count}") if is_brief else converting
            return phrase("earns {} and {}", earned, reach)
        return converting
    steps = this.start.track[this.before.influence + 1 : this.player.influence + 1]
    if this.filled and any(step.coins for step in steps):
        return lets(this, f"reach {count} with the help of influence")
    if coins <= this.before.goods.coin:
        return phrase(f"keeps {count}")
    if this.is_settled:
        return phrase("brings {} to {}", who, count)
    return lets(this, f"end with {count}")


def _refills(turn: Turn) -> list[str]:
    """Sentences on how the next turn can bring the converted colour back to the limit."""
    colour = turn.converted
    # After another first move, the same refill may well be open to the other turn too.
    if not colour or turn.first.action != "convert":
        return []
    for merchant in dict.fromkeys(turn.player.bag):
        for offer in gate_offers(turn.game, turn.end, turn.seat, merchant):
            if colour in offer.filled:
                where = offer_words(offer).removeprefix("a ")
                soon = f"{colour.capitalize()} can be refilled next turn"
                return [f"A {where} can still refill {colour} for a bonus", soon]
    return []
