"""Short forms of moves, menus, and the questions about a real table."""

import re
from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Protocol, Self, TypeAlias, TypeVar

from solver._errors import InputError
from solver._games.game import Game, Steps
from solver._games.notation import Notation, normalised
from solver._games.presentation import Presentation
from solver._text import whole_number

T = TypeVar("T")
Fields: TypeAlias = dict[str, str]  # of a position, in lower case


class Asker(Protocol):
    """The person at the keyboard, who may also back out of a question by an exception."""

    interactive: bool

    def ask(self, prompt: str, read: Callable[[str], T], default: str = "") -> T:
        """Asks until `read` takes the answer without an InputError."""

    def confirm(self, question: str, default: bool) -> bool: ...

    def choose(self, question: str, options: Sequence[str], default: str = "") -> int:
        """The index of the option chosen."""


class Question(NamedTuple):
    """One thing to ask when setting up a table."""

    field: str
    prompt: str
    read: Callable[[str], tuple[str, str]]  # the value's spelling, and what to echo
    default: str = ""
    glue: str = "/"  # joins the answer to an earlier one for the same field

    @classmethod
    def number(cls, field: str, prompt: str, least: int, most: int) -> Self:
        def read(text: str) -> tuple[str, str]:
            return str(whole_number(text.removeprefix("p"), field, least, most)), ""

        return cls(field, prompt, read, str(least))


class Prompter:
    """The defaults work for any game. Texts arrive tidied, and a state is the mover's view."""

    short_forms = "Type a move. `moves` lists them."
    # Fields of an opening that no question asks for, and that a real table must not inherit.
    dealt_fields: tuple[str, ...] = ()
    table_intro = "Give each field of the position."  # to the questions about a real table
    fix_help = "`fix OLD NEW` corrects a card or a draw, and `fix FIELD=VALUE` a field."

    # The words of moves, by which a record's reader tells a move from a name or a tag.
    verbs: Collection[str] = ()
    continuation_verbs: Collection[str] = ("draw",)  # each goes on with the move before it
    names: Collection[str] = ()  # of pieces and places, in plain words
    notation_pattern = re.compile("(?!)")  # a word of the notation or of a short form
    typo_pattern = re.compile("(?!)")  # a code with one wrong letter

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
        """The moves to list. Those that only settle a question may be left out."""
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
        return piece.partition(" ")[0] in ("draw", "roll")

    def finish(self, state: bytes, text: str, asker: Asker) -> Steps:
        """The move that an expanded text means, after asking about whatever is still open."""
        try:
            return self.notation.read(state, text)
        except InputError:
            if not (moves := self.completions(state, text)):
                raise
        if len(moves) == 1:
            return moves[0]
        return moves[asker.choose("Which", [self.describe(state, one) for one in moves])]

    def completions(self, state: bytes, text: str) -> list[Steps]:
        """The legal moves that an unfinished text could be the start of."""
        return []

    # A game whose moves may leave a choice until after their draw supplies these four instead.

    def narrow(self, state: bytes, text: str, asker: Asker) -> list[Steps]:
        """As `finish`, but it leaves the choices that end a turn open, and gives every way."""
        return [self.finish(state, text, asker)]

    def complete(self, state: bytes, ways: list[Steps], asker: Asker) -> Steps:
        """One of those ways, after asking about all that differs."""
        return ways[0]

    def completion_question(self, state: bytes, ways: list[Steps]) -> str:
        """About the first thing in which the ways differ."""
        raise NotImplementedError

    def read_completion(self, state: bytes, ways: list[Steps], text: str) -> list[Steps]:
        """The ways that fit an answer to that question."""
        raise NotImplementedError

    # Following a real table.

    def questions(self, state: bytes, begun: bool) -> list[Question]:
        """The answers replace fields of the state, some opening for the same seats and rules."""
        return [
            Question(field, f"{field}, such as {value}", as_typed)
            for field, value in self.fields(state).items()
        ]

    def draw_question(self, state: bytes) -> str:
        step, _ = self.game.rules.chances(state)[0]
        return f"What came? (such as `{self.notation.spell(state, (step,))}`)"

    def secret_question(self, state: bytes, steps: Steps) -> str:
        """What to ask a mover who draws something in secret with this move."""
        return ""

    def secret_draw(self, text: str) -> str:
        """The notation for an answer to that question."""
        return text

    def with_secret_shown(self, state: bytes, text: str) -> bytes:
        """The state with any secret that this move gives away."""
        return state

    def rule_change_offer(self, state: bytes, text: str) -> tuple[str, Fields] | None:
        """An offer to change the rules so that a move is legal, and the fields to change."""
        return None


def as_typed(text: str) -> tuple[str, str]:
    if not text:
        raise InputError("give a value, or - for nothing")
    return ",".join(items(text)) or "-", ""


def items(text: str) -> list[str]:
    """Those of a list typed with spaces or commas. `-` alone is an empty list."""
    return [] if text in ("-", "none") else text.replace(",", " ").split()


def seat_names(players: int) -> list[tuple[str, str]]:
    """Each seat's field, and what a question calls it."""
    return [(f"p{n}", f"p{n}" + " (who began)" * (n == 1 < players)) for n in range(1, players + 1)]
