"""The routes behind Play. The page is only ever given the person's view of a game."""

import random
from typing import Any

from solver._engine.levels import LEVELS, level_move
from solver._engine.run import search
from solver._errors import InputError
from solver._formats.records import Record
from solver._games.chance import Deal
from solver._games.contract import Event
from solver._web.question import Question
from solver._web.seats import level_of, person_of, seat_names, seat_tags, sitters
from solver._web.sets import Sets
from solver._web.shelf import Shelf
from solver._web.views import view_of

LISTED_GAMES = 20


class Play:
    def __init__(self, sets: Sets, shelf: Shelf, seed: int) -> None:
        """The seed settles all chance, so it must never reach the page."""
        self._sets, self._shelf, self._seed = sets, shelf, seed
        self._dealer = random.Random(seed)

    def games(self, _: Question) -> list[dict[str, Any]]:
        return [self._listing(*game) for game in self._shelf.names()[:LISTED_GAMES]]

    def start(self, question: Question) -> str:
        """Seat 0 is any seat."""
        start = self._sets.deal(question, self._dealer.getrandbits(63))
        seat = question.whole("seat", 0, start.players) or self._dealer.randint(1, start.players)
        level = question.whole("level", LEVELS[0], LEVELS[-1])
        return self._shelf.add(Record(start, tags=seat_tags(start.players, seat, level)))

    def game(self, question: Question) -> dict[str, Any]:
        return _state(self._shelf.open(question.text("name")))

    def move(self, question: Question) -> dict[str, Any]:
        name, text = question.text("name"), question.text("move")
        with self._shelf.changing(name) as record:
            view = record.position.view(_person_to_move(record, question))
            # Only a listed move will do: a line could also choose its own draw.
            if text not in map(str, view.moves()):
                view.play(text)
                raise InputError("move", "give one listed move alone; the game does the drawing")
            record.play(text, self._luck(name, record))
        return _state(record)

    def bot(self, question: Question) -> dict[str, Any]:
        """Plays one move, if a bot is to move. A search that was cut short plays nothing."""
        name, settings = question.text("name"), question.settings()
        record = self._shelf.open(name)
        position, seat = record.position, record.position.turn
        if record.over or seat is None or seat == person_of(record):
            return _state(record)
        rng = random.Random(f"{self._seed} bot {name} {len(record.entries)}")
        with question.searching() as cancel:
            level = level_of(record, seat)
            move = level_move(position.view(seat), level, rng, time=settings.time, cancel=cancel)
        with self._shelf.changing(name) as record:
            if record.position == position and not record.over and not cancel.is_set():
                record.play(move, self._luck(name, record))
        return _state(record)

    def hint(self, question: Question) -> dict[str, Any]:
        record, settings = self._shelf.open(question.text("name")), question.settings()
        view = record.position.view(_person_to_move(record, question))
        with question.searching() as cancel:
            return search(view, settings, cancel=cancel).to_dict(top=3)

    def undo(self, question: Question) -> dict[str, Any]:
        with self._shelf.changing(question.text("name")) as record:
            last = _last_own_move(record)
            if last is None:
                raise InputError("undo", "there is no move of yours to take back")
            del record.entries[last:]
        return _state(record)

    def resign(self, question: Question) -> dict[str, Any]:
        with self._shelf.changing(question.text("name")) as record:
            if not record.over:
                record.tags["result"] = f"p{person_of(record)} resigned"
        return _state(record)

    def record(self, question: Question) -> str:
        return self._shelf.finished(question.text("name")).text()

    def _luck(self, name: str, record: Record) -> Deal:
        """Fixed for each move of a game, so that undo cannot draw again."""
        return Deal(random.Random(f"{self._seed} {name} {len(record.entries)}").getrandbits(63))

    def _listing(self, name: str, saved: float) -> dict[str, Any]:
        try:
            record = self._shelf.open(name)
        except InputError as error:
            return {"problem": str(error)}
        return {
            "name": name,
            "game": record.start.game,
            "title": record.start._game.title,
            "players": record.start.players,
            "moves": len(record.entries),
            "result": _result(record),
            "saved": saved,
        }


def _person_to_move(record: Record, question: Question) -> int:
    seat = record.position.turn
    if record.over:
        raise InputError("move", "the game is over")
    if question.text("position") != str(record.position.view(person_of(record) or 0)):
        raise InputError("position", "the game has moved on, perhaps in another tab")
    if seat is None or seat != person_of(record):
        raise InputError("move", "it is not your turn")
    return seat


def _last_own_move(record: Record) -> int | None:
    """None once the game is over, since its record then shows every card."""
    person = person_of(record)
    own = [at for at, entry in enumerate(record.entries) if entry.before.turn == person]
    return own[-1] if own and not record.over else None


def _result(record: Record) -> str | None:
    winners, person = record.position.winners, person_of(record)
    if winners is None:
        result = record.tags.get("result")
        return "You resigned" if result == f"p{person} resigned" else result
    if person not in winners:
        return "You lost"
    return "You won" if len(winners) == 1 else "You shared the win"


def _state(record: Record) -> dict[str, Any]:
    person, over, start = person_of(record) or 0, record.over, record.start
    position = record.position.view(person)
    view = view_of(position, with_moves=position.turn == person and not over)
    return {
        # Later notes are about cards that the view leaves out, which is no news to a player.
        "view": view | {"notes": start._game.notes(start.view(person)._state)},
        "you": person,
        "names": seat_names(record),
        "sitters": sitters(record),
        "log": [_told(entry.played.events, person) for entry in record.entries if entry.played],
        "can_undo": _last_own_move(record) is not None,
        "result": _result(record),
    }


def _told(events: tuple[Event, ...], person: int) -> dict[str, Any]:
    move, *draws = events
    known = [draw.words for draw in draws if draw.secret_of in (None, person)]
    return {"seat": move.seat, "move": move.text, "words": move.words, "draws": known}
