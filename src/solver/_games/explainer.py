"""What advice and reviews say about a position, in facts that can be checked on the board."""

from solver._games import own_kind
from solver._games.contract import Game, Played, Steps
from solver.text import plural


class Explainer:
    """The defaults work for any game."""

    def __init__(self, game: Game) -> None:
        self.game = game

    def threat(self, state: bytes, seat: int) -> str:
        """The most that a rival (from 0) could do next as things stand, starting with a verb."""
        return ""

    def clock(self, state: bytes, best: Steps) -> str:
        """Whether this is the last round, or the advised move makes it so."""
        if self.game.last_round(state):
            return "This is the last round."
        if self.game.last_round(self.game.rules.after(state, best)):
            return "The best move makes this the last round."
        return "Not the last round yet."

    def reasons(self, state: bytes, better: Steps, played: Steps) -> list[str]:
        """Facts that favour one move over another, best first."""
        rules, seat = self.game.rules, self.game.rules.to_act(state)
        ours, theirs = (self.game.scores(rules.after(state, move)) for move in (better, played))
        gain = ours[seat] - theirs[seat]
        return [f"it scores {plural(gain, 'more point')} at once"] if gain > 0 else []

    def recall(self, before: bytes, played: Played | None, later: bytes) -> bytes:
        """A state with the secrets that its move, or the state after that, gives away."""
        return before


def explainer_for(game: Game) -> Explainer:
    return own_kind(game.name, Explainer)(game)
