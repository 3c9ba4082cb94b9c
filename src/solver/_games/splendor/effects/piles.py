"""What a Splendor move does to the bank's piles, where a rival needs them."""

from collections.abc import Iterator, Sequence

from solver._games.explainer import Effect, Phrase, Spot
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import Card, Gems, Player, buyable_cards, known_cards
from solver._games.splendor.effects.card_worth import NEAR_TOKENS, card_worth, nearness_on
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import GEM_COLOURS, MIN_PILE_FOR_TWO, points_with

# The part of a card's worth that a scarce pile costs a rival, by the tokens that it lacks for it.
PILE_NEARNESS = 0.5, 0.5, 0.4, 0.22, 0.1, 0.05
# Factors: the pile is low but not empty; the rival's gold makes up for it; the card is reserved;
# the lines do not show the delay.
LOW_PILE, PAID_IN_GOLD, RESERVED, UNSHOWN = 0.4, 0.4, 1.9, 0.33
# Factors: the rival can reserve for the one token that it lacks; a payment refills an empty pile.
GOLD_AT_HAND, REFILLED = 0.65, 1.5
EMPTY_PILE_WORTH, WINNING_CARD_WORTH = 0.15, 6  # in points


def pile_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """For each pile that the moves leave different, the best card for which a rival needs it."""
    for colour in GEM_COLOURS:
        left = this.board.bank[colour]
        fuller, emptier = (this, other) if left > other.board.bank[colour] else (other, this)
        needs = [
            (_hindrance(fuller, emptier, colour, rival, card), rival, card)
            for rival in this.rivals
            for card in buyable_cards(emptier.board, rival)
            if card in buyable_cards(fuller.board, rival)
        ]
        worth, rival, card = max(needs, key=lambda need: need[0], default=(0, None, None))
        if worth and rival and card:
            yield _pile(this, other, colour, rival, card, worth * (this is emptier))


def _hindrance(fuller: Outcome, emptier: Outcome, colour: str, rival: Player, card: Card) -> float:
    """What it is worth that one move leaves the rival less of a colour for a card."""
    lacking, short = rival.missing(card)[colour], rival.shortfall(card)
    fewer, more = emptier.board.bank[colour], fuller.board.bank[colour]
    cannot_take_two = min(lacking, short) >= 2 and fewer < MIN_PILE_FOR_TWO <= more
    has_enough = 0 < short <= fewer  # with the rival's gold
    if not cannot_take_two and (fewer >= min(lacking, more) or has_enough):
        return 0
    worth = card_worth(fuller.board, rival, card)
    if _gold_covers(emptier, rival, card) and not cannot_take_two:
        worth *= PAID_IN_GOLD
    elif points_with(fuller.board.nobles, rival, card) >= fuller.board.target:
        worth += WINNING_CARD_WORTH
    worth *= nearness_on(PILE_NEARNESS, short) * (RESERVED if card in known_cards(rival) else 1)
    if worth and not fewer:
        worth += EMPTY_PILE_WORTH
    is_shown = fuller.turn_bought(card, rival) < emptier.turn_bought(card, rival)
    can_take_gold = emptier.board.bank.gold and len(rival.reserved) < emptier.board.hand_limit
    if short == 1 and can_take_gold:  # a reserve then does as well as the token
        worth *= GOLD_AT_HAND
    if not fewer and not fuller.start.bank[colour]:
        worth *= REFILLED
    return worth * (LOW_PILE if fewer else 1) * (1 if is_shown else UNSHOWN)


def _gold_covers(this: Outcome, rival: Player, card: Card) -> bool:
    """Whether the rival's gold can stand in for all of the card's tokens that the bank lacks."""
    return 0 < (rival.missing(card) - this.board.bank).total <= rival.tokens.gold


def _need_words(emptier: Outcome, colour: str, rival: Player, card: Card) -> list[Phrase]:
    """Such as "p2 needs 1 more red for the 4-point card", the fullest first."""
    name, missing, short = seat_name(rival.seat), rival.missing(card), rival.shortfall(card)
    if not short:
        return [phrase("{} wants {} to save gold on {}", name, colour, emptier.card(card))]
    if _gold_covers(emptier, rival, card):
        return [phrase("{} is short of {} for {}", name, colour, emptier.card(card))]
    # With gold or other colours in the sum, a count would be more than a reader can take in.
    amount = f"{short} more {colour}" if missing[colour] == missing.total == short else colour
    need = phrase("{} needs {} for {}", name, amount, emptier.card(card))
    points = points_with(emptier.board.nobles, rival, card)
    if points >= emptier.board.target and short <= NEAR_TOKENS + 1:
        return [phrase("{}, which makes {} points", need, str(points)), need]
    return [need]


def _pile(
    this: Outcome, other: Outcome, colour: str, rival: Player, card: Card, worth: float
) -> Effect:
    before, left = this.start.bank[colour], this.board.bank[colour]
    emptier = this if left < other.board.bank[colour] else other
    needs, change = _need_words(emptier, colour, rival, card), _change_words(this, other, colour)
    # A move that takes none from the pile does nothing to it: the other move's payment does.
    wordings = [phrase("{}, and {}", change, need) for need in needs]
    fault = _refill_words(this, other, colour, rival, card, wordings) if left > before else ()
    # Each pile that the card needs is made as low after both moves, since any one can block it.
    banks = this.board.bank, other.board.bank
    piles = {c: (min if rival.missing(card)[c] else max)(b[c] for b in banks) for c in COLOURS}
    return Effect(
        ("pile", colour),
        worth,
        "bank",
        merit=wordings if left < before else (),
        fault=fault,
        contrast=phrase(change if left > before else f"leaves {left} {colour} in the bank"),
        without=this.changes.bank_at_most(Gems(**piles)),
        count=left,
        rival=rival.seat,
        colour=colour,
        spots=(Spot("bank", colour),),
    )


def _change_words(this: Outcome, other: Outcome, colour: str) -> str:
    """What the move does to the pile."""
    before, left, otherwise = (each.bank[colour] for each in (this.start, this.board, other.board))
    if left > before:
        pile = "the bank" if before else "the empty pile"
        also_paid = f" rather than {otherwise - before}" * (otherwise > before)
        return f"puts {left - before} {colour} back in {pile}{also_paid}"
    if left == 0 < before and this.move.gems != other.move.gems:
        return f"gets the last {colour}"
    too_few = ", too few to take two" * (2 <= left < MIN_PILE_FOR_TWO <= otherwise)
    return f"leaves {f'only {left}' if left else 'no'} {colour} in the bank{too_few}"


def _refill_words(
    this: Outcome, other: Outcome, colour: str, rival: Player, card: Card, in_full: Sequence[Phrase]
) -> list[Phrase]:
    """What the tokens that go back do for the rival: `in_full`, and in fewer words."""
    before, left, otherwise = (each.bank[colour] for each in (this.start, this.board, other.board))
    name, aim = seat_name(rival.seat), this.card(card)
    if left >= MIN_PILE_FOR_TWO > otherwise >= rival.missing(card)[colour]:
        template = "brings the {} pile to {}, so {} can take two for {}"
        return [phrase(template, colour, str(left), name, aim)]
    if otherwise > before:
        return [*in_full]
    verb = "can use" if _gold_covers(other, rival, card) else "needs"
    return [*in_full, phrase("puts back {} that {} {} for {}", colour, name, verb, aim)]
