"""The notation interface: how a game's positions and moves are written and read."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Generic, TypeVar

from solver._errors import IllegalMoveError, NotationError
from solver._games.chance import Chance
from solver._games.game import Game, Played, Steps
from solver._text import listing, quote

G = TypeVar("G", bound=Game)

DRAW_VERBS = ("draw", "roll")  # the notation of a chance outcome begins with one of these
_MOVE_OR_OUTCOME = re.compile(rf"(?:{'|'.join(DRAW_VERBS)}) \S+|\S+")
_MOST_MOVES_LISTED = 8  # in the error for an illegal move

# The error's cause when the core rejects a move, and the game's Python code finds no broken rule.
UNEXPLAINED_REFUSAL = "the rules do not allow it here"


class Notation(ABC, Generic[G]):
    """A position is written as the game's name, followed by `key=value` fields.

    Callers pass text through `_text.tidy` first, so it is in lower case, with single spaces.
    """

    def __init__(self, game: G) -> None:
        self.game = game

    @classmethod
    @abstractmethod
    def parse(cls, fields: Mapping[str, str], components: Path | None) -> tuple[G, bytes]:
        """The variant and the state that a position's fields describe. Raises if it is impossible.

        The fields hold no spaces. `components` is the file of a custom component set.
        """

    @abstractmethod
    def fields(self, state: bytes) -> Mapping[str, object]:
        """The position's fields as they print, in order. A false value leaves its field out."""

    def format(self, state: bytes) -> str:
        fields = [f"{key}={value}" for key, value in self.fields(state).items() if value]
        return " ".join([self.game.name, *fields])

    @abstractmethod
    def spell(self, state: bytes, steps: Steps) -> str:
        """The notation of a legal move or chance outcome."""

    def split(self, line: str) -> list[str]:
        """Cuts a line of a record into its moves and chance outcomes.

        The default suits a game whose moves are one word each, and whose outcomes are two.
        """
        return _MOVE_OR_OUTCOME.findall(line)

    def read(self, state: bytes, text: str) -> Steps:
        """Reads one move or chance outcome. If it is illegal, the error names the broken rule.

        The default accepts only what `spell` writes, and its error lists the legal moves.
        """
        legal = {
            self.spell(state, steps).lower(): steps for steps in self.game.moves_or_outcomes(state)
        }
        if not legal:
            raise IllegalMoveError("move", "the game is over")
        if text not in legal:
            choices = listing(legal, "or") if len(legal) <= _MOST_MOVES_LISTED else "a legal move"
            raise IllegalMoveError("move", f"{quote(text)} is not legal here; give {choices}")
        return legal[text]

    def play(self, state: bytes, line: str, chance: Chance | None) -> Played:
        """Plays a move and any chance outcomes written with it.

        If more draws are due, `chance` makes them. With None, they are left to be made.
        """
        played = Played(state, ())
        for text in self.split(line):
            played = self.game.extend(played, self.read(played.state, text))
        return self.game.resolve_chance(played, chance)

    def before_draw(self, state: bytes, steps: Steps) -> str | None:
        """If the rules leave a move's last choice until after its draw, the notation up to there.

        In Splendor, a player who reserves the card `7k` sees its replacement before choosing a
        token to return. So for `reserve 7k return w`, this gives `reserve 7k`.
        """
        return None


def normalised(fields: Mapping[str, object]) -> dict[str, str]:
    """Fields as `Notation.parse` takes them. A false value leaves its field out."""
    return {key.lower(): "".join(str(v).lower().split()) for key, v in fields.items() if v}


@contextmanager
def within(field: str) -> Iterator[None]:
    """Makes the errors raised inside the block name the field."""
    try:
        yield
    except (NotationError, IllegalMoveError) as error:
        raise error.within(field) from None
