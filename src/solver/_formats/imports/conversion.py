"""Converts a site's data to ours: its JSON to checked types, its table to a position and tags.

`field` is the field that an error names: `page` or `document`.
"""

import json
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar, cast

import msgspec

from solver._errors import InputError
from solver._games.splendor.cards import CARDS_BY_NAME, DECKS, NOBLE_POINTS
from solver._games.splendor.gems import COLOURS
from solver._model.position import Position, read_position
from solver._text import uncoloured
from solver.splendor import Board

HOW_TO_SAVE = (
    "open the finished game's replay in a browser, let it load, and save the page (Ctrl+S) as "
    '"Webpage, Complete"'
)
GEM_LETTERS = "wugrky"
SLOTS_PER_ROW = 4
MAX_NAME_LENGTH = 60
_ZERO_WIDTH_JOINERS = "\u200c\u200d"  # not printable, but Persian and emoji are spelled with them

# Sites write an empty map as `[]`. Dropping it, and null, lets the field's default apply.
_DECODER = json.JSONDecoder(
    object_pairs_hook=lambda pairs: {key: value for key, value in pairs if value not in (None, [])}
)

T = TypeVar("T")


def json_at(text: str, start: int, field: str) -> Any:
    """The JSON value that begins at an index of the text. Whatever follows it is ignored."""
    try:
        return _DECODER.raw_decode(text, start)[0]
    except (ValueError, RecursionError):
        raise InputError(field, "the game's data is cut off or damaged; save it again") from None


def convert(value: object, kind: type[T], field: str) -> T:
    """Checks decoded JSON against a type. Sites often write a number as a string."""
    try:
        return msgspec.convert(value, kind, strict=False)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise data_error(field, ascii(str(error))[1:-1][:200]) from None


def data_error(field: str, fault: str) -> InputError:
    return InputError(
        field,
        f"the game's data does not add up ({fault}); save it again, "
        "and if that does not help, the site has changed its format",
    )


def name_tags(names: Iterable[str]) -> dict[str, str]:
    """The tags `p1`, `p2`, ... for the players' names, made safe to print and to save."""
    return {f"p{seat}": name for seat, name in enumerate(map(_safe_name, names), 1) if name}


def _safe_name(name: str) -> str:
    name = unicodedata.normalize("NFC", uncoloured(name))
    kept = "".join(c for c in name if c.isprintable() or c.isspace() or c in _ZERO_WIDTH_JOINERS)
    # A plain # would start a comment. The full-width one matches it when names are compared.
    return " ".join(kept.replace("#", "\uff03").split())[:MAX_NAME_LENGTH].rstrip()


class Holdings(NamedTuple):
    """What one player has. Cards have our names, such as `3w7k`."""

    tokens: Sequence[int]  # white to gold
    bought: Sequence[str]
    nobles: int
    reserved: Sequence[str]  # an unknown card of level 2 is `h2`
    blind: Collection[str] = ()  # the known reserved cards that rivals have not seen

    @property
    def points(self) -> int:
        return sum(CARDS_BY_NAME[card].points for card in self.bought) + NOBLE_POINTS * self.nobles

    def notation(self) -> str:
        """The value of a position's field `p1`: tokens/bonuses/points/reserved cards."""
        bonuses = Counter[str](CARDS_BY_NAME[card].bonus for card in self.bought)
        parts = (
            gems_text(self.tokens),
            gems_text(bonuses[colour] for colour in COLOURS),
            str(self.points),
            ",".join(f"h{card}" if card in self.blind else card for card in self.reserved),
        )
        return "/".join(part or "-" for part in parts)


def gems_text(counts: Iterable[int]) -> str:
    """Counts from white to gold in our notation, such as `2w1y`. No gems give an empty string."""
    return "".join(f"{n}{letter}" for n, letter in zip(counts, GEM_LETTERS, strict=False) if n > 0)


def level_of(card: str) -> int:
    """The level, from 1, of a named card or an unknown one such as `h2`."""
    return int(card[1]) if card.startswith("h") else CARDS_BY_NAME[card].level


def board_of(position: Position) -> Board:
    return cast(Board, position.board)


def build_position(
    field: str,
    rows: Sequence[Sequence[str | None]],
    nobles: Sequence[str],
    players: Sequence[Holdings],
    bank: Sequence[int] | None,
    **other_fields: object,
) -> Position:
    """The position with these market rows, level 1 first, and other fields of the notation.

    A position's bank follows from the players' tokens, so `bank` is only checked against it.
    """
    bought = [card for player in players for card in player.bought]
    reserved = [card for player in players for card in player.reserved]
    face_up = [card for row in rows for card in row if card]
    dealt = Counter(map(level_of, [*bought, *reserved, *face_up]))
    fields = {"nobles": ",".join(nobles), "gone": ",".join(bought), **other_fields}
    for level, (row, deck) in enumerate(zip(rows, DECKS, strict=True), 1):
        empty_slot = "x" if dealt[level] < len(deck) else "-"  # `x` waits for a draw
        slots = [*row, *[None] * (SLOTS_PER_ROW - len(row))]
        fields[f"L{level}"] = ",".join(card or empty_slot for card in slots)
    fields |= {f"p{seat}": player.notation() for seat, player in enumerate(players, 1)}
    text = " ".join(f"{name}={value or '-'}" for name, value in fields.items())
    try:
        position = read_position(f"splendor {text}", None)
    except InputError as error:
        raise data_error(field, str(error)) from None
    ours = gems_text(board_of(position).bank.values()) or "-"
    if bank is not None and (theirs := gems_text(bank) or "-") != ours:
        raise data_error(field, f"the bank holds {theirs}, and the players' tokens leave {ours}")
    return position
