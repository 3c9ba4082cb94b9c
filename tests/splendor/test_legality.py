"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

import random
from itertools import combinations_with_replacement, product

import pytest
from splendor.legality import check, states
from splendor.tables import position

from solver._core.games.splendor import rules as core
from solver._games.splendor.cards import NAMES
from solver._games.splendor.gems import LETTERS, counted, handful, one, repeated
from solver._model.position import unpacked


def handfuls(sizes):
    picks = (pick for n in sizes for pick in combinations_with_replacement(range(6), n))
    return [sum(map(one, pick)) for pick in picks]


def first_steps(table):
    found = {f"take {repeated(gems)}": None for gems in handfuls([1, 2, 3, 4])}
    for colours in range(1, 32):
        gems = handful(colours >> colour & 1 for colour in range(5))
        found[f"take {repeated(gems)}"] = core.TAKE << 12 | colours
    found |= {f"take {LETTERS[n] * 2}": core.TAKE_TWO << 12 | n for n in range(5)}
    found |= {f"reserve l{n + 1}": core.RESERVE_BLIND << 12 | n for n in range(3)}
    places = [*table.market, *(held % core.HIDDEN for held in table.mover.reserved)]
    for card, name in enumerate(NAMES):
        detail = (places.index(card) if card in places else 31) << 7 | card
        found[f"reserve {name}"] = core.RESERVE << 12 | detail
        found[f"buy {name}"] = core.BUY << 12 | detail
    return found | {"pass": core.PASS << 12}


def candidates(game, state):
    """What a listed move pays and attracts is taken from the table after it."""
    table, rng = game.table(state), random.Random(state)
    if core.WAITING in table.market:
        return [(f"draw {name}", (core.DRAW << 12 | card,)) for card, name in enumerate(NAMES)]
    firsts = first_steps(table)
    actions, legal = {step: text for text, step in firsts.items()}, {}
    for steps in game.rules.moves(state):
        after, kinds = game.table(game.rules.after(state, steps)), [step >> 12 for step in steps]
        returned = sum(one(step & 127) for step in steps if step >> 12 == core.RETURN)
        pays = [""] * (core.GOLD_FOR not in kinds)
        if kinds[0] == core.BUY:
            pays.append(f" pay {counted(table.mover.tokens - after.seats[table.turn].tokens)}")
        nobles = [""] * (core.NOBLE not in kinds)
        for place in set(table.nobles) - set(after.nobles):
            nobles.append(f" noble {counted(game.variant.nobles[place])}")
        back = f" return {repeated(returned)}" * bool(returned)
        for pay, noble in product(pays, nobles):
            legal[actions[steps[0]] + pay + back + noble] = steps
    tails = [f" noble {counted(noble)}" for noble in game.variant.nobles] * 9
    tails += [f" pay {counted(gems)}" for gems in handfuls([0, 1, 2, 3])]
    tails += [f" return {repeated(gems)}" for gems in handfuls([1, 2, 3])]
    begun = sorted({actions[steps[0]] for steps in legal.values()})
    found = {rng.choice(begun) + rng.choice(tails): None for _ in range(150)}
    started = {steps[0] for steps in legal.values()}
    found |= {text: (s,) if s and s not in started else None for text, s in firsts.items()}
    return list((found | legal).items())


@pytest.mark.parametrize(("players", "rules"), [(2, ""), (3, "fewer"), (4, "cap")])
def test_the_core_decides(players, rules):
    for game, state in states("splendor", players, rules, 25):
        check(game, state, candidates(game, state))


@pytest.mark.parametrize(
    "fields",
    [
        {"p1": "2w3r3k2y/3w3u3g3k/0/7k,h5r"},
        {"p1": "4w4u2g/-/0/7k,7r,7u", "L3": "-,-,-,-"},
        {"p1": "-/-/0/7k,7r,7u", "p2": "4w4u2g/-/0/-", "p3": "1w1u3g5r/-/0/-"},
    ],
)
def test_the_core_decides_rare_positions(fields):
    game, state = unpacked(position(**fields))
    check(game, state, candidates(game, state))
