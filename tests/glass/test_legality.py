"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

from itertools import combinations_with_replacement, product

import pytest
from splendor.legality import check, states

from solver._core.games.glass.rules import make_step, roll_step
from solver._games.glass.board import cards_in

pytestmark = pytest.mark.slow


def candidates(game, state):
    board, materials = game.board(state), game.materials
    contracts, nobles = cards_in(board.contracts), cards_in(board.nobles)
    steps = {action: make_step(action) for action in ("stay", "take", "reroll", "pass")}
    for action, slot in [
        *product(("bid", "complete"), contracts),
        *product(("befriend", "bribe"), nobles),
    ]:
        steps[f"{action} {slot}"] = make_step(action, slot)
    for source, target in product(contracts, repeat=2):
        steps[f"move {source} to {target}"] = make_step("move", target, source)
    steps |= {f"pay {kind.letter}": make_step("pay", n) for n, kind in enumerate(materials.kinds)}
    for count in (1, 2, 3, 4):
        for dice in map(materials.tally, combinations_with_replacement(materials.names, count)):
            steps[f"roll {materials.spell(dice)}"] = roll_step(dice.counts()) if count < 4 else None
    for face, name in game.deck_to_draw(board).names.items():
        steps[f"draw {name.lower()}"] = make_step("draw", face)
    return [(text, None if step is None else (step,)) for text, step in steps.items()]


@pytest.mark.parametrize(("players", "rules"), [(1, ""), (2, "spend"), (4, "")])
def test_the_core_decides(players, rules):
    for game, state in states("glass", players, rules, 50):
        check(game, state, candidates(game, state))
