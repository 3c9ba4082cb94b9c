"""Short forms of a move, and the questions that finish one."""

import re
from contextlib import suppress
from dataclasses import replace

from solver._errors import IllegalMoveError, InputError
from solver._games.contract import Steps
from solver._games.prompter import Asker
from solver._games.splendor import referee
from solver._games.splendor.cards import BY_NAME, NAMES
from solver._games.splendor.game import Splendor
from solver._games.splendor.gems import counted, in_words, read_gems, total
from solver._games.splendor.moves import Turn, gained, turn_of
from solver._games.splendor.table import Table

_VERB = re.compile(r"(take|reserve|buy|pass|draw)\b")
_REST = re.compile(r"\b(?=(?:pay|return|noble)\b)")
_INITIAL = re.compile(r"([tbr]) (.*)|([br])([123]\.[1-4])")
_VERBS = {"t": "take", "b": "buy", "r": "reserve"}
_LABEL = re.compile(r"[123r]\.[0-9]")
_DECK = re.compile(r"l[0-9]")


def has_verb(text: str) -> bool:
    return bool(_VERB.match(text))


def action(game: Splendor, state: bytes, steps: Steps) -> str:
    """A move without its payment, return and noble."""
    turn = turn_of(game.variant, game.table(state), steps)
    return Turn(turn.verb, turn.taken, turn.card, turn.deck).spelled()


def expand(table: Table, text: str) -> str:
    if has_verb(text):
        return text
    head = _REST.split(text)[0].strip()
    initial = _INITIAL.fullmatch(head)
    # Without a digit, `r g k` is three gems.
    if initial and (initial[1] == "t" or any(map(str.isdigit, head))):
        return f"{_VERBS[text[0]]} {text[1:].strip()}"
    if _DECK.fullmatch(head):
        return f"reserve {text}"
    if _LABEL.fullmatch(head) or ":" in head:
        return f"buy {text}"
    try:
        gems = read_gems(head, "take")
    except InputError:
        # Let the referee explain a slip among gems, and suggest a verb for anything else.
        return f"take {text}" if set(head) <= set("wugrkyb ") else text
    card = BY_NAME.get(counted(gems))
    a_card = card in (*table.face_up, *table.mover.known) or (total(gems) > 2 and head[0].isdigit())
    return f"{'buy' if a_card and card is not None else 'take'} {text}" if gems else text


def finish(game: Splendor, state: bytes, text: str, asker: Asker) -> Steps:
    table = game.table(state)
    clauses = referee.clauses_of(text)
    turns = _matching(game, state, clauses)
    if not turns:
        return _unmatched(game, state, text)
    moves = list(turns)
    if len({turns[steps].paid for steps in moves}) > 1:
        # A script's `buy 7k` is a whole move, so its next line must not be taken for an answer.
        whole = not asker.interactive and text in [game.spell(state, steps) for steps in moves]
        paid = None if whole else _ask_payment(table, turns, asker)
        moves = [steps for steps in moves if turns[steps].paid == paid]
    if len({turns[steps].returned for steps in moves}) > 1:
        returned = _ask_return(game, table, turns[moves[0]], asker)
        moves = [steps for steps in moves if turns[steps].returned == returned]
    if len(moves) > 1:
        nobles = [f"noble {counted(turns[steps].noble)}" for steps in moves]
        return moves[asker.choose("Only one noble visits this turn. Which", nobles)]
    return moves[0]


def _matching(game: Splendor, state: bytes, clauses: dict[str, str]) -> dict[Steps, Turn]:
    """The legal moves that agree with everything typed, as the referee reads it."""
    table, found = game.table(state), {}
    typed = " ".join(f"{word} {rest}".strip() for word, rest in clauses.items())
    for steps in game.rules.moves(state):
        turn = turn_of(game.variant, table, steps)
        if turn.verb in clauses:
            added = referee.clauses_of(turn.spelled().lower())
            rest = "".join(f" {word} {added[word]}" for word in added if word not in clauses)
            with suppress(InputError):
                if referee.read_turn(game.variant, table, typed + rest) == turn:
                    found[steps] = turn
    return found


def _unmatched(game: Splendor, state: bytes, text: str) -> Steps:
    """Raises the referee's error. A card that is too dear may have been meant as a reserve."""
    try:
        return game.read(state, text)
    except IllegalMoveError as error:
        card = referee.clauses_of(text).get("buy")
        if card and text == f"buy {card}" and _matching(game, state, {"reserve": card}):
            raise IllegalMoveError(f"{error}; `r {card}` would reserve it") from None
        raise


def _ask_payment(table: Table, turns: dict[Steps, Turn], asker: Asker) -> int | None:
    card = next(iter(turns.values())).card
    assert card is not None
    least = table.mover.payment(card)
    payments = sorted({turn.paid for turn in turns.values()}, key=lambda paid: paid or least)
    options = [f"{counted(paid or least)} ({in_words(paid or least)})" for paid in payments]
    return payments[asker.choose(f"Pay for {NAMES[card]} with", options, "1")]


def _ask_return(game: Splendor, table: Table, turn: Turn, asker: Asker) -> int:
    held = table.mover.tokens + gained(game.variant, table, turn)

    def read(text: str) -> int:
        gems = read_gems(text.removeprefix("return"), "return")
        line = replace(turn, returned=gems).spelled().lower()
        return referee.read_turn(game.variant, table, line).returned

    excess = total(turn.returned)
    return asker.ask(f"That makes {total(held)} tokens ({counted(held)}). Return {excess}", read)


def takes_short(game: Splendor, state: bytes, text: str) -> bool:
    """Whether only the house rule `fewer` would allow the move."""
    if game.variant.fewer or not text.startswith("take"):
        return False
    lenient = Splendor.of(game.variant._replace(fewer=True))
    clauses = referee.clauses_of(text)
    return bool(_matching(lenient, state, clauses)) and not _matching(game, state, clauses)
