"""`Engine`, through which everything searches, and `InternalEngine` for the coach and the arena."""

import random
from collections.abc import Awaitable, Callable, Iterable, Sequence
from dataclasses import replace
from threading import Event, Lock
from typing import Self, TypeAlias

from solver import _defaults, defaults
from solver._core.rules import NO_ACTOR
from solver._core.search.budget import Budget
from solver._engine.levels import level_completion, level_move
from solver._engine.playouts import Playouts
from solver._engine.report import Analysis
from solver._engine.resources import SearchResources
from solver._engine.search import best_move, ponder, search, search_equally, search_pending
from solver._engine.settings import EvaluatorArgument, Settings, evaluator_setting
from solver._errors import InputError, check_whole
from solver._games.game import Steps
from solver._jobs import blocking, finish
from solver._model.pending import PendingMove, completions
from solver._model.position import (
    Move,
    Position,
    check_position,
    make_position,
    unpack_move,
    unpack_position,
)

Shares: TypeAlias = tuple[float, ...]  # of the win, one for each seat


class Engine:
    """Searches any number of positions, and keeps its threads, memory and network between them.

    `memory` is in megabytes. `evaluator` is "network", "heuristic", "rollout", a network file,
    or a function of a batch of observations and masks that returns values and priors.
    A search with a time limit may continue the last tree. One with a node limit never does.
    """

    def __init__(
        self,
        *,
        searcher: str = defaults.SEARCHERS[0],
        threads: int = 1,
        seed: int | None = None,
        memory: int = defaults.MEMORY,
        evaluator: EvaluatorArgument = None,
    ) -> None:
        self._settings = Settings(
            searcher=searcher,
            threads=threads,
            seed=seed,
            memory=memory,
            evaluator=evaluator_setting(evaluator),
        )
        self._resources = SearchResources()
        self._pondering, self._ponder_budget = Lock(), Budget(0)

    @blocking
    async def analyse(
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
        return await search(
            position, settings, self._resources, only=only, progress=progress, cancel=cancel
        )

    @blocking
    async def choose(
        self,
        position: Position,
        time: float | None = None,
        nodes: int | None = None,
        *,
        clock: float | None = None,
        level: int = defaults.LEVELS[-1],
        rng: random.Random | None = None,
        cancel: Event | None = None,
    ) -> Move:
        """The move that a level plays. Only the top level uses the limits and the options.

        `clock` is the mover's seconds for the rest of the game, of which the engine takes what
        this move needs. Unless `nodes` is given, it also plays a plain move before `time` is up.
        """
        check_position("position", position)
        settings = replace(self._settings, time=time, nodes=nodes, clock=clock)
        rng = rng or random.Random(settings.seed)
        self._stop_pondering()
        return await level_move(position, level, rng, settings, self._resources, cancel)

    @blocking
    async def analyse_pending(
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
        return await search_pending(pending, settings, self._resources, cancel)

    @blocking
    async def choose_pending(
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
        return await level_completion(pending, level, rng, settings, self._resources, cancel)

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
        the engine is given other work. The seat's next search with a time limit continues it.
        """
        check_position("position", position)
        check_whole("seat", seat, 1, position.players)
        settings = replace(self._settings, time=time)
        if settings.searcher != "mcts" or position.winners is not None or not _defaults.HAS_THREADS:
            return 0
        budget = Budget(float(time))
        earlier, self._ponder_budget = self._ponder_budget, budget
        earlier.stop()
        with self._pondering:
            return finish(ponder(position, seat - 1, settings, self._resources, budget, cancel))

    def _stop_pondering(self) -> None:
        self._ponder_budget.stop()
        with self._pondering:  # waits until `ponder` has put its tree back
            pass

    def close(self) -> None:
        """Frees its threads and memory now. A later search takes new ones."""
        self._stop_pondering()
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InternalEngine(Engine):
    """Adds the operations that the coach and the arena need. They are not part of the public API.

    They trust their arguments, and do not stop pondering.
    """

    def evaluate(self, position: Position, seat: int | None = None) -> Shares:
        """The evaluator's win shares without a search, as `seat` or else the next mover sees it."""
        game, state = unpack_position(position)
        if game.rules.to_act(state) != NO_ACTOR:
            state = game.rules.seen_by(state, seat - 1 if seat else game.rules.to_decide(state))
        return tuple(self._resources.evaluator(game, self._settings.evaluator).shares(state))

    def warnings(self, position: Position) -> list[str]:
        """A note for the user if the network was not trained for this position."""
        return self._resources.warnings(unpack_position(position)[0], self._settings.evaluator)

    @blocking
    async def best_move(
        self,
        position: Position,
        time: float | None,
        nodes: int | None,
        seed: int,
        clock: float | None = None,
    ) -> tuple[Move, int]:
        """The move to play at full strength, and the nodes searched."""
        settings = replace(
            self._settings, time=time, nodes=nodes, clock=clock, seed=seed, thorough=False
        )
        return await best_move(position, settings, self._resources)

    @blocking
    async def analyse_on_clock(
        self, position: Position, clock: float, moves: Sequence[Move] | None, seed: int | None
    ) -> Analysis:
        """An analysis that lists only the best move, because the others would cost clock time."""
        settings = replace(self._settings, clock=clock, seed=seed, thorough=False)
        return await search(position, settings, self._resources, only=moves, top=1)

    async def analyse_equally(
        self,
        position: Position,
        moves: Sequence[Move],
        time: float | None,
        nodes: int | None,
        progress: Callable[[float], object],
        cancel: Event | None,
    ) -> list[Analysis]:
        """An analysis of each move alone, with an equal part of the limits.

        If the engine has a seed, all the moves meet the same draws.
        """
        settings = replace(self._settings, time=time, nodes=nodes)
        return await search_equally(position, moves, settings, self._resources, progress, cancel)

    def playouts(self, view: Position, search_nodes: int) -> Playouts:
        """Quick games from a mover's view, to explain a search of so many nodes."""
        evaluator = self._resources.evaluator(unpack_position(view)[0], self._settings.evaluator)
        seed = int(self._settings.seed or 0)
        return Playouts(view, evaluator, self._resources, seed, search_nodes)

    @blocking
    async def luck(
        self,
        draw: Move,
        move: Move | None = None,
        search_value: Callable[[Position, float], Awaitable[Shares]] | None = None,
    ) -> Shares:
        """Each seat's win share after a draw, less its average over all the possible draws.

        One function values every outcome, so luck averages exactly zero, however good that
        function is. It is `evaluate`, or else `search_value`, which is given a position and the
        part of the draw's search that it may use.

        If the `move` that drew has a choice after its draw, each outcome is valued with the best
        choice for it. A poor choice is then a loss, and not bad luck as well.
        """
        game, state, drawn = unpack_move(draw)
        outcomes, owner = game.outcomes(state, drawn), draw.secret_of
        if drawn not in [outcome.steps for outcome in outcomes]:  # the deck had run out
            return (0.0,) * game.rules.seats
        choices = [unpack_move(choice) for choice in completions(move)] if move else []
        chooser = game.rules.to_act(choices[0].state) if choices else 0
        by_choice = [
            game.outcomes(game.rules.after(choice.state, choice.steps), drawn) for choice in choices
        ] or [outcomes]
        values: dict[Steps, Shares] = {}
        for steps, _, after in (outcome for each in by_choice for outcome in each):
            position = make_position(game, after)
            # A search takes the next mover's view, in which all of a rival's secrets look alike.
            if search_value and owner is None:
                shares = await search_value(position, 1 / len(outcomes) / len(by_choice))
            else:
                shares = self.evaluate(position, owner)
            if steps not in values or shares[chooser] > values[steps][chooser]:
                values[steps] = shares
        total_weight = sum(outcome.weight for outcome in outcomes)
        return tuple(
            share - sum(o.weight * values[o.steps][seat] for o in outcomes) / total_weight
            for seat, share in enumerate(values[drawn])
        )


def analyse(
    position: Position,
    time: float | None = None,
    nodes: int | None = None,
    *,
    searcher: str = defaults.SEARCHERS[0],
    threads: int = 1,
    seed: int | None = None,
    memory: int = defaults.MEMORY,
    evaluator: EvaluatorArgument = None,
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
        parsed = [position.parse_move(move) for move in moves]
    except InputError as error:
        raise error.within("moves") from None
    if not parsed:
        raise InputError("moves", "the list is empty; leave it out to allow every move")
    return parsed
