"""Puts the server together."""

import secrets
from pathlib import Path

from solver._web import games, study
from solver._web.play import Play
from solver._web.question import Route
from solver._web.server import Server
from solver._web.sets import Sets
from solver._web.shelf import Shelf


def open_server(
    port: int, folder: Path, components: Path | None = None, seed: int | None = None
) -> Server:
    """Listens at once, and answers once serve_forever() is called."""
    sets = Sets(components)
    shelf = Shelf(folder, sets)
    desk = study.Study(sets, shelf)
    play = Play(sets, shelf, secrets.randbits(128) if seed is None else seed)
    routes: list[Route] = [
        *(games.setup, games.catalogue, study.decode, study.stop),
        *(desk.deal, desk.position, desk.apply, desk.analyse, desk.review, desk.retry),
        *(play.games, play.start, play.game, play.move, play.bot, play.hint),
        *(play.undo, play.resign, play.record),
    ]
    return Server(port, {route.__name__: route for route in routes})
