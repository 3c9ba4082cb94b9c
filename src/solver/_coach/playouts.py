"""Quick games from a position, and who got what in them. Plans and reasons rest on these."""

from collections.abc import Sequence
from typing import NamedTuple

from solver._core.rules import ROUNDS
from solver._core.search.playout import Playout
from solver._engine.report import RankedMove
from solver._engine.workspace import Workspace
from solver._games.game import Game, Steps
from solver._games.registry import explainer_for
from solver._model.position import event_of

# Effort is counted in decisions, so that a seed gives the same games on any machine.
FEWEST_GAMES, MOST_GAMES = 24, 240
UPKEEP = 8  # what reading a game costs
FULL_EFFORT = 2000  # nodes; a shorter search gets fewer games, down to the least share
LEAST_EFFORT = 0.2
# The policy alone misses the blocks that decide an ending, so one this short is searched.
ENDING, ENDING_NODES, ENDING_COST = 12, 6, 10
CLOSER_ENDING, CLOSER_DECISIONS = 30, 30_000  # for a second look
LINE_MOVES = 3  # further on, a search's line rests on few visits


class Future(NamedTuple):
    """One game played out. Seats count from 0."""

    claims: dict[tuple[int, int], int]  # by prize and seat: on which of its turns it got it
    turns: int  # the mover's, this one included
    scores: Sequence[int]
    shares: Sequence[float]


class Futures:
    """Plays on from a mover's view. The nth game after any move has the same decks and dice."""

    def __init__(
        self, game: Game, view: bytes, seed: int, effort: float = 1, evaluator: str | None = None
    ) -> None:
        self.game, self.view, self.seed, self.effort = game, view, seed, effort
        self.seat, self.evaluator = game.rules.to_decide(view), evaluator
        self.explainer, self.workspace = explainer_for(game), Workspace()
        self.prizes = self.explainer.prizes(view)
        quick = self.playout(0)
        self._length = sum(len(quick.trail(view, (), n)[0]) for n in range(3)) / 3

    def close(self) -> None:
        self.workspace.close()

    def playout(self, nodes: int) -> Playout:
        guide = self.workspace.evaluator(self.game, self.evaluator)
        return Playout(guide, nodes, self.explainer.own_outcomes)

    def after(self, ranked: RankedMove, decisions: int) -> list[Future]:
        """Games that start with the line which the search expects."""
        return self.play(self.view, steps_of(ranked), decisions)

    def closer(self, *moves: RankedMove) -> list[list[Future]]:
        """More games after each move, and better ones if the end is near."""
        lines = map(steps_of, moves)
        return [self.play(self.view, one, CLOSER_DECISIONS, ending=CLOSER_ENDING) for one in lines]

    def play(
        self, state: bytes, line: Steps, decisions: int, rounds: int = ROUNDS, ending: int = ENDING
    ) -> list[Future]:
        explainer, games, left = self.explainer, list[Future](), decisions * self.effort
        nodes, cost = (ENDING_NODES, ENDING_COST) if self._length <= ending else (0, 1)
        playout = self.playout(nodes)
        while len(games) < (MOST_GAMES if left > 0 else FEWEST_GAMES):
            trail, end = playout.trail(state, line, game_seed(self.seed, len(games)), rounds)
            claims: dict[tuple[int, int], int] = {}
            for prize, decision in explainer.claims(trail, end):
                if prize in self.prizes:
                    claims.setdefault(
                        (prize, decision[0]), explainer.turn_number(trail[0], decision)
                    )
            own = next((one for one in reversed(trail) if one[0] == self.seat), None)
            turns = explainer.turn_number(trail[0], own) if own else 0
            result = self.game.scores(end), self.game.rules.standing(end)
            games.append(Future(claims, turns, *result))
            left -= UPKEEP + cost * len(trail)
        return games


def effort_for(nodes: int) -> float:
    return min(max(nodes / FULL_EFFORT, LEAST_EFFORT), 1)


def steps_of(ranked: RankedMove) -> Steps:
    line = ranked.line if ranked.proven else ranked.line[:LINE_MOVES]
    return tuple(step for move in line or [ranked.move] for step in event_of(move).steps)


def game_seed(seed: int, number: int) -> int:
    """Spreads the seeds out, so that the games of one are not those of the next."""
    return (int(seed) * 0x9E3779B97F4A7C15 + number) % 2**64
