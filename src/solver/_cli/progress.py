"""What a long command shows while it runs, and what it says if it is stopped."""

import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager
from typing import NoReturn

import click
from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

from solver._cli import TERMINATED, render

# SIGTERM cannot be caught on Windows, where Ctrl-Break (SIGBREAK) takes its place.
STOP_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGBREAK") if hasattr(signal, name)]


class ProgressBar:
    """A bar on standard error, if that is a terminal. It is erased when its `with` block ends."""

    def __init__(self, title: str) -> None:
        console = render.console(stderr=True)
        self._bar = Progress(
            *(title, BarColumn(20), TaskProgressColumn(), TimeRemainingColumn()),
            "{task.description}",
            console=console,
            transient=True,
            refresh_per_second=2,  # drawing takes time from searches that run by the clock
            disable=not console.is_terminal,
        )
        self._task = self._bar.add_task("", total=None)

    def __enter__(self) -> "ProgressBar":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.stop()

    def update(self, done: float, total: float, status: str = "") -> None:
        self._bar.update(self._task, completed=done, total=total, description=status)

    def print(self, line: str) -> None:
        """Prints a line that stays, above the bar. It is printed even if the bar is not."""
        self._bar.console.print(line, soft_wrap=True)


class _Terminated(KeyboardInterrupt):
    """SIGTERM as a KeyboardInterrupt, so that libraries clean up as they do after Ctrl-C."""


def _terminate(number: int, _: object) -> NoReturn:
    # `timeout` signals the process and then its group. Ignore the second signal, which would
    # interrupt the clean-up.
    signal.signal(number, lambda *_: None)
    raise _Terminated


@contextmanager
def advice_if_stopped(advice: str) -> Iterator[None]:
    """Says how to resume after Ctrl-C, SIGTERM, or the loss of a worker or the scheduler."""
    previous_handlers = {number: signal.signal(number, _terminate) for number in STOP_SIGNALS}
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
        for number, handler in previous_handlers.items():
            signal.signal(number, handler)
