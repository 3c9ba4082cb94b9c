"""Short ways to write positions of Lions of Lydia."""

from pathlib import Path

import solver
from solver._games.lydia.components import COMPONENT_FORMAT

STAND_IN = COMPONENT_FORMAT.stand_in
CUSTOM = Path(__file__).parents[1] / "samples" / "lydia-set-1.toml"

# The fountain is left out, so it gets whichever merchants are not placed elsewhere.
BASE = {
    "gates": "b,g,y,r",
    "side1": "rrb,rrg,mint-r,land-r,crew-r",
    "side2": "bgy,yyb,lion-g,store-r,builder",
    "side3": "-",
    "side4": "-",
    "p1": "rbgy/-/0/rrr",
    "p2": "rbgy/-/0/bbb",
    "turn": 1,
}
EMPTY_MARKET = {"side1": "-", "side2": "-"}


def text(**changes):
    fields = (BASE | changes).items()
    return "lydia " + " ".join(f"{key}={value}" for key, value in fields if value is not None)


def table(*moves, **changes):
    return after(solver.parse(text(**changes)), *moves)


def after(position, *moves):
    for move in moves:
        position = position.play(move)
    return position


def fields(position):
    return dict(item.split("=") for item in str(position).split()[1:])


def goods(position, seat=1):
    return fields(position)[f"p{seat}"].split("/")[1]


def legal(position):
    return {str(move) for move in position.moves()}


def scores(position):
    return list(position.scores)
