"""Makes a position from what a site says is on the table. Cards and nobles go by our names."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, cast

from solver._errors import InputError
from solver._formats.imports.documents import damaged
from solver._games.splendor.board import Board
from solver._games.splendor.cards import BY_NAME, CARDS, DECKS, NOBLE_POINTS
from solver._model.position import Position, read_position

LETTERS = "wugrky"
SLOTS = 4


class Seat(NamedTuple):
    tokens: Sequence[int]  # white to gold
    bought: Sequence[str]
    nobles: int
    reserved: Sequence[str]  # `h2` for an unknown card


def counted(counts: Iterable[int]) -> str:
    """As `2w1y`, from counts that run from white. Nothing is the empty string."""
    return "".join(f"{n}{letter}" for n, letter in zip(counts, LETTERS, strict=False) if n > 0)


def level_of(card: str) -> int:
    return int(card[1]) if card.startswith("h") else CARDS[BY_NAME[card]].level + 1


def board_of(position: Position) -> Board:
    return cast(Board, position.board)


def position_from(
    field: str,
    rows: Sequence[Sequence[str | None]],
    nobles: Sequence[str],
    seats: Sequence[Seat],
    bank: Sequence[int] | None,
    **others: object,
) -> Position:
    """`rows` begin at level 1, and `others` are fields of the notation. The bank is a check."""
    gone = [card for seat in seats for card in seat.bought]
    held = [card for seat in seats for card in seat.reserved]
    dealt = Counter(map(level_of, [*gone, *held, *(card for row in rows for card in row if card)]))
    fields = {"nobles": ",".join(nobles), "gone": ",".join(gone), **others}
    for level, (row, deck) in enumerate(zip(rows, DECKS, strict=True), 1):
        gap = "x" if dealt[level] < len(deck) else "-"
        slots = [*row, *[None] * (SLOTS - len(row))]
        fields[f"L{level}"] = ",".join(card or gap for card in slots)
    fields |= {f"p{number}": _spelled(seat) for number, seat in enumerate(seats, 1)}
    text = " ".join(f"{name}={value or '-'}" for name, value in fields.items())
    try:
        position = read_position(f"splendor {text}", None)
    except InputError as error:
        raise damaged(field, str(error)) from None
    ours = counted(board_of(position).bank.values())
    if bank is not None and counted(bank) != ours:
        fault = (
            f"the bank holds {counted(bank) or '-'}, and the players' tokens leave {ours or '-'}"
        )
        raise damaged(field, fault)
    return position


def _spelled(seat: Seat) -> str:
    cards = [CARDS[BY_NAME[name]] for name in seat.bought]
    bonuses = Counter(card.bonus for card in cards)
    points = sum(card.points for card in cards) + NOBLE_POINTS * seat.nobles
    parts = counted(seat.tokens), counted(bonuses[n] for n in range(5)), str(points)
    return "/".join(part or "-" for part in (*parts, ",".join(seat.reserved)))
