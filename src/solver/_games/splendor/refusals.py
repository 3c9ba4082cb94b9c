"""Words the rule that a move breaks. It is asked only about those that the core does not list."""

from collections.abc import Iterator
from typing import NoReturn

from solver._core.games.splendor.rules import HIDDEN
from solver._errors import IllegalMoveError
from solver._games.notation import NO_REASON
from solver._games.splendor import gems
from solver._games.splendor.cards import CARDS, NAMES, card_words
from solver._games.splendor.gems import COLOURS, GOLD, Gems, counted, counts, in_words, total
from solver._games.splendor.moves import Request, Turn, gained, visitors
from solver._games.splendor.table import HAND_LIMIT, TOKEN_LIMIT, Table, Variant
from solver._text import listing


def refuse(variant: Variant, table: Table, request: Request, legal: Turn) -> NoReturn:
    """`legal` is any move that the core does list."""
    action = request.action
    reasons = [
        (
            action.verb,
            _take(variant, table, action.taken) if action.taken else _card(table, action),
        ),
        ("pay", _payment(table, action, request.paid)),
        ("return", _return(variant, table, action, request.returned or 0)),
        ("noble", _noble(variant, table, action, request.noble)),
    ]
    for field, causes in reasons:
        for cause in causes:
            raise IllegalMoveError(field, cause)
    if action.verb == "pass" != legal.verb:
        cause = f"a player may pass only when nothing else is legal, and `{legal.spelled()}` is"
        raise IllegalMoveError("pass", cause)
    raise IllegalMoveError("move", NO_REASON)


def refuse_draw(table: Table, card: int, level: int) -> NoReturn:
    if CARDS[card].level != level:
        cause = f"a level-{CARDS[card].level + 1} card, and this draw is from deck {level + 1}"
        raise IllegalMoveError("draw", f"{card_words(card)} is {cause}")
    if place := table.place_of(card):
        raise IllegalMoveError("draw", f"{card_words(card)} is {place}, so it is not in the deck")
    raise IllegalMoveError("draw", NO_REASON)


def _take(variant: Variant, table: Table, taken: Gems) -> Iterator[str]:
    wanted, bank = counts(taken), counts(table.bank)
    if wanted[GOLD]:
        yield "gold is never taken; it comes only with a reserved card"
    if sum(wanted) > 3 or (max(wanted) > 1 and sum(wanted) > 2):
        yield f"take three different gems or two of one colour, not {in_words(taken)}"
    for colour, count in enumerate(wanted):
        if count == 2 and bank[colour] < 4:
            yield f"two {COLOURS[colour]} need a pile of at least 4, and it holds {bank[colour]}"
        if count > bank[colour]:
            yield f"the bank has no {COLOURS[colour]} left"
    piles = sum(count > 0 for count in bank[:GOLD])
    if max(wanted) == 1 and sum(wanted) < min(piles, 3) and not variant.fewer:
        duty = "three different gems" if piles >= 3 else "one of each"
        rule = "taking fewer by choice is the house rule rules=fewer"
        yield f"the bank has {piles} colours, so take {duty}; {rule}"
    if variant.cap and (held := total(table.mover.tokens + taken)) > TOKEN_LIMIT:
        yield f"that would make {held} tokens, and with rules=cap a take may not pass {TOKEN_LIMIT}"


def _card(table: Table, action: Turn) -> Iterator[str]:
    card, mover, who = action.card, table.mover, f"p{table.turn + 1}"
    if action.deck is not None and table.stock(action.deck) == 0:
        yield f"deck {action.deck + 1} is empty"
    if action.verb == "reserve":
        if card is not None and card not in table.market:
            rule = "only a face-up card or the top of a deck can be reserved"
            yield f"{_out_of_reach(table, card)}; {rule}"
        if len(mover.reserved) == HAND_LIMIT:
            rule = "one leaves the hand only when it is bought"
            yield f"{who} already holds {HAND_LIMIT} reserved cards, the limit; {rule}"
    elif card is not None and card not in (*table.market, *mover.known):
        rule = "only a face-up card or one's own reserved card can be bought"
        yield f"{_out_of_reach(table, card)}; {rule}"
    elif card is not None and mover.short(card):
        gold = counts(mover.tokens)[GOLD]
        yield (
            f"{who} cannot afford {card_words(card)}: after bonuses and tokens "
            f"it still needs {in_words(mover.missing(card))}, "
            + (f"and gold covers only {gold}" if gold else "with no gold to stand in")
        )


def _out_of_reach(table: Table, card: int) -> str:
    # A rival's hidden card must read like any other unseen one.
    secret = any(HIDDEN + card in s.reserved for s in table.seats if s is not table.mover)
    place = None if secret else table.place_of(card)
    return f"{card_words(card)} is {place or 'not on the table'}"


def _payment(table: Table, action: Turn, paid: Gems | None) -> Iterator[str]:
    if paid is None:
        return
    if action.verb != "buy" or action.card is None:
        yield "only a card that is bought is paid for"
        return
    price, held = table.mover.price(action.card), table.mover.tokens
    if total(paid) != total(price) or any(counts(gems.lacking(paid, price))[:GOLD]):
        costs = f"{NAMES[action.card]} costs {in_words(price)}, not {in_words(paid)}"
        yield f"after bonuses {costs}; name every token paid, with one gold for each gem left out"
    if short := gems.lacking(paid, held):
        holds = f"p{table.turn + 1} holds {counted(held)}"
        yield f"{holds}, which is {in_words(short)} short of {counted(paid)}"


def _return(variant: Variant, table: Table, action: Turn, returned: Gems) -> Iterator[str]:
    held = table.mover.tokens + gained(variant, table, action)
    excess = max(total(held) - TOKEN_LIMIT, 0)
    if returned and not excess:
        rule = f"tokens go back only from a hand of more than {TOKEN_LIMIT}"
        yield f"{rule}, and this move does not make one"
    if total(returned) != excess:
        rule = f"a hand holds {TOKEN_LIMIT}, so return exactly {excess}"
        example = f"{action.spelled()} return {gems.repeated(held)[:excess]}"
        yield f"that makes {total(held)} tokens ({counted(held)}) and {rule}, as in `{example}`"
    for name, count, most in zip(COLOURS, counts(returned), counts(held), strict=True):
        if count > most:
            yield f"p{table.turn + 1} would hold {counted(held)}, so cannot return {count} {name}"


def _noble(variant: Variant, table: Table, action: Turn, noble: Gems | None) -> Iterator[str]:
    willing = visitors(variant, table, action)
    if noble is None and len(willing) > 1:
        choices = listing((f"`noble {counted(noble)}`" for noble in willing), "or")
        yield f"only one visits in a turn, so choose: add {choices}"
    if noble and noble not in [variant.nobles[place] for place in table.nobles]:
        yield f"{counted(noble)} is not among the nobles on the table"
    if noble and noble not in willing:
        rule = f"{counted(noble)} visits only a player with those bonuses"
        yield f"{rule}, and p{table.turn + 1} lacks some; tokens do not count"
