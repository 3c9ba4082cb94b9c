"""The coloured merchants that a Lydia turn leaves at the gates, for whoever goes there next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import fmean
from typing import TypeAlias

from solver._games.explainer import Effect, Spot
from solver._games.lydia.board import COLOURS, Player
from solver._games.lydia.counterfactuals import gates_as_in
from solver._games.lydia.effects.comparing import BONUS_WORTH, GOOD_WORTH, leaves_other_gates
from solver._games.lydia.pieces import place_words
from solver._games.lydia.turns import GateOffer, Turn, best_offer, can_end_game, gate_at
from solver._games.lydia.wording import bonus_words, merchant_name
from solver._games.sentences import phrase, seat_name

RIVALS_GOOD_WORTH = 1.2 * GOOD_WORTH
CARD_AT_GATE_WORTH = 0.04  # for each card more than the rival has that pays there

Offers: TypeAlias = Sequence[GateOffer]  # the best for each merchant in the next player's bag


def gate_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """What comes of the merchants that this turn leaves at the gates."""
    if leaves_other_gates(this, other):
        rival = this.rivals[0]
        ours, theirs = (
            [best_offer(t.game, t.end, rival.seat, m) for m in rival.bag] for t in (this, other)
        )
        yield _rivals_bonuses(this, other, ours, theirs)
        yield _rivals_income(this, other, ours, theirs)
        yield from _own_gate(this, other)


def _rivals_bonuses(this: Turn, other: Turn, offers: Offers, others: Offers) -> Effect:
    rival, pairs = this.rivals[0], zip(offers, others, strict=True)
    more, less = max(pairs, key=lambda pair: pair[0].bonuses - pair[1].bonuses)
    name, gate, extra = seat_name(rival.seat), place_words(more.gate), more.bonuses - less.bonuses
    faults = []
    if extra > 0 and gate_at(this.end, more.gate) != gate_at(other.end, more.gate):
        left = this.end.target - rival.developed
        if less.bonuses < left <= more.bonuses and can_end_game(this.end, rival):
            bonuses = bonus_words(more.bonuses)
            faults.append(phrase("lets {} end the game with {} at {}", name, bonuses, gate))
        gain = "an extra bonus" if extra == 1 else f"{extra} extra bonuses"
        merchant = merchant_name(more.merchant)
        faults.append(phrase("lets {} earn {} at {} with a {}", name, gain, gate, merchant))
    return Effect(
        "rival's bonuses",
        -BONUS_WORTH * fmean(offer.bonuses for offer in offers),
        "gives",
        fault=faults,
        without=gates_as_in(other),
        rival=rival.seat,
        spots=(Spot("gate", more.gate),),
    )


def _rivals_income(this: Turn, other: Turn, offers: Offers, others: Offers) -> Effect:
    """The merchant that this turn leaves at a gate is one more good for the next player."""
    rival, place, merchant = this.rivals[0], this.place, this.start.drawn
    worth = -RIVALS_GOOD_WORTH * fmean(offer.goods for offer in offers)
    effect = Effect("rival's income", worth, "gives", without=gates_as_in(other), rival=rival.seat)
    if place not in COLOURS or merchant not in COLOURS:
        return effect
    here, there = (gate_at(turn.end, place).merchants.count(merchant) for turn in (this, other))
    pairs = zip(offers, others, strict=True)
    if here <= there or not any(a.gate == place and a.goods > b.goods for a, b in pairs):
        return effect
    parts = merchant_name(merchant), place_words(place), seat_name(rival.seat), merchant
    fault = phrase("leaves a {} at {}, a good gate for {}, who then collects an extra {}", *parts)
    return replace(effect, fault=[fault], spots=(Spot("gate", place),))


def _own_gate(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn leaves its merchant where more of the mover's cards pay than the rival's."""

    def cards_at(player: Player, place: str | None) -> int:
        return sum(place in card.gates for card in player.cards if len(card.gates) < len(COLOURS))

    place, merchant, rival = this.place, this.start.drawn, this.rivals[0]
    if place in COLOURS and other.place in COLOURS and merchant in COLOURS:
        lead = cards_at(this.player, place) - cards_at(rival, place)
        stays = merchant in gate_at(this.end, place).merchants
        template = "leaves a {} at a gate that suits {}'s cards better than {}'s"
        parts = merchant_name(merchant), seat_name(this.seat), seat_name(rival.seat)
        yield Effect(
            "own gate",
            CARD_AT_GATE_WORTH * lead * stays,
            "holdings",
            [phrase(template, *parts)] * (lead > 0 and stays),
            without=gates_as_in(other),
            spots=(Spot("gate", place),),
        )
