"""How one position differs from another: the fields set by hand, and the pieces swapped.

This works for any game. Fields come from the notation, in which `/` divides a field into parts
and `,` divides a part into items. Pieces are whatever has a `name` on the game's board.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator
from itertools import zip_longest
from typing import NamedTuple, Self

from solver._errors import NotationError
from solver._games.registry import corrections_for
from solver._model.position import Position, fields_of, unpack_position, with_fields

MAX_SWAPS = 3  # if more pieces are replaced at once, it is a new game and not a correction
_SET, _WAS = "set", "was"
_COUNT = re.compile(r"(\d*)([a-z])")


class Change(NamedTuple):
    """What was set by hand, as the old and the new value of each field that differs.

    A change is applied again after an earlier move is corrected. A count then gets its new value,
    and not its old difference: someone saw that value on the table, and the corrected move may
    already account for the difference.
    """

    old: dict[str, str]
    new: dict[str, str]

    @classmethod
    def between(cls, before: Position, after: Position) -> Self:
        old, new = fields_of(before), fields_of(after)
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        return cls({key: old.get(key, "") for key in keys}, {key: new.get(key, "") for key in keys})

    @classmethod
    def parse(cls, text: str) -> Self | None:
        """Reads what `str` writes. None if the text is something else, such as a move."""
        verb, *words = text.lower().split() or [""]
        if verb != _SET or not all("=" in word or word == _WAS for word in words):
            return None
        change = cls({}, {})
        fields = change.new
        for word in words:
            if word == _WAS:
                fields = change.old
            else:
                key, _, fields[key] = word.partition("=")
        if change.old.keys() != change.new.keys():
            raise NotationError("position", f"give the same fields before and after `{_WAS}`")
        return change

    def __str__(self) -> str:
        """For example, `set p1=2r/-/0/- was p1=1r/-/0/-`."""
        old, new = ([f"{key}={value}" for key, value in side.items()] for side in self)
        return " ".join([_SET, *new, _WAS, *old] if new else [_SET])

    def applied_to(self, position: Position) -> Position:
        """Sets what was changed and leaves the rest. An impossible result raises."""
        game, _ = unpack_position(position)
        current, merged = fields_of(position), {}
        for key, new in self.new.items():
            counted = corrections_for(game).counted_parts.get(key.rstrip("0123456789"), ())
            merged[key] = _merge_field(self.old[key], new, current.get(key, ""), counted)
        return with_fields(position, merged)


def _merge_field(old: str, new: str, current: str, counted: Collection[int]) -> str:
    """A three-way merge. Where `new` and `current` changed the same count or item, `new` wins.

    `counted` holds the indexes of the field's parts that are counts by colour.
    """
    parts = [value.split("/") for value in (old, new, current)]
    if len(set(map(len, parts))) > 1:
        return new
    return "/".join(
        _merge_part(*values, counted=index in counted)
        for index, values in enumerate(zip(*parts, strict=True))
    )


def _merge_part(old: str, new: str, current: str, *, counted: bool) -> str:
    if new == old:
        return current
    if current in (old, new):
        return new
    if counted:
        groups = zip(old.split(","), new.split(","), current.split(","), strict=False)
        return ",".join(_merge_counts(*group) for group in groups)
    return ",".join(_merge_items(_items(old), _items(new), _items(current))) or "-"


def _merge_counts(old: str, new: str, current: str) -> str:
    was, wanted, counts = _counts(old), _counts(new), _counts(current)
    for letter in was | wanted:
        if was[letter] != wanted[letter]:
            counts[letter] = wanted[letter]
    return "".join(f"{count}{letter}" for letter, count in counts.items() if count) or "-"


def _counts(text: str) -> Counter[str]:
    """From `2r1g` or `rrg`."""
    counts: Counter[str] = Counter()
    for number, letter in _COUNT.findall(text):
        counts[letter] += int(number or 1)
    return counts


def _items(text: str) -> list[str]:
    return [] if text in ("", "-") else text.split(",")


def _merge_items(old: list[str], new: list[str], current: list[str]) -> list[str]:
    """The list may be a row of slots, a set of cards, or a single value such as a score."""
    removed, added = Counter(old) - Counter(new), Counter(new) - Counter(old)
    if len(old) == len(new) == len(current):
        slots = list(zip(old, new, current, strict=True))
        # A removed item that has moved to another place shows that the list is a set.
        if not any(was != now and was in removed and was in current for was, _, now in slots):
            return [now if was == wanted else wanted for was, wanted, now in slots]
    elif all(item.isdigit() for item in (*old, *new, *current)) and len(new) <= 1:
        return new  # a number that the notation leaves out when it is 0
    added -= Counter(current) - Counter(old)  # the earlier moves now bring these themselves
    items = list(current)
    for was, wanted in zip_longest(removed.elements(), added.elements()):
        place = items.index(was) if was in items else len(items)
        items[place : place + 1] = [wanted] if wanted else []
    return items


class Swap(NamedTuple):
    """A card or a noble that stands where another stood."""

    old: str
    new: str
    slot: int  # in its row, from 1


def swapped_pieces(before: Position, after: Position) -> list[Swap]:
    """Each piece that has left a row, paired with one that is new to that row."""
    old_rows, new_rows = _piece_rows(before), _piece_rows(after)
    swaps = []
    for path, old in old_rows.items():
        new = new_rows.get(path, {})
        # Slots that kept their piece are set aside first, since a card may have copies.
        departed = {slot: name for slot, name in old.items() if new.get(slot) != name}
        arrived = [name for slot, name in new.items() if old.get(slot) != name]
        for slot, name in list(departed.items()):
            if name in arrived:
                arrived.remove(departed.pop(slot))
        swaps += [
            Swap(departed[slot], name, slot) for slot, name in zip(departed, arrived, strict=False)
        ]
    return swaps


def is_same_table(before: Position, after: Position) -> bool:
    """Whether the positions are so alike that one could be a correction of the other."""
    if (before.game, before.players) != (after.game, after.players):
        return False
    old, new = _piece_counts(before), _piece_counts(after)
    # Rows of very different lengths show few swaps, so the table is also compared as a whole.
    replaced = min((old - new).total(), (new - old).total())
    return max(replaced, len(swapped_pieces(before, after))) <= MAX_SWAPS


def field_items(position: Position) -> set[tuple[str, int, str]]:
    """Each item of each field, as the field's name, the item's index and its text."""
    fields = fields_of(position)
    return {(key, *item) for key in fields for item in enumerate(fields[key].split(","))}


def _piece_counts(position: Position) -> Counter[str]:
    return Counter(name for _, _, name in _pieces_in(position.to_dict()))


def _piece_rows(position: Position) -> dict[str, dict[int, str]]:
    """For each list of pieces on the board, the name in each slot."""
    rows: dict[str, dict[int, str]] = defaultdict(dict)
    for row, slot, name in _pieces_in(position.to_dict()):
        rows[row][slot] = name
    return rows


def _pieces_in(value: object, row: str = "", slot: int = 0) -> Iterator[tuple[str, int, str]]:
    """Each piece in a board's JSON, as the path of its list, its slot from 1, and its name."""
    if isinstance(value, dict) and "name" in value:
        yield row, slot, value["name"]
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _pieces_in(item, f"{row}.{key}", slot)
    elif isinstance(value, list):
        for number, item in enumerate(value, 1):
            yield from _pieces_in(item, f"{row}.{slot}", number)
