"""The positions that the deals of a match start from, when they are given."""

import os
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from solver._errors import InputError
from solver._files import read_text
from solver._formats.loading import read_record
from solver._formats.notes import position_notes
from solver._model.position import Position, check_position, new, read_position
from solver._model.sets import Components
from solver.text import unfenced

Starts: TypeAlias = str | os.PathLike[str] | Position | Iterable[Position]


class _Start(NamedTuple):
    position: Position
    line: int | None = None
    notes: tuple[str, ...] = ()


def read_starts(
    given: Starts, components: Components, game: str | None, players: int | None, rules: str | None
) -> tuple[list[Position], list[str]]:
    """The positions, and the warnings from reading them.

    All are of one game, seat count, rules and set, which fit any of those that are asked for.
    """
    file = os.fspath(given) if isinstance(given, str | os.PathLike) else None
    if file is None:
        starts = [_Start(one) for one in (given if isinstance(given, Iterable) else [given])]  # type: ignore[arg-type]
    else:
        starts = _read_file(file, components)
    if not starts:
        raise InputError("from", "give at least one position", source=file)
    for number, (position, line, _) in enumerate(starts, 1):
        field = "from" if file else f"position {number}"
        check_position(field, position)
        if position.winners is not None:
            raise InputError(field, "this game is over", source=file, line=line)
        for key in "game", "players", "rules", "components":
            own, first = getattr(position, key), getattr(starts[0].position, key)
            if own != first:
                cause = f"it has {key}={own or 'none'}, and the first has {key}={first or 'none'}"
                raise InputError(field, cause, source=file, line=line)
    _check_fit(starts[0].position, game, players, rules)
    return [start.position for start in starts], [note for one in starts for note in one.notes]


def _read_file(file: str, components: Components) -> list[_Start]:
    """A position a line; or a record, which stands for its last position as it does elsewhere."""
    text = unfenced(read_text(file))
    starts, faults = [], []
    for number, line in enumerate(text.split("\n"), 1):
        if entry := line.partition("#")[0].strip():
            try:
                starts.append(_Start(read_position(entry, components), number))
            except InputError as error:
                faults.append(error.at(file, number))
    if not faults:
        return starts
    try:
        record = read_record(text, components, file)
    except InputError:
        if len(starts) > 1:
            raise faults[0] from None
        raise
    played = [bool(node.moves) for node in record.mainline()]
    if not all(played) and (not any(played) or position_notes(record)):
        raise faults[0]  # several positions, of which a record would keep only the last
    return [_Start(record.position, notes=tuple(record.notes))]


def _check_fit(start: Position, game: str | None, players: int | None, rules: str | None) -> None:
    asked = new(
        start.game if game is None else game,
        start.players if players is None else players,
        rules=rules or "",
        components=start.components if game in (None, start.game) else None,
    )
    for key, value in ("game", game), ("players", players), ("rules", rules):
        if value is not None and (own := getattr(start, key)) != getattr(asked, key):
            raise InputError(
                key, f"the positions have {key}={own or 'none'}; leave this option out"
            )
