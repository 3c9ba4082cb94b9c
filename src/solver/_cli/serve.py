"""`solver serve`."""

import io
import os
import random
import sys
import tempfile
import threading
import webbrowser
from contextlib import ExitStack, suppress
from pathlib import Path

import click

from solver._cli.options import print_notes

DEFAULT_PORT = 8765


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    show_default=True,
    metavar="N",
    help="The port; 0 picks a free one.",
)
@click.option(
    "--folder",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Where games are saved.  [default: solver/games in your data folder]",
)
@click.option(
    "--components",
    type=click.Path(path_type=Path),
    multiple=True,
    metavar="FILE",
    help="A custom component set. Give it once for each game.",
)
@click.option("--lan", is_flag=True, help="Also serve other devices, to whoever has the key.")
@click.option("--ponder", is_flag=True, help="Let level 8 think ahead while you decide.")
@click.option("--no-browser", is_flag=True, help="Print the address without opening it.")
def serve(
    *,
    port: int,
    folder: Path | None,
    components: tuple[Path, ...],
    lan: bool,
    ponder: bool,
    no_browser: bool,
) -> None:
    """Open the board in a browser, to play, study and review. Ctrl-C stops it."""
    # Starlette and uvicorn are slow to import, and --help needs neither.
    from solver._web.guards import loopback_key, new_key
    from solver._web.routes import Routes
    from solver._web.server import EVERY_ADDRESS, LOOPBACK, Server

    routes = Routes(folder, components, random.SystemRandom())
    # The lasting key must never cross a network, where the traffic is plain HTTP.
    key, note = (new_key(), None) if lan else loopback_key()
    print_notes([note] if note else [])
    server = Server(port, routes, key, EVERY_ADDRESS if lan else LOOPBACK)
    with server.socket, suppress(KeyboardInterrupt), ExitStack() as ending:
        if ponder:
            stopped = routes.play.ponder_until = threading.Event()
            ending.callback(stopped.set)
        click.echo(server.url)
        if lan:
            _print_qr_code(server.lan_urls)
        folder = routes.saved.store.folder
        click.echo(f"Games are saved in {folder}. Ctrl-C stops the server.", err=True)
        if not no_browser and _has_screen():
            private_folder = ending.enter_context(tempfile.TemporaryDirectory(prefix="solver-"))
            _open_browser(server.url, Path(private_folder))
        server.run([server.socket])


def _open_browser(url: str, private_folder: Path) -> None:
    """Goes through a file that redirects, because other users can read a browser's arguments."""
    page = private_folder / "open.html"
    page.write_text(
        f'<!doctype html><meta http-equiv="refresh" content="0; url={url}">'
        f'<title>solver</title><a href="{url}">Open the board</a>\n',
        encoding="ascii",
    )
    # Some browsers do not return until they are closed.
    threading.Thread(target=webbrowser.open, args=[page.as_uri()], daemon=True).start()


def _print_qr_code(urls: list[str]) -> None:
    import segno

    from solver._cli import render

    if not urls:
        click.echo("This machine is on no network, so no other device can reach it.", err=True)
        return
    code = io.StringIO()
    segno.make_qr(urls[0]).terminal(code, compact=True, border=2)
    console = render.console(stderr=True)
    for line in code.getvalue().splitlines():  # its blocks are the light parts, in any theme
        console.print(line, style="bright_white on black", soft_wrap=True)
    click.echo("Scan this from the same network. Whoever has it can change your games.", err=True)
    for url in urls[1:]:
        click.echo(f"On this machine's other network: {url}", err=True)


def _has_screen() -> bool:
    """Without one, a text browser would take over the terminal, and it cannot run the page."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))
