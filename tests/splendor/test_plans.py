"""The network's plan features agree with plain arithmetic on the reference's tables."""

import random
from collections import Counter
from itertools import permutations
from math import ceil, prod

import numpy as np
import pytest
from splendor import tables
from splendor.reference import GEMS, Reference

import solver

PLANS = ("hindered", "threat", "stepping", "use", "courting", "left", "blocked", "finish")
RACES = ("standing", "suitor", "claim")
MULTI = (*(f"multi_{name}" for name in PLANS), *RACES)
NEVER = 7


def features(position):
    """Each as its block's name and its place in the block."""
    rules, start, found = position._game.rules, 0, Counter()
    active = rules.inputs(position._state)[0]
    for name, shape in rules.feature_blocks:
        size = prod(shape) if name in PLANS + MULTI else 0
        inside = [n - start for n in active if 0 <= n - start < size]
        found.update((name, *map(int, np.unravel_index(n, shape))) for n in inside)
        start += prod(shape)
    return found


class Seat:
    def __init__(self, table, seat):
        self.table, self.me = table, table.players[seat]
        self.bank = table.supply - sum((player.tokens for player in table.players), Counter())
        self.cards = table.face_up() + [card for card, _ in self.me.reserved]
        self.needed = table.target - self.me.points
        self.near = [card for card in self.cards if self.turns(card) <= 2]
        self.all_plans = list(self.plans())
        self.finish = self.turns_to_win() if self.needed > 0 else 0

    def price(self, card, *bought):
        return card.cost - self.me.bonuses - Counter(first.bonus for first in bought)

    def short(self, price, supply=None):
        return max(
            (price - self.me.tokens - (supply or Counter())).total() - self.me.tokens["y"], 0
        )

    def collecting(self, price, unbanked):
        worst = max((price - self.me.tokens).values(), default=0) - self.me.tokens["y"]
        return max(ceil(max(self.short(price) - unbanked, 0) / 3) + unbanked, worst)

    def crowded(self, card):
        held = self.me.tokens.total() + self.short(self.price(card))
        return self.price(card).total() > 10 or ("cap" in self.table.rules and held > 10)

    def turns(self, card):
        price = self.price(card)
        turns = self.collecting(price, self.short(price, self.bank)) + 2 * self.crowded(card)
        return min(turns, NEVER)

    def turns_for_both(self, first, card):
        price = self.price(card, first)
        turns = self.collecting(self.price(first) + price, self.short(price, self.bank))
        return max(turns, self.turns(first)) + 2 * (price.total() > 10)

    def gain(self, *cards):
        bonuses, waiting, gain = self.me.bonuses, self.table.nobles, 0
        for card in cards:
            after = bonuses + Counter(card.bonus)
            gain += card.points + 3 * any(n <= after and not n <= bonuses for n in waiting)
            bonuses = after
        return gain

    def plans(self):
        """The cards of each, its turns and its gain."""
        for card in self.cards:
            yield {card}, self.turns(card) + 1, self.gain(card)
        for pair in permutations(self.cards, 2):
            if pair[0] in self.near:
                yield set(pair), self.turns_for_both(*pair) + 2, self.gain(*pair)

    def use(self, colour):
        weight = sum(
            card.points * max(10 - price.total(), 0) * (1 if card in self.table.face_up() else 2)
            for card in self.cards
            if (price := self.price(card))[colour]
        )
        return min(weight // 4, 2 + weight // 8, 5 + weight // 16, 11)

    def of_cards(self):
        for card in self.cards:
            held, price, turns = (
                card not in self.table.face_up(),
                self.price(card),
                self.turns(card),
            )
            hindrance = 3 if self.crowded(card) else min(self.short(price, self.bank), 2)
            if hindrance and self.short(price) < 7:
                yield "hindered", held, card.points, self.short(price), hindrance - 1
            if self.gain(card) and turns < NEVER and self.needed - self.gain(card) < 9:
                yield "threat", held, max(self.needed - self.gain(card), 0), turns
            both = [self.turns_for_both(first, card) for first in self.near if first is not card]
            if card.points and min(both, default=NEVER) < 5:
                yield "stepping", held, card.points, min(turns, 6), min(both)
            if card in self.near:
                yield "use", turns, min(price.total() // 2, 2), self.use(card.bonus)

    def courting(self, noble):
        effort = dict.fromkeys(GEMS, 5)
        for card in self.cards:
            dear = self.price(card).total() > 3
            effort[card.bonus] = min(effort[card.bonus], self.turns(card) + dear)
        lack = noble - self.me.bonuses
        return min(sum(effort[colour] + cards - 1 for colour, cards in lack.items()), 11)

    def gain_within(self, limit):
        return max((gain for _, turns, gain in self.all_plans if turns <= limit), default=0)

    def turns_to_win(self, taken=None):
        plans = (plan for plan in self.all_plans if taken not in plan[0])
        return min([NEVER, *(turns for _, turns, gain in plans if gain >= self.needed)])

    def slowest(self):
        return max(map(self.turns_to_win, self.table.face_up()))

    def own(self, played, brief):
        yield from (found for found in self.of_cards() if found[0] == "threat" or not brief)
        for noble in self.table.nobles:
            if (missing := (noble - self.me.bonuses).total()) <= 5:
                yield "courting", missing, self.courting(noble)
        for turn in range(1, 4 if brief else NEVER):
            if (left := self.needed - self.gain_within(turn)) <= 8:
                yield "left", played, turn - 1, max(left + 3, 0)


def duel(table, seats):
    for after, seat in enumerate(seats):
        if 0 < seat.finish < NEVER:
            can_reserve = len(seats[1 - after].me.reserved) < 3
            yield "blocked", after, can_reserve, seat.finish, seat.slowest()
    yield "finish", table.turn, seats[0].finish, seats[1].finish


def blockers(seat, rivals):
    slowest = seat.slowest()
    keys = [c for c in seat.table.face_up() if seat.turns_to_win(c) == slowest > seat.finish]
    if any(rival.turns(card) == 0 for rival in rivals for card in keys):
        return 3
    return min(sum(len(rival.me.reserved) < 3 for rival in rivals), 2) if keys else 0


def race(table, seats):
    played = {seat: after >= len(seats) - table.turn for after, seat in enumerate(seats)}
    rounds = {seat: min(max(seat.finish + played[seat], 1), NEVER) for seat in seats}
    last = min(rounds.values())
    scores = {s: s.me.points + s.gain_within(min(last - played[s], 6)) for s in seats}
    for after, seat in enumerate(seats):
        rivals = [rival for rival in seats if rival is not seat]
        yield "multi_finish", after, played[seat], seat.finish, min(map(rounds.get, rivals)) - 1
        lead = scores[seat] - max(map(scores.get, rivals))
        yield "standing", after, last - 1, min(max(lead + 6, 0), 12)
        if 0 < seat.finish < NEVER:
            who = blockers(seat, seats[:after] if seat.finish == 1 else rivals)
            yield "multi_blocked", after, who, seat.finish, seat.slowest()
    for noble in table.nobles:
        (turns, after), (second, _), *_ = sorted(
            (s.courting(noble), n) for n, s in enumerate(seats)
        )
        if turns <= 8:
            yield "suitor", after, turns, min(second - turns, 4)
    for card in table.face_up():
        (turns, after), (second, _), *_ = sorted((s.turns(card), n) for n, s in enumerate(seats))
        if card.points and turns <= 2:
            yield "claim", after, card.points, turns, min(second - turns, 2)


def expected(table):
    numbers = [(table.turn + after) % len(table.players) for after in range(len(table.players))]
    seats = [Seat(table, number) for number in numbers]
    prefix, together = ("", duel) if len(seats) == 2 else ("multi_", race)
    found = Counter(together(table, seats))
    for after, seat in enumerate(seats):
        own = seat.own(numbers[after] < table.turn, brief=after >= 2)
        found.update((prefix + name, after, *place) for name, *place in own)
    return found


@pytest.mark.parametrize(
    ("players", "rules", "target"),
    [(2, "", 15), (2, "", 21), (2, "fewer,cap", 15), (3, "", 15), (4, "", 15)],
)
@pytest.mark.slow
def test_random_games_agree(players, rules, target):
    blocks = set()
    for seed in range(2 if players == 2 else 1):
        rng = random.Random(f"{rules} {target} {seed}")
        table = Reference(players, rng, rules, target)
        while table.winners is None:
            found = features(solver.parse(str(table)))
            assert found == expected(table), table
            blocks |= {name for name, *_ in found}
            moves = table.moves()
            buys = [move for move in moves if move.startswith("buy") and rng.random() < 0.7]
            move = rng.choice(buys or list(moves))
            table.play(move, moves[move])
    assert blocks == set(PLANS if players == 2 else MULTI)


@pytest.mark.parametrize(
    ("player", "finish", "after_a_block"),
    [
        ("4w/3w/11/-", 1, 7),  # 7w at once, and nothing else
        ("4k/3k/11/7k", 1, 1),  # a reserved card is safe
        ("4w/2w1u1g1r/11/-", 2, 7),  # the bank has no white, so it waits for a bonus or gold
    ],
)
def test_turns_to_win(player, finish, after_a_block):
    found = features(tables.position(L3="7w,-,-,-", L2="-,-,-,-", L1="-,-,-,-", p1=player))
    assert found["finish", 0, finish, NEVER] == found["blocked", 0, 1, finish, after_a_block] == 1
