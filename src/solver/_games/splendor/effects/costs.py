"""What a Splendor move costs: tokens, and room under the limits on tokens and reserved cards."""

from collections.abc import Iterator
from dataclasses import replace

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
    reach_worth,
)
from solver._games.splendor.effects.piles import pile_effects
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.outcome import Outcome
from solver._text import plural

BLIND_SHORTFALL = 6  # what an unseen card is taken to lack
SAVINGS_WORTH, CHOICE_WORTH = 0.12, 0.08  # in points; the second is for each affordable card


def token_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The tokens in hand after the move."""
    tokens, gained = this.mover.tokens, this.mover.tokens.total - this.before.tokens.total
    gain, fault = _gain_words(this, other), _price_words(this, other)
    if fault and (need := _need_words(this, other)):
        fault.insert(0, need)
    if fault and this.move.payment.total >= other.move.payment.total + 2:
        fault.append(phrase(f"spends {plural(this.move.payment.total, 'token')}"))
    effect = Effect(
        "tokens",
        TOKEN_WORTH * tokens.total + (GOLD_WORTH - TOKEN_WORTH) * tokens.gold,
        "waste" if fault or this.bought else "holdings",
        [gain] * bool(gain),
        fault=fault,
        contrast=phrase("gains only {}", str(gained)) * (0 < gained < other.move.gems.total),
        without=this.changes.mover_with(tokens=other.mover.tokens),
        count=tokens.total,
        spots=(Spot("hand", "", this.mover.seat),),
    )
    yield effect
    # These say what the tokens do for the better move, if the other move's price is the cause.
    if stock := _stock_words(this, other):
        yield replace(effect, topic="stock", worth=TOKEN_WORTH, merit=[stock], fault=())
    if savings := _savings_words(this, other):
        yield replace(
            effect, topic=("reach", "far"), worth=SAVINGS_WORTH, merit=[savings], fault=()
        )
    count, fewer = _affordable_cards(this), _affordable_cards(other)
    if count >= 2 * fewer + 2 - (fewer > 0):
        template = "leaves {} a choice of {} affordable cards rather than {}"
        merit = [phrase(template, this.who, str(count), str(fewer or "none"))]
        worth = CHOICE_WORTH * min(count - fewer, 3)
        yield replace(effect, topic="choice", worth=worth, merit=merit, fault=())


def gold_saved_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The other move pays gold for a card that would cost less gold a turn later."""
    card, gold = other.bought, other.move.payment.gold
    if not card or card == this.move.card or this.move.gems.gold or this.rival_taking(card):
        return
    if this.mover.shortfall(card):
        return
    if (paid := this.mover.payment(card).gold + this.move.payment.gold) < gold:
        price = "for less gold" if paid else "without spending gold"
        yield Effect(
            ("reach", "cheaper"),
            GOLD_WORTH * (gold - paid) * (1 + 3 * this.buys(card, this.mover)),
            "waste",
            [phrase("lets {} buy {} next turn {}", this.who, this.card(card), price)],
            without=this.changes.mover_with(tokens=other.mover.tokens),
            spots=(Spot("hand", "", this.mover.seat),),
        )


def _affordable_cards(this: Outcome) -> int:
    return sum(not this.mover.shortfall(card) for card in buyable_cards(this.board, this.mover))


def _gain_words(this: Outcome, other: Outcome) -> Phrase:
    """What the move gains, unless the other move's price is the plainer way to say it."""
    move, tokens = this.move, this.mover.tokens
    if other.bought and other.bought != move.card:
        return []
    if gains_gold(this, other):
        return phrase("{}brings a gold", "keeps the card for later and " * bool(other.bought))
    if move.action == "take" and tokens.total > other.mover.tokens.total:
        return phrase("gains {}", plural(tokens.total - this.before.tokens.total, "token"))
    return []


def _savings_words(this: Outcome, other: Outcome) -> Phrase:
    """The colours that only this move collects for a big card that the mover is saving for."""

    def collected(card: Card) -> list[str]:
        gain = other.mover.missing(card) - this.mover.missing(card)
        return [colour for colour in COLOURS[:-1] if this.move.gems[colour] and gain[colour]]

    cards = [
        card
        for card in buyable_cards(this.board, this.mover)
        if card.points > 1 and card != other.bought and this.aims_at(card) and collected(card)
        if NEAR_TOKENS < this.mover.shortfall(card) < other.mover.shortfall(card)
    ]
    if not (card := max(cards, key=lambda each: each.points, default=None)):
        return []
    colours = joined(collected(card))
    more = "more " * any(other.move.gems[colour] for colour in collected(card))
    return phrase("collects {}{}, which {} needs for {}", more, colours, this.who, this.card(card))


def _stock_words(this: Outcome, other: Outcome) -> Phrase:
    """What the move keeps or collects, where the other buys."""
    price, other_price = this.move.payment, other.move.payment
    if this.bought and other_price.total - price.total >= NOTABLE_PRICE:
        return phrase(f"spends only {plural(price.total, 'token')}" if price else "costs nothing")
    if this.bought:
        return phrase("spends no gold") * (other_price.gold > price.gold == 0)
    if not other.bought or _gain_words(this, other):
        return []
    if gains_gold(this, other) and other.move.payment:
        keeps = phrase(" and keeps {}'s tokens", this.who)
        return phrase("brings a gold{}", keeps * (not this.move.returned))
    held, left = this.mover.tokens.total, other.mover.tokens.total
    words = phrase("leaves {} with {} rather than {}", this.who, plural(held, "token"), str(left))
    return words * (held - left >= NOTABLE_PRICE)


def _need_words(this: Outcome, other: Outcome) -> Phrase:
    """The tokens that the move pays although a bigger card needs them."""
    payment, mover, otherwise = this.move.payment, this.mover, other.mover

    def spent(card: Card) -> list[str]:
        lost = mover.missing(card) - otherwise.missing(card)
        return [
            c for c in COLOURS if payment[c] > other.move.payment[c] and (lost[c] or c == "gold")
        ]

    def stake(card: Card) -> float:
        is_aim = other.buys(card, mover) + (card in known_cards(mover))
        return reach_worth(other.board, otherwise, card, otherwise.shortfall(card)) * (1 + is_aim)

    cards = [
        card
        for card in buyable_cards(this.board, mover)
        if this.bought and card.points > max(this.bought.points, 1) and spent(card)
        if card in buyable_cards(other.board, otherwise)
        if otherwise.shortfall(card) <= min(NEAR_TOKENS, mover.shortfall(card) - 2)
        if card in known_cards(mover)
        or other.turn_bought(card, mover) < this.turn_bought(card, mover)
    ]
    if not (card := max(cards, key=stake, default=None)):
        return []
    need = phrase("{} that {} needs for {}", joined(spent(card)), this.who, this.card(card))
    amount = f"{payment.total} tokens, including " * (payment.total > NOTABLE_PRICE + 1)
    return phrase("spends {}{}", amount, need)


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
    if not empty or any(effect.fault for effect in pile_effects(this, other)):
        return [phrase(spends)]
    piles = phrase("the empty {} pile{}", joined(empty), "s" * (len(empty) > 1))
    rival = seat_name(this.rivals[0].seat)
    return [
        phrase("{}{} and refills {} for {}", spends, "," * (len(spends.split()) > 3), piles, rival),
        phrase(spends),
    ]


def token_limit_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Tokens that go back are no drawback if the move still collects more than the other."""
    nets_more = not other.bought and this.mover.tokens.total > other.mover.tokens.total
    if (count := this.move.returned.total) > other.move.returned.total and not nets_more:
        fault = f"goes over the limit of {this.board.token_limit} tokens, so {count} must go back"
        if other.move.returned:
            fault = f"must give back {count} tokens rather than {other.move.returned.total}"
        yield Effect(
            "token limit",
            -2 * TOKEN_WORTH * (count - other.move.returned.total),
            "full",
            fault=[phrase(fault)],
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
    if card and card in (move.card for move in other.later_moves(other.mover)):
        fault = [phrase("can wait a turn")] * (other.move.action == "take")
        short = 1
    yield Effect(
        "hand",
        -0.15 * short - 0.4 * is_full,
        "full" if is_full else "waste" if card else "gamble",
        fault=fault,
        without=this.changes.without_new_reserve(),
        spots=(Spot("hand", "", this.mover.seat),),
    )
