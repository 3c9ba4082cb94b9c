"""Which games there are, and the way from a game to each of its interfaces."""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from solver._errors import NotationError
from solver._games.corrections import Corrections
from solver._games.explainer import Explainer
from solver._games.game import Game
from solver._games.notation import Notation
from solver._games.presentation import Presentation
from solver._games.prompter import Prompter
from solver._games.training import Training
from solver._games.tuning import Tuning


@dataclass(frozen=True)
class GameDefinition:
    """All that a game supplies. Only the first three have no default."""

    game: type[Game]
    notation: type[Notation[Any]]
    presentation: type[Presentation[Any, Any, Any]]
    prompter: type[Prompter] = Prompter
    explainer: type[Explainer] = Explainer
    corrections: type[Corrections[Any]] = Corrections
    training: type[Training[Any]] = Training
    tuning: Tuning = field(default_factory=Tuning)
    networks: Path | None = None  # their folder; without one, search uses the hand formula


_modules: dict[str, str] = {}  # by the game's name
_names: dict[str, str] = {}  # by the game's name, and by its title in lower case


def register(name: str, title: str, module: str) -> None:
    """Adds a game. The module has its `DEFINITION`, and is imported when the game is first used."""
    _modules[name] = module
    _names[name] = _names[title.lower()] = name


register("splendor", "Splendor", "solver._games.splendor.definition")
register("lydia", "Lions of Lydia", "solver._games.lydia.definition")
register("glass", "City of Glass", "solver._games.glass.definition")


def game_names() -> tuple[str, ...]:
    return tuple(_modules)


def game_titled(text: str) -> str | None:
    """The game whose name or title this is, in lower case."""
    return _names.get(text)


def find_definition(name: str) -> GameDefinition:
    """By a name that a user gave."""
    key = str(name).strip().lower()
    if key not in _modules:
        choices = ", ".join(_modules)
        raise NotationError("game", f"no game is called {name!r}; choose from {choices}")
    return definition_of(key)


@cache
def definition_of(name: str) -> GameDefinition:
    definition: GameDefinition = import_module(_modules[name]).DEFINITION
    return definition


def notation_for(game: Game) -> Notation[Game]:
    return definition_of(game.name).notation(game)


def presentation_for(game: Game) -> Presentation[Game, Any, Any]:
    return definition_of(game.name).presentation(game)


def prompter_for(game: Game) -> Prompter:
    return definition_of(game.name).prompter(game, notation_for(game), presentation_for(game))


def explainer_for(game: Game) -> Explainer:
    return definition_of(game.name).explainer(game)


def corrections_for(game: Game) -> Corrections[Game]:
    return definition_of(game.name).corrections(game)


def training_for(game: Game) -> Training[Game]:
    return definition_of(game.name).training(game)


def tuning_for(game: Game) -> Tuning:
    return definition_of(game.name).tuning
