"""Whole turns, and how the core's steps are spelled and described."""

from dataclasses import dataclass

from solver._core.games import splendor as core
from solver._games.contract import Steps
from solver._games.splendor.cards import CARDS, NAMES, card_words
from solver._games.splendor.gems import (
    GOLD,
    Gems,
    counted,
    counts,
    handful,
    in_words,
    lacking,
    one,
    repeated,
)
from solver._games.splendor.table import TOKEN_LIMIT, Table, Variant


@dataclass(slots=True)
class Turn:
    """A move or a draw, taken apart."""

    verb: str = "pass"
    taken: Gems = 0
    card: int | None = None
    deck: int | None = None  # the level of a blind reserve
    paid: Gems | None = None  # only if it spends more gold than needed
    returned: Gems = 0
    noble: Gems = 0  # only if it was chosen

    def spelled(self) -> str:
        parts = [self.verb]
        if self.taken:
            parts.append(repeated(self.taken))
        if self.card is not None:
            parts.append(NAMES[self.card])
        if self.deck is not None:
            parts.append(f"L{self.deck + 1}")
        if self.paid is not None:
            parts += "pay", counted(self.paid)
        if self.returned:
            parts += "return", repeated(self.returned)
        if self.noble:
            parts += "noble", counted(self.noble)
        return " ".join(parts)


_CARD_VERBS = {core.RESERVE: "reserve", core.BUY: "buy", core.DRAW: "draw", core.REVEAL: "draw"}


def turn_of(variant: Variant, table: Table, steps: Steps) -> Turn:
    turn = Turn()
    for step in steps:
        kind, detail = step >> 12, step & 127
        if kind in _CARD_VERBS:
            turn.verb, turn.card = _CARD_VERBS[kind], detail
        elif kind == core.TAKE:
            turn.verb, turn.taken = "take", handful(detail >> colour & 1 for colour in range(GOLD))
        elif kind == core.TAKE_TWO:
            turn.verb, turn.taken = "take", 2 * one(detail)
        elif kind == core.RESERVE_BLIND:
            turn.verb, turn.deck = "reserve", detail
        elif kind == core.RETURN:
            turn.returned += one(detail)
        elif kind == core.GOLD_FOR and turn.card is not None:
            turn.paid = (turn.paid or table.mover.payment(turn.card)) - one(detail) + one(GOLD)
        elif kind == core.NOBLE:
            turn.noble = variant.nobles[detail]
    return turn


def spelled_alike_everywhere(steps: Steps) -> bool:
    return not any(step >> 12 in (core.GOLD_FOR, core.NOBLE) for step in steps)


def gained(variant: Variant, table: Table, turn: Turn) -> Gems:
    """The tokens that the action brings."""
    if turn.verb != "reserve":
        return turn.taken
    capped = variant.cap and sum(counts(table.mover.tokens)) == TOKEN_LIMIT
    return one(GOLD) if counts(table.bank)[GOLD] and not capped else 0


def visitors(variant: Variant, table: Table, turn: Turn) -> list[Gems]:
    """The nobles that could come at the end of the turn."""
    bonuses = table.mover.bonuses
    if turn.verb == "buy" and turn.card is not None:
        bonuses += one(CARDS[turn.card].bonus)
    nobles = (variant.nobles[place] for place in table.nobles)
    return [noble for noble in nobles if not lacking(noble, bonuses)]


def turn_words(variant: Variant, table: Table, turn: Turn) -> str:
    if turn.card is not None:
        words = f"{turn.verb} {card_words(turn.card)}"
    elif turn.deck is not None:
        words = f"reserve the top card of deck {turn.deck + 1}"
    else:
        words = f"take {in_words(turn.taken)}" if turn.taken else "pass"
    if turn.verb == "draw":
        return words
    if turn.verb == "buy" and turn.card is not None:
        words += f" for {in_words(turn.paid or table.mover.payment(turn.card))}"
    if turn.verb == "reserve":
        words += " and take 1 gold" if gained(variant, table, turn) else ", without gold"
    if turn.returned:
        words += f", then return {in_words(turn.returned)}"
    nobles = [turn.noble] if turn.noble else visitors(variant, table, turn)
    return f"{words}, and receive noble {counted(nobles[0])}" if nobles else words
