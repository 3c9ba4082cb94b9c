"""A suite of positions with reference win chances for their moves: its file, and how it is made."""

import json
import os
import random
import tomllib
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from statistics import fmean
from typing import Annotated, Literal

import msgspec

import solver
from solver._arena.config import digest
from solver._arena.origins import shipped_network
from solver._engine.engine import Engine
from solver._engine.settings import MAX_NODES
from solver._errors import InputError, check_whole
from solver._files import read_file, write_atomically
from solver._games.registry import find_definition
from solver._model.position import Position, new, read_position
from solver.defaults import EVALUATORS

MAX_POSITIONS = 10_000
MAX_FILE = 100_000_000  # bytes
REFERENCE_NODES = 500_000
SELF_PLAY_NODES = 200  # for each move of the games that the positions come from
SCREEN_NODES = 2_000  # for the search that decides whether a position is worth including
OPEN = 0.15, 0.85  # the mover's win chance in a position that is still open
MIN_STAKE = 0.03  # the choice matters if the average move loses this much win chance
# Each searcher's nodes for one MCTS simulation, so that both get about the same time.
NODES_PER_SIMULATION = {"mcts": 1, "expectimax": 3}


@dataclass(frozen=True)
class Reference:
    """One position of a suite."""

    position: str  # the mover's view
    wins: dict[str, tuple[float, float]]  # for each legal move, by MCTS and by expectimax

    @cached_property
    def view(self) -> Position:
        return read_position(self.position, None)

    def loss(self, move: str) -> float:
        """How far a move's win chance is below the best, by the mean of both searchers."""
        return max(map(fmean, self.wins.values())) - fmean(self.wins[move])

    @property
    def disagreement(self) -> float:
        """What each searcher's best move loses in the other's judgement, on average."""
        mcts_best = max(self.wins.values(), key=lambda wins: wins[0])
        expectimax_best = max(self.wins.values(), key=lambda wins: wins[1])
        return (mcts_best[0] - expectimax_best[0] + expectimax_best[1] - mcts_best[1]) / 2


@dataclass(frozen=True)
class Suite:
    """The contents of a suite's TOML file."""

    format: Literal[1]
    version: str  # of the solver that made it
    evaluator: str  # its name, or the start of a network file's SHA-256
    nodes: int  # of each MCTS search
    positions: Annotated[list[Reference], msgspec.Meta(min_length=2)]

    def to_toml(self) -> str:
        """JSON's strings and arrays are valid in TOML, for which Python has no writer."""
        lines = ["# Made by solver.make_suite(). Each move's win chance is by [MCTS, expectimax]."]
        for key in "format", "version", "evaluator", "nodes":
            lines.append(f"{key} = {json.dumps(getattr(self, key))}")
        for reference in self.positions:
            lines += ["", "[[positions]]", f"position = {json.dumps(reference.position)}"]
            lines.append("[positions.wins]")
            lines += [f"{json.dumps(move)} = {list(wins)}" for move, wins in reference.wins.items()]
        return "\n".join(lines) + "\n"


def shipped_suite_file(game: str) -> Path:
    """It lies in the game's folder, beside the folder of its networks."""
    networks = find_definition(game).networks
    if networks is None or not (path := networks.with_name("suite.toml")).is_file():
        raise InputError("suite", f"{game} comes with none; solver.make_suite() makes one")
    return path


def read_suite(path: Path, game: str) -> Suite:
    try:
        suite = msgspec.convert(tomllib.loads(read_file(path, MAX_FILE).text), Suite)
    except (tomllib.TOMLDecodeError, msgspec.ValidationError) as error:
        raise InputError(f"not a suite from solver.make_suite(): {error}", source=path) from None
    for number, reference in enumerate(suite.positions, 1):
        try:
            if reference.view.game != game:
                raise InputError(f"it is of {reference.view.game}, not {game}")
            if not reference.wins or reference.wins.keys() != set(map(str, reference.view.moves())):
                raise InputError("its win chances are not those of its legal moves")
        except InputError as error:
            raise error.within(f"position {number}").at(path) from None
    return suite


def make_suite(
    game: str,
    file: str | os.PathLike[str],
    size: int,
    *,
    nodes: int = REFERENCE_NODES,
    evaluator: str | os.PathLike[str] | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> None:
    """Writes a suite of `size` two-player positions, for `bench(suite=file)`.

    MCTS searches each position for `nodes`, and expectimax for three times as many. Every search
    is seeded, so one build always writes the same file. `progress` is given the positions done,
    and their total.
    """
    check_whole("size", size, 2, MAX_POSITIONS)
    check_whole("nodes", nodes, 1, MAX_NODES // max(NODES_PER_SIMULATION.values()))
    if not Path(file).absolute().parent.is_dir():  # say so now, and not after the searches
        raise InputError("its folder does not exist", source=file)
    name, references = None if evaluator is None else os.fspath(evaluator), []
    for number in range(size):
        references.append(_reference(_sample_position(game, number, size, name), nodes, name))
        if progress:
            progress(number + 1, size)
    label = _evaluator_label(name, references[0].view)
    write_atomically(file, Suite(1, solver.__version__, label, int(nodes), references).to_toml())


def _evaluator_label(name: str | None, position: Position) -> str:
    if name in (None, "network"):
        network = shipped_network(position)
        return network.sha256[:8] if network else "heuristic"
    return name if name in EVALUATORS else digest(Path(name))[:8]


def _sample_position(game: str, number: int, size: int, evaluator: str | None) -> Position:
    """Each position has a game of its own, and lies `number / size` of the way through it."""
    attempt = 0
    with Engine(seed=1, evaluator=evaluator) as engine:
        while True:
            played = _self_play(game, 1 + number + attempt * size, engine)
            target = len(played) * (number + 0.5) / size
            nearest = sorted(range(len(played)), key=lambda index: abs(index - target))
            # Few games are open at their very end, so each attempt looks a little further afield.
            for index in nearest[: 2 + attempt]:
                if _is_worth_including(played[index], engine):
                    return played[index]
            attempt += 1


def _self_play(game: str, seed: int, engine: Engine) -> list[Position]:
    """The mover's view before each move."""
    position, rng, views = new(game, 2, seed), random.Random(seed), []
    while seat := position.turn:
        views.append(position.view(seat))
        position = position.play(engine.choose(position, nodes=SELF_PLAY_NODES, rng=rng), rng=rng)
    return views


def _is_worth_including(position: Position, engine: Engine) -> bool:
    wins = [choice[0].win for choice in engine.analyse(position, nodes=SCREEN_NODES).choices]
    return len(wins) > 2 and OPEN[0] < wins[0] < OPEN[1] and wins[0] - fmean(wins) >= MIN_STAKE


def _reference(position: Position, nodes: int, evaluator: str | None) -> Reference:
    wins = []
    for searcher, factor in NODES_PER_SIMULATION.items():
        with Engine(searcher=searcher, seed=1, evaluator=evaluator) as engine:
            analysis = engine.analyse(position, nodes=nodes * factor)
        wins.append({str(ranked.move): round(ranked.win, 4) for ranked in analysis.moves})
    by_mcts, by_expectimax = wins
    return Reference(
        str(position), {move: (by_mcts[move], by_expectimax[move]) for move in by_mcts}
    )
