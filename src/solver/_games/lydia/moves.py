"""Moves as data and in notation. A move is one decision."""

from typing import NamedTuple

from solver._games.lydia.pieces import CRAFTSMAN, FOUNTAIN, GATES, GOODS, MERCHANTS, covers, one
from solver._games.lydia.table import Phase, Step, Table, Variant, Verb

PAID = (Verb.BUY, Verb.DEVELOP)
ALONE = (Verb.KEEP, Verb.SWAP, Verb.ACCEPT, Verb.DECLINE, Verb.INFLUENCE, Verb.STOP)
# For messages: each phase's verbs, and what follows them.
FORMS = {
    Phase.DRAW: {Verb.DRAW: "MERCHANT"},
    Phase.SWAP: {Verb.KEEP: "", Verb.SWAP: ""},
    Phase.PLACE: {Verb.PLACE: "GATE, or place fountain"},
    Phase.TRIBUTE: {Verb.ACCEPT: "", Verb.DECLINE: ""},
    Phase.KING: {Verb.KING: "GATE"},
    Phase.BONUS: {Verb.INFLUENCE: "", Verb.DEVELOP_FREE: "CARD"},
    Phase.CONVERT: {Verb.CONVERT: "NUMBER"},
    Phase.SHOP: {Verb.BUY: "CARD", Verb.DEVELOP: "CARD", Verb.STOP: ""},
    Phase.TAKE: {Verb.TAKE: "MERCHANT"},
}


class Request(NamedTuple):
    """What a typed move asks for. A part that it leaves open is None."""

    verb: Verb
    subject: int | None = None  # a merchant, a place, a card or an amount
    extra: int | None = None  # the merchant copied, the goods given up, or the place taken from
    free: bool | None = None


def request_for(variant: Variant, table: Table, step: Step) -> Request:
    """All that can be said of a step."""
    verb, subject, detail = step
    match verb:
        case Verb.PLACE if table.drawn == CRAFTSMAN and subject != FOUNTAIN:
            return Request(verb, subject, detail)
        case Verb.BUY | Verb.DEVELOP:
            return Request(verb, subject, variant.parts.cards[subject].payments[detail])
        case Verb.CONVERT:
            return Request(verb, subject, subject * one(table.gate))
        case Verb.TAKE:
            return Request(verb, detail, subject)
    return Request(verb, subject, free=verb is Verb.DEVELOP_FREE)


def word_of(verb: Verb) -> str:
    return verb.name.lower().removesuffix("_free")


def forms(phase: Phase) -> str:
    """As `buy CARD, develop CARD, or stop`."""
    *head, last = (f"{word_of(verb)} {rest}".rstrip() for verb, rest in FORMS[phase].items())
    return ", ".join([*head, f"or {last}" if head else last])


def spell_step(variant: Variant, table: Table, step: Step) -> str:
    return f"{word_of(step.verb)} {operand(variant, table, step)}".rstrip()


def operand(variant: Variant, table: Table, step: Step) -> str:
    """What follows the verb."""
    verb, subject, detail = step
    match verb:
        case Verb.DRAW:
            return MERCHANTS.letters[subject]
        case Verb.PLACE if subject == FOUNTAIN:
            return "fountain"
        case Verb.PLACE if table.drawn == CRAFTSMAN:
            return f"{GATES.letters[subject]} copy {MERCHANTS.letters[detail]}"
        case Verb.PLACE | Verb.KING:
            return GATES.letters[subject]
        case Verb.CONVERT:
            return str(subject)
        case Verb.BUY | Verb.DEVELOP | Verb.DEVELOP_FREE:
            card = variant.parts.cards[subject]
            payment = f" pay {GOODS.counted(card.payments[detail])}"
            return card.name + payment * spends_extra(variant, table, step)
        case Verb.TAKE:
            source = "" if subject == FOUNTAIN else f" from {GATES.letters[subject]}"
            return MERCHANTS.letters[detail] + source
    return ""


def spends_extra(variant: Variant, table: Table, step: Step) -> bool:
    """Whether the mover has a payment with fewer coins, which goes without saying."""
    cheaper = variant.parts.cards[step.subject].payments[: step.detail] if step.verb in PAID else ()
    return any(covers(table.mover.goods, paid) for paid in cheaper)
