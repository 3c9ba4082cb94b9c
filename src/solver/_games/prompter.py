"""The prompter interface: short forms of moves, menus, and the questions about a real table.

`solver.dialogue` drives it. The "ways" of a typed move are the legal moves that it could still
mean, such as the different tokens to return after one take.
"""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from solver._errors import InputError
from solver._games.game import Game, Steps
from solver._games.notation import DRAW_VERBS, Notation, normalised
from solver._games.presentation import Presentation
from solver._text import whole_number

T = TypeVar("T")
Fields: TypeAlias = dict[str, str]  # of a position, in lower case


class Asker(Protocol):
    """Puts questions to the person at the keyboard. It raises `Withdrawn` if they back out."""

    interactive: bool  # if not, input is a script, which is never asked about a whole move

    def ask(self, prompt: str, read: Callable[[str], T], default: str = "") -> T:
        """Asks until `read` accepts the tidied answer without raising an InputError."""

    def confirm(self, question: str, default: bool) -> bool: ...

    def choose(self, question: str, options: Sequence[str], default: str = "") -> int:
        """The index of the option chosen."""

    def say(self, text: str) -> None: ...

    def complain(self, error: InputError) -> None: ...

    def echo(self, items: Sequence[str]) -> None:
        """Shows what an answer was taken to mean."""


class Question(NamedTuple):
    """One thing to ask when setting up a table."""

    field: str
    prompt: str
    read: Callable[[str], tuple[str, str]]  # gives the answer's notation, and what to echo
    default: str = ""
    glue: str = "/"  # joins the answer to an earlier one for the same field

    @classmethod
    def number(cls, field: str, prompt: str, least: int, most: int) -> Self:
        """A question for a whole number. A seat may be typed as `p2`."""

        def read(text: str) -> tuple[str, str]:
            return str(whole_number(text.removeprefix("p"), field, least, most)), ""

        return cls(field, prompt, read, str(least))


class Prompter:
    """The defaults work for any game. Text is already tidied, and a state is the mover's view."""

    short_forms = "Type a move. `moves` lists them."
    # Fields that are dealt at random but never asked for. They are cleared for a real table.
    dealt_fields: tuple[str, ...] = ()
    table_intro = "Give each field of the position."  # said before the questions about a table
    fix_help = "`fix OLD NEW` corrects a card or a draw, and `fix FIELD=VALUE` a field."

    # The words of moves, by which a record's reader tells a move from a name or a tag.
    verbs: Collection[str] = ()
    continuation_verbs: Collection[str] = ("draw",)  # each adds to the move before it
    names: Collection[str] = ()  # of pieces and places, in plain words
    notation_pattern = re.compile("(?!)")  # a code such as `wug` or `2.3`; by default, none
    typo_pattern = re.compile("(?!)")  # such a code with one wrong letter

    def __init__(
        self, game: Game, notation: Notation[Game], presentation: Presentation[Game, Any, Any]
    ) -> None:
        self.game, self.notation, self.presentation = game, notation, presentation

    def describe(self, state: bytes, steps: Steps) -> str:
        return self.presentation.describe(self.game.board(state), self.game.parts(state, steps))

    def fields(self, state: bytes) -> Fields:
        return normalised(self.notation.fields(state))

    # Entering moves.

    def prompt(self, state: bytes) -> str:
        """What the mover has to decide, in a line, if the board leaves that unclear."""
        return ""

    def menu(self, state: bytes) -> list[Steps]:
        """The moves to list. Of the ways to complete one action, it may list only the first."""
        return self.game.rules.moves(state)

    def menu_text(self, state: bytes, steps: Steps) -> str:
        """What to type for a move of the menu."""
        return self.notation.spell(state, steps)

    def clauses(self, text: str) -> list[str]:
        """A line cut into the parts that are read in turn, each in the state left by the last."""
        return [part.strip() for part in text.split(";") if part.strip()]

    def expand(self, state: bytes, text: str) -> str:
        """A short form of a move or a draw, written out. Anything else is left as it is."""
        return text

    def is_draw(self, piece: str) -> bool:
        """Whether a piece from `Notation.split` is a chance outcome."""
        return piece.partition(" ")[0] in DRAW_VERBS

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        """The move that an expanded text means, after asking about whatever is still open."""
        try:
            return self.notation.read(state, text)
        except InputError:
            if not (moves := self.completions(state, text)):
                raise
        if len(moves) == 1:
            return moves[0]
        return moves[asker.choose("Which", [self.describe(state, steps) for steps in moves])]

    def completions(self, state: bytes, text: str) -> list[Steps]:
        """The legal moves that an unfinished text could be the start of."""
        return []

    # If a move may leave a choice until after its draw, override these four in place of `finish`.

    def narrow(self, state: bytes, text: str, asker: Asker) -> list[Steps]:
        """As `finish`, but it asks nothing that can wait for the draw, and gives every way."""
        return [self.finish(state, text, asker)]

    def complete(self, state: bytes, ways: list[Steps], asker: Asker) -> Steps:
        """One of the ways, after asking about each choice in which they differ."""
        return ways[0]

    def completion_question(self, state: bytes, ways: list[Steps]) -> str:
        """The question for the first choice in which the ways differ."""
        raise NotImplementedError

    def read_completion(self, state: bytes, ways: list[Steps], text: str) -> list[Steps]:
        """The ways that fit an answer to `completion_question`."""
        raise NotImplementedError

    # Following a real table.

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        """What to ask to set up a table. `begun` says whether any move has been made on it.

        The state is any opening with the right seats and rules. The answers replace its fields.
        """
        return [
            Question(field, f"{field}, such as {value}", as_typed)
            for field, value in self.fields(state).items()
        ]

    def draw_question(self, state: bytes) -> str:
        """What to ask while chance is to act."""
        step, _ = self.game.rules.chances(state)[0]
        return f"What came? (such as `{self.notation.spell(state, (step,))}`)"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        """What to ask a mover who draws something in secret with this move."""
        return ""

    def secret_draw(self, text: str) -> str:
        """The notation for an answer to `secret_question`."""
        return text

    def with_secret_shown(self, state: bytes, text: str) -> bytes:
        """The state with any hidden card filled in that the typed move names."""
        return state

    def rule_change_offer(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        """An offer to change the rules so that a move is legal, and the fields to change."""
        return None


def as_typed(text: str) -> tuple[str, str]:
    """A `Question.read` that accepts any list of items."""
    if not text:
        raise InputError("give a value, or - for nothing")
    return ",".join(items(text)) or "-", ""


def items(text: str) -> list[str]:
    """The items of a list typed with spaces or commas. `-` alone is an empty list."""
    return [] if text in ("-", "none") else text.replace(",", " ").split()


def seat_names(players: int) -> list[tuple[str, str]]:
    """Each seat's field, and what a question calls it."""
    return [(f"p{n}", f"p{n}" + " (who began)" * (n == 1 < players)) for n in range(1, players + 1)]
