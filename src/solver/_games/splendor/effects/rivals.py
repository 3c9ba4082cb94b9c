"""What a Splendor move does by taking a face-up card, which a rival may be after too."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import LIKELY_CHANCE, Effect, Phrase, Spot
from solver._games.sentences import phrase, seat_name
from solver._games.splendor.board import Card, Player, face_up_cards
from solver._games.splendor.effects.card_worth import (
    CARD_NEARNESS,
    NEAR_TOKENS,
    NOTABLE_POINTS,
    card_worth,
    contested_noble,
    discount_sentences,
    followed_by,
    gains_gold,
    nearness_on,
    use_sentences,
)
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import noble_with
from solver._text import plural

CONTEST = 1.3  # the factor for the worth of a card that is taken, against one that is only neared


def card_taken_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move takes a face-up card, which a rival would otherwise get, or the mover wants."""
    yield Effect(("card taken", other.move.card), 0, contrast=_card_left_words(this, other))
    card = this.move.card
    if card and card in face_up_cards(other.board):
        contest = _Contest(this, other, card)
        if effect := contest.denial() or contest.race() or contest.securing() or contest.lesser():
            yield effect


class _Contest:
    """The ways to tell that a move takes a card, the strongest first. Each is None if untrue.

    `denied` is the card's worth to the rival, and `wanted` its worth to the mover. Each counts by
    half or a third where it is not the point that is told, or where the lines do not show it.
    """

    def __init__(self, this: Outcome, other: Outcome, card: Card) -> None:
        self.this, self.other, self.card = this, other, card
        # Who takes the card in the other line, and whether by "buy" or "reserve".
        taking: tuple[Player | None, str] = other.rival_taking(card) or (None, "")
        self.taker, self.action = taking
        self.rival = rival = self.taker or max(this.rivals, key=lambda r: other.chance(card, r))
        self.name, self.short = seat_name(rival.seat), rival.shortfall(card)
        self.denied = CONTEST * card_worth(other.board, rival, card)
        self.denied *= nearness_on(CARD_NEARNESS, self.short)
        if (not self.taker and other.takes_later(card)) or _has_substitute(this, rival, card):
            self.denied /= 3
        self.wanted = CONTEST * card_worth(this.start, this.before, card)
        if not this.bought:
            self.wanted *= nearness_on(CARD_NEARNESS, this.mover.shortfall(card))
        self.uses = use_sentences(this, other, this.before, card)
        self.discounts = discount_sentences(this, other, this.before, card)
        change = this.changes.secured if self.wanted > self.denied / 2 else this.changes.dull
        spots = (Spot("piece", card.name),)
        self.effect = Effect(("card taken", card), 0, "nears", without=change(card), spots=spots)

    def denial(self) -> Effect | None:
        """The rival is about to buy the card."""
        this, other, card, rival = self.this, self.other, self.card, self.rival
        would_win = self.short < NEAR_TOKENS and rival.points + card.points >= this.board.target
        only_reserves = self.action == "reserve" and self.short and not would_win
        is_race = only_reserves and self.denied < self.wanted
        if is_race or not _is_threat(other, rival, card, would_win=would_win):
            return None
        left = other.move.card
        is_shown = self.action == "buy" and not (left and this.rival_taking(left))
        is_matched = _denies_as_much(this, other, rival)
        if is_matched and not (is_shown and left and left.bonus != card.bonus):
            start = phrase("gets that card before {} can", self.name)
            # That is as true of the other move's card, so it is told only with this card's use.
            return self._gain(followed_by(start, self.uses or self.discounts)[:-1])
        uses = use_sentences(this, other, rival, card) or self.uses or self.discounts
        worth = self.denied + self.wanted / 2 if self.taker or would_win else self.denied / 2
        if is_matched:  # only the colours tell the two cards apart
            start = phrase("keeps the {} bonus from {}, who would buy it", card.bonus, self.name)
            return replace(self._loss(worth, uses), merit=followed_by(start, uses))
        also = phrase("takes a card that {} {}", self.name, _distance(rival, card))
        return replace(self._loss(worth, uses), also=also)

    def race(self) -> Effect | None:
        """The rival takes the card in the other line."""
        if not self.taker or _rival_takes_either(self.this, self.other):
            return None
        reach, discounts = _reach_sentences(self.this, self.other, self.card), self.discounts
        lesser_uses = (discounts or reach) if self.card.points <= 1 else (reach or discounts)
        uses = self.uses or lesser_uses
        start = phrase("gets that card before {} can {} it", self.name, self.action)
        merit = followed_by(start, uses)
        if gains_gold(self.this, self.other):
            merit.insert(0, followed_by(phrase("{}, and brings a gold", start), uses)[0])
        also = phrase("takes a card that {} would {}", self.name, self.action)
        worth = self.wanted + self.denied / 2
        return replace(self.effect, worth=worth, kind="race", merit=merit, also=also)

    def securing(self) -> Effect | None:
        """The mover reserves a card that it is near to."""
        this, card, worth = self.this, self.card, self.wanted
        if not (merit := _securing_words(this, self.other, card)):
            return None
        if self.short <= this.mover.shortfall(card):
            distance = _distance(self.rival, card)
            merit.insert(0, phrase("gets it before {}, who {} it", self.name, distance))
            worth += self.denied
        is_won = this.buys(card, this.mover) and not self.other.buys(card, this.mover)
        return replace(
            self.effect,
            topic=("reach", "secured"),  # so that a reason does not tell the card's nearness too
            worth=worth / (3 if is_won else 6),
            merit=merit,
            also=phrase("secures a card that {} {}", this.who, _distance(this.mover, card)),
            without=this.changes.dull(card),
        )

    def lesser(self) -> Effect | None:
        """The card hinders a rival who is further off, or is a big card, or is at least known."""
        this, other, card = self.this, self.other, self.card
        left = None if other.bought else other.move.card
        if not this.bought and self.short < _notable_distance(self.rival, card, left):
            return self._loss(self.denied / 2, [])
        if left and not this.bought and card.points >= left.points + NOTABLE_POINTS:
            bigger = phrase(f"secures a card worth {card.points} points rather than {left.points}")
            return replace(
                self.effect, worth=max(self.wanted / 3, card.points / 20), merit=[bigger]
            )
        if not self.wanted:
            return None
        if not this.bought and card.points > NOTABLE_POINTS and other.move.action != "reserve":
            distance = _distance(this.mover, card)
            return self._gain([phrase("secures a big card that {} {}", this.who, distance)])
        if other.move.source == "deck":
            away = plural(this.mover.shortfall(card), "token")
            known = phrase("secures a known card, which is {} away", away)
            return self._gain([] if this.bought else [known])
        return None

    def _gain(self, merit: list[Phrase]) -> Effect:
        """Told as the mover's gain."""
        return replace(self.effect, worth=self.wanted / 3, merit=merit)

    def _loss(self, worth: float, uses: list[Phrase]) -> Effect:
        """Told as the rival's loss. Its noble is told even where only one sentence fits."""
        start = phrase("keeps it from {}, who {} it", self.name, _distance(self.rival, self.card))
        merit = followed_by(start, uses)
        if noble := noble_with(self.this.start.nobles, self.rival, self.card):
            merit.insert(-1, phrase("{} and would get {}", start, self.this.noble(noble)))
        return replace(self.effect, worth=worth, kind="denies", merit=merit, rival=self.rival.seat)


def _distance(player: Player, card: Card) -> str:
    short = player.shortfall(card)
    return f"is {plural(short, 'token')} short of" if short else "can afford"


def _notable_distance(rival: Player, card: Card, left: Card | None) -> int:
    """A rival who lacks fewer tokens is hindered by a reserve, even if no line shows it."""
    if left:
        return min(rival.shortfall(left), 2 * NEAR_TOKENS)
    return (NEAR_TOKENS + 2) * (card.points >= NOTABLE_POINTS)


def _has_substitute(this: Outcome, rival: Player, card: Card) -> bool:
    """Whether a rival can still afford a face-up card with the same bonus and points."""
    twins = (each for each in face_up_cards(this.board) if each.bonus == card.bonus)
    is_affordable = any(twin.points >= card.points and not rival.shortfall(twin) for twin in twins)
    return card.points <= 1 and is_affordable


def _securing_words(this: Outcome, other: Outcome, card: Card) -> list[Phrase]:
    """For reserving a card that the mover is near to, if there is more to say of it."""
    mover, uses = this.mover, use_sentences(this, other, this.before, card)
    if this.bought or mover.shortfall(card) > NEAR_TOKENS:
        return []
    start = "makes sure of it" + ", and brings a gold" * gains_gold(this, other)
    wins = mover.points + card.points >= this.board.target
    if not (wins or noble_with(this.start.nobles, mover, card)):
        uses = _reach_sentences(this, other, card) or uses
    return followed_by(phrase(start), uses)[:-1]


def _card_left_words(this: Outcome, other: Outcome) -> Phrase:
    """What this move does instead of taking the card that the other move takes."""
    card, left = this.move.card, other.move.card
    is_short_take = this.move.action == "take" and 0 < this.token_gain < this.board.take_limit
    if is_short_take and other.move.gems.gold:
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
