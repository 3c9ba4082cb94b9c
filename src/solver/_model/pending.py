"""Moves that are not whole yet: typed text that needs questions, and moves that wait for a choice.

Some moves leave their last choice until after their draw. In Splendor, a player who reserves sees
the new card before choosing which token to return. A record holds the whole move and then the
draw, since both orders reach the same position.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from solver._games.board import Board, as_json
from solver._games.game import Steps
from solver._games.presentation import Line
from solver._games.prompter import Asker, Fields, Question
from solver._games.registry import presentation_for, prompter_for
from solver._model.position import (
    Move,
    Position,
    make_move,
    make_position,
    play_line,
    unpack_move,
    unpack_position,
)


@dataclass(frozen=True, slots=True)
class PendingMove:
    """A move that has made its action and its draws, and still waits for the mover's last choice.

    Every field is in the mover's view.
    """

    position: Position  # before the action
    action: str  # its notation, such as `reserve 7k`
    draws: tuple[Move, ...]
    moves: tuple[Move, ...]  # the whole moves that would complete it

    @property
    def seat(self) -> int:
        assert self.position.turn
        return self.position.turn

    def line(self, move: Move) -> str:
        """One of `moves` followed by the draws, as a record holds it."""
        return " ".join(map(str, [move, *self.draws]))

    def after(self, move: Move) -> Position:
        """The position after one of `moves` and the draws."""
        return self.position.play(self.line(move))

    @property
    def board(self) -> Board:
        """The table as it stands: after the action and the draws, and before the choice."""
        game, state, steps = unpack_move(self.moves[0])
        _, state_after = unpack_position(self.after(self.moves[0]))
        return game.pending_board(state, steps, state_after)

    def to_dict(self) -> dict[str, Any]:
        """`board` as JSON."""
        return as_json(self.board)

    def diagram(self) -> list[Line]:
        """`board` for a terminal, in the form of `Position.diagram`."""
        game, _ = unpack_position(self.position)
        return presentation_for(game).diagram(self.board)

    def alternatives(self) -> list[tuple["PendingMove", float]]:
        """The same action with each outcome that its first draw could have had, and its chance."""
        game, state, drawn = unpack_move(self.draws[0])
        outcomes = game.outcomes(state, drawn)
        total = sum(outcome.weight for outcome in outcomes)
        return [
            (replace(self, draws=(make_move(game, state, steps, listed=False),)), weight / total)
            for steps, weight, _ in outcomes
        ]

    def __str__(self) -> str:
        return " ".join([self.action, *map(str, self.draws)])


def completions(move: Move) -> list[Move]:
    """The legal moves that differ from this one only after its draw, itself included.

    The list is empty for a move that leaves no choice until after its draw.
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
    _, (_, *seen_draws) = play_line(view, f"{move} {drawn}")
    return PendingMove(view, action, tuple(seen_draws), tuple(completions_of(view, action)))


class PositionPrompter:
    """A game's `Prompter` for one position, with Positions and Moves in place of packed data.

    Each method is described in `Prompter`. What needs no position is reached through `prompter`.
    """

    def __init__(self, position: Position) -> None:
        self.position = position
        self._game, self._state = unpack_position(position)
        self.prompter = prompter_for(self._game)

    def prompt(self) -> str:
        return self.prompter.prompt(self._state)

    def menu(self) -> list[tuple[str, Move]]:
        """What to type for each move of the menu, or for each chance outcome."""
        listed = self.prompter.menu(self._state) or self._game.moves_or_outcomes(self._state)
        texts = (self.prompter.menu_text(self._state, steps) for steps in listed)
        return list(zip(texts, self._moves(listed), strict=True))

    def expand(self, text: str) -> str:
        return self.prompter.expand(self._state, text)

    def split(self, line: str) -> list[str]:
        """Cuts a tidied line into its moves and chance outcomes. An empty line is one piece."""
        return self.prompter.notation.split(line) if line else [line]

    def narrow(self, text: str, asker: Asker) -> list[Move]:
        return self._moves(self.prompter.narrow(self._state, text, asker))

    def complete(self, ways: Sequence[Move], asker: Asker) -> Move:
        steps = self.prompter.complete(self._state, _steps_of(ways), asker)
        return make_move(self._game, self._state, steps)

    def completion_question(self, ways: Sequence[Move]) -> str:
        return self.prompter.completion_question(self._state, _steps_of(ways))

    def read_completion(self, ways: Sequence[Move], text: str) -> list[Move]:
        return self._moves(self.prompter.read_completion(self._state, _steps_of(ways), text))

    def questions(self, begun: bool) -> list[Question]:
        return self.prompter.questions(self._state, begun)

    def draw_question(self) -> str:
        return self.prompter.draw_question(self._state)

    def secret_question(self, move: Move) -> str:
        return self.prompter.secret_question(self._state, unpack_move(move).steps)

    def with_secret_shown(self, text: str) -> Position:
        return make_position(self._game, self.prompter.with_secret_shown(self._state, text))

    def rule_change_offer(self, text: str) -> tuple[str, Fields] | None:
        return self.prompter.rule_change_offer(self._state, text)

    def _moves(self, listed: Iterable[Steps]) -> list[Move]:
        return [make_move(self._game, self._state, steps) for steps in listed]


def _steps_of(moves: Iterable[Move]) -> list[Steps]:
    return [unpack_move(move).steps for move in moves]
