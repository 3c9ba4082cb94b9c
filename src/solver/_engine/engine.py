"""The engine that programs hold."""

import os
import random
from collections.abc import Callable, Iterable
from dataclasses import replace
from threading import Event, Lock
from typing import Self

from solver import _defaults, defaults
from solver._core.search.budget import Budget
from solver._engine.levels import level_completion, level_move
from solver._engine.pending import search_pending
from solver._engine.report import Analysis
from solver._engine.run import ponder, search
from solver._engine.settings import Settings
from solver._engine.workspace import Workspace
from solver._errors import InputError, check_whole
from solver._model.pending import PendingMove
from solver._model.position import Move, Position, check_position


class Engine:
    """Searches any number of positions, and keeps its threads, memory and network between them.

    `memory` is in megabytes. `evaluator` is "network", "heuristic", "rollout" or a network file.
    A search by the clock may go on from the last tree. One with a limit on nodes never does.
    """

    def __init__(
        self,
        *,
        searcher: str = defaults.SEARCHERS[0],
        threads: int = 1,
        seed: int | None = None,
        memory: int = defaults.MEMORY,
        evaluator: str | os.PathLike[str] | None = None,
    ) -> None:
        if not isinstance(evaluator, str | os.PathLike | None):
            raise InputError("evaluator", f"give a name or a file's path, not {evaluator!r:.60}")
        name = None if evaluator is None else os.fspath(evaluator)
        self._settings = Settings(
            searcher=searcher, threads=threads, seed=seed, memory=memory, evaluator=name
        )
        self._workspace = Workspace()
        self._pondering, self._ponder_budget = Lock(), Budget(0)

    def analyse(
        self,
        position: Position,
        time: float | None = None,
        nodes: int | None = None,
        *,
        moves: Iterable[Move | str] | None = None,
        seed: int | None = None,
        thorough: bool = True,
        progress: Callable[[Analysis], object] | None = None,
        cancel: Event | None = None,
    ) -> Analysis:
        """Ranks the moves, or only those given, from what the mover can know.

        The search stops at `time` seconds or at `nodes`, and after one second if given neither.
        Unless `thorough`, it looks only for the best move. `progress` is given the analysis so
        far a few times a second, and once `cancel` is set that is returned.
        """
        check_position("position", position)
        seed = self._settings.seed if seed is None else seed
        settings = replace(self._settings, time=time, nodes=nodes, seed=seed, thorough=thorough)
        only = None if moves is None else _read_moves(position, moves)
        self._stop_pondering()
        return search(
            position, settings, self._workspace, only=only, progress=progress, cancel=cancel
        )

    def choose(
        self,
        position: Position,
        time: float | None = None,
        nodes: int | None = None,
        *,
        level: int = defaults.LEVELS[-1],
        rng: random.Random | None = None,
        cancel: Event | None = None,
    ) -> Move:
        """The move that a level plays. Limits and the engine's options bear on the top one only."""
        check_position("position", position)
        settings = replace(self._settings, time=time, nodes=nodes)
        rng = rng or random.Random(settings.seed)
        self._stop_pondering()
        return level_move(position, level, rng, settings, self._workspace, cancel)

    def analyse_pending(
        self,
        pending: PendingMove,
        time: float | None = None,
        nodes: int | None = None,
        *,
        cancel: Event | None = None,
    ) -> Analysis:
        """Ranks the ways to complete a move with its draws known, always by MCTS."""
        _check_pending(pending)
        settings = replace(self._settings, time=time, nodes=nodes)
        self._stop_pondering()
        return search_pending(pending, settings, self._workspace, cancel)

    def choose_pending(
        self,
        pending: PendingMove,
        time: float | None = None,
        nodes: int | None = None,
        *,
        level: int = defaults.LEVELS[-1],
        rng: random.Random | None = None,
        cancel: Event | None = None,
    ) -> Move:
        """The whole move with which a level completes a pending one. The rest is as in `choose`."""
        _check_pending(pending)
        settings = replace(self._settings, time=time, nodes=nodes)
        rng = rng or random.Random(settings.seed)
        self._stop_pondering()
        return level_completion(pending, level, rng, settings, self._workspace, cancel)

    def ponder(
        self,
        position: Position,
        seat: int,
        time: float = _defaults.PONDER_SECONDS,
        *,
        cancel: Event | None = None,
    ) -> int:
        """Thinks ahead for a seat, from what it can know, and returns the nodes searched.

        Run it on a thread while a rival decides. It ends at `time`, once `cancel` is set, or when
        the engine is given other work. The seat's next search by the clock goes on from it.
        """
        check_position("position", position)
        check_whole("seat", seat, 1, position.players)
        settings = replace(self._settings, time=time)
        if settings.searcher != "mcts" or position.winners is not None:
            return 0
        budget = Budget(float(time))
        earlier, self._ponder_budget = self._ponder_budget, budget
        earlier.stop()
        with self._pondering:
            return ponder(position, seat - 1, settings, self._workspace, budget, cancel)

    def _stop_pondering(self) -> None:
        self._ponder_budget.stop()
        with self._pondering:  # until the tree is put back
            pass

    def close(self) -> None:
        """Frees its threads and memory now. A later search takes new ones."""
        self._stop_pondering()
        self._workspace.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def analyse(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    *,
    searcher: str = defaults.SEARCHERS[0],
    threads: int = 1,
    seed: int | None = None,
    memory: int = defaults.MEMORY,
    evaluator: str | os.PathLike[str] | None = None,
    moves: Iterable[Move | str] | None = None,
    progress: Callable[[Analysis], object] | None = None,
    cancel: Event | None = None,
) -> Analysis:
    """Ranks the moves, with an Engine that is made for this one search."""
    with Engine(searcher=searcher, threads=threads, memory=memory, evaluator=evaluator) as engine:
        return engine.analyse(
            position, time, nodes, moves=moves, seed=seed, progress=progress, cancel=cancel
        )


def _check_pending(pending: object) -> None:
    if not isinstance(pending, PendingMove):
        raise InputError("pending", f"give a PendingMove, as from begin(), not {pending!r:.60}")


def _read_moves(position: Position, moves: Iterable[Move | str]) -> list[Move]:
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise InputError("moves", 'give a list of moves, as in ["take wug"]')
    if position.turn is None:
        raise InputError("moves", "no seat is to move in this position")
    try:
        found = [position.parse_move(move) for move in moves]
    except InputError as error:
        raise error.within("moves") from None
    if not found:
        raise InputError("moves", "the list is empty; leave it out to allow every move")
    return found
