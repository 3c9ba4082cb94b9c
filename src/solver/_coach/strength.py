"""The level that plays about as well as a player.

The levels are asked for their moves in the player's own positions, and one search judges all of
them alike. So there is no table to calibrate for each game, network and length of search.
"""

import random
from collections.abc import Sequence
from itertools import accumulate, takewhile
from statistics import fmean

from solver._coach.averages import Average, average
from solver._coach.report import DIGITS, Turn, rounded
from solver._coach.searches import Limit, Searches
from solver._engine.levels import handicap_of
from solver._engine.report import Analysis
from solver._games.tuning import DEFAULT_LEVELS
from solver._model.position import Move

NODES_A_SECOND = 100_000  # what a time limit is taken to be worth
TRIES = 3  # of each level whose move costs next to nothing
CHEAP_NODES = 100
FEWEST_CHOICES = 15


def first_losses(
    scan: Analysis, move: Move, limit: Limit, searches: Searches
) -> tuple[float, tuple[float, ...]]:
    """What the move loses by this search, and what each level would, from the first.

    A search cannot judge a level that searches longer, so those are left out.
    """
    # A choice after the draw cannot be judged without it, so such moves count as their action.
    actions: dict[Move | str, float] = {}
    wins = {
        ranked.move: actions.setdefault(ranked.move.before_draw or ranked.move, ranked.win)
        for ranked in scan.moves
    }
    if move not in wins or len(wins) == 1:
        return 0.0, ()
    best, position = scan.moves[0].win, scan.position
    most = min(limit.nodes or float("inf"), (limit.time or float("inf")) * NODES_A_SECOND)
    rng = random.Random(f"{searches.seed} {position.view(move.seat or 1)}")
    ladder = {level: handicap_of(position, level) for level in DEFAULT_LEVELS}
    losses = [
        fmean(
            max(best - wins[searches.choose(position, level, rng)], 0)
            for _ in range(TRIES if ladder[level].nodes <= CHEAP_NODES else 1)
        )
        for level in takewhile(lambda level: ladder[level].nodes <= most, ladder)
    ]
    return round(max(best - wins[move], 0.0), DIGITS), rounded(losses)


def level_of(games: Sequence[Sequence[Turn]]) -> tuple[Average, int] | None:
    """From one player's turns, game by game. With it comes the highest level that was tried."""
    games = [[turn for turn in game if len(turn.level_losses) > 1] for game in games]
    turns = [turn for game in games for turn in game]
    if len(turns) < FEWEST_CHOICES:
        return None
    top = min(len(turn.level_losses) for turn in turns)
    means = [fmean(turn.level_losses[level] for turn in turns) for level in range(top)]
    # Chance may put neighbours out of order; the middle of the two envelopes never rises.
    below, above = accumulate(means, min), reversed([*accumulate(reversed(means), max)])
    ladder = [(low + high) / 2 for low, high in zip(below, above, strict=True)]
    if ladder[0] == ladder[-1]:  # nothing was at stake
        return None
    own = fmean(turn.first_loss for turn in turns)
    value = _place(own, ladder)
    nearest = round(value) - 1
    gap = average([[t.first_loss - t.level_losses[nearest] for t in game] for game in games], -1)
    reach = gap.high - gap.value
    return Average(value, _place(own + reach, ladder), _place(own - reach, ladder), len(turns)), top


def _place(loss: float, ladder: Sequence[float]) -> float:
    """It stops at the first level and the last."""
    if loss >= ladder[0]:
        return 1.0
    for level in range(1, len(ladder)):
        weaker, stronger = ladder[level - 1], ladder[level]
        if loss > stronger:
            return round(level + (weaker - loss) / (weaker - stronger), 1)
    return float(len(ladder))
