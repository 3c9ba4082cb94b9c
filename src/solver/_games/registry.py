"""The registered games, and the look-up of each game's interfaces, such as its notation.

tests/tiny_game is a whole game in two short files, and the example to copy for a new one.
"""

from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from solver._errors import NotationError
from solver._games.chance import Deal
from solver._games.corrections import Corrections
from solver._games.explainer import Explainer
from solver._games.game import Game
from solver._games.notation import Notation
from solver._games.presentation import Option, Presentation
from solver._games.prompter import Prompter
from solver._games.training import Training
from solver._games.tuning import Tuning


@dataclass(frozen=True)
class GameDefinition:
    """All that a game supplies. Each interface is described in its own module."""

    game: type[Game]
    notation: type[Notation[Any]]
    presentation: type[Presentation[Any, Any, Any]]
    prompter: type[Prompter] = Prompter
    explainer: type[Explainer] = Explainer
    corrections: type[Corrections[Any]] = Corrections
    training: type[Training[Any]] = Training
    tuning: Tuning = field(default_factory=Tuning)  # the playing levels and the error margins
    # The folder of the shipped networks. Without one, search uses the hand-written evaluator.
    networks: Path | None = None


_modules: dict[str, str] = {}  # from a game's name to the module of its DEFINITION
_names: dict[str, str] = {}  # from a game's name, or its title in lower case, to its name


def register(name: str, title: str, module: str) -> None:
    """Adds a game. The module has its `DEFINITION`, and is imported when the game is first used."""
    _modules[name] = module
    _names[name] = _names[title.lower()] = name


register("splendor", "Splendor", "solver._games.splendor.definition")
register("lydia", "Lions of Lydia", "solver._games.lydia.definition")
register("glass", "City of Glass", "solver._games.glass.definition")


def game_names() -> tuple[str, ...]:
    return tuple(_modules)


def name_for_title(text: str) -> str | None:
    """The name of the game that has this name or title. The text must be in lower case."""
    return _names.get(text)


def find_definition(name: str) -> GameDefinition:
    """As `definition_of`, for a name that a user typed. An unknown name raises."""
    key = str(name).strip().lower()
    if key not in _modules:
        choices = ", ".join(_modules)
        raise NotationError("game", f"no game is called {name!r}; choose from {choices}")
    return definition_of(key)


@cache
def definition_of(name: str) -> GameDefinition:
    definition: GameDefinition = import_module(_modules[name]).DEFINITION
    return definition


@dataclass(frozen=True, slots=True)
class GameInfo:
    """What a front end can say of a game before it has a position."""

    name: str
    title: str
    players: range
    options: tuple[str, ...]  # names for `rules=`: all that occur in `Training.self_play_options`
    summary: str  # the rules and the notation, on one screen
    offered: tuple[Option, ...]  # the options for a set-up menu, each with its description
    takes_sets: bool = False  # whether it can be played with a component set of the user's own

    def catalogue(self) -> dict[str, Any]:
        """As `Position.catalogue`, for the built-in set and no options."""
        game, _ = find_definition(self.name).game.new(self.players[0], "", None, Deal(0))
        return presentation_for(game).catalogue()


def game_info(game: str) -> GameInfo:
    definition = find_definition(game)
    self_play = definition.training.self_play_options
    return GameInfo(
        name=definition.game.name,
        title=definition.game.title,
        players=definition.game.seat_counts,
        options=tuple(sorted({name for rules in self_play for name in rules.split(",") if name})),
        summary=definition.presentation.summary,
        offered=definition.presentation.options,
        takes_sets=definition.game.set_format is not None,
    )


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
