"""Checks what analysis shows: win chances against results, `error` against reruns, and `margin`.

python bench/honesty.py wins --games 2000 --nodes 1000
python bench/honesty.py reruns --games 100 --nodes 20000
python bench/honesty.py margins --games 100 --nodes 9000 [--fit]
python bench/honesty.py margins --late --players 2 --nodes 30000
python bench/honesty.py margins RECORD... --nodes 30000
"""

import random
from bisect import bisect_left
from itertools import pairwise, product
from typing import NamedTuple

import click

import solver
from solver._engine.networks import shipped_weights
from solver._engine.searchers import margin_of, sharpness_of
from solver._games.registry import definition_of
from solver._games.tuning import MarginFit
from solver._model.position import unpack_position

DEEPER = 30
FEWEST = 20  # moves, to judge a group by
AIM = 0.92  # a fit holds a little less well on other positions
LATE = 29  # moves played


class Shift(NamedTuple):
    place: int
    move: solver.RankedMove
    sharpness: float
    size: float  # how far the deeper search lands from its win chance


def self_play(game, players, seed, nodes):
    """Each position of a game with the mover's predicted share, and the shares at the end."""
    position, rng, seen = solver.new(game, players, seed), random.Random(seed), []
    while position.winners is None and len(seen) < 1000 * players:
        analysis = solver.Engine(seed=rng.getrandbits(32)).analyse(
            position, nodes=nodes, thorough=False
        )
        seen.append((position, analysis.win))
        position = position.play(analysis.best, rng=rng)
    return seen, position._game.rules.standing(position._state)


def wins(game, players, seeds, nodes, searcher):
    tenths = [[] for _ in range(10)]
    for seed in seeds:
        seen, result = self_play(game, players, seed, nodes)
        for position, predicted in seen:
            seat = position.turn - 1
            tenths[min(int(10 * predicted[seat]), 9)].append((predicted[seat], result[seat]))
    for tenth, pairs in enumerate(tenths):
        if pairs:
            predicted, won = (sum(column) / len(pairs) for column in zip(*pairs, strict=True))
            print(f"{tenth / 10:.0%} up: {len(pairs):6} said {predicted:.1%}, won {won:.1%}")


def reruns(game, players, seeds, nodes, searcher):
    leaders, every = [], []
    for seed in seeds:
        position, _ = random.Random(seed).choice(self_play(game, players, seed, 100)[0])
        first, second = (
            solver.analyse(position, nodes=nodes, seed=2 * seed + run, searcher=searcher)
            for run in range(2)
        )
        again = {ranked.move: ranked.win for ranked in second.moves}
        errors = [abs(m.win - again[m.move]) / m.error for m in first.moves if m.error]
        leaders += errors[:3]
        every += errors
    for name, gaps in ("three leaders", leaders), ("all moves", every):
        share, scale = sum(gap <= 1 for gap in gaps) / len(gaps), sorted(gaps)[len(gaps) * 9 // 10]
        print(f"{name}: {share:.1%} of {len(gaps)} within their error, and 90% within {scale:.2f}")


def varied_position(game, players, seed, late):
    """From a game between random levels, which err as people do."""
    rng = random.Random(seed)
    while True:
        seats = [rng.randint(2, 6) for _ in range(players or rng.choice([2, 2, 3, 4]))]
        session = solver.Session.new(game, seed=rng.getrandbits(32), seats=seats)
        session.play_bots()
        positions = session.record.positions()[:-1]
        positions = positions[max(LATE, len(positions) // 2) :] if late else positions
        for position in rng.sample(positions, len(positions)):
            if is_open(position) if late else len(position.moves()) > 1:
                return position


def is_open(position):
    moves = solver.analyse(position, nodes=1000, seed=1).moves
    return len(moves) > 1 and 0.1 < moves[0].win < 0.9


def open_late_positions(records):
    return (p for file in records for p in solver.load(file).positions()[LATE:] if is_open(p))


def sharpness(position):
    game, state = unpack_position(position.view(position.turn))
    return sharpness_of(shipped_weights(game).evaluator(game), state, game.rules.moves(state))


def shifts(positions, nodes, searcher):
    """For each budget up to `nodes`, those of all unproven moves.

    The deeper search is always MCTS, which agrees with games played out. A deeper expectimax would
    share the shallower one's bias.
    """
    budgets = [nodes * DEEPER]
    while budgets[0] >= 2 * DEEPER:
        budgets.insert(0, budgets[0] // DEEPER)
    found = {budget: [] for budget in budgets[:-1]}
    with solver.Engine(searcher=searcher) as engine, solver.Engine() as mcts:
        for seed, position in enumerate(positions):
            sharp = sharpness(position)
            for budget, longer in pairwise(budgets):
                moves = engine.analyse(position, nodes=budget, seed=seed + budget).moves
                deeper = mcts.analyse(position, nodes=longer, seed=seed + longer).moves
                later = {ranked.move: ranked.win for ranked in deeper}
                found[budget] += [
                    Shift(place, move, sharp, abs(move.win - later[move.move]))
                    for place, move in enumerate(moves)
                    if not move.proven
                ]
    return found


def cover(rows, fit):
    widths = [margin_of(fit, m.win, m.error, m.nodes, sharp) for _, m, sharp, _ in rows]
    within = sum(row.size <= width for row, width in zip(rows, widths, strict=True))
    return within / len(rows), sum(widths) / len(rows)


def groups_of(rows):
    """A margin that held only on average would be too narrow just where games are decided."""
    best = sorted((row for row in rows if row.place == 0), key=lambda row: row.sharpness)
    sharp = best[len(best) // 2 :]
    every = random.Random(1).sample(rows, min(len(rows), 500))
    groups = {"best move": best, "its sharper half": sharp, "any move": every}
    return {name: group for name, group in groups.items() if len(group) >= FEWEST}


def margins(found, fit):
    for budget, rows in found.items():
        for name, some in groups_of(rows).items():
            share, width = cover(some, fit)
            gaps = [row.size for row in some]
            print(
                f"{budget:6} nodes, {name}: {share:.1%} of {len(some)} within +/-{width:.1%}; "
                f"off by {sum(gaps) / len(gaps):.1%}, and {max(gaps):.1%} at worst"
            )


def fitted(found):
    """The narrowest margins that hold in every group, at every budget."""
    groups = [group for rows in found.values() for group in groups_of(rows).values()]

    def holds(fit):
        return all(cover(group, fit)[0] >= AIM for group in groups)

    fits = []
    for noise, growth, ratio, fading in product(
        [0.3, 0.5, 0.8, 1.2], [0, 0.1, 0.2], [0, 5, 10, 20], [0.1, 0.2, 0.3]
    ):
        scales = [
            MarginFit(1, noise, growth, n / 200, ratio * n / 200, fading) for n in range(1, 256)
        ]
        fits += scales[bisect_left(scales, True, key=holds) :][:1]
    return min(fits, key=lambda fit: sum(cover(group, fit)[1] for group in groups))


@click.command(help=__doc__)
@click.argument("check", type=click.Choice(["wins", "reruns", "margins"]))
@click.argument("records", nargs=-1)
@click.option("--game", default="splendor")
@click.option("--players", type=int, help="[default: 2; for margins, a mix of 2 to 4]")
@click.option("--games", default=100)
@click.option("--nodes", default=1000)
@click.option("--searcher", default="mcts", help="For reruns and margins.")
@click.option(
    "--late", is_flag=True, help="Only open positions of the second half, not every other."
)
@click.option("--fit", is_flag=True, help="Find the constants of the margin afresh.")
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, records, game, players, games, nodes, searcher, late, fit, seed):
    seeds = range(seed, seed + games)
    if check != "margins":
        {"wins": wins, "reruns": reruns}[check](game, players or 2, seeds, nodes, searcher)
        return
    varied = (varied_position(game, players, seed, late or seed % 2) for seed in seeds)
    found = shifts(open_late_positions(records) if records else varied, nodes, searcher)
    constants = fitted(found) if fit else definition_of(game).tuning.margins[searcher]
    print(constants)
    margins(found, constants)


if __name__ == "__main__":
    main()
