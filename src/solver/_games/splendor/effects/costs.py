"""What a Splendor move costs: tokens, and room under the limits on tokens and reserved cards."""

from collections.abc import Iterator
from statistics import median_high

from solver._games.explainer import CauseKind, Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import Card, buyable_cards, known_cards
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
from solver._games.splendor.prizes import GEM_COLOURS
from solver._text import plural

# In points: each token that a reserved card lacks, the last place in the hand, and freeing one.
SHORTFALL_COST, LAST_PLACE_COST, FREED_PLACE_WORTH = 0.15, 0.4, 0.9
RETURN_COST = 2 * TOKEN_WORTH  # of each token that goes back


def tokens_effect(this: Outcome, other: Outcome) -> Effect:
    """The tokens in hand after the move."""
    tokens, gain, fault = this.mover.tokens, _gain_words(this, other), _price_words(this, other)
    if fault and this.bought and (need := _need_words(this, other, this.bought)):
        fault.insert(0, need)
    if fault and this.move.payment.total >= other.move.payment.total + 2:
        fault.append(phrase(f"spends {plural(this.move.payment.total, 'token')}"))
    gains_less = 0 < this.token_gain < other.move.gems.total
    return Effect(
        "tokens",
        TOKEN_WORTH * tokens.total + (GOLD_WORTH - TOKEN_WORTH) * tokens.gold,
        "waste" if fault or this.bought else "holdings",
        [gain] if gain else (),
        fault=fault,
        contrast=phrase(f"gains only {this.token_gain}") if gains_less else (),
        without=this.changes.mover_with(tokens=other.mover.tokens),
        count=tokens.total,
        spots=this.hand_spots,
    )


def _gain_words(this: Outcome, other: Outcome) -> Phrase:
    """What the move gains, unless the other move's price is the plainer way to say it."""
    move, tokens = this.move, this.mover.tokens
    if other.bought and other.bought != move.card:
        return []
    if gains_gold(this, other):
        return phrase("{}brings a gold", "keeps the card for later and " * bool(other.bought))
    if move.action == "take" and tokens.total > other.mover.tokens.total:
        return phrase("gains {}", plural(this.token_gain, "token"))
    return []


def _need_words(this: Outcome, other: Outcome, bought: Card) -> Phrase:
    """The tokens that the move pays although a bigger card needs them."""
    payment, mover, otherwise = this.move.payment, this.mover, other.mover

    def spent(card: Card) -> list[str]:
        lost = mover.missing(card) - otherwise.missing(card)
        paid = (colour for colour in COLOURS if payment[colour] > other.move.payment[colour])
        return [colour for colour in paid if lost[colour] or colour == "gold"]

    def is_delayed(card: Card) -> bool:
        is_later = other.turn_bought(card, mover) < this.turn_bought(card, mover)
        is_further = otherwise.shortfall(card) <= min(NEAR_TOKENS, mover.shortfall(card) - 2)
        return is_further and (is_later or card in known_cards(mover))

    def stake(card: Card) -> float:
        is_aim = other.buys(card, mover) + (card in known_cards(mover))
        return reach_worth(other.board, otherwise, card, otherwise.shortfall(card)) * (1 + is_aim)

    left = buyable_cards(other.board, otherwise)
    bigger = (c for c in buyable_cards(this.board, mover) if c.points > max(bought.points, 1))
    cards = [card for card in bigger if card in left and spent(card) and is_delayed(card)]
    if not (card := max(cards, key=stake, default=None)):
        return []
    need = phrase("{} that {} needs for {}", joined(spent(card)), this.who, this.card(card))
    amount = f"{payment.total} tokens, including " * (payment.total > NOTABLE_PRICE + 1)
    return phrase("spends {}{}", amount, need)


def _price_words(this: Outcome, other: Outcome) -> list[Phrase]:
    """What the move pays or gives up beyond what the other does."""
    payment, other_payment = this.move.payment, other.move.payment
    if this.move.returned.gold > other.move.returned.gold:
        return [phrase("gives up a gold, which can stand for any colour")]
    if this.bought and not payment and (forgone := _forgone(other)):
        turn = phrase("uses a turn that could bring {}", forgone)
        can_wait = other.buys(this.bought, this.mover) or this.bought in known_cards(this.before)
        return [phrase("{}, and the free card can wait", turn), turn] if can_wait else [turn]
    if payment.gold <= other_payment.gold and payment.total <= other_payment.total:
        return []
    empty = [c for c in GEM_COLOURS if payment[c] and not other.board.bank[c] + this.start.bank[c]]
    spends = _spending_words(this, other, refills=bool(empty))
    if not empty or any(effect.fault for effect in pile_effects(this, other)):
        return [phrase(spends)]
    piles = phrase("the empty {} pile{}", joined(empty), "s" * (len(empty) > 1))
    comma, rival = "," * (len(spends.split()) > 3), seat_name(this.rivals[0].seat)
    return [phrase("{}{} and refills {} for {}", spends, comma, piles, rival), phrase(spends)]


def _spending_words(this: Outcome, other: Outcome, *, refills: bool) -> str:
    """The payment, with what makes it dear. It is kept short if it `refills` an empty pile."""
    payment, held = this.move.payment, this.before.tokens.total
    spends = f"spends {plural(payment.total, 'token')}"
    if payment.gold > other.move.payment.gold:
        gold = f"{payment.gold} gold"
        is_dearer = payment.total > max(payment.gold, other.move.payment.total)
        return f"{spends}, including {gold}" if is_dearer else f"spends {gold}"
    if 2 * payment.total > held > payment.total and not refills:
        return f"spends {payment.total} of the {held} tokens in hand"
    if payment.total < NOTABLE_PRICE and (forgone := _forgone(other)):
        return f"{spends} instead of gaining {forgone if forgone == 'a gold' else other.token_gain}"
    if other.bought and not refills:
        return f"{spends} rather than {other.move.payment.total or 'none'}"
    return spends


def _forgone(other: Outcome) -> str:
    """What the other move gains, less what goes back at the limit; empty if it is nothing."""
    if other.mover.tokens.gold > other.before.tokens.gold:
        return "a gold"
    return plural(other.token_gain, "token") if other.token_gain > 0 else ""


def token_limit_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Tokens that go back are no drawback if the move still collects more than the other."""
    nets_more = not other.bought and this.mover.tokens.total > other.mover.tokens.total
    if (count := this.move.returned.total) > other.move.returned.total and not nets_more:
        limit = this.board.token_limit
        fault = phrase(f"goes over the limit of {limit} tokens, so {count} must go back")
        if other.move.returned:
            fault = phrase(f"must give back {count} tokens rather than {other.move.returned.total}")
        worth, spots = -RETURN_COST * (count - other.move.returned.total), this.hand_spots
        change = this.changes.mover_with(tokens=other.mover.tokens)
        yield Effect("token limit", worth, "full", fault=[fault], without=change, spots=spots)


def hand_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """A reserve uses a place in the hand, which is a loss if the card is far off or unknown."""
    held, limit = len(this.before.reserved), this.board.hand_limit
    if len(this.mover.reserved) < len(other.mover.reserved) == held == limit:
        merit = [phrase("frees a place in {}'s full hand, for a block or a gold", this.who)]
        refilled = this.changes.with_full_hand
        yield Effect("place freed", FREED_PLACE_WORTH, "full", merit, without=refilled)
    if this.move.action != "reserve" or this.move.card == other.move.card is not None:
        return
    card, is_full = this.move.card, len(this.mover.reserved) == this.board.hand_limit
    short = this.mover.shortfall(card) if card else _blind_shortfall(this)
    fault = _place_words(this, other, short, is_full=is_full)
    if card and other.takes_later(card):  # the other line takes it too, so little is lost
        fault, short = [phrase("can wait a turn")] if other.move.action == "take" else [], 1
    worth = -SHORTFALL_COST * short - LAST_PLACE_COST * is_full
    without = this.changes.without_new_reserve()
    kind: CauseKind = "full" if is_full else "waste" if card else "gamble"
    yield Effect("hand", worth, kind, fault=fault, without=without, spots=this.hand_spots)


def _blind_shortfall(this: Outcome) -> int:
    """What the mover lacks for a middling card of the deck that it reserves from."""
    assert this.move.level
    unseen = this.game.unseen_cards(this.option.after, this.move.level)
    return median_high(this.mover.shortfall(card) for card in unseen)


def _place_words(this: Outcome, other: Outcome, short: int, *, is_full: bool) -> list[Phrase]:
    """What is wrong with using a place in the hand for a card that is so many tokens away."""
    card, both_reserve = this.move.card, other.move.action == "reserve"
    if short >= NEAR_TOKENS:
        what = f"a card that is still {plural(short, 'token')} away" if card else "an unknown card"
        if both_reserve:
            return [phrase("only gets {} {}", this.who, what)]
        place = "the last place" if is_full else "a place"
        return [phrase("fills {} in {}'s hand with {}", place, this.who, what)]
    if both_reserve or not is_full:
        return []
    if card and not this.before.shortfall(card) and not other.rival_taking(card):
        return [phrase("fills the hand with a card that {} can already afford", this.who)]
    return [phrase("fills {}'s hand, leaving no reserve for a block or a gold", this.who)]
