"""Measures how closely searches keep their time limits, and how soon they prove forced wins."""

import json
import random
from pathlib import Path
from time import perf_counter

import solver

FORCED_WINS = Path(__file__).parents[1] / "tests" / "search" / "forced_wins.jsonl"


def game_positions(game):
    """Every position of a quickly played game."""
    position, rng, found = solver.new(game, seed=1), random.Random(1), []
    while position.winners is None and len(found) < 200:
        found.append(position)
        position = position.play(solver.analyse(position, nodes=300, seed=1).best, rng=rng)
    return found


def overrun(position, limit, searcher):
    began = perf_counter()
    solver.analyse(position, time=limit, searcher=searcher)
    return perf_counter() - began - limit


def proves(case, searcher):
    best = solver.analyse(solver.parse(case["position"]), time=0.05, searcher=searcher).moves[0]
    return best.proven == "win" and str(best.move) in case["wins"]


def main():
    positions = [position for game in solver.GAMES for position in game_positions(game)]
    cases = list(map(json.loads, FORCED_WINS.read_text().splitlines()))
    for searcher in "mcts", "expectimax":
        for limit, stride in (0.001, 1), (0.01, 1), (0.1, 10):
            late = [overrun(position, limit, searcher) for position in positions[::stride]]
            kept = sum(seconds <= limit / 10 + 0.001 for seconds in late)
            print(
                f"{searcher}, {limit} s: {kept} of {len(late)} within 10% + 1 ms; "
                f"the worst was {1000 * max(late):.1f} ms late"
            )
        proven = sum(proves(case, searcher) for case in cases)
        print(f"{searcher}: {proven} of {len(cases)} forced wins proven in 0.05 s")


if __name__ == "__main__":
    main()
