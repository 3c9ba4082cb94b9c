"""The games that the coach can go through, who plays in them, and new ones from files."""

from io import BytesIO
from itertools import starmap
from pathlib import PurePath
from threading import Lock
from typing import NamedTuple

import solver
from solver import InputError, Record, SavedGame, _text
from solver._web.requests import MAX_TITLE, DecodeRequest, Request
from solver._web.saved import SavedGames
from solver._web.seats import PERSON, seat_names, with_names
from solver._web.studies import TITLE, as_study
from solver._web.views import Json


class KeepRequest(DecodeRequest):
    file: str  # its name, for a title


class Player(NamedTuple):
    me: str | int  # as the library is asked
    label: str
    rank: int  # people, then seats without a name, then bots


class Shelf:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        self._known: dict[SavedGame, Record | None] = {}  # spares replaying every file each time
        self._keeping = Lock()  # or two tabs could both find a game new

    def shelf(self, request: Request) -> Json:
        """The games from the earliest, and the players from the likeliest to be the user."""
        records, unusable = self._records()
        saved = {id(record): (name, record) for name, record in records.items()}
        found = solver.find_games(records.values())
        games = []
        seats: dict[str, tuple[Player, list[str]]] = {}
        for one in found.games:
            name, record = saved[id(one.game)]
            games.append(_about(name, record, one.date.day))
            for player in _players(record):
                seats.setdefault(_key(player.me), (player, []))[1].append(name)
        players = sorted(seats.values(), key=lambda pair: (pair[0].rank, -len(pair[1])))
        return {
            "games": games,
            "players": [{"me": one.me, "label": one.label, "games": own} for one, own in players],
            "others": unusable + len(found.copies),
        }

    def keep(self, request: KeepRequest) -> Json:
        """Saves each of a file's games as a study, unless it is a copy of a saved game."""
        found = solver.find_games(BytesIO(request.data), components=self._saved.components)
        records = [one.game for one in found.games if isinstance(one.game, Record)]
        if not records:
            raise found.skipped[0]
        played = list(filter(_moves, records))
        notes = [note for record in records for note in _notes(record)]
        notes += [f"Left out: {error}" for error in found.skipped]
        if not played:
            return {"name": None, "position": str(records[-1].position), "notes": notes}
        if len(records) > 1:
            notes.append(f"It holds {_text.plural(len(played), 'game')} with moves.")
        with self._keeping:
            kept = [self._keep(record, request.file) for record in played]
        return {"name": kept[0][0], "known": all(known for _, known in kept), "notes": notes}

    def _keep(self, record: Record, file: str) -> tuple[str, bool]:
        """The game's name, and whether it was saved already."""
        records = self._records()[0]
        for copy, original in solver.find_games([*records.values(), record]).copies:
            if copy.game is record:
                return next(name for name in records if records[name] is original.game), True
        title = "".join(filter(str.isprintable, PurePath(file).stem))
        if title := " ".join(title.replace("#", " ").split())[:MAX_TITLE]:
            record.tags.setdefault(TITLE, title)
        # A record's file has no other place for what its source left out.
        record.root.comment = "\n".join(filter(None, [record.root.comment, *_notes(record)]))
        return self._saved.add(as_study(record)), False

    def _records(self) -> tuple[dict[str, Record], int]:
        """The games to review by name, from the first saved, and how many others there are."""
        before, games = self._known, self._saved.store.games()[::-1]
        known = {one: before[one] if one in before else self._record(one) for one in games}
        self._known = known
        records = {game.name: record for game, record in known.items() if record}
        return records, len(known) - len(records)

    def _record(self, game: SavedGame) -> Record | None:
        """None for one that is still being played, has no move, or cannot be read."""
        try:
            record = self._saved.finished(game.name)
        except InputError:
            return None
        return record if _moves(record) else None


def _about(name: str, record: Record, date: str | None) -> Json:
    return {
        "name": name,
        "title": record.tags.get(TITLE) or solver.game_info(record.start.game).title,
        "names": seat_names(record),
        "date": date,
        "scores": list(record.position.scores),
    }


def _notes(record: Record) -> list[str]:
    return [with_names(note, seat_names(record)) for note in dict.fromkeys(record.notes)]


def _moves(record: Record) -> bool:
    return any(node.move for node in record.mainline())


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
        return Player(tag, "You" if sitter == PERSON else _text.shorten(tag), 0)

    return tuple(filter(None, starmap(player, enumerate(record.seats, 1))))


def _key(me: str | int) -> str:
    return "".join(str(me).casefold().split())
