"""Positions and saved games for the tests."""

from urllib.parse import quote

import solver
from solver import Record
from solver._model.position import make_move, unpack_position

ROWS = "L3=7g3r,3w5u3g3k,7w,3w7k L2=5r3k,5u3g,3w3g2k,5g L1=3k,1w2u1g1r,2u2g1k,3r"


def splendor(p1="-/-/0/-", p2="-/-/0/-", turn=1, nobles="4r4k,3w3u3k,3w3u3g"):
    return str(solver.parse(f"splendor {ROWS} nobles={nobles} p1={p1} p2={p2} turn={turn}"))


def link(position):
    return f"/#analyse/{quote(str(position))}"


def shelve(folder, position, *moves, name="game", level=1, seed=1):
    """Saves a game with the person in seat 1."""
    record = Record(solver.parse(str(position)))
    seats = range(2, record.start.players + 1)
    record.tags = {"p1": "human"} | {f"p{seat}": f"level {level}" for seat in seats}
    record.tags["deal seed"] = str(seed)
    for move in moves:
        record.play(move)
    folder.mkdir(parents=True, exist_ok=True)
    record.save(folder / f"{name}.txt")


def shelve_study(folder, position, *moves, name="study"):
    """Gives its address."""
    folder.mkdir(parents=True, exist_ok=True)
    session = solver.Session(solver.parse(str(position)), dealt=False, path=folder / f"{name}.txt")
    for move in moves:
        session.play(move)
    return f"/#study/game/{name}"


def lines(folder, name="study"):
    return [str(node) for node in solver.load(folder / f"{name}.txt").mainline()]


def saved(folder):
    (path,) = folder.glob("*.txt")
    return solver.load(path)


def greedy(position):
    game, state = unpack_position(position)
    return str(make_move(game, state, game.rules.greedy_move(state, 1)))
