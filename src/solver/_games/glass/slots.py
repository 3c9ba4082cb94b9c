"""Pointing at a card on show: by its name, by its slot from 1, or by both as `NAME@SLOT`."""

from solver._errors import IllegalMoveError, NotationError
from solver._games.glass.cards import Contracts, Nobles
from solver._games.glass.table import shown
from solver._text import quote, whole_number


def slot_name(deck: Contracts | Nobles, row: list[int], slot: int) -> str:
    name = deck.names[row[slot]]
    return name if row.count(row[slot]) == 1 else f"{name}@{slot + 1}"


def find_slots(deck: Contracts | Nobles, row: list[int], text: str) -> list[int]:
    """The slots that the text may mean: at least one, each with a card."""
    name, at, number = (part.strip() for part in text.partition("@"))
    if not at and name.isdigit():
        name, at, number = "", "@", name
    slots = shown(row)
    if name or not at:
        faces = deck.find(name)
        slots = [slot for slot in slots if row[slot] in faces]
        if not slots:
            names = " ".join(deck.names[row[slot]] for slot in shown(row)) or "none"
            raise IllegalMoveError(
                f"the {deck.noun} {deck.names[faces[0]]} is not on show; those on show are {names}"
            )
    if not at:
        return slots
    slot = whole_number(number, "slot", 1, len(row)) - 1
    if slot not in slots:
        held = deck.names[row[slot]] if slot in shown(row) else f"no {deck.noun}"
        raise IllegalMoveError(f"slot {slot + 1} holds {held}")
    return [slot]


def ambiguous(
    deck: Contracts | Nobles, row: list[int], slots: list[int], text: str
) -> NotationError:
    choices = " or ".join(slot_name(deck, row, slot) for slot in slots)
    subject = f"{quote(text)} fits" if text else "there is"
    return NotationError(f"{subject} more than one {deck.noun}; say {choices}")
