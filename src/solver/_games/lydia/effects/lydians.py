"""The Lydians that a turn leaves at the gates, where the mover and its rivals can then convert."""

from collections.abc import Iterator
from statistics import median_high
from typing import NamedTuple

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.lydia.board import COLOURS, Merchant, Player
from solver._games.lydia.counterfactuals import gates_as_in, goods_as_in
from solver._games.lydia.effects.comparing import (
    GOOD_WORTH,
    NOTABLE_GOODS,
    leaves_other_gates,
    new_card_words,
)
from solver._games.lydia.turns import Turn, cards_paying, gate_at, is_about_to_end, lydian_gates
from solver._games.lydia.wording import merchant_name
from solver._games.sentences import phrase, seat_name

PLAIN_INCOME = 2  # of a gate's colour, without the help of cards


def own_lydian_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn leaves a Lydian, or converts, at a gate where the mover collects much."""
    player, who = this.player, seat_name(this.seat)
    # A Lydian from the bag converts at any gate, so it gains nothing from one that stands.
    if not (merchants := [each for each in player.bag if each in COLOURS]):
        return
    for colour in COLOURS:
        is_left = colour in lydian_gates(this.end) and colour not in lydian_gates(other.end)
        if not is_left and not this.converted == colour != other.converted:
            continue
        merchant = max(merchants, key=lambda each: _income_at(this, player, colour, each))
        income = _income_at(this, player, colour, merchant)
        gain = f"{min(income, this.end.resource_limit)} {colour} with a {merchant_name(merchant)}"
        collect = phrase("{} can then collect {}", who, gain)
        collect += phrase(new_card_words(this, merchant, colour, [colour]))
        if is_left:
            template = "leaves a Lydian at the {} gate, where {}, and convert it"
        else:
            template = "makes coins from {}, and at that gate {}"
        merit = phrase(template, colour, collect)
        # The best draw and a usual one, beyond what any gate gives.
        extra = income + _usual_income(this, player, colour) - 2 * PLAIN_INCOME
        yield Effect(
            ("own Lydian", colour),
            (0.35 if is_left else 0.15) * extra,
            "holdings",
            [merit] * (income > NOTABLE_GOODS and this.start.phase != "convert"),
            also=phrase("leaves a Lydian where {} can keep converting {}", who, colour) * is_left,
            without=gates_as_in(other) if is_left else goods_as_in(other, COLOURS),
            spots=(Spot("gate", colour),),
        )


class _Conversion(NamedTuple):
    """The most that a rival can convert next turn, at a gate where a Lydian stands."""

    amount: int = 0
    colour: str = ""
    income: int = 0  # that it usually collects there first


def rivals_coins_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What the next player can convert, at the gates where this turn leaves a Lydian."""
    if not leaves_other_gates(this, other):
        return
    rival = this.rivals[0]
    here, there = _best_conversion(this, rival), _best_conversion(other, rival)
    name, merit = seat_name(rival.seat), []
    if there.colour and not here.colour and this.place in lydian_gates(this.start):
        template = "clears the only Lydian from the gates, so {} cannot convert without placing one"
        merit.append(phrase(template, name))
    if this.place == there.colour and there.amount - here.amount >= NOTABLE_GOODS:
        template = "clears the Lydian from the {} gate, where {} could turn {} into coins"
        merit.append(phrase(template, there.colour, name, there.colour))
    leaves = phrase("leaves a Lydian at the {} gate, where {} can", here.colour, name)
    gifts = bool(here.colour) + _frees_colour(this, here, there)  # a way to coins, and a bonus
    yield Effect(
        "rival's coins",
        -GOOD_WORTH * here.amount - 0.6 * gifts - GOOD_WORTH * here.income,
        "gives",
        merit,
        fault=[phrase("{} {}", leaves, use) for use in _rivals_uses(this, here, there)],
        without=gates_as_in(other),
        rival=rival.seat,
        spots=(Spot("gate", here.colour or there.colour),),
    )


def _rivals_uses(this: Turn, here: _Conversion, there: _Conversion) -> list[Phrase]:
    """What the next player can do with this turn's Lydian, the fullest wording first."""
    rival, (amount, colour, income) = this.rivals[0], here
    if amount < NOTABLE_GOODS or colour == there.colour:  # or both turns leave that Lydian
        return []
    if there.amount >= max(amount - 1, NOTABLE_GOODS):  # then only the income tells the gates apart
        is_richer = income >= NOTABLE_GOODS and income > there.income
        return [phrase(f"collect {income} {colour} a visit to convert")] if is_richer else []
    turning = f"collect {colour} and turn {amount} into coins"
    freeing = f"fill {colour} for a bonus, turn it into coins, and fill it again"
    if rival.goods[colour] == amount:
        turning = f"turn {amount} {colour} into coins"
        freeing = f"turn a full {amount} {colour} into coins, and refill it for a bonus"
    if is_about_to_end(this.end, rival):
        ending = "{}. They score if {} ends the game, now 1 development away"
        return [phrase(ending, turning, seat_name(rival.seat)), phrase(turning)]
    uses = [freeing, turning] if _frees_colour(this, here, there) else [turning]
    return [phrase(use) for use in uses]


def _frees_colour(this: Turn, here: _Conversion, there: _Conversion) -> bool:
    """A colour at the limit earns no bonus until some of it is converted or spent."""
    return here.amount == this.end.resource_limit > there.amount and not this.end.trigger


def _best_conversion(turn: Turn, rival: Player) -> _Conversion:
    incomes = {colour: _usual_income(turn, rival, colour) for colour in lydian_gates(turn.end)}
    limit = turn.end.resource_limit
    choices = (_Conversion(min(rival.goods[c] + n, limit), c, n) for c, n in incomes.items())
    return max(choices, default=_Conversion())


def _income_at(turn: Turn, player: Player, colour: str, merchant: Merchant) -> int:
    """Of the gate's own colour, after the turn."""
    pay = sum(card.pays[colour] for card in cards_paying(player, merchant, colour))
    return 1 + gate_at(turn.end, colour).merchants.count(colour) + (merchant == colour) + pay


def _usual_income(turn: Turn, player: Player, colour: str) -> int:
    """What at least half of the player's merchants would collect. A Lydian can convert anywhere."""
    merchants = [merchant for merchant in player.bag if merchant != "lydian"]
    return median_high([_income_at(turn, player, colour, each) for each in merchants] or [0])
