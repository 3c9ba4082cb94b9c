"""Reads what a typed move asks for, and finds it among the moves that the core lists."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from solver._core.games.splendor.rules import EMPTY, HIDDEN, WAITING
from solver._errors import IllegalMoveError, NotationError
from solver._games.game import Steps
from solver._games.splendor.cards import DECKS, NAMES, read_card, read_noble
from solver._games.splendor.gems import read_gems
from solver._games.splendor.moves import Request, Turn, action_of, turn_of
from solver._games.splendor.refusals import refuse, refuse_draw
from solver._games.splendor.table import HAND_LIMIT, UNKNOWN_CARD, Table, slot_label
from solver._text import listing, plural, quote, suggestion

if TYPE_CHECKING:
    from solver._games.splendor.game import Splendor

ACTIONS = ("take", "reserve", "buy", "pass")

_CLAUSE = re.compile(r"(?:\b(?:and|then) )*\b(take|reserve|buy|pass|pay|return|noble|draw)\b")
_DRAW = re.compile(r"(?:\b(?:and|then) )*\bdraw\b(.*?)(?=\b(?:pay|return|noble|draw)\b|$)")
_DECK = re.compile(r"(?:l|level|deck) ?([0-9]{1,3})")
_LABELS = {slot_label(slot): slot for slot in range(12 + HAND_LIMIT)}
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
    words = parts[::2]
    if before.strip(_PUNCTUATION) or not words:
        first = (before.split() or [""])[0]
        raise NotationError(
            "move",
            f"{quote(text)} must begin with {listing(ACTIONS, 'or')}"
            + (suggestion(first, (*ACTIONS, "draw")) or ", as in `take wug` or `buy 7k`"),
        )
    actions = [word for word in words if word in ACTIONS]
    if len(actions) > 1:
        raise IllegalMoveError("move", f"a turn is one action, not {listing(actions[:3])}")
    if words[0] not in ACTIONS:
        raise NotationError("move", f"`{words[0]}` comes after the action, on the same line")
    if len(set(words)) < len(words):
        raise NotationError("move", f"`{max(words, key=words.count)}` is given twice")
    return {word: rest.strip(_PUNCTUATION) for word, rest in zip(words, parts[1::2], strict=True)}


def read_request(table: Table, text: str) -> Request:
    clauses = clauses_of(text)
    action = _read_action(table, *next(iter(clauses.items())))
    if clauses.get("pay") == "":
        raise NotationError("pay", "name every token paid, as in `pay 5k2y`")
    return Request(
        action,
        read_gems(clauses["pay"], "pay") if "pay" in clauses else None,
        read_gems(clauses["return"], "return") if "return" in clauses else None,
        read_noble(clauses["noble"], "noble") if "noble" in clauses else None,
    )


def _read_action(table: Table, verb: str, text: str) -> Turn:
    if verb == "take":
        if not (taken := read_gems(text, verb)):
            raise NotationError(verb, "name the gems, as in `take wug` or `take rr`")
        return Turn(verb, taken)
    if verb == "pass":
        if text:
            raise NotationError(verb, f"nothing follows it, but here {quote(text)} does")
        return Turn(verb)
    if verb == "reserve" and (deck := _DECK.fullmatch(text)):
        if not 1 <= int(deck[1]) <= 3:
            raise NotationError(verb, f"the decks are L1, L2 and L3, not {quote(text)}")
        return Turn(verb, deck=int(deck[1]) - 1)
    if verb == "reserve" and text.removeprefix("h") in ("", "1", "2", "3"):
        raise NotationError(verb, "name a card by its cost (7k), or a deck (L1, L2 or L3)")
    return Turn(verb, card=named_card(table, text, verb))


def named_card(table: Table, text: str, field: str) -> int:
    """A card by its cost, or by the label of its slot."""
    if text in _LABELS:
        places = [*table.market, *table.mover.reserved, *[EMPTY] * HAND_LIMIT]
        held = places[_LABELS[text]]
        if held in (EMPTY, WAITING):
            raise IllegalMoveError(field, f"there is no card at {text}")
        if held < UNKNOWN_CARD:
            return held % HIDDEN
    if text in _LABELS or text in ("h1", "h2", "h3"):
        raise NotationError(field, f"the card {text} is unknown here, so name it by its cost")
    return read_card(text.removeprefix("h"), field, (*table.face_up, *table.mover.known))


def matching(game: "Splendor", state: bytes, request: Request) -> Iterator[tuple[Steps, Turn]]:
    """The legal moves that agree with every part that is asked for."""
    table = game.table(state)
    for steps in game.rules.moves(state):
        if action_of(steps[0]) != request.action:
            continue
        turn = turn_of(game.variant, table, steps)
        if request.returned not in (None, turn.returned):
            continue
        if request.paid is not None and request.paid != turn.payment(table):
            continue
        if request.noble:
            gone = set(table.nobles) - set(game.table(game.rules.after(state, steps)).nobles)
            if [request.noble] != [game.variant.nobles[place] for place in gone]:
                continue
        yield steps, turn


def find_move(game: "Splendor", state: bytes, request: Request) -> Steps:
    """A part left open stands for the least gold, no return, and no choice of noble."""
    for steps, turn in matching(game, state, request):
        chosen = zip(request[1:], (turn.paid, turn.returned, turn.noble), strict=True)
        if all(asked is not None for asked, part in chosen if part):
            return steps
    table = game.table(state)
    refuse(game.variant, table, request, turn_of(game.variant, table, game.rules.moves(state)[0]))


def read_draw(game: "Splendor", state: bytes, text: str, blind: int | None = None) -> int:
    """The card for the waiting slot or a blind reserve's level; EMPTY if the deck had run out."""
    table, name = game.table(state), text.removeprefix("draw").strip()
    if blind is None and WAITING not in table.market:
        rule = "follows a face-up card's leaving, or stands on the same line as a blind reserve"
        raise IllegalMoveError("draw", f"no slot waits for a card; a draw {rule}")
    level = table.market.index(WAITING) // 4 if blind is None else blind
    if not text.startswith("draw "):
        advice = f"first say which came, as in `draw {NAMES[table.unseen(level)[0]]}`"
        raise IllegalMoveError("move", f"L{level + 1} waits for a card, so {advice}")
    if name == "-":  # no outcome of the core, which cannot know of cards that `gone` leaves out
        if blind is not None:
            raise IllegalMoveError("draw", "a blind reserve needs a card, so its deck is not empty")
        if table.unlisted <= 0:
            left = plural(table.stock(level), "card")
            raise IllegalMoveError(
                "draw", f"deck {level + 1} has not run out; it still holds {left}"
            )
        return EMPTY
    card = read_card(name, "draw", DECKS[level])
    # Chance does not act for a blind reserve, or after the last move.
    cards = [step & 127 for step, _ in game.rules.chances(state)] or game.rules.unseen(state, level)
    if card not in cards:
        refuse_draw(table, card, level)
    return card
