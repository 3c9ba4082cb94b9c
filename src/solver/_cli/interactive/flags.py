"""Options that `play`, `table` and `review` share."""

from collections.abc import Callable
from pathlib import Path
from threading import Event
from typing import NamedTuple, ParamSpec

import click
from click.core import ParameterSource

import solver
from solver import InputError, _defaults
from solver._cli import options

P = ParamSpec("P")

save_option = click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new file for the record.  [default: one in your data folder]",
)

ponder_option = click.option("--ponder", is_flag=True, help="Think ahead while people decide.")


def search_options(command: Callable[P, None]) -> Callable[P, None]:
    """The options that limits() reads."""
    for option in (options.seed_option, options.threads_option, options.nodes_option):
        command = option(command)
    return options.time_option(command)


class Limits(NamedTuple):
    time: float | None
    nodes: int | None
    threads: int
    seed: int | None


def limits(
    time: float | None,
    nodes: int | None,
    threads: int | None,
    seed: int | None,
    *,
    ponder: bool = False,
) -> Limits:
    """A node limit alone means one thread, so that a seeded run repeats."""
    if ponder:
        refuse_with("--ponder", "nodes")  # a search by nodes never goes on from another
    if threads is None:
        threads = _defaults.all_cores() if nodes is None else 1
    # A search that is cancelled at once refuses a bad limit now, and not in the middle of a game.
    cancel = Event()
    cancel.set()
    solver.analyse(
        solver.new(),
        time,
        nodes,
        threads=threads,
        seed=seed,
        memory=1,
        evaluator="heuristic",
        cancel=cancel,
    )
    return Limits(time, nodes, threads, seed)


def given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def refuse_with(choice: str, *names: str) -> None:
    """Refuses the options that a choice would leave without effect."""
    for parameter in click.get_current_context().command.params:
        if parameter.name in names and given(parameter.name):
            raise InputError(parameter.opts[0], f"it cannot be given together with {choice}")
