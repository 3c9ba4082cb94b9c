"""The routes behind Sets, where the owner of a box enters its cards.

The page edits a set as the lists of its file. Each edit is saved at once, as a new version.
"""

from contextlib import suppress
from hashlib import sha256
from io import BytesIO
from pathlib import PurePath
from typing import Any, NotRequired, TypedDict

import solver
from solver import ComponentSet, InputError, SavedSet, SetStore
from solver._web.requests import Request, UploadRequest, error_sentence
from solver._web.saved import TITLE_TAG, SavedGames, explaining_write_errors
from solver._web.views import View, view_of


class SetRequest(Request):
    name: str


class NewSetRequest(Request):
    game: str


class ImportSetRequest(UploadRequest):
    file: str  # its name, which is the title of a set that has none


class EditSetRequest(SetRequest):
    revision: str
    changes: dict[str, Any]  # new values for some keys of its file


class AddCardRequest(Request):
    position: str  # any position of the set
    key: str  # of the list in its file
    entry: dict[str, Any]


class MoveGameRequest(SetRequest):
    game: str  # a saved game's name


class ListedSet(TypedDict):
    """One that cannot be read has only its name and `problem`."""

    name: str
    problem: NotRequired[str]
    game: NotRequired[str]
    title: NotRequired[str]
    partial: NotRequired[bool]
    cards: NotRequired[int]
    playable: NotRequired[bool]  # it has enough cards for two players


class SetState(TypedDict):
    name: str
    game: str
    title: str
    partial: bool
    assumptions: list[str]
    unplayable: str | None  # why two players cannot be dealt a game from it
    text: str  # of its file
    revision: str
    entries: dict[str, list[Any]]  # the lists of its file
    pieces: dict[str, list[Any]]  # the same entries, as a board has them


class EarlierGame(TypedDict):
    name: str
    title: str
    moves: int


class AddedCard(TypedDict):
    card: Any  # as a board has it
    view: View[Any, Any]  # an opening of the enlarged set, for the same players and rules
    renamed: dict[str, str]  # the cards whose names differ from those in the position's version


class SetRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._saved = saved

    def sets(self, request: Request) -> list[ListedSet]:
        return list(map(_listed, SetStore().sets()))

    def set_open(self, request: SetRequest) -> SetState:
        return _state(request.name, SetStore().open(request.name))

    def set_new(self, request: NewSetRequest) -> str:
        store = SetStore()
        with explaining_write_errors(store.folder):
            return store.add(solver.blank_set(request.game))

    def set_import(self, request: ImportSetRequest) -> str:
        """Gives the set's name. A set that is kept already, as it stands, is not added again."""
        store, imported = SetStore(), solver.load_set(BytesIO(request.data), request.file)
        name = store.name_of(imported)
        if name and store.open(name).pieces() == imported.pieces():
            return name
        with explaining_write_errors(store.folder):
            return store.add(imported, PurePath(request.file).stem)

    def set_edit(self, request: EditSetRequest) -> SetState:
        store = SetStore()
        current = store.open(request.name)
        if request.revision != _revision(current):
            raise InputError("the set was changed elsewhere, so that was not saved; try again")
        with explaining_write_errors(store.folder):
            edited = store.save(request.name, _edited(current, request.changes), replacing=current)
        return _state(request.name, edited)

    def set_delete(self, request: SetRequest) -> None:
        store = SetStore()
        with explaining_write_errors(store.folder):
            store.remove(request.name)

    def set_add_card(self, request: AddCardRequest) -> AddedCard:
        """Adds a card that has turned up in a game to the set that the game uses."""
        store = SetStore()
        position = solver.parse(request.position, components=self._saved.components)
        if (version := position.component_set) is None:
            raise InputError("position", "cards can only be added to a set of your own")
        with explaining_write_errors(store.folder):
            grown, card = store.add_card(version, request.key, request.entry)
        opening = solver.new(grown.game, position.players, rules=position.rules, components=grown)
        return {"card": card, "view": view_of(opening), "renamed": version.renamed_in(grown)}

    def set_earlier_games(self, request: SetRequest) -> list[EarlierGame]:
        """The saved games that use an earlier version of the set."""
        store = SetStore()
        earlier = store.versions(request.name) - {store.open(request.name).id}
        fields = [f"set={set_id}".encode() for set_id in earlier]
        games: list[EarlierGame] = []
        for name, path, _ in self._saved.store.games():
            with suppress(InputError, OSError):  # the list of games says why it cannot be read
                data = path.read_bytes()
                if any(field in data for field in fields):  # saves replaying every game
                    record = self._saved.open_any(name).record
                    title = record.tags.get(TITLE_TAG, name)
                    games.append({"name": name, "title": title, "moves": record.end.ply})
        return games

    def set_move_game(self, request: MoveGameRequest) -> str:
        """Says what was done."""
        with self._saved.editing(request.game, self._saved.open_any) as session:
            return f"{session.record.change_set(SetStore().open(request.name))}."


def _edited(current: ComponentSet[Any], changes: dict[str, Any]) -> ComponentSet[Any]:
    """If only the number of cards is at fault, the error speaks of the page's checkbox."""
    try:
        return current.edited(**changes)
    except InputError as error:
        current.edited(**changes | {"partial": True})
        cause = f"a whole box has more cards under “{error.field}”"
        raise InputError(f"{cause}, so “Every card of the box is entered” must be off") from None


def _listed(saved: SavedSet) -> ListedSet:
    try:
        component_set = solver.load_set(saved.path)
    except InputError as error:
        return {"name": saved.name, "problem": error_sentence(error)}
    return {
        "name": saved.name,
        "game": component_set.game,
        "title": component_set.label,
        "partial": component_set.partial,
        "cards": component_set.card_count,
        "playable": _why_unplayable(component_set) is None,
    }


def _why_unplayable(component_set: ComponentSet[Any]) -> str | None:
    try:
        solver.new(component_set.game, 2, 0, components=component_set)
    except InputError as error:
        return error_sentence(error)
    return None


def _revision(component_set: ComponentSet[Any]) -> str:
    return sha256(component_set.text.encode()).hexdigest()[:16]


def _state(name: str, component_set: ComponentSet[Any]) -> SetState:
    return {
        "name": name,
        "game": component_set.game,
        "title": component_set.title,
        "partial": component_set.partial,
        "assumptions": component_set.assumptions,
        "unplayable": _why_unplayable(component_set),
        "text": component_set.text,
        "revision": _revision(component_set),
        "entries": component_set.entries(),
        "pieces": component_set.pieces(),
    }
