"""The page's files, and the answers to its requests, whatever carries them.

The HTTP server in server.py drives each answer on a thread. On the static site, a worker in the
browser drives them all in turn, a slice at a time. An answer is JSON lines: any number of
{"progress": ...}, then one "result" or one "error".
"""

import inspect
import json
import random
import traceback
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from pathlib import Path
from threading import Event
from typing import NamedTuple, get_type_hints

import solver
from solver import InputError, _defaults
from solver._web.analysis import AnalysisRoutes
from solver._web.backup import BackupRoutes
from solver._web.collection import CollectionRoutes
from solver._web.grades import SentGrades
from solver._web.migration import MigrationRoutes
from solver._web.play import PlayRoutes
from solver._web.positions import PositionRoutes
from solver._web.requests import (
    SearchControl,
    Searches,
    SearchRequest,
    error_sentence,
    read_request,
)
from solver._web.reviews import ReviewRoutes
from solver._web.saved import ListRoutes, SavedGames
from solver._web.sets import SetRoutes
from solver._web.studies import StudyRoutes
from solver._web.views import STATIC, has_folder

# Not from `mimetypes`: Windows may list .js as plain text, which a browser will not run.
MEDIA_TYPES = {
    ".html": "text/html",
    ".css": "text/css",
    ".js": "text/javascript",
    ".png": "image/png",
    ".svg": "image/svg+xml",
}
GAME_STYLES_MARK = "<!-- The server links each game's style sheets here. -->"  # in index.html
NO_SUCH_ROUTE = "There is no such route."


class Line(NamedTuple):
    """One line of an answer."""

    status: int  # as in HTTP, where the first line's is the answer's
    text: str  # JSON, and a line end
    last: bool


class Routes:
    """Every route by name: the public methods of the groups below."""

    def __init__(self, folder: Path | None, components: Sequence[Path], rng: random.Random) -> None:
        """`rng` gives each new game its deal."""
        positions = PositionRoutes(components)
        self.saved, self.searches = SavedGames(folder, components), Searches()
        engine, grades = solver.Engine(threads=_defaults.all_cores()), SentGrades()
        self.play = PlayRoutes(self.saved, engine, rng)
        groups = [
            positions,
            self.play,
            AnalysisRoutes(components, engine, grades),
            BackupRoutes(self.saved),
            CollectionRoutes(self.saved),
            ListRoutes(self.saved),
            MigrationRoutes(self.saved, grades),
            ReviewRoutes(self.saved, grades),
            SetRoutes(self.saved),
            StudyRoutes(self.saved),
        ]
        self.by_name: dict[str, Callable[..., object]] = {
            name: method
            for group in groups
            for name, method in inspect.getmembers(group, inspect.ismethod)
            if not name.startswith("_")
        }

    def answer(self, name: str, body: bytes, cancel: Event) -> Generator[Line | None, None, None]:
        """Yields the answer's lines, and None after each slice of work.

        Other requests may be answered between any two of these. Setting `cancel` makes a search
        answer with what it has, and closing the generator ends it at once with no answer.
        """
        lines: deque[Line] = deque()
        with closing(self._respond(name, body, cancel, lines.append)) as job:
            for _ in job.__await__():
                while lines:
                    yield lines.popleft()
                yield None
        yield from lines

    async def _respond(
        self, name: str, body: bytes, cancel: Event, send: Callable[[Line], object]
    ) -> None:
        if name not in self.by_name:
            send(_line(404, error=NO_SUCH_ROUTE))
            return
        control = SearchControl(lambda progress: send(_line(200, progress=progress)), cancel)
        try:
            send(_line(200, result=await self._call(self.by_name[name], body, control)))
        except InputError as error:
            details = {"cause": error.cause, "fields": error.fields, "line": error.line}
            send(_line(400, error=str(error), message=error_sentence(error), **details))
        except Exception:
            traceback.print_exc()  # it may name a hidden card, so the page does not get it
            log = "browser's console" if _defaults.IN_BROWSER else "terminal that runs it"
            send(_line(500, error=f"The engine failed. The {log} has the details."))

    async def _call(
        self, route: Callable[..., object], body: bytes, control: SearchControl
    ) -> object:
        request = read_request(body, get_type_hints(route)["request"])
        if not isinstance(request, SearchRequest):
            return await _result(route(request))
        with self.searches.begin(request.page, request.serial, control.cancel):
            return await _result(route(request, control))


async def _result(returned: object) -> object:
    """A route that may take long is an `async def`, and any other is an ordinary method."""
    return await returned if inspect.iscoroutine(returned) else returned


def _line(status: int, **fields: object) -> Line:
    return Line(status, json.dumps(fields, separators=(",", ":")) + "\n", "progress" not in fields)


def page_files() -> dict[str, Callable[[], bytes | str]]:
    """A function that gives each file's content, by the file's name in a URL.

    Each folder under static/games is linked in here, so no shared file lists the games. The browser
    then loads their scripts and styles with the page's own, before it draws anything.
    A game's style sheets apply in alphabetical order.
    """
    paths = (path for path in STATIC.rglob("*") if path.suffix in MEDIA_TYPES)
    files = {path.relative_to(STATIC).as_posix(): path for path in sorted(paths)}
    games = list(filter(has_folder, solver.GAMES))
    links = "".join(
        f'<link rel="stylesheet" href="{name}">'
        for game in games
        for name in files
        if name.startswith(f"games/{game}/") and name.endswith(".css")
    )
    index = files["index.html"].read_text("utf-8").replace(GAME_STYLES_MARK, links)
    exports = "".join(f'export * as "{game}" from "./{game}/game.js";\n' for game in games)
    return {
        **{name: path.read_bytes for name, path in files.items()},
        "index.html": lambda: index,
        "games/folders.js": lambda: exports,
    }
