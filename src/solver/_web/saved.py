"""The saved games: opening them without revealing hidden cards, naming their players, listing them.

No Session outlives its request, so a change that was not saved has not happened.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from threading import Lock
from typing import Required, TypedDict

import solver
from solver import GameStore, InputError, Node, Position, Record, SavedGame, Session
from solver._defaults import HUMAN, IN_BROWSER
from solver._jobs import pause
from solver._text import command_line, listing, shorten
from solver._web.requests import Request, error_sentence

TITLE_TAG = "title"
MAX_TITLE = 100  # characters


class SavedGames:
    """The game store, with the checks that keep an unfinished game's secrets from the page."""

    def __init__(self, folder: Path | None, components: Sequence[Path]) -> None:
        self.store, self.components = GameStore(folder, components=components), components
        self._lock = Lock()  # our own requests take turns; Session.save detects any other writer

    def add(self, session: Session) -> str:
        with explaining_write_errors(self.store.folder):
            return self.store.add(session)

    def add_once(self, session: Session) -> str:
        """Like `add`, but if a file holds exactly this record already, gives that game's name."""
        data = str(session.record).encode(errors="replace")
        for name, path, _ in self.store.games():
            with suppress(OSError):
                if path.stat().st_size == len(data) and path.read_bytes() == data:
                    return name
        return self.add(session)

    def delete(self, name: str, saved: float) -> None:
        """Only if it was last saved at that time: another program may have changed it since."""
        with self._lock, explaining_write_errors(self.store.folder):
            if self.store.path(name).stat().st_mtime != saved:
                raise InputError("name", "that game has changed since it was listed, so it is kept")
            self.store.remove(name)

    def open_any(self, name: str) -> Session:
        """The caller must keep its hidden cards from the page."""
        with _hiding_causes(self.store.path(name)):
            return self.store.open(name)

    def open_game(self, name: str) -> Session:
        """A game that the page can play, or one that is over."""
        session = self.open_any(name)
        if error := _why_unplayable(name, session):
            raise error
        return session

    def open_study(self, name: str) -> Session:
        """A game whose draws are entered by the user, and which therefore has no secrets."""
        session = self.open_any(name)
        if session.dealt:
            raise InputError("name", f"the game {name} is no study; open it in Play")
        return session

    def open_record(self, name: str) -> Record:
        """A study or a finished game. It is not read as a Session, which would add tags."""
        path = self.store.path(name)
        with _hiding_causes(path):
            record = solver.load(path, components=self.components)
        if not record.over and self.open_any(name).dealt:
            raise InputError("name", "this game is still being played; finish or resign it first")
        return record

    @contextmanager
    def editing(
        self, name: str, opener: Callable[[str], Session] | None = None
    ) -> Iterator[Session]:
        """Opens a game, by default with `open_game`, and saves it if the block succeeds."""
        with self._lock:
            session = (opener or self.open_game)(name)
            session.autosave = False
            yield session
            with explaining_write_errors(session.path):
                session.save()


def _why_unplayable(name: str, session: Session) -> InputError | None:
    """For a game that Play cannot continue, an error that says where it can be continued."""
    if session.over or user_seat(session):
        return None
    if not session.dealt:
        return InputError(f"the game {name} follows a real table; open it in Study")
    command = ["solver", "play", "--resume", str(session.path)]
    cause = f"the game {name} does not seat one person among bots"
    if IN_BROWSER:
        return InputError(f"{cause}; only the installed program can go on with it")
    return InputError(f"{cause}; go on with `{command_line(command)}`")


@contextmanager
def _hiding_causes(path: Path) -> Iterator[None]:
    """A cause could name a hidden card or the seed, unless it is about line 1 or the whole file."""
    try:
        yield
    except InputError as error:
        if error.source and error.line in (None, 1):
            raise
        command = "show" if error.line else "play --resume"
        cause = f"it cannot be read; `solver {command}` with this file says why"
        raise InputError(
            "it cannot be read" if IN_BROWSER else cause, source=path, line=error.line
        ) from None


@contextmanager
def explaining_write_errors(path: Path | None) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"nothing was changed, since {path} cannot be written: {error.strerror or error}"
        raise InputError("save", cause) from None


def user_seat(session: Session) -> int | None:
    """The seat that the page plays: that of the only person in a game that the engine deals."""
    return session.people[0] if session.dealt and len(session.people) == 1 else None


def new_like(old: Position, seed: int | None = None) -> Position:
    """The opening of a rematch. A set that has been corrected is used as it now stands."""
    version = old.component_set
    components = version and (solver.SetStore().corrected(version) or version)
    rules = ",".join(option.name for option in old.rulebook.options)  # `rules` lacks the target
    return solver.new(old.game, old.players, seed, rules=rules, components=components)


def seat_names(record: Record) -> list[str]:
    """What the page calls each seat."""
    seats = record.seats
    people = [player for player in seats if isinstance(player, str)]

    def name(seat: int, player: int | str) -> str:
        if isinstance(player, int):
            return f"Level {player}" if len(seats) == 2 else f"Bot {seat}"
        if people == [HUMAN]:
            return "You"
        return f"Player {seat}" if player in ("", HUMAN) else shorten(player)

    return [name(seat, player) for seat, player in enumerate(seats, 1)]


def notes_with_names(notes: Iterable[str], record: Record) -> list[str]:
    names = seat_names(record)
    return [_with_names(note, names) for note in notes]


def _with_names(text: str, names: Sequence[str]) -> str:
    """Notes and result tags call a seat "p1", which means nothing to a newcomer."""
    by_tag = {f"p{seat}": name for seat, name in enumerate(names, 1)}
    return re.sub(r"\bp\d\b(?!=)", lambda tag: by_tag.get(tag[0], tag[0]), text)


def result_words(session: Session) -> str | None:
    """Such as "You won". None while the game goes on."""
    you, winners, names = user_seat(session), session.winners, seat_names(session.record)
    if winners is None:
        return session.record.tags.get("result")
    if session.resigned:  # the tag says how: a resignation, a loss on time or a forfeit
        names = ["You" if seat == you else name for seat, name in enumerate(names, 1)]
        return _with_names(session.record.tags["result"], names)
    verb = "won" if len(winners) == 1 else "shared the win"
    if you:
        result = f"You {verb if you in winners else 'lost'}"
    else:
        result = f"{listing(names[seat - 1] for seat in winners)} {verb}" if winners else "Lost"
    return f"{result} at the round limit" if session.at_round_limit else result


class GameResult(TypedDict):
    result: str | None  # in words; None while the game goes on
    winners: list[int] | None  # also None if a typed result does not say
    at_round_limit: bool


def game_result(session: Session) -> GameResult:
    return {
        "result": result_words(session),
        "winners": None if session.winners is None else list(session.winners),
        "at_round_limit": session.at_round_limit,
    }


def result_at(record: Record, node: Node) -> GameResult:
    """The `result` tag is about the end of the main line, but any line can end by the rules."""
    ending = Record(node.position, record.tags)
    if node is not record.end:
        ending.tags.pop("result", None)
    return game_result(Session(ending, dealt=False))


class DeleteRequest(Request):
    name: str
    saved: float  # as the list gave it


class ListedGame(TypedDict, total=False):
    """A file that cannot be read has only the required keys and `problem`."""

    name: Required[str]
    file: Required[str]
    saved: Required[float]  # seconds since 1970
    problem: str
    game: str
    title: str  # of the game
    label: str  # the user's own title
    study: bool
    players: int
    names: list[str]  # of the seats; empty unless a person in the game has a name
    levels: list[int]
    seat: int | None
    scores: list[int]
    options: list[str]
    moves: int
    result: str | None
    notes: list[str]


class ListRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved
        # Saves replaying every file for each list. A SavedGame includes the time of saving.
        self._cache: dict[SavedGame, ListedGame] = {}

    async def games(self, request: Request) -> list[ListedGame]:
        entries = {}
        for file in self._saved.store.games():
            entries[file] = self._cache.get(file) or self._entry(file)
            await pause()
        self._cache = {file: entry for file, entry in entries.items() if "problem" not in entry}
        return list(entries.values())

    def delete(self, request: DeleteRequest) -> None:
        self._saved.delete(request.name, request.saved)

    def _entry(self, file: SavedGame) -> ListedGame:
        entry: ListedGame = {"name": file.name, "file": file.path.name, "saved": file.saved}
        try:
            session = self._saved.open_any(file.name)
        except InputError as error:
            return {**entry, "problem": error_sentence(error)}
        if session.dealt and (problem := _why_unplayable(file.name, session)):
            entry["problem"] = error_sentence(problem)
        position = session.position
        is_named = any(isinstance(who, str) and who not in ("", HUMAN) for who in session.seats)
        return {
            **entry,
            "game": position.game,
            "title": solver.game_info(position.game).title,
            "label": session.record.tags.get(TITLE_TAG, ""),
            "study": not session.dealt,
            "players": position.players,
            "names": seat_names(session.record) if is_named else [],
            "levels": sorted({player for player in session.seats if isinstance(player, int)}),
            "seat": user_seat(session),
            "scores": list(position.scores),
            "options": [option.title for option in position.rulebook.options],
            "moves": session.record.end.ply,
            "result": result_words(session),
            "notes": list(dict.fromkeys(session.record.notes)),
        }
