"""A move is accepted exactly when the core lists it, and every refusal gives a rule."""

from itertools import product

import pytest
from splendor.legality import check, states

from solver._core.games.lydia.rules import payments
from solver._games.lydia.board import MERCHANTS
from solver._games.lydia.pieces import GOODS_ALPHABET

PLACES = ["r", "b", "g", "y", "fountain"]
# As in core/games/lydia/moves.pxd.
VERBS = [
    "draw", "keep", "swap", "place", "accept", "decline", "king",
    "influence", "develop free", "convert", "buy", "develop", "stop", "take",
]  # fmt: skip


def step(verb, subject=0, detail=0):
    return (VERBS.index(verb) << 12 | detail << 6 | subject,)


def candidates(game, board):
    """Every text of a move, with its steps, or None if it can have none in this phase."""
    merchants, drawn = list(enumerate("rbgylc")), MERCHANTS.index(board.drawn or "red")
    moves = {
        verb: step(verb) for verb in ("keep", "swap", "accept", "decline", "influence", "stop")
    }
    moves |= {f"draw {letter}": step("draw", merchant) for merchant, letter in merchants}
    moves |= {f"king {PLACES[gate]}": step("king", gate) for gate in range(4)}
    moves |= {f"convert {amount}": step("convert", amount) for amount in range(8)}
    for (place, name), (merchant, letter) in product(enumerate(PLACES), merchants):
        moves[f"take {letter} from {name}"] = step("take", place, merchant)
        copies = board.drawn == "craftsman" and name != "fountain"
        moves[f"place {name} copy {letter}"] = step("place", place, merchant) if copies else None
        if not copies:
            moves[f"place {name}"] = step("place", place, drawn)
    bonus = board.phase == "bonus"
    for number, card in enumerate(game.box.cards):
        moves[f"develop {card.name} free"] = step("develop free", number) if bonus else None
        moves[f"buy {card.name} pay 9r"] = None
        for way, payment in enumerate(payments(card.cost.values())):
            operand = f"{card.name} pay {GOODS_ALPHABET.spell_counts(payment)}"
            moves[f"buy {operand}"] = step("buy", number, way)
            moves[f"develop {operand}"] = None if bonus else step("develop", number, way)
    return list(moves.items())


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "rules"), [(2, ""), (3, "croesus,courtyards,guild"), (4, "guild,pairs-first")]
)
def test_the_core_decides(players, rules):
    by_phase = {}
    for game, state in states("lydia", players, rules, 1000):
        board = game.board(state)
        by_phase.setdefault((board.phase, board.drawn == "craftsman"), []).append((game, state))
    for samples in by_phase.values():
        for game, state in samples[:4]:
            check(game, state, candidates(game, game.board(state)))
