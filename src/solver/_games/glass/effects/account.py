"""What a City of Glass move does. Each step of a turn has a class: workers, dice and the action.

A class describes its own move. It looks at the other only to choose its words, and never knows
which is better. _games/explainer.py says how the coach compares the two. Seats and slots count
from 1.
"""

from solver._games.explainer import Account, Choice
from solver._games.glass.effects.actions import Action, Payment
from solver._games.glass.effects.dice import DiceMove
from solver._games.glass.effects.workers import WorkerMove
from solver._games.glass.game import Glass


def account(game: Glass, choice: Choice) -> Account:
    steps = {"bidding": WorkerMove, "choosing": DiceMove, "paying": Payment}
    move = steps.get(game.board(choice.state).phase, Action)(game, choice)
    names = move.names()
    return Account(names[0], names, choice.move.after, move.effects())
