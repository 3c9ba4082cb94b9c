"""Spells and reads the moves of Lions of Lydia. A move is one decision, so a turn has several.

A text is accepted exactly when it matches a move that the core lists. The rules at the end of this
module only word the refusal.
"""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple, get_args

from solver._core.games.lydia import rules as core
from solver._errors import NotationError, RefusalError
from solver._games.game import Steps
from solver._games.lydia.board import (
    Board,
    Card,
    Goods,
    Merchant,
    Phase,
    king_of,
    merchants_at,
    mover_of,
)
from solver._games.lydia.game import Lydia
from solver._games.lydia.parts import NO_GOODS, Action, Parts, Place
from solver._games.lydia.pieces import (
    GATE_ALPHABET,
    LETTERS,
    MERCHANT_ALPHABET,
    goods_words,
    merchant_words,
    place_words,
    read_goods,
    spell_goods,
)
from solver._games.notation import UNEXPLAINED_REFUSAL, within
from solver._text import listing, plural, quote, suggestion, whole_number

# Each phase's actions, and what follows the verb, as messages show it.
FORMS: Mapping[Phase, Mapping[Action, str]] = {
    "draw": {"draw": "MERCHANT"},
    "swap": {"keep": "", "swap": ""},
    "place": {"place": "GATE, or place fountain"},
    "tribute": {"accept": "", "decline": ""},
    "king": {"king": "GATE"},
    "bonus": {"influence": "", "develop": "CARD"},
    "convert": {"convert": "NUMBER"},
    "shop": {"buy": "CARD", "develop": "CARD", "stop": ""},
    "take": {"take": "MERCHANT"},
}
NEEDS_OPERAND = {action for forms in FORMS.values() for action, form in forms.items() if form}
_ACTIONS: tuple[Action, ...] = get_args(Action)
_SYNONYMS: dict[str, Action] = {
    "put": "place", "gate": "place", "advance": "influence", "upgrade": "develop",
    "done": "stop", "pass": "stop", "drew": "draw", "croesus": "king",
}  # fmt: skip
VERBS: dict[str, Action] = {**{action: action for action in _ACTIONS}, **_SYNONYMS}
_FILLER = re.compile(r"(?<!\S)(?:the|an?|at|to|gate|merchant)(?!\S)")


def spell_move(move: Parts) -> str:
    operand = spell_operand(move)
    return f"{move.action} {operand}" if operand else move.action


def spell_operand(move: Parts) -> str:
    """What follows the verb. The payment with the fewest coins goes without saying."""
    if move.card:
        name = move.card.name
        return f"{name} pay {spell_goods(move.payment)}" if move.extra_coins else name
    if move.action in ("place", "king") and move.place:
        place = LETTERS.get(move.place, "fountain")
        return f"{place} copy {LETTERS[move.copies]}" if move.copies else place
    if move.action in ("draw", "take") and move.merchant:
        source = f" from {LETTERS[move.place]}" if move.place in LETTERS else ""
        return LETTERS[move.merchant] + source
    return str(move.payment.total) if move.action == "convert" else ""


class Request(NamedTuple):
    """The fields of `Parts` that a typed move asks for. One that it leaves open is None."""

    action: Action
    merchant: Merchant | None = None
    place: Place | None = None
    copies: Merchant | None = None
    card: Card | None = None
    payment: Goods | None = None

    def matches(self, move: Parts) -> bool:
        return (
            self.action == move.action
            and self.merchant in (None, move.merchant)
            and self.place in (None, move.place)
            and self.copies in (None, move.copies)
            and (self.card is None or self.card is move.card)
            and (self.payment is None or self.payment == move.payment)
        )


def read_move(game: Lydia, state: bytes, text: str) -> Steps:
    request, moves = matching_moves(game, state, text)
    action, verb = request.action, text.partition(" ")[0]
    if action in NEEDS_OPERAND and request == Request(action):
        if action in ("buy", "develop"):
            raise NotationError(verb, "name the card")
        raise NotationError(verb, f"something is missing; the form is {_forms(game.board(state))}")
    if not moves:
        raise RefusalError(
            action, next(_broken_rules(game.board(state), request), UNEXPLAINED_REFUSAL)
        )
    if len(moves) > 1 and action == "place":
        choices = listing((LETTERS[str(move.copies)] for move in moves.values()), "or")
        raise NotationError(verb, f"say which merchant the craftsman copies: add copy {choices}")
    if len(moves) > 1 and action == "take":
        choices = listing((LETTERS[str(move.place)] for move in moves.values()), "or")
        raise NotationError(verb, f"the fountain is empty, so name the gate: add from {choices}")
    return next(iter(moves))  # of several payments, the core lists the fewest coins first


def matching_moves(game: Lydia, state: bytes, text: str) -> tuple[Request, dict[Steps, Parts]]:
    """What a text asks for, and the legal moves that agree with it. The text may be unfinished."""
    legal = game.moves_or_outcomes(state)
    if not legal:
        raise RefusalError("move", "the game is over")
    verb, _, operand = ("place fountain" if text == "fountain" else text).partition(" ")
    if (action := VERBS.get(verb)) is None:
        hint = suggestion(verb, _ACTIONS) or f"; the choice now is {_forms(game.board(state))}"
        raise NotationError("move", f"no move starts with {quote(verb)}{hint}")
    for word in operand.split()[1:]:
        if word in _ACTIONS and word != "influence":  # as in `advance my influence`
            raise NotationError("move", f"a move is one decision, so give {quote(word)} on its own")
    moves = {steps: move for steps in legal if (move := game.parts(state, steps)).action == action}
    if not moves and action not in FORMS[(board := game.board(state)).phase]:
        raise RefusalError("move", f"cannot {verb} now: {board.task} ({_forms(board)})")
    with within(verb):
        if action in ("buy", "develop"):
            request = _read_card_request(game, action, operand)
        else:
            operand = " ".join(_FILLER.sub("", operand).split())
            request = _read_request(action, operand, list(moves.values()))
    return request, {steps: move for steps, move in moves.items() if request.matches(move)}


def _forms(board: Board) -> str:
    """As "buy CARD, develop CARD, or stop"."""
    *head, last = (f"{action} {form}".rstrip() for action, form in FORMS[board.phase].items())
    return ", ".join([*head, f"or {last}" if head else last])


def _read_card_request(game: Lydia, action: Action, text: str) -> Request:
    if not text:
        return Request(action)
    name, pay, goods = text.partition(" pay ")
    card = game.box.read_card(name.removesuffix(" free").rstrip(","))
    if pay:
        return Request(action, card=card, payment=read_goods(goods))
    return Request(action, card=card, payment=NO_GOODS if name.endswith(" free") else None)


def _read_request(action: Action, text: str, moves: list[Parts]) -> Request:
    """`text` follows the verb, and `moves` are the legal ones with this action."""
    if not text or action == text == "influence":
        return Request(action)
    match action:
        case "draw":
            return Request(action, MERCHANT_ALPHABET.read_one(text))
        case "king":
            return Request(action, place=GATE_ALPHABET.read_one(text))
        case "place":
            place, *copied = re.split(r",? (?:copy|copying|as) ", text, maxsplit=1)
            copies = MERCHANT_ALPHABET.read_one(copied[0]) if copied else None
            return Request(action, place=_read_place(place), copies=copies)
        case "take":
            name, _, source = text.partition(" from ")
            merchant = MERCHANT_ALPHABET.read_one(name)
            return Request(action, merchant, _read_place(source) if source else None)
        case "convert" if text == "all":
            return Request(action, payment=moves[-1].payment)
        case "convert" if text.isdigit():
            amount = whole_number(text, "amount", 0, 99)
            return Request(action, payment=Goods(**{str(moves[0].place): amount}))
        case "convert":
            return Request(action, payment=read_goods(text))
    raise NotationError(f"nothing follows this word, but here is {quote(text)}")


def _read_place(text: str) -> Place:
    return "fountain" if text in ("fountain", "f") else GATE_ALPHABET.read_one(text)


# Refusals. Each function yields the rules that a request breaks, the most telling first.


def _broken_rules(board: Board, request: Request) -> Iterator[str]:
    mover = mover_of(board)
    match request:
        case Request("draw", merchant) if merchant not in mover.bag:
            bag = f"the bag of p{mover.seat} holds {MERCHANT_ALPHABET.spell(mover.bag)}"
            yield f"cannot draw a {merchant_words(merchant)}: {bag}"
        case Request("king", place=gate) if gate == king_of(board):
            yield f"the king must leave {place_words(gate)} for another"
        case Request("influence") if mover.influence == len(board.track) - 1:
            yield "cannot gain influence at the top of the track: develop a card"
        case Request("place", place=str(place)):
            yield from _placing_rules(board, place, request.copies)
        case Request("convert", payment=Goods() as payment):
            yield from _converting_rules(board, payment)
        case Request("take", merchant, source):
            yield from _taking_rules(board, merchant, source or "fountain")
        case Request(action, card=Card() as card):
            if obstacle := _obstacle(board, action, card):
                yield f"cannot {action} {card.name}: {obstacle}"
            for ending in _payment_rules(board, card, request.payment):
                yield f"cannot {action} {card.name}{ending}"


def _placing_rules(board: Board, place: str, copies: Merchant | None) -> Iterator[str]:
    present = merchants_at(board, place)
    if board.drawn != "craftsman" or place == "fountain":
        if copies:
            yield "cannot copy: only a craftsman copies, and only at a gate"
    elif not present:
        yield f"a craftsman must copy a merchant, and {place_words(place)} is empty"
    elif copies and copies not in present:
        choices = listing((LETTERS[merchant] for merchant in present), "or")
        yield f"cannot copy a {merchant_words(copies)}: {place_words(place)} offers {choices}"


def _converting_rules(board: Board, payment: Goods) -> Iterator[str]:
    colour, mover, amount = str(board.gate), mover_of(board), payment.total
    if payment[colour] != amount:
        yield f"at {place_words(colour)} only {colour} becomes coins"
    if amount > mover.goods[colour]:
        yield f"cannot convert {amount} {colour}: p{mover.seat} has {mover.goods[colour]}"
    if amount > (room := board.coin_limit - mover.goods.coin):
        rule = f"a player holds {board.coin_limit} coins at most, so there is room for {room}"
        yield f"cannot convert {amount} {colour}: {rule}"


def _taking_rules(board: Board, merchant: Merchant | None, place: str) -> Iterator[str]:
    if place != "fountain" and board.fountain:
        yield "cannot take from a gate while the fountain has a merchant"
    if merchant not in (present := merchants_at(board, place)):
        spelled = MERCHANT_ALPHABET.spell(present) if present else "nobody"
        rule = f"cannot take a {merchant_words(merchant)}: {place_words(place)} has {spelled}"
        if place == "fountain" and any(gate.merchants.count(merchant) > 1 for gate in board.gates):
            rule += "; the pair leaves its gate afterwards, unless rules=pairs-first"
        yield rule


def _obstacle(board: Board, action: Action, card: Card) -> str:
    """What forbids buying or developing the card, whatever is paid."""
    mover = mover_of(board)
    side = next((number for number, cards in enumerate(board.market, 1) if card in cards), None)
    if action == "buy" and side is None:
        return "it is not in the market"
    if action == "develop" and all(owned.name != card.name for owned in mover.cards):
        return f"p{mover.seat} does not own it"
    match board.obstacles.get(card.name):
        case "developed":
            return "it is developed already"
        case "side":
            return (
                f"it lies on side {side}, and this turn's purchases all come from side {board.side}"
            )
        case "limit":
            limit = plural(len(mover.cards), "card")
            return f"influence {mover.influence} allows {limit}, with the start card"
    return ""


def _payment_rules(board: Board, card: Card, payment: Goods | None) -> Iterator[str]:
    """Each continues a sentence such as "cannot buy rrb"."""
    mover = mover_of(board)
    cost, holding = goods_words(card.cost), f"p{mover.seat} has {goods_words(mover.goods)}"
    if board.phase == "bonus":
        if payment:
            yield " for a payment: a bonus develops it free"
    elif payment == NO_GOODS != card.cost:
        yield f" free: at the fountain it costs {cost}"
    elif mover.shortfall(card):
        yield f": it costs {cost}, and {holding}"
    elif payment and payment.as_tuple() not in core.payments(card.cost.as_tuple()):
        rule = "a coin replaces any one resource, and nothing replaces a coin"
        yield f" for {goods_words(payment)}: it costs {cost}; {rule}"
    elif payment and any(count > mover.goods[good] for good, count in payment.items()):
        yield f" for {goods_words(payment)}: {holding}"
