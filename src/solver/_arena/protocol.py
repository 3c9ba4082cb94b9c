"""The engine's side of the protocol: one JSON object a line, each way."""

import json
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, BinaryIO

from solver._engine.engine import InternalEngine
from solver._engine.report import Analysis
from solver._engine.settings import check_options
from solver._errors import InputError
from solver._model.position import Move, Position, read_position
from solver._model.sets import Components
from solver.defaults import SEARCHERS

MAX_REQUEST = 4 << 20  # bytes
SEARCH_KEYS = ("time", "clock", "nodes", "searcher", "threads", "seed", "thorough")


def answer_requests(
    requests: BinaryIO, replies: BinaryIO, *, components: Components = None
) -> None:
    """Speaks the protocol of `solver engine` until the requests end."""
    engine_for = lru_cache(maxsize=1)(InternalEngine)
    for line in _lines(requests):
        request: dict[str, Any] = {}
        try:
            request = _read_request(line)
            position, options, moves = _read_search(request, components)
            searcher, threads = options.pop("searcher", SEARCHERS[0]), options.pop("threads", 1)
            engine = engine_for(searcher=searcher, threads=threads)
            reply = _search(engine, position, moves, **options).to_dict()
        except InputError as error:
            reply = {"error": str(error)}
        except Exception as error:  # later requests must still be answered
            reply = {"error": f"the engine failed: {error!r}"}
        replies.write(json.dumps({"id": request.get("id"), **reply}).encode() + b"\n")
        replies.flush()


def _search(
    engine: InternalEngine,
    position: Position,
    moves: list[Move] | None,
    clock: float | None = None,
    **options: Any,
) -> Analysis:
    """A clock replaces `time`, which the referee sends for the programs that know no clocks."""
    if clock and not options["thorough"] and "nodes" not in options:
        return engine.analyse_on_clock(position, clock, moves, options.get("seed"))
    return engine.analyse(position, moves=moves, **options)


def _lines(stream: BinaryIO) -> Iterator[bytes]:
    """Skips blank lines. A line that is too long is cut at the limit, and its rest discarded."""
    while line := stream.readline(MAX_REQUEST):
        rest = line
        while len(rest) == MAX_REQUEST and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_REQUEST)
        if not line.isspace():
            yield line


def _read_request(line: bytes) -> dict[str, Any]:
    if len(line) >= MAX_REQUEST:
        raise InputError("request", f"a line must be shorter than {MAX_REQUEST >> 20} MB")
    try:
        request = json.loads(line)
    except (ValueError, RecursionError) as error:
        raise InputError("request", f"not valid JSON ({error})") from None
    if not isinstance(request, dict):
        raise InputError("request", 'give an object, as in {"id": 1, "position": "..."}')
    try:
        json.dumps([[request.get("id")]], allow_nan=False)
    except (ValueError, RecursionError):
        raise InputError("id", "give a finite number or a string") from None
    return request


def _read_search(
    request: dict[str, Any], components: Components
) -> tuple[Position, dict[str, Any], list[Move] | None]:
    text = request.get("position")
    if not isinstance(text, str):
        raise InputError("position", "give the position's text, as `solver new` prints it")
    given = {key: request[key] for key in SEARCH_KEYS if request.get(key) is not None}
    if not isinstance(given.setdefault("thorough", False), bool):
        raise InputError("thorough", f"give true or false, not {given['thorough']!r}")
    for key in "nodes", "threads", "seed":
        # JSON has one kind of number, and some languages write every one as 1e3 or 1000.0.
        if isinstance(given.get(key), float) and given[key].is_integer():
            given[key] = int(given[key])
    check_options(**given)
    position = read_position(text, components)
    return position, given, _allowed(position, request.get("legal"))


def _allowed(position: Position, legal: object) -> list[Move] | None:
    """The moves to choose from, or None if that is all of them."""
    if legal is None:
        return None
    if not isinstance(legal, list) or not all(isinstance(text, str) for text in legal):
        raise InputError("legal", 'give a list of moves, as in ["take wug"]')
    if position.turn is None:
        if legal:
            raise InputError("legal", "no seat is to move in this position")
        return None
    if not legal:
        raise InputError("legal", "the list is empty; leave it out to allow every move")
    moves = {str(move): move for move in position.moves()}
    if moves.keys() == set(legal):
        return None
    allowed = []
    for text in legal:
        try:
            allowed.append(moves.get(text) or position.parse_move(text))
        except InputError as error:
            raise InputError("legal", f"{text!r:.80}: {error}") from None
    return allowed
