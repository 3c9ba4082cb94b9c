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
NEVER = 7


def features(position):
    """Each as its block's name and its place in the block."""
    rules, start, found = position._game.rules, 0, Counter()
    active = rules.inputs(position._state)[0]
    for name, shape in rules.feature_blocks:
        inside = [n - start for n in active if name in PLANS and 0 <= n - start < prod(shape)]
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

    def of_nobles(self):
        effort = dict.fromkeys(GEMS, 5)
        for card in self.cards:
            dear = self.price(card).total() > 3
            effort[card.bonus] = min(effort[card.bonus], self.turns(card) + dear)
        for lack in (noble - self.me.bonuses for noble in self.table.nobles):
            if lack.total() <= 5:
                turns = sum(effort[colour] + cards - 1 for colour, cards in lack.items())
                yield "courting", lack.total(), min(turns, 11)


def expected(table):
    found, finish = Counter(), []
    for after, number in enumerate((table.turn, 1 - table.turn)):
        seat = Seat(table, number)
        plans = list(seat.plans())
        own = [*seat.of_cards(), *seat.of_nobles()]
        for turn in range(1, NEVER):
            left = seat.needed - max((gain for _, turns, gain in plans if turns <= turn), default=0)
            if left <= 8:
                own.append(("left", number < table.turn, turn - 1, max(left + 3, 0)))
        wins = [(cards, turns) for cards, turns, gain in plans if gain >= seat.needed]
        finish.append(min([NEVER, *(turns for _, turns in wins)]) if seat.needed > 0 else 0)
        if 0 < finish[-1] < NEVER:
            slowest = max(
                min([NEVER, *(turns for cards, turns in wins if taken not in cards)])
                for taken in table.face_up()
            )
            can_reserve = len(table.players[1 - number].reserved) < 3
            own.append(("blocked", can_reserve, finish[-1], slowest))
        found.update((name, after, *place) for name, *place in own)
    return found + Counter([("finish", table.turn, *finish)])


@pytest.mark.parametrize(("rules", "target"), [("", 15), ("", 21), ("fewer,cap", 15)])
def test_random_games_agree(rules, target):
    blocks = set()
    for seed in range(2):
        rng = random.Random(f"{rules} {target} {seed}")
        table = Reference(2, rng, rules, target)
        while table.winners is None:
            found = features(solver.parse(str(table)))
            assert found == expected(table), table
            blocks |= {name for name, *_ in found}
            moves = table.moves()
            buys = [move for move in moves if move.startswith("buy") and rng.random() < 0.7]
            move = rng.choice(buys or list(moves))
            table.play(move, moves[move])
    assert blocks == set(PLANS)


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


def test_more_seats_have_no_plan_features():
    assert not features(solver.new(players=3, seed=1))
