"""Reads a move as a person wrote it. An illegal one gets a message that teaches the rule."""

import re

from solver._core.games.splendor import EMPTY, HIDDEN, WAITING
from solver._errors import IllegalMoveError, NotationError
from solver._games.splendor.cards import CARDS, DECKS, NAMES, card_words, read_card, read_noble
from solver._games.splendor.gems import (
    COLOURS,
    GOLD,
    Gems,
    counted,
    counts,
    in_words,
    lacking,
    read_gems,
    repeated,
    total,
)
from solver._games.splendor.moves import Turn, gained, visitors
from solver._games.splendor.table import (
    HAND_LIMIT,
    TOKEN_LIMIT,
    UNKNOWN_CARD,
    Table,
    Variant,
    slot_label,
)
from solver.text import listing, plural, quote, suggestion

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


def read_turn(variant: Variant, table: Table, text: str) -> Turn:
    """Checks every rule but one: that a pass is forced."""
    clauses = clauses_of(text)
    turn = Turn(next(iter(clauses)))
    rest = clauses[turn.verb]
    if turn.verb == "take":
        turn.taken = read_gems(rest, "take")
        _check_take(variant, table, turn.taken)
    elif turn.verb == "reserve":
        _read_reserve(table, turn, rest)
    elif turn.verb == "buy":
        turn.card = named_card(table, rest, "buy")
        _check_buy(table, turn.card)
        if "pay" in clauses:
            turn.paid = _read_payment(table, turn.card, clauses["pay"])
    elif rest:
        raise NotationError("pass", f"nothing follows it, but here {quote(rest)} does")
    if "pay" in clauses and turn.verb != "buy":
        raise IllegalMoveError("pay", "only a card that is bought is paid for")
    turn.returned = read_gems(clauses.get("return", ""), "return")
    _check_return(variant, table, turn)
    turn.noble = _chosen_noble(variant, table, turn, clauses.get("noble"))
    return turn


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


def read_draw(table: Table, text: str, level: int) -> int:
    """The card that came from a deck, or EMPTY if the deck had run out."""
    name = text.removeprefix("draw").strip()
    if name == "-":
        if table.unlisted <= 0:
            raise IllegalMoveError(
                "draw",
                f"deck {level + 1} has not run out; "
                f"it still holds {plural(table.stock(level), 'card')}",
            )
        return EMPTY
    card = read_card(name, "draw", DECKS[level])
    if CARDS[card].level != level:
        raise IllegalMoveError(
            "draw",
            f"{card_words(card)} is a level-{CARDS[card].level + 1} card, "
            f"and this draw is from deck {level + 1}",
        )
    if place := table.place_of(card):
        raise IllegalMoveError("draw", f"{card_words(card)} is {place}, so it is not in the deck")
    return card


def _check_take(variant: Variant, table: Table, taken: Gems) -> None:
    wanted, bank = counts(taken), counts(table.bank)
    if not taken:
        raise NotationError("take", "name the gems, as in `take wug` or `take rr`")
    if wanted[GOLD]:
        raise IllegalMoveError("take", "gold is never taken; it comes only with a reserved card")
    if sum(wanted) > 3 or (max(wanted) > 1 and sum(wanted) > 2):
        raise IllegalMoveError(
            "take", f"take three different gems or two of one colour, not {in_words(taken)}"
        )
    for colour, count in enumerate(wanted):
        if count == 2 and bank[colour] < 4:
            raise IllegalMoveError(
                "take",
                f"two {COLOURS[colour]} need a pile of at least 4, and it holds {bank[colour]}",
            )
        if count > bank[colour]:
            raise IllegalMoveError("take", f"the bank has no {COLOURS[colour]} left")
    piles = sum(count > 0 for count in bank[:GOLD])
    if max(wanted) == 1 and sum(wanted) < min(piles, 3) and not variant.fewer:
        duty = "three different gems" if piles >= 3 else "one of each"
        raise IllegalMoveError(
            "take",
            f"the bank has {piles} colours, so take {duty}; "
            "taking fewer by choice is the house rule rules=fewer",
        )
    held = total(table.mover.tokens)
    if variant.cap and held + sum(wanted) > TOKEN_LIMIT:
        raise IllegalMoveError(
            "take",
            f"that would make {held + sum(wanted)} tokens, "
            f"and with rules=cap a take may not pass {TOKEN_LIMIT}",
        )


def _read_reserve(table: Table, turn: Turn, text: str) -> None:
    if deck := _DECK.fullmatch(text):
        turn.deck = int(deck[1]) - 1
        if turn.deck not in range(3):
            raise NotationError("reserve", f"the decks are L1, L2 and L3, not {quote(text)}")
        if table.stock(turn.deck) == 0:
            raise IllegalMoveError("reserve", f"deck {turn.deck + 1} is empty")
    elif text.removeprefix("h") in ("", "1", "2", "3"):
        raise NotationError("reserve", "name a card by its cost (7k), or a deck (L1, L2 or L3)")
    else:
        turn.card = named_card(table, text, "reserve")
        if turn.card not in table.market:
            raise IllegalMoveError(
                "reserve",
                f"{_out_of_reach(table, turn.card)}; "
                "only a face-up card or the top of a deck can be reserved",
            )
    if len(table.mover.reserved) == HAND_LIMIT:
        raise IllegalMoveError(
            "reserve",
            f"p{table.turn + 1} already holds {HAND_LIMIT} reserved cards, the limit; "
            "one leaves the hand only when it is bought",
        )


def _out_of_reach(table: Table, card: int) -> str:
    # A rival's hidden card must read like any other unseen one.
    secret = any(HIDDEN + card in s.reserved for s in table.seats if s is not table.mover)
    place = None if secret else table.place_of(card)
    return f"{card_words(card)} is {place or 'not on the table'}"


def _check_buy(table: Table, card: int) -> None:
    mover = table.mover
    if card not in table.market and card not in mover.known:
        raise IllegalMoveError(
            "buy",
            f"{_out_of_reach(table, card)}; "
            "only a face-up card or one's own reserved card can be bought",
        )
    if mover.short(card):
        gold = counts(mover.tokens)[GOLD]
        raise IllegalMoveError(
            "buy",
            f"p{table.turn + 1} cannot afford {card_words(card)}: after bonuses and tokens "
            f"it still needs {in_words(mover.missing(card))}, "
            + (f"and gold covers only {gold}" if gold else "with no gold to stand in"),
        )


def _read_payment(table: Table, card: int, text: str) -> Gems | None:
    """None for the payment that goes without saying."""
    if not text:
        raise NotationError("pay", "name every token paid, as in `pay 5k2y`")
    mover, paid = table.mover, read_gems(text, "pay")
    price = mover.price(card)
    if total(paid) != total(price) or any(counts(lacking(paid, price))[:GOLD]):
        raise IllegalMoveError(
            "pay",
            f"after bonuses {NAMES[card]} costs {in_words(price)}, not {in_words(paid)}; "
            "name every token paid, with one gold for each gem left out",
        )
    if lacking(paid, mover.tokens):
        raise IllegalMoveError(
            "pay",
            f"p{table.turn + 1} holds {counted(mover.tokens)}, "
            f"which is {in_words(lacking(paid, mover.tokens))} short of {counted(paid)}",
        )
    return None if paid == mover.payment(card) else paid


def _check_return(variant: Variant, table: Table, turn: Turn) -> None:
    held = table.mover.tokens + gained(variant, table, turn)
    excess = max(total(held) - TOKEN_LIMIT, 0)
    if turn.returned and not excess:
        raise IllegalMoveError(
            "return",
            f"tokens go back only from a hand of more than {TOKEN_LIMIT}, "
            "and this move does not make one",
        )
    if total(turn.returned) != excess:
        raise IllegalMoveError(
            "return",
            f"that makes {total(held)} tokens ({counted(held)}) and a hand holds "
            f"{TOKEN_LIMIT}, so return exactly {excess}, as in "
            f"`{Turn(turn.verb, turn.taken, turn.card, turn.deck).spelled()} "
            f"return {repeated(held)[:excess]}`",
        )
    for colour, count in enumerate(counts(turn.returned)):
        if count > counts(held)[colour]:
            raise IllegalMoveError(
                "return",
                f"p{table.turn + 1} would hold {counted(held)}, "
                f"so cannot return {count} {COLOURS[colour]}",
            )


def _chosen_noble(variant: Variant, table: Table, turn: Turn, text: str | None) -> Gems:
    """Nothing unless there is a choice."""
    willing = visitors(variant, table, turn)
    if text is None:
        if len(willing) > 1:
            choices = listing((f"`noble {counted(noble)}`" for noble in willing), "or")
            raise IllegalMoveError("noble", f"only one visits in a turn, so choose: add {choices}")
        return 0
    noble = read_noble(text, "noble")
    if noble not in [variant.nobles[place] for place in table.nobles]:
        raise IllegalMoveError("noble", f"{counted(noble)} is not among the nobles on the table")
    if noble not in willing:
        raise IllegalMoveError(
            "noble",
            f"{counted(noble)} visits only a player with those bonuses, "
            f"and p{table.turn + 1} lacks some; tokens do not count",
        )
    return noble if len(willing) > 1 else 0
