"""What the terminal and the review ask of a game, beyond its rules and notation.

The defaults work for any game. A game does better with a subclass called Guide in a `guide`
module in its own folder.
"""

from importlib import import_module
from importlib.util import find_spec

from solver._games.contract import Game, Played, Steps
from solver._text import plural


class Guide:
    def __init__(self, game: Game) -> None:
        self.game = game

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        """Facts that favour one move over another and can be checked on the board, best first."""
        rules, seat = self.game.rules, self.game.rules.to_act(state)
        ours, theirs = (self.game.scores(rules.after(state, move)) for move in (better, played))
        gain = ours[seat] - theirs[seat]
        return [f"it scores {plural(gain, 'more point')} at once"] if gain > 0 else []

    def recall(self, before: bytes, played: Played, later: bytes) -> tuple[bytes, Played]:
        """A move's start and course, with the secrets that it or the state after it gave away."""
        return before, played


def guide_to(game: Game) -> Guide:
    module = f"{__package__}.{game.name}.guide"
    kind: type[Guide] = import_module(module).GUIDE if find_spec(module) else Guide
    return kind(game)
