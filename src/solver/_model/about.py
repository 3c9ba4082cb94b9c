"""What a front end can say of a game before it has a position."""

from dataclasses import dataclass
from typing import Any

from solver._games.presentation import Option
from solver._games.registry import find_definition


@dataclass(frozen=True, slots=True)
class GameInfo:
    name: str
    title: str
    players: range
    options: tuple[str, ...]  # for `rules=`
    summary: str  # the rules and the notation, on one screen
    offered: tuple[Option, ...]  # the options to choose from, explained

    def catalogue(self) -> dict[str, Any]:
        """As JSON, the pieces that a position can be built from; empty if the game lists none."""
        return find_definition(self.name).presentation.catalogue()


def game_info(game: str) -> GameInfo:
    definition = find_definition(game)
    kind, presentation = definition.game, definition.presentation
    dealt = definition.training.self_play_options
    names = tuple(sorted({name for rules in dealt for name in rules.split(",") if name}))
    return GameInfo(
        kind.name, kind.title, kind.seat_counts, names, presentation.summary, presentation.options
    )
