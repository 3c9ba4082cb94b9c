"""Makes the core's picks for an opening, so that a seed gives the same table under any modules."""

from collections.abc import Sequence
from itertools import permutations

from solver._core.games.lydia import GATE_PILE, KING_PILE, LydiaRules
from solver._games.chance import Chance
from solver._games.lydia.cards import Kind

# The core deals the gates again until none has its own colour. A seed picks such an order at once.
_GATE_ORDERS = [o for o in permutations(range(4)) if all(m != gate for gate, m in enumerate(o))]


def opening(rules: LydiaRules, chance: Chance) -> bytes:
    gates = list(_GATE_ORDERS[chance.roll("gates", [1] * len(_GATE_ORDERS))])

    def choose(pile: int, left: Sequence[int]) -> int:
        if pile == KING_PILE:
            return chance.roll("king", [1] * len(left))
        return gates.pop() if pile == GATE_PILE else chance.top(Kind(pile).word, left)

    return rules.opening_by(choose)
