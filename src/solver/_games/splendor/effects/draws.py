"""What a Splendor move draws from a deck: a blind reserve, or the card that refills the market."""

from collections.abc import Iterator
from statistics import fmean

from solver._games.explainer import Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import face_up_cards
from solver._games.splendor.effects.card_worth import NEAR_TOKENS, NOTABLE_POINTS
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import affordable_cards, noble_with
from solver._text import plural

TOP_LEVEL, MOST_POINTS = 3, 5  # the deck with the biggest cards, and their score
# The least chances that are told: of a good draw, a bad one, and one that loses the game.
MIN_HOPE, MIN_RISK, MIN_FATAL_RISK = 0.2, 0.125, 0.1
HOPE_WORTH = 1  # in points, of a blind reserve that has an aim
RISK_FACTOR = 2  # for the points that a rival can expect from the new card


def blind_reserve_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """What a card from the deck may bring: a noble, the last points, or a lower price."""
    mover, level = this.mover, this.move.level
    if this.move.source != "deck" or not level:
        return
    unseen = this.game.unseen_cards(this.option.after, level)
    needed = this.board.target - mover.points
    cheap = (card for card in unseen if mover.shortfall(card) < NEAR_TOKENS)
    cards = [card for card in cheap if noble_with(this.board.nobles, mover, card)]
    if cards and len(cards) >= MIN_HOPE * len(unseen):
        worth = HOPE_WORTH + this.board.nobles[0].points * len(cards) / len(unseen)
        colours = joined(sorted({card.bonus for card in cards}), last=" or ")
        template = "looks for a cheap {} card, which would bring {} a noble"
        merit: list[Phrase] = [phrase(template, colours, this.who)]
    elif level == TOP_LEVEL and not _has_same_hope(other, needed) and 0 < needed <= MOST_POINTS:
        worth, count = HOPE_WORTH, plural(needed, "more point")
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
    here = phrase("{} could buy {} of that deck next turn", this.who, f"{share:.0%}")
    merit = phrase("draws a cheaper card: {}, and far less of level {}", here, str(other_level))
    return share, [merit] * (share >= 2 * other_share and share >= MIN_HOPE)


def new_card_effects(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The card that refills the market may be a big one that the next player can pay for."""
    card, rival = this.move.card, this.rivals[0]
    if not card or card not in face_up_cards(this.start) or not this.start.decks[card.level - 1]:
        return
    unseen = this.game.unseen_cards(this.option.after, card.level)
    best_on_show = max((each.points for each in affordable_cards(this.board, rival)), default=0)
    least = max(min(NOTABLE_POINTS, this.board.target - rival.points), best_on_show + 1)
    risky = [each for each in unseen if each.points >= least and not rival.shortfall(each)]
    wins = all(rival.points + each.points >= this.board.target for each in risky)
    if not risky or len(risky) < (MIN_FATAL_RISK if wins else MIN_RISK) * len(unseen):
        return
    template = "turns up a new card. {} of the {} unseen ones would let {} {} at once"
    stake = f"reach {this.board.target}" if wins else f"score {least} or more"
    fault = phrase(template, str(len(risky)), str(len(unseen)), seat_name(rival.seat), stake)
    worth = -RISK_FACTOR * sum(each.points for each in risky) / len(unseen)
    without = this.changes.dull_draw
    yield Effect("new card", worth, "gives", fault=[fault], without=without, rival=rival.seat)
