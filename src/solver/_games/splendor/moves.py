"""Whole turns, and how the core's steps are spelled and described."""

from functools import cache
from typing import NamedTuple

from solver._core.games.splendor import rules as core
from solver._games.game import Steps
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


class Turn(NamedTuple):
    """A move or a draw, taken apart."""

    verb: str = "pass"
    taken: Gems = 0
    card: int | None = None
    deck: int | None = None  # the level of a blind reserve
    paid: Gems | None = None  # only if it spends more gold than needed
    returned: Gems = 0
    noble: Gems = 0  # only if it was chosen

    def payment(self, table: Table) -> Gems | None:
        """Every token paid; None unless a card is bought."""
        if self.verb != "buy" or self.card is None:
            return None
        return self.paid or table.mover.payment(self.card)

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


class Request(NamedTuple):
    """What a typed move asks for. A part that it leaves open is None."""

    action: Turn  # without a payment, a return or a noble
    paid: Gems | None = None
    returned: Gems | None = None
    noble: Gems | None = None


_CARD_VERBS = {core.RESERVE: "reserve", core.BUY: "buy", core.DRAW: "draw", core.REVEAL: "draw"}


@cache
def action_of(step: int) -> Turn:
    kind, detail = step >> 12, step & 127
    if kind in _CARD_VERBS:
        return Turn(_CARD_VERBS[kind], card=detail)
    if kind == core.TAKE:
        return Turn("take", handful(detail >> colour & 1 for colour in range(GOLD)))
    if kind == core.TAKE_TWO:
        return Turn("take", 2 * one(detail))
    return Turn("reserve", deck=detail) if kind == core.RESERVE_BLIND else Turn("pass")


def turn_of(variant: Variant, table: Table, steps: Steps) -> Turn:
    turn = action_of(steps[0])
    for step in steps[1:]:
        kind, detail = step >> 12, step & 127
        if kind == core.RETURN:
            turn = turn._replace(returned=turn.returned + one(detail))
        elif kind == core.GOLD_FOR:
            turn = turn._replace(paid=(turn.payment(table) or 0) - one(detail) + one(GOLD))
        elif kind == core.NOBLE:
            turn = turn._replace(noble=variant.nobles[detail])
    return turn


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
    if (paid := turn.payment(table)) is not None:
        words += f" for {in_words(paid)}"
    if turn.verb == "reserve":
        words += " and take 1 gold" if gained(variant, table, turn) else ", without gold"
    if turn.returned:
        words += f", then return {in_words(turn.returned)}"
    nobles = [turn.noble] if turn.noble else visitors(variant, table, turn)
    return f"{words}, and receive noble {counted(nobles[0])}" if nobles else words
