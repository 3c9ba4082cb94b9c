"""One server shows every game, and a custom component set belongs to just one of them."""

import re
import tomllib
from pathlib import Path

from solver._errors import InputError
from solver._files import read_text
from solver._formats.records import Record, read_record
from solver._games import DEFAULT_GAME, game_class
from solver._model.position import Position, new
from solver._model.position import read_position as parse
from solver._web.question import Question

_NAMES_A_SET = re.compile(r"\bset\s*=", re.IGNORECASE)


class Sets:
    """Deals and reads positions, each with the component set that it needs."""

    def __init__(self, custom: Path | None = None) -> None:
        self._custom = custom
        self._game = None if custom is None else _game_of(custom)

    def deal(self, question: Question, seed: int | None = None) -> Position:
        game = game_class(question.text("game", DEFAULT_GAME))
        counts = game.seat_counts
        players = question.whole("players", counts[0], counts[-1], 2)
        components = self._custom if game.name == self._game else None
        return new(
            game.name, players, seed, rules=question.text("rules", ""), components=components
        )

    def position(self, text: str) -> Position:
        return parse(text, components=self._needed_by(text))

    def record(self, text: str, name: str = "") -> Record:
        return read_record(text, self._needed_by(text), name)

    def _needed_by(self, text: str) -> Path | None:
        return self._custom if _NAMES_A_SET.search(text) else None


def _game_of(path: Path) -> str:
    """Also reads the whole set, so that a bad file is refused before the server starts."""
    try:
        name = tomllib.loads(read_text(path)).get("game")
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: not a TOML file: {error}") from None
    if not isinstance(name, str):
        raise InputError(f"{path}: game: name the game that the set is for")
    return new(name, components=path).game
