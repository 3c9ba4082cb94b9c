"""What a Splendor move does to rivals: the card that it takes, and the one that it turns up."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import LIKELY_CHANCE, Effect, Phrase, Spot
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import (
    Card,
    Player,
    buyable_cards,
    face_up_cards,
)
from solver._games.splendor.effects.card_worth import (
    CARD_NEARNESS,
    NEAR_TOKENS,
    NOTABLE_POINTS,
    card_worth,
    contested_noble,
    demand_clause,
    discount_sentences,
    followed_by,
    gains_gold,
    is_only_bonus,
    nearness_on,
    use_sentences,
)
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import (
    noble_with,
)
from solver._text import plural

CONTEST = 1.3  # the factor for the worth of a card that is taken, against one that is only neared
MIN_RISK = 0.1  # the least chance of a bad draw that is told


def _distance(player: Player, card: Card) -> str:
    short = player.shortfall(card)
    return f"is {plural(short, 'token')} short of" if short else "can afford"


def card_taken_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move takes a face-up card, which a rival would otherwise get, or the mover wants."""
    card, left = this.move.card, other.move.card
    yield Effect(("card taken", left), 0, contrast=_card_left_words(this, other))
    if not card or card not in face_up_cards(other.board):
        return
    taker, verb = other.rival_taking(card) or (None, "")
    rival = taker or max(this.rivals, key=lambda each: other.chance(card, each))
    name, short = seat_name(rival.seat), rival.shortfall(card)
    denied = CONTEST * card_worth(other.board, rival, card) * nearness_on(CARD_NEARNESS, short)
    wanted = CONTEST * card_worth(this.start, this.before, card)
    # The other line may show that the card can wait, as the mover still takes it there.
    can_wait = not taker and card in (move.card for move in other.later_moves(other.mover))
    if can_wait or _has_substitute(this, rival, card):
        denied /= 3
    if not this.bought:
        wanted *= nearness_on(CARD_NEARNESS, this.mover.shortfall(card))
    own = _reach_sentences(this, other, card)
    own_uses = use_sentences(this, other, this.before, card)
    own_discounts = discount_sentences(this, other, this.before, card)
    would_win = short < NEAR_TOKENS and rival.points + card.points >= this.board.target
    is_denied = _is_threat(other, rival, card, would_win=would_win)
    is_denied &= denied >= wanted or verb == "buy" or not taker or would_win or not short
    change = this.changes.secured(card) if wanted > denied / 2 else this.changes.dull(card)
    effect = Effect(("card taken", card), 0, without=change, spots=(Spot("piece", card.name),))
    is_shown = verb == "buy" and not (left and this.rival_taking(left))
    if is_denied and not is_shown and _denies_as_much(this, other, rival):
        start = phrase("gets that card before {} can", name)
        merit = followed_by(start, own_uses or own_discounts)
        yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)
    elif is_denied:
        uses = use_sentences(this, other, rival, card) or own_uses or own_discounts
        merit = _denial_words(this, rival, card, uses)
        worth = denied + wanted / 2 if taker or would_win else denied / 2
        also = phrase("takes a card that {} {}", name, _distance(rival, card))
        yield replace(effect, worth=worth, kind="denies", merit=merit, also=also, rival=rival.seat)
    elif taker and not _rival_takes_either(this, other):
        start = phrase("gets that card before {} can {} it", name, verb)
        uses = own_uses or ((own_discounts or own) if card.points <= 1 else (own or own_discounts))
        merit = followed_by(start, uses)
        if gains_gold(this, other):
            merit.insert(0, followed_by(phrase("{}, and brings a gold", start), uses)[0])
        also = phrase("takes a card that {} would {}", name, verb)
        yield replace(effect, worth=wanted + denied / 2, kind="race", merit=merit, also=also)
    elif merit := _securing_words(this, other, card):
        if short <= this.mover.shortfall(card):
            merit.insert(0, phrase("gets it before {}, who {} it", name, _distance(rival, card)))
            wanted += denied
        is_won = this.buys(card, this.mover) and not other.buys(card, this.mover)
        worth = wanted / (3 if is_won else 6)
        also = phrase("secures a card that {} {}", this.who, _distance(this.mover, card))
        change = this.changes.dull(card)
        # Its subject is that of the card's nearness, so that a reason does not tell both.
        topic = "reach", "secured"
        yield Effect(topic, worth, "nears", merit, also=also, without=change, spots=effect.spots)
    elif not this.bought and short < _notable_distance(rival, card, None if other.bought else left):
        merit = _denial_words(this, rival, card, [])
        yield replace(effect, worth=denied / 2, kind="denies", merit=merit, rival=rival.seat)
    elif (
        not this.bought
        and card.points > NOTABLE_POINTS
        and wanted
        and other.move.action != "reserve"
    ):
        merit = [phrase("secures a big card that {} {}", this.who, _distance(this.mover, card))]
        yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)
    elif other.move.source == "deck" and wanted:
        away = plural(this.mover.shortfall(card), "token")
        merit = [phrase("secures a known card, which is {} away", away)] * (not this.bought)
        yield replace(effect, worth=wanted / 3, kind="nears", merit=merit)


def _notable_distance(rival: Player, card: Card, left: Card | None) -> int:
    """A rival who lacks fewer tokens is hindered by a reserve, even if no line shows it."""
    if left:
        return min(rival.shortfall(left), 2 * NEAR_TOKENS)
    return (NEAR_TOKENS + 2) * (card.points >= NOTABLE_POINTS)


def _has_substitute(this: Outcome, rival: Player, card: Card) -> bool:
    """Whether a rival can still afford a face-up card with the same bonus and points."""
    twins = (
        c for c in face_up_cards(this.board) if c.bonus == card.bonus and c.points >= card.points
    )
    return card.points <= 1 and not all(rival.shortfall(twin) for twin in twins)


def _denial_words(this: Outcome, rival: Player, card: Card, uses: list[Phrase]) -> list[Phrase]:
    """A noble that the card would bring the rival is told even where only one sentence fits."""
    start = phrase("keeps it from {}, who {} it", seat_name(rival.seat), _distance(rival, card))
    merit = followed_by(start, uses)
    if noble := noble_with(this.start.nobles, rival, card):
        merit.insert(-1, phrase("{} and would get {}", start, this.noble(noble)))
    return merit


def _securing_words(this: Outcome, other: Outcome, card: Card) -> list[Phrase]:
    """For reserving a card that the mover is near to, though no rival is after it."""
    mover, uses = this.mover, use_sentences(this, other, this.before, card)
    if this.bought or mover.shortfall(card) > NEAR_TOKENS:
        return []
    start = "makes sure of it" + ", and brings a gold" * gains_gold(this, other)
    wins = mover.points + card.points >= this.board.target
    if not (wins or noble_with(this.start.nobles, mover, card)):
        uses = _reach_sentences(this, other, card) or uses
    return followed_by(phrase(start), uses)[:-1]


def bonus_secured_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """A small card is reserved for its bonus, which the other move does not get."""
    card, left = this.move.card, other.move.card
    if not card or this.bought or (left and left.bonus == card.bonus):
        return
    if demand := demand_clause(this.start, this.before, card):
        scarce = "the only" if is_only_bonus(this.start, this.before, card) else "a"
        merit = phrase(f"secures {scarce} {card.bonus} bonus, and {demand}")
        yield Effect("bonus secured", 0.3, "nears", [merit], without=this.changes.dull(card))


def _card_left_words(this: Outcome, other: Outcome) -> Phrase:
    """What this move does instead of taking the card that the other move takes."""
    card, left = this.move.card, other.move.card
    gained = this.mover.tokens.total - this.before.tokens.total
    if this.move.action == "take" and other.move.gems.gold and 0 < gained < this.board.take_limit:
        return phrase("brings no gold") * gains_gold(other, this)
    both_reserve = this.move.action == other.move.action == "reserve"
    if card and left and both_reserve and this.mover.shortfall(card) > other.mover.shortfall(left):
        away = plural(this.mover.shortfall(card), "token")
        return phrase("takes a card that is still {} away", away)
    return []


def _reach_sentences(this: Outcome, other: Outcome, card: Card) -> list[Phrase]:
    """How near the mover is to the card that it reserves, unless the other reserve is as near."""
    short = this.mover.shortfall(card)
    twin = other.move.card if other.move.action == "reserve" else None
    if this.bought or short > NEAR_TOKENS or (twin and other.mover.shortfall(twin) <= short):
        return []
    if twin:  # its gold does as much for this card, so only the cards differ
        return [phrase("{} is nearer to it than to the other card", this.who)]
    if short < other.mover.shortfall(card):
        reach = f"is then {plural(short, 'token')} short of" if short else "can then afford"
        return [phrase("{} {} it", this.who, reach)]
    reach = "is close to affording" if short else "is ready to buy"  # a count would fit both moves
    return [phrase("{} {} it", this.who, reach)] * (short < NEAR_TOKENS)


def _is_threat(this: Outcome, rival: Player, card: Card, *, would_win: bool) -> bool:
    """Whether the rival is near to buying a card that the move leaves."""
    is_near = rival.shortfall(card) < NEAR_TOKENS + this.buys(card, rival)
    if this.rival_taking(card):
        return is_near
    in_bank = (rival.missing(card) - this.board.bank).total <= rival.tokens.gold
    is_likely = this.chance(card, rival) >= LIKELY_CHANCE and not this.buys(card, this.mover)
    is_wanted = card.points > 1 or contested_noble(this, rival, card)
    is_contested = rival.shortfall(card) <= 1 and is_wanted
    if would_win and rival.shortfall(card) <= 1:  # reserving it would bring the gold for it
        return True
    return is_near and in_bank and bool(would_win or is_likely or is_contested)


def _rival_takes_either(this: Outcome, other: Outcome) -> bool:
    """Whether a rival then takes the other move's card, which scores as much."""
    card, left = this.move.card, other.move.card
    return bool(card and left and left.points >= card.points and this.rival_taking(left))


def _denies_as_much(this: Outcome, other: Outcome, rival: Player) -> bool:
    """Whether the other move takes a card that is as near to the rival, and scores as much."""
    card, twin = this.move.card, other.move.card
    if not card or not twin or twin not in face_up_cards(this.board):
        return False
    if other.noble_through(card, rival) and twin.bonus != card.bonus:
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
    risky = [each for each in unseen if each.points >= least and not rival.shortfall(each)]
    if len(risky) < MIN_RISK * len(unseen) or not risky:
        return
    wins = all(rival.points + each.points >= this.board.target for each in risky)
    template = "turns up a new card. {} of the {} unseen ones would let {} {} at once"
    stake = f"reach {this.board.target}" if wins else f"score {least} or more"
    fault = phrase(template, str(len(risky)), str(len(unseen)), seat_name(rival.seat), stake)
    yield Effect(
        "new card",
        -2 * sum(each.points for each in risky) / len(unseen),
        "gives",
        fault=[fault],
        without=this.changes.dull_draw,
        rival=rival.seat,
    )
