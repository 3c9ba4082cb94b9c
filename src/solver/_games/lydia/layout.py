"""The names of the environment's actions, in the order of core/env/lydia.pyx."""

from functools import lru_cache

from solver._core.env.lydia import LydiaEncoder
from solver._games.lydia.components import LydiaComponents
from solver._games.lydia.game import Lydia
from solver._games.lydia.pieces import CRAFTSMAN, GATES, GOODS, MERCHANTS, RESOURCE_CAP
from solver._games.training import EnvLayout

_AT_GATES = [(gate, each) for gate in GATES.letters for each in MERCHANTS.letters[:CRAFTSMAN]]


@lru_cache(maxsize=16)
def _actions(parts: LydiaComponents) -> tuple[str, ...]:
    return (
        *("keep", "swap", "accept", "decline", "influence", "stop"),
        *(f"place {place}" for place in (*GATES.letters, "fountain")),
        *(f"place {gate} copy {merchant}" for gate, merchant in _AT_GATES),
        *(f"king {gate}" for gate in GATES.letters),
        *(f"convert {amount}" for amount in range(RESOURCE_CAP + 1)),
        *(f"take {merchant} from {gate}" for gate, merchant in _AT_GATES),
        *(f"take {merchant}" for merchant in MERCHANTS.letters),
        *(f"develop {card.name} free" for card in parts.cards),
        *(
            f"pay {GOODS.counted(payment)} for {card.name}"
            for card in parts.cards
            for payment in card.payments
        ),
    )


def layout(game: Lydia) -> EnvLayout:
    parts = game.variant.parts
    cards = dict.fromkeys(("market", "cards"), tuple(parts.numbers))
    return EnvLayout(LydiaEncoder, game, game.options, _actions(parts), cards)
