"""Compares both searchers' win chances with games played out, in open late Splendor positions.

python bench/played_out.py --positions 100 --games 80 --nodes 30000 [RECORD...]

The records' open late positions come first, and games between levels supply the rest.
"""

from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from math import sqrt
from statistics import fmean, variance

import click
from honesty import open_late_positions, varied_position

import solver
from solver._core.search.playout import Playout
from solver._engine.networks import shipped_weights
from solver._model.position import unpack_move, unpack_position
from solver.defaults import SEARCHERS

PLAYOUT_NODES = 500  # for each decision; a playout takes eight times as many near the end


def late_positions(records: Sequence[str], first_seed: int) -> Iterator[solver.Position]:
    generated = (varied_position("splendor", 2, seed, late=True) for seed in count(first_seed))
    return chain(open_late_positions(records), generated)


def played_out(view: solver.Position, move: solver.Move, games: int) -> tuple[float, float]:
    """The mover's mean share of the win, less the luck of the draws, and that mean's variance."""
    game, state = unpack_position(view)
    player = Playout(shipped_weights(game).evaluator(game), PLAYOUT_NODES, range(0))
    seat, steps = game.rules.to_decide(state), unpack_move(move).steps
    scores = (player.score(state, steps, seed) for seed in range(games))
    results = [shares[seat] - luck[seat] for shares, luck in scores]
    return fmean(results), variance(results) / games


@click.command(help=__doc__)
@click.argument("records", nargs=-1)
@click.option("--positions", default=100)
@click.option("--games", default=80, help="Played out from each position.")
@click.option("--nodes", default=30_000, help="For each analysis.")
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(records: tuple[str, ...], positions: int, games: int, nodes: int, seed: int) -> None:
    errors: dict[str, list[float]] = {searcher: [] for searcher in SEARCHERS}
    noise = []
    for position in islice(late_positions(records, seed), positions):
        analyses = {
            searcher: solver.analyse(position, nodes=nodes, searcher=searcher, threads=1, seed=seed)
            for searcher in SEARCHERS
        }
        move = analyses["mcts"].moves[0].move
        result, result_variance = played_out(move.position, move, games)
        noise.append(result_variance)
        for searcher, analysis in analyses.items():
            stated = next(ranked.win for ranked in analysis.moves if ranked.move == move)
            errors[searcher].append(stated - result)
    print(f"The games' own sampling error: {sqrt(fmean(noise)):.1%} (root mean square)")
    for searcher, own in errors.items():
        spread = sqrt(max(fmean(error**2 for error in own) - fmean(noise), 0))
        print(f"{searcher}: bias {fmean(own):+.1%}; off by {spread:.1%} beyond that sampling error")
    gaps = [abs(first - second) for first, second in zip(*errors.values(), strict=True)]
    print(f"The searchers are {fmean(gaps):.1%} apart on average, and {max(gaps):.1%} at worst")


if __name__ == "__main__":
    main()
