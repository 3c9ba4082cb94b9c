"""What a Splendor move does to rivals: the card that it takes or turns up, and the bank's piles."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import LIKELY_CHANCE, Effect, Phrase, Spot
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import (
    Board,
    Card,
    Gems,
    Player,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.effects.card_worth import (
    CARD_NEARNESS,
    EMPTY_PILE_WORTH,
    NEAR_TOKENS,
    NOTABLE_POINTS,
    card_worth,
    demand_clause,
    discount_sentences,
    followed_by,
    nearness_on,
    use_sentences,
)
from solver._games.splendor.gems import COLOURS, in_words
from solver._games.splendor.outcome import Outcome, claim_of
from solver._games.splendor.prizes import (
    MIN_PILE_FOR_TWO,
    face_words,
    fastest_finishes,
    is_faster,
    noble_with,
)
from solver._text import plural

MIN_RISK = 0.1  # the least chance of a bad draw that is told
WINNING_CARD_WORTH = 3  # in points, besides its own


def _distance(player: Player, card: Card) -> str:
    short = player.shortfall(card)
    return f"is {plural(short, 'token')} short of" if short else "can afford"


def card_taken_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move takes a face-up card, which a rival would otherwise get, or the mover wants."""
    card, left = this.move.card, other.move.card
    contrast: Phrase = []
    taking = this.rival_taking(left) if left and left != card else None
    if left and taking and this.move.action != "take":
        what = f"the {face_words(left)}" if card else "it"
        contrast = phrase("lets {} {} {}", seat_name(taking[0].seat), taking[1], what)
    gained = this.mover.tokens.total - this.before.tokens.total
    if this.move.action == "take" and other.move.gems.gold and 0 < gained < this.board.take_limit:
        contrast = phrase("gains only {}, and no gold", plural(gained, "token"))
    yield Effect(("card taken", left), 0, contrast=contrast)
    if not card or card not in face_up_cards(other.board):
        return
    taker, verb = other.rival_taking(card) or (None, "")
    rival = taker or max(this.rivals, key=lambda each: other.chance(card, each))
    name, short = seat_name(rival.seat), rival.shortfall(card)
    denied = card_worth(other.board, rival, card) * nearness_on(CARD_NEARNESS, short)
    wanted = card_worth(this.start, this.before, card)
    own: list[Phrase] = []
    if not this.bought:
        own_short = this.mover.shortfall(card)
        wanted *= nearness_on(CARD_NEARNESS, own_short)
        reach = f"is then {plural(own_short, 'token')} short of" if own_short else "can then afford"
        if own_short >= other.mover.shortfall(card):  # a count would be as true of the other move
            reach = "is close to affording" if own_short else "is ready to buy"
        is_counted = own_short < other.mover.shortfall(card)
        own = [phrase("{} {} it", this.who, reach)] * (own_short < NEAR_TOKENS + is_counted)
    own_uses = use_sentences(this, other, this.before, card)
    own_discounts = discount_sentences(this, other, this.before, card)
    if demand := demand_clause(this.start, this.before, card):
        own_discounts = own_discounts or [phrase(f"Its bonus matters, as {demand}")]
    in_bank = (rival.missing(card) - other.board.bank).total <= rival.tokens.gold
    is_threat = short <= NEAR_TOKENS and (in_bank or bool(taker))
    would_win = short < NEAR_TOKENS and rival.points + card.points >= this.board.target
    is_threat &= would_win or bool(taker) or other.chance(card, rival) >= LIKELY_CHANCE
    change = this.changes.secured(card) if wanted > denied / 2 else this.changes.dull(card)
    effect = Effect(("card taken", card), 0, without=change, spots=(Spot("piece", card.name),))
    if is_threat and (denied >= wanted or verb == "buy" or not taker):
        start = phrase("keeps it from {}, who {} it", name, _distance(rival, card))
        uses = (
            use_sentences(this, other, rival, card)
            or own_uses
            or discount_sentences(this, other, rival, card)
        )
        uses = uses or own_discounts or own * (wanted > denied / 2)
        merit = followed_by(start, uses)
        if _denies_as_much(this, other, rival):
            merit = followed_by(phrase("makes sure of it"), own_uses or own_discounts or own)[:-1]
            yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)
            return
        worth = denied + wanted / 2 if taker or would_win else denied / 3
        also = phrase("takes a card that {} {}", name, _distance(rival, card))
        yield replace(effect, worth=worth, kind="denies", merit=merit, also=also, rival=rival.seat)
    elif taker and not (left and taking and left.points >= card.points):  # or it takes either card
        start = phrase("gets that card before {} can {} it", name, verb)
        uses = own_uses or own_discounts
        merit = followed_by(start, (uses or own) if card.points <= 1 else (own or uses))
        also = phrase("takes a card that {} would {}", name, verb)
        yield replace(effect, worth=wanted + denied / 2, kind="race", merit=merit, also=also)
    elif own:
        merit = followed_by(phrase("makes sure of it"), own)[:1]
        change = this.changes.dull(card)
        wanted *= 1 if this.buys(card, this.mover) else 0.5
        also = phrase("secures a card that {} {}", this.who, _distance(this.mover, card))
        yield replace(
            effect, worth=wanted / 3, kind="nears", merit=merit, also=also, without=change
        )
    elif other.move.source == "deck" and wanted:
        away = plural(this.mover.shortfall(card), "token")
        merit = [phrase("secures a known card, which is {} away", away)] * (not this.bought)
        yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)


def _denies_as_much(this: Outcome, other: Outcome, rival: Player) -> bool:
    """Whether the other move takes a card that is as near to the rival, and scores as much."""
    card, twin = this.move.card, other.move.card
    if not card or not twin or twin not in face_up_cards(this.board):
        return False
    own_noble, twin_noble = (noble_with(this.start.nobles, rival, c) for c in (card, twin))
    is_as_near = rival.shortfall(twin) <= rival.shortfall(card)
    return is_as_near and twin.points >= card.points and bool(twin_noble or not own_noble)


def new_card_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The card that refills the market may be a big one that the next player can pay for."""
    card, rival = this.move.card, this.rivals[0]
    if card not in face_up_cards(this.start) or not card or not this.start.decks[card.level - 1]:
        return
    unseen = this.game.unseen_cards(this.option.after, card.level)
    best_on_show = max(
        (c.points for c in buyable_cards(this.board, rival) if not rival.shortfall(c)), default=0
    )
    least = max(NOTABLE_POINTS, best_on_show + 1)
    risky = [each for each in unseen if each.points >= least and rival.shortfall(each) <= 1]
    if len(risky) < MIN_RISK * len(unseen) or not risky:
        return
    fault = phrase(
        f"turns up a new card. {len(risky)} of the {len(unseen)} unseen ones score {least} or more "
        "and are within 1 token of {}'s reach",
        seat_name(rival.seat),
    )
    if all(rival.points + each.points >= this.board.target for each in risky):
        fault = phrase("{}, enough to make {}", fault, str(this.board.target))
    yield Effect(
        "new card",
        -sum(each.points for each in risky) / len(unseen),
        "gives",
        fault=[fault],
        without=this.changes.dull_draw,
        rival=rival.seat,
    )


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
            if fuller.buys(card, rival) or (card in known_cards(rival) and short <= NEAR_TOKENS)
        ]
        if needs:
            worth, rival, card = max(needs, key=lambda need: need[0])
            worth += EMPTY_PILE_WORTH * (not emptier.board.bank[colour])
            yield _pile(this, other, colour, rival, card, worth * (this is emptier))


def _is_hindered(rival: Player, card: Card, colour: str, low: Board, high: Board) -> bool:
    """Whether the lower pile is short of what the rival needs, or too small to take two from."""
    lacking = rival.missing(card)[colour] - rival.tokens.gold
    fewer, more = low.bank[colour], high.bank[colour]
    too_few = fewer < min(lacking, more, MIN_PILE_FOR_TWO - 1)
    return too_few or 2 <= lacking <= fewer < MIN_PILE_FOR_TWO <= more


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
