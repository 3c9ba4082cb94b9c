"""What a Lydia turn does to the score, and to the race to end the game."""

from collections.abc import Iterator
from dataclasses import replace

from solver._games.explainer import Effect, Phrase
from solver._games.lydia.board import COLOURS, Player
from solver._games.lydia.counterfactuals import gains_as_in, goods_as_in
from solver._games.lydia.effects.comparing import (
    NEAR_END,
    NOTABLE_POINTS,
    leads_with_coins,
    lets,
    only_here,
    prize_of,
)
from solver._games.lydia.turns import Turn, can_end_game, is_about_to_end
from solver._games.sentences import phrase, seat_name
from solver._text import plural

ENDING_WORTH = 20  # when to end the game outweighs all else


def ending_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """The turn triggers the end of the game, or is the mover's last."""
    if not this.end.trigger:
        yield Effect("ending", 0, contrast=phrase("lets the game go on"))
        return
    leader = max((p for p in this.end.players if p is not this.player), key=lambda p: p.points)
    if other.end.trigger:
        yield _final_score(this, other, leader)
        yield from _tie_break_effects(this, other, leader)
    else:
        yield _ending_now(this, other, leader)


def _standing(this: Turn, leader: Player) -> tuple[Phrase, Phrase]:
    """Such as "with 16 points to p2's 18", plain and with any turn that the leader still has."""
    name, points = seat_name(leader.seat), plural(this.player.points, "point")
    plain = phrase("with {} to {}'s {}", points, name, str(leader.points))
    so_far = phrase("{} before {}'s last turn", plain, name) if leader in this.rivals else plain
    return plain, so_far


def _final_score(this: Turn, other: Turn, leader: Player) -> Effect:
    """Both turns are the mover's last, so the rules show that a higher score is better."""
    points, name = this.player.points, seat_name(leader.seat)
    _, so_far = _standing(this, leader)
    merit = [lets(this, phrase("finish {}", so_far))]
    card = max(this.player.cards, key=lambda each: this.card_gain(each) - other.card_gain(each))
    if this.card_gain(card) > max(other.card_gain(card), 0):
        merit.insert(0, phrase("{}, thanks to {}", merit[0], prize_of(this, card)))
    contrast = phrase(f"reaches only {points}" if this.is_settled else f"has a line to {points}")
    if reply := _overtaking(this, leader):
        contrast = phrase("{}, and {}'s last turn can {}", contrast, name, reply)
    elif leader in this.rivals and leader.points <= points and not this.option.proven:
        contrast = phrase("{}, which {}'s last turn may overtake", contrast, name)
    return Effect("ending", points, "count", merit, contrast=contrast, decisive=True)


def _ending_now(this: Turn, other: Turn, leader: Player) -> Effect:
    """Whether ending is good depends on the rivals' last turns, which only the search can tell."""
    standing, so_far = _standing(this, leader)
    too_soon = "ends the game too soon" if this.first.triggers_end else "goes for the end too soon"
    fault = [phrase("{}, {}", too_soon, so_far)]
    name = seat_name(leader.seat)
    turn_left = phrase("{}, {}, and {} still has a turn", too_soon, standing, name)
    if reply := _overtaking(this, leader):
        fault = [phrase("{}, which can {}", turn_left, reply)]
    elif leader in this.rivals:
        fault.insert(0, turn_left)
    is_timely = this.option.win > other.option.win
    return Effect(
        "ending",
        ENDING_WORTH if is_timely else -ENDING_WORTH,
        "count",
        [lets(this, phrase("end the game this turn, {}", so_far))],
        fault=fault,
        without=gains_as_in(other),
        decisive=bool(reply) and not is_timely,
    )


def _tie_break_effects(this: Turn, other: Turn, leader: Player) -> Iterator[Effect]:
    """Resources and coins decide between equal points and equal influence."""
    player, held = this.player, this.player.goods.total
    is_level = player.influence == other.player.influence == leader.influence
    if is_level and player.points == other.player.points >= leader.points:
        template = "finish with {} resources and coins in all, which break a tie with {}"
        yield Effect(
            "tie-break",
            held,
            "count",
            [lets(this, phrase(template, str(held), seat_name(leader.seat)))],
            contrast=phrase(f"scores the same, but leaves only {held}"),
            without=goods_as_in(other, [*COLOURS, "coin"]),
        )


def _overtaking(this: Turn, leader: Player) -> str:
    """Such as "make 47", if the leader trails now and wins with its last turn in the line."""
    last = this.game.board(this.game.rules.after(*this.option.line[-1]))
    points, final = this.player.points, last.players[leader.seat - 1].points
    is_passed = points < final or last.winners == (leader.seat,)
    if leader not in this.rivals or leader.points > points or not is_passed:
        return ""
    return f"make {final}{' and win the tie' * (final == points)}"


def near_end_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    """Whoever ends the game scores its coins, and a leader gains by ending it soon."""
    player, left = this.player, this.end.target - this.player.developed
    ahead, who = player.developed - other.player.developed, seat_name(this.seat)
    leader, follower = (this, other) if ahead > 0 else (other, this)
    # The other turn may spend a bonus on influence, which could have developed a card instead.
    spare = sum(move.action == "influence" for move in follower.moves[1:])
    if spare >= abs(ahead):
        return
    # At the fountain, the other move may leave the same developments open.
    develops_more = any(move.action == "develop" for move, _ in only_here(leader, follower))
    if other.end.trigger or (this.start.phase == "shop" and not develops_more):
        return
    if ahead < 0 and this.end.target - other.player.developed <= NEAR_END:
        contrast = phrase("leaves {} with {}", who, str(player.developed))
        yield Effect("near end", 0, contrast=contrast, count=left)
    if ahead <= 0 or left > NEAR_END:
        return
    count = f"{player.developed} of the {this.end.target} developed cards that end the game"
    added = player.developed - this.before.developed
    merit = [lets(this, f"develop {added} cards in all, and " * (added > 1) + f"reach {count}")]
    is_in_time = this.ends_game_within(1) and not other.ends_game_within(1)
    also, change = lets(this, f"reach {player.developed} developed cards"), gains_as_in(other)
    effect = Effect("near end", ahead, merit=merit, also=also, without=change, count=left)
    if leads_with_coins(this) and can_end_game(this.end, player) and left < NEAR_END:
        effect = replace(effect, worth=NEAR_END - left + 1 + 2 * is_in_time, kind="count")
    yield effect


def point_effects(this: Turn, other: Turn) -> Iterator[Effect]:
    contrast = phrase("scores nothing") * (this.points <= 0)
    effect = Effect("points", this.points / 2, contrast=contrast, count=this.points)
    if this.points <= 0 or this.filled:  # a bonus is the plainer cause
        yield replace(effect, worth=min(effect.worth, 0))
        return
    conceded = phrase("scores {}", plural(this.points, "point"))
    if other.points > 0 and not other.filled:
        conceded = phrase("scores {} more this turn", plural(this.points - other.points, "point"))
    # The other turn's later choices are only an example, and could make up a single point. At the
    # fountain they could make up more.
    is_ahead = this.points > other.points + (other.points > 0 and not other.is_settled)
    is_ahead &= not (other.card_moves and this.start.phase == "shop" and len(this.card_moves) > 1)
    yield replace(
        effect,
        merit=_points_merit(this, other) if is_ahead and only_here(this, other) else [],
        concession=conceded * (this.points > other.points),
        can_wait=_why_cards_can_wait(this, other),
        without=gains_as_in(other),
    )


def _points_merit(this: Turn, other: Turn) -> list[Phrase]:
    points = plural(this.points, "point") + f" rather than {other.points}" * (other.points > 0)
    plain = phrase("scores {}", points) if this.is_settled else lets(this, f"score {points}")
    merit: list[Phrase] = [plain]
    move, card = max(only_here(this, other), key=lambda gain: this.card_gain(gain[1]))
    if (worth := this.card_gain(card)) >= NOTABLE_POINTS and move is not this.first:
        share = f"{worth} of them " * (worth < this.points)
        merit.insert(0, phrase("{}, {}with {}", plain, share, prize_of(this, card)))
    owned = (card for card in this.before.cards if card.scoring and card in this.player.cards)
    if counter := next((c for c in owned if this.card_gain(c) > other.card_gain(c) >= 0), None):
        merit.insert(0, phrase("{}, helped by {}", plain, prize_of(this, counter)))
    if rival := next((each for each in this.rivals if is_about_to_end(this.end, each)), None):
        hurry = "{}. Time is short: {} is 1 development from ending the game"
        merit.insert(0, phrase(hurry, plain, seat_name(rival.seat)))
    return merit


def _why_cards_can_wait(this: Turn, other: Turn) -> Phrase:
    """If the cards that only this turn gets are safe from rivals for another round."""
    gains = only_here(this, other)
    bought = [card for move, card in gains if move.action == "buy"]
    if not gains or (other.card_moves and bought) or other.end.trigger:
        return []
    if not bought:
        return phrase("nobody else can develop {}'s cards", seat_name(this.seat))
    cards = "those purchases" if len(bought) > 1 else "that purchase"
    if not all(rival.shortfall(card) for rival in other.rivals for card in bought):
        is_later = all(any(m.card == card for m in other.next_spending()) for card in bought)
        return phrase("the better line makes the same purchase next turn") * is_later
    who = seat_name(other.rivals[0].seat)
    nobody = phrase("{} cannot", who) if len(other.rivals) == 1 else phrase("no rival can")
    return phrase("{} afford {}", nobody, cards)
