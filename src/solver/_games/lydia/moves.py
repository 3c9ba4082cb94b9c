"""Moves as text. A move is one decision, and an illegal one is answered with its rule."""

import re

from solver._errors import IllegalMoveError, NotationError
from solver._games.lydia.notation import read_card
from solver._games.lydia.pieces import (
    COIN,
    COIN_CAP,
    COLOURS,
    CRAFTSMAN,
    FOUNTAIN,
    GATES,
    GOODS,
    MERCHANTS,
    count,
    covers,
    goods_words,
    merchant_words,
    place_words,
    spread,
)
from solver._games.lydia.table import Phase, Step, Table, Variant, Verb
from solver._games.lydia.words import task_words
from solver.text import listing, plural, quote, suggestion, whole_number

_VERBS: dict[str, Verb] = {
    verb.name.lower(): verb for verb in Verb if verb is not Verb.DEVELOP_FREE
}
_SYNONYMS = {
    **{"put": "place", "gate": "place", "advance": "influence", "upgrade": "develop"},
    **{"done": "stop", "pass": "stop", "drew": "draw", "croesus": "king"},
}
VERB_WORDS = _VERBS | {word: _VERBS[meaning] for word, meaning in _SYNONYMS.items()}
_FILLER = re.compile(r"(?<!\S)(?:the|an?|at|to|gate|merchant)(?!\S)")
_FORMS = {
    Phase.DRAW: "draw MERCHANT",
    Phase.SWAP: "keep, or swap",
    Phase.PLACE: "place GATE, or place fountain",
    Phase.TRIBUTE: "accept, or decline",
    Phase.KING: "king GATE",
    Phase.BONUS: "influence, or develop CARD",
    Phase.CONVERT: "convert NUMBER",
    Phase.SHOP: "buy CARD, develop CARD, or stop",
    Phase.TAKE: "take MERCHANT",
}


def spell_step(variant: Variant, table: Table, step: Step) -> str:
    verb, subject, detail = step
    word = verb.name.lower().removesuffix("_free")
    match verb:
        case Verb.DRAW:
            return f"draw {MERCHANTS.letters[subject]}"
        case Verb.PLACE if subject == FOUNTAIN:
            return "place fountain"
        case Verb.PLACE if table.drawn == CRAFTSMAN:
            return f"place {GATES.letters[subject]} copy {MERCHANTS.letters[detail]}"
        case Verb.PLACE | Verb.KING:
            return f"{word} {GATES.letters[subject]}"
        case Verb.CONVERT:
            return f"convert {subject}"
        case Verb.BUY | Verb.DEVELOP if detail != _thriftiest(variant, table, subject):
            card = variant.parts.cards[subject]
            return f"{word} {card.name} pay {GOODS.counted(card.payments[detail])}"
        case Verb.BUY | Verb.DEVELOP | Verb.DEVELOP_FREE:
            return f"{word} {variant.parts.cards[subject].name}"
        case Verb.TAKE:
            source = "" if subject == FOUNTAIN else f" from {GATES.letters[subject]}"
            return f"take {MERCHANTS.letters[detail]}{source}"
    return word


def split_line(line: str) -> list[str]:
    pieces = re.split(r"(?<!\S)(?=(?:draw|drew)(?!\S))", line)
    return [text for piece in pieces if (text := piece.strip(" ,;."))] or [line]


def read_step(variant: Variant, state: bytes, text: str) -> Step:
    table = variant.unpack(state)
    if table.phase is Phase.OVER:
        raise IllegalMoveError("the game is over")
    word, _, rest = ("place fountain" if text == "fountain" else text).partition(" ")
    verb = VERB_WORDS.get(word)
    if verb is None:
        hint = suggestion(word, _VERBS) or f"; the choice now is {_FORMS[table.phase]}"
        raise NotationError("move", f"no move starts with {quote(word)}{hint}")
    if later := [each for each in rest.split()[1:] if each in _VERBS and each != "influence"]:
        raise NotationError("move", f"a move is one decision, so give {quote(later[0])} on its own")
    if verb is Verb.DEVELOP and table.phase is Phase.BONUS:
        verb = Verb.DEVELOP_FREE
    if verb.name.lower().removesuffix("_free") not in re.findall("[a-z]+", _FORMS[table.phase]):
        raise IllegalMoveError(f"cannot {word} now: {task_words(table)} ({_FORMS[table.phase]})")
    try:
        return _read_rest(variant, table, verb, rest)
    except NotationError as error:
        raise error.within(word) from None


def _read_rest(variant: Variant, table: Table, verb: Verb, rest: str) -> Step:
    if verb in (Verb.BUY, Verb.DEVELOP, Verb.DEVELOP_FREE):
        return _read_card_step(variant, table, verb, rest)
    rest = " ".join(_FILLER.sub("", rest).split())
    readers = {
        Verb.DRAW: _read_draw,
        Verb.PLACE: _read_place,
        Verb.KING: _read_king,
        Verb.CONVERT: _read_convert,
        Verb.TAKE: _read_take,
    }
    if verb in readers:
        if not rest:
            raise NotationError(f"something is missing; the form is {_FORMS[table.phase]}")
        return readers[verb](table, rest)
    if rest and (verb, rest) != (Verb.INFLUENCE, "influence"):
        raise NotationError(f"nothing follows this word, but here is {quote(rest)}")
    if verb is Verb.INFLUENCE and table.mover.influence == len(variant.parts.track) - 1:
        raise IllegalMoveError("cannot gain influence at the top of the track: develop a card")
    return Step(verb)


def _read_where(text: str) -> int:
    return FOUNTAIN if text in ("fountain", "f") else GATES.read_one(text)


def _read_draw(table: Table, text: str) -> Step:
    merchant, bag = MERCHANTS.read_one(text), table.mover.bag
    if not count(bag, merchant):
        raise IllegalMoveError(
            f"cannot draw a {merchant_words(merchant)}: "
            f"the bag of p{table.turn + 1} holds {MERCHANTS.repeated(bag)}"
        )
    return Step(Verb.DRAW, merchant)


def _read_place(table: Table, text: str) -> Step:
    place, *copy = re.split(r",? (?:copy|copying|as) ", text, maxsplit=1)
    where = _read_where(place)
    if table.drawn != CRAFTSMAN or where == FOUNTAIN:
        if copy:
            raise IllegalMoveError("cannot copy: only a craftsman copies, and only at a gate")
        return Step(Verb.PLACE, where, table.drawn)
    there = spread(table.places[where])
    if not there:
        raise IllegalMoveError(
            f"a craftsman must copy a merchant, and {place_words(where)} is empty"
        )
    choices = listing((MERCHANTS.letters[merchant] for merchant in there), "or")
    if not copy and len(there) > 1:
        raise NotationError(f"say which merchant the craftsman copies: add copy {choices}")
    copied = MERCHANTS.read_one(copy[0]) if copy else there[0]
    if copied not in there:
        raise IllegalMoveError(
            f"cannot copy a {merchant_words(copied)}: {place_words(where)} offers {choices}"
        )
    return Step(Verb.PLACE, where, copied)


def _read_king(table: Table, text: str) -> Step:
    if (gate := GATES.read_one(text)) == table.king:
        raise IllegalMoveError(f"the king must leave {place_words(gate)} for another")
    return Step(Verb.KING, gate)


def _read_convert(table: Table, text: str) -> Step:
    colour, goods = COLOURS[table.gate], table.mover.goods
    held, space = count(goods, table.gate), COIN_CAP - count(goods, COIN)
    if text == "all":
        return Step(Verb.CONVERT, min(held, space))
    if text.isdigit():
        amount = whole_number(text, "amount", 0, 99)
    elif set(offered := spread(GOODS.read(text))) <= {table.gate}:
        amount = len(offered)
    else:
        raise IllegalMoveError(f"at {place_words(table.gate)} only {colour} becomes coins")
    if amount > held:
        raise IllegalMoveError(f"cannot convert {amount} {colour}: p{table.turn + 1} has {held}")
    if amount > space:
        raise IllegalMoveError(
            f"cannot convert {amount} {colour}: a player holds {COIN_CAP} coins at most, "
            f"so there is room for {space}"
        )
    return Step(Verb.CONVERT, amount)


def _read_take(table: Table, text: str) -> Step:
    name, _, source = text.partition(" from ")
    merchant, fountain = MERCHANTS.read_one(name), table.places[FOUNTAIN]
    gates = [gate for gate in range(FOUNTAIN) if count(table.places[gate], merchant)]
    if not source and not fountain and len(gates) > 1:
        choices = listing((GATES.letters[gate] for gate in gates), "or")
        raise NotationError(f"the fountain is empty, so name the gate: add from {choices}")
    where = _read_where(source) if source else FOUNTAIN if fountain or not gates else gates[0]
    if where != FOUNTAIN and fountain:
        raise IllegalMoveError("cannot take from a gate while the fountain has a merchant")
    if not count(table.places[where], merchant):
        paired = where == FOUNTAIN and any(count(table.places[g], merchant) > 1 for g in gates)
        raise IllegalMoveError(
            f"cannot take a {merchant_words(merchant)}: {place_words(where)} has "
            + (MERCHANTS.repeated(table.places[where]) if table.places[where] else "nobody")
            + ("; the pair leaves its gate afterwards, unless rules=pairs-first" if paired else "")
        )
    return Step(Verb.TAKE, where, merchant)


def _thriftiest(variant: Variant, table: Table, number: int) -> int | None:
    """The mover's payment with the fewest coins."""
    ways = enumerate(variant.parts.cards[number].payments)
    return next((way for way, paid in ways if covers(table.mover.goods, paid)), None)


def _read_card_step(variant: Variant, table: Table, verb: Verb, text: str) -> Step:
    name, pay, payment = text.removesuffix(" free").partition(" pay ")
    if not name:
        raise NotationError("name the card")
    number = read_card(variant.parts, name.rstrip(","))
    card, goods = variant.parts.cards[number], table.mover.goods
    refusal = f"cannot {'buy' if verb is Verb.BUY else 'develop'} {card.name}"
    if obstacle := _obstacle(variant, table, verb, number):
        raise IllegalMoveError(f"{refusal}: {obstacle}")
    if verb is Verb.DEVELOP_FREE:
        if pay:
            raise IllegalMoveError(f"{refusal} for a payment: a bonus develops it free")
        return Step(verb, number)
    if text.endswith(" free"):
        raise IllegalMoveError(f"{refusal} free: at the fountain it costs {goods_words(card.cost)}")
    means = f"p{table.turn + 1} has {goods_words(goods)}"
    way = _thriftiest(variant, table, number)
    if way is None:
        raise IllegalMoveError(f"{refusal}: it costs {goods_words(card.cost)}, and {means}")
    if not pay:
        return Step(verb, number, way)
    paid = GOODS.read(payment)
    if paid not in card.payments:
        raise IllegalMoveError(
            f"{refusal} for {goods_words(paid)}: it costs {goods_words(card.cost)}; "
            "a coin replaces any one resource, and nothing replaces a coin"
        )
    if not covers(goods, paid):
        raise IllegalMoveError(f"{refusal} for {goods_words(paid)}: {means}")
    return Step(verb, number, card.payments.index(paid))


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
