"""Saves the results of `bench` to a file, reads them back, and compares two of them."""

import json
import os
from collections.abc import Mapping
from math import exp, hypot, log
from pathlib import Path
from typing import Annotated, Any, NotRequired, TypeAlias, TypedDict

import msgspec

from solver._errors import InputError
from solver._files import read_json, write_atomically
from solver._games.registry import game_names
from solver._stats import clustered_mean
from solver._text import quote

FORMAT = 1
WRONG_FILE = "not a file from `solver bench --save`"
# One build's rate differs by up to this factor between two commands, even on a quiet machine.
# Repeats within a command cannot see that, so a ratio's interval allows for it.
DRIFT = 1.07

_Rate: TypeAlias = Annotated[float, msgspec.Meta(gt=0)]
_Share: TypeAlias = Annotated[float, msgspec.Meta(ge=0, le=1)]


# These describe the keys that a comparison or a plot reads. A file's other keys are not checked.
class _Run(TypedDict):
    searcher: str
    nodes: int
    threads: int
    nodes_per_s: _Rate
    low: Annotated[float, msgspec.Meta(ge=0)] | None
    high: _Rate | None


class _SuiteResult(TypedDict):
    searcher: str
    time: float | None
    nodes: int | None
    threads: int
    seconds: float
    loss: _Share
    low: _Share
    high: _Share
    losses: Annotated[list[_Share], msgspec.Meta(min_length=2)]


class _Suite(TypedDict):
    digest: str
    results: list[_SuiteResult]


class _Figures(TypedDict):
    playout_turns_per_s: _Rate
    env_steps_per_s: _Rate
    signature: str
    machine: str
    kernel: str
    version: str
    network: str | None
    positions_digest: str
    busy: bool
    runs: list[_Run]
    suite: NotRequired[_Suite]


class _File(TypedDict):
    bench_format: int
    games: NotRequired[dict[str, Any]]


def save_bench(results: Mapping[str, dict[str, Any]], file: str | os.PathLike[str]) -> None:
    """`results` maps the name of each game to what `bench` gave for it."""
    write_atomically(file, json.dumps({"bench_format": FORMAT, "games": dict(results)}) + "\n")


def load_bench(file: str | os.PathLike[str]) -> dict[str, dict[str, Any]]:
    """The results that `save_bench` was given."""
    saved = read_json(Path(file), _File, WRONG_FILE)
    if saved["bench_format"] != FORMAT:
        cause = f"it has format {saved['bench_format']}, and this version reads format {FORMAT}"
        raise InputError(cause, source=file)
    if not (games := saved.get("games")):
        raise InputError("it holds no game's results", source=file)
    for game, figures in games.items():
        if game not in game_names():
            raise InputError(f"no game is called {quote(game)}", source=file)
        try:
            msgspec.convert(figures, _Figures)
        except msgspec.ValidationError as error:
            raise InputError(game, f"{WRONG_FILE}: {error}", source=file) from None
    return games


def compare_bench(now: dict[str, Any], before: dict[str, Any]) -> dict[str, Any]:
    """How one game's results changed, for the runs and the suite results that both have.

    A `ratio` above 1 is faster than before, and a `loss_change` below 0 is better.
    """
    notes = [
        f"The {key} was {before[key]}, and is now {now[key]}."
        for key in ("machine", "kernel", "version", "network")
        if before[key] != now[key]
    ]
    if before["busy"]:
        notes.append("The machine was too busy to trust the saved timings.")
    runs, suite = [], []
    if now["positions_digest"] == before["positions_digest"]:
        pairs = _pairs(now["runs"], before["runs"], ("searcher", "nodes", "threads"), notes)
        runs = [conditions | _ratio(new, old) for conditions, new, old in pairs]
    else:
        notes.append("No speeds are compared, because the saved runs searched other positions.")
    if "suite" in now and now["suite"]["digest"] == before.get("suite", {}).get("digest"):
        keys = "searcher", "time", "nodes", "threads"
        pairs = _pairs(now["suite"]["results"], before["suite"]["results"], keys, notes)
        suite = [conditions | _loss_change(new, old) for conditions, new, old in pairs]
    elif "suite" in now:
        notes.append("No losses are compared, because the saved results are not of this suite.")
    return {
        "signature": before["signature"],
        "signature_changed": before["signature"] != now["signature"],
        # These are measured only once, so they have no interval.
        "playout_ratio": round(now["playout_turns_per_s"] / before["playout_turns_per_s"], 4),
        "env_ratio": round(now["env_steps_per_s"] / before["env_steps_per_s"], 4),
        "runs": runs,
        "suite": suite,
        "notes": notes,
    }


_Row: TypeAlias = dict[str, Any]


def _pairs(
    now: list[_Row], before: list[_Row], keys: tuple[str, ...], notes: list[str]
) -> list[tuple[_Row, _Row, _Row]]:
    """The conditions and both rows, wherever the conditions match. Other new rows get a note."""
    pairs = []
    for new in now:
        conditions = {key: new[key] for key in keys}
        if old := next((row for row in before if conditions.items() <= row.items()), None):
            pairs.append((conditions, new, old))
        else:
            words = ", ".join(f"{key}={value}" for key, value in conditions.items() if value)
            notes.append(f"The saved results have nothing to compare with for {words}.")
    return pairs


def _ratio(new: _Row, old: _Row) -> _Row:
    """The half-widths of independent intervals add in quadrature, here on a logarithmic scale."""
    ratio, low, high = new["nodes_per_s"] / old["nodes_per_s"], None, None
    if new["high"] and old["high"]:
        half_widths = (log(run["high"] / run["nodes_per_s"]) for run in (new, old))
        factor = exp(hypot(log(DRIFT), *half_widths))
        low, high = round(ratio / factor, 4), round(ratio * factor, 4)
    return {"ratio": round(ratio, 4), "low": low, "high": high}


def _loss_change(new: _Row, old: _Row) -> _Row:
    """Paired by position, which gives a far narrower interval than the two means would."""
    if len(new["losses"]) != len(old["losses"]):
        raise InputError("losses", "the saved results do not have one for each position")
    change = clustered_mean([[a - b] for a, b in zip(new["losses"], old["losses"], strict=True)])
    return dict(zip(("loss_change", "low", "high"), (round(x, 5) for x in change), strict=True))
