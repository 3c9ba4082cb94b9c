"""The routes by name. Each takes the request that it is annotated with, and a search its hooks."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_type_hints

import solver
from solver._web import games, study
from solver._web.play import Play
from solver._web.requests import SearchRequest, read_request
from solver._web.saved import SavedGames
from solver._web.searches import Hooks, Searches


class Routes:
    def __init__(self, folder: Path | None, components: Sequence[Path], rng: random.Random) -> None:
        """`rng` gives each new game its deal."""
        for game in solver.GAMES:
            solver.new(game, components=components)  # refuses a bad set now
        self.saved, self.searches = SavedGames(folder, components), Searches()
        engine = solver.Engine()
        desk, play = study.Study(self.saved, engine), Play(self.saved, engine, rng)
        routes: list[Callable[..., object]] = [
            *(games.setup, games.catalogue, study.decode, study.stop),
            *(desk.deal, desk.position, desk.apply, desk.analyse, desk.review, desk.retry),
            *(play.games, play.start, play.game, play.move, play.bot, play.hint),
            *(play.undo, play.redo, play.resign, play.record),
        ]
        self.by_name = {route.__name__: route for route in routes}

    def call(self, name: str, body: bytes, hooks: Hooks) -> object:
        route = self.by_name[name]
        request = read_request(body, get_type_hints(route)["request"])
        if not isinstance(request, SearchRequest):
            return route(request)
        with self.searches.begin(request.page, request.serial, hooks.cancel):
            return route(request, hooks)
