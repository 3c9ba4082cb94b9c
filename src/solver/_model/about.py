"""What a front end can say of a game before it has a position."""

from dataclasses import dataclass
from typing import Any

from solver._games import game_class
from solver._games.rulebook import Option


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
        return game_class(self.name).catalogue()


def game_info(game: str) -> GameInfo:
    kind = game_class(game)
    options = {name for rules in kind.training_rules for name in rules.split(",") if name}
    names = tuple(sorted(options))
    return GameInfo(kind.name, kind.title, kind.seat_counts, names, kind.summary, kind.offered)
