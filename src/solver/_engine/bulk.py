"""Many positions in one call: `evaluate` asks the network alone, and `analyse_many` searches."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property
from queue import SimpleQueue
from threading import Event
from typing import TYPE_CHECKING

from solver import _defaults, defaults
from solver._core.eval.evaluator import Evaluator
from solver._core.search.mcts import Tree
from solver._engine.report import Analysis
from solver._engine.resources import SearchResources
from solver._engine.search import is_short, search
from solver._engine.settings import MAX_NODES, EvaluatorArgument, Settings, evaluator_setting
from solver._errors import InputError, check_whole
from solver._games.game import Game
from solver._jobs import finish
from solver._model.position import Position, check_position, unpack_position

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Evaluations:
    """The evaluator's opinion of each position, as its mover sees it."""

    positions: tuple[Position, ...] = field(repr=False)
    win: NDArray[np.float32]  # a row for each position, and a column for each seat
    evaluator: str | None = None  # its name or its file

    @cached_property
    def priors(self) -> list[NDArray[np.float32]]:
        """For each position, the probability of each of its `moves()`. Made when first read."""
        import numpy as np

        evaluators = _evaluators(self.positions, self.evaluator)
        return [
            np.array(_priors(position, evaluators[unpack_position(position)[0]]), np.float32)
            for position in self.positions
        ]


def evaluate(
    positions: Iterable[Position], *, evaluator: str | os.PathLike[str] | None = None
) -> Evaluations:
    """Each seat's win chance without a search, for positions of one game and seat count."""
    import numpy as np  # slow to import, and `analyse_many` may not need it

    listed, name = _listed(positions), evaluator_setting(evaluator)
    if callable(name):
        raise InputError("evaluator", "give a name or a file's path; call a function yourself")
    evaluators = _evaluators(listed, name)
    if len({(game.name, game.rules.seats) for game in evaluators}) > 1:
        kinds = [f"{position.game} for {position.players}" for position in listed]
        index = next(index for index, kind in enumerate(kinds) if kind != kinds[0])
        cause = f"it is of {kinds[index]}, but the first is of {kinds[0]}; evaluate them apart"
        raise InputError(f"positions[{index}]", cause)
    shares: list[float] = []
    for game, state in map(unpack_position, listed):
        view = game.rules.seen_by(state, game.rules.to_decide(state))
        shares += evaluators[game].shares(view)
    seats = listed[0].players if listed else 0
    return Evaluations(listed, np.array(shares, np.float32).reshape(len(listed), seats), name)


def analyse_many(
    positions: Iterable[Position],
    time: float | None = None,
    nodes: int | None = None,
    *,
    top: int | None = None,
    searcher: str = defaults.SEARCHERS[0],
    threads: int | None = None,
    seed: int | None = None,
    memory: int = defaults.MEMORY,
    evaluator: EvaluatorArgument = None,
    progress: Callable[[Analysis], object] | None = None,
) -> list[Analysis]:
    """An analysis of each position, in order. It lists all the moves, or only the `top` ones.

    Each of `threads`, by default one for each core, searches a position of its own. The limits and
    `memory` are for each search. `progress` is given each finished analysis, in order.
    """
    if top is not None:
        check_whole("top", top, 1, MAX_NODES)
    listed = _listed(positions)
    settings = Settings(
        time=time,
        nodes=nodes,
        searcher=searcher,
        threads=_defaults.all_cores() if threads is None else threads,
        seed=seed,
        memory=memory,
        evaluator=evaluator_setting(evaluator),
        deep_proofs=False,
    )
    workers = 1 if callable(settings.evaluator) else int(settings.threads)
    settings, cancel = replace(settings, threads=1), Event()
    idle: SimpleQueue[SearchResources] = SimpleQueue()
    for _ in range(workers):
        idle.put(SearchResources())
    # A search that can be cancelled needs a second thread, which would slow a short one down.
    search_cancel = None if is_short(settings.seconds, settings.nodes) else cancel

    def analyse_one(position: Position) -> Analysis:
        resources = idle.get()
        try:
            return finish(search(position, settings, resources, top=top, cancel=search_cancel))
        finally:
            idle.put(resources)

    analyses, pool = [], ThreadPoolExecutor(workers, "analyse")
    try:
        for analysis in (pool.map if _defaults.HAS_THREADS else map)(analyse_one, listed):
            analyses.append(analysis)
            if progress:
                progress(analysis)
    finally:
        cancel.set()
        pool.shutdown(cancel_futures=True)
        while not idle.empty():
            idle.get().close()
    return analyses


def _listed(positions: Iterable[Position]) -> tuple[Position, ...]:
    if isinstance(positions, str) or not isinstance(positions, Iterable):
        raise InputError("positions", f"give a list of positions, not {positions!r:.60}")
    listed = tuple(positions)
    for index, position in enumerate(listed):
        if not isinstance(position, Position):
            check_position(f"positions[{index}]", position)
    return listed


def _evaluators(positions: Sequence[Position], name: str | None) -> dict[Game, Evaluator]:
    """One for each variant. Splendor has a variant for each choice of nobles."""
    resources = SearchResources()
    games = dict.fromkeys(unpack_position(position)[0] for position in positions)
    return {game: resources.evaluator(game, name) for game in games}


def _priors(position: Position, evaluator: Evaluator) -> list[float]:
    """Where chance acts, they are the outcomes' probabilities."""
    from solver._core.search.batched import root_priors  # it imports NumPy

    if position.turn is None:
        return [probability for _, probability in position.chances()]
    game, state = unpack_position(position)
    tree = Tree(evaluator, 0)
    tree.set_root(game.rules.seen_by(state, position.turn - 1), game.rules.moves(state), 0, False)
    return root_priors(tree)
