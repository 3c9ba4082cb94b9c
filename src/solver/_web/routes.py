"""The routes by name. Each takes the request that it is annotated with, and a search its hooks."""

import random
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_type_hints

import solver
from solver import _defaults
from solver._web import analysis
from solver._web.comparing import Comparing
from solver._web.games import Games
from solver._web.listing import Listing
from solver._web.play import Play
from solver._web.requests import SearchRequest, read_request
from solver._web.reviews import Reviewing
from solver._web.saved import SavedGames
from solver._web.searches import Hooks, Searches
from solver._web.shelf import Shelf
from solver._web.studies import Studies


class Routes:
    def __init__(self, folder: Path | None, components: Sequence[Path], rng: random.Random) -> None:
        """`rng` gives each new game its deal."""
        games = Games(components)
        self.saved, self.searches = SavedGames(folder, components), Searches()
        engine = solver.Engine(threads=_defaults.all_cores())
        desk, play = analysis.Desk(self.saved, engine), Play(self.saved, engine, rng)
        self.play = play
        studies, listing = Studies(self.saved), Listing(self.saved)
        comparing = Comparing(components, engine)
        reviewing, shelf = Reviewing(self.saved), Shelf(self.saved)
        routes: list[Callable[..., object]] = [
            *(games.setup, games.catalogue, games.rules, games.refusal),
            *(desk.decode, desk.moves_before_error, analysis.stop, listing.games, listing.delete),
            *(desk.deal, desk.position, desk.apply, desk.analyse),
            *(comparing.compare, comparing.rollouts, comparing.retry, shelf.shelf, shelf.keep),
            *(reviewing.review, reviewing.progress, reviewing.puzzles, reviewing.puzzle_mark),
            *(play.start, play.game, play.begin, play.move, play.bot, play.hint, play.completions),
            *(play.undo, play.redo, play.resign, play.record),
            *(studies.study, studies.study_import, studies.study_trail, studies.study_restore),
            *(studies.study_play, studies.study_replace, studies.study_redraw, studies.study_build),
            *(studies.study_comment, studies.study_title),
            *(studies.study_promote, studies.study_remove),
        ]
        self.by_name = {route.__name__: route for route in routes}

    def call(self, name: str, body: bytes, hooks: Hooks) -> object:
        route = self.by_name[name]
        request = read_request(body, get_type_hints(route)["request"])
        if not isinstance(request, SearchRequest):
            return route(request)
        with self.searches.begin(request.page, request.serial, hooks.cancel):
            return route(request, hooks)
