"""Words the rule that a move breaks. The core has already decided that the move is illegal.

Each `_..._faults` function yields what is wrong with one clause, and the first fault is raised.
"""

from collections.abc import Iterable, Iterator
from typing import NoReturn

from solver._errors import IllegalMoveError
from solver._games.notation import UNEXPLAINED_REFUSAL
from solver._games.splendor.board import (
    Board,
    Card,
    Gems,
    Noble,
    Reserved,
    buyable_cards,
    face_up_cards,
    location_of,
    mover_of,
)
from solver._games.splendor.cards import card_words
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import counted, in_words, repeated
from solver._games.splendor.parts import Parts, WrittenMove
from solver._text import listing


def refuse_move(game: Splendor, state: bytes, move: WrittenMove) -> NoReturn:
    board = game.board(state)
    faults = _take_faults(board, move.taken) if move.taken else _card_faults(board, move)
    _raise_first(move.action, faults)
    _raise_first("pay", _payment_faults(board, move))
    # Any legal move with this action shows how many tokens go back, and which nobles qualify.
    for steps in game.moves_with_action(state, move)[:1]:
        _raise_first("return", _return_faults(board, move, game.parts(state, steps)))
        _raise_first("noble", _noble_faults(board, move.noble, game.eligible_nobles(state, steps)))
    other = game.written(state, game.rules.moves(state)[0])
    if move.action == "pass" and other.action != "pass":
        cause = f"a player may pass only when nothing else is legal, and `{other}` is"
        raise IllegalMoveError("pass", cause)
    raise IllegalMoveError("move", UNEXPLAINED_REFUSAL)


def refuse_draw(board: Board, card: Card, level: int) -> NoReturn:
    if card.level != level:
        cause = f"a level-{card.level} card, and this draw is from deck {level}"
        raise IllegalMoveError("draw", f"{card_words(card)} is {cause}")
    if place := location_of(board, card):
        raise IllegalMoveError("draw", f"{card_words(card)} is {place}, so it is not in the deck")
    raise IllegalMoveError("draw", UNEXPLAINED_REFUSAL)


def _raise_first(field: str, faults: Iterable[str]) -> None:
    for cause in faults:
        raise IllegalMoveError(field, cause)


def _take_faults(board: Board, taken: Gems) -> Iterator[str]:
    bank, limit, all_different = board.bank, board.token_limit, max(taken.counts()) == 1
    if taken.gold:
        yield "gold is never taken; it comes only with a reserved card"
    if taken.total > (board.take_limit if all_different else 2):
        yield f"take three different gems or two of one colour, not {in_words(taken)}"
    for colour, count in taken.items():
        if count == 2 and bank[colour] < 4:
            yield f"two {colour} need a pile of at least 4, and it holds {bank[colour]}"
        if count > bank[colour]:
            yield f"the bank has no {colour} left"
    piles = sum(count > 0 for colour, count in bank.items() if colour != "gold")
    if all_different and taken.total < min(piles, board.take_limit) and "fewer" not in board.rules:
        required = "three different gems" if piles >= board.take_limit else "one of each"
        rule = "taking fewer by choice is the house rule rules=fewer"
        yield f"the bank has {piles} colours, so take {required}; {rule}"
    if "cap" in board.rules and (held := mover_of(board).tokens.total + taken.total) > limit:
        yield f"that would make {held} tokens, and with rules=cap a take may not pass {limit}"


def _card_faults(board: Board, move: WrittenMove) -> Iterator[str]:
    card, mover = move.card, mover_of(board)
    if move.deck and board.decks[move.deck - 1] == 0:
        yield f"deck {move.deck} is empty"
    if move.action == "reserve":
        if card and card not in face_up_cards(board):
            rule = "only a face-up card or the top of a deck can be reserved"
            yield f"{_out_of_reach(board, card)}; {rule}"
        if (held := len(mover.reserved)) == board.hand_limit:
            rule = "one leaves the hand only when it is bought"
            yield f"p{mover.seat} already holds {held} reserved cards, the limit; {rule}"
    elif card and card not in buyable_cards(board, mover):
        rule = "only a face-up card or one's own reserved card can be bought"
        yield f"{_out_of_reach(board, card)}; {rule}"
    elif card and mover.shortfall(card):
        gold = mover.tokens.gold
        yield (
            f"p{mover.seat} cannot afford {card_words(card)}: after bonuses and tokens "
            f"it still needs {in_words(mover.missing(card))}, "
            + (f"and gold covers only {gold}" if gold else "with no gold to stand in")
        )


def _out_of_reach(board: Board, card: Card) -> str:
    # A rival's hidden card must read like any other unseen one.
    rivals = (player for player in board.players if player.seat != board.mover)
    secret = any(Reserved(card, card.level, hidden=True) in rival.reserved for rival in rivals)
    place = None if secret else location_of(board, card)
    return f"{card_words(card)} is {place or 'not on the table'}"


def _payment_faults(board: Board, move: WrittenMove) -> Iterator[str]:
    paid, mover = move.payment, mover_of(board)
    if paid is None:
        return
    if move.action != "buy" or move.card is None:
        yield "only a card that is bought is paid for"
        return
    price = mover.price(move.card)
    if paid.total != price.total or (paid - price).total > paid.gold:
        costs = f"{move.card.name} costs {in_words(price)}, not {in_words(paid)}"
        yield f"after bonuses {costs}; name every token paid, with one gold for each gem left out"
    if short := paid - mover.tokens:
        holds = f"p{mover.seat} holds {counted(mover.tokens)}"
        yield f"{holds}, which is {in_words(short)} short of {counted(paid)}"


def _return_faults(board: Board, move: WrittenMove, legal: Parts) -> Iterator[str]:
    returned, limit = move.returned or Gems(), board.token_limit
    held, excess = mover_of(board).tokens + legal.gems, legal.returned.total
    if returned and not excess:
        rule = f"tokens go back only from a hand of more than {limit}"
        yield f"{rule}, and this move does not make one"
    if returned.total != excess:
        rule = f"a hand holds {limit}, so return exactly {excess}"
        example = f"{move.action_text()} return {repeated(held)[:excess]}"
        yield f"that makes {held.total} tokens ({counted(held)}) and {rule}, as in `{example}`"
    for colour, count in returned.items():
        if count > held[colour]:
            yield f"p{board.mover} would hold {counted(held)}, so cannot return {count} {colour}"


def _noble_faults(board: Board, chosen: Noble | None, eligible: list[Noble]) -> Iterator[str]:
    if chosen is None and len(eligible) > 1:
        choices = listing((f"`noble {noble.name}`" for noble in eligible), "or")
        yield f"only one visits in a turn, so choose: add {choices}"
    if chosen and chosen not in board.nobles:
        yield f"{chosen.name} is not among the nobles on the table"
    if chosen and chosen not in eligible:
        rule = f"{chosen.name} visits only a player with those bonuses"
        yield f"{rule}, and p{board.mover} lacks some; tokens do not count"
