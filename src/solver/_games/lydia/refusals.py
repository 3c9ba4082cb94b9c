"""Words the rule that a move breaks. It is asked only about those that the core does not list."""

from collections.abc import Iterator
from typing import NoReturn

from solver._games.lydia import pieces
from solver._games.lydia.moves import FORMS, Request, forms, word_of
from solver._games.lydia.pieces import FOUNTAIN, MERCHANTS, count, goods_words, place_words
from solver._games.lydia.table import Table, Variant, Verb
from solver._games.lydia.words import task_words
from solver._games.notation import NO_REASON, RefusalError
from solver._text import listing, plural


def refuse_out_of_phase(table: Table, verb: Verb, word: str) -> None:
    if verb not in FORMS[table.phase]:
        raise RefusalError("move", f"cannot {word} now: {task_words(table)} ({forms(table.phase)})")


def refuse(variant: Variant, table: Table, request: Request) -> NoReturn:
    raise RefusalError(word_of(request.verb), next(_reasons(variant, table, request), NO_REASON))


def _reasons(variant: Variant, table: Table, request: Request) -> Iterator[str]:
    mover, subject = table.mover, request.subject or 0
    match request.verb:
        case Verb.DRAW if not count(mover.bag, subject):
            bag = f"the bag of p{table.turn + 1} holds {MERCHANTS.repeated(mover.bag)}"
            yield f"cannot draw a {pieces.merchant_words(subject)}: {bag}"
        case Verb.KING if subject == table.king:
            yield f"the king must leave {place_words(subject)} for another"
        case Verb.INFLUENCE if mover.influence == len(variant.parts.track) - 1:
            yield "cannot gain influence at the top of the track: develop a card"
        case Verb.PLACE:
            yield from _place(table, subject, request.extra)
        case Verb.CONVERT:
            yield from _convert(table, subject, request.extra)
        case Verb.TAKE:
            yield from _take(table, subject, FOUNTAIN if request.extra is None else request.extra)
        case Verb.BUY | Verb.DEVELOP | Verb.DEVELOP_FREE:
            refusal = f"cannot {word_of(request.verb)} {variant.parts.cards[subject].name}"
            if obstacle := _obstacle(variant, table, request.verb, subject):
                yield f"{refusal}: {obstacle}"
            yield from (refusal + rest for rest in _payment(variant, table, request, subject))


def _place(table: Table, where: int, copied: int | None) -> Iterator[str]:
    there = pieces.spread(table.places[where])
    if table.drawn != pieces.CRAFTSMAN or where == FOUNTAIN:
        if copied is not None:
            yield "cannot copy: only a craftsman copies, and only at a gate"
    elif not there:
        yield f"a craftsman must copy a merchant, and {place_words(where)} is empty"
    elif copied is not None and copied not in there:
        choices = listing((MERCHANTS.letters[merchant] for merchant in there), "or")
        offers = f"{place_words(where)} offers {choices}"
        yield f"cannot copy a {pieces.merchant_words(copied)}: {offers}"


def _convert(table: Table, amount: int, offered: int | None) -> Iterator[str]:
    colour, goods, cap = pieces.COLOURS[table.gate], table.mover.goods, pieces.COIN_CAP
    if offered not in (None, amount * pieces.one(table.gate)):
        yield f"at {place_words(table.gate)} only {colour} becomes coins"
    if amount > (held := count(goods, table.gate)):
        yield f"cannot convert {amount} {colour}: p{table.turn + 1} has {held}"
    if amount > (space := cap - count(goods, pieces.COIN)):
        rule = f"a player holds {cap} coins at most, so there is room for {space}"
        yield f"cannot convert {amount} {colour}: {rule}"


def _take(table: Table, merchant: int, where: int) -> Iterator[str]:
    if where != FOUNTAIN and table.places[FOUNTAIN]:
        yield "cannot take from a gate while the fountain has a merchant"
    if not count(there := table.places[where], merchant):
        paired = where == FOUNTAIN and any(count(place, merchant) > 1 for place in table.places)
        yield (
            f"cannot take a {pieces.merchant_words(merchant)}: {place_words(where)} has "
            + (MERCHANTS.repeated(there) if there else "nobody")
            + "; the pair leaves its gate afterwards, unless rules=pairs-first" * paired
        )


def _payment(variant: Variant, table: Table, request: Request, number: int) -> Iterator[str]:
    card, goods, paid = variant.parts.cards[number], table.mover.goods, request.extra
    cost, means = goods_words(card.cost), f"p{table.turn + 1} has {goods_words(goods)}"
    if request.verb is Verb.DEVELOP_FREE:
        if paid is not None:
            yield " for a payment: a bonus develops it free"
    elif request.free:
        yield f" free: at the fountain it costs {cost}"
    elif not any(pieces.covers(goods, way) for way in card.payments):
        yield f": it costs {cost}, and {means}"
    elif paid is not None and paid not in card.payments:
        rule = "a coin replaces any one resource, and nothing replaces a coin"
        yield f" for {goods_words(paid)}: it costs {cost}; {rule}"
    elif paid is not None and not pieces.covers(goods, paid):
        yield f" for {goods_words(paid)}: {means}"


def _obstacle(variant: Variant, table: Table, verb: Verb, number: int) -> str:
    """What forbids buying or developing the card, whatever is paid."""
    mover, who = table.mover, f"p{table.turn + 1}"
    if verb is not Verb.BUY:
        if not mover.cards >> number & 1:
            return f"{who} does not own it"
        return "it is developed already" if mover.developed >> number & 1 else ""
    side = next((n for n, cards in enumerate(table.sides, 1) if cards >> number & 1), None)
    if side is None:
        return "it is not in the market"
    if table.side not in (0, side):
        return f"it lies on side {side}, and this turn's purchases all come from side {table.side}"
    if mover.cards.bit_count() >= (limit := variant.parts.track[mover.influence].limit):
        return f"influence {mover.influence} allows {plural(limit, 'card')}, with the start card"
    return ""
