"""Puts one position to a searcher, and times the answer. It may be built in, or a program."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from time import perf_counter
from typing import NamedTuple, Protocol

from solver._arena.players import Player, read_player
from solver._arena.programs import EXIT_SECONDS, Forfeit, Program
from solver._defaults import STARTUP_SECONDS
from solver._engine.bench import choose_with_effort
from solver._engine.resources import SearchResources
from solver._engine.settings import Settings
from solver._errors import InputError
from solver._model.position import Move, Position
from solver._text import quote
from solver.defaults import SEARCHERS

# A program has STARTUP_SECONDS beyond its limit. A node limit counts as this many seconds a node.
SECONDS_PER_NODE = 1e-3
SEED = 2  # not that of the reference searches, whose sampled draws would flatter a searcher


class Limit(NamedTuple):
    """The conditions of one search. Either `time` or `nodes` is None."""

    time: float | None
    nodes: int | None
    threads: int


class Answer(NamedTuple):
    move: Move
    seconds: float
    nodes: int | None  # None if a program does not report them
    depth: float | None


class Searcher(Protocol):
    def __call__(self, position: Position, limit: Limit) -> Answer: ...


def read_searcher(text: str) -> Player:
    """Reads a searcher in the notation of a match's players, such as `mcts:eval=heuristic`."""
    kind = text.partition(":")[0].strip().lower() if isinstance(text, str) else None
    if kind not in (*SEARCHERS, "cmd"):
        choices = f"{', '.join(SEARCHERS)} or cmd:COMMAND"
        raise InputError("searcher", f"choose {choices}, not {quote(str(text))}")
    # A player keeps the limit that it is read with, unless it has one of its own.
    if any(read_player(text, time).time != time for time in (1, 2)):
        raise InputError("searcher", "give the times or nodes in their own lists, not in its name")
    player = read_player(text)
    if player.threads != 1:
        raise InputError("searcher", "give the threads in their own list, not in its name")
    return player


@contextmanager
def open_searcher(name: str, player: Player) -> Iterator[Searcher]:
    """It keeps its memory, or its process, from one position to the next."""
    if not player.command:
        with closing(SearchResources()) as resources:
            yield lambda position, limit: _search(player, resources, position, limit)
        return
    program = Program(player.command)
    try:
        yield lambda position, limit: _ask(name, program, position, limit)
    finally:
        program.stop(EXIT_SECONDS)


def _search(player: Player, resources: SearchResources, position: Position, limit: Limit) -> Answer:
    settings = Settings(
        **limit._asdict(),
        searcher=player.kind,
        memory=player.memory,
        evaluator=player.evaluator,
        seed=SEED,
        thorough=False,
    )
    began = perf_counter()
    move, nodes, depth = choose_with_effort(position, settings, resources)
    return Answer(move, perf_counter() - began, nodes, depth)


def _ask(name: str, program: Program, position: Position, limit: Limit) -> Answer:
    assert position.turn is not None
    view = position.view(position.turn)
    request = {
        "game": program.answered + 1,  # no position follows from the one before
        **{key: value for key, value in limit._asdict().items() if value is not None},
        "position": str(view),
        "legal": [str(move) for move in view.moves()],
    }
    allowed = STARTUP_SECONDS + (limit.time or SECONDS_PER_NODE * (limit.nodes or 0))
    field, began = f"searcher {quote(name)}", perf_counter()
    try:
        reply = program.ask(request, allowed)
    except Forfeit as forfeit:
        raise InputError(field, f"it {forfeit.reason}") from None
    seconds = perf_counter() - began
    if reply is None:
        raise InputError(field, f"it gave no answer in {allowed:g} s")
    if not isinstance(best := reply.get("best"), str):
        raise InputError(field, f"it named no move in its reply {reply!r:.200}")
    try:
        move = view.parse_move(best)
    except InputError as error:
        raise InputError(field, f"it played the illegal move {quote(best)}: {error}") from None
    return Answer(move, seconds, _count(reply.get("nodes")), _count(reply.get("depth")))


def _count(value: object) -> int | None:
    return value if type(value) is int and 0 <= value < 2**63 else None
