"""Reads a player's description, such as `mcts:nodes=1000,eval=rollout`."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeAlias

from solver._arena.programs import join_command, split_command
from solver._defaults import MATCH_SECONDS
from solver._engine.engine import Engine, InternalEngine
from solver._engine.levels import FULL_STRENGTH
from solver._engine.settings import check_options
from solver._errors import InputError
from solver._model.position import Move, Position
from solver.defaults import EVALUATORS, LEVELS, MEMORY, SEARCHERS

Function: TypeAlias = Callable[[Position], Move | str]
PlayerLike: TypeAlias = str | Function | Engine

LIMITS = ("time", "nodes", "clock", "threads")
OPTIONS: dict[str, tuple[str, ...]] = {
    "random": (),
    "greedy": (),
    **{f"level{level}": LIMITS if level == FULL_STRENGTH else () for level in LEVELS},
    **dict.fromkeys(SEARCHERS, (*LIMITS, "memory", "eval")),
    "cmd": LIMITS,
}


@dataclass(frozen=True, slots=True)
class Player:
    """One side of a match."""

    kind: str  # a key of OPTIONS, or "python"
    time: float | None = None
    nodes: int | None = None
    clock: float | None = None  # seconds for each game, in place of the limits for each move
    threads: int = 1
    memory: int = MEMORY
    evaluator: Any = None  # as an Engine takes it: a name, a network file's path or a function
    command: tuple[str, ...] = ()
    function: Function | None = None

    @property
    def searches(self) -> bool:
        return self.kind not in ("random", "greedy", "cmd", "python")

    @property
    def network(self) -> Path | None:
        name = self.evaluator
        return Path(name) if isinstance(name, str) and name not in EVALUATORS else None

    @property
    def options(self) -> dict[str, Any]:
        """The options that this kind of player takes, without those at their default."""
        fields = {key: "evaluator" if key == "eval" else key for key in OPTIONS.get(self.kind, ())}
        default = Player(self.kind)
        return {
            key: getattr(self, field)
            for key, field in fields.items()
            if getattr(self, field) != getattr(default, field)
        }

    def engine(self) -> InternalEngine:
        searcher = self.kind if self.kind in SEARCHERS else SEARCHERS[0]
        return InternalEngine(
            searcher=searcher, threads=self.threads, memory=self.memory, evaluator=self.evaluator
        )

    def __str__(self) -> str:
        if self.function:
            return _function_name(self.function)
        options = ",".join(
            f"{key}={_function_name(value) if callable(value) else value}"
            for key, value in self.options.items()
        )
        return ":".join(filter(None, (self.kind, options, join_command(self.command))))


def _function_name(function: object) -> str:
    """Unlike its repr, which holds an address, this is the same when a match is resumed."""
    return f"python:{getattr(function, '__name__', type(function).__name__)}"


def read_player(
    given: PlayerLike,
    time: float | None = None,
    nodes: int | None = None,
    clock: float | None = None,
) -> Player:
    """The match's limits apply unless the player has one of its own."""
    _check_limits(time=time, nodes=nodes, clock=clock)  # even if no player uses them
    if isinstance(given, Engine):
        player = _engine_player(given)
    elif isinstance(given, str):
        player = _named_player(given)
    elif callable(given):
        return Player("python", function=given)
    else:
        wanted = 'a function, an Engine, or a name such as "level5"'
        raise InputError("player", f"give {wanted}, not {given!r:.60}")
    if player.time or player.nodes or player.clock or not OPTIONS[player.kind]:
        return player
    default = None if nodes or clock else MATCH_SECONDS
    return replace(player, time=time or default, nodes=nodes, clock=clock)


def _engine_player(engine: Engine) -> Player:
    """Takes only the engine's options. Each seat gets a new engine, so no two share a tree."""
    settings = engine._settings  # noqa: SLF001
    evaluator = settings.evaluator
    return Player(
        settings.searcher,
        threads=settings.threads,
        memory=settings.memory,
        evaluator=_read_evaluator(evaluator) if isinstance(evaluator, str) else evaluator,
    )


def _named_player(text: str) -> Player:
    kind, _, rest = text.strip().partition(":")
    kind = kind.strip().lower()
    if kind not in OPTIONS:
        raise InputError(
            "player",
            f"none is called {kind!r}; choose random, greedy, level{LEVELS[0]} to "
            f"level{LEVELS[-1]}, {', '.join(SEARCHERS)} or cmd:COMMAND",
        )
    try:
        rest, command = _split_command(rest) if kind == "cmd" else (rest, ())
        options = _read_options(kind, rest)
        _check_limits(**options)
    except InputError as error:
        raise error.within(f"player {text!r}") from None
    return Player(kind, command=command, **options)


def _check_limits(**options: Any) -> None:
    check_options(**options)
    if options.get("clock") and (options.get("time") or options.get("nodes")):
        raise InputError("clock", "it replaces the limits for each move; leave out time and nodes")


def _split_command(text: str) -> tuple[str, tuple[str, ...]]:
    limited = re.fullmatch(r"(\s*\w+=[^:]*):(.*)", text, re.DOTALL)
    options, line = limited.groups() if limited else ("", text)
    try:
        command = split_command(line)
    except ValueError as error:
        raise InputError(f"cannot split the command into words: {str(error).lower()}") from None
    if not command:
        raise InputError('give a command, as in "cmd:python bot.py"')
    return options, tuple(os.path.expanduser(word) for word in command)


def _read_options(kind: str, text: str) -> dict[str, Any]:
    options: dict[str, Any] = {}
    # A comma that starts no option may be part of a file's name.
    for item in filter(None, re.split(r",(?=\s*\w+\s*=)", text.strip(", "))):
        key, _, value = (part.strip() for part in item.partition("="))
        key = key.lower()
        if key not in OPTIONS[kind]:
            known = ", ".join(OPTIONS[kind]) or "none"
            raise InputError(f"{key!r} is not an option of {kind}, which takes {known}")
        field = "evaluator" if key == "eval" else key
        if field in options:
            raise InputError(key, "given twice")
        options[field] = _read_evaluator(value) if key == "eval" else _read_number(key, value)
    return options


def _read_number(key: str, text: str) -> float:
    try:
        return float(text) if key in ("time", "clock") else int(text)
    except ValueError:
        wanted = "a number of seconds" if key in ("time", "clock") else "a whole number"
        raise InputError(key, f"give {wanted}, not {text!r}") from None


def _read_evaluator(text: str) -> str:
    if text.lower() in EVALUATORS:
        return text.lower()
    path = os.path.abspath(os.path.expanduser(text))
    if not os.path.isfile(path):
        raise InputError("eval", f"{text!r} is neither a file nor one of {', '.join(EVALUATORS)}")
    return path
