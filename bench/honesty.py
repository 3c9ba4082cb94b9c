"""Checks the numbers that analysis shows: win chances against results, and `error` against reruns.

python bench/honesty.py wins --games 2000 --nodes 1000
python bench/honesty.py reruns --games 100 --nodes 20000
"""

import random

import click

import solver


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


@click.command(help=__doc__)
@click.argument("check", type=click.Choice(["wins", "reruns"]))
@click.option("--game", default="splendor")
@click.option("--players", default=2)
@click.option("--games", default=100)
@click.option("--nodes", default=1000)
@click.option("--searcher", default="mcts", help="For reruns.")
@click.option("--seed", default=1_000_000, help="Of the first deal.")
def main(check, game, players, games, nodes, searcher, seed):
    seeds = range(seed, seed + games)
    {"wins": wins, "reruns": reruns}[check](game, players, seeds, nodes, searcher)


if __name__ == "__main__":
    main()
