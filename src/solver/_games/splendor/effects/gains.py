"""What a Splendor move gains for the mover: points, bonuses, and cards within reach."""

from collections.abc import Iterator
from statistics import fmean

from solver._games.explainer import Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import (
    Card,
    Noble,
    Player,
    buyable_cards,
    face_up_cards,
    known_cards,
)
from solver._games.splendor.effects.card_worth import (
    NEAR_TOKENS,
    NOTABLE_POINTS,
    can_finish_next_turn,
    demand_clause,
    discount_sentences,
    gains_gold,
    gold_wordings,
    is_only_bonus,
    noble_progress,
    nobles_helped,
    reach_worth,
    use_sentences,
)
from solver._games.splendor.gems import COLOURS
from solver._games.splendor.outcome import Outcome, claim_of
from solver._games.splendor.prizes import (
    BONUS_WORTH,
    cards_short,
    fastest_finishes,
    is_one_take_away,
    noble_with,
)
from solver._text import plural

TOP_LEVEL, MOST_POINTS = 3, 5  # the deck with the biggest cards, and their score
KEPT_PART = 0.6  # for a card that the move brings no nearer, but the other move puts further off
RESERVED_CARD = 1.3  # the factor for a card that no rival can take
MIN_HOPE = 0.2  # the least chance of a good draw that is told


def purchase_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    if not (card := this.bought):
        return
    price = this.move.payment.total
    cost = f"for {plural(price, 'token')}" if price else "for free"
    gain = f"scores {plural(this.gain, 'point')}" if this.gain else f"adds a {card.bonus} bonus"
    merit = [
        phrase("{} {}", gain if this.gain else f"makes {card.bonus} cheaper from now on,", cost)
    ]
    if not this.gain and (demand := demand_clause(this.start, this.before, card)):
        merit.insert(0, phrase(f"{gain} {cost}, and {demand}"))
    if noble := this.move.noble:
        merit = [phrase("brings {}, and {} in all", this.noble(noble), gain)]
        if noble != other.move.noble:
            yield from _noble_won_first(this, noble)
    can_wait: Phrase = []
    if card in known_cards(other.mover) and card in known_cards(this.before):
        can_wait = phrase("its card is safe in hand")
    elif other.bought != card and other.buys(card, this.mover) and _is_safe(other, card):
        can_wait = phrase("{} can make that purchase later", this.who)
    elif noble and _noble_can_wait(other, noble, card):
        can_wait = phrase("another card can bring that noble")
    if card in known_cards(this.before) and other.bought in face_up_cards(this.start):
        fault = [phrase("can wait, as that card is safe in hand")]
        yield Effect(
            "order", -0.15, "race", fault=fault, without=this.changes.secured(other.bought)
        )
    yield Effect(
        "purchase",
        0.5 * (this.gain + BONUS_WORTH),
        merit=merit * (this.gain > other.gain or not other.bought),
        contrast=phrase("scores {}", f"only {this.gain}" if this.gain else "none")
        * bool(other.gain),
        concession=phrase(f"{gain}{' with a noble' * bool(this.move.noble)}"),
        can_wait=can_wait,
        without=this.changes.mover_with(points=other.mover.points, bonuses=other.mover.bonuses),
        count=this.gain,
    )


def _is_safe(this: Outcome, card: Card) -> bool:
    return all(rival.shortfall(card) for rival in this.rivals)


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
    cards = (c for c in buyable_cards(this.board, mover) if c != skipped and not mover.shortfall(c))
    return is_safe and any(noble_with(this.board.nobles, mover, card) == noble for card in cards)


def reach_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """How near the mover is to each card that neither move buys."""
    mover, others = this.mover, buyable_cards(other.board, other.mover)
    for card in buyable_cards(this.board, mover):
        if card not in others:
            continue
        short = mover.shortfall(card)
        # One take pays for the card either way, so a smaller shortfall gains no time.
        as_soon = short and is_one_take_away(other.board, other.mover, card)
        uses = use_sentences(this, other, mover, card) or discount_sentences(
            this, other, mover, card
        )
        uses *= card.points <= 1  # a card that scores more needs no other use
        blocker = None if short else _blocker(this, other, card)
        if blocker:
            uses = [phrase("{} must spend a turn to reserve it", seat_name(blocker.seat))]
        worth = reach_worth(this.board, mover, card, short) * (short < other.mover.shortfall(card))
        if card in known_cards(mover):
            worth *= RESERVED_CARD
        if not short and _affords_as_much(other, this, card.points):
            worth /= 3
        starts, also = _reach_words(this, other, card)
        merit = [phrase("{}. {}", start, use) for use in uses for start in starts] + starts
        if stake := _stake(this, other, card):
            merit = [phrase("{}, {}", start, stake) for start in starts]
            also = phrase("{}, {}", also, stake)
        yield Effect(
            ("reach", card),
            worth * (1 if short < this.before.shortfall(card) else KEPT_PART),
            "chain" if this.bought and not short else "nears",
            () if as_soon else merit,
            also=also,
            contrast=phrase("leaves {} {} short of that card", this.who, plural(short, "token")),
            without=this.changes.dull(card),
            claim=None if blocker else claim_of(card, mover),
            in_hand=_is_planned(this, other, card),
            count=short,
        )


def _affords_as_much(this: Outcome, other: Outcome, points: int) -> bool:
    """Whether only this move pays for some card that scores at least so much."""
    cards = (card for card in buyable_cards(this.board, this.mover) if card.points >= points)
    return any(other.mover.shortfall(card) > this.mover.shortfall(card) == 0 for card in cards)


def _stake(this: Outcome, other: Outcome, card: Card) -> str:
    """What the card would bring at once besides its points: a noble, or the target."""
    noble, mover = noble_with(this.board.nobles, this.mover, card), this.mover
    points = mover.points + card.points + (noble.points if noble else 0)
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
        starts: list[Phrase] = [phrase("{}, which {}", g, start) for g in gold_wordings(this, card)]
        return starts, phrase("brings a gold, which {}", start)
    last = [
        f"gets the last {c}" for c in _piles_emptied(this, other) if this.before.missing(card)[c]
    ]
    means = [f"adds a {this.bought.bonus} bonus"] if this.bought else last[:1]
    return [*(phrase("{}, which {}", each, start) for each in means), start], start


def _is_planned(this: Outcome, other: Outcome, card: Card) -> bool:
    """Whether the mover holds the card and is after it, or reserves it only in this line."""
    if card in known_cards(this.mover):
        return this.aims_at(card)
    ours, theirs = ([move.card for move in e.later_moves(e.mover)] for e in (this, other))
    return card in ours and card not in theirs and not this.mover.shortfall(card)


def _piles_emptied(this: Outcome, other: Outcome) -> list[str]:
    taken = (c for c in COLOURS[:-1] if this.move.gems[c] and not other.move.gems[c])
    return [colour for colour in taken if not this.board.bank[colour]]


def _blocker(this: Outcome, other: Outcome, card: Card) -> Player | None:
    """The rival who reserves a big card only in this line, where the mover could buy it."""
    rival, action = this.rival_taking(card) or (None, "")
    is_forced = action == "reserve" and not other.rival_taking(card)
    return rival if is_forced and card.points >= NOTABLE_POINTS else None


def both_cards_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """Each move buys a card. Whether the other card can follow, and at what price."""
    first, second = this.bought, other.bought
    if not first or not second or first == second:
        return
    if any(fastest_finishes(each.board, each.mover, 1) for each in (this, other)):
        return  # the count to the target says it better
    changes, name = this.changes, this.card(second)
    if short := this.mover.shortfall(second):
        lack = phrase("leaves {} {} short of the other", this.who, plural(short, "token"))
        yield Effect("both cards", 0, contrast=phrase("first {}", lack))
        return
    spent = this.move.payment.total + this.mover.payment(second).total
    merit = phrase("still leaves enough for {} next turn", name)
    if not other.mover.shortfall(first):
        merit = phrase(
            "first makes {} cheaper, so the two cost {} in all", name, plural(spent, "token")
        )
    yield Effect(
        "both cards",
        first.points + second.points + 9 - 0.75 * spent,
        "chain",
        [merit] * other.buys(first, this.mover) or [merit] * this.buys(second, this.mover),
        also=phrase("makes {} cheaper", name) if not other.mover.shortfall(first) else (),
        contrast=phrase("first makes them cost {}", str(spent)),
        without=changes.mover_with(tokens=this.mover.tokens),
    )


def noble_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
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
    yield Effect(
        "nobles",
        1.5 * noble_progress(this.start, this.before, card.bonus),
        "race" if contested else "nears",
        merit,
        without=this.changes.without_nobles(nearer),
    )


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
    adds = f"adds a {colour} bonus"
    yield Effect(
        "bonus demand",
        0.12 * (count + nobles),
        merit=[
            phrase(
                "{}, which {} needs for more {} than {}", adds, this.who, joined(uses), colours[1]
            )
        ]
        if uses
        else (),
        without=this.changes.mover_with(bonuses=other.mover.bonuses),
    )


def blind_reserve_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """What a card from the deck may bring: a noble, or the last points."""
    mover, level = this.mover, this.move.level
    if this.move.source != "deck" or not level:
        return
    unseen = this.game.unseen_cards(this.option.after, level)
    needed = this.board.target - mover.points
    cards = [
        card
        for card in unseen
        if mover.shortfall(card) < NEAR_TOKENS and noble_with(this.board.nobles, mover, card)
    ]
    if cards and len(cards) >= MIN_HOPE * len(unseen):
        worth = 1 + this.board.nobles[0].points * len(cards) / len(unseen)
        colours = joined(sorted({card.bonus for card in cards}), last=" or ")
        merit = [
            phrase("looks for a cheap {} card, which would bring {} a noble", colours, this.who)
        ]
    elif level == TOP_LEVEL and not _has_same_hope(other, needed) and 0 < needed <= MOST_POINTS:
        worth, count = 1, plural(needed, "more point")
        merit = [phrase("looks for a big card, as {} needs {}", this.who, count)]
    elif other.move.source == "deck" and other.move.level and other.move.level != level:
        worth, merit = _cheaper_deck(this, level, other.move.level)
    else:
        return
    without = this.changes.without_new_reserve()
    yield Effect("blind reserve", worth, "gamble", merit, without=without)


def _has_same_hope(other: Outcome, needed: int) -> bool:
    """Whether the other move too reserves a card that may score the points that are needed."""
    move = other.move
    return move.card.points >= needed if move.card else move.level == TOP_LEVEL


def _cheaper_deck(this: Outcome, level: int, other_level: int) -> tuple[float, list[Phrase]]:
    """Two decks compared by the share of their cards that the mover could buy next turn."""

    def affordable(deck: int) -> float:
        unseen = this.game.unseen_cards(this.option.after, deck)
        return fmean(not this.mover.shortfall(card) for card in unseen)

    share, other_share = affordable(level), affordable(other_level)
    template = (
        "draws a cheaper card: {} could buy {} of that deck next turn, and far less of level {}"
    )
    merit = phrase(template, this.who, f"{share:.0%}", str(other_level))
    return share, [merit] * (share >= 2 * other_share and share >= MIN_HOPE)
