"""The routes behind Study. A study is a saved record that nothing deals for, as at a real table.

The page names a move by its place in `tree.nodes`, and sends the revision that it saw, so an edit
is made once and on the study that was shown.
"""

import random
from collections.abc import Callable
from hashlib import sha256
from typing import Any

import solver
from solver import InputError, Node, Position, Record, Session
from solver._web import requests, tree
from solver._web.saved import SavedGames
from solver._web.seats import seat_names
from solver._web.views import Json, view_of

TITLE = "title"  # a tag
ADVISED = "advice for"  # the tag by which `solver table` goes on in the same file


class Studies:
    def __init__(self, saved: SavedGames) -> None:
        self._saved, self._sets = saved, saved.components

    def study(self, request: requests.StudyRequest) -> Json:
        """Without a name, a position's study, which is saved only once it is edited."""
        if request.name is None:
            return _state(None, self._blank(request.start).record)
        record = self._saved.study(request.name).record
        nodes = tree.nodes(record)
        at = nodes[request.at] if request.at is not None and request.at < len(nodes) else None
        notes = " ".join(dict.fromkeys(record.notes))
        return _state(request.name, record, at if isinstance(at, Node) else record.end, notes)

    def study_import(self, request: requests.ImportRequest) -> Json:
        """A record becomes a saved study. One that is there already is not made twice."""
        record = solver.loads(request.record, components=self._sets)
        if not (record.root.children or record.root.comment or record.tags):
            return _state(None, self._blank(str(record.start)).record)
        session = as_study(record)
        name = self._saved.holding(record) or self._saved.add(session)
        return _state(name, record, said=" ".join(dict.fromkeys(record.notes)))

    def study_trail(self, request: requests.TrailRequest) -> list[str]:
        """The first release kept only a list of positions, in the browser."""
        records: list[Record] = []
        for text in request.positions:
            position = solver.parse(text, components=self._sets)
            if not (records and _extend(records[-1], position)):
                records.append(Record(position))
        sessions = map(as_study, records)
        return [self._saved.holding(one.record) or self._saved.add(one) for one in sessions]

    def study_play(self, request: requests.StudyMoveRequest) -> Json:
        """Where chance is to act, an empty move leaves it to chance."""

        def play(record: Record, at: Node) -> Node:
            move: Any = request.move
            if not move and (chances := at.position.chances()):
                outcomes, odds = zip(*chances, strict=True)
                move = random.choices(outcomes, odds)[0]
            return tree.merged(record, record.play(move, at=at))

        return self._edit(request, play)

    def study_replace(self, request: requests.StudyMoveRequest) -> Json:
        return self._edit(request, lambda record, at: record.replace(at, request.move))

    def study_redraw(self, request: requests.RedrawRequest) -> Json:
        """Corrects one of a move's draws."""

        def redraw(record: Record, at: Node) -> Node:
            if request.draw >= len(at.draws):
                raise InputError("draw", "this move has no such draw")
            old, route = at.draws[request.draw], at.route
            texts = [request.move if move is old else str(move) for move in at.moves]
            at.moves[0].position.play(" ".join(texts[: at.moves.index(old) + 1]))
            try:
                record.correct(str(old), request.move, at=at)  # later moves then name the new card
            except InputError:  # no one card is meant: it has copies, or the deck had run out
                record.replace(at, " ".join(texts))
            return record.follow(route)

        return self._edit(request, redraw)

    def study_build(self, request: requests.BuildRequest) -> Json:
        """Corrects the position on show. A different table starts a study, marked as `fresh`."""
        built = solver.loads(request.position, components=self._sets).position
        record = self._session(request).record
        at = tree.played(record, request.at)
        if built == at.position and (request.name or not request.keep):
            return _state(request.name, record, at)
        if not request.name or not record.is_same_table(built, at=at):
            session = self._blank(str(built))
            name = self._saved.add(session) if request.keep else None
            return _state(name, session.record) | {"fresh": True}
        words = ""

        def correct(record: Record, at: Node) -> Node:
            nonlocal words
            route = at.route
            words = record.correct_position(built, at=at)
            node = record.follow(route)
            return node if node.position == built else node.variations[0]  # inserted after it

        return self._edit(request, correct) | {"said": f"{words}."}

    def study_comment(self, request: requests.StudyTextRequest) -> Json:
        def comment(record: Record, at: Node) -> Node:
            at.comment = request.text.strip()
            return at

        return self._edit(request, comment)

    def study_title(self, request: requests.TitleRequest) -> Json:
        text = request.text.replace("#", "\N{FULLWIDTH NUMBER SIGN}")  # or a comment would begin

        def title(record: Record, at: Node) -> Node:
            record.tags.pop(TITLE, None)
            record.tags |= {TITLE: text} if text.strip() else {}
            return at

        return self._edit(request, title)

    def study_promote(self, request: requests.EditRequest) -> Json:
        def promote(record: Record, at: Node) -> Node:
            record.promote(at)
            return at

        return self._edit(request, promote)

    def study_remove(self, request: requests.EditRequest) -> Json:
        def remove(record: Record, at: Node) -> Node:
            record.remove(at)
            return at.parent or at

        return self._edit(request, remove)

    def study_restore(self, request: requests.RestoreRequest) -> Json:
        """Undo and Redo: the page gives back a text that it was sent."""
        earlier = as_study(solver.loads(request.record, components=self._sets)).record
        at = tree.played(earlier, request.at)
        with self._saved.changing(request.name, self._saved.study) as session:
            _check_revision(session.record, request.revision)
            session.record = earlier
        return _state(request.name, earlier, at)

    def _blank(self, start: str) -> Session:
        return as_study(Record(solver.parse(start, components=self._sets)))

    def _session(self, request: requests.EditRequest) -> Session:
        if request.name is None:
            return self._blank(request.start)
        session = self._saved.study(request.name)
        _check_revision(session.record, request.revision)
        return session

    def _edit(self, request: requests.EditRequest, change: Callable[[Record, Node], Node]) -> Json:
        def changed(session: Session) -> tuple[Record, Node]:
            """Read back from its text, so that no edit is saved that would not open again."""
            route = change(session.record, tree.played(session.record, request.at)).route
            record = solver.loads(str(session.record), components=self._sets)
            return record, record.follow(route)

        if request.name is None:
            session = self._session(request)
            found = changed(session)
            return _state(self._saved.add(session), *found)
        with self._saved.changing(request.name, lambda _: self._session(request)) as session:
            found = changed(session)
        return _state(request.name, *found)


def as_study(record: Record) -> Session:
    record.tags.setdefault(ADVISED, "all")
    return Session(record, dealt=False)


def _revision(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:16]


def _check_revision(record: Record, revision: str) -> None:
    if revision != _revision(str(record)):
        cause = "the study was changed elsewhere, so that was not done; here it is as it stands"
        raise InputError("record", cause)


def _state(name: str | None, record: Record, at: Node | None = None, said: str = "") -> Json:
    at, text, nodes = at or record.end, str(record), tree.nodes(record)
    struck_out = record.struck_out
    return {
        "name": name,
        "title": record.tags.get(TITLE, ""),
        "names": seat_names(record),
        "record": text,
        "revision": _revision(text),
        "nodes": tree.rows(nodes),
        "at": nodes.index(at),
        "view": view_of(at.position, at),
        "said": f"{said} {struck_out}.".lstrip() if struck_out else said,
    }


def _extend(record: Record, position: Position) -> bool:
    """Adds the move that leads to a position, or else the position. False for another game's."""
    last = record.position
    if (position.game, position.players) != (last.game, last.players):
        return False
    if move := next((move for move in last.moves() if last.play(move) == position), None):
        record.play(move)
    elif position != last:
        record.set_position(position)
    return True
