"""What a Splendor card gains for the mover: points, a bonus, and a step to a noble."""

from collections.abc import Iterator

from solver._games.explainer import Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import Card, Noble, buyable_cards, face_up_cards, known_cards
from solver._games.splendor.effects.card_worth import (
    demand_clause,
    is_only_bonus,
    noble_progress,
    nobles_helped,
)
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import (
    BONUS_WORTH,
    affordable_cards,
    cards_short,
    fastest_finishes,
    noble_with,
)
from solver._text import plural

# Factors for what a purchase scores with its bonus, and for its progress towards the nobles.
PURCHASE_FACTOR, NOBLE_FACTOR = 0.5, 1.5
# In points: two purchases in a row, besides what they score, and each token that they cost.
PAIR_WORTH, PAIR_TOKEN_WORTH = 9, 0.75
DEMAND_WORTH = 0.12  # for each noble or scoring card that needs a bonus
SECURED_BONUS_WORTH = 0.3  # of reserving a bonus that is in demand
WRONG_ORDER_COST = 0.15  # of buying a reserved card before a face-up one


def purchase_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """What the move scores, and whether that could wait."""
    if not (card := this.bought):
        return
    if (noble := this.move.noble) and noble != other.move.noble:
        yield from _noble_won_first(this, noble)
    if card in known_cards(this.before) and other.bought in face_up_cards(this.start):
        fault = [phrase("can wait, as that card is safe in hand")]
        without = this.changes.secured(other.bought)
        yield Effect("order", -WRONG_ORDER_COST, "race", fault=fault, without=without)
    gain = f"scores {plural(this.gain, 'point')}" if this.gain else f"adds a {card.bonus} bonus"
    contrast = phrase(f"scores only {this.gain}" if this.gain else "scores none")
    yield Effect(
        "purchase",
        PURCHASE_FACTOR * (this.gain + BONUS_WORTH),
        merit=_purchase_words(this, card, gain) * (this.gain > other.gain or not other.bought),
        also=() if this.gain else phrase(gain),
        contrast=contrast if other.gain else (),
        concession=phrase(f"{gain} with a noble" if noble else gain),
        can_wait=_can_wait_words(this, other, card),
        without=this.changes.mover_with(points=other.mover.points, bonuses=other.mover.bonuses),
        count=this.gain,
    )


def _purchase_words(this: Outcome, card: Card, gain: str) -> list[Phrase]:
    if noble := this.move.noble:
        return [phrase("brings {}, and {} in all", this.noble(noble), gain)]
    price = this.move.payment.total
    cost = f"for {plural(price, 'token')}" if price else "for free"
    if this.gain:
        return [phrase(f"{gain} {cost}")]
    discount = phrase(f"makes {card.bonus} cheaper from now on, {cost}")
    if demand := demand_clause(this.start, this.before, card):
        return [phrase(f"{gain} {cost}, and {demand}"), discount]
    return [discount]


def _can_wait_words(this: Outcome, other: Outcome, card: Card) -> Phrase:
    """Why what the purchase gains can still be had after the other move."""
    if card in known_cards(other.mover) and card in known_cards(this.before):
        return phrase("its card is safe in hand")
    is_safe = all(rival.shortfall(card) for rival in other.rivals)
    if other.bought != card and other.buys(card, this.mover) and is_safe:
        return phrase("{} can make that purchase later", this.who)
    if this.move.noble and _noble_can_wait(other, this.move.noble, card):
        return phrase("another card can bring that noble")
    return []


def _noble_won_first(this: Outcome, noble: Noble) -> Iterator[Effect]:
    rival = min(this.rivals, key=lambda each: cards_short(each, noble))
    if cards_short(rival, noble) == 1:
        template = "gets {} before {}, who is 1 card from it"
        merit = [phrase(template, this.noble(noble), seat_name(rival.seat))]
        without = this.changes.mover_with(points=this.before.points)
        yield Effect("noble won", noble.points, "race", merit, without=without, rival=rival.seat)


def _noble_can_wait(this: Outcome, noble: Noble, skipped: Card) -> bool:
    """Whether no rival is a card from the noble, and the mover can afford another way to it."""
    mover, is_safe = this.mover, all(cards_short(rival, noble) > 1 for rival in this.rivals)
    cards = (c for c in affordable_cards(this.board, mover) if c != skipped)
    return is_safe and any(noble_with(this.board.nobles, mover, card) == noble for card in cards)


def both_cards_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Each move buys a card. Whether the other card can follow, and at what price."""
    first, second = this.bought, other.bought
    if not first or not second or first == second:
        return
    if any(fastest_finishes(each.board, each.mover, 1) for each in (this, other)):
        return  # the count to the target says it better
    if short := this.mover.shortfall(second):
        lack = phrase("leaves {} {} short of the other", this.who, plural(short, "token"))
        yield Effect("both cards", 0, contrast=phrase("first {}", lack))
        return
    name, spent = this.card(second), this.move.payment.total + this.mover.payment(second).total
    merit, also = phrase("still leaves enough for {} next turn", name), []
    if not other.mover.shortfall(first):  # either order works, so only the price differs
        also = phrase("makes {} cheaper", name)
        merit = phrase("first {}, so the two cost {} in all", also, plural(spent, "token"))
    is_shown = other.buys(first, this.mover) or this.buys(second, this.mover)
    worth = first.points + second.points + PAIR_WORTH - PAIR_TOKEN_WORTH * spent
    told, dearer = [merit] * is_shown, phrase(f"makes the two cost {spent} if it comes first")
    without = this.changes.mover_with(tokens=this.mover.tokens)
    yield Effect("both cards", worth, "chain", told, also=also, contrast=dearer, without=without)


def noble_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The bonus is a step to a noble. It is a race if a rival is about as near."""
    if not (card := this.bought) or this.move.noble:
        return
    helped, mover = nobles_helped(this.start, this.before, card.bonus), this.mover
    nearer = [n for n in helped if cards_short(mover, n) < cards_short(other.mover, n)]
    merit: list[Phrase] = []
    contested = False
    if nearer:
        noble, short = nearer[0], cards_short(mover, nearer[0])
        bonus = f"a {card.bonus} bonus"
        if is_only_bonus(this.start, this.before, card):
            bonus = f"the only {card.bonus} bonus on offer"
        left = phrase("{} {} from {}", this.who, plural(short, "card"), this.noble(noble))
        merit = [phrase("adds {}, leaving {}", bonus, left)]
        rival = min(this.rivals, key=lambda each: cards_short(each, noble))
        if contested := 0 < cards_short(rival, noble) <= short + 1:
            race = seat_name(rival.seat), str(cards_short(rival, noble))
            merit.insert(0, phrase("{}. {} is {} from it", merit[0], *race))
        elif len(nearer) > 1:
            merit.insert(0, phrase("{}, and nearer to a second noble", merit[0]))
    worth = NOBLE_FACTOR * noble_progress(this.start, this.before, card.bonus)
    without = this.changes.without_nobles(nearer)
    yield Effect("nobles", worth, "race" if contested else "nears", merit, without=without)


def bonus_demand_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Each move buys a card. For how many nobles and scoring cards its colour is lacking."""
    if not this.bought or not other.bought:
        return
    colour, bought = this.bought.bonus, (this.bought, other.bought)
    cards = (c for c in buyable_cards(this.start, this.before) if c.points and c not in bought)
    missing, colours = [this.before.missing(card) for card in cards], (colour, other.bought.bonus)
    count, other_count = (sum(bool(each[c]) for each in missing) for c in colours)
    lacks = [noble.needs - this.before.bonuses for noble in this.start.nobles]
    nobles, other_nobles = (sum(bool(lack[c]) for lack in lacks) for c in colours)
    uses = ["nobles"] * (nobles > other_nobles) + ["scoring cards"] * (count > other_count)
    template = "adds a {} bonus, which {} needs for more {} than {}"
    merit = [phrase(template, colour, this.who, joined(uses), colours[1])] if uses else []
    without = this.changes.mover_with(bonuses=other.mover.bonuses)
    yield Effect("bonus demand", DEMAND_WORTH * (count + nobles), merit=merit, without=without)


def bonus_secured_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """A small card is reserved for its bonus, which the other move does not get."""
    card, left = this.move.card, other.move.card
    if not card or this.bought or (left and left.bonus == card.bonus):
        return
    if demand := demand_clause(this.start, this.before, card):
        scarce = "the only" if is_only_bonus(this.start, this.before, card) else "a"
        merit = phrase(f"secures {scarce} {card.bonus} bonus, and {demand}")
        without = this.changes.dull(card)
        yield Effect("bonus secured", SECURED_BONUS_WORTH, "nears", [merit], without=without)
