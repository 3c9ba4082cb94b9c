"""Positions spelled in a line."""

from pathlib import Path

import solver
from solver._games.registry import notation_for

SAMPLE_SET = Path(__file__).parents[1] / "samples" / "glass-set-1.toml"
CONTRACTS = "2r1s,2s1e,2e1d,2d1p,2p1g,1r2g,2r3s,2e3g,2r3d"
NOBLES = "3R,3R2N,4R2N2C"


def text(**fields):
    """A two-player position. A field given as None is left out."""
    usual = {"nobles": NOBLES, "contracts": CONTRACTS, "p1": "-/-/0/-", "p2": "-/-/0/-", "turn": 1}
    return "glass " + " ".join(f"{k}={v}" for k, v in (usual | fields).items() if v is not None)


def table(**fields):
    return solver.parse(text(**fields))


def solo(**fields):
    rows = {"nobles": "3R,3R2N", "contracts": "2r1s,2s1e,2e1d,2d1p,2p1g,1r2g"}
    return table(**rows | {"p2": None, "round": 1} | fields)


def legal(position):
    return {str(move) for move in position.moves()}


def fields_of(position):
    return dict(word.split("=") for word in str(position).split()[1:])


def greedy(position, seed):
    game, state = position._game, position._state
    return notation_for(game).spell(state, game.rules.greedy_move(state, seed))


def course(position, rng, moves, greed=0.8):
    """Each position of a game between players who are greedy that often, with the move made."""
    for _ in range(moves):
        if position.winners is not None:
            break
        if position.turn is None:
            outcomes, odds = zip(*position.chances(), strict=True)
            move = str(rng.choices(outcomes, odds)[0])
        elif rng.random() < greed:
            move = greedy(position, rng.getrandbits(32))
        else:
            move = str(rng.choice(position.moves()))
        yield position, move
        position = position.play(move)
    yield position, None
