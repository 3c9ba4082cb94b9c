"""The games that the coach can go through, who plays in them, and new ones from files."""

import re
from datetime import date
from io import BytesIO
from itertools import starmap
from pathlib import PurePath
from threading import Lock
from typing import NamedTuple

import solver
from solver import InputError, Record, SavedGame, text
from solver._web.requests import MAX_TITLE, DecodeRequest, Request
from solver._web.saved import SavedGames
from solver._web.seats import PERSON, seat_names
from solver._web.seats import with_names as with_names
from solver._web.studies import TITLE, as_study
from solver._web.views import Json


class KeepRequest(DecodeRequest):
    file: str  # its name, for a title


class Player(NamedTuple):
    me: str | int  # as the library is asked
    label: str
    rank: int  # people, then seats without a name, then bots


class Shelved(NamedTuple):
    about: Json
    players: tuple[Player, ...]
    identity: str


class Shelf:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        self._known: dict[SavedGame, Shelved | None] = {}  # spares replaying every file each time
        self._keeping = Lock()  # or two tabs could both find a game new

    def shelf(self, request: Request) -> Json:
        """The games from the earliest, and the players from the likeliest to be the user."""
        found = self._games()
        games = sorted(filter(None, found), key=lambda game: _order(game.about))
        seats: dict[str, tuple[Player, list[str]]] = {}
        for game in games:
            for player in game.players:
                seats.setdefault(_key(player.me), (player, []))[1].append(game.about["name"])
        players = sorted(seats.values(), key=lambda pair: (pair[0].rank, -len(pair[1])))
        return {
            "games": [game.about for game in games],
            "players": [{"me": one.me, "label": one.label, "games": own} for one, own in players],
            "others": found.count(None),
        }

    def keep(self, request: KeepRequest) -> Json:
        """Saves a file's game as a study, unless the same players' same moves are there already."""
        record = solver.load(BytesIO(request.data), components=self._saved.components)
        notes = [with_names(note, seat_names(record)) for note in dict.fromkeys(record.notes)]
        if not _moves(record):
            return {"name": None, "position": str(record.position), "notes": notes}
        identity = _identity(record)
        with self._keeping:
            for game in filter(None, self._games()):
                if game.identity == identity:
                    return {"name": game.about["name"], "known": True, "notes": notes}
            title = "".join(filter(str.isprintable, PurePath(request.file).stem))
            if title := " ".join(title.replace("#", " ").split())[:MAX_TITLE]:
                record.tags.setdefault(TITLE, title)
            # A record's file has no other place for what its source left out.
            record.root.comment = "\n".join(filter(None, [record.root.comment, *notes]))
            return {"name": self._saved.add(as_study(record)), "known": False, "notes": notes}

    def _games(self) -> list[Shelved | None]:
        known, games = self._known, self._saved.store.games()
        self._known = {one: known[one] if one in known else self._shelved(one) for one in games}
        return list(self._known.values())

    def _shelved(self, game: SavedGame) -> Shelved | None:
        """None for one that is still being played, has no move, or cannot be read."""
        try:
            record = self._saved.finished(game.name)
        except InputError:
            return None
        if not _moves(record):
            return None
        about = {
            "name": game.name,
            "title": record.tags.get(TITLE) or solver.game_info(record.start.game).title,
            "names": seat_names(record),
            "date": _date(record, game).isoformat(),
            "scores": list(record.position.scores),
        }
        return Shelved(about, _players(record), _identity(record))


def _moves(record: Record) -> bool:
    return any(node.move for node in record.mainline())


def _identity(record: Record) -> str:
    return "\n".join(map(str, [record.seats, record.start, *record.mainline()]))


def _players(record: Record) -> tuple[Player, ...]:
    """A person with no name of their own goes by their seat. Twin bots are left out."""
    tags = [record.tags.get(f"p{seat}", "") for seat in range(1, record.start.players + 1)]

    def player(seat: int, sitter: int | str) -> Player | None:
        tag = tags[seat - 1]
        unclear = not tag or [*map(_key, tags)].count(_key(tag)) > 1
        if isinstance(sitter, int):
            return None if unclear else Player(tag, f"Level {sitter}", 2)
        if unclear:
            return Player(seat, f"Seat {seat}", 1)
        return Player(tag, "You" if sitter == PERSON else text.shorten(tag), 0)

    return tuple(filter(None, starmap(player, enumerate(record.seats, 1))))


def _key(me: str | int) -> str:
    return "".join(str(me).casefold().split())


def _date(record: Record, game: SavedGame) -> date:
    try:
        return date.fromisoformat(record.tags.get("date", "")[:10].replace(".", "-"))
    except ValueError:
        return date.fromtimestamp(game.saved)


def _order(about: Json) -> tuple[str, str]:
    """Within a day, game-2 comes before game-10."""
    return about["date"], re.sub(r"\d+", lambda run: run[0].zfill(20), about["name"])
