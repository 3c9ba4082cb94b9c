"""MCTS simulations a second of processor time, which a busy machine disturbs less than the clock.

Prints a line for each game: its name, the kernel in use, and the rate.
"""

from time import process_time

from solver import GAMES
from solver._core.eval.network import KERNELS
from solver._engine.bench import positions, searches

for game in GAMES:
    places = positions(game)
    searches(places, "mcts", nodes=100)  # loads the network
    start = process_time()
    nodes = sum(found.nodes for found in searches(places, "mcts", nodes=100_000))
    print(game, KERNELS[-1], round(nodes / (process_time() - start)))
