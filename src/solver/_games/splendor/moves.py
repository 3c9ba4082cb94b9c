"""Reads a typed move or draw, and finds it among those that the core lists."""

import re
from typing import cast

from solver._core.games.splendor import rules as core
from solver._errors import IllegalMoveError, NotationError
from solver._games.game import Steps
from solver._games.splendor.board import Card, buyable_cards, mover_of
from solver._games.splendor.cards import (
    CARD_NUMBERS,
    CARDS_BY_NAME,
    DECKS,
    LEVELS,
    ROW_LENGTH,
    read_card,
    read_noble,
    slot_label,
)
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import read_gems
from solver._games.splendor.parts import Action, WrittenMove
from solver._games.splendor.refusals import refuse_draw, refuse_move
from solver._text import listing, plural, quote, suggestion

ACTIONS = ("take", "reserve", "buy", "pass")

_CLAUSE = re.compile(r"(?:\b(?:and|then) )*\b(take|reserve|buy|pass|pay|return|noble|draw)\b")
_DRAW = re.compile(r"(?:\b(?:and|then) )*\bdraw\b(.*?)(?=\b(?:pay|return|noble|draw)\b|$)")
_DECK = re.compile(r"(?:l|level|deck) ?([0-9]{1,3})")
_LABELS = {slot_label(place): place for place in range(3 * ROW_LENGTH + core.MAX_RESERVED)}
_PUNCTUATION = " ,;."


def split_line(line: str) -> list[str]:
    """The move, if there is one, then each draw."""
    if "draw" not in line:
        return [line]
    move = " ".join(_DRAW.sub(" ", line).split()).strip(_PUNCTUATION)
    draws = [f"draw {card.strip(_PUNCTUATION)}" for card in _DRAW.findall(line)]
    return [move, *draws] if move else draws


def clauses_of(text: str) -> dict[str, str]:
    """What follows each keyword, with the action first."""
    before, *parts = _CLAUSE.split(text)
    keywords = parts[::2]
    if before.strip(_PUNCTUATION) or not keywords:
        first = (before.split() or [""])[0]
        raise NotationError(
            "move",
            f"{quote(text)} must begin with {listing(ACTIONS, 'or')}"
            + (suggestion(first, (*ACTIONS, "draw")) or ", as in `take wug` or `buy 7k`"),
        )
    actions = [word for word in keywords if word in ACTIONS]
    if len(actions) > 1:
        raise IllegalMoveError("move", f"a turn is one action, not {listing(actions[:3])}")
    if keywords[0] not in ACTIONS:
        raise NotationError("move", f"`{keywords[0]}` comes after the action, on the same line")
    if len(set(keywords)) < len(keywords):
        raise NotationError("move", f"`{max(keywords, key=keywords.count)}` is given twice")
    return {
        word: rest.strip(_PUNCTUATION) for word, rest in zip(keywords, parts[1::2], strict=True)
    }


def read_move(game: Splendor, state: bytes, text: str) -> WrittenMove:
    """What a typed move says, which need not be legal."""
    clauses = clauses_of(text)
    action = cast(Action, next(iter(clauses)))
    move = _read_action(game, state, action, clauses[action])
    if len(clauses) == 1:
        return move
    if clauses.get("pay") == "":
        raise NotationError("pay", "name every token paid, as in `pay 5k2y`")
    return move._replace(
        payment=read_gems(clauses["pay"], "pay") if "pay" in clauses else None,
        returned=read_gems(clauses["return"], "return") if "return" in clauses else None,
        noble=read_noble(clauses["noble"], "noble") if "noble" in clauses else None,
    )


def _read_action(game: Splendor, state: bytes, action: Action, text: str) -> WrittenMove:
    if action == "take":
        if not (taken := read_gems(text, action)):
            raise NotationError(action, "name the gems, as in `take wug` or `take rr`")
        return WrittenMove(action, taken)
    if action == "pass":
        if text:
            raise NotationError(action, f"nothing follows it, but here {quote(text)} does")
        return WrittenMove(action)
    if action == "reserve" and (deck := _DECK.fullmatch(text)):
        if int(deck[1]) not in LEVELS:
            raise NotationError(action, f"the decks are L1, L2 and L3, not {quote(text)}")
        return WrittenMove(action, deck=int(deck[1]))
    if action == "reserve" and text.removeprefix("h") in ("", "1", "2", "3"):
        raise NotationError(action, "name a card by its cost (7k), or a deck (L1, L2 or L3)")
    return WrittenMove(action, card=read_card_or_label(game, state, text, action))


def read_card_or_label(game: Splendor, state: bytes, text: str, field: str) -> Card:
    """A card by its cost, or by the label of its slot, such as `2.3`."""
    if text in CARDS_BY_NAME:
        return CARDS_BY_NAME[text]
    board = game.board(state)
    if text in _LABELS:
        row, column = divmod(_LABELS[text], ROW_LENGTH)
        in_hand = row == len(board.market)
        cards = [held.card for held in mover_of(board).reserved] if in_hand else board.market[row]
        if column < len(cards) and (card := cards[column]):
            return card
        if not in_hand or column >= len(cards):
            raise IllegalMoveError(field, f"there is no card at {text}")
    if text in _LABELS or text in ("h1", "h2", "h3"):
        raise NotationError(field, f"the card {text} is unknown here, so name it by its cost")
    return read_card(text.removeprefix("h"), field, buyable_cards(board, mover_of(board)))


def reveal_if_bought(game: Splendor, state: bytes, text: str) -> bytes:
    """The state with the mover's unknown card named, if the typed move buys one."""
    if not text.startswith("buy") or game.rules.to_act(state) < 0:
        return state
    # Most buyers have no unknown card, and the core tells that faster than a board is built.
    if game.rules.with_secret_pending(state) == state:
        return state
    card = read_card_or_label(game, state, clauses_of(text)["buy"], "buy")
    return game.reveal_bought(state, card)


def matching_moves(game: Splendor, state: bytes, typed: WrittenMove) -> list[Steps]:
    """The legal moves that agree with every clause that is typed."""
    moves = game.moves_with_action(state, typed)
    if typed.returned is not None:
        returned = typed.returned or None
        moves = [steps for steps in moves if game.written(state, steps).returned == returned]
    if typed.payment is not None:
        buys = moves if typed.action == "buy" else []
        moves = [steps for steps in buys if game.parts(state, steps).payment == typed.payment]
    if typed.noble is not None:
        moves = [steps for steps in moves if game.parts(state, steps).noble == typed.noble]
    return moves


def find_move(game: Splendor, state: bytes, typed: WrittenMove) -> Steps:
    """A clause left out stands for the least gold, no return, or no choice of noble."""
    for steps in matching_moves(game, state, typed):
        legal = game.written(state, steps)
        if not (
            (typed.payment is None and legal.payment)
            or (typed.returned is None and legal.returned)
            or (typed.noble is None and legal.noble)
        ):
            return steps
    refuse_move(game, state, typed)


def read_draw(
    game: Splendor, state: bytes, text: str, blind_level: int | None = None
) -> Card | None:
    """The card for the waiting slot, or for a blind reserve; None if the deck has run out."""
    name, waiting = text.removeprefix("draw").strip(), game.waiting(state)
    level = waiting[0] if waiting else blind_level
    if level is None:
        rule = "follows a face-up card's leaving, or stands on the same line as a blind reserve"
        raise IllegalMoveError("draw", f"no slot waits for a card; a draw {rule}")
    if not text.startswith("draw "):
        advice = f"first say which came, as in `draw {game.unseen_cards(state, level)[0].name}`"
        raise IllegalMoveError("move", f"L{level} waits for a card, so {advice}")
    if name == "-":  # possible only if the deck's count includes bought cards that `gone` omits
        if blind_level:
            raise IllegalMoveError("draw", "a blind reserve needs a card, so its deck is not empty")
        if (board := game.board(state)).decks_exact:
            left = plural(board.decks[level - 1], "card")
            raise IllegalMoveError("draw", f"deck {level} has not run out; it still holds {left}")
        return None
    card = read_card(name, "draw", DECKS[level - 1])
    number, chances = CARD_NUMBERS[card.name], dict(game.rules.chances(state))
    # Chance does not act for a blind reserve, or after the last move.
    if chances:
        possible = core.draw_step(number) in chances
    else:
        possible = number in game.rules.unseen(state, level - 1)
    if not possible:
        refuse_draw(game.board(state), card, level)
    return card
