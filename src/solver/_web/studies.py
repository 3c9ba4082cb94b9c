"""The routes behind Study. A study is a saved record whose draws the user enters.

The page gets a study's tree as a flat list, and names a node by its index there. With each edit it
sends the revision that it shows, so the edit is made once, and on the study that the user saw.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from hashlib import sha256
from typing import Annotated, Any, NotRequired, TypedDict

from msgspec import Meta

import solver
from solver import ComponentSet, InputError, Node, Record, Session, SetStore, Unplayed
from solver._defaults import ADVICE_TAG
from solver._web.positions import PositionRequest, move_or_random_outcome
from solver._web.requests import Request
from solver._web.saved import (
    MAX_TITLE,
    TITLE_TAG,
    GameResult,
    SavedGames,
    new_like,
    result_at,
    seat_names,
)
from solver._web.views import MoveView, View, view_of, view_of_draw, view_of_move

Index = Annotated[int, Meta(ge=0, le=2**31)]
Names = list[Annotated[str, Meta(max_length=MAX_TITLE)]]  # by seat; "" for none


class StudyRequest(Request):
    name: str | None = None
    start: str = ""  # a position, for a study that has no name yet
    at: Index | None = None


class ImportRequest(Request):
    record: str


class EditRequest(Request, kw_only=True):
    name: str | None = None
    start: str = ""
    revision: str = ""
    at: Index


class StudyMoveRequest(EditRequest):
    move: str


class RedrawRequest(StudyMoveRequest):
    draw: Index  # among the node's draws


class BuildRequest(EditRequest):
    position: str
    keep: bool = False  # saves a new study at once, since it was not pasted but entered by hand


class CommentRequest(EditRequest):
    text: str


class TitleRequest(EditRequest):
    text: Annotated[str, Meta(max_length=MAX_TITLE)]


class NamesRequest(EditRequest):
    names: Names


class CreateRequest(Request):
    position: str
    names: Names


class RestoreRequest(Request):
    name: str
    revision: str
    record: str
    at: Index


class DrawView(MoveView[Any]):
    position: str  # before the draw


class NodeView(TypedDict):
    """A move with its draws, or else (with `unplayed`) one that was struck out or taken back."""

    children: list[int]
    comment: str
    number: NotRequired[int]
    seat: NotRequired[int | None]
    move: NotRequired[MoveView[Any] | None]
    draws: NotRequired[list[DrawView]]
    position: NotRequired[str]  # after the move
    unplayed: NotRequired[str]
    undone: NotRequired[bool]
    reason: NotRequired[str]  # why it is illegal; only the first of a run has one


class StudyState(GameResult):
    """The result is that of the node on show."""

    name: str | None  # None until it is saved
    title: str
    names: list[str]
    given_names: list[str]  # as typed; empty for a seat without one
    record: str
    revision: str
    nodes: list[NodeView]
    at: int
    view: View[Any, Any]
    message: str
    is_new: bool  # the edit started another study
    corrected_set: str | None  # the title of the study's set, if that has changed since


class StudyRoutes:
    def __init__(self, saved: SavedGames) -> None:
        self._saved, self._components = saved, saved.components

    def study(self, request: StudyRequest) -> StudyState:
        """Without a name, the study of a position, which is saved only once it is edited."""
        if request.name is None:
            return _state(None, self._new_study(request.start).record)
        record = self._saved.open_study(request.name).record
        nodes = _flatten(record)
        node = nodes[request.at] if request.at is not None and request.at < len(nodes) else None
        return _state(
            request.name, record, node if isinstance(node, Node) else None, _notes(record)
        )

    def study_import(self, request: ImportRequest) -> StudyState:
        """Saves a record as a study, unless it is a bare position or is saved already."""
        record = self._load(request.record)
        if not (record.root.children or record.root.comment or record.tags):
            return _state(None, self._new_study(str(record.start)).record)
        return _state(self._saved.add_once(as_study(record)), record, message=_notes(record))

    def study_play(self, request: StudyMoveRequest) -> StudyState:
        def play(record: Record, node: Node) -> Node:
            move = move_or_random_outcome(node.position, request.move)
            _reopen_game(record, node)
            return _merge_duplicate(record, record.play(move, at=node))

        return self._edit(request, play)

    def study_replace(self, request: StudyMoveRequest) -> StudyState:
        return self._edit(request, lambda record, node: record.replace(node, request.move))

    def study_redraw(self, request: RedrawRequest) -> StudyState:
        """Corrects one of a move's draws."""

        def redraw(record: Record, node: Node) -> Node:
            if request.draw >= len(node.draws):
                raise InputError("draw", "this move has no such draw")
            old, route = node.draws[request.draw], node.route
            texts = [request.move if move is old else str(move) for move in node.moves]
            # Raises if the new draw is not possible there.
            node.moves[0].position.play(" ".join(texts[: node.moves.index(old) + 1]))
            try:
                record.correct(str(old), request.move, at=node)  # later moves name the new card
            except InputError:  # no one card is meant: it has copies, or the deck had run out
                record.replace(node, " ".join(texts))
            return record.follow(route)

        return self._edit(request, redraw)

    def study_build(self, request: BuildRequest) -> StudyState:
        """Corrects the position on show. One from a different game starts a new study."""
        position = self._load(request.position).position
        record = self._open(request).record
        node = _node_at(record, request.at)
        if position == node.position and (request.name or not request.keep):
            return _state(request.name, record, node)
        if not request.name or not record.is_same_table(position, at=node):
            session = self._new_study(str(position))
            name = self._saved.add(session) if request.keep else None
            return {**_state(name, session.record), "is_new": True}
        description = ""

        def correct(record: Record, node: Node) -> Node:
            nonlocal description
            route = node.route
            description = record.correct_position(position, at=node)
            node = record.follow(route)
            # A correction that no earlier move explains is inserted after the node.
            return node if node.position == position else node.variations[0]

        return {**self._edit(request, correct), "message": f"{description}."}

    def study_comment(self, request: CommentRequest) -> StudyState:
        def comment(record: Record, node: Node) -> Node:
            node.comment = request.text.strip()
            return node

        return self._edit(request, comment)

    def study_title(self, request: TitleRequest) -> StudyState:
        def title(record: Record, node: Node) -> Node:
            record.tags.pop(TITLE_TAG, None)
            if text := request.text.strip():
                record.tags[TITLE_TAG] = text
            return node

        return self._edit(request, title)

    def study_names(self, request: NamesRequest) -> StudyState:
        def name_players(record: Record, node: Node) -> Node:
            record.name_players([name.strip() for name in request.names])
            return node

        return self._edit(request, name_players)

    def next_opening(self, request: PositionRequest) -> View[Any, Any]:
        """A random opening with a position's game, seats, rules and set."""
        return view_of(new_like(solver.parse(request.position, components=self._components)))

    def study_create(self, request: CreateRequest) -> StudyState:
        """Saves a new study of a table. The names are used if it has as many seats."""
        session = self._new_study(request.position)
        if len(request.names) == session.position.players:
            session.record.name_players(request.names)
        return _state(self._saved.add(session), session.record)

    def study_change_set(self, request: EditRequest) -> StudyState:
        """Moves the study to its set as that now stands."""
        description = ""

        def change_set(record: Record, node: Node) -> Node:
            nonlocal description
            route = node.route
            if corrected := _corrected_set(record):
                description = f"{record.change_set(corrected)}."
            return record.follow(route)

        return {**self._edit(request, change_set), "message": description}

    def study_promote(self, request: EditRequest) -> StudyState:
        def promote(record: Record, node: Node) -> Node:
            record.promote(node)
            return node

        return self._edit(request, promote)

    def study_remove(self, request: EditRequest) -> StudyState:
        def remove(record: Record, node: Node) -> Node:
            record.remove(node)
            return node.parent or node

        return self._edit(request, remove)

    def study_restore(self, request: RestoreRequest) -> StudyState:
        """For Undo and Redo, the page sends back an earlier text of the record."""
        restored = as_study(self._load(request.record)).record
        node = _node_at(restored, request.at)
        with self._saved.editing(request.name, self._saved.open_study) as session:
            _check_revision(session.record, request.revision)
            session.record = restored
        return _state(request.name, restored, node)

    def _load(self, text: str) -> Record:
        return solver.loads(text, components=self._components)

    def _new_study(self, start: str) -> Session:
        return as_study(Record(solver.parse(start, components=self._components)))

    def _open(self, request: EditRequest) -> Session:
        if request.name is None:
            return self._new_study(request.start)
        session = self._saved.open_study(request.name)
        _check_revision(session.record, request.revision)
        return session

    def _edit(self, request: EditRequest, edit: Callable[[Record, Node], Node]) -> StudyState:
        """Applies `edit` to the node on show, and saves. `edit` gives the node to show next."""

        def apply(session: Session) -> tuple[Record, Node]:
            route = edit(session.record, _node_at(session.record, request.at)).route
            # Read back from its text, so that no edit is saved that would not open again.
            record = self._load(str(session.record))
            return record, record.follow(route)

        if request.name is None:
            session = self._open(request)
            record, node = apply(session)
            return _state(self._saved.add(session), record, node)
        with self._saved.editing(request.name, lambda _: self._open(request)) as session:
            record, node = apply(session)
        return _state(request.name, record, node)


def as_study(record: Record) -> Session:
    record.tags.setdefault(ADVICE_TAG, "all")
    return Session(record, dealt=False)


def _revision(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _check_revision(record: Record, revision: str) -> None:
    if revision != _revision(str(record)):
        cause = "the study was changed elsewhere, so that was not done; here it is as it stands"
        raise InputError("record", cause)


def _notes(record: Record) -> str:
    return " ".join(dict.fromkeys(record.notes))


def _flatten(record: Record) -> list[Node | Unplayed]:
    """Depth first and main line first, so that a main-line move's index is its number."""
    nodes: list[Node | Unplayed] = []
    stack: list[Node | Unplayed] = [record.root]
    while stack:
        nodes.append(stack.pop())
        stack += reversed(nodes[-1].children)
    return nodes


def _node_at(record: Record, index: int) -> Node:
    nodes = _flatten(record)
    if index < len(nodes) and isinstance(node := nodes[index], Node):
        return node
    raise InputError("node", "the study has no such move")


def _reopen_game(record: Record, node: Node) -> None:
    """Before a move is added where the game was resigned or stopped, makes its result a comment.

    As a tag, the result would pass for that of the longer game.
    """
    ending = result_at(record, node)
    if ending["winners"] is not None and node.position.winners is None:
        del record.tags["result"]
        node.comment = "\n".join(filter(None, [node.comment, f"{ending['result']}."]))


def _merge_duplicate(record: Record, node: Node) -> Node:
    """If the move just added was in the study already, removes it and gives the older node."""
    siblings = node.parent.variations if node.parent else []
    older = next(
        (other for other in siblings if other is not node and str(other) == str(node)), None
    )
    if older is None or node.children or node.comment:
        return node
    record.remove(node)
    return older


def _corrected_set(record: Record) -> ComponentSet[Any] | None:
    with suppress(InputError):  # the list of sets says why one cannot be read
        if version := record.start.component_set:
            return SetStore().corrected(version)
    return None


def _state(
    name: str | None, record: Record, shown: Node | None = None, message: str = ""
) -> StudyState:
    shown, text, nodes = shown or record.end, str(record), _flatten(record)
    struck_out, players = record.struck_out, record.start.players
    return {
        "name": name,
        "title": record.tags.get(TITLE_TAG, ""),
        "names": seat_names(record),
        "given_names": [record.tags.get(f"p{seat}", "") for seat in range(1, players + 1)],
        "record": text,
        "revision": _revision(text),
        "nodes": _node_views(nodes),
        "at": nodes.index(shown),
        "view": view_of(shown.position, shown),
        "message": f"{message} {struck_out}.".lstrip() if struck_out else message,
        "is_new": False,
        "corrected_set": corrected.label if (corrected := _corrected_set(record)) else None,
        **result_at(record, shown),
    }


def _node_views(nodes: Sequence[Node | Unplayed]) -> list[NodeView]:
    indices = {node: index for index, node in enumerate(nodes)}
    reasons = {
        child: node.why_illegal(child)
        for node in nodes
        for child in node.children
        if isinstance(node, Node) and isinstance(child, Unplayed) and not child.undone
    }

    def view(node: Node | Unplayed) -> NodeView:
        children = [indices[child] for child in node.children]
        common: NodeView = {"children": children, "comment": node.comment}
        if isinstance(node, Unplayed):
            reason = reasons.get(node, "")
            return {**common, "unplayed": node.text, "undone": node.undone, "reason": reason}
        return {
            **common,
            "number": node.ply,
            "seat": node.seat,
            "move": view_of_move(node.move) if node.move else None,
            "draws": [
                {**view_of_draw(draw), "position": str(draw.position)} for draw in node.draws
            ],
            "position": str(node.position),
        }

    return list(map(view, nodes))
