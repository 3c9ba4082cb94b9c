"""Checks what analysis shows: win chances against results, `error` against reruns, and `margin`.

python bench/honesty.py wins --games 2000 --nodes 1000
python bench/honesty.py reruns --games 100 --nodes 20000
python bench/honesty.py margins --games 100 --nodes 9000 [--fit]
"""

import random
from itertools import pairwise, product

import click

import solver
from solver._engine.margin import FITS, Fit, margin_of

DEEPER = 30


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
        within = [abs(m.win - again[m.move]) <= m.error for m in first.moves if m.error]
        leaders += within[:3]
        every += within
    for name, hits in ("three leaders", leaders), ("all moves", every):
        print(f"{name}: {sum(hits) / len(hits):.1%} of {len(hits)} within their error")


def varied_position(game, players, seed):
    """Anywhere in a game between random levels, which err as people do."""
    rng = random.Random(seed)
    seats = [rng.randint(2, 6) for _ in range(players or rng.choice([2, 2, 3, 4]))]
    session = solver.Session.new(game, seed=seed, seats=seats)
    session.play_bots()
    return rng.choice([p for p in session.record.positions()[:-1] if len(p.moves()) > 1])


def shifts(game, players, seeds, nodes, searcher):
    """For each budget up to `nodes`: (place, move, how far the deeper search lands from it)."""
    budgets = [nodes * DEEPER]
    while budgets[0] >= 2 * DEEPER:
        budgets.insert(0, budgets[0] // DEEPER)
    found = {budget: [] for budget in budgets[:-1]}
    with solver.Engine(searcher=searcher) as engine:
        for seed in seeds:
            position = varied_position(game, players, seed)
            runs = [engine.analyse(position, nodes=n, seed=seed + n).moves for n in budgets]
            for budget, (moves, deeper) in zip(budgets, pairwise(runs), strict=False):
                later = {ranked.move: ranked.win for ranked in deeper}
                unproven = [(n, move) for n, move in enumerate(moves) if not move.proven]
                found[budget] += [
                    (n, move, abs(move.win - later[move.move])) for n, move in unproven
                ]
    return found


def cover(rows, fit):
    widths = [margin_of(fit, move.win, move.error, move.nodes) for _, move, _ in rows]
    within = sum(shift <= width for (*_, shift), width in zip(rows, widths, strict=True))
    return within / len(rows), sum(widths) / len(rows)


def margins(found, fit):
    for budget, rows in found.items():
        for name, some in ("best move", [row for row in rows if row[0] == 0]), ("all", rows):
            share, width = cover(some, fit)
            print(f"{budget:6} nodes, {name}: {share:.1%} of {len(some)} within +/-{width:.1%}")


def fitted(found):
    """The narrowest margins for best moves that hold for them and for all, at every budget."""
    groups = [[row for row in rows if row[0] == 0] for rows in found.values()]
    others = [random.Random(1).sample(rows, min(len(rows), 400)) for rows in found.values()]
    fits = []
    for noise, fading, floor in product(
        [0, 0.5, 1, 1.5], [0.05, 0.1, 0.15, 0.2, 0.25], [0.003, 0.03]
    ):
        scales = (Fit(noise, step / 50, fading, floor) for step in range(1, 200))
        fits.append(next(f for f in scales if all(cover(g, f)[0] >= 0.9 for g in groups + others)))
    return min(fits, key=lambda fit: sum(cover(group, fit)[1] for group in groups[1:]))


@click.command(help=__doc__)
@click.argument("check", type=click.Choice(["wins", "reruns", "margins"]))
@click.option("--game", default="splendor")
@click.option("--players", type=int, help="[default: 2; for margins, a mix of 2 to 4]")
@click.option("--games", default=100)
@click.option("--nodes", default=1000)
@click.option("--searcher", default="mcts", help="For reruns and margins.")
@click.option("--fit", is_flag=True, help="Find the constants of the margin afresh.")
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, game, players, games, nodes, searcher, fit, seed):
    seeds = range(seed, seed + games)
    if check != "margins":
        {"wins": wins, "reruns": reruns}[check](game, players or 2, seeds, nodes, searcher)
        return
    found = shifts(game, players, seeds, nodes, searcher)
    constants = fitted(found) if fit else FITS[game]
    print(constants)
    margins(found, constants)


if __name__ == "__main__":
    main()
