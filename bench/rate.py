"""Compares the MCTS rates of two builds, in processor time.

    python bench/rate.py LEAST PYTHON...

PYTHON... is the command that starts the other build's Python. It fails if, in any game, that build
reaches less than LEAST per cent of this build's simulations a second.

A busy machine changes speed from one second to the next, even in processor time. So the two builds
stay alive, and take turns at the same short searches.
"""

import sys
from collections.abc import Iterator
from statistics import stdev
from subprocess import PIPE, STDOUT, Popen
from time import process_time

from solver import GAMES, Engine
from solver._core.eval.network import KERNELS
from solver._engine.bench import positions, searches

NODES = 100_000
ROUNDS = 10
STUDENT_T = 2.26  # for a 95% interval from that many rounds


def turns(game: str) -> Iterator[int]:
    """Each round has a new engine, so that the page faults of fresh memory are counted."""
    places = positions(game)
    searches(places, "mcts", nodes=100)  # loads the network
    yield len(places)
    while True:
        with Engine(seed=1) as engine:
            for position in places:
                yield engine.analyse(position, nodes=NODES, thorough=False).nodes


def serve() -> None:
    """Takes a turn for each game named on standard input."""
    games = {game: turns(game) for game in GAMES}
    for line in sys.stdin:
        start = process_time()
        count = next(games[line.strip()])
        print(count, process_time() - start, KERNELS[-1], flush=True)


class Build:
    def __init__(self, python: list[str]) -> None:
        # Under Wine, Python starts only if all its output is a pipe.
        self.process = Popen([*python, __file__], stdin=PIPE, stdout=PIPE, stderr=STDOUT, text=True)
        self.kernel = ""

    def turn(self, game: str) -> tuple[int, float]:
        print(game, file=self.process.stdin, flush=True)
        line = self.process.stdout.readline()
        if not line[:1].isdigit():
            sys.exit(f"{self.process.args[0]} failed:\n{line}{self.process.communicate()[0]}")
        count, seconds, self.kernel = line.split()
        return int(count), float(seconds)


def compare(game: str, ours: Build, theirs: Build) -> float:
    """Prints both rates, and returns theirs as a percentage of ours."""
    (places, _), _ = ours.turn(game), theirs.turn(game)
    done = {ours: [], theirs: []}
    for number in range(ROUNDS * places):
        for build in (ours, theirs) if number % 2 else (theirs, ours):
            done[build].append(build.turn(game))

    def rate(build: Build, part: slice = slice(None)) -> float:
        nodes, seconds = map(sum, zip(*done[build][part], strict=True))
        return nodes / seconds

    rounds = [slice(at, at + places) for at in range(0, ROUNDS * places, places)]
    margin = STUDENT_T * stdev(rate(theirs, one) / rate(ours, one) for one in rounds) / ROUNDS**0.5
    share = rate(theirs) / rate(ours)
    print(
        f"{game:9} {rate(theirs):9,.0f} a second ({theirs.kernel}), against {rate(ours):9,.0f}"
        f" ({ours.kernel}): {share:.1%}, give or take {margin:.1%}",
        flush=True,
    )
    return 100 * share


def main(least: str, *python: str) -> None:
    ours, theirs = Build([sys.executable]), Build(list(python))
    with ours.process, theirs.process:
        slow = [game for game in GAMES if compare(game, ours, theirs) < float(least)]
    if slow:
        sys.exit(f"Under {least}%: {', '.join(slow)}.")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else serve()
