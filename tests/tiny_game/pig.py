"""Pig, a dice race: the smallest whole game, and the example to copy for a new one.

A game is compiled rules (pig_rules.pyx), the three classes below with the data that they exchange,
and one call of `register` (solver_with_pig.py). Search, bots, records, reviews, matches, the
terminal and the page then work with it. `GameDefinition` lists what else a game may supply, such
as short forms of moves, explanations and a network.
"""

from dataclasses import dataclass
from functools import cache

from pig_rules import HOLD, TARGET, THROW, PigRules

from solver import IllegalMoveError, InputError, NotationError
from solver._games.game import Game
from solver._games.notation import Notation
from solver._games.presentation import Presentation
from solver._games.registry import GameDefinition
from solver._text import whole_number

# The public data: `position.board` and `move.parts`. They become JSON for the page as they are.


@dataclass(frozen=True)
class Player:
    seat: int  # from 1
    points: int


@dataclass(frozen=True)
class Board:
    """Every game's board has these fields, but for the pot."""

    players: tuple[Player, ...]
    turn: int | None  # None while the die rolls, and at the end
    mover: int  # whose turn it is, even then
    winners: tuple[int, ...] | None  # None until the end
    pot: int
    target: int = int(TARGET)
    rules: tuple[str, ...] = ()


@dataclass(frozen=True)
class Parts:
    action: str  # "throw", "hold", or "roll" for the die's result
    face: int | None = None


class Pig(Game):
    """One variant of the game. It turns the core's packed states and steps into that data."""

    name, title, seat_counts = "pig", "Pig", range(2, 4)

    def __init__(self, players):
        self.rules = PigRules(players)

    @classmethod
    def new(cls, players, options, components, chance):
        if options or components:
            raise InputError("rules", "Pig has no options and no custom sets")
        game = pig_for(players)
        return game, game.rules.pack(0, False, 0, [0] * players)

    def board(self, state):
        mover, rolling, pot, points = self.rules.unpack(state)
        is_over = self.rules.to_act(state) < 0 and not rolling
        return Board(
            players=tuple(Player(seat, score) for seat, score in enumerate(points, 1)),
            turn=None if rolling or is_over else mover + 1,
            mover=mover + 1,
            winners=(mover + 1,) if is_over else None,
            pot=pot,
        )

    def parts(self, state, steps):
        (step,) = steps  # in a larger game, a move may take several steps
        actions = {THROW: "throw", HOLD: "hold"}
        return Parts(actions[step]) if step in actions else Parts("roll", step)


pig_for = cache(Pig)  # positions that share their rules can share a search tree


class PigNotation(Notation):
    """A position is `pig p1=7 p2=12 pot=5 turn=2`, and a line of a record is `throw roll 4`.

    A position has a field for each seat, and a chance outcome begins with `draw` or `roll`.
    """

    @classmethod
    def parse(cls, fields, components):
        def number(field, least, most):
            return whole_number(fields.get(field, str(least)), field, least, most)

        seats = ["p1", "p2", "p3"] if "p3" in fields else ["p1", "p2"]
        for field in fields:
            if field not in (*seats, "pot", "turn", "rolling"):
                raise NotationError(field, "Pig has no such field")
        points = [number(seat, 0, 2 * TARGET - 1) for seat in seats]
        mover, rolling = number("turn", 1, len(seats)) - 1, number("rolling", 0, 1)
        if any(score >= TARGET and (seat != mover or rolling) for seat, score in enumerate(points)):
            raise NotationError("turn", f"the game ends in the turn that reaches {TARGET:d} points")
        game = pig_for(len(seats))
        return game, game.rules.pack(mover, rolling, number("pot", 0, TARGET), points)

    def fields(self, state):
        mover, rolling, pot, points = self.game.rules.unpack(state)
        seats = {f"p{seat}": str(score) for seat, score in enumerate(points, 1)}
        return {**seats, "pot": str(pot), "turn": mover + 1, "rolling": int(rolling)}

    def spell(self, state, steps):
        parts = self.game.parts(state, steps)
        return f"roll {parts.face}" if parts.face else parts.action

    def read(self, state, text):
        """The default finds the legal move that is spelled so. This adds the rule to an error."""
        if text == "hold" and self.game.rules.moves(state) == [(THROW,)]:
            raise IllegalMoveError("hold", "the pot is empty, so you must throw")
        return super().read(state, text)


class PigPresentation(Presentation):
    """What people see. It is made from the public data alone."""

    summary = (
        "In your turn, `throw` the die as often as you dare. A 1 loses the pot and ends\n"
        f"the turn. Any other face is added to the pot, which holds up to {TARGET:d} points.\n"
        f"`hold` scores the pot and ends the turn. The first to {TARGET:d} points wins."
    )

    def diagram(self, board, move=None):
        lines = [[(f"Pot: {board.pot}", "marked" if move else "")]]
        for player in board.players:
            tint = "bold" if player.seat == board.mover else ""
            lines.append([(f"p{player.seat}: {player.points} of {board.target}", tint)])
        return lines

    def describe(self, board, move):
        if move.action == "roll":
            return f"roll a {move.face}"
        return "throw the die" if move.action == "throw" else f"hold, and score {board.pot}"


DEFINITION = GameDefinition(Pig, PigNotation, PigPresentation)
