"""The games. A new one needs a folder here, a module in the core, and a line in GAMES."""

from importlib import import_module
from typing import TYPE_CHECKING

from solver._errors import NotationError
from solver.defaults import GAME as DEFAULT_GAME

if TYPE_CHECKING:
    from solver._games.contract import Game

__all__ = ["DEFAULT_GAME", "GAMES", "game_class"]

# Each game is imported on first use, so that the command starts quickly.
GAMES = ("splendor", "lydia", "glass")


def game_class(name: str) -> "type[Game]":
    key = str(name).strip().lower()
    if key not in GAMES:
        raise NotationError("game", f"no game is called {name!r}; choose from {', '.join(GAMES)}")
    found: type[Game] = getattr(import_module(f"{__name__}.{key}.game"), key.title())
    return found
