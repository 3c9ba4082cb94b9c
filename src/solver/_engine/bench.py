"""The speed of the core on fixed positions, and a signature of how it searches them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple
from zlib import crc32

from solver._engine.perft import perft
from solver._engine.report import Analysis
from solver._engine.run import search
from solver._engine.settings import SEARCHERS, Settings
from solver._games.chance import Deal
from solver._model.position import Position, advance, deal, move_of

NODES = 20_000  # for each position and searcher
SPELL = 0.1  # seconds, for each measure that is not a fixed amount of work
TURNS = 4  # that one thread and two take, so that a drifting clock speed meets both


class Speeds(NamedTuple):
    """One game's figures. Each is for one thread, and the names are those of the JSON."""

    playout_turns_per_s: int
    mcts_nodes_per_s: int
    expectimax_nodes_per_s: int
    signature: str


def positions(game: str) -> list[Position]:
    """A two-player opening, and where the hand formula has taken it after 10 and 20 moves."""
    chance = Deal(1)
    position = deal(game, 2, "", None, chance)
    found = [position]
    for count in range(1, 21):
        steps = position._game.rules.greedy_move(position._state, count)
        position, _ = advance(position, move_of(position._game, position._state, steps), chance)
        if count % 10 == 0:
            found.append(position)
    return found


def searches(places: Sequence[Position], settings: Settings) -> list[Analysis]:
    return [search(position, settings) for position in places]


def fixed_work(searcher: str, evaluator: str | None = None, nodes: int = NODES) -> Settings:
    return Settings(nodes=nodes, searcher=searcher, seed=1, evaluator=evaluator, thorough=False)


def signature(analyses: Sequence[Analysis]) -> str:
    """A checksum of where the nodes went, which any change to a search disturbs."""
    spent = [[(move.move._steps, move.nodes) for move in analysis.moves] for analysis in analyses]
    return f"{crc32(repr(spent).encode()):08x}"


def measure(places: Sequence[Position]) -> Speeds:
    rules, opening = places[0]._game.rules, places[0]._state
    search(places[0], fixed_work("mcts", nodes=1))  # loads the network
    found = {searcher: searches(places, fixed_work(searcher)) for searcher in SEARCHERS}
    return Speeds(
        _rate(lambda seed: rules.playouts(opening, 100, seed)),
        _node_rate(found["mcts"]),
        _node_rate(found["expectimax"]),
        signature([*found["mcts"], *found["expectimax"]]),
    )


def listing_rate(places: Sequence[Position]) -> int:
    """Whole legal moves handed to Python in a second."""
    return _rate(lambda _: sum(len(place._game.rules.moves(place._state)) for place in places))


def perft_depth(position: Position) -> int:
    """The least depth at which the count, and not the call, takes the time."""
    return next((depth for depth in range(1, 12) if perft(position, depth) >= 20_000), 12)


def perft_rate(position: Position) -> int:
    depth = perft_depth(position)
    return _rate(lambda _: perft(position, depth))


def speed_up(position: Position) -> float:
    """MCTS simulations a second on two threads, over those on one."""
    alone = Settings(time=2 * SPELL, seed=1, thorough=False)
    runs = [search(position, replace(alone, threads=n)) for _ in range(TURNS) for n in (1, 2)]
    return _node_rate(runs[1::2]) / _node_rate(runs[::2])


def _node_rate(analyses: Sequence[Analysis]) -> int:
    return round(sum(a.nodes for a in analyses) / sum(a.seconds for a in analyses))


def _rate(work: Callable[[int], int]) -> int:
    """Repeats work, which is given the round's number and says how much it did."""
    start, done, rounds = perf_counter(), 0, 0
    while (elapsed := perf_counter() - start) < SPELL or not rounds:
        done += work(rounds)
        rounds += 1
    return round(done / elapsed)
