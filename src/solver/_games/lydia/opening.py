"""Sets a game up from a source of chance, so that a seed gives the same table under any modules."""

from itertools import permutations

from solver._games.chance import Chance
from solver._games.lydia.cards import SIDES, Kind
from solver._games.lydia.pieces import COLOURS, CRAFTSMAN, ONE_OF_EACH, members, one
from solver._games.lydia.table import Seat, Table, Variant

_GATE_ORDERS = [
    order
    for order in permutations(range(len(COLOURS)))
    if all(merchant != gate for gate, merchant in enumerate(order))
]


def set_up(variant: Variant, chance: Chance) -> Table:
    parts, players, options = variant.parts, variant.players, variant.options
    sides, seats = [0] * SIDES, []
    for kind in Kind:
        deck = members(parts.of_kind(kind))
        for slot in range(kind.in_play(players)):
            card = chance.top(kind.word, deck)
            deck.remove(card)
            if kind is Kind.START:
                courtyard = parts.cards[card].colour if "courtyards" in options else 0
                seats.append(Seat(ONE_OF_EACH, 0, 1 << card, courtyard=courtyard or 0))
            else:
                sides[slot % SIDES] |= 1 << card
    gates = _GATE_ORDERS[chance.roll("gates", [1] * len(_GATE_ORDERS))]
    fountain = ONE_OF_EACH + ("guild" in options) * players * one(CRAFTSMAN)
    king = chance.roll("king", [1] * len(COLOURS)) if "croesus" in options else 0
    return Table((*map(one, gates), fountain), tuple(sides), tuple(seats), king=king)
