"""What a Splendor move costs: tokens, and room under the limits on tokens and reserved cards."""

from collections.abc import Iterator

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import (
    Card,
    buyable_cards,
    known_cards,
)
from solver._games.splendor.effects.card_worth import (
    GOLD_WORTH,
    NEAR_TOKENS,
    NOTABLE_PRICE,
    TOKEN_WORTH,
    gains_gold,
    gold_wordings,
)
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import (
    fastest_finishes,
)
from solver._text import plural

BLIND_SHORTFALL = 6  # what an unseen card is taken to lack


def token_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The tokens in hand after the move."""
    tokens, gained = this.mover.tokens, this.mover.tokens.total - this.before.tokens.total
    gain, fault = _gain_words(this, other), _price_words(this, other)
    merits, also = [gain] * bool(gain), gain
    if card := _card_within_reach(this, other):
        short = this.mover.shortfall(card)
        is_nearer = short < this.before.shortfall(card)
        if not short:
            leaves = phrase("{} {} able to afford", "leaves" if is_nearer else "keeps", this.who)
        elif is_nearer:
            leaves = phrase("puts {} within {} of", this.who, plural(short, "token"))
        else:
            leaves = phrase("keeps {} just {} short of", this.who, plural(short, "token"))
        use = phrase("{} {}", leaves, "it" if card == this.move.card else this.card(card))
        if short and other.mover.shortfall(card) > short + 1:
            use = phrase("{} rather than {}", use, str(other.mover.shortfall(card)))
        is_by_gold = gains_gold(this, other) and is_nearer
        means = merits or [phrase(gold) for gold in gold_wordings(this, card) if is_by_gold]
        merits = [*(phrase("{}, which {}", each, use) for each in means), *merits] or [use]
        also = gain or phrase(
            "{} {}{}", leaves, this.card(card), ", thanks to the gold" * is_by_gold
        )
    elif savings := _savings_words(this, other):
        merits.insert(0, savings)
    elif other.bought and not this.bought and not gain:
        merits = _stock_words(this, other)
    yield Effect(
        "tokens",
        TOKEN_WORTH * tokens.total + (GOLD_WORTH - TOKEN_WORTH) * tokens.gold,
        "waste" if fault or this.bought else "holdings",
        merits,
        also=also,
        fault=fault,
        contrast=phrase("gains only {}", str(gained)) * (0 < gained < other.move.gems.total),
        without=this.changes.mover_with(tokens=other.mover.tokens),
        count=tokens.total,
        spots=(Spot("hand", "", this.mover.seat),),
    )


def _gain_words(this: Outcome, other: Outcome) -> Phrase:
    """What the move gains or saves, unless the other move's price is the plainer way to say it."""
    move, tokens, price = this.move, this.mover.tokens, this.move.payment.total
    if this.bought and other.move.payment.total - price >= NOTABLE_PRICE:
        return phrase(f"spends only {plural(price, 'token')}" if price else "is free")
    if this.bought and other.move.payment.gold > move.payment.gold == 0:
        return phrase("spends no gold")
    if other.bought and other.bought != move.card:
        return []
    if gains_gold(this, other):
        return phrase("{}brings a gold", "keeps the card for later and " * bool(other.bought))
    if move.action == "take" and tokens.total > other.mover.tokens.total:
        return phrase("gains {}", plural(tokens.total - this.before.tokens.total, "token"))
    return []


def _card_within_reach(this: Outcome, other: Outcome) -> Card | None:
    """The scoring card that the mover's extra tokens are for: one that the line buys, if any."""
    mover, others = this.mover, buyable_cards(other.board, other.mover)
    if fastest_finishes(this.board, mover):  # the count to the target says it better
        return None

    def promise(card: Card) -> float:
        gain = this.chance(card, mover) - other.chance(card, mover) / 2 + this.buys(card, mover)
        return card.points * gain * (other.mover.shortfall(card) - mover.shortfall(card))

    cards = [
        card
        for card in buyable_cards(this.board, mover)
        if card.points and card in others and not this.rival_taking(card)
        if this.aims_at(card) or (card == this.move.card and not mover.shortfall(card))
        if mover.shortfall(card) < min(other.mover.shortfall(card), NEAR_TOKENS + 1)
        if this.buys(card, mover) or card.points > 1
    ]
    bought = [card for card in cards if this.buys(card, mover)]
    cards = bought or [card for card in cards if mover.shortfall(card) < NEAR_TOKENS]
    return max(cards, key=lambda card: (card == this.move.card, promise(card)), default=None)


def _savings_words(this: Outcome, other: Outcome) -> Phrase:
    """The colours that only this move collects for the scoring cards in the mover's hand."""
    extra = (this.mover.tokens - other.mover.tokens, this.move.gems)
    cards = [
        card
        for card in known_cards(this.before)
        if card.points > 1 and card != other.bought and this.aims_at(card)
        if this.mover.shortfall(card) < other.mover.shortfall(card)
    ]
    colours = [
        colour
        for colour in COLOURS[:-1]
        if all(tokens[colour] for tokens in extra)
        if any(other.mover.missing(card)[colour] for card in cards)
    ]
    if not colours:
        return []
    goal = this.card(cards[0]) if len(cards) == 1 else f"{len(cards)} reserved cards"
    is_all = len(colours) == this.move.gems.total > 1
    what = phrase("colours that") if is_all else phrase("{}, which", joined(colours))
    return phrase("collects {} {} needs for {}", what, this.who, goal)


def _stock_words(this: Outcome, other: Outcome) -> list[Phrase]:
    """For a move that collects, where the other buys."""
    if gains_gold(this, other):
        keeps = phrase(" and keeps {}'s tokens", this.who) * bool(other.move.payment)
        return [phrase("brings a gold{}", keeps * (not this.move.returned))]
    held, left = this.mover.tokens.total, other.mover.tokens.total
    words = phrase("leaves {} with {} rather than {}", this.who, plural(held, "token"), str(left))
    return [words] * (held - left >= NOTABLE_PRICE)


def _price_words(this: Outcome, other: Outcome) -> list[Phrase]:
    """What the move pays or gives up beyond what the other does."""
    payment, held = this.move.payment, this.before.tokens.total
    if this.move.returned.gold > other.move.returned.gold:
        return [phrase("gives up a gold, which can stand for any colour")]
    empty = [c for c in COLOURS[:-1] if payment[c] and not other.board.bank[c] + this.start.bank[c]]
    spends = f"spends {plural(payment.total, 'token')}"
    gained = other.mover.tokens - this.before.tokens
    net = other.mover.tokens.total - held  # less what goes back at the limit
    forgone = "a gold" if gained.gold else plural(net, "token") * (net > 0)
    if payment.gold > other.move.payment.gold:
        is_all_gold = payment.gold == payment.total
        spends = (
            f"spends {payment.gold} gold"
            if is_all_gold
            else f"{spends}, including {payment.gold} gold"
        )
    elif this.bought and not payment and forgone:
        turn = phrase("uses a turn that could bring {}", forgone)
        can_wait = other.buys(this.bought, this.mover) or this.bought in known_cards(this.before)
        return [phrase("{}, and the free card can wait", turn), turn] if can_wait else [turn]
    elif payment.total <= other.move.payment.total:
        return []
    elif 2 * payment.total > held > payment.total and not empty:
        spends = f"spends {payment.total} of the {held} tokens in hand"
    elif payment.total < NOTABLE_PRICE and forgone:
        spends += f" instead of gaining {forgone if gained.gold else net}"
    elif other.bought and not empty:
        spends += f" rather than {other.move.payment.total or 'none'}"
    if not empty:
        return [phrase(spends)]
    piles = phrase("the empty {} pile{}", joined(empty), "s" * (len(empty) > 1))
    rival = seat_name(this.rivals[0].seat)
    return [
        phrase("{}{} and refills {} for {}", spends, "," * (len(spends.split()) > 3), piles, rival),
        phrase("refills {} for {}", piles, rival),
    ]


def token_limit_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Tokens that go back are no drawback if the move still collects more than the other."""
    nets_more = not other.bought and this.mover.tokens.total > other.mover.tokens.total
    if (count := this.move.returned.total) > other.move.returned.total and not nets_more:
        limit = this.board.token_limit
        yield Effect(
            "token limit",
            -2 * TOKEN_WORTH * (count - other.move.returned.total),
            "full",
            fault=[phrase(f"goes over the limit of {limit} tokens, so {count} must go back")],
            without=this.changes.mover_with(tokens=other.mover.tokens),
            spots=(Spot("hand", "", this.mover.seat),),
        )


def hand_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """A reserve uses a place in the hand, which is a loss if the card is far off or unknown."""
    held, limit = len(this.before.reserved), this.board.hand_limit
    if len(this.mover.reserved) < len(other.mover.reserved) == held == limit:
        merit = [phrase("frees a place in {}'s full hand, for a block or a gold", this.who)]
        yield Effect("place freed", 0.9, "full", merit, without=this.changes.with_full_hand)
    if this.move.action != "reserve" or this.move.card == other.move.card is not None:
        return
    card, is_full = this.move.card, len(this.mover.reserved) == this.board.hand_limit
    short = this.mover.shortfall(card) if card else BLIND_SHORTFALL
    place = "the last place" if is_full else "a place"
    what = f"a card that is still {plural(short, 'token')} away" if card else "an unknown card"
    fault = [phrase("fills {} in {}'s hand with {}", place, this.who, what)]
    if other.move.action == "reserve":  # both moves use up a place
        fault = [phrase("only gets {} {}", this.who, what)]
    if short <= NEAR_TOKENS - 1:
        last = phrase("fills {}'s hand, leaving no reserve for a block or a gold", this.who)
        if card and not this.before.shortfall(card) and not other.rival_taking(card):
            last = phrase("fills the hand with a card that {} can already afford", this.who)
        fault = [last] * (is_full and other.move.action != "reserve")
    yield Effect(
        "hand",
        -0.15 * short - 0.4 * is_full,
        "full" if is_full else "waste" if card else "gamble",
        fault=fault,
        without=this.changes.without_new_reserve(),
        spots=(Spot("hand", "", this.mover.seat),),
    )
