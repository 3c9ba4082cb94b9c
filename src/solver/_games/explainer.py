"""What the coach needs to know of a game: its prizes, and facts that a player can check.

A game subclasses `Explainer` to get richer advice. The coach reaches it through
_model/explaining.py. Seats count from 0 here, and a state is always the mover's view.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from solver._games.board import Piece, as_json
from solver._games.game import Game, Played, Steps

# One step of a playout: (seat, which of that seat's turns it is from 1, step, state before it).
Decision: TypeAlias = tuple[int, int, int, bytes]


@dataclass(frozen=True, slots=True)
class Prize:
    """A card or another piece that is now in sight, and that a seat may come to own."""

    kind: str  # card, noble, contract or development
    face: Piece  # as the board has it
    words: str  # without notation
    label: str  # as a sentence names it in notation
    detail: str  # what it gives, if the label leaves that out
    worth: float  # roughly in points, to tell which to mention first
    unit: str  # what `Explainer.shortfall` counts for it, such as "token"

    def __str__(self) -> str:
        return f"{self.label} ({self.detail})" if self.detail else self.label

    def to_dict(self) -> dict[str, Any]:
        named = {"kind": self.kind, "name": self.face.name, "words": self.words}
        return named | {"face": as_json(self.face)}


class Explainer:
    """With the defaults, advice names no prizes and no threats, and all else works."""

    own_outcomes = range(0)  # the chance steps that come from the mover's own dice or bag
    score_unit = "point"

    def __init__(self, game: Game) -> None:
        self.game = game

    def choice_key(self, steps: Steps) -> Hashable:
        """Equal for moves that differ only in what is paid or given back."""
        return steps

    def prizes(self, state: bytes) -> dict[int, Prize]:
        """The prizes in sight, keyed by a number that claims() and shortfall() use too."""
        return {}

    def claims(self, decisions: Sequence[Decision], end: bytes) -> Iterator[tuple[int, Decision]]:
        """Each prize that was won in a playout, with the decision that won it.

        It may also give cards that came into sight only after the playout began.
        """
        return iter(())

    def shortfall(self, state: bytes, seat: int, prize: int) -> int | None:
        """The units that the seat lacks for a prize; None if it cannot have it as things stand."""
        return None

    def turn_number(self, first: Decision, decision: Decision) -> int:
        """Which of its seat's turns the decision is in, counted from the first decision."""
        return decision[1]

    def is_opening(self, state: bytes) -> bool:
        """Whether nobody has gained anything yet, so that advice says what matters on the board."""
        return False

    def after_null_move(self, state: bytes) -> bytes | None:
        """The state if the mover did nothing with the rest of its turn. Threats start from it."""
        return None

    def action_phrase(self, state: bytes, steps: Steps) -> list[str | Prize]:
        """A move in words that follow "can"; empty if it is not worth telling."""
        decision = self.game.rules.to_act(state), 1, steps[0], state
        prizes, after = self.prizes(state), self.game.rules.after(state, steps)
        won = [prizes[number] for number, _ in self.claims([decision], after) if number in prizes]
        return ["get ", won[0]] if won else []

    def last_round_sentence(self, state: bytes, best: Steps) -> str:
        """Whether this is the last round, or the advised move makes it so."""
        if self.game.last_round(state):
            return "This is the last round."
        if self.game.last_round(self.game.rules.after(state, best)):
            return "The best move makes this the last round."
        return "Not the last round yet."

    def holding_differences(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        """What the better move leaves the mover that the other does not, the most important first.

        Each is a phrase that follows "it", such as "keeps 1 more gold".
        """
        return []

    def with_later_secrets(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        """`before`, with the hidden cards filled in that the move `played` or `later` shows.

        `later` is the next state, with its own secrets already filled in. `played` is None where
        the record sets a position by hand.
        """
        return before
