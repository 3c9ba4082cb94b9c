"""All that a drawn board shows. Seats and slots count from 1; amounts are keyed by letter."""

from typing import Any

from solver._core.games.glass import EMPTY, SOLO_TURNS
from solver._games.glass.slots import slot_name
from solver._games.glass.sorts import Counts, Sorts
from solver._games.glass.table import WORKERS, Phase, Seat, Table
from solver._games.glass.variant import Variant
from solver._games.glass.words import task

Board = dict[str, Any]


def board_of(variant: Variant, table: Table) -> dict[str, Any]:
    parts, progress = variant.parts, table.progress
    solo = len(table.seats) == 1
    dice = _amounts(parts.materials, progress.dice)
    return {
        "materials": [sort._asdict() for sort in parts.materials.each],
        "kinds": [sort._asdict() for sort in parts.kinds.each],
        "die": [parts.materials.each[material].letter for material in parts.die],
        "target": variant.target,
        "spend": variant.spend,
        "round": min(table.round + 1, SOLO_TURNS) if solo else None,
        "rounds": SOLO_TURNS if solo else None,
        "turn": table.turn + 1,
        "phase": "drawing" if table.drawing else Phase(progress.phase).name.lower(),
        "task": task(variant, table),
        "dice": [letter for letter, count in dice.items() for _ in range(count)],
        "dice_in_hand": progress.in_hand,
        "owes": progress.owed,
        "nobles": [_noble(variant, table, slot) for slot in range(len(table.nobles))],
        "contracts": [_contract(variant, table, slot) for slot in range(len(table.contracts))],
        "decks": {
            "nobles": len(table.noble_deck),
            "bribed": len(table.bribed),
            "contracts": len(table.contract_deck),
        },
        "seats": [_seat(variant, seat) for seat in table.seats],
    }


def _amounts(sorts: Sorts, counts: Counts) -> dict[str, int]:
    return {sort.letter: count for sort, count in zip(sorts.each, counts, strict=True) if count}


def _blank(slot: int, face: int) -> dict[str, Any]:
    return {"slot": slot + 1, "state": "empty" if face == EMPTY else "waiting"}


def _noble(variant: Variant, table: Table, slot: int) -> dict[str, Any]:
    nobles, face = variant.parts.nobles, table.nobles[slot]
    if face not in nobles.faces:
        return _blank(slot, face)
    need, fame = nobles.faces[face]
    return {
        "slot": slot + 1,
        "state": "shown",
        "name": slot_name(nobles, table.nobles, slot),  # as moves spell it
        "words": nobles.words(face),
        "need": _amounts(nobles.asks, need),
        "fame": fame,
        "bribe": 2 * fame,
    }


def _contract(variant: Variant, table: Table, slot: int) -> dict[str, Any]:
    contracts, face = variant.parts.contracts, table.contracts[slot]
    if face not in contracts.faces:
        return _blank(slot, face)
    cost, gain = contracts.faces[face]
    return {
        "slot": slot + 1,
        "state": "shown",
        "name": slot_name(contracts, table.contracts, slot),
        "words": contracts.words(face),
        "cost": _amounts(contracts.asks, cost),
        "gain": _amounts(variant.parts.kinds, gain),
        "bidders": [seat + 1 for seat in table.bidders(slot)],
    }


def _seat(variant: Variant, seat: Seat) -> dict[str, Any]:
    return {
        "materials": _amounts(variant.parts.materials, seat.materials),
        "experience": _amounts(variant.parts.kinds, seat.experience),
        "fame": seat.fame,
        "bids": [slot + 1 for slot in seat.bids],
        "free_workers": WORKERS - len(seat.bids),
    }
