"""What a Splendor move does to the bank's piles, where a rival needs them."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import Effect, Spot
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import Board, Card, Gems, Player, buyable_cards, known_cards
from solver._games.splendor.effects.card_worth import (
    CARD_NEARNESS,
    EMPTY_PILE_WORTH,
    GOLD_WORTH,
    NEAR_TOKENS,
    card_worth,
    nearness_on,
)
from solver._games.splendor.gems import COLOURS, in_words
from solver._games.splendor.outcome import Outcome, claim_of
from solver._games.splendor.prizes import MIN_PILE_FOR_TWO, fastest_finishes, is_faster, noble_with

WINNING_CARD_WORTH = 3  # in points, besides its own
# A pile with one token less, from which the rival can still take as much next turn, is worth less
# than a token of the mover's own.
SLIGHT_WORTH = 0.18


def pile_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """For each pile that the moves leave different, the best card for which a rival needs it."""
    for colour in COLOURS[:-1]:
        left = this.board.bank[colour]
        fuller, emptier = (this, other) if left > other.board.bank[colour] else (other, this)
        needs = [
            (
                card_worth(fuller.board, rival, card) * nearness_on(CARD_NEARNESS, short - 1),
                rival,
                card,
            )
            for rival in this.rivals
            for card in buyable_cards(emptier.board, rival)
            if card in buyable_cards(fuller.board, rival) and (short := rival.shortfall(card))
            if _is_hindered(rival, card, colour, emptier.board, fuller.board)
            if _is_wanted(fuller, emptier, rival, card, colour)
        ]
        if needs:
            worth, rival, card = max(needs, key=lambda need: need[0])
            fewer, more = emptier.board.bank[colour], fuller.board.bank[colour]
            if not fewer:
                worth += EMPTY_PILE_WORTH
            elif fewer + 1 == more < MIN_PILE_FOR_TWO:
                worth = min(worth, SLIGHT_WORTH)
            yield _pile(this, other, colour, rival, card, worth * (this is emptier))
        elif left == 0 < other.board.bank[colour] and this.move.gems[colour]:
            yield from _gold_forced(this, other, colour)


def _gold_forced(this: Outcome, other: Outcome, colour: str) -> Iterator[Effect]:
    """The move empties a pile, so a rival's purchase in the other line would cost it gold."""
    purchases = [
        (rival, card)
        for rival in this.rivals
        for card in buyable_cards(this.board, rival)
        if card.points and other.buys(card, rival) and not this.buys(card, rival)
        if 0 < rival.missing(card)[colour] <= rival.tokens.gold
    ]
    if not purchases:
        return
    rival, card = max(purchases, key=lambda purchase: purchase[1].points)
    template = "gets the last {}, so {} would have to use gold instead for {}"
    yield Effect(
        ("pile", colour),
        GOLD_WORTH,
        "bank",
        [phrase(template, colour, seat_name(rival.seat), this.card(card))],
        without=this.changes.bank_at_most(replace(other.board.bank, **{colour: 0})),
        rival=rival.seat,
        colour=colour,
        spots=(Spot("bank", colour),),
    )


def _is_wanted(fuller: Outcome, emptier: Outcome, rival: Player, card: Card, colour: str) -> bool:
    """Whether the rival buys the card, or holds it and is near to it or collects for it."""
    if fuller.buys(card, rival):
        return True
    reply = fuller.later_moves(rival)[:1]
    takes_two = any(move.taken and move.taken[colour] == 2 for move in reply)
    is_stopped = takes_two and emptier.board.bank[colour] < MIN_PILE_FOR_TWO
    return card in known_cards(rival) and (rival.shortfall(card) <= NEAR_TOKENS or is_stopped)


def _is_hindered(rival: Player, card: Card, colour: str, low: Board, high: Board) -> bool:
    """Whether the lower pile is short of what the rival needs, or too small to take two from."""
    lacking = rival.missing(card)[colour] - rival.tokens.gold
    fewer, more = low.bank[colour], high.bank[colour]
    too_few = fewer < min(lacking, more, MIN_PILE_FOR_TWO - 1)
    return too_few or (lacking >= 2 and 2 <= fewer < MIN_PILE_FOR_TWO <= more)


def _pile(
    this: Outcome, other: Outcome, colour: str, rival: Player, card: Card, worth: float
) -> Effect:
    before, left = this.start.bank[colour], this.board.bank[colour]
    name, lacking = seat_name(rival.seat), rival.missing(card)[colour]
    missing, gold = rival.missing(card), rival.tokens.gold
    amount = (
        in_words(missing) if lacking < missing.total <= NEAR_TOKENS else f"{lacking} more {colour}"
    )
    amount += f", of which gold covers {gold}," * bool(gold)
    need = phrase("{} needs {} for {}", name, amount, this.card(card))
    brief = phrase("{} needs {} for {}", name, colour, this.card(card))
    finishes = fastest_finishes(other.board, rival)
    if is_faster(finishes, fastest_finishes(this.board, rival)) and card in finishes[0].cards:
        worth *= 2
    noble = noble_with(this.board.nobles, rival, card)
    if (points := rival.points + card.points + (noble.points if noble else 0)) >= this.board.target:
        worth += WINNING_CARD_WORTH * (this.board.bank[colour] < other.board.bank[colour])
        need, brief = (phrase("{}, which makes {} points", n, str(points)) for n in (need, brief))
    doing = f"leaves {f'only {left}' if left else 'no'} {colour} in the bank"
    if left == 0 < before and this.move.gems != other.move.gems:
        doing = f"gets the last {colour}"
    elif 2 <= left < MIN_PILE_FOR_TWO <= other.board.bank[colour] and lacking >= 2:
        doing += ", too few to take two"
    contrast = f"leaves {left} {colour} in the bank"
    if left > before:
        pile = "the bank" if before else "the empty pile"
        contrast = f"puts {left - before} {colour} back in {pile}"
        if (also_paid := other.board.bank[colour] - before) > 0:
            contrast += f" rather than {also_paid}"
    # Each pile that the card needs is made as low after both moves, since any one can block it.
    banks = this.board.bank, other.board.bank
    piles = {c: (min if rival.missing(card)[c] else max)(b[c] for b in banks) for c in COLOURS}
    return Effect(
        ("pile", colour),
        worth,
        "bank",
        # A move that takes none from the pile does nothing to it: the other move's payment does.
        merit=[phrase("{}, and {}", doing, each) for each in (need, brief)] * (left < before),
        fault=[phrase("{}, and {}", contrast, each) for each in (need, brief)] * (left > before),
        contrast=phrase(contrast),
        without=this.changes.bank_at_most(Gems(**piles)),
        claim=claim_of(card, rival),
        in_hand=card in known_cards(rival),
        count=left,
        rival=rival.seat,
        colour=colour,
        spots=(Spot("bank", colour),),
    )
