"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

from itertools import combinations_with_replacement, product

import pytest
from splendor.legality import check, states

from solver._core.games.glass.rules import NOBLE_SLOT
from solver._games.glass.table import Verb, roll_step, shown
from solver._games.glass.words import drawn_deck


def candidates(game, state):
    table, materials = game.variant.table(state), game.variant.parts.materials
    found = {word: Verb[word.upper()].step() for word in ("stay", "take", "reroll", "pass")}
    for verb, slot in product((Verb.BID, Verb.COMPLETE), shown(table.contracts)):
        found[f"{verb.name.lower()} {slot + 1}"] = verb.step(slot)
    for verb, slot in product((Verb.BEFRIEND, Verb.BRIBE), shown(table.nobles)):
        found[f"{verb.name.lower()} {slot + 1}"] = verb.step(NOBLE_SLOT + slot)
    for source, target in product(shown(table.contracts), repeat=2):
        found[f"move {source + 1} to {target + 1}"] = Verb.MOVE.step(source << 5 | target)
    found |= {f"pay {sort.letter}": Verb.PAY.step(n) for n, sort in enumerate(materials.each)}
    for count in (1, 2, 3, 4):
        for roll in combinations_with_replacement(range(len(materials)), count):
            dice = materials.tally(roll)
            found[f"roll {materials.spell(dice)}"] = roll_step(dice) if count < 4 else None
    for face, name in drawn_deck(game.variant, table).names.items():
        found[f"draw {name.lower()}"] = Verb.DRAW.step(face)
    return [(text, None if step is None else (step,)) for text, step in found.items()]


@pytest.mark.parametrize(("players", "rules"), [(1, ""), (2, "spend"), (4, "")])
def test_the_core_decides(players, rules):
    for game, state in states("glass", players, rules, 50):
        check(game, state, candidates(game, state))
