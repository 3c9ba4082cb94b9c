"""The names of the environment's actions, in the order of core/env/splendor.pyx."""

from solver._core.env.splendor import SplendorEncoder
from solver._games.splendor.cards import NAMES, NOBLES
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import GOLD, LETTERS
from solver._games.splendor.table import TARGET, slot_label
from solver._games.training import EnvLayout

_GEMS = LETTERS[:GOLD]
_SETS = ("".join(gem for i, gem in enumerate(_GEMS) if bits >> i & 1) for bits in range(1, 32))
_ACTIONS = (
    *(f"take {gems}" for gems in _SETS if len(gems) <= 3),
    *(f"take {gem}{gem}" for gem in _GEMS),
    *(f"reserve L{level}" for level in (1, 2, 3)),
    *(f"reserve {slot_label(slot)}" for slot in range(12)),
    *(f"buy {slot_label(slot)}" for slot in range(15)),
    "pass",
    *(f"return {token}" for token in LETTERS),
    *(f"gold for {gem}" for gem in _GEMS),
    "paid",
    *(f"noble {place}" for place in range(1, 6)),
)


def layout(game: Splendor) -> EnvLayout:
    target = game.variant.target
    rules = ",".join(filter(None, [game.options, f"target={target}" * (target != TARGET)]))
    dealer = game.of(game.variant._replace(nobles=NOBLES))
    return EnvLayout(SplendorEncoder, dealer, rules, _ACTIONS, {"unseen": NAMES})
