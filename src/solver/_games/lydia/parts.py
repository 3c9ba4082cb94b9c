"""A move or a draw as data."""

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from solver._games.lydia.board import MERCHANTS, Card, Colour, Goods, Merchant, card_of, goods_of
from solver._games.lydia.pieces import COIN, CRAFTSMAN, FOUNTAIN, one
from solver._games.lydia.table import Step, Table, Variant, Verb

Action: TypeAlias = Literal[
    "draw", "keep", "swap", "place", "accept", "decline", "king",
    "influence", "convert", "buy", "develop", "stop", "take",
]  # fmt: skip
Place: TypeAlias = Literal[Colour, "fountain"]
_PLACES: tuple[Place, ...] = get_args(Place)
_NOTHING = Goods()


@dataclass(frozen=True, slots=True)
class Parts:
    action: Action
    merchant: Merchant | None = None
    place: Place | None = None  # a gate, or the fountain
    copies: Merchant | None = None  # the one that a craftsman acts as
    card: Card | None = None  # as it lies before the move
    side: int | None = None
    payment: Goods = _NOTHING
    income: Goods = _NOTHING


def parts_of(variant: Variant, table: Table, step: Step) -> Parts:
    verb, subject, detail = step
    gate = _PLACES[table.gate]
    match verb:
        case Verb.DRAW:
            return Parts("draw", MERCHANTS[subject])
        case Verb.KEEP:
            return Parts("keep", MERCHANTS[table.drawn])
        case Verb.SWAP:
            return Parts("swap", MERCHANTS[table.mover.courtyard])
        case Verb.PLACE:
            copies = MERCHANTS[detail] if table.drawn == CRAFTSMAN and subject != FOUNTAIN else None
            income = _income(variant, table, step)
            return Parts("place", MERCHANTS[table.drawn], _PLACES[subject], copies, income=income)
        case Verb.ACCEPT:
            return Parts("accept", place=gate, income=_income(variant, table, step))
        case Verb.DECLINE:
            return Parts("decline", place=gate)
        case Verb.KING:
            return Parts("king", place=_PLACES[subject])
        case Verb.INFLUENCE:
            return Parts("influence", income=_income(variant, table, step))
        case Verb.CONVERT:
            paid, coins = (goods_of(subject * one(good)) for good in (table.gate, COIN))
            return Parts("convert", place=gate, payment=paid, income=coins)
        case Verb.STOP:
            return Parts("stop")
        case Verb.TAKE:
            return Parts("take", MERCHANTS[detail], _PLACES[subject])
    card = variant.parts.cards[subject]
    paid = _NOTHING if verb is Verb.DEVELOP_FREE else goods_of(card.payments[detail])
    side = next((n for n, cards in enumerate(table.sides, 1) if cards >> subject & 1), None)
    return Parts("buy" if side else "develop", card=card_of(card), side=side, payment=paid)


def _income(variant: Variant, table: Table, step: Step) -> Goods:
    """The core works it out, with the cards' pay and the limits."""
    after = variant.unpack(variant.rules.after(variant.rules.pack(table), (step.number,)))
    return goods_of(after.seats[table.turn].goods - table.mover.goods)
