"""What a Splendor move does near the end: the count to the target, or a last gamble."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from solver._games.explainer import Effect, Phrase
from solver._games.sentences import joined, phrase, seat_name
from solver._games.splendor.board import Card, Player, buyable_cards, face_up_cards, known_cards
from solver._games.splendor.cards import CARD_NUMBERS
from solver._games.splendor.effects.card_worth import gains_gold
from solver._games.splendor.gems import in_words
from solver._games.splendor.outcome import Outcome
from solver._games.splendor.prizes import (
    FAR_FINISH,
    Finish,
    face_words,
    fastest_finishes,
    noble_with,
)
from solver._text import listing, plural

PROBE_NODES = 500  # for the search of each card that a blind reserve may draw
HOPELESS, WINNING = 0.08, 0.5  # win chances
FINISH_WORTH = {1: 14, 2: 8, 3: 4.5}  # by the turns that a way to the target takes
UNBLOCKABLE_WORTH = 4
_WHEN = {1: "next turn", 2: "in two turns", 3: "in three more turns"}


def endgame_effects(
    this: Outcome, other: Outcome, win_chance: Callable[[bytes, int], float]
) -> Iterator[Effect]:
    yield from _last_chance(this, other, win_chance)
    yield from _final_count(this, other)
    if not this.board.last_round and not this.board.winners:
        yield from _own_finish(this, other)
        yield from _rival_finishes(this, other)


def _last_chance(
    this: Outcome, other: Outcome, win_chance: Callable[[bytes, int], float]
) -> Iterator[Effect]:
    """A blind reserve, where the other move is as good as lost and a few cards would win."""
    level, after = this.move.level, this.option.after
    if this.move.source != "deck" or not level or other.option.win > min(HOPELESS, this.option.win):
        return
    unseen, draw = this.game.unseen_cards(after, level), this.game.rules.after_draw
    outs = [
        card
        for card in unseen
        if win_chance(draw(after, CARD_NUMBERS[card.name]), PROBE_NODES) >= WINNING
    ]
    if not outs or not this.option.win / 2 <= len(outs) / len(unseen) < WINNING:
        return
    leader = max(this.rivals, key=lambda rival: rival.points)
    chance = phrase("is the best chance")
    if finishes := fastest_finishes(other.board, leader):
        template = "is the last chance, as {} can reach {}"
        chance = phrase(template, seat_name(leader.seat), _when(finishes[0]))
    counts = str(len(outs)), str(len(unseen))
    which = phrase("{}. {} of the {} unseen cards would turn the game", chance, *counts)
    named = listing((f"the {face_words(c)} costing {in_words(c.cost)}" for c in outs), "or")
    merit = [phrase("{}: {}", which, named), which]
    nobles = {noble_with(this.start.nobles, this.before, card) for card in outs}
    if len(nobles) == len({card.bonus for card in outs}) == 1 and (noble := nobles.pop()):
        merit.insert(
            1, phrase("{}, as a {} bonus brings {}", which, outs[0].bonus, this.noble(noble))
        )
    yield Effect("last chance", 30, "gamble", merit, decisive=True)


def _final_count(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move reaches the target, or is the mover's last."""
    points = this.mover.points
    stays = phrase("leaves {} on {}", this.who, str(points))
    if not (this.board.last_round or this.board.winners):
        yield Effect("final count", 0, contrast=stays, count=points)
    elif overtaking := _overtaking(this):
        fault = phrase("makes {} points and ends the game too soon: {}", str(points), overtaking)
        if other.board.last_round or other.board.winners:
            fault = phrase("{}, and {}", stays, overtaking)
        lost_anyway = (other.board.last_round or other.board.winners) and _overtaking(other)
        if not lost_anyway:
            yield Effect("final count", -20, "count", fault=[fault], decisive=True, count=points)
    else:
        total = f"{this.before.points} + {this.gain} = {points}" if this.gain else str(points)
        visit = phrase(" with {}", this.noble(this.move.noble)) if this.move.noble else []
        wins = this.option.proven == "win"
        merit = [phrase("makes {} points{}{}", total, visit, ", which wins" * wins)]
        yield Effect(
            "final count",
            20 + points,
            "count",
            merit if points > other.mover.points else (),
            contrast=stays,
            without=this.changes.mover_with(points=other.mover.points),
            decisive=wins,
            count=points,
        )


def _overtaking(this: Outcome) -> Phrase:
    """How a rival beats the mover, in a game that ends this round; empty if none can."""
    mover = this.mover
    for rival in this.rivals:
        ends: list[tuple[int, int, Card | None]] = [(rival.points, rival.bonuses.total, None)]
        for card in buyable_cards(this.board, rival) if rival.seat > mover.seat else ():
            if not rival.shortfall(card):
                noble = noble_with(this.board.nobles, rival, card)
                points = rival.points + card.points + (noble.points if noble else 0)
                ends.append((points, rival.bonuses.total + 1, card))
        for points, cards, purchase in ends:
            if (points, -cards) > (mover.points, -mover.bonuses.total):
                name = seat_name(rival.seat)
                tie = ", winning the tie with fewer cards" * (points == mover.points)
                if purchase is None:
                    return phrase("{} has {}{}", name, str(points), tie)
                card_name = this.card(purchase)
                return phrase("{} can still buy {} for {}{}", name, card_name, str(points), tie)
    return []


def _own_finish(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The mover's fastest way to the target, and whether a rival can get in its way."""
    finishes, others = (fastest_finishes(e.board, e.mover, FAR_FINISH) for e in (this, other))
    if not finishes:
        yield Effect("own finish", 0, contrast=phrase("leaves no finish that fast in sight"))
        return
    face_up = face_up_cards(this.board)
    finish = min(finishes, key=lambda each: sum(card in face_up for card in each.cards))
    if finish.turns == FAR_FINISH:
        finish = max(finishes, key=lambda each: sum(this.buys(c, this.mover) for c in each.cards))
    needed, other_needs = _face_up_needed(this, finishes), _face_up_needed(other, others)
    count, key = _count(this, finish), finish.cards[-1]
    contrast, without = phrase("is a turn slower"), this.changes.dull(key)
    if key == other.bought:  # the other move has that card already, and lacks the tokens
        without = this.changes.mover_with(tokens=this.mover.tokens)
    is_blocked, is_other_blocked = _is_blocked(this, finishes), _is_blocked(other, others)
    if as_fast := bool(others) and others[0].turns == finish.turns:
        contrast = []
        if needed:
            contrast = phrase("leaves {} open to a rival", this.card(needed[0]))
        if needed and (taking := this.rival_taking(needed[0])):
            taker, card = seat_name(taking[0].seat), this.card(needed[0])
            contrast = phrase("lets {} {} {} first", taker, taking[1], card)
        if other_needs and not needed:
            count, without = _safe_count(this, finish), this.changes.secured(other_needs[0])
    if finish.turns == FAR_FINISH:
        is_told = not is_blocked and (not as_fast or is_other_blocked)
        effect = _far_finish(this, other, finish, is_told=is_told)
        yield replace(effect, worth=effect.worth - 2 * is_blocked, contrast=contrast)
        return
    # A way that is as fast after both moves is a merit only if it is safer after this one.
    ways = [count] * bool(other_needs and not needed) if as_fast else [count, phrase(_when(finish))]
    if as_fast and ways:
        ways.append(phrase("{} in a way that cannot be blocked", _when(finish)))
    means = "brings a gold, which " * (gains_gold(this, other) and key != this.move.card)
    verb = "threaten" if needed or finish.turns > 1 else "reach"
    yield Effect(
        "own finish",
        FINISH_WORTH[finish.turns]
        + UNBLOCKABLE_WORTH * (not needed)
        - 3 * finish.collects
        - 3 * any(map(this.rival_taking, finish.cards)),
        "count",
        [phrase("{}lets {} {} {}", means, this.who, verb, way) for way in ways],
        also=phrase("lets {} {} {}", this.who, verb, _when(finish)) * (not as_fast),
        contrast=contrast,
        without=without,
        decisive=this.option.proven == "win",  # a short search may not see a proven win
    )


def _far_finish(this: Outcome, other: Outcome, finish: Finish, *, is_told: bool) -> Effect:
    """So long a way can nearly always be blocked, so it is told only as the line's plan."""
    biggest = max(finish.cards, key=lambda card: card.points)
    nobles = f"{plural(len(finish.nobles), 'noble')} and " * bool(finish.nobles)
    # A card's name may end in its price, so it comes last.
    briefly = phrase("{}{} cards, including {}", nobles, str(len(finish.cards)), this.card(biggest))
    means = "brings a gold, which " * gains_gold(this, other)
    ways = _count(this, finish), phrase("{}, with {}", _when(finish), briefly)
    purchases = (move.card for move in this.later_moves(this.mover) if move.action == "buy")
    is_told &= all(card in finish.cards for card in purchases if card and card.points > 1)
    is_told &= not this.rival_taking(biggest)
    return Effect(
        "own finish",
        FINISH_WORTH[finish.turns] - finish.collects,
        "count",
        [phrase("{}gives {} a way to {}", means, this.who, way) for way in ways] * is_told,
        also=phrase("gives {} a way to {}", this.who, _when(finish)),
        without=this.changes.dull(biggest),
    )


def _is_blocked(this: Outcome, finishes: list[Finish]) -> bool:
    """Whether, in the line, a rival takes a card from each of the ways to the target."""
    return all(any(map(this.rival_taking, finish.cards)) for finish in finishes)


def _face_up_needed(this: Outcome, finishes: list[Finish]) -> list[Card]:
    """The cards that a rival could take to block every one of the ways to the target."""
    cards = face_up_cards(this.board) if finishes else []
    can_reserve = any(len(rival.reserved) < this.board.hand_limit for rival in this.rivals)
    open_to_rivals = (
        card for card in cards if can_reserve or not all(r.shortfall(card) for r in this.rivals)
    )
    return [card for card in open_to_rivals if all(card in finish.cards for finish in finishes)]


def _safe_count(this: Outcome, finish: Finish) -> Phrase:
    """For a way to the target that taking one card cannot block."""
    if finish.turns > 1 or finish.cards[0] not in known_cards(this.mover):
        return phrase("{}. No single reserve can stop that", _count(this, finish))
    gains = this.before.points, this.gain, finish.cards[0].points
    terms = " + ".join(str(n) for n in (*gains, *(noble.points for noble in finish.nobles)) if n)
    visit = ", counting a noble," * bool(finish.nobles)
    card = "that card" if finish.cards[0] == this.move.card else this.card(finish.cards[0])
    template = "{} = {}{} with {}, which is safe in hand"
    return phrase(template, terms, str(finish.points), visit, card)


def _rival_finishes(this: Outcome, other: Outcome) -> Iterator[Effect]:
    for rival in this.rivals:
        if finishes := fastest_finishes(this.board, rival):
            yield _rival_finish(this, other, rival, finishes[0])


def _rival_finish(this: Outcome, other: Outcome, rival: Player, finish: Finish) -> Effect:
    """It is told only if the other move slows the rival, by taking a card or by a pile."""
    name, topic = seat_name(rival.seat), ("rival finish", rival.seat)
    fault = [phrase("lets {}, who has {}, reach {}", name, str(rival.points), _count(this, finish))]
    key = other.move.card if other.move.card in finish.cards else None
    if key:
        verb = "Buying" if other.bought else "Reserving"
        which = "it" if len(finish.cards) + len(finish.nobles) == 1 else f"the {face_words(key)}"
        fault.insert(0, phrase("{}. {} {} stops that", fault[0], verb, which))
        fault.append(phrase("lets {} reach {}", name, _when(finish)))
    return Effect(
        topic,
        -FINISH_WORTH[finish.turns],
        "count",
        fault=fault if key else (),  # a pile is the plainer cause
        without=this.changes.dull(key or finish.cards[-1]),
        decisive=this.option.proven == "loss",
        rival=rival.seat,
    )


def _when(finish: Finish) -> str:
    return f"{finish.points} points {_WHEN[finish.turns]}"


def _count(this: Outcome, finish: Finish) -> Phrase:
    """Such as "15 points in two turns with the 1-point card, then the 4-point card"."""
    own = "that card" if len(finish.cards) == 1 else "the card just reserved"
    names = (own if card == this.move.card else this.card(card) for card in finish.cards)
    cards = joined(names, ", then ", ", then ")
    how = ": tokens, then" if finish.collects and len(finish.cards) > 1 else " with"
    nobles = ("", ", plus a noble", ", plus two nobles", ", plus three nobles")[len(finish.nobles)]
    return phrase("{}{} {}{}", _when(finish), how, cards, nobles)
