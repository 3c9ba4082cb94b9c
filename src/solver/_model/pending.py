"""Moves whose last choice is made after their draw, such as which token to return.

A record holds such a move whole, and then the draw: both orders reach the same position.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from solver._games.presentation import Line
from solver._games.registry import presentation_for
from solver._model.position import Move, Position, advance, event_of, move_of, unpacked

if TYPE_CHECKING:
    from solver._games.board import Board


@dataclass(frozen=True, slots=True)
class PendingMove:
    """An action that has been made and has drawn, with a choice left. All is the mover's view."""

    position: Position  # before the action
    action: str  # its notation, such as `reserve 7k`
    draws: tuple[Move, ...]
    moves: tuple[Move, ...]  # the whole moves that would complete it

    @property
    def seat(self) -> int:
        assert self.position.turn
        return self.position.turn

    def line(self, move: Move) -> str:
        """One of the moves with the draws, as a record holds it."""
        return " ".join(map(str, [move, *self.draws]))

    def after(self, move: Move) -> Position:
        return self.position.play(self.line(move))

    @property
    def board(self) -> "Board":
        """The table as it stands: after the action and the draws, and before the choice."""
        game, state, steps = event_of(self.moves[0])
        after = unpacked(self.after(self.moves[0]))[1]
        return game.pending_board(state, steps, after)

    def diagram(self) -> list[Line]:
        """That board for a terminal, in the form of `Position.diagram`."""
        return presentation_for(unpacked(self.position)[0]).diagram(self.board)

    def alternatives(self) -> list[tuple["PendingMove", float]]:
        """The same action with each outcome that its first draw could have had, and its chance."""
        game, state, real = event_of(self.draws[0])
        outcomes = game.outcomes(state, real)
        whole = sum(outcome.weight for outcome in outcomes)
        return [
            (replace(self, draws=(move_of(game, state, steps, listed=False),)), weight / whole)
            for steps, weight, _ in outcomes
        ]

    def __str__(self) -> str:
        return " ".join([self.action, *map(str, self.draws)])


def completions(move: Move) -> list[Move]:
    """The legal moves that differ from this one only after its draw, itself included.

    It is empty for a move that leaves no choice until then.
    """
    action = move.before_draw
    return completions_of(move.position, action) if action else []


def completions_of(position: Position, action: str) -> list[Move]:
    """The legal moves whose `before_draw` is the action, in any letter case."""
    action = action.lower()
    moves = (move for move in position.moves() if str(move).lower().startswith(action))
    return [move for move in moves if (move.before_draw or "").lower() == action]


def pending_move(position: Position, move: Move, draws: Iterable[Move | str]) -> PendingMove | None:
    """The choice that a move's player had after these draws. None without a draw or a choice."""
    action, drawn = move.before_draw, " ".join(map(str, draws))
    if not (action and drawn and position.turn):
        return None
    view = position.view(position.turn)
    events = advance(view, f"{move} {drawn}", None)[1].events[1:]
    seen = tuple(move_of(*event, listed=False) for event in events)
    return PendingMove(view, action, seen, tuple(completions_of(view, action)))
