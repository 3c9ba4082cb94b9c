"""The parts of `solver bench` that reach into the core: its speeds, and a signature of search."""

from collections.abc import Callable, Sequence
from contextlib import closing
from time import perf_counter
from typing import Any, NamedTuple
from zlib import crc32

from solver import defaults
from solver._core.eval.network import KERNELS
from solver._engine.engine import Engine
from solver._engine.levels import greedy_move
from solver._engine.perft import perft
from solver._engine.report import Analysis
from solver._engine.resources import SearchResources
from solver._engine.search import CHOICE_SECONDS, PositionSearch
from solver._engine.searchers import Expectimax
from solver._engine.settings import Settings
from solver._games.chance import Deal
from solver._jobs import finish
from solver._model.position import Move, Position, deal, play_events, unpack_move, unpack_position

NODES = 20_000  # for each position and searcher of the signature
MEASURE_SECONDS = 0.1  # how long to repeat each measurement that is not a fixed amount of work
REPEATS = 4  # one thread and two alternate, so that a drifting CPU clock affects both alike


class Speeds(NamedTuple):
    """One game's figures, on one thread. The field names are the keys of the JSON."""

    playout_turns_per_s: int
    mcts_nodes_per_s: int
    expectimax_nodes_per_s: int
    signature: str


def core_figures(game: str, full: bool) -> dict[str, Any]:
    """A game's speeds and signature. `full` adds move listing, perft and a second thread."""
    samples = positions(game)
    figures = measure(samples)._asdict() | {"kernel": KERNELS[-1]}
    if full:
        figures["moves_listed_per_s"] = listing_rate(samples)
        figures["perft_sequences_per_s"] = perft_rate(samples[0])
        figures["two_thread_speed_up"] = speed_up(samples[0])
    return figures


def positions(name: str) -> list[Position]:
    """A two-player opening, and the positions after 10 and 20 moves of the greedy player."""
    chance = Deal(1)
    position = deal(name, 2, "", None, chance)
    samples = [position]
    for count in range(1, 21):
        if position.winners is not None:  # a short game gives fewer positions
            break
        position, _ = play_events(position, greedy_move(position, count), chance)
        if count % 10 == 0 and position.winners is None:
            samples.append(position)
    return samples


def searches(
    samples: Sequence[Position], searcher: str, evaluator: str | None = None, nodes: int = NODES
) -> list[Analysis]:
    with Engine(searcher=searcher, evaluator=evaluator, seed=1) as engine:
        return [engine.analyse(position, nodes=nodes, thorough=False) for position in samples]


def choose_with_effort(
    position: Position, settings: Settings, resources: SearchResources
) -> tuple[Move, int, float | None]:
    """The move to play, the nodes searched, and the depth if the searcher is expectimax."""
    with closing(PositionSearch(position, settings, resources, None, CHOICE_SECONDS)) as search:
        finish(search.run(None, None))
        depth = search.searcher.depth if isinstance(search.searcher, Expectimax) else None
        return search.best_move(), search.nodes_searched, depth


def signature(analyses: Sequence[Analysis]) -> str:
    """A checksum of the nodes that each move received. Almost any change to a search alters it."""
    spent = [
        [(unpack_move(ranked.move).steps, ranked.nodes) for ranked in analysis.moves]
        for analysis in analyses
    ]
    return f"{crc32(repr(spent).encode()):08x}"


def measure(samples: Sequence[Position]) -> Speeds:
    game, opening = unpack_position(samples[0])
    analyses = {searcher: searches(samples, searcher) for searcher in defaults.SEARCHERS}
    return Speeds(
        _rate(lambda seed: game.rules.playouts(opening, 100, seed)),
        _node_rate(analyses["mcts"]),
        _node_rate(analyses["expectimax"]),
        signature([*analyses["mcts"], *analyses["expectimax"]]),
    )


def listing_rate(samples: Sequence[Position]) -> int:
    """Whole legal moves handed to Python in a second."""
    states = [unpack_position(position) for position in samples]
    return _rate(lambda _: sum(len(game.rules.moves(state)) for game, state in states))


def perft_depth(position: Position) -> int:
    """The least depth at which counting takes much longer than the overhead of the call."""
    return next((depth for depth in range(1, 12) if perft(position, depth) >= 20_000), 12)


def perft_rate(position: Position) -> int:
    depth = perft_depth(position)
    return _rate(lambda _: perft(position, depth))


def speed_up(position: Position) -> float:
    """The ratio of MCTS simulations a second on two threads to those on one."""
    with Engine(seed=1) as one, Engine(threads=2, seed=1) as two:
        order = [one, two] * REPEATS
        runs = [engine.analyse(position, 2 * MEASURE_SECONDS, thorough=False) for engine in order]
    return _node_rate(runs[1::2]) / _node_rate(runs[::2])


def _node_rate(analyses: Sequence[Analysis]) -> int:
    return round(sum(a.nodes for a in analyses) / sum(a.seconds for a in analyses))


def _rate(work: Callable[[int], int]) -> int:
    """The rate of `work`, which takes the repetition number and returns the amount done."""
    start, done, rounds = perf_counter(), 0, 0
    while (elapsed := perf_counter() - start) < MEASURE_SECONDS or not rounds:
        done += work(rounds)
        rounds += 1
    return round(done / elapsed)
