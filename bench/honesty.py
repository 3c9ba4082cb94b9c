"""Checks what analysis shows: win chances against results, `error` against reruns, and `margin`.

python bench/honesty.py wins --games 2000 --nodes 1000
python bench/honesty.py reruns --games 100 --nodes 20000
python bench/honesty.py margins --games 100 --nodes 9000 [--fit]
python bench/honesty.py margins RECORD... --nodes 30000
"""

import random
from bisect import bisect_left
from itertools import pairwise, product

import click

import solver
from solver._engine.margin import FITS, Fit, margin_of

DEEPER = 30
FEWEST = 20  # moves, to judge a group by
AIM = 0.91  # a fit holds a little less well on other positions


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


def open_positions(files):
    """Of recorded games, from move 30 on, with the mover between 10% and 90%."""
    for file in files:
        for position in solver.load(file).positions()[29:]:
            moves = solver.analyse(position, nodes=3000, seed=1).moves
            if len(moves) > 1 and 0.1 < moves[0].win < 0.9:
                yield position


def shifts(positions, nodes, searcher):
    """For each budget up to `nodes`: (place, move, how far the deeper search lands from it)."""
    budgets = [nodes * DEEPER]
    while budgets[0] >= 2 * DEEPER:
        budgets.insert(0, budgets[0] // DEEPER)
    found = {budget: [] for budget in budgets[:-1]}
    with solver.Engine(searcher=searcher) as engine:
        for seed, position in enumerate(positions):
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


def groups_of(rows):
    """A margin that held only on average would be too narrow just where games are decided."""
    best = sorted((row for row in rows if row[0] == 0), key=lambda row: row[1].error or 0)
    sharp = [row for row in best[len(best) // 2 :] if row[1].error]
    every = random.Random(1).sample(rows, min(len(rows), 500))
    groups = {"best move": best, "its sharper half": sharp, "any move": every}
    return {name: group for name, group in groups.items() if len(group) >= FEWEST}


def margins(found, fit):
    for budget, rows in found.items():
        for name, some in groups_of(rows).items():
            share, width = cover(some, fit)
            gaps = [shift for *_, shift in some]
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
    for noise, growth, fading in product([0.3, 0.5, 0.8, 1.2], [0, 0.1, 0.2], [0.1, 0.2, 0.3, 0.4]):
        scales = [Fit(noise, growth, step / 100, fading) for step in range(1, 300)]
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
@click.option("--fit", is_flag=True, help="Find the constants of the margin afresh.")
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, records, game, players, games, nodes, searcher, fit, seed):
    seeds = range(seed, seed + games)
    if check != "margins":
        {"wins": wins, "reruns": reruns}[check](game, players or 2, seeds, nodes, searcher)
        return
    varied = (varied_position(game, players, seed) for seed in seeds)
    found = shifts(open_positions(records) if records else varied, nodes, searcher)
    constants = fitted(found) if fit else FITS[game][searcher]
    print(constants)
    margins(found, constants)


if __name__ == "__main__":
    main()
