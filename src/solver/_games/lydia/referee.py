"""Reads what a typed move asks for, and finds it among the moves that the core lists."""

import re

from solver._errors import NotationError
from solver._games.lydia.moves import ALONE, PAID, Request, forms, request_for, word_of
from solver._games.lydia.notation import read_card
from solver._games.lydia.pieces import FOUNTAIN, GATES, GOODS, MERCHANTS, total
from solver._games.lydia.refusals import refuse, refuse_out_of_phase
from solver._games.lydia.table import Phase, Step, Variant, Verb
from solver._games.notation import RefusalError, within
from solver._text import listing, quote, suggestion, whole_number

_VERBS: dict[str, Verb] = {word_of(verb): verb for verb in Verb if verb is not Verb.DEVELOP_FREE}
_SYNONYMS = {
    **{"put": "place", "gate": "place", "advance": "influence", "upgrade": "develop"},
    **{"done": "stop", "pass": "stop", "drew": "draw", "croesus": "king"},
}
VERB_WORDS = _VERBS | {word: _VERBS[meaning] for word, meaning in _SYNONYMS.items()}
_FILLER = re.compile(r"(?<!\S)(?:the|an?|at|to|gate|merchant)(?!\S)")


def split_line(line: str) -> list[str]:
    pieces = re.split(r"(?<!\S)(?=(?:draw|drew)(?!\S))", line)
    return [text for piece in pieces if (text := piece.strip(" ,;."))] or [line]


def read_step(variant: Variant, state: bytes, text: str) -> Step:
    table, word = variant.unpack(state), text.partition(" ")[0]
    verb, subject, *_ = request = read_request(variant, state, text)
    if subject is None and verb in (*PAID, Verb.DEVELOP_FREE):
        raise NotationError(word, "name the card")
    if subject is None and verb not in ALONE:
        raise NotationError(word, f"something is missing; the form is {forms(table.phase)}")
    steps = matching(variant, state, request)
    if not steps:
        refuse(variant, table, request)
    if len(steps) > 1 and verb is Verb.PLACE:
        choices = listing((MERCHANTS.letters[step.detail] for step in steps), "or")
        raise NotationError(word, f"say which merchant the craftsman copies: add copy {choices}")
    if len(steps) > 1 and verb is Verb.TAKE:
        choices = listing((GATES.letters[step.subject] for step in steps), "or")
        raise NotationError(word, f"the fountain is empty, so name the gate: add from {choices}")
    return min(steps)  # the payment with the fewest coins


def matching(variant: Variant, state: bytes, request: Request) -> list[Step]:
    """The legal steps that agree with every part that is asked for."""
    table = variant.unpack(state)

    def agrees(step: Step) -> bool:
        parts = zip(request, request_for(variant, table, step), strict=True)
        return all(asked in (None, part) for asked, part in parts)

    return list(filter(agrees, variant.legal(state)))


def read_request(variant: Variant, state: bytes, text: str) -> Request:
    table, legal = variant.unpack(state), variant.legal(state)
    if not legal:
        raise RefusalError("move", "the game is over")
    word, _, rest = ("place fountain" if text == "fountain" else text).partition(" ")
    verb = VERB_WORDS.get(word)
    if verb is None:
        hint = suggestion(word, _VERBS) or f"; the choice now is {forms(table.phase)}"
        raise NotationError("move", f"no move starts with {quote(word)}{hint}")
    if later := [each for each in rest.split()[1:] if each in _VERBS and each != "influence"]:
        raise NotationError("move", f"a move is one decision, so give {quote(later[0])} on its own")
    if verb is Verb.DEVELOP and table.phase is Phase.BONUS:
        verb = Verb.DEVELOP_FREE
    if all(step.verb is not verb for step in legal):
        refuse_out_of_phase(table, verb, word)
    with within(word):
        if verb in (*PAID, Verb.DEVELOP_FREE):
            return _read_card_request(variant, verb, rest)
        return _read_rest(verb, " ".join(_FILLER.sub("", rest).split()), legal)


def _read_card_request(variant: Variant, verb: Verb, text: str) -> Request:
    name, pay, payment = text.removesuffix(" free").partition(" pay ")
    card = read_card(variant.parts, name.rstrip(",")) if name else None
    return Request(verb, card, GOODS.read(payment) if pay else None, text.endswith(" free") or None)


def _read_rest(verb: Verb, text: str, legal: list[Step]) -> Request:
    if not text or (verb, text) == (Verb.INFLUENCE, "influence"):
        return Request(verb)
    match verb:
        case Verb.DRAW:
            return Request(verb, MERCHANTS.read_one(text))
        case Verb.KING:
            return Request(verb, GATES.read_one(text))
        case Verb.PLACE:
            place, *copy = re.split(r",? (?:copy|copying|as) ", text, maxsplit=1)
            return Request(verb, _read_place(place), MERCHANTS.read_one(copy[0]) if copy else None)
        case Verb.TAKE:
            name, _, source = text.partition(" from ")
            return Request(verb, MERCHANTS.read_one(name), _read_place(source) if source else None)
        case Verb.CONVERT if text == "all":
            return Request(verb, max(legal).subject)
        case Verb.CONVERT if text.isdigit():
            return Request(verb, whole_number(text, "amount", 0, 99))
        case Verb.CONVERT:
            return Request(verb, total(goods := GOODS.read(text)), goods)
    raise NotationError(f"nothing follows this word, but here is {quote(text)}")


def _read_place(text: str) -> int:
    return FOUNTAIN if text in ("fountain", "f") else GATES.read_one(text)
