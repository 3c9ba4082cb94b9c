"""The games. A new one needs a folder here, a module in the core, and a line in GAMES."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, TypeVar

from solver._errors import NotationError
from solver.defaults import GAME as DEFAULT_GAME

if TYPE_CHECKING:
    from solver._games.contract import Game

__all__ = ["DEFAULT_GAME", "GAMES", "game_class"]

# Each game is imported on first use, so that the command starts quickly.
GAMES = ("splendor", "lydia", "glass")

T = TypeVar("T")


def game_class(name: str) -> "type[Game]":
    key = str(name).strip().lower()
    if key not in GAMES:
        raise NotationError("game", f"no game is called {name!r}; choose from {', '.join(GAMES)}")
    found: type[Game] = getattr(import_module(f"{__name__}.{key}.game"), key.title())
    return found


def own_kind(name: str, default: type[T]) -> type[T]:
    """A game's subclass of the default, if it has one: LydiaPrompter in lydia/prompter.py."""
    module, kind = f"{__name__}.{name}.{default.__name__.lower()}", default.__name__
    return getattr(import_module(module), name.title() + kind) if find_spec(module) else default
