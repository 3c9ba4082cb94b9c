"""The routes behind the list of games and studies."""

import solver
from solver import InputError, SavedGame
from solver._web import requests
from solver._web.messages import sentence
from solver._web.saved import SavedGames, elsewhere
from solver._web.seats import person_of, result_of
from solver._web.studies import TITLE
from solver._web.views import Json


class Listing:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        # Spares replaying every file for each list. A SavedGame includes the time of saving.
        self._known: dict[SavedGame, Json] = {}

    def games(self, request: requests.Request) -> list[Json]:
        games = self._saved.store.games()
        known = {game: self._known.get(game) or self._entry(game) for game in games}
        self._known = {game: entry for game, entry in known.items() if "problem" not in entry}
        return list(known.values())

    def delete(self, request: requests.DeleteRequest) -> None:
        self._saved.delete(request.name, request.saved)

    def _entry(self, game: SavedGame) -> Json:
        entry = {"name": game.name, "file": game.path.name, "saved": game.saved}
        try:
            session = self._saved.read(game.name)
        except InputError as error:
            return entry | {"problem": sentence(error)}
        position, problem = session.position, elsewhere(game.name, session)
        return entry | {
            "game": position.game,
            "title": solver.game_info(position.game).title,
            "label": session.record.tags.get(TITLE, ""),
            "study": not session.dealt,
            "players": position.players,
            "levels": sorted({seat for seat in session.seats if isinstance(seat, int)}),
            "seat": person_of(session) or None,
            "scores": list(position.scores),
            "rules": position.rules,
            "options": [option.title for option in position.rulebook.options],
            "moves": session.record.end.ply,
            "result": result_of(session),
            "notes": list(dict.fromkeys(session.record.notes)),
            **({"problem": sentence(problem)} if problem and session.dealt else {}),
        }
