"""Options that `play` and `table` share."""

from pathlib import Path

import click
from click.core import ParameterSource

from solver._analysis.settings import Settings
from solver._cli.options import all_cores
from solver._errors import InputError

save_option = click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A new file for the record.  [default: GAME-DATE.txt]",
)


def limits(
    time: float | None, nodes: int | None, threads: int | None, seed: int | None
) -> Settings:
    """A node limit alone means one thread, so that a seeded run repeats."""
    if threads is None:
        threads = all_cores() if nodes is None else 1
    return Settings(time=time, nodes=nodes, threads=threads, seed=seed)


def given(name: str) -> bool:
    return click.get_current_context().get_parameter_source(name) != ParameterSource.DEFAULT


def refuse_with(choice: str, *names: str) -> None:
    """Refuses the options that a choice would leave without effect."""
    for parameter in click.get_current_context().command.params:
        if parameter.name in names and given(parameter.name):
            raise InputError(f"{parameter.opts[0]}: it cannot be given together with {choice}")
