"""What a City of Glass move does. Workers, dice and each kind of action have a class.

A class describes its own move. It looks at the other only to choose its words, and never knows
which is better. _games/explainer.py says how the coach compares the two. Seats and slots count
from 1.
"""

from solver._games.explainer import Account, Choice, Option
from solver._games.glass.effects.actions import Pass, Payment
from solver._games.glass.effects.befriending import Befriending
from solver._games.glass.effects.bribes import Bribe
from solver._games.glass.effects.contracts import Completion
from solver._games.glass.effects.dice import DiceMove
from solver._games.glass.effects.move import DescribedMove
from solver._games.glass.effects.workers import WorkerMove
from solver._games.glass.game import Glass
from solver._games.sentences import phrase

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
    move = _described_by(game, choice, choice.move)(game, choice)
    names, is_same_action = move.names(), type(move) is _described_by(game, choice, choice.other)
    other_name = phrase(move.other_name) * is_same_action
    return Account(names[0], names, choice.move.after, move.effects(), other_name=other_name)


def _described_by(game: Glass, choice: Choice, option: Option) -> type[DescribedMove]:
    return _BY_ACTION.get(game.parts(choice.state, option.steps).action, WorkerMove)
