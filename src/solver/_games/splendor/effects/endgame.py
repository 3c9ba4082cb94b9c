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
    affordable_cards,
    face_words,
    fastest_finishes,
    noble_with,
    points_with,
)
from solver._text import listing, plural

WinChance = Callable[[bytes, int], float]  # as `Choice.win_chance`
PROBE_NODES = 500  # for the search of each card that a blind reserve may draw
HOPELESS, WINNING = 0.08, 0.5  # win chances
FINISH_WORTH = {1: 14, 2: 8, 3: 4.5}  # by the turns that a way to the target takes
# In points: no rival can block the way; it needs a turn of collecting; a rival takes one of its
# cards in the line.
UNBLOCKABLE_WORTH, COLLECTING_COST, BLOCKED_COST = 4, 3, 3
FAR_COLLECTING_COST, FAR_BLOCKED_COST = 1, 2  # likewise, for a way of FAR_FINISH turns
LAST_CHANCE_WORTH, FINAL_COUNT_WORTH = 30, 20  # they outweigh any way to the target
_WHEN = {1: "next turn", 2: "in two turns", 3: "in three more turns"}


def endgame_effects(this: Outcome, other: Outcome, win_chance: WinChance) -> Iterator[Effect]:
    yield from _last_chance(this, other, win_chance)
    yield from _final_count(this, other)
    if not this.board.last_round and not this.board.winners:
        yield _own_finish(this, other)
        for rival in this.rivals:
            if finishes := fastest_finishes(this.board, rival):
                yield _rival_finish(this, other, rival, finishes[0])


def _last_chance(this: Outcome, other: Outcome, win_chance: WinChance) -> Iterator[Effect]:
    """A blind reserve, where the other move is as good as lost and a few cards would win."""
    level, after = this.move.level, this.option.after
    if this.move.source != "deck" or not level or other.option.win > min(HOPELESS, this.option.win):
        return
    unseen, draw = this.game.unseen_cards(after, level), this.game.rules.after_draw
    drawn = {card: draw(after, CARD_NUMBERS[card.name]) for card in unseen}
    outs = [card for card in unseen if win_chance(drawn[card], PROBE_NODES) >= WINNING]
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
        why = phrase("a {} bonus brings {}", outs[0].bonus, this.noble(noble))
        merit.insert(1, phrase("{}, as {}", which, why))
    yield Effect("last chance", LAST_CHANCE_WORTH, "gamble", merit, decisive=True)


def _final_count(this: Outcome, other: Outcome) -> Iterator[Effect]:
    """The move reaches the target, or is the mover's last."""
    points = this.mover.points
    stays = phrase("leaves {} on {}", this.who, str(points))
    if not (this.board.last_round or this.board.winners):
        yield Effect("final count", 0, contrast=stays, count=points)
    elif overtaking := _overtaking(this):
        fault = phrase("makes {} points and ends the game too soon: {}", str(points), overtaking)
        if ends_anyway := other.board.last_round or other.board.winners:
            fault = phrase("{}, and {}", stays, overtaking)
        if not (ends_anyway and _overtaking(other)):
            worth = -FINAL_COUNT_WORTH
            yield Effect("final count", worth, "count", fault=[fault], decisive=True, count=points)
    else:
        total = f"{this.before.points} + {this.gain} = {points}" if this.gain else str(points)
        visit = phrase(" with {}", this.noble(this.move.noble)) if this.move.noble else []
        wins = this.option.proven == "win"
        merit = [phrase("makes {} points{}{}", total, visit, ", which wins" * wins)]
        yield Effect(
            "final count",
            FINAL_COUNT_WORTH + points,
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
        for card in affordable_cards(this.board, rival) if rival.seat > mover.seat else ():
            points = points_with(this.board.nobles, rival, card)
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


def _own_finish(this: Outcome, other: Outcome) -> Effect:
    """The mover's fastest way to the target, and whether a rival can get in its way."""
    finishes, others = (fastest_finishes(e.board, e.mover, FAR_FINISH) for e in (this, other))
    if not finishes:
        return Effect("own finish", 0, contrast=phrase("leaves no finish that fast in sight"))
    as_fast = bool(others) and others[0].turns == finishes[0].turns
    if finishes[0].turns == FAR_FINISH:
        as_fast = as_fast or _is_two_takes_from_target(other)
        is_new = not as_fast or bool(others and _is_blocked(other, others))
        effect = _far_finish(this, other, finishes, is_new=is_new)
    else:
        effect = _near_finish(this, other, finishes, others if as_fast else [])
    contrast = _blocking_words(this, finishes) if as_fast else phrase("is a turn slower")
    return replace(effect, contrast=contrast)


def _is_two_takes_from_target(this: Outcome) -> bool:
    """Whether two takes may pay for a winning card. A `Finish` has one take at most."""
    mover, board = this.mover, this.board
    for card in buyable_cards(board, mover):
        wins = points_with(board.nobles, mover, card) >= board.target
        third_and_later = sum(max(count - 2, 0) for count in mover.missing(card).counts())
        is_near = mover.shortfall(card) <= 2 * board.take_limit
        if wins and is_near and third_and_later <= mover.tokens.gold:
            return True
    return False


def _near_finish(
    this: Outcome, other: Outcome, finishes: list[Finish], as_fast: list[Finish]
) -> Effect:
    """If the other move has ways that are `as_fast`, this one is a merit only if it is safer."""
    face_up = face_up_cards(this.board)
    finish = min(finishes, key=lambda each: sum(card in face_up for card in each.cards))
    key, when, needed = finish.cards[-1], _when(finish), _face_up_needed(this, finishes)
    ways = [] if as_fast else [_count(this, finish), phrase(when)]
    without = this.changes.dull(key)
    if not needed and (other_needs := _face_up_needed(other, as_fast)):
        ways = [_safe_count(this, finish), phrase("{}, which no single reserve can stop", when)]
        without = this.changes.secured(other_needs[0])
    elif key == other.bought:  # the other move has that card already, and lacks the tokens
        without = this.changes.mover_with(tokens=this.mover.tokens)
    means = "brings a gold, which " * (gains_gold(this, other) and key != this.move.card)
    verb = "threaten" if needed or finish.turns > 1 else "reach"
    costs = COLLECTING_COST * finish.collects + BLOCKED_COST * _is_blocked(this, [finish])
    return Effect(
        "own finish",
        FINISH_WORTH[finish.turns] + UNBLOCKABLE_WORTH * (not needed) - costs,
        "count",
        [phrase("{}lets {} {} {}", means, this.who, verb, way) for way in ways],
        also=() if as_fast else phrase("lets {} {} {}", this.who, verb, when),
        without=without,
        decisive=this.option.proven == "win",  # a short search may not see a proven win
    )


def _far_finish(this: Outcome, other: Outcome, finishes: list[Finish], *, is_new: bool) -> Effect:
    """So long a way can nearly always be blocked, so it is told only as the line's plan."""
    finish = max(finishes, key=lambda each: sum(this.buys(c, this.mover) for c in each.cards))
    biggest = max(finish.cards, key=lambda card: card.points)
    nobles = f"{plural(len(finish.nobles), 'noble')} and " * bool(finish.nobles)
    # A card's name may end in its price, so it comes last.
    briefly = phrase("{}{} cards, including {}", nobles, str(len(finish.cards)), this.card(biggest))
    means = "brings a gold, which " * gains_gold(this, other)
    ways = _count(this, finish), phrase("{}, with {}", _when(finish), briefly)
    is_blocked = _is_blocked(this, finishes)
    is_followed = all(card in finish.cards for card in this.later_purchases() if card.points > 1)
    is_told = is_new and is_followed and not is_blocked and not this.rival_taking(biggest)
    costs = FAR_COLLECTING_COST * finish.collects + FAR_BLOCKED_COST * is_blocked
    return Effect(
        "own finish",
        FINISH_WORTH[FAR_FINISH] - costs,
        "count",
        [phrase("{}gives {} a way to {}", means, this.who, way) for way in ways] * is_told,
        also=phrase("gives {} a way to {}", this.who, _when(finish)),
        without=this.changes.dull(biggest),
    )


def _blocking_words(this: Outcome, finishes: list[Finish]) -> Phrase:
    """How a rival can block every one of the ways to the target; empty if it cannot."""
    if not (needed := _face_up_needed(this, finishes)):
        return []
    if taking := this.rival_taking(needed[0]):
        taker, action = taking
        return phrase("lets {} {} {} first", seat_name(taker.seat), action, this.card(needed[0]))
    return phrase("leaves {} open to a rival", this.card(needed[0]))


def _is_blocked(this: Outcome, finishes: list[Finish]) -> bool:
    """Whether, in the line, a rival takes a card from each of the ways to the target."""
    return all(any(map(this.rival_taking, finish.cards)) for finish in finishes)


def _face_up_needed(this: Outcome, finishes: list[Finish]) -> list[Card]:
    """The cards that a rival could take to block every one of the ways to the target."""
    cards = face_up_cards(this.board) if finishes else []
    can_reserve = any(len(rival.reserved) < this.board.hand_limit for rival in this.rivals)
    needed = (card for card in cards if all(card in finish.cards for finish in finishes))
    return [c for c in needed if can_reserve or not all(r.shortfall(c) for r in this.rivals)]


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
