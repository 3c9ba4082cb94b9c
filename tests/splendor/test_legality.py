"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

import random
from itertools import combinations_with_replacement, product

import pytest
from splendor.legality import check, states
from splendor.tables import position

from solver._games.splendor.cards import CARDS
from solver._games.splendor.gems import LETTERS, counted, repeated
from solver._model.position import unpack_position
from solver.splendor import Gems

# A step is kind << 12 | slot << 7 | detail, with the kinds of core/games/splendor/moves.pxd.
TAKE, TAKE_TWO, RESERVE, BLIND, BUY, PASS, RETURN, GOLD_FOR, PAID, NOBLE, DRAW = range(11)


def gems_from(colours):
    return Gems(*map(colours.count, range(6)))


def handfuls(sizes):
    return [gems_from(pick) for n in sizes for pick in combinations_with_replacement(range(6), n)]


def first_steps(board):
    found = {f"take {repeated(gems)}": None for gems in handfuls([1, 2, 3, 4])}
    for colours in range(1, 32):
        gems = Gems(*(colours >> colour & 1 for colour in range(5)))
        found[f"take {repeated(gems)}"] = TAKE << 12 | colours
    found |= {f"take {LETTERS[n] * 2}": TAKE_TWO << 12 | n for n in range(5)}
    found |= {f"reserve l{n + 1}": BLIND << 12 | n for n in range(3)}
    places = [card for row in board.market for card in row]
    places += [held.card for held in board.players[board.mover - 1].reserved]
    for number, card in enumerate(CARDS):
        detail = (places.index(card) if card in places else 31) << 7 | number
        found[f"reserve {card.name}"] = RESERVE << 12 | detail
        found[f"buy {card.name}"] = BUY << 12 | detail
    return found | {"pass": PASS << 12}


def candidates(game, state):
    """What a listed move pays and attracts is taken from the board after it."""
    board, rng = game.board(state), random.Random(state)
    if board.waiting:
        return [(f"draw {card.name}", (DRAW << 12 | n,)) for n, card in enumerate(CARDS)]
    firsts, seat = first_steps(board), board.mover - 1
    actions, legal = {step: text for text, step in firsts.items()}, {}
    for steps in game.rules.moves(state):
        after, kinds = game.board(game.rules.after(state, steps)), [step >> 12 for step in steps]
        returned = gems_from([step & 127 for step in steps if step >> 12 == RETURN])
        pays = [""] * (GOLD_FOR not in kinds)
        if kinds[0] == BUY:
            pays.append(f" pay {counted(board.players[seat].tokens - after.players[seat].tokens)}")
        nobles = [""] * (NOBLE not in kinds)
        nobles += [f" noble {noble.name}" for noble in set(board.nobles) - set(after.nobles)]
        back = f" return {repeated(returned)}" * bool(returned)
        for pay, noble in product(pays, nobles):
            legal[actions[steps[0]] + pay + back + noble] = steps
    tails = [f" noble {noble.name}" for noble in game.variant.nobles] * 9
    tails += [f" pay {counted(gems)}" for gems in handfuls([0, 1, 2, 3])]
    tails += [f" return {repeated(gems)}" for gems in handfuls([1, 2, 3])]
    begun = sorted({actions[steps[0]] for steps in legal.values()})
    found = {rng.choice(begun) + rng.choice(tails): None for _ in range(150)}
    started = {steps[0] for steps in legal.values()}
    found |= {text: (s,) if s and s not in started else None for text, s in firsts.items()}
    return list((found | legal).items())


@pytest.mark.slow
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
    game, state = unpack_position(position(**fields))
    check(game, state, candidates(game, state))
