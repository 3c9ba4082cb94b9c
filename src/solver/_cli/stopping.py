"""What a long command says when it is cut short."""

import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import NoReturn

import click

TERMINATED = 143
# Ctrl-Break is the nearest that Windows has: its SIGTERM cannot be caught.
REQUESTS = [getattr(signal, name) for name in ("SIGTERM", "SIGBREAK") if hasattr(signal, name)]


class _Terminated(KeyboardInterrupt):
    """Libraries clean up after this as they do after Ctrl-C."""


def _terminate(number: int, _: object) -> NoReturn:
    # `timeout` signals the process and then its group, and the second must not spoil the clean-up.
    signal.signal(number, lambda *_: None)
    raise _Terminated


@contextmanager
def advised(advice: str) -> Iterator[None]:
    """Gives the advice after Ctrl-C, SIGTERM, or the loss of a worker or the scheduler."""
    usual = {number: signal.signal(number, _terminate) for number in REQUESTS}
    try:
        yield
    except _Terminated:
        click.echo(f"Stopped; {advice}.", err=True)
        sys.exit(TERMINATED)
    except KeyboardInterrupt:
        click.echo(f"\nStopped; {advice}.", err=True, nl=False)
        raise
    except BrokenExecutor as error:
        raise click.ClickException(f"{error}; {advice}") from None
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
