"""Options that `play`, `table` and `review` share."""

from collections.abc import Callable
from pathlib import Path
from typing import ParamSpec

import click
from click.core import ParameterSource

from solver._cli import options
from solver._engine.settings import Settings
from solver._errors import InputError

P = ParamSpec("P")

save_option = click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new file for the record.  [default: GAME-DATE.txt]",
)


def search_options(command: Callable[P, None]) -> Callable[P, None]:
    """The options that limits() reads."""
    for option in (options.seed_option, options.threads_option, options.nodes_option):
        command = option(command)
    return options.time_option(command)


def limits(
    time: float | None, nodes: int | None, threads: int | None, seed: int | None
) -> Settings:
    """A node limit alone means one thread, so that a seeded run repeats."""
    if threads is None:
        threads = options.all_cores() if nodes is None else 1
    return Settings(time=time, nodes=nodes, threads=threads, seed=seed)


def given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def refuse_with(choice: str, *names: str) -> None:
    """Refuses the options that a choice would leave without effect."""
    for parameter in click.get_current_context().command.params:
        if parameter.name in names and given(parameter.name):
            raise InputError(parameter.opts[0], f"it cannot be given together with {choice}")
