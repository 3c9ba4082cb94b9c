"""`solver serve`."""

import os
import random
import sys
import threading
import webbrowser
from contextlib import suppress
from pathlib import Path

import click

from solver._cli import options

DEFAULT_PORT = 8765


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="The port, on this machine only; 0 picks a free one.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where games are saved.  [default: solver/games in your data folder]",
)
@options.components_option
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def serve(port: int, folder: Path | None, components: Path | None, no_browser: bool) -> None:
    """Open the board in a browser, to play, analyse and review. Ctrl-C stops it."""
    # Starlette and uvicorn are slow to import, and --help needs neither.
    from solver._web.routes import Routes
    from solver._web.server import Server

    routes = Routes(folder, [components] if components else [], random.SystemRandom())
    server = Server(port, routes)
    with server.socket, suppress(KeyboardInterrupt):
        click.echo(server.url)
        folder = routes.saved.store.folder
        click.echo(f"Games are saved in {folder}. Ctrl-C stops the server.", err=True)
        if not no_browser and _has_screen():
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[server.url], daemon=True).start()
        server.run([server.socket])


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal, and it cannot run the page."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
