"""Quick games from a position, and who got what in them. Plans and reasons rest on these."""

from collections.abc import Sequence
from typing import NamedTuple

from solver._core.rules import ROUNDS
from solver._core.search.playout import Playout
from solver._engine.report import RankedMove
from solver._engine.workspace import Workspace
from solver._games.contract import Game, Steps
from solver._games.explainer import explainer_for
from solver._model.position import event_of

# Effort is counted in decisions, so that a seed gives the same games on any machine.
FEWEST_GAMES, MOST_GAMES = 24, 240
UPKEEP = 8  # what reading a game costs
# The policy alone misses the blocks that decide an ending, so one this short is searched.
ENDING, ENDING_NODES, ENDING_COST = 12, 6, 10
LINE_MOVES = 3  # further on, a search's line rests on few visits


class Future(NamedTuple):
    """One game played out. Seats count from 0."""

    claims: dict[int, tuple[int, int]]  # by prize: who got it, and on which of its turns
    turns: int  # the mover's, this one included
    scores: Sequence[int]
    shares: Sequence[float]


class Futures:
    """Plays on from a mover's view. The nth game after any move has the same decks and dice."""

    def __init__(self, game: Game, view: bytes, seed: int, evaluator: str | None = None) -> None:
        self.game, self.view, self.seed, self.evaluator = game, view, seed, evaluator
        self.seat = game.rules.to_decide(view)
        self.explainer, self.workspace = explainer_for(game), Workspace()
        self.prizes = self.explainer.prizes(view)
        guide = self.workspace.evaluator(game, evaluator)
        self._playout, self._cost = Playout(guide, 0, self.explainer.personal), 1
        if sum(len(self._playout.trail(view, (), n)[0]) for n in range(3)) <= 3 * ENDING:
            self._playout = Playout(guide, ENDING_NODES, self.explainer.personal)
            self._cost = ENDING_COST

    def after(self, ranked: RankedMove, decisions: int) -> list[Future]:
        """Games that start with the line which the search expects."""
        return self.play(self.view, steps_of(ranked), decisions)

    def play(self, state: bytes, line: Steps, decisions: int, rounds: int = ROUNDS) -> list[Future]:
        explainer, games = self.explainer, list[Future]()
        while len(games) < (MOST_GAMES if decisions > 0 else FEWEST_GAMES):
            trail, end = self._playout.trail(state, line, game_seed(self.seed, len(games)), rounds)
            claims = {
                prize: (decision[0], explainer.turn_of(trail[0], decision))
                for prize, decision in explainer.claims(trail, end)
                if prize in self.prizes
            }
            own = next((one for one in reversed(trail) if one[0] == self.seat), None)
            turns = explainer.turn_of(trail[0], own) if own else 0
            result = self.game.scores(end), self.game.rules.standing(end)
            games.append(Future(claims, turns, *result))
            decisions -= UPKEEP + self._cost * len(trail)
        return games


def steps_of(ranked: RankedMove) -> Steps:
    line = ranked.line if ranked.proven else ranked.line[:LINE_MOVES]
    return tuple(step for move in line or [ranked.move] for step in event_of(move).steps)


def game_seed(seed: int, number: int) -> int:
    """Spreads the seeds out, so that the games of one are not those of the next."""
    return (int(seed) * 0x9E3779B97F4A7C15 + number) % 2**64
