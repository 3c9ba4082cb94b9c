"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

from itertools import product

import pytest
from splendor.legality import check, states

from solver._games.lydia.pieces import CRAFTSMAN, FOUNTAIN, GOODS, MERCHANTS
from solver._games.lydia.table import Phase, Step, Verb

PLACES = ["r", "b", "g", "y", "fountain"]


def candidates(game, state):
    table, merchants = game.variant.unpack(state), list(enumerate(MERCHANTS.letters.lower()))
    alone = ("keep", "swap", "accept", "decline", "influence", "stop")
    found = {word: Step(Verb[word.upper()]) for word in alone}
    found |= {f"draw {letter}": Step(Verb.DRAW, n) for n, letter in merchants}
    found |= {f"king {PLACES[gate]}": Step(Verb.KING, gate) for gate in range(4)}
    found |= {f"convert {amount}": Step(Verb.CONVERT, amount) for amount in range(8)}
    for (place, name), (merchant, letter) in product(enumerate(PLACES), merchants):
        found[f"take {letter} from {name}"] = Step(Verb.TAKE, place, merchant)
        copies = table.drawn == CRAFTSMAN and place != FOUNTAIN
        found[f"place {name} copy {letter}"] = Step(Verb.PLACE, place, merchant) if copies else None
        if not copies:
            found[f"place {name}"] = Step(Verb.PLACE, place, table.drawn)
    bonus = table.phase is Phase.BONUS
    for number, card in enumerate(game.variant.parts.cards):
        found[f"develop {card.name} free"] = Step(Verb.DEVELOP_FREE, number) if bonus else None
        found[f"buy {card.name} pay 9r"] = None
        for way, paid in enumerate(card.payments):
            tail = f"{card.name} pay {GOODS.counted(paid)}"
            found[f"buy {tail}"] = Step(Verb.BUY, number, way)
            found[f"develop {tail}"] = None if bonus else Step(Verb.DEVELOP, number, way)
    return [(text, step and (step.number,)) for text, step in found.items()]


@pytest.mark.parametrize(
    ("players", "rules"), [(2, ""), (3, "croesus,courtyards,guild"), (4, "guild,pairs-first")]
)
def test_the_core_decides(players, rules):
    by_phase = {}
    for game, state in states("lydia", players, rules, 1000):
        table = game.variant.unpack(state)
        by_phase.setdefault((table.phase, table.drawn == CRAFTSMAN), []).append((game, state))
    for found in by_phase.values():
        for game, state in found[:4]:
            check(game, state, candidates(game, state))
