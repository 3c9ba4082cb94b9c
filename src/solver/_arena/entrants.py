"""Reads a player's description, such as `mcts:nodes=1000,eval=rollout`."""

import os
import re
import shlex
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from solver._engine.levels import FULL_STRENGTH, LEVELS
from solver._engine.settings import EVALUATORS, SEARCHERS, Settings
from solver._errors import InputError

DEFAULT_TIME = 0.1
LIMITS = ("time", "nodes", "threads")
OPTIONS: dict[str, tuple[str, ...]] = {
    "random": (),
    "greedy": (),
    **{f"level{level}": LIMITS if level == FULL_STRENGTH else () for level in LEVELS},
    **dict.fromkeys(SEARCHERS, (*LIMITS, "memory", "eval")),
    "cmd": LIMITS,
}


@dataclass(frozen=True, slots=True)
class Entrant:
    """One side of a match."""

    kind: str  # a key of OPTIONS
    settings: Settings
    command: tuple[str, ...] = ()

    @property
    def searches(self) -> bool:
        return self.kind not in ("random", "greedy", "cmd")

    @property
    def network(self) -> Path | None:
        name = self.settings.evaluator
        return None if name is None or name in EVALUATORS else Path(name)

    @property
    def options(self) -> dict[str, Any]:
        """Those that bear on this kind of player and are not at their default."""
        fields = {key: "evaluator" if key == "eval" else key for key in OPTIONS[self.kind]}
        return {
            key: getattr(self.settings, field)
            for key, field in fields.items()
            if getattr(self.settings, field) != getattr(Settings(), field)
        }

    def __str__(self) -> str:
        options = ",".join(f"{key}={value}" for key, value in self.options.items())
        return ":".join(filter(None, (self.kind, options, shlex.join(self.command))))


def read_entrant(text: str, time: float | None = None, nodes: int | None = None) -> Entrant:
    """The match's limits apply unless the player has one of its own."""
    kind, _, rest = text.strip().partition(":")
    kind = kind.strip().lower()
    if kind not in OPTIONS:
        raise InputError(
            "player",
            f"none is called {kind!r}; choose random, greedy, level{LEVELS[0]} to "
            f"level{LEVELS[-1]}, {', '.join(SEARCHERS)} or cmd:COMMAND",
        )
    Settings(time=time, nodes=nodes)  # a bad limit is an error even if no player uses it
    try:
        rest, command = _split_command(rest) if kind == "cmd" else (rest, ())
        settings = Settings(thorough=False, **_read_options(kind, rest))
    except InputError as error:
        raise InputError(f"player {text!r}: {error}") from None
    if kind in SEARCHERS:
        settings = replace(settings, searcher=kind)
    if settings.time is None and settings.nodes is None:
        time = DEFAULT_TIME if time is None and nodes is None else time
        settings = replace(settings, time=time, nodes=nodes)
    return Entrant(kind, settings, command)


def _split_command(text: str) -> tuple[str, tuple[str, ...]]:
    limited = re.fullmatch(r"(\s*\w+=[^:]*):(.*)", text, re.DOTALL)
    options, line = limited.groups() if limited else ("", text)
    try:
        command = shlex.split(line.replace("\\", "\\\\") if os.name == "nt" else line)
    except ValueError as error:
        raise InputError(f"cannot split the command into words: {str(error).lower()}") from None
    if not command:
        raise InputError("give a command, as in 'cmd:python bot.py'")
    return options, tuple(os.path.expanduser(word) for word in command)


def _read_options(kind: str, text: str) -> dict[str, Any]:
    found: dict[str, Any] = {}
    # A comma that starts no option may be part of a file's name.
    for item in filter(None, re.split(r",(?=\s*\w+\s*=)", text.strip(", "))):
        key, _, value = (part.strip() for part in item.partition("="))
        key = key.lower()
        if key not in OPTIONS[kind]:
            known = ", ".join(OPTIONS[kind]) or "none"
            raise InputError(f"{key!r} is not an option of {kind}, which takes {known}")
        field = "evaluator" if key == "eval" else key
        if field in found:
            raise InputError(key, "given twice")
        found[field] = _read_evaluator(value) if key == "eval" else _read_number(key, value)
    return found


def _read_number(key: str, text: str) -> float:
    try:
        return float(text) if key == "time" else int(text)
    except ValueError:
        wanted = "a number of seconds" if key == "time" else "a whole number"
        raise InputError(key, f"give {wanted}, not {text!r}") from None


def _read_evaluator(text: str) -> str:
    if text.lower() in EVALUATORS:
        return text.lower()
    path = os.path.abspath(os.path.expanduser(text))
    if not os.path.isfile(path):
        raise InputError("eval", f"{text!r} is neither a file nor one of {', '.join(EVALUATORS)}")
    return path
