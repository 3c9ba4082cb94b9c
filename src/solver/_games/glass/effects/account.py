"""What a City of Glass move does. Workers, dice and each kind of action have a class.

A class describes its own move. It looks at the other only to choose its words, and never knows
which is better. _games/explainer.py says how the coach compares the two. Seats and slots count
from 1.
"""

from solver._games.explainer import Account, Choice
from solver._games.glass.effects.actions import Pass, Payment
from solver._games.glass.effects.bribes import Bribe
from solver._games.glass.effects.contracts import Completion
from solver._games.glass.effects.dice import DiceMove
from solver._games.glass.effects.move import DescribedMove
from solver._games.glass.effects.nobles import Befriending
from solver._games.glass.effects.workers import WorkerMove
from solver._games.glass.game import Glass

_BY_ACTION: dict[str, type[DescribedMove]] = {
    "take": DiceMove,
    "reroll": DiceMove,
    "complete": Completion,
    "befriend": Befriending,
    "bribe": Bribe,
    "pay": Payment,
    "pass": Pass,
}


def account(game: Glass, choice: Choice) -> Account:
    action = game.parts(choice.state, choice.move.steps).action
    move = _BY_ACTION.get(action, WorkerMove)(game, choice)
    names = move.names()
    return Account(names[0], names, choice.move.after, move.effects())
