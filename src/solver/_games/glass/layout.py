"""The names of the environment's actions, in the order of core/env/glass.pyx."""

from solver._core.env.glass import GlassEncoder
from solver._core.games.glass.rules import MOST_SORTS
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.game import Glass
from solver._games.glass.table import WORKERS
from solver._games.training import EnvLayout

_CONTRACTS, _NOBLES = range(1, 22), range(1, 8)  # the slots of six players
_ACTIONS = (
    *(f"bid {slot}" for slot in _CONTRACTS),
    *(f"move worker {n} to {slot}" for n in range(1, WORKERS + 1) for slot in _CONTRACTS),
    *("stay", "take", "reroll"),
    *(f"complete {slot}" for slot in _CONTRACTS),
    *(f"{verb} {slot}" for verb in ("befriend", "bribe") for slot in _NOBLES),
    *(f"pay material {n}" for n in range(1, MOST_SORTS + 1)),
    "pass",
)


def _names(deck: Contracts | Nobles) -> tuple[str, ...]:
    return tuple(deck.names[deck.stride * design] for design in range(len(deck.designs)))


def layout(game: Glass) -> EnvLayout:
    contracts, nobles = _names(game.variant.parts.contracts), _names(game.variant.parts.nobles)
    cards = {"contract_deck": contracts, "noble_deck": nobles, "bribed": nobles}
    return EnvLayout(GlassEncoder, game, game.options, _ACTIONS, cards)
