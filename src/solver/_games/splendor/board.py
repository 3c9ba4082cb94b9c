"""Everything that a drawn board shows, ready for JSON. Needs are those of the seat to move."""

from typing import Any

from solver._core.games.splendor import EMPTY, HIDDEN, WAITING
from solver._games.splendor.cards import CARDS, NAMES, NOBLE_POINTS, NOBLES, card_words
from solver._games.splendor.gems import LETTERS, Gems, counted, counts, lacking, total
from solver._games.splendor.table import (
    TOKEN_LIMIT,
    UNKNOWN_CARD,
    Seat,
    Table,
    Variant,
    slot_label,
)

Board = dict[str, Any]


def board_of(
    variant: Variant, table: Table, winners: list[int] | None, last_round: bool
) -> dict[str, Any]:
    return {
        "game": "splendor",
        "turn": table.turn + 1,
        "waiting": WAITING in table.market and winners is None,
        "winners": winners,
        "last_round": last_round,
        "target": variant.target,
        "rules": variant.options,
        "token_limit": TOKEN_LIMIT,
        "bank": _gems(table.bank),
        "nobles": [_noble(variant.nobles[place], table.mover) for place in table.nobles],
        "decks_exact": table.unlisted <= 0,
        "rows": [_row(table, level) for level in (2, 1, 0)],
        "seats": [_seat(table, number) for number in range(len(table.seats))],
    }


def catalogue() -> dict[str, Any]:
    nobody = Seat(0, 0, 0, ())
    return {
        "cards": [_card(card, nobody) for card in range(len(CARDS))],
        "nobles": [_noble(noble, nobody) for noble in NOBLES],
    }


def _gems(gems: Gems) -> dict[str, int]:
    """By letter, with absent colours left out."""
    return {letter: count for letter, count in zip(LETTERS, counts(gems), strict=True) if count}


def _noble(noble: Gems, mover: Seat) -> dict[str, Any]:
    missing = lacking(noble, mover.bonuses)
    return {
        "name": counted(noble),
        "cost": _gems(noble),
        "points": NOBLE_POINTS,
        "missing": _gems(missing),
        "short": total(missing),
    }


def _card(card: int, buyer: Seat) -> dict[str, Any]:
    level, bonus, points, cost = CARDS[card]
    return {
        "name": NAMES[card],
        "words": card_words(card),
        "level": level + 1,
        "bonus": LETTERS[bonus],
        "points": points,
        "cost": _gems(cost),
        "price": _gems(buyer.price(card)),  # after bonuses
        "missing": _gems(buyer.missing(card)),  # after tokens too, but before gold
        "short": buyer.short(card),  # after gold
        "payment": _gems(buyer.payment(card)),  # with the least gold
        "affordable": buyer.short(card) == 0,
    }


def _row(table: Table, level: int) -> dict[str, Any]:
    """A slot without a card has no name."""
    cards = [
        {"label": slot_label(slot), "waiting": card == WAITING}
        | ({"name": None} if card in (EMPTY, WAITING) else _card(card, table.mover))
        for slot, card in enumerate(table.row(level), 4 * level)
    ]
    return {"level": level + 1, "deck": table.stock(level), "cards": cards}


def _seat(table: Table, number: int) -> dict[str, Any]:
    """A reserved card is priced for its owner. An unknown one has a level and no name."""
    seat = table.seats[number]
    reserved = [
        {"label": slot_label(slot) if number == table.turn else None, "hidden": held >= HIDDEN}
        | (
            _card(held % HIDDEN, seat)
            if held < UNKNOWN_CARD
            else {"name": None, "level": held - UNKNOWN_CARD + 1}
        )
        for slot, held in enumerate(seat.reserved, 12)
    ]
    return {
        "seat": number + 1,
        "points": seat.points,
        "tokens": _gems(seat.tokens),
        "token_count": total(seat.tokens),
        "bonuses": _gems(seat.bonuses),
        "card_count": total(seat.bonuses),
        "reserved": reserved,
    }
