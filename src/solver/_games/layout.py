"""What a game supplies to the batched environment, beside its compiled encoder."""

from collections.abc import Mapping
from importlib import import_module
from typing import NamedTuple

from solver._core.env.encoder import Encoder
from solver._games.contract import Game


class Layout(NamedTuple):
    encoder: type[Encoder]
    dealer: Game  # its rules can deal any opening of the variant
    rules: str  # all that `rules=` sets
    actions: tuple[str, ...]  # their names, in the encoder's order
    cards: Mapping[str, tuple[str, ...]]  # for each block that has a column a card, their names


def layout_of(game: Game) -> Layout:
    found: Layout = import_module(f"solver._games.{game.name}.layout").layout(game)
    return found
