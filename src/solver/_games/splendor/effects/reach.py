"""What the mover's tokens and bonuses bring within reach after a Splendor move."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import Card, Player, buyable_cards, known_cards
from solver._games.splendor.effects.card_worth import (
    GOLD_WORTH,
    NEAR_TOKENS,
    NOTABLE_POINTS,
    NOTABLE_PRICE,
    TOKEN_WORTH,
    can_finish_next_turn,
    discount_sentences,
    gains_gold,
    reach_worth,
    use_sentences,
)
from solver._games.splendor.effects.costs import tokens_effect
from solver._games.splendor.outcome import Outcome, claim_of
from solver._games.splendor.prizes import (
    GEM_COLOURS,
    affordable_cards,
    highest_scoring,
    is_one_take_away,
    noble_with,
    points_with,
)
from solver._text import plural

KEPT_PART = 0.6  # for a card that the move brings no nearer, but the other move puts further off
RESERVED_CARD = 1.3  # the factor for a card that no rival can take
MATCHED_DIVISOR = 3  # for a card that is paid for, if the other move pays for one as good
SAVINGS_WORTH = 0.12  # in points, of collecting for a card that is far off
CHOICE_WORTH, MAX_CHOICES = 0.08, 3  # in points for each further affordable card, up to so many
SHOWN_SAVING = 4  # the factor for gold that is saved on a card, if the line buys that card


def reach_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """How near the mover is to each card that it may buy after either move."""
    others = buyable_cards(other.board, other.mover)
    for card in buyable_cards(this.board, this.mover):
        if card in others:
            yield _reach(this, other, card)


def _reach(this: Outcome, other: Outcome, card: Card) -> Effect:
    short = this.mover.shortfall(card)
    blocker = None if short else _blocker(this, other, card)
    starts, also = _reach_words(this, other, card)
    if stake := _stake(this, other, card):
        merit: list[Phrase] = [phrase("{}, {}", start, stake) for start in starts]
        also = phrase("{}, {}", also, stake)
    else:
        uses = _uses(this, other, card, blocker)
        merit = [*(phrase("{}. {}", start, use) for use in uses for start in starts), *starts]
    # One take pays for the card either way, so a smaller shortfall gains no time.
    as_soon = short and is_one_take_away(other.board, other.mover, card)
    return Effect(
        ("reach", card),
        _nearness_worth(this, other, card),
        "chain" if this.bought and not short else "nears",
        () if as_soon else merit,
        also=also,
        contrast=phrase("leaves {} {} short of that card", this.who, plural(short, "token")),
        without=this.changes.dull(card),
        claim=None if blocker else claim_of(card, this.mover),
        in_hand=_is_planned(this, other, card),
        count=short,
    )


def _nearness_worth(this: Outcome, other: Outcome, card: Card) -> float:
    """It is 0 unless the move leaves the mover nearer to the card than the other does."""
    short = this.mover.shortfall(card)
    if short >= other.mover.shortfall(card):
        return 0
    worth = reach_worth(this.board, this.mover, card, short)
    if card in known_cards(this.mover):
        worth *= RESERVED_CARD
    if not short and _affords_as_much(other, this, card.points):
        worth /= MATCHED_DIVISOR
    return worth if short < this.before.shortfall(card) else worth * KEPT_PART


def _uses(this: Outcome, other: Outcome, card: Card, blocker: Player | None) -> list[Phrase]:
    """A sentence on why it matters to be near the card, where its points do not show that."""
    if blocker:
        return [phrase("{} must spend a turn to reserve it", seat_name(blocker.seat))]
    if card.points > 1:
        return []
    uses = use_sentences(this, other, this.mover, card)
    return uses or discount_sentences(this, other, this.mover, card)


def _affords_as_much(this: Outcome, other: Outcome, points: int) -> bool:
    """Whether only this move pays for some card that scores at least so much."""
    cards = affordable_cards(this.board, this.mover)
    return any(card.points >= points and other.mover.shortfall(card) for card in cards)


def _stake(this: Outcome, other: Outcome, card: Card) -> str:
    """What the card would bring at once besides its points: a noble, or the target."""
    noble = noble_with(this.board.nobles, this.mover, card)
    points = points_with(this.board.nobles, this.mover, card)
    if points >= this.board.target and not can_finish_next_turn(other):
        return f"for {points} points{' with a noble' * bool(noble)}"
    return "and a noble with it" * bool(noble and noble != other.move.noble)


def _reach_words(this: Outcome, other: Outcome, card: Card) -> tuple[list[Phrase], Phrase]:
    """How the move nears the card: as a first merit, the fullest first, and as a second one."""
    short, before = this.mover.shortfall(card), this.before.shortfall(card)
    name = "it" if card == this.move.card else this.card(card)
    start = phrase("lets {} buy {} next turn", this.who, name)
    if short:
        verb = "puts" if short < before else "keeps" if short == before else "leaves"
        start = phrase("{} {} within {} of {}", verb, this.who, plural(short, "token"), name)
    elif not before:
        start = phrase("keeps {} able to afford {}", this.who, name)
    if short >= before:
        return [start], start
    if gains_gold(this, other):  # without the gold, a reserve makes no sense
        starts = [phrase("{}, which {}", gold, start) for gold in _gold_wordings(this, card)]
        return [*starts], starts[-1]
    missing = this.before.missing(card)
    last = [f"gets the last {colour}" for colour in _piles_emptied(this, other) if missing[colour]]
    means = [f"adds a {this.bought.bonus} bonus"] if this.bought else last[:1]
    return [*(phrase("{}, which {}", each, start) for each in means), start], start


def _gold_wordings(this: Outcome, card: Card) -> list[str]:
    """What a reserve gains towards a card, first with a colour that no take could have brought."""
    gone = (colour for colour, count in this.before.missing(card).items() if count)
    colour = next((colour for colour in gone if not this.start.bank[colour]), None)
    in_full = f"brings a gold in place of the {colour} that the bank lacks"
    return [in_full] * bool(colour) + ["brings a gold"]


def _is_planned(this: Outcome, other: Outcome, card: Card) -> bool:
    """Whether the mover holds the card and is after it, or reserves it only in this line."""
    if card in known_cards(this.mover):
        return this.aims_at(card)
    return this.takes_later(card) and not other.takes_later(card) and not this.mover.shortfall(card)


def _piles_emptied(this: Outcome, other: Outcome) -> list[str]:
    taken = (c for c in GEM_COLOURS if this.move.gems[c] and not other.move.gems[c])
    return [colour for colour in taken if not this.board.bank[colour]]


def _blocker(this: Outcome, other: Outcome, card: Card) -> Player | None:
    """The rival who reserves a big card only in this line, where the mover could buy it."""
    rival, action = this.rival_taking(card) or (None, "")
    is_forced = action == "reserve" and not other.rival_taking(card)
    return rival if is_forced and card.points >= NOTABLE_POINTS else None


def holdings_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The tokens in hand, and what they do for this move if the other's price is the cause."""
    tokens = tokens_effect(this, other)
    yield tokens
    use = replace(tokens, fault=())
    if stock := _stock_words(this, other, is_gain_told=bool(tokens.merit)):
        yield replace(use, topic="stock", worth=TOKEN_WORTH, merit=[stock])
    if savings := _savings_words(this, other):
        yield replace(use, topic=("reach", "far"), worth=SAVINGS_WORTH, merit=[savings])
    count, fewer = (len(affordable_cards(each.board, each.mover)) for each in (this, other))
    if count > max(2 * fewer, 1):
        template = "leaves {} a choice of {} affordable cards rather than {}"
        merit = [phrase(template, this.who, str(count), str(fewer or "none"))]
        worth = CHOICE_WORTH * min(count - fewer, MAX_CHOICES)
        yield replace(use, topic="choice", worth=worth, merit=merit)


def _stock_words(this: Outcome, other: Outcome, *, is_gain_told: bool) -> Phrase:
    """The tokens that the move keeps, where the other spends more."""
    price, other_price = this.move.payment, other.move.payment
    if this.bought and other_price.total - price.total >= NOTABLE_PRICE:
        return phrase(f"spends only {plural(price.total, 'token')}" if price else "costs nothing")
    if this.bought:
        return phrase("spends no gold") * (other_price.gold > price.gold == 0)
    if not other.bought or is_gain_told:
        return []
    if gains_gold(this, other) and other.move.payment:
        keeps = phrase(" and keeps {}'s tokens", this.who)
        return phrase("brings a gold{}", keeps * (not this.move.returned))
    held, left = this.mover.tokens.total, other.mover.tokens.total
    words = phrase("leaves {} with {} rather than {}", this.who, plural(held, "token"), str(left))
    return words * (held - left >= NOTABLE_PRICE)


def _savings_words(this: Outcome, other: Outcome) -> Phrase:
    """The colours that only this move collects for a big card that the mover is saving for."""

    def collected(card: Card) -> list[str]:
        gain = other.mover.missing(card) - this.mover.missing(card)
        return [colour for colour in GEM_COLOURS if this.move.gems[colour] and gain[colour]]

    big = (c for c in buyable_cards(this.board, this.mover) if c.points > 1 and c != other.bought)
    far = (c for c in big if NEAR_TOKENS < this.mover.shortfall(c) < other.mover.shortfall(c))
    cards = (card for card in far if this.aims_at(card) and collected(card))
    if not (card := highest_scoring(cards)):
        return []
    colours = joined(collected(card))
    more = "more " * any(other.move.gems[colour] for colour in collected(card))
    return phrase("collects {}{}, which {} needs for {}", more, colours, this.who, this.card(card))


def gold_saved_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The other move pays gold for a card that would cost less gold a turn later."""
    card, gold = other.bought, other.move.payment.gold
    if not card or card == this.move.card or this.move.gems.gold or this.rival_taking(card):
        return
    if this.mover.shortfall(card):
        return
    if (paid := this.mover.payment(card).gold + this.move.payment.gold) < gold:
        price = "for less gold" if paid else "without spending gold"
        merit = [phrase("lets {} buy {} next turn {}", this.who, this.card(card), price)]
        worth = GOLD_WORTH * (gold - paid) * (SHOWN_SAVING if this.buys(card, this.mover) else 1)
        topic, without = ("reach", "cheaper"), this.changes.mover_with(tokens=other.mover.tokens)
        yield Effect(topic, worth, "waste", merit, without=without, spots=this.hand_spots)
