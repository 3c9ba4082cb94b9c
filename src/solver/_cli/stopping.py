"""What a long command says when it is cut short."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

import click


@contextmanager
def advised(advice: str) -> Iterator[None]:
    """Gives the advice after Ctrl-C, or the loss of a worker."""
    try:
        yield
    except KeyboardInterrupt:
        click.echo(f"\nStopped; {advice}.", err=True, nl=False)
        raise
    except BrokenExecutor:
        raise click.ClickException(f"a worker died or was lost; {advice}") from None
