"""Records whose mistakes are known."""

from splendor.tables import position
from terminal.games import self_play

import solver

NODES = 300
WIN = "buy 3w7k"


def missed_win(points=13, names=("Ann", "Bob")):
    """p2 could buy its fifteenth point, and takes gems."""
    record = solver.Record(position(p1=f"-/5g/{points}/-", p2="3w3k/4k/10/-", turn=2))
    record.tags.update(p1=names[0], p2=names[1])
    record.play("take ugr")
    return record


def planted(game):
    """A position of an engine's game, and a move that throws much of it away."""
    for seed in range(10):
        record = self_play(game, seed, (6, 6))
        for table in reversed(record.positions()[:-1]):
            ranking = solver.analyse(table, nodes=500, seed=99).moves
            if ranking[0].win - ranking[-1].win > 0.4:
                ranking = solver.analyse(table, nodes=8000, seed=99).moves
                if ranking[0].win - ranking[-1].win > 0.4:
                    return solver.loads(f"{table}\n{ranking[-1].move}")
    raise AssertionError("no game had such a move")
